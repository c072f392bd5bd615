"""What happens between the steps of the loop: guards, records, progress and early stopping."""

from collections.abc import Callable, Iterator

import numpy as np

from dlzero.model import Model
from dlzero.threads import borrowed
from dlzero.training.divergence import Guard
from dlzero.training.early_stopping import EarlyStopping
from dlzero.training.loop import train
from dlzero.training.measuring import measure_afresh
from dlzero.training.progress import Progress

Callback = Callable[[int, int, float], None]


def train_and_watch(
    model: Model,
    x: np.ndarray,
    d: np.ndarray,
    batches: Iterator[tuple[np.ndarray, np.ndarray]],
    iterations: int,
    stopping: EarlyStopping | None,
    callback: Callback | None,
    progress: bool,
    every: int | None = None,
) -> None:
    """The held-out rows are judged after each pass or, if there are no passes, ``every`` steps."""
    guard, rows_seen = Guard(model, x, d), 0
    steps = train(model, batches, iterations, guard.check)
    with Progress(iterations, progress) as bar, borrowed():
        for done in range(1, iterations + 1):
            with np.errstate(all="ignore"):  # overflow ends in one error, not a stream of warnings
                loss, u, targets = next(steps)
            loss, rows_seen = float(np.asarray(loss).item()), rows_seen + len(u)
            model.history["loss"].append(loss)
            if model.classifies:
                right = model.is_right(u, targets)
                accuracy = np.count_nonzero(right) / right.size
                model.history.setdefault("accuracy", []).append(float(accuracy))
            bar.show(done, loss)
            if callback:
                callback(done, iterations, loss)
            is_due = done % every == 0 if every else len(model.batches.undealt) == 0
            if done == iterations or (stopping and is_due):
                guard.check_weights()
                measure_afresh(model, x, rows_seen)
                if stopping and stopping.says_stop():
                    break
    if stopping:
        stopping.finish()
