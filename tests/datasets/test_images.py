import io
import os
import subprocess
import sys
import threading
import unicodedata

import numpy as np
import pytest
from PIL import Image, JpegImagePlugin

from dlzero.datasets import read_image, read_images

pytestmark = pytest.mark.filterwarnings("error")
RED, BLUE = (255, 0, 0), (0, 0, 255)


def save(path, image=None, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    (image or Image.new("RGB", (12, 9), RED)).save(path, **options)
    return path


def fill(folder, *names):
    for name in names:
        save(folder / name, format="PNG")
    return folder


def red_over_blue(width, height):
    image = Image.new("RGB", (width, height), BLUE)
    image.paste(RED, (0, 0, width, height // 2))
    return image


@pytest.fixture
def pets(tmp_path):
    save(tmp_path / "dog/1.png", Image.new("RGB", (5, 70), BLUE))
    return fill(tmp_path, "cat/1.png", "cat/2.PNG")


def test_a_subfolder_is_a_class(pets):
    data = read_images(str(pets), size=(4, 6))
    assert data.x.shape == (3, 3, 4, 6) and data.x.dtype == np.float32
    assert data.classes == ["cat", "dog"] and data.y.tolist() == [0, 0, 1]
    assert data.x.mean(axis=(2, 3)).tolist() == [[1, 0, 0], [1, 0, 0], [0, 0, 1]]
    assert np.array_equal(read_image(pets / "dog/1.png", (4, 6)), data.x[2])
    assert read_images(pets, grey=True).x.shape == (3, 1, 32, 32)


def test_pixels_of_the_right_size_are_unchanged(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, 3), dtype=np.uint8)
    x = read_image(save(tmp_path / "a.png", Image.fromarray(pixels)), (5, 7))
    np.testing.assert_allclose(x, pixels.transpose(2, 0, 1) / 255, atol=1e-7)


def test_a_wide_picture_is_cropped_and_not_squeezed(tmp_path):
    image = Image.new("RGB", (90, 20), BLUE)
    image.paste(RED, (30, 0, 60, 20))
    assert read_image(save(tmp_path / "a.png", image), 10)[0].min() == 1


@pytest.mark.parametrize("suffix", ["JPG", "png", "webp", "tiff"])
@pytest.mark.parametrize(("orientation", "degrees"), [(3, 180), (6, 90), (8, 270)])
def test_a_phones_photo_is_turned_upright(tmp_path, suffix, orientation, degrees):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = red_over_blue(120, 160).rotate(degrees, expand=True)
    x = read_image(save(tmp_path / f"a.{suffix}", stored, exif=exif), 8)
    assert x[0, 0].min() > 0.9 and x[2, -1].min() > 0.9


@pytest.mark.parametrize(
    ("name", "image", "options", "colour"),
    [
        ("grey.png", Image.new("L", (9, 9), 51), {}, [0.2] * 3),
        ("bits.bmp", Image.new("1", (9, 9), 1), {}, [1] * 3),
        ("palette.gif", Image.new("RGB", (9, 9), RED).quantize(), {}, [1, 0, 0]),
        ("clear.gif", Image.new("RGB", (9, 9), RED).quantize(), {"transparency": 0}, [1] * 3),
        ("alpha.png", Image.new("RGBA", (9, 9), (255, 0, 0, 51)), {}, [1, 0.8, 0.8]),
        ("grey_alpha.png", Image.new("LA", (9, 9), (0, 0)), {}, [1] * 3),
        ("print.jpg", Image.new("CMYK", (90, 90), (255, 0, 0, 0)), {}, [0, 1, 1]),
        ("deep.png", Image.new("I;16", (9, 9), 13107), {}, [0.2] * 3),
        ("deep.pgm", Image.new("I;16", (9, 9), 13107), {}, [0.2] * 3),
        ("deep.tif", Image.new("I;16B", (9, 9), 13107), {}, [0.2] * 3),
        ("float.tif", Image.new("F", (9, 9), 0.2), {}, [0.2] * 3),
        ("no_suffix", Image.new("RGB", (9, 9), RED), {"format": "JPEG"}, [1, 0, 0]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_kind_of_picture_gives_its_colour(tmp_path, name, image, options, colour):
    save(tmp_path / "a" / name, image, **options)
    np.testing.assert_allclose(read_images(tmp_path, 4).x.mean(axis=(0, 2, 3)), colour, atol=0.01)
    grey = np.dot(colour, [0.299, 0.587, 0.114])
    np.testing.assert_allclose(read_images(tmp_path, 4, grey=True).x, grey, atol=0.01)


def test_a_large_jpeg_is_decoded_small(tmp_path, monkeypatch):
    path, sizes = save(tmp_path / "a.jpg", red_over_blue(1600, 1200)), set()
    load = JpegImagePlugin.JpegImageFile.load
    monkeypatch.setattr(
        JpegImagePlugin.JpegImageFile, "load", lambda self: sizes.add(self.size) or load(self)
    )
    read_image(path)
    assert sizes == {(200, 150)}


def test_what_the_system_leaves_about_is_skipped_quietly(pets):
    fill(pets, "__MACOSX/cat/1.png", "cat/.ipynb_checkpoints/1.png")
    for name in [".DS_Store", "cat/Thumbs.db", "cat/._1.png", "dog/desktop.ini"]:
        (pets / name).write_bytes(b"\0\5\26\7")
    assert read_images(pets).y.tolist() == [0, 0, 1]


def test_whatever_else_is_left_out_is_named(pets):
    (fill(pets, "cover.png") / "New folder").mkdir()
    (pets / "cat/notes.txt").write_text("purrs")
    with pytest.warns(UserWarning) as caught:
        data = read_images(pets)
    assert data.classes == ["cat", "dog"] and data.x[:, 2, 0, 0].tolist() == [0, 0, 1]
    for warning, name in zip(caught, ["cover.png", "notes.txt", "New folder"], strict=True):
        assert name in str(warning.message)


def test_every_picture_that_cannot_be_read_is_named_at_once(pets):
    whole = io.BytesIO()
    red_over_blue(300, 300).save(whole, "JPEG")
    bad = {
        "IMG_1.HEIC": b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
        "cut.jpg": whole.getvalue()[:1000],
        "empty.png": b"",
        "page.jpg": b"<html>Not found</html>",
        "huge.ppm": b"P6 20000 20000 255 ",
        ".away.jpg.icloud": b"bplist00",
    }
    for name, content in bad.items():
        (pets / "dog" / name).write_bytes(content)
    save(pets / "dog/heights.tif", Image.new("F", (9, 9), 300.0))
    with pytest.raises(ValueError, match="7 of the pictures") as caught:
        read_images(pets)
    assert all(name in str(caught.value) for name in [*bad, "heights.tif"])


@pytest.mark.parametrize(
    "names",
    [
        ["train/cat/1.png", "train/dog/1.png", "test/cat/1.png"],
        ["seg_train/cat/1.png", "seg_train/dog/1.png", "unlabelled/1.png"],
        ["Training/cat.1.png", "Testing/cat.2.png"],
        ["prueba/gato/1.png", "entrenamiento/gato/1.png"],
        ["pets/cat/1.png", "pets/dog/1.png"],
    ],
)
def test_a_folder_one_level_too_high_is_refused(tmp_path, names):
    with pytest.raises(ValueError, match="do not look like classes"):
        read_images(fill(tmp_path, *names))


def test_a_class_may_hold_folders_or_be_called_train(tmp_path):
    fill(tmp_path, "bus/red/1.png", "bus/2.png", "train/1.png")
    assert read_images(tmp_path).y.tolist() == [0, 0, 1]
    fill(tmp_path, "train/red/1.png")
    assert read_images(tmp_path, classes=["bus", "train"]).y.tolist() == [0, 0, 1, 1]


@pytest.mark.skipif(os.name == "nt", reason="making a link needs special rights")
def test_links_are_followed_but_not_in_a_circle(pets):
    (pets / "cat/up").symlink_to(pets)
    (pets / "cat/3.png").symlink_to(pets / "cat/1.png")
    assert read_images(pets).y.tolist() == [0, 0, 0, 1]


def test_names_in_any_script_and_numbers_in_order(tmp_path):
    mac = unicodedata.normalize("NFD", "café")
    fill(tmp_path, "10/a.png", "2/a.png", "猫/写真 1.png", f"{mac}/a.png")
    assert read_images(tmp_path).classes == ["2", "10", "café", "猫"]


def test_a_second_folder_keeps_the_class_numbers_of_the_first(pets):
    (pets / "ant").mkdir()
    data = read_images(pets, classes=["dog", "ant", "bee", "cat"])
    assert data.y.tolist() == [3, 3, 0] and data.classes == ["dog", "ant", "bee", "cat"]
    with pytest.raises(ValueError, match=r"\['dog'\], which are not in classes"):
        read_images(pets, classes=["cat"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "size must be"),
        ({"size": 2.5}, "size must be"),
        ({"size": (3, 8, 8)}, "height, width"),
        ({"size": 10_000}, "3.4 GiB of memory, and the limit is 2 GiB"),
        ({"classes": "cat"}, "list of different names"),
        ({"classes": ["cat", "dog", "cat"]}, "list of different names"),
    ],
)
def test_a_bad_setting_is_explained(pets, options, message):
    with pytest.raises(ValueError, match=message):
        read_images(pets, **options)


def test_a_wrong_folder_is_explained(pets):
    with pytest.raises(ValueError, match="no subfolder with pictures"):
        read_images(pets / "cat")
    with pytest.raises(FileNotFoundError, match="not a folder"):
        read_images(pets / "cat/1.png")


def test_the_package_imports_without_pillow():
    code = "import sys; sys.modules['PIL'] = None; import dlzero"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("side", "threads"), [(8, False), (100, True)])
def test_only_large_files_are_read_by_threads(tmp_path, monkeypatch, side, threads):
    pixels = np.random.default_rng(0).integers(256, size=(6, side, side, 3), dtype=np.uint8)
    for n, picture in enumerate(pixels):
        (tmp_path / "ab"[n // 3]).mkdir(exist_ok=True)
        Image.fromarray(picture).save(tmp_path / "ab"[n // 3] / f"{n}.png")
    started, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda self: started.append(start(self)))
    x = read_images(tmp_path, side).x
    np.testing.assert_allclose(x, pixels.transpose(0, 3, 1, 2) / 255, atol=1e-6)
    assert bool(started) == threads
