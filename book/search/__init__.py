"""A Sphinx extension that searches the book section by section, in place of Sphinx's own search."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import runtime
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.search.en import SearchEnglish
from sphinx.util import logging

from search.passages import index

MINISEARCH, SHA256 = "7.2.0", "cb3b8126a3ea65d6b387787294f0792b0ea4a40b70f8f37688066a5638e0218a"


def add_static_files(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(Path(__file__).parent / "static")]
    app.add_css_file("search.css")
    for script in ["search-stemmer.js", "search-words.js", "search-landing.js"]:
        app.add_js_file(script, loading_method="defer")


def start(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False
        static = Path(app.outdir, "_static")
        static.mkdir(parents=True, exist_ok=True)
        stemmer = f"{SearchEnglish.js_stemmer_code}\nconst STOP_WORDS = "
        stemmer += json.dumps(sorted(SearchEnglish.stopwords))
        (static / "search-stemmer.js").write_text(stemmer, "utf-8")


def search_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    context = {
        "library": f"minisearch-{MINISEARCH}/index.js",
        "mathjax": app.config.mathjax_path,
        "mathjax_settings": app.config.mathjax3_config,
    }
    yield "search", context, "search.html"


def finish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.name == "html":
        logging.getLogger(__name__).info("writing the search index...")
        site, files = Path(app.outdir), ["dist/umd/index.js", "LICENSE.txt"]
        library = site / "_static" / f"minisearch-{MINISEARCH}"
        cache = site.parent / "downloads"
        runtime.unpack_npm(f"minisearch@{MINISEARCH}", SHA256, files, cache, library)
        names = sorted(f"{name}.html" for name in app.env.found_docs)
        found = index({name: (site / name).read_text("utf-8") for name in names})
        text = json.dumps(found, ensure_ascii=False, separators=(",", ":"))
        (site / "searchindex.js").write_text(f"const BOOK = {text};", "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", add_static_files)
    app.connect("builder-inited", start)
    app.connect("html-collect-pages", search_page)
    app.connect("build-finished", finish, priority=900)  # last: run.py takes it for the build's end
    return {"parallel_read_safe": True}
