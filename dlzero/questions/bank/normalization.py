"""Chapter 8's questions."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


def _column(mean: float, sd: float) -> np.ndarray:
    """Two samples of one feature, with this mean and standard deviation."""
    return np.array([[mean - sd], [mean + sd]], float)


def _standardizer(x: np.ndarray) -> dl.Standardize:
    layer = dl.Standardize()
    layer.forward(x, training=True)
    return layer


def _curvature(x: np.ndarray, d: np.ndarray) -> float:
    """Along the weight of a line. The loss is a parabola, so a step of 1 is exact."""
    low, middle, high = (dl.SquaredError().forward(w * x, d) for w in (-1, 0, 1))
    return low - 2 * middle + high


@question(8, "Why the scale of an input matters", vote=True)
def new_units_for_both(draw: Draw) -> Ask:
    before = draw.pick(2, 3, 5, 10)
    c, k = draw.pick(2, 3, 4, 10), draw.pick(0.1, 0.5, 2, 5, 10)
    return Ask(
        f"We fit $y = wx + b$ with half the mean squared error. The loss's curvature along $w$ is "
        f"{before}. Now every input is multiplied by {c}, and every target by {k}. "
        "What is the curvature along $w$?",
        answer=_curvature(c * _column(0, before**0.5), k * _column(1, 2)),
        by_hand=before * c**2,
        mistakes={
            "Counts the inputs' factor once. It counts twice.": before * c,
            "Takes one factor from the inputs and one from the targets.": before * c * k,
            "Lets the targets' factor count twice too.": before * (c * k) ** 2,
        },
        working=rf"""
            The curvature along a weight is the mean square of its input, and the targets play no
            part. So it becomes ${before} \times {c}^2 = {before * c**2}$.
            """,
    )


@question(8, "The mean and the standard deviation")
def the_mean_from_two_curvatures(draw: Draw) -> Ask:
    sides = draw.pick((3, 4), (6, 8), (5, 12), (8, 15), (9, 12), (12, 16), (7, 24), (15, 20))
    mean, sd = draw.rng.permutation(sides)
    x = _column(mean, sd)
    raw, centred = (round(_curvature(inputs, 0 * x)) for inputs in (x, x - x.mean()))
    return Ask(
        "We fit $y = wx + b$ with half the mean squared error. The inputs' mean is positive, and "
        f"the loss's curvature along $w$ is {raw}. When we subtract that mean from each "
        f"input, it falls to {centred}. What was the mean?",
        answer=_standardizer(x).state["mean"].item(),
        by_hand=(raw - centred) ** 0.5,
        mistakes={
            "Gives the squared mean.": raw - centred,
            **draw.pick(
                {"Subtracts the roots. It is the squares that add up.": raw**0.5 - centred**0.5},
                {"Takes the whole curvature for the squared mean.": raw**0.5},
            ),
            "Gives the standard deviation.": centred**0.5,
        },
        working=rf"""
            The curvature is the inputs' mean square, $\mu^2 + s^2 = {raw}$. Centring leaves only
            the variance, $s^2 = {centred}$. So $\mu = \sqrt{{{raw} - {centred}}} = {mean}$.
            """,
    )


@question(8, "Folding the statistics into the first layer")
def folded(draw: Draw) -> Ask:
    sd, slope = draw.pick(2, 4, 5), draw.pick(-3, -2, 2, 3)
    mean, b, w = sd * draw.whole(2, 4), draw.whole(-5, 5, zero=False), slope * sd
    at_0, at_1 = w * _standardizer(_column(mean, sd)).forward(np.array([[0], [1]]))[:, 0] + b
    return Ask(
        f"A feature $x$ is standardized with the mean {mean} and the standard deviation {sd}. A "
        f"neuron reads the result, with the weight ${w}$ and the bias ${b}$. Which pair "
        "(weight, bias) gives the same pre-activation from the raw $x$?",
        answer=[at_1 - at_0, at_0],
        by_hand=[slope, b - slope * mean],
        mistakes={
            "Centres, but forgets to divide by the standard deviation.": [w, b - w * mean],
            "Multiplies by the standard deviation, and adds the mean.": [w * sd, b + mean],
            **draw.pick(
                {"Leaves the mean out of the bias.": [slope, b]},
                {"Corrects the bias with the old weight, not the new.": [slope, b - w * mean]},
            ),
        },
        working=rf"""
            The pre-activation is ${w} (x - {mean}) / {sd} + {signed(b)}$. So $x$ is multiplied by
            ${w} / {sd} = {slope}$, and the rest is
            ${b} - {signed(slope)} \times {mean} = {b - slope * mean}$.
            The pair is ${num([slope, b - slope * mean])}$.
            """,
    )


@question(8, "Why we subtract the mean")
def the_bias_makes_up_for_it(draw: Draw) -> Ask:
    mean, sd, h = draw.pick(20, 30, 50, 80), draw.whole(2, 5), draw.pick(0.1, 0.2, 0.5, 2)
    rises = h * _column(mean, sd)

    def pair(fall: float, rest: float) -> str:
        return f"By {num(fall)}, and they move by {num(rest)}"

    return Ask(
        f"The inputs of the line $y = wx + b$ have the mean {mean} and the standard deviation "
        f"{sd}. We raise $w$ by {h}, and lower $b$ so that the mean output stays the same. By how "
        "much do we lower $b$, and how far do the outputs still move, as a root mean square?",
        answer=pair(rises.mean(), np.sqrt(np.mean((rises - rises.mean()) ** 2))),
        by_hand=pair(h * mean, h * sd),
        mistakes={
            "Takes the bias to undo the weight exactly. It cannot undo the tilt.": (
                pair(h * mean, 0)
            ),
            "Forgets that the weight's change is multiplied by the inputs' mean.": pair(h, h * sd),
            "Treats the weight as a second bias.": pair(h, 0),
        },
        working=rf"""
            Each output rises by ${h} x$, so $b$ must fall by ${h} \times {mean} = {num(h * mean)}$.
            That leaves ${h} (x - {mean})$, whose root mean square is
            ${h} \times {sd} = {num(h * sd)}$.
            """,
    )


@question(8, "Correlated features")
def correlation_after_standardizing(draw: Draw) -> Ask:
    r = draw.pick(-1, 1) * draw.pick(0.4, 0.6, 0.8, 0.9)
    c, a = draw.pick(-1, 1) * draw.pick(0.2, 0.5), draw.whole(2, 9)
    first, unrelated = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    table = np.c_[c * first + a, r * first + (1 - r**2) ** 0.5 * unrelated]
    after, effect = (r, "as it was") if c > 0 else (-r, "with its sign changed")
    return Ask(
        f"Two features have the correlation ${r}$. Each value $x$ of the first is replaced by "
        f"${c} x + {a}$. Then both features are standardized. What is their correlation now?",
        answer=_standardizer(table).forward(table).prod(axis=1).mean(),
        by_hand=after,
        mistakes={
            "Takes standardization to remove correlations. It looks at each column alone.": 0,
            "Keeps the factor, which standardization divides out but for its sign.": c * r,
            "Takes features with equal means and spreads to be equal.": 1,
        },
        working=rf"""
            The shift cancels, and the standard deviation is multiplied by ${abs(c)}$. So each
            standardized value is multiplied by ${c} / {abs(c)} = {num(np.sign(c))}$. The
            correlation is the mean product of the standardized values, so it comes out {effect}:
            ${after}$.
            """,
    )


@question(8, "Use the statistics of the training set", vote=True)
def a_batch_unlike_the_training_set(draw: Draw) -> Ask:
    mean, sd = draw.pick(20, 30, 50), draw.pick(2, 4, 10)
    away, wider = draw.whole(-3, 3, zero=False), draw.pick(0.5, 2, 3)
    new_mean, new_sd = mean + away * sd, wider * sd
    received = _standardizer(_column(mean, sd)).forward(_column(new_mean, new_sd))
    return Ask(
        f"A feature's (mean, standard deviation) is ${num([mean, sd])}$ in the training set, and "
        f"${num([new_mean, new_sd])}$ in a new batch. The network was trained on standardized "
        "inputs. What is this pair for the new batch, once it is rightly standardized?",
        answer=[received.mean(), received.std()],
        by_hand=[(new_mean - mean) / sd, new_sd / sd],
        mistakes={
            "Standardizes the batch with its own statistics.": [0, 1],
            "Centres the batch, but does not scale it.": [new_mean - mean, new_sd],
            **draw.pick(
                {"Centres the batch on its own mean, which erases what marks it.": [0, wider]},
                {"Expects the standard deviation to become 1 for any data.": [away, 1]},
            ),
        },
        working=rf"""
            The training set's statistics serve for every later sample. The mean becomes
            $({new_mean} - {mean}) / {sd}$ and the standard deviation ${num(new_sd)} / {sd}$,
            which gives ${num([away, wider])}$.
            """,
    )


@question(8, "Constant features")
def a_constant_that_changes(draw: Draw) -> Ask:
    usual, new = draw.wholes(2, 9, 2, repeats=False)
    w = draw.pick(-1, 1) * draw.pick(0.2, 0.5, 1.5, 2)
    table, neuron = np.array([[usual, 1.0], [usual, 3.0]]), dl.Affine(2, 1, rng=0, dtype=float)
    neuron.params["W"][0, 0] = w
    net = dl.Sequential([_standardizer(table), neuron], dl.SquaredError())
    net.gradient(table, np.array([[1.0], [4.0]]))
    dl.SGD(0.5).step(net.layers)
    before, after = net.forward(np.array([[usual, 2.0], [new, 2.0]]))[:, 0]
    return Ask(
        f"A feature is {usual} in every training sample, so standardization takes its standard "
        f"deviation to be 1. One of its weights starts at ${w}$. We train for a long time by plain "
        f"gradient descent. Then a sample arrives in which the feature is {new}. What does it add "
        "to the pre-activation through that weight?",
        answer=after - before,
        by_hand=w * (new - usual),
        mistakes={
            "Expects training to take a useless weight to 0. This one gets no gradient.": 0,
            "Forgets that the feature is still centred.": w * new,
            "Gives the standardized input, without the weight.": new - usual,
        },
        working=rf"""
            In training the centred input is always 0, so the weight gets no gradient and stays at
            ${w}$. The new input is $({new} - {usual}) / 1 = {new - usual}$, and it adds
            ${w} \times {signed(new - usual)} = {num(w * (new - usual))}$.
            """,
    )
