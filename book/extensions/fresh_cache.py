"""Run the chapters again whenever the code that they import has changed.

Jupyter Book's cache looks only at a notebook's own cells. run_ahead.py fills it, and its
`cell_seconds` says how long each cell took.
"""

import hashlib
import shutil
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

UNUSED = {"__pycache__", "course", "commands", "questions"}  # by any chapter


def fingerprint(root: Path) -> str:
    """A digest of the package, its data and the pinned versions of what it runs on."""
    digest = hashlib.sha256()
    for path in sorted([*root.glob("dlzero/**/*"), *root.glob("requirements.txt")]):
        if path.is_file() and not UNUSED & set(path.relative_to(root).parts):
            digest.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def choose_cache(app: Sphinx, config: Config) -> None:
    caches = Path(app.outdir).parent / ".jupyter_cache"
    current = caches / fingerprint(Path(app.srcdir))
    if caches.exists() and not current.exists():
        shutil.rmtree(caches)
    config.nb_execution_cache_path = str(current)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", choose_cache)
    return {"parallel_read_safe": True}
