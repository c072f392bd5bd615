# To publish, choose "GitHub Actions" as the source under the repository's Settings > Pages.
name: book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04 # it comes with Chrome and Firefox
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      # .ci/run installs bubblewrap. Ubuntu denies it user namespaces unless told otherwise.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      # What is published is the very site that the tests built and read.
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # The site is the same on every system, so publishing does not wait for these.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-latest, python: .venv/Scripts/python }
          - { system: macos-latest, python: .venv/bin/python }
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash # PowerShell would go on after a command that fails
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - name: Install the wheel, with the newest packages that it allows
        run: |
          python -m pip wheel --no-deps --wheel-dir dist .
          python -m pip install dist/*.whl
      - name: Run its commands, away from the source
        working-directory: ${{ runner.temp }}
        run: |
          dlzero train two-layer --iterations 300 --save digits.npz
          python -c "import dlzero as dl; _, t = dl.datasets.mnist(); assert dl.load('digits.npz').score(t.x, t.y) > 0.9"
          dlzero cross-validate "$GITHUB_WORKSPACE/dlzero/datasets/data/iris.csv"
      - name: Install the pinned packages, and run and check chapter 4
        run: python run.py test 4
      - name: Test the core, in the system's own text encoding
        run: >-
          ${{ matrix.python }} -m pytest
          tests/commands tests/datasets tests/layers tests/storage tests/training
          tests/test_{autodiff,features,functions,gradients,initializers,losses}.py
          tests/test_{optimizers,own_parts,scikit_learn,sequential,targets}.py

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    outputs:
      address: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  # Colab opens notebooks from GitHub but not from a site, so the site's copies go on a branch.
  colab:
    needs: publish
    runs-on: ubuntu-latest
    concurrency: colab
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: github-pages
      - env:
          SITE: ${{ needs.publish.outputs.address }}
          GH_TOKEN: ${{ github.token }}
        run: |
          tar -xf artifact.tar
          cd _static/chapters
          sed -i "s|@SITE@/|${SITE%/}/|g" ./*.ipynb
          git init -q
          git add .
          git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com \
            commit -qm "Copy the chapters for Colab"
          gh auth setup-git
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" HEAD:refs/heads/colab-notebooks
