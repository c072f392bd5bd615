"""Chapter 9's questions."""

from functools import reduce

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question

# Rows of ±1 in which any two columns agree half of the time, as independent coins do on average.
# So a mean over the rows is an expectation over random weights, with no error of sampling.
COINS = reduce(np.kron, [np.array([[1.0, 1.0], [1.0, -1.0]])] * 8)


def _sums(inputs: np.ndarray, s: float) -> np.ndarray:
    """The inputs' weighted sums, for weights of mean 0 and standard deviation s."""
    sums = s * COINS[:, : len(inputs)] @ inputs
    return np.r_[sums, -sums]


def _rms(values: np.ndarray) -> float:
    return np.sqrt(np.mean(values**2))


@question(9, "Symmetry breaking: why the weights must differ")
def twins_and_half_twins(draw: Draw) -> Ask:
    twins, half = draw.wholes(3, 7, 2, repeats=False)
    J = twins + half + draw.whole(2, 5)
    first, last = dl.Affine(2, J, rng=0, dtype=float), dl.Affine(J, 2, rng=1, dtype=float)
    first.params["W"][:twins], first.params["W"][twins : twins + half] = 0.5, -0.3
    last.params["W"][:, :twins] = [[0.4], [-0.2]]
    net = dl.Sequential([first, dl.Tanh(), last])
    net.gradient(np.array([[1.0, -0.5], [0.2, 0.7]]), [0, 1])
    dl.SGD(0.5).step(net.layers)
    different = len(np.unique(first.params["W"].round(9), axis=0))
    removing = draw.pick(False, True)
    wanted = "are removed" if removing else "are left"

    def asked(left: int) -> int:
        return J - left if removing else left

    return Ask(
        f"A hidden layer has {J} tanh neurons, with biases of 0. In one group, {twins} neurons "
        f"start with the same incoming weights and the same outgoing weights. In another, {half} "
        "start with the same incoming weights, but different outgoing ones. All else is random. "
        "We train on random mini-batches, and then keep just one neuron for each different set of "
        f"incoming weights. How many neurons {wanted}?",
        answer=asked(different),
        by_hand=twins - 1 if removing else J - twins + 1,
        mistakes={
            "Keeps the second group together too. Its neurons get different deltas.": (
                asked(J - twins - half + 2)
            ),
            "Expects random mini-batches to separate true twins.": asked(J),
            "Takes all the twins for useless. Together they learn as one.": asked(J - twins),
        },
        working=f"""
            The first group's neurons get equal deltas for every sample, so these {twins} stay as
            one. The second group's deltas come back through different weights, so its neurons grow
            apart. So {twins - 1} go, and {J - twins + 1} are left.
            """,
    )


@question(9, "The weighted sum and the fan-in")
def inputs_that_are_not_centred(draw: Draw) -> Ask:
    fan_in, fan_out = 20 * draw.wholes(1, 10, 2, repeats=False)
    s, mean, sd = draw.pick(0.1, 0.2, 0.5), draw.whole(1, 3), draw.whole(1, 3)
    square = mean**2 + sd**2
    return Ask(
        f"A layer has {fan_in} inputs and {fan_out} neurons. Each input has the mean {mean} and "
        f"the variance {sd**2}. The weights are drawn independently, with the mean 0 and the "
        f"standard deviation {s}, and the biases are 0. What is the expected square of a "
        "pre-activation?",
        answer=np.mean(_sums(np.resize([mean - sd, mean + sd], fan_in), s) ** 2),
        by_hand=fan_in * s**2 * square,
        mistakes={
            "Uses the inputs' variance, in place of their mean square.": fan_in * s**2 * sd**2,
            "Counts the neurons, in place of one neuron's inputs.": fan_out * s**2 * square,
            "Uses the weights' standard deviation, in place of their variance.": draw.pick(
                fan_in * s * square, None
            ),
            "Gives the mean square of one term, and not of their sum.": s**2 * square,
        },
        working=rf"""
            An input's mean square is ${mean}^2 + {sd**2} = {square}$. The weights multiply it by
            the fan-in times their own variance:
            ${fan_in} \times {s}^2 \times {square} = {num(fan_in * s**2 * square)}$.
            """,
    )


@question(9, "Many layers multiply their factors")
def from_two_measurements(draw: Draw) -> Ask:
    width, factor, steps = draw.pick(8, 32, 50, 200), draw.pick(0.5, 2, 4), draw.whole(3, 4)
    s, first = factor * (2 / width) ** 0.5, draw.whole(1, 4)
    here = draw.pick(8, 16, 48) if factor < 1 else draw.whole(1, 3)
    there = here * factor**steps
    measured = _rms(_sums(dl.relu(np.resize([1.0, -1.0], width)), s))
    return Ask(
        "A deep ReLU network has layers of one width, and biases of 0. Its weights are drawn with "
        f"the mean 0 and the standard deviation $s = {num(s)}$. The pre-activations' root mean "
        f"square is {here} in layer {first}, and {num(there)} in layer {first + steps}. "
        "Which $s$ would keep it level?",
        answer=s / measured,
        by_hand=s / (there / here) ** (1 / steps),
        mistakes={
            "Puts the whole change down to one layer.": draw.pick(s * here / there, None),
            "Takes each layer's factor to grow with $s^2$. That is the mean square's.": (
                s / factor**0.5
            ),
            "Corrects $s$ in the wrong direction.": s * factor,
            "Counts the layers, in place of the steps between them.": (
                s * (here / there) ** (1 / (steps + 1))
            ),
        },
        working=rf"""
            In {steps} steps the signal is multiplied by ${num(there / here, 4)} =
            {factor}^{steps}$, so each layer's factor is {factor}. That factor is proportional to
            $s$, and should be 1. So take $s = {num(s)} / {factor} = {num(s / factor)}$.
            """,
        places=4,
    )


@question(9, "He initialization", vote=True)
def a_wider_layer(draw: Draw) -> Ask:
    more_in, more_out = draw.wholes(2, 6, 2, repeats=False) ** 2
    before, after = (
        _rms(dl.he_normal(shape, 0)) / _rms(dl.box_muller(shape, 0))
        for shape in ((2, 3), (2 * more_out, 3 * more_in))
    )
    return Ask(
        f"A layer is rebuilt with {more_in} times as many inputs and {more_out} times as many "
        "neurons. Both versions get He initialization. By what number is the weights' standard "
        "deviation divided?",
        answer=before / after,
        by_hand=more_in**0.5,
        mistakes={
            "Gives the change in the variance.": more_in,
            "Uses the fan-out, in place of the fan-in.": more_out**0.5,
            **draw.pick(
                {"Counts all the layer's weights, not one neuron's.": (more_in * more_out) ** 0.5},
                {"Takes He's standard deviation to be the same at any width.": 1},
            ),
        },
        working=rf"""
            He's variance is 2 over the fan-in, and the number of neurons plays no part. So the
            variance is divided by {more_in}, and the standard deviation by
            $\sqrt{{{more_in}}} = {num(more_in**0.5)}$.
            """,
    )


@question(9, "Vanishing and exploding gradients")
def deltas_one_layer_back(draw: Draw) -> Ask:
    J, K = 2 * draw.rng.choice([2, 3, 4, 5, 6, 8, 10], 2, replace=False) ** 2
    s, size = draw.pick(0.1, 0.2, 0.5), draw.whole(2, 5)
    arriving, gate = np.tile(_sums(np.full(K, size), s), (2, 1)), dl.ReLU()
    gate.forward(np.ones_like(arriving) * [[1], [-1]])
    factor = K * s**2 / 2
    return Ask(
        f"A layer of {J} ReLU neurons, half of them on, feeds a layer of {K} neurons. The weights "
        f"between them have the mean 0 and the standard deviation {s}. The later layer's deltas "
        f"have the root mean square {size}. What is that of the ReLU layer's deltas? Treat the "
        "weights, the later deltas and which neurons are on as independent.",
        answer=_rms(gate.backward(arriving)),
        by_hand=size * factor**0.5,
        mistakes={
            "Uses the fan-in. A delta is a sum over the fan-out.": size * s * (J / 2) ** 0.5,
            "Applies the mean square's factor to the root mean square.": size * factor,
            "Forgets that half of the neurons pass nothing back.": size * s * K**0.5,
            "Halves the root mean square, in place of the mean square.": size * s * K**0.5 / 2,
        },
        working=rf"""
            Each neuron collects {K} deltas, and half of the gates are shut. So the mean square is
            multiplied by ${K} \times {s}^2 / 2 = {num(factor)}$. The root mean square is
            ${size} \times \sqrt{{{num(factor)}}} = {num(size * factor**0.5)}$.
            """,
    )


@question(9, "Xavier initialization")
def what_the_compromise_costs(draw: Draw) -> Ask:
    total, tenths = draw.pick(100, 200, 250), draw.pick(1, 2, 3, 4, 6, 7, 8, 9)
    fan_in = total * tenths // 10
    fan_out = total - fan_in
    small = np.full(fan_in, 1e-5)
    outputs = dl.Tanh().forward(_sums(small, np.mean([fan_in, fan_out]) ** -0.5)[None])
    return Ask(
        f"A tanh layer has {fan_in} inputs and {fan_out} neurons, and biases of 0. It has Xavier "
        "initialization, in the form that uses both of these counts. "
        r"The signal is so small that $\tanh u \approx u$. By what factor does the layer "
        "multiply the signal's mean square on the way forward?",
        answer=np.mean(outputs**2) / np.mean(small**2),
        by_hand=fan_in * 2 / total,
        mistakes={
            "Expects exactly 1, which is only the mean of the forward and backward factors.": 1,
            "Gives the backward factor.": fan_out * 2 / total,
            "Halves the mean square, as ReLU would.": fan_in / total,
            "Uses He's variance.": 2,
        },
        working=rf"""
            Xavier's variance is $s^2 = 2 / ({fan_in} + {fan_out}) = {num(2 / total)}$. The weights
            multiply the mean square by the fan-in times $s^2$, and tanh changes nothing here:
            ${fan_in} \times {num(2 / total)} = {num(fan_in * 2 / total)}$.
            """,
    )


@question(9, "Measuring the signal in each layer", vote=True)
def every_weight_scaled(draw: Draw) -> Ask:
    P, c = draw.whole(4, 6), draw.pick(0.1, 0.5, 2, 3, 10)
    p = draw.whole(2, P - 1)
    gradients = []
    for weight in (1, c):
        affines = [dl.Affine(1, 1, rng=0, dtype=float) for _ in range(P)]
        for affine in affines:
            affine.params["W"][:] = weight
        net = dl.Sequential([layer for affine in affines for layer in (affine, dl.ReLU())][:-1])
        net.forward(np.ones((1, 1)))
        net.backward(np.ones((1, 1)))
        gradients.append(affines[p - 1].grads["W"].item())
    return Ask(
        f"A ReLU network has weights in layers 1 to {P}, and biases of 0. Every weight is "
        f"multiplied by {c}. Suppose that the deltas of the last layer stay the same. By what "
        f"factor is the gradient of layer {p}'s weights multiplied?",
        answer=gradients[1] / gradients[0],
        by_hand=c ** (p - 1) * c ** (P - p),
        mistakes={
            "Follows the deltas back, and forgets that the layer's inputs change.": c ** (P - p),
            "Counts the layer's own weights too.": draw.pick(c**P, None),
            "Follows the inputs forward, and forgets that the deltas change.": c ** (p - 1),
            "Takes fixed output deltas to fix every gradient.": 1,
        },
        working=rf"""
            A gradient is an input times a delta. The earlier layers multiply the input by
            ${c}^{p - 1}$, and the later ones multiply the delta by ${c}^{P - p}$. Together that is
            ${c}^{P - 1} = {num(c ** (P - 1), 6)}$, as it would be in any layer.
            """,
        places=6,
    )
