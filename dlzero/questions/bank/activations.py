"""Chapter 3's questions."""

from collections.abc import Callable

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


def _slope(f: Callable[[np.ndarray], np.ndarray], x: float) -> float:
    return dl.numerical_gradient(f, [x]).item()


def _sum(*terms: tuple[int, str]) -> str:
    """LaTeX for a sum of (factor, symbol) pairs, as people write it."""
    parts = (
        f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 and symbol else abs(c)}{symbol}"
        for c, symbol in terms
        if c
    )
    return " ".join(parts).removeprefix("+ ")


@question(3, "Why a network needs nonlinearity")
def straight_activation(draw: Draw) -> Ask:
    w1, w2, a = (draw.pick(-3, -2, 2, 3) for _ in range(3))
    b1, b2, c = draw.wholes(-3, 3, 3, zero=False)
    at_0, at_1 = w2 * (a * (w1 * np.array([0, 1]) + b1) + c) + b2
    w, b = w2 * a * w1, w2 * (a * b1 + c) + b2
    hidden = _sum((a * w1, "x"), (a * b1 + c, ""))
    return Ask(
        f"A hidden neuron computes $z = f({_sum((w1, 'x'), (b1, ''))})$, with the activation "
        f"$f(u) = {_sum((a, 'u'), (c, ''))}$. The output is $y = {_sum((w2, 'z'), (b2, ''))}$. Can "
        "one neuron with no activation, $y = wx + b$, do the same? If so, what is $(w, b)$?",
        answer=[at_1 - at_0, at_0],
        by_hand=[w, b],
        mistakes={
            "Takes even a straight activation to prevent merging.": "No such neuron exists.",
            "Drops the activation, in place of merging it.": [w2 * w1, w2 * b1 + b2],
            "Adds the constants without passing them through the later factors.": [w, b1 + c + b2],
        },
        working=f"""
            The graph of $f$ is straight, so it merges too:
            $z = {a}({_sum((w1, "x"), (b1, ""))}) {c:+} = {hidden}$. Then
            $y = {w2}({hidden}) {b2:+} = {_sum((w, "x"), (b, ""))}$, so $(w, b) = {num([w, b])}$.
            """,
    )


@question(3, "Building a curve from ReLUs", vote=True)
def slope_among_hinges(draw: Draw) -> Ask:
    c = draw.wholes(-5, 5, 3, zero=False, repeats=False)
    first = draw.whole(1, 3)
    x = first + draw.whole(3, 4)
    knots = np.array([first, x - draw.whole(1, 2), x + draw.whole(1, 2)])
    formula = _sum(*((weight, f"f(x - {knot})") for weight, knot in zip(c, knots, strict=True)))
    return Ask(
        f"With $f$ as ReLU, a network computes $y = {formula}$. What is the slope of its graph at "
        f"$x = {x}$?",
        answer=_slope(lambda x: c @ dl.relu(x - knots), x),
        by_hand=c[0] + c[1],
        mistakes={
            "Uses only the latest hinge, but a hinge that is on stays on.": c[1],
            "Counts the hinge that is still off.": c.sum(),
            **draw.pick(
                {"Gives the height of the graph, in place of its slope.": c @ dl.relu(x - knots)},
                {"Takes each weight for the slope of the piece that ends at its hinge.": c[2]},
            ),
        },
        working=f"""
            At $x = {x}$ the hinges at {knots[0]} and {knots[1]} are on, and the one at {knots[2]}
            is off. Each that is on adds its weight to the slope:
            ${c[0]} + {signed(c[1])} = {c[0] + c[1]}$.
            """,
    )


@question(3, "The universal approximation theorem")
def beyond_the_last_knot(draw: Draw) -> Ask:
    a, b, x = draw.whole(-3, 3, zero=False), draw.whole(-4, 4), draw.whole(5, 8)

    def g(x: np.ndarray) -> np.ndarray:
        return a * x**2 + b * x

    at_2, at_3, truth = g(np.array([2, 3, x]))
    slope = at_3 - at_2
    knots = np.arange(3)
    weights = np.linalg.solve(dl.relu(knots[:, None] + 1 - knots), g(knots + 1))
    return Ask(
        f"A network's only hidden neurons are ReLU hinges at $x = 0$, 1 and 2. Its graph joins "
        f"the points of $g(x) = {_sum((a, 'x^2'), (b, 'x'))}$ at $x = 0$, 1, 2 and 3 by straight "
        f"pieces. What does it output at $x = {x}$?",
        answer=weights @ dl.relu(x - knots),
        by_hand=at_3 + slope * (x - 3),
        mistakes={
            "Expects the network to follow the curve outside the interval too.": truth,
            **draw.pick(
                {"Holds the output level after the last point.": at_3},
                {"Multiplies the slope by $x$, not by the distance past 3.": at_3 + slope * x},
            ),
            **draw.pick(
                {"Goes on with the last hinge's weight as the slope.": at_3 + 2 * a * (x - 3)},
                {"Follows the curve's tangent, not the last piece.": at_3 + (6 * a + b) * (x - 3)},
            ),
        },
        working=rf"""
            The last piece runs from $g(2) = {at_2}$ to $g(3) = {at_3}$, so its slope is ${slope}$.
            No hinge comes after it, so the graph goes straight on:
            ${at_3} + {signed(slope)} \times ({x} - 3) = {at_3 + slope * (x - 3)}$.
            """,
    )


@question(3, "The tanh function")
def derivative_from_the_output(draw: Draw) -> Ask:
    z, w = draw.pick(0.2, 0.3, 0.4, 0.6, 0.7, 0.8), draw.pick(-5, -4, -3, -2, 2, 3, 4, 5)
    of_sigmoid, of_tanh = z * (1 - z), 1 - z**2
    if draw.pick(True, False):
        name, f, u, local = r"\sigma", dl.Sigmoid().forward, np.log(z / (1 - z)), of_sigmoid
        rule, steps = "z(1 - z)", rf"{num(z)} \times {num(1 - z)}"
        swapped = {"Uses the derivative of tanh.": w * of_tanh}
    else:
        name, f, u, local = r"\tanh", dl.Tanh().forward, np.arctanh(z), of_tanh
        rule, steps = "1 - z^2", f"1 - {num(z)}^2"
        swapped = {"Uses the derivative of the sigmoid.": w * of_sigmoid}
    kind = "sigmoid" if name == r"\sigma" else "tanh"
    return Ask(
        f"A {kind} neuron computes $z = {name}({w}x + b)$. At one input $x$, its output is "
        f"$z = {num(z)}$. What is $dz/dx$ there?",
        answer=_slope(lambda x: f(w * x + u), 0),
        by_hand=w * local,
        mistakes={
            **draw.pick(
                {"Forgets the weight, which the chain rule brings out.": local},
                {"Gives the weight alone, without the activation's derivative.": w},
            ),
            **swapped,
            "Takes the output for the pre-activation.": w * _slope(f, z),
        },
        working=rf"""
            The activation's derivative is ${rule} = {steps} = {num(local)}$. The chain rule
            multiplies it by the weight: ${w} \times {num(local)} = {num(w * local)}$.
            """,
        places=2,
    )


@question(3, "Saturation and vanishing gradients")
def steepest_that_a_chain_can_be(draw: Draw) -> Ask:
    depth, w = draw.whole(2, 4), draw.pick(2, 3, 6, 8, 12)

    def chain(z: np.ndarray) -> np.ndarray:
        for _ in range(depth):
            z = dl.sigmoid(w * (z - 0.5))  # this bias keeps every neuron at its steepest
        return z

    return Ask(
        f"A chain has {depth} sigmoid neurons, each feeding the next, and every weight is {w}. You "
        "may choose the input and the biases. How large can the derivative of the last output with "
        "respect to the input be?",
        answer=_slope(chain, 0.5),
        by_hand=(w / 4) ** depth,
        mistakes={
            "Adds the neurons' factors, in place of multiplying them.": depth * w / 4,
            **draw.pick(
                {"Leaves out the weights.": 0.25**depth},
                {"Takes the sigmoid's largest derivative to be 1.": w**depth},
            ),
            **draw.pick(
                {"Uses the sigmoid's value at 0, in place of its derivative.": (w / 2) ** depth},
                {"Counts the weight only once.": w * 0.25**depth},
            ),
        },
        working=rf"""
            Each neuron multiplies the derivative by its weight and by $\sigma'(u)$, which is
            largest at $u = 0$, where it is $1/4$. So the most is
            $({w}/4)^{depth}$, or ${num((w / 4) ** depth)}$.
            """,
    )


@question(3, "Dead ReLUs", vote=True)
def spot_the_dead_neuron(draw: Draw) -> Ask:
    p, q, r, s = draw.wholes(1, 4, 4)
    # One weight is positive, or the signs alone would give the answer away.
    w1, w2 = draw.rng.permutation([draw.whole(1, 3), draw.whole(-3, 3, zero=False)])
    top = max(w1, 0) + max(w2, 0)
    dead = (w1, w2, -top - 1)
    alive = {
        "Judges by the negative bias, but this neuron is on at $(1, 1)$.": (p, q, 1 - p - q),
        "Judges by the negative weights, but this neuron is on at $(0, 0)$.": (-r, -s, 1),
        "Misses the sample $(1, 0)$, where this neuron is on.": (q + 1, -r - 1, -q),
    }
    X = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]])

    def formula(neuron: tuple[int, int, int]) -> str:
        return f"$u = {_sum(*zip(neuron, ('x_1', 'x_2', ''), strict=True))}$"

    return Ask(
        "The only samples $(x_1, x_2)$ are $(0, 0)$, $(0, 1)$, $(1, 0)$ and $(1, 1)$. Each option "
        "is the pre-activation of a ReLU neuron. Which neuron is dead?",
        answer=next(formula(w) for w in (*alive.values(), dead) if not dl.relu(X @ w).any()),
        by_hand=formula(dead),
        mistakes={mistake: formula(neuron) for mistake, neuron in alive.items()},
        working=f"""
            A dead neuron is off for every sample. On the four samples, {formula(dead)} gives
            ${num(X @ dead)}$, which is never above 0. Each of the others is on for one sample.
            """,
    )


@question(3, "A common mistake: overflow in the sigmoid")
def where_tanh_gives_nan(draw: Draw) -> Ask:
    near, far = draw.whole(10, 16) * 5, draw.whole(10, 30) * 10
    u = np.array([-far, -near, near, far], np.float32)
    exp = np.exp
    forms = {
        "(exp(u) - exp(-u)) / (exp(u) + exp(-u))": (
            (exp(u) - exp(-u)) / (exp(u) + exp(-u)),
            "$u$ or $-u$",
            [-far, far],
        ),
        "(exp(2*u) - 1) / (exp(2*u) + 1)": (
            (exp(2 * u) - 1) / (exp(2 * u) + 1),
            "$2u$",
            [near, far],
        ),
        "(1 - exp(-2*u)) / (1 + exp(-2*u))": (
            (1 - exp(-2 * u)) / (1 + exp(-2 * u)),
            "$-2u$",
            [-far, -near],
        ),
    }
    code = draw.pick(*forms)
    result, exponent, failures = forms.pop(code)

    def at(values: list[int]) -> str:
        return "At " + " and ".join(f"${num(value)}$" for value in values)

    return Ask(
        "In 32 bits, NumPy's `exp` overflows when its argument is above about 88. Tanh is "
        f"computed as `{code}`, for $u = {-far}$, ${-near}$, ${near}$ and ${far}$. Where is the "
        "result `nan`?",
        answer=at(u[np.isnan(result)].tolist()),
        by_hand=at(failures),
        mistakes={
            "Takes an exponential that rounds to 0 to do harm too.": "At all four",
            **{
                f"Expects `nan` at ${min({*wrong} - {*failures})}$, where nothing overflows.": (
                    at(wrong)
                )
                for _, _, wrong in forms.values()
            },
        },
        working=f"""
            An exponential overflows where {exponent} is above 88, which is at $u = {failures[0]}$
            and ${failures[1]}$. There the top and the bottom are both infinite, and that gives
            `nan`. Elsewhere nothing overflows, and the bottom is at least 1.
            """,
    )
