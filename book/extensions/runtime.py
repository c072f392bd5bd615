"""Fetch Python for the browser, from the registries that this machine's npm and pip are set to."""

import hashlib
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from pathlib import Path

from sphinx.errors import ExtensionError

PYODIDE, NUMPY = "314.0.8", "2.6.0"
PYTHON, PLATFORM = "314", "pyemscripten_2026_0_wasm32"  # those of this Pyodide
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
NUMPY_SHA256 = "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"

SCRIPTS = ["pyodide.mjs", "pyodide.asm.mjs"]
FETCHED = ["pyodide.asm.wasm", "pyodide-lock.json"]
SERVED = [*SCRIPTS, *FETCHED, "package.json"]  # the last names its source and licence
STDLIB = "python_stdlib.zip"
WHEEL = f"numpy-{NUMPY}-cp{PYTHON}-cp{PYTHON}-{PLATFORM}.whl"


def download(pins: dict[Path, str], command: list[str]) -> None:
    """Run a command that writes the files to its working folder, unless they are here whole.

    The files share one folder, and `pins` gives the SHA-256 of each.
    """

    def is_whole(path: Path, sha256: str) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256

    if missing := [file for file, sha256 in pins.items() if not is_whole(file, sha256)]:
        missing[0].parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=missing[0].parent) as folder:
            try:
                subprocess.run(command, cwd=folder, check=True)
            except (OSError, subprocess.CalledProcessError) as error:
                names = ", ".join(file.name for file in missing)
                raise ExtensionError(f"could not fetch {names}: {error}") from None
            for file in missing:
                if not is_whole(Path(folder, file.name), pins[file]):
                    raise ExtensionError(f"the {file.name} that arrived is not the pinned file")
                Path(folder, file.name).replace(file)


def program(name: str) -> str:
    """npm or node. Where there is no npm, run.py installs both beside this Python."""
    return shutil.which(name) or shutil.which(name, path=sysconfig.get_path("scripts")) or name


def download_npm(packages: dict[str, str], cache: Path) -> list[Path]:
    """The archives of these packages, given as name@version: SHA-256. npm is slow to start."""
    pins = {
        cache / f"{re.sub('[@/]', '-', package.lstrip('@'))}.tgz": sha256  # as npm names it
        for package, sha256 in packages.items()
    }
    download(pins, [program("npm"), "pack", "--loglevel=error", *packages])
    return list(pins)


def unpack_npm(package: str, sha256: str, names: list[str], cache: Path, folder: Path) -> None:
    """Put these files of a package, given as name@version, side by side in the folder."""
    [archive] = download_npm({package: sha256}, cache)
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(archive) as tar:
        for name in names:
            contents = tar.extractfile(f"package/{name}")
            assert contents
            (folder / Path(name).name).write_bytes(contents.read())


def fetch(cache: Path) -> tuple[Path, Path]:
    """Pyodide's folder and NumPy's wheel, both in the cache."""
    folder = cache / f"pyodide-{PYODIDE}"
    unpack_npm(f"pyodide@{PYODIDE}", PYODIDE_SHA256, [*SERVED, STDLIB], cache, folder)
    pip_download = [
        *(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"),
        *(f"--platform={PLATFORM}", f"--python-version={PYTHON}", f"numpy=={NUMPY}"),
    ]
    download({cache / WHEEL: NUMPY_SHA256}, pip_download)
    return folder, cache / WHEEL
