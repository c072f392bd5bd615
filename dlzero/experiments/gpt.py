"""Chapter 22's trained GPT: the run of `dlzero train gpt` on the plays, with its curves."""

import dlzero as dl
from dlzero.experiments import RESULTS, record, save_rounded
from dlzero.gpt import VALIDATION_EVERY

WEIGHTS = RESULTS / "gpt.npz"


def trained() -> dl.GPT:
    """A fresh copy of the GPT that was trained on the first 90% of the plays."""
    gpt = dl.load(WEIGHTS)
    assert isinstance(gpt, dl.GPT)
    return gpt


def main() -> None:
    text = dl.datasets.plays()
    cut = len(text) * 9 // 10
    gpt = dl.GPT(dl.CharacterTokenizer(text)).fit(text[:cut], validation=text[cut:])
    save_rounded(gpt, WEIGHTS)
    losses, checks = gpt.history["loss"], gpt.history["validation_loss"]
    results = {
        "parameters": gpt.parameter_count,
        "loss": [round(loss, 3) for loss in losses],  # of each batch
        "checked_at": [*range(VALIDATION_EVERY, len(losses) + 1, VALIDATION_EVERY)],
        "validation_curve": [round(loss, 3) for loss in checks],  # on a sample of the last 10%
        "validation_loss": round(gpt.text_loss(text[cut:]), 3),  # on all of it
    }
    record("gpt", results)


if __name__ == "__main__":
    main()
