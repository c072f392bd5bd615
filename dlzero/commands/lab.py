"""Give the reader their own copy of the chapters, and open it in JupyterLab."""

import os
from pathlib import Path

from dlzero.commands.guides import copy_guides
from dlzero.commands.readers_copy import EDITION, chapters, is_older, readers_copy, write_if_missing


def holds_the_sources(folder: Path) -> bool:
    """Whether this is where authors edit the chapters, in this checkout or in another."""
    folder = folder.resolve()
    in_a_checkout = folder.name == "notebooks" and (folder.parent / "dlzero/__init__.py").exists()
    return in_a_checkout or folder == chapters()[0].parent


def place_for_this_edition(folder: Path) -> Path:
    """The folder, or one inside it if it has older chapters, since chapters link by file name."""
    inner = folder / f"edition-{EDITION}"
    if any(is_older(folder / chapter.name) for chapter in chapters()):
        print(
            f"Your chapters in {folder} are of an older edition. They stay as they are,"
            f" and edition {EDITION} is beside them, in {inner}"
        )
    elif not inner.is_dir():  # if it is, the reader has worked there, and put the old ones away
        return folder
    return place_for_this_edition(inner)


def copy_chapters(folder: Path) -> Path:
    """Copy the chapters and guides that the reader lacks, and return this edition's folder."""
    if holds_the_sources(folder) and folder.is_dir():
        return folder
    folder = place_for_this_edition(folder)
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file; name a folder for the chapters")
    folder.mkdir(parents=True, exist_ok=True)
    missing = [chapter for chapter in chapters() if not os.path.lexists(folder / chapter.name)]
    for chapter in missing:
        write_if_missing(folder / chapter.name, readers_copy(chapter))
    copy_guides(folder)
    if kept := len(chapters()) - len(missing):
        print(f"Kept your copy of {kept} of the {len(chapters())} chapters.")
    return folder


def open_lab(folder: Path) -> int:
    """Copy the chapters to the folder and run JupyterLab on the first. Returns the exit status."""
    from jupyterlab.labapp import LabApp  # slow to import, and the other commands don't need it

    place = copy_chapters(folder)
    first = place.relative_to(folder) / chapters()[0].name
    print(f"The chapters are in {place.resolve()}", flush=True)
    arguments = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{first.as_posix()}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        arguments.append("--allow-root")  # as in a container; the token is still required
    LabApp.launch_instance(arguments)
    return 0
