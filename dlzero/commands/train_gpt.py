"""``dlzero train gpt``: train a small GPT on the characters of a text."""

import argparse
import math
from pathlib import Path

import dlzero as dl
from dlzero.commands.fitting import fit_and_keep
from dlzero.commands.keeper import INTERRUPTED, Keeper
from dlzero.training.text import side_by_side

LEAST_CHARACTERS = 100  # then the training part fills the context
MOST_JUDGED = 250_000  # characters, in about ten seconds


def train_gpt(options: argparse.Namespace) -> int:
    if options.hold_out is not None:
        raise ValueError("--hold-out is for images: a GPT always holds out the last 10% of a text")
    keeper = Keeper(options.save) if options.save else None  # it refuses now, not after training
    text = read_text(options.data) if options.data else dl.datasets.plays()
    tokenizer = dl.CharacterTokenizer(text)
    ids, cut = tokenizer.encode_as_array(text), len(text) * 9 // 10
    gpt = dl.GPT(tokenizer, seed=options.seed)
    print(f"{len(text):,} characters of {len(tokenizer):,} kinds; the first {cut:,} are trained on")
    print(f"{gpt.parameter_count:,} parameters")

    # Each character has a logit, and 4,000 of them take about as long as all the rest of a step.
    share = min(1, 4300 / (4000 + len(tokenizer)))
    if share < 1 and options.iterations is None:
        gpt.MOST_ITERATIONS = most = math.ceil(gpt.MOST_ITERATIONS * share)
        print(f"so many kinds make a step slow: it takes at most {most:,}, or give --iterations")
    finished = fit_and_keep(gpt, keeper, ids[:cut], iterations=options.iterations)

    if len(ids) - cut > MOST_JUDGED * share:
        x, t = side_by_side(ids[cut:], gpt.context, int(MOST_JUDGED * share))
        print(f"judged on {t.size:,} of the last {len(ids) - cut:,} characters, evenly spread")
        loss = gpt.mean_loss(x, t)
    else:
        loss = gpt.text_loss(ids[cut:])
    print(f"validation loss: {loss:.3f}")
    return 0 if finished else INTERRUPTED


def read_text(path: Path) -> str:
    """The file's text, without a byte order mark, and with every line ending as one newline."""
    if path.is_dir():
        raise ValueError(f"--data needs a text file for a GPT, but {path} is a folder")
    advice = "Save it as plain text in UTF-8."
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path} is not UTF-8: see line {line}. {advice}") from None
    except MemoryError:
        raise ValueError(f"{path} does not fit in memory. A few megabytes are enough.") from None
    if "\0" in text:
        raise ValueError(f"{path} holds zero bytes, so it is in UTF-16 or is no text. {advice}")
    if len(text) < LEAST_CHARACTERS:
        raise ValueError(
            f"{path} is too short: it has {len(text)} characters, and training needs at least "
            f"{LEAST_CHARACTERS}. To write well, a GPT needs about a million."
        )
    if text.count(text[0]) == len(text):
        raise ValueError(f"{path} only repeats {text[0]!r}, so there is nothing to learn")
    return text
