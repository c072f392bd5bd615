"""Writing and reading a model's file. Its suffix picks the format."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from dlzero.model import Model
from dlzero.storage import dnnjs, npz

PathLike = str | os.PathLike[str]


def save(model: Model, path: PathLike) -> None:
    target, as_npz = Path(path).resolve(), is_npz(path)
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot save {path}: there is no folder {target.parent}")
    # Write beside the target, then swap it in: the old file stays whole until the new one is.
    # Not in a temporary folder: on Windows the file would keep that folder's owner-only rights.
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb+") as file:
            if target.exists():
                shutil.copymode(target, draft)
            if as_npz:
                npz.write(model, file)
            else:
                file.write(dnnjs.encode(model))
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with contextlib.suppress(OSError):  # it is gone if all went well
            draft.unlink()


def load_into(model: Model, path: PathLike) -> None:
    if not is_npz(path):
        raise ValueError(f"load_weights reads .npz files; open {path} with dl.load")
    with Path(path).open("rb") as file, damage_named(path):
        stored = npz.StoredModel(file)
    if differences := stored.differences_from(model):
        raise ValueError(f"{path} does not fit this model: {'; '.join(differences[:5])}")
    with damage_named(path):
        stored.fill(model)


def is_npz(path: PathLike) -> bool:
    suffix = Path(path).suffix.lower()
    if suffix not in (".npz", ".json"):
        raise ValueError(f"a model file's name must end in .npz or .json, got {path}")
    return suffix == ".npz"


@contextlib.contextmanager
def damage_named(path: PathLike) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the zip, NumPy and JSON readers raise a dozen kinds between them
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise ValueError(
            f"{path} is damaged or is not a model that dlzero reads: {cause}"
        ) from error
