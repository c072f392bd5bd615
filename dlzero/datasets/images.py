"""A folder of pictures, with a subfolder for each class."""

import math
import os
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from dlzero.datasets.dataset import Dataset
from dlzero.datasets.picture import (
    NotAPicture,
    picture_shape,
    read_pixels,
    without_pillows_warnings,
)

MAX_BYTES = 2**31
LARGE_FILE = 10_000  # bytes
SYSTEM_NAMES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r", "@eadir"}
# A file so named must be read, or reported as a fault: also in a format that we cannot read.
PICTURE_SUFFIX = re.compile(
    r"\.(jpe?g?|jfif|png|webp|gif|bmp|tiff?|p[bgpn]m|avif"
    r"|hei[cf]|jxl|jp2|svg|psd|dcm|dng|cr[23]|nef|arw|icloud)",
    re.IGNORECASE,
)
SPLIT_NAME = re.compile(r"(.*[ _-])?(train|test|val|valid|validation)(ing)?([\d _-].*)?", re.I)


def read_images(
    folder: str | os.PathLike[str],
    size: int | tuple[int, int] = 32,
    *,
    classes: Iterable[str] | None = None,
    grey: bool = False,
) -> Dataset:
    """Pictures from a folder that has a subfolder for each class, such as ``pets/cat/1.jpg``.

    x is (N, 3, H, W) float32: red, green and blue, from 0 to 1. The pictures come class by
    class, in the order of their names.

    Each picture is turned upright, cropped about its centre to the shape of ``size``, and
    resized. Transparent parts become white, and an animation gives its first frame. The formats
    are JPEG, PNG, WebP, GIF, BMP, TIFF, PPM and AVIF.

    Hidden and system files are skipped. A warning names whatever else is left out: files that
    are not pictures, pictures outside the subfolders, and subfolders with no pictures.

    Args:
        folder: If it holds ``train`` and ``test``, read each of those with a call of its own.
        size: The side of a square in pixels, or (height, width).
        classes: The names of the classes, in order. For a second folder, pass the first one's
            ``classes``: the class numbers then agree, even if a class is missing.
        grey: Give one channel in place of three.

    Raises:
        ValueError: Pictures are damaged, in another format such as HEIC, or over 178 megapixels.
            The message names them. Or x would take more than 2 GiB, at 4 bytes a number.
    """
    root, shape = Path(folder).expanduser(), picture_shape(size, grey)
    if not root.is_dir():
        raise FileNotFoundError(f"{root} is not a folder. Name the one that holds the classes.")
    entries = _entries(root)
    files = {entry: list(_files_under(entry)) for entry in entries if entry.is_dir()}
    named = None if classes is None else _check_classes(classes)
    _check_level(root, files, named or [])

    label_of = {path: _name(subfolder) for subfolder in files for path in files[subfolder]}
    x, read = _read_all(list(label_of), shape)
    if not read:
        raise ValueError(
            f"{root} has no subfolder with pictures in it. Put the pictures of each class in a "
            f"subfolder named after it, such as {root / 'cat'} and {root / 'dog'}."
        )
    labels = [label_of[path] for path in read]
    found = list(dict.fromkeys(labels))
    names = found if named is None else named
    if unknown := [name for name in found if name not in names]:
        raise ValueError(f"{root} has the subfolders {unknown}, which are not in classes={names}.")

    left_out = {
        "files that are in no class's subfolder": [e for e in entries if e not in files],
        "files that are not pictures": sorted(label_of.keys() - set(read)),
        "subfolders with no pictures": [sub for sub in files if _name(sub) not in names],
    }
    for what, paths in left_out.items():
        if paths:
            listed = _some([str(path.relative_to(root)) for path in paths], ", ")
            warnings.warn(f"{root}: left out {what} ({len(paths):,}): {listed}", stacklevel=2)
    number = {name: k for k, name in enumerate(names)}
    return Dataset(x, np.array([number[label] for label in labels]), [], names)


def _name(name: Path | str) -> str:
    """A Mac may store é as e and an accent. It is the same class."""
    return unicodedata.normalize("NFC", name.name if isinstance(name, Path) else str(name))


def _entries(folder: Path) -> list[Path]:
    """What a person sees in the folder, in an order that is the same everywhere: 2 before 10."""

    def order(path: Path) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), _name(path)), path.name

    return [
        path
        for path in sorted(folder.iterdir(), key=order)
        if path.name.lower() not in SYSTEM_NAMES
        # A hidden .icloud file stands for a picture that has not been downloaded.
        and (not path.name.startswith(".") or path.suffix == ".icloud")
    ]


def _files_under(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    above = (*above, folder.resolve())
    for path in _entries(folder):
        if not path.is_dir():
            yield path
        elif not any(seen.is_relative_to(path.resolve()) for seen in above):  # a link in a circle
            yield from _files_under(path, above)


def _check_classes(classes: Iterable[str]) -> list[str]:
    names = [_name(name) for name in classes]
    if isinstance(classes, str) or len(set(names)) < len(names):
        raise ValueError(f"classes must be a list of different names, got {classes!r}")
    return names


def _check_level(root: Path, files: dict[Path, list[Path]], named: list[str]) -> None:
    """Refuse a folder one level too high, whose "classes" would be train and test."""
    inner = {  # for each subfolder with pictures, the folders in it that hold some
        sub: {path.relative_to(sub).parts[0] for path in pictures if path.parent != sub}
        for sub, paths in files.items()
        if (pictures := [path for path in paths if PICTURE_SUFFIX.fullmatch(path.suffix)])
    }
    if all(_name(sub) in named for sub in inner):
        return
    splits = [sub for sub in inner if SPLIT_NAME.fullmatch(sub.name)]
    repeats = Counter(name for names in inner.values() for name in names)
    alike = [sub for sub in inner if any(repeats[name] > 1 for name in inner[sub])]
    wrappers = [sub for sub in inner if inner[sub] and (len(inner) == 1 or sub in splits)]
    if suspects := wrappers or alike or (splits if len(splits) > 1 else []):
        raise ValueError(
            f"The subfolders of {root} do not look like classes: "
            f"{_some([sub.name for sub in inner], ', ')}. Name a folder that has a subfolder for "
            f"each class, perhaps {suspects[-1]}. If these are the classes, list them in classes=."
        )


def _read_all(paths: list[Path], shape: tuple[int, int, int]) -> tuple[np.ndarray, list[Path]]:
    """The pictures, and the files that they came from."""
    needed = 4 * len(paths) * math.prod(shape)
    if needed > MAX_BYTES:
        raise ValueError(
            f"{len(paths):,} pictures of {shape[1]} × {shape[2]} would take {needed / 2**30:,.1f} "
            f"GiB of memory, and the limit is {MAX_BYTES // 2**30} GiB. Choose a smaller size."
        )

    import PIL  # noqa: F401 (in the browser, fail for want of Pillow and not of threads)

    def attempt(path: Path) -> np.ndarray | Exception:
        if path.suffix == ".icloud" or not path.is_file():
            return ValueError(f"{path} stands for a file that is not on this computer.")
        try:
            return read_pixels(path, shape)
        except (ValueError, OSError) as error:
            return error

    x = np.empty((len(paths), *shape), dtype=np.float32)
    read: list[Path] = []
    faults = []
    with without_pillows_warnings(), ThreadPoolExecutor(4) as pool:
        results = (pool.map if _are_large(paths) else map)(attempt, paths)
        for path, result in zip(paths, results, strict=True):
            if isinstance(result, np.ndarray):
                x[len(read)] = result
                read.append(path)
            elif PICTURE_SUFFIX.fullmatch(path.suffix) or not isinstance(result, NotAPicture):
                faults.append(str(result))
    if faults:
        raise ValueError(
            f"{len(faults):,} of the pictures cannot be read. Replace them, or move them out of "
            "the folder:\n" + _some(faults, "\n")
        )
    return x[: len(read)], read


def _are_large(paths: list[Path]) -> bool:
    """Whether threads would help. On small files they only wait for one another."""
    sizes = [path.stat().st_size for path in paths[:: 1 + len(paths) // 20] if path.is_file()]
    return sum(sizes) > LARGE_FILE * len(sizes)


def _some(items: list[str], separator: str, most: int = 20) -> str:
    rest = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return separator.join(items[:most] + rest)
