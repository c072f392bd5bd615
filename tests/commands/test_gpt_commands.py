import re

import numpy as np
import pytest

import dlzero as dl
from dlzero.commands.main import main
from dlzero.commands.write import pieces
from dlzero.experiments.gpt import trained

TEXT = "吾輩は猫である。\nThe cat sat. 🐈\n" * 30 + "Zebra"  # Z comes only in the last 10%


def train(contents, folder, *options):
    (folder / "text.txt").write_bytes(contents)
    files = ["--data", str(folder / "text.txt"), "--save", str(folder / "gpt.npz")]
    return main(["train", "gpt", *files, *options])


def last_loss(output):
    return float(re.fullmatch(r"validation loss: (\d+\.\d{3})", output.splitlines()[-1])[1])


def test_train_and_write_on_a_windows_file(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("dlzero.tokenizers.CHUNK", 100)
    contents = TEXT.replace("\n", "\r\n").encode("utf-8-sig")
    assert train(contents, tmp_path, "--iterations", "2", "--seed", "3") == 0
    cut, gpt = len(TEXT) * 9 // 10, dl.GPT(dl.CharacterTokenizer(TEXT), seed=3)
    gpt.fit(TEXT[:cut], iterations=2)
    assert last_loss(capsys.readouterr().out) == pytest.approx(gpt.text_loss(TEXT[cut:]), abs=6e-4)

    options = ["--tokens", "9", "--temperature", "2", "--top-k", "5", "--seed", "4"]
    assert main(["write", "猫Z", "--model", str(tmp_path / "gpt.npz"), *options]) == 0
    expected = gpt.generate(gpt.tokenizer.encode("猫Z"), 9, 2, 5, 4)
    assert capsys.readouterr().out == gpt.tokenizer.decode(expected) + "\n"


def test_a_long_text_of_many_characters_gets_fewer_steps_and_a_sample(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("dlzero.commands.train_gpt.MOST_JUDGED", 400)
    monkeypatch.setattr(dl.GPT, "MOST_ITERATIONS", 3)
    assert train("".join(map(chr, range(0x4E00, 0x4E00 + 4600))).encode(), tmp_path) == 0
    output = capsys.readouterr().out
    assert "at most 2," in output and "judged on 192 of the last 460" in output
    assert last_loss(output) == pytest.approx(np.log(4600), abs=0.5)
    assert len(dl.load(tmp_path / "gpt.npz").history["loss"]) == 2


def test_an_interrupted_gpt_is_kept(tmp_path, monkeypatch, capsys):
    def interrupt(optimizer, layers, progress):
        if progress:
            raise KeyboardInterrupt

    monkeypatch.setattr(dl.Adam, "step", interrupt)
    assert train(TEXT.encode(), tmp_path) == 130
    assert "stopped after 1 iterations" in capsys.readouterr().out
    assert len(dl.load(tmp_path / "gpt.npz").history["loss"]) == 1


@pytest.mark.parametrize(
    "contents, message",
    [
        (b"", "it has 0 characters"),
        (b"To be.", "too short"),
        (b"a" * 200, "only repeats 'a'"),
        ("tea\ncafé\n".encode("latin-1") * 50, "not UTF-8: see line 2"),
        (TEXT.encode("utf-16"), "not UTF-8"),
        ("The cat sat. ".encode("utf-16-le") * 20, "UTF-16"),
    ],
    ids=range(6),
)
def test_a_text_that_will_not_do_gets_one_line(contents, message, tmp_path, capsys):
    assert train(contents, tmp_path) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not (tmp_path / "gpt.npz").exists()


def test_the_books_gpt_writes_by_default_and_says_what_it_cannot_read(capsys):
    gpt, prompt = trained(), "To be, or not to be. " * 4
    assert main(["write", prompt, "--tokens", "10", "--temperature", "0"]) == 0
    output = capsys.readouterr()
    assert "reads only the end" in output.err
    expected = gpt.generate(gpt.tokenizer.encode(prompt), 10, temperature=0)
    assert output.out == gpt.tokenizer.decode(expected) + "\n"


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([""], "prompt is empty"),
        (["café"], "'é'"),
        (["O", "--temperature", "-1"], "temperature"),
        (["O", "--top-k", "0"], "top_k"),
        (["O", "--model", "no-such.npz"], "no file no-such.npz"),
        (["O", "--model", "mlp.npz"], "only a GPT can write"),
    ],
)
def test_a_mistake_in_writing_gets_one_line(arguments, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dl.MLP([2, 2]).save("mlp.npz")
    assert main(["write", *arguments]) == 1
    output = capsys.readouterr()
    assert message in output.err and output.err.count("\n") == 1 and not output.out


def test_a_name_goes_to_gpt2_and_the_terminal_gets_no_commands(monkeypatch, capsys):
    gpt = dl.GPT(dl.CharacterTokenizer("\x1ba"), 4, 4, 1, 1, blank=True)
    monkeypatch.setattr(dl.pretrained, "gpt2", {"some/name": gpt}.get)
    assert main(["write", "a", "--model", "some/name", "--tokens", "1", "--top-k", "1"]) == 0
    assert capsys.readouterr().out == "a\\x1b\n"


def test_a_character_is_printed_whole_and_the_end_of_a_text_ends_it():
    end = "<|endoftext|>"
    tokens = [*dl.BytePairTokenizer.train("a", 0).tokens, end.encode()]
    tokenizer = dl.BytePairTokenizer(tokens, [], special=[end])
    assert [*pieces(tokenizer.encode(f"a猫🐈{end}b"), tokenizer)] == ["a", "猫", "🐈", ""]
