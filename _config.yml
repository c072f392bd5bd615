title: Deep Learning from Zero
author: the dlzero contributors
copyright: ""
logo: book/static/logo.svg
exclude_patterns: [".*"]

execute:
  execute_notebooks: cache  # book/extensions/fresh_cache.py empties it when dlzero changes
  run_in_temp: true  # a chapter that saves a file leaves nothing in notebooks/
  timeout: 600

parse:
  myst_enable_extensions: [dollarmath]  # only what JupyterLab also renders

html:
  favicon: book/static/logo.svg
  extra_footer: Text under CC BY-SA 4.0, code under the MIT licence.

repository:
  url: ""

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  local_extensions:
    equation_tags: book/extensions
    downloads: book/extensions
    fresh_cache: book/extensions
    run_ahead: book/extensions
    recordings: book/extensions
    live: book/extensions
    progress: book/extensions
    taught_in: book/extensions
    report: book/extensions
    cells: book/extensions
    whole_prints: book/extensions
    kept_punctuation: book/extensions
    fold_labels: book/extensions
    page_aids: book/extensions
    term_links: book/extensions
    slides: book
    search: book
  config:
    project: Deep Learning from Zero
    language: en
    extensions:  # in place of Jupyter Book's list, whose Thebe throws an error on every page
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx.ext.viewcode
      - sphinx-mathjax-offline
      - equation_tags
      - downloads
      - fresh_cache
      - run_ahead
      - recordings
      - live
      - progress
      - taught_in
      - report
      - cells
      - whole_prints
      - kept_punctuation
      - fold_labels
      - page_aids
      - term_links
      - slides
      - search
    include_patterns: [book/*.md, notebooks/*.ipynb]
    myst_dmath_double_inline: true
    myst_heading_anchors: 3
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_ipywidgets_js: {}  # the default loads them from a CDN
    mathjax3_config:
      chtml: {displayAlign: left, displayIndent: 0.8em}  # centring wastes a phone's width
      tex:
        packages: {"[-]": [noundefined]}  # an unknown macro is an error, not red text
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    html_context: {default_mode: auto}  # light or dark, as the reader's system is
    html_show_copyright: false
    html_static_path: [book/static]
    templates_path: [book/templates]
    html_css_files: [book.css]
    html_theme_options:
      logo:
        text: Deep Learning from Zero
        alt_text: ""
      navbar_persistent: []  # the sidebar has the one search box
      use_fullscreen_button: false
