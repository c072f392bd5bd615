"""What a network can do with the weights that it has: give its gradient, predict, and be scored."""

import threading
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from dlzero.batches import Batches, in_batches, rows_at_once
from dlzero.features import as_features
from dlzero.layers.base import Layer
from dlzero.layers.chain import Chain
from dlzero.layers.tree import checked_layers, walk
from dlzero.losses import Loss, SoftmaxWithLoss
from dlzero.optimizers import Optimizer
from dlzero.parameters import parameters
from dlzero.summary import summary
from dlzero.targets import Targets
from dlzero.threads import borrowed


class Model(Chain):
    """A chain of layers with a loss at its end. ``Sequential`` adds ``fit`` and ``save``."""

    optimizer: Optimizer
    seed: int

    def __init__(self, layers: Iterable[Layer], loss: Loss | None, seed: int) -> None:
        super().__init__(layers)
        self.loss = SoftmaxWithLoss() if loss is None else _checked_loss(loss)
        self.seed, self.batches = seed, Batches(seed)
        self.history: dict[str, list[float]] = {"loss": []}
        self.targets = Targets()
        self.columns: tuple[str, ...] = ()  # their names, if x was a DataFrame
        self.one_at_a_time = _Lock()  # layers keep their input, so threads must take turns

    @borrowed()
    def gradient(self, x: np.ndarray, y: ArrayLike, training: bool = False) -> float:
        """Backpropagation: fill every layer's ``grads`` for one batch, and return its loss."""
        checked_layers(self.layers)
        u = self.forward(as_features(x, self.columns) if self.columns else x, training)
        loss = self.loss.forward(u, self.checked_targets(y, u.shape))
        self.backward_to_weights(self.loss.backward())
        return loss

    def backward_to_weights(self, dout: np.ndarray) -> None:
        """``backward``, less the work that no weight needs: the gradient at the network's input."""
        if np.shape(dout) != self.layers[-1].out_shape:
            found = "nothing" if dout is None else f"shape {np.shape(dout)}"
            raise ValueError(
                f"{type(self.loss).__name__}: backward must return the gradient at u, of shape "
                f"{self.layers[-1].out_shape}, but it returned {found}"
            )
        trainable = (n for n, one in enumerate(self.layers) if one.params or any(one.children()))
        position = next(trainable, 0)
        first, dout = self.layers[position], self.backward(dout, stop=position + 1)
        if "fill_grads" in vars(type(first)):  # not if inherited: backward may have been changed
            first.fill_grads(first.checked_dout(dout))  # type: ignore[attr-defined]
        else:
            first.backward(dout)

    def predict(self, x: ArrayLike) -> np.ndarray:
        """Class numbers (N,), or the classes' names if the model knows them.

        With ``SigmoidWithLoss`` it gives 0 or 1, and with ``SquaredError`` values: (N, K), or (N,)
        if there is one output. After ``SequenceAffine``, N becomes (N, P).
        """
        outputs = self.outputs(self.checked_samples(x))
        if self.classifies:
            return self.targets.decode(np.concatenate([self._choice(u) for u in outputs]))
        values = self.targets.in_own_units(np.concatenate([*outputs]))
        # (N, 1) against targets of shape (N,) would broadcast to (N, N) in the caller's hands.
        return values[..., 0] if values.shape[-1] == 1 else values

    def predict_proba(self, x: ArrayLike) -> np.ndarray:
        """The probability of each class, or of each "yes": (N, K)."""
        outputs = self.outputs(self.checked_samples(x))
        return np.concatenate([self.rules.probabilities(self._named(u)) for u in outputs])

    def score(self, x: ArrayLike, y: ArrayLike) -> float:
        """The accuracy: the fraction of samples (or positions) answered right. For regression it is
        R², which is 1 for a perfect fit, and 0 for one no better than the mean of y."""
        x, d = self.checked_data(x, y)
        shape = self.output_shape(x)
        if self.classifies or (d.shape == shape[:-1] and d.dtype.kind == "i"):
            pairs = zip(self.outputs(x), self.in_batches(d, like=x), strict=True)
            return float(np.concatenate([self.is_right(u, t) for u, t in pairs]).mean())
        if d.shape != shape:
            raise ValueError(f"R² needs targets of the output's shape, {shape}; use predict")
        u, d = map(self.targets.in_own_units, (np.concatenate([*self.outputs(x)]), d))
        missed = np.sum((u.astype(np.float64) - d) ** 2)
        spread = np.sum((d - d.reshape(-1, d.shape[-1]).mean(axis=0)) ** 2)
        return float(1 - missed / spread) if spread else float(missed == 0)

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes' names, in the order of the outputs. ``fit`` sets them if the labels are
        names. You may also set them, as in ``model.classes = table.classes``."""
        return self.targets.classes

    @classes.setter
    def classes(self, names: Iterable[str]) -> None:
        names = tuple(map(str, names))
        if len(set(names)) < len(names):
            raise ValueError(f"two classes cannot have one name, got {names}")
        if self.targets.ordered_by_fit and names != self.classes and {*names} == {*self.classes}:
            raise ValueError(f"the outputs have learnt these names in the order {self.classes}")
        self.targets = Targets(names) if names or self.classes else self.targets

    @property
    def all_layers(self) -> list[Layer]:
        """``layers``, with each block followed by the layers inside it."""
        return [layer for _, layer in walk(self.layers)]

    @property
    def parameter_count(self) -> int:
        """How many numbers training adjusts. Shared weights count once."""
        return sum(parameter.value.size for parameter in parameters(self.layers))

    def __repr__(self) -> str:
        title = f"{type(self).__name__}, {self.parameter_count:,} parameters"
        loss = repr(self.loss) if isinstance(self.loss, Loss) else f"{type(self.loss).__name__}()"
        return "\n".join([title, *summary(self.layers, self.sample_shape), f"  {loss}"])

    # What follows serves the methods above, and training.

    @property
    def rules(self) -> Loss:
        """The loss or, if that is a plain class with only the two passes, the defaults."""
        return self.loss if isinstance(self.loss, Loss) else Loss()

    @property
    def classifies(self) -> bool:
        return self.rules.classifies or self.targets.labelled or bool(self.classes)

    def is_right(self, u: np.ndarray, d: np.ndarray) -> np.ndarray:
        """For each sample or position: whether every answer is the likeliest under d."""
        same = self._choice(u) == (d if d.ndim < u.ndim else self.rules.choice(d - 0.5))
        return same.all(axis=-1) if same.ndim == u.ndim else same

    def in_batches(self, x: np.ndarray, like: np.ndarray | None = None) -> Iterator[np.ndarray]:
        """As many rows at a time as suit a forward pass."""
        return in_batches(x, rows_at_once(x if like is None else like))  # targets go like their x

    def outputs(self, x: np.ndarray, size: int | None = None) -> Iterator[np.ndarray]:
        """The last layer's output, a batch at a time."""
        for batch in in_batches(x, size) if size else self.in_batches(x):
            try:
                with np.errstate(all="ignore"), self.one_at_a_time.lock, borrowed():
                    u = self.forward(batch)
            except ValueError as error:
                raise ValueError(f"{error}, in a batch from x of shape {x.shape}") from error
            if not np.isfinite(u).all():  # argmax would call it class 0
                raise ValueError("the outputs are not finite: x or the weights are far too large")
            yield u

    def output_shape(self, x: np.ndarray) -> tuple[int, ...]:
        return len(x), *next(self.outputs(x, size=1)).shape[1:]

    def mean_loss(self, x: np.ndarray, d: np.ndarray) -> float:
        batches = zip(self.in_batches(x), self.in_batches(d, like=x), strict=True)
        with np.errstate(all="ignore"), borrowed():
            return sum(len(t) * self.loss.forward(self.forward(b), t) for b, t in batches) / len(x)

    def checked_samples(self, x: ArrayLike) -> np.ndarray:
        return as_features(x, self.columns)

    def checked_targets(self, y: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
        return self.targets.standardized(self.rules.checked_targets(self.targets.encode(y), shape))

    def checked_data(self, x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        x = self.checked_samples(x)
        return x, self.checked_targets(y, self.output_shape(x))

    def _choice(self, u: np.ndarray) -> np.ndarray:
        return self.rules.choice(self._named(u))

    def _named(self, u: np.ndarray) -> np.ndarray:
        """Outputs beyond the named classes have never been a right answer, and are left out."""
        return u[..., : len(self.classes)] if self.classes else u


def _checked_loss(loss: Loss) -> Loss:
    has_passes = hasattr(loss, "forward") and hasattr(loss, "backward")
    if isinstance(loss, type | Layer) or not has_passes:
        raise TypeError(f"loss must be one such as SquaredError(), got {loss!r}")
    return loss


class _Lock:
    """A lock that lets its model be copied and pickled: the copy gets a new one."""

    def __init__(self) -> None:
        self.lock = threading.RLock()

    def __reduce__(self) -> tuple:
        return _Lock, ()
