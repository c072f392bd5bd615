"""Give the class report its scripts and libraries, and what `dlzero course` knows of platforms."""

import json
from pathlib import Path
from typing import Any

import runtime
from live import LIVE, write_runtime
from sphinx.application import Sphinx

from dlzero.course import headings, senders

PAGE = "book/report"
LIBRARIES = {  # the name that a script imports: the package, its module and its SHA-256
    "zip.js": (
        "@zip.js/zip.js@2.25.1",
        "index-native.min.js",
        "403b70b1d3b662340081b7430dacd4d431e32e6759ea745ba22995749fae63f3",
    ),
    "d3-dsv": (
        "d3-dsv@3.0.1",
        "src/dsv.js",
        "fdafcae0362205e2fc63fe3e87fed54822227d9370ce5150914f863ec36153cb",
    ),
}


def platforms() -> dict[str, Any]:
    """The patterns of files' names as JavaScript writes them, and a roster's headings."""
    names = ["MOODLE", "BLACKBOARD", "CANVAS", "CANVAS_ANONYMOUS"]
    patterns = {name: getattr(senders, name).pattern.replace("(?P<", "(?<") for name in names}
    return {"patterns": patterns, "roles": headings.ROLES, "accounts": headings.ACCOUNTS}


def add_to_page(app: Sphinx, name: str, template: str, context: Any, doctree: Any) -> None:
    if name != PAGE:
        return
    site, imports = Path(app.outdir), {}
    for library, (package, module, sha256) in LIBRARIES.items():
        home = f"{LIVE}/{library}-{package.rpartition('@')[2]}"
        files = [module, "LICENSE"]
        runtime.unpack_npm(package, sha256, files, site.parent / "downloads", site / home)
        imports[library] = context["pathto"](f"{home}/{Path(module).name}", 1)
    app.add_js_file(None, body=json.dumps({"imports": imports}), type="importmap", priority=0)
    known = json.dumps(platforms()).replace("<", r"\u003c")
    app.add_js_file(None, body=known, type="application/json", id="platforms-data")
    folder = write_runtime(Path(app.srcdir), site)
    app.add_js_file(f"live/{folder}/report.js", type="module")
    app.add_css_file(f"live/{folder}/report.css")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", add_to_page, priority=600)  # after progress.py's styles
    return {"parallel_read_safe": True}
