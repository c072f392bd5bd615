"""Reverse-mode automatic differentiation: arrays that remember how they were made."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike

from dlzero.checks import as_floats, as_numbers
from dlzero.cores import product  # product(A, B) is A @ B

# rule(g, v, *inputs) is one input's share of g, the gradient at the result v.
Rule = Callable[..., Any]


def _to_left(g: np.ndarray, v: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if b.ndim == 1:  # a @ b is (a * b).sum(axis=-1)
        return g[..., None] * b
    return product(g[..., None, :] if a.ndim == 1 else g, b.mT)  # (19.9)


def _to_right(g: np.ndarray, v: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if b.ndim == 1:
        return g[..., None] * a
    return a[:, None] * g[..., None, :] if a.ndim == 1 else product(a.mT, g)  # (19.9)


RULES: dict[np.ufunc, list[Rule]] = {  # one rule for each input, by (19.7) and (19.8)
    np.add: [lambda g, v, a, b: g, lambda g, v, a, b: g],
    np.subtract: [lambda g, v, a, b: g, lambda g, v, a, b: -g],
    np.multiply: [lambda g, v, a, b: g * b, lambda g, v, a, b: g * a],
    np.divide: [lambda g, v, a, b: g / b, lambda g, v, a, b: -g * v / b],
    # The brackets keep 0 * inf out of the derivatives of a**0 and 0**b, which are 0.
    np.power: [
        lambda g, v, a, b: g * b * a ** (b - (b != 0)),
        lambda g, v, a, b: g * v * np.log(a + (a == 0)),
    ],
    np.maximum: [lambda g, v, a, b: g * (a > b), lambda g, v, a, b: g * (a <= b)],
    np.negative: [lambda g, v, a: -g],
    np.exp: [lambda g, v, a: g * v],
    np.log: [lambda g, v, a: g / a],
    np.sqrt: [lambda g, v, a: g / (2 * v)],
    np.tanh: [lambda g, v, a: g * (1 - v**2)],
    np.matmul: [_to_left, _to_right],
}
_OWN = (
    "Use operators, sum, mean, max, reshape, transpose, "
    "or NumPy's exp, log, sqrt, tanh, maximum and concatenate"
)


class Tensor(NDArrayOperatorsMixin):
    """An array that records the operations on it, so that ``backward`` can find gradients.

    It takes ``+ - * / ** @``, indexing, its own methods, and NumPy's ``exp``, ``log``, ``sqrt``,
    ``tanh``, ``concatenate`` and ``maximum`` (a tie goes to the second input). Plain arrays and
    numbers are constants. A comparison gives a plain array. Nothing changes a Tensor, and it keeps
    its own copy of every array that it uses. Integers become float64 and float16 becomes float32;
    after that, dtypes mix as they do in NumPy, and each gradient has its Tensor's.

    A step whose value or derivative is infinite gives a gradient of inf or nan, even if a later
    step hides it: write the sigmoid as ``(1 + np.tanh(u / 2)) / 2``.

    For a new operation, give its result, its ``inputs``, and for each of them a function in
    ``rules``: ``rule(g, v, *inputs)`` turns the gradient g at the result v into that input's.
    """

    __hash__ = object.__hash__  # by identity, so that it can be a key

    def __init__(
        self, value: ArrayLike, inputs: Sequence[Any] = (), rules: Sequence[Rule] = ()
    ) -> None:
        if not (isinstance(inputs, Sequence) and isinstance(rules, Sequence)):
            raise TypeError("inputs and rules are lists: Tensor(value, [x], [rule])")
        if len(inputs) != len(rules):
            raise ValueError(f"each input needs one rule, got {len(inputs)} and {len(rules)}")
        floats = as_floats(value, "a Tensor's value")
        self._value = floats.astype(np.promote_types(floats.dtype, np.float32))
        self.inputs = tuple(x if isinstance(x, Tensor) else np.array(x) for x in inputs)
        self.rules, self.dtype = tuple(rules), self._value.dtype
        self.shape, self.ndim, self.size = floats.shape, floats.ndim, floats.size
        self.depth: int = max((x.depth + 1 for x in inputs if isinstance(x, Tensor)), default=0)

    @property
    def value(self) -> np.ndarray:
        """The numbers, read-only. Nothing that is done with them is recorded."""
        return _locked(self._value)

    def backward(self) -> "Gradients":
        """The gradient of this one number for each Tensor that went into it: ``E.backward()[W]``.

        Each call makes a new dictionary, and leaves the graph as it was.
        """
        if self.size != 1:
            raise ValueError(
                f"backward starts from one number, got shape {self.shape}. Take a sum or a mean."
            )
        grads = Gradients({self: np.ones_like(self.value)})
        for node in deepest_first(self):
            arguments = [_locked(plain(x)) for x in (grads[node], node, *node.inputs)]
            for x, rule in zip(node.inputs, node.rules, strict=True):
                if isinstance(x, Tensor):
                    share = unbroadcast(as_numbers(rule(*arguments), "a rule's result"), x.shape)
                    grads[x] = np.asarray(grads.get(x, 0) + share, x.dtype)  # (19.5)
        return grads

    def sum(self, axis: int | tuple[int, ...] | None = None, keepdims: bool = False) -> "Tensor":
        """The total over some axes, or over all."""
        kept = self.value.sum(axis, keepdims=True)
        shape = kept.shape
        rules = [lambda g, v, a: g.reshape(shape) * np.ones(self.shape, self.dtype)]  # (19.13)
        return Tensor(kept if keepdims else kept.squeeze(axis), [self], rules)

    def mean(self, axis: int | tuple[int, ...] | None = None, keepdims: bool = False) -> "Tensor":
        """The mean over some axes, or over all."""
        total = self.sum(axis, keepdims)
        return total / (self.size / max(total.size, 1))

    def max(self, axis: int | tuple[int, ...] | None = None, keepdims: bool = False) -> "Tensor":
        """The largest over some axes, or over all. Entries that tie share its gradient equally."""
        kept = self.value.max(axis, keepdims=True)
        shares = (self.value == kept) / (self.value == kept).sum(axis, keepdims=True)
        rules = [lambda g, v, a: g.reshape(kept.shape) * shares]
        return Tensor(kept if keepdims else kept.squeeze(axis), [self], rules)

    def reshape(self, *shape: Any) -> "Tensor":
        """The same numbers in another shape."""
        return Tensor(self.value.reshape(*shape), [self], [lambda g, v, a: g.reshape(a.shape)])

    def transpose(self, *axes: Any) -> "Tensor":
        """The axes in this order or, with none given, reversed."""
        moved = self.value.transpose(*axes)
        back = np.argsort(np.ravel(axes) % self.ndim) if axes and axes[0] is not None else None
        return Tensor(moved, [self], [lambda g, v, a: g.transpose(back)])

    T = property(transpose, doc="The transpose.")

    def swapaxes(self, one: int, other: int) -> "Tensor":
        """The same numbers, with two axes exchanged."""
        rules = [lambda g, v, a: g.swapaxes(one, other)]
        return Tensor(self.value.swapaxes(one, other), [self], rules)

    mT = property(lambda self: self.swapaxes(-1, -2), doc="Each matrix of a stack, transposed.")

    def __getitem__(self, index: Any) -> "Tensor":
        picked, index = self.value[index], deepcopy(index)

        def scatter(g: np.ndarray, v: np.ndarray, a: np.ndarray) -> np.ndarray:
            total = np.zeros_like(a)
            np.add.at(total, index, g)  # (19.12); += would count a repeated index once
            return total

        return Tensor(picked, [self], [scatter])

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """NumPy calls this for each operator and elementwise function that meets a Tensor."""
        name = ufunc.__name__
        if "out" in options:
            raise TypeError("a Tensor is never changed in place: for a += b, write a = a + b")
        if method != "__call__" or options:
            _refuse(f"np.{name} with options" if options else f"np.{name}.{method}")
        # Constants take the result's dtype, in which a Python number has no say, as in NumPy.
        given = [
            x if isinstance(x, int | float) else as_numbers(plain(x), f"an input of np.{name}")
            for x in inputs
        ]
        dtype = np.result_type(*given)
        operands = [x if isinstance(x, Tensor) else np.asarray(x, dtype) for x in inputs]
        compute: Callable = product if ufunc is np.matmul else ufunc
        result = compute(*map(plain, operands))
        if ufunc in RULES:
            return Tensor(result, operands, RULES[ufunc])
        if np.asarray(result).dtype == bool:  # a comparison has no gradient to lose
            return result
        _refuse(f"np.{name}", f"{_OWN}. Or give it a row in dlzero.autodiff.RULES")

    def __array_function__(self, function: Callable, _: object, args: tuple, options: dict) -> Any:
        if function is np.concatenate and len(args) < 3 and options.keys() <= {"axis"}:
            return _concatenate(*args, **options)
        name = function.__name__
        _refuse(f"np.{name}", f"Write x.{name}(...)" if hasattr(Tensor, name) else _OWN)

    def __array__(self, *_: object, **__: object) -> NoReturn:
        _refuse("turning it into a plain array, as np.array, dl.relu and the layers do,")

    def __float__(self) -> NoReturn:
        _refuse("turning it into a float, as the math module does,")

    def __getattr__(self, name: str) -> NoReturn:
        """Python calls this only for a name that a Tensor lacks."""
        advice = "Its gradient is E.backward()[x]" if name == "grad" else _OWN
        raise AttributeError(f"a Tensor has no .{name}. {advice}. Its numbers are in .value.")

    def __bool__(self) -> bool:
        return bool(self.value)

    def __len__(self) -> int:
        return len(self.value)

    def __iter__(self) -> Iterator["Tensor"]:
        return (self[row] for row in range(len(self)))

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    def __repr__(self) -> str:
        return f"Tensor({np.array2string(self.value, prefix='Tensor(')}, depth={self.depth})"


class Gradients(dict[Tensor, np.ndarray]):
    """What ``backward`` returns."""

    def __missing__(self, key: object) -> NoReturn:
        # Zeros would be true, and would hide a graph that was cut by mistake.
        raise KeyError(
            "the output was not computed from this Tensor. Was its .value used, or another Tensor?"
            if isinstance(key, Tensor)
            else f"only a Tensor has a gradient, got {type(key).__name__}"
        )


def plain(x: Any) -> np.ndarray:
    return x.value if isinstance(x, Tensor) else x


def deepest_first(output: Tensor) -> list[Tensor]:
    """The Tensors that went into the output, each once, and after every one that it feeds."""
    found, seen = [output], {output}
    for node in found:  # the list grows as we go, so there is no recursion to run out of
        for x in node.inputs:
            if isinstance(x, Tensor) and x not in seen:
                seen.add(x)
                found.append(x)
    return sorted(found, key=lambda node: -node.depth)


def unbroadcast(g: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Sum g over the axes along which an array of this shape was repeated: (19.11)."""
    if g.shape == shape:
        return g
    total = g.sum(axis=tuple(range(g.ndim - len(shape))))
    ones = tuple(k for k, size in enumerate(shape[: total.ndim]) if size == 1)
    total = total.sum(axis=ones, keepdims=True)
    if total.shape != shape:
        raise ValueError(f"a rule gave a gradient of shape {g.shape} to an input of shape {shape}")
    return total


def _concatenate(parts: Sequence[Any], axis: int | None = 0) -> Tensor:
    """Each part's gradient is its own slice of g."""
    parts = [x if isinstance(x, Tensor) else as_numbers(x, "a part to join") for x in parts]
    if axis is None:
        parts, axis = [x.reshape(-1) for x in parts], 0
    joined = np.concatenate([plain(x) for x in parts], axis)
    ends = np.cumsum([x.shape[axis] for x in parts])
    rules = [lambda g, *_, k=k: np.split(g, ends, axis)[k] for k in range(len(parts))]
    return Tensor(joined, parts, rules)


def _locked(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view


def _refuse(action: str, advice: str = _OWN) -> NoReturn:
    raise TypeError(
        f"{action} has no rule, and would cut a Tensor's graph. "
        f"{advice}. If you want a constant, take .value."
    )
