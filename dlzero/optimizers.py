"""Rules that turn gradients into changes of the parameters."""

import math
from collections.abc import Callable, Iterable
from numbers import Real

import numpy as np

from dlzero.checks import check_between
from dlzero.cores import by_rows
from dlzero.layers.base import Layer
from dlzero.parameters import parameters
from dlzero.schedules import linear_decay

Schedule = Callable[[float], float]
TINY = 1e-8  # added to a divisor that may be 0


class Optimizer:
    """What the rules share. To write your own, subclass it and define ``direction``.

    ``rate`` is the learning rate. With ``anneal=True``, it falls in a straight line to 0 over each
    fit. ``anneal`` may also be a schedule, such as ``one_cycle``, whose factor multiplies it.
    ``weight_decay`` shrinks the parameters that a layer lists in ``decayed`` by the factor
    1 - rate * weight_decay at each step, apart from their gradient. With ``clip``, a gradient whose
    norm over all the layers is larger is scaled down to that norm.
    """

    def __init__(
        self,
        rate: float,
        *,
        weight_decay: float = 0.0,
        anneal: bool | Schedule = False,
        clip: float | None = None,
    ) -> None:
        self.rate = check_between(rate, "rate", 0, math.inf)
        self.weight_decay = check_between(weight_decay, "weight_decay", 0, math.inf)
        if not callable(anneal) and anneal not in (True, False):
            raise TypeError(f"anneal must be True, False or a schedule, got {anneal!r}")
        self.anneal = anneal
        is_number = isinstance(clip, Real) and not isinstance(clip, bool)
        if clip is not None and not (is_number and 0 < clip < math.inf):
            raise ValueError(f"clip must be a norm above 0, or None for no clipping, got {clip!r}")
        self.clip = None if clip is None else float(clip)
        # Filed by layer, so that nothing learnt on one model can reach another.
        self.memory: dict[tuple[Layer, str], dict] = {}

    def direction(self, gradient: np.ndarray, memory: dict) -> np.ndarray:
        """The direction to step against, for one parameter.

        ``memory`` is that parameter's own dictionary, empty at first. Keep in it the arrays and
        numbers that the rule needs at the next step. They are saved with the model.
        """
        raise NotImplementedError(f"{type(self).__name__} needs direction(self, gradient, memory)")

    def step(self, layers: Iterable[Layer], progress: float = 0.0) -> None:
        """Move each layer's ``params`` by its ``grads``. ``progress`` runs from 0 to 1 in a fit."""
        schedule = self.anneal if callable(self.anneal) else linear_decay
        rate = self.rate * float(schedule(progress)) if self.anneal else self.rate
        trained = parameters(layers)
        gradients = [parameter.gradient for parameter in trained]
        if self.clip:
            gradients = _clipped(gradients, self.clip)  # (18.12)
        for parameter, gradient in zip(trained, gradients, strict=True):
            w, memory = parameter.value, self.memory.setdefault(parameter.places[0], {})
            if self.weight_decay and parameter.decays:
                w = w * (1 - rate * self.weight_decay)  # (15.8); with Adam, (15.10)
            # A new array: the old one may be the caller's, and Ctrl-C cannot leave it half set.
            parameter.value = np.asarray(w - rate * self.direction(gradient, memory))


class SGD(Optimizer):
    """Gradient descent: subtract ``rate`` times the gradient."""

    def direction(self, gradient: np.ndarray, memory: dict) -> np.ndarray:
        return gradient  # (6.5)


class Momentum(Optimizer):
    """Step by a velocity: the gradient plus ``momentum`` times the last velocity."""

    def __init__(
        self,
        rate: float,
        momentum: float = 0.9,
        *,
        weight_decay: float = 0.0,
        anneal: bool | Schedule = False,
        clip: float | None = None,
    ) -> None:
        super().__init__(rate, weight_decay=weight_decay, anneal=anneal, clip=clip)
        self.momentum = check_between(momentum, "momentum", 0, 1)

    def direction(self, gradient: np.ndarray, memory: dict) -> np.ndarray:
        [velocity] = _kept(memory, gradient, "velocity")
        velocity[...] = self.momentum * velocity + gradient  # (14.1)
        return velocity


class AdaGrad(Optimizer):
    """Step by the gradient over the root of the sum of all its squares so far."""

    def direction(self, gradient: np.ndarray, memory: dict) -> np.ndarray:
        [squares] = _kept(memory, gradient, "squares")
        squares += gradient**2
        return gradient / (np.sqrt(squares) + TINY)  # (14.5)


class RMSProp(Optimizer):
    """Step by the gradient over the root of the moving average of its square.

    The average keeps 0.99 of itself at each step. It starts at 0 and is not corrected, so the first
    steps are long.
    """

    BETA_2 = 0.99

    def direction(self, gradient: np.ndarray, memory: dict) -> np.ndarray:
        [v] = _kept(memory, gradient, "v")
        v += (1 - self.BETA_2) * (gradient**2 - v)
        return gradient / (np.sqrt(v) + TINY)  # (14.6)


class Adam(Optimizer):
    """Step by the moving average of the gradient over the root of that of its square.

    The averages keep 0.9 and 0.999 of themselves at each step. With ``weight_decay``, it is AdamW.
    """

    BETA_1, BETA_2 = 0.9, 0.999

    def direction(self, gradient: np.ndarray, memory: dict) -> np.ndarray:
        m, v = _kept(memory, gradient, "m", "v")
        t, direction = memory["t"], np.empty_like(m)  # t is the number of this step, from 1
        m_share, v_share = 1 - self.BETA_1**t, 1 - self.BETA_2**t  # the divisors of (14.9)

        def update(gradient: np.ndarray, m: np.ndarray, v: np.ndarray, out: np.ndarray) -> None:
            m += (1 - self.BETA_1) * (gradient - m)  # (14.7)
            v += (1 - self.BETA_2) * (gradient**2 - v)
            # (14.10), with both corrections moved below the line, which spares two passes
            np.divide(m, np.sqrt(v) * (m_share / math.sqrt(v_share)) + TINY * m_share, out=out)

        by_rows(update, np.asarray(gradient), m, v, direction)
        return direction


def _kept(memory: dict, gradient: np.ndarray, *names: str) -> list[np.ndarray]:
    """Count a step, and give the named arrays, 0 at first. The caller updates them in place."""
    if names[0] not in memory:
        zeros = np.zeros_like(gradient, np.result_type(gradient, 0.0))
        memory.update({name: zeros.copy() for name in names})
    memory["t"] = memory.get("t", 0) + 1
    if memory["t"] % 100 == 0:  # a dead neuron's would decay into slow subnormal numbers
        for name in names:
            memory[name] *= np.abs(memory[name]) > 1e-30
    return [memory[name] for name in names]


def _clipped(gradients: list[np.ndarray], limit: float) -> list[np.ndarray]:
    """The gradients, all scaled by one factor so that their joint norm is at most the limit."""
    with np.errstate(over="ignore"):
        norm = math.hypot(*map(np.linalg.norm, gradients))
    if norm == math.inf:  # in units of the largest entry, no square can overflow
        largest = max(float(np.abs(g).max(initial=0)) for g in gradients)
        gradients = [g / largest for g in gradients] if largest < math.inf else gradients
        norm = math.hypot(*map(np.linalg.norm, gradients))
    elif norm <= limit:
        return gradients
    return [g * (limit / norm) for g in gradients] if math.isfinite(norm) else gradients
