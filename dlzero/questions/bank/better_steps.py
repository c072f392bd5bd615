"""Chapter 14's questions."""

from collections.abc import Iterable

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


def _steps(optimizer: dl.Optimizer, gradients: Iterable[float], **memory: np.ndarray) -> np.ndarray:
    """The length of one weight's step for each of these gradients."""
    return optimizer.rate * np.abs(
        [optimizer.direction(np.array([g], float), memory).item() for g in gradients]
    )


@question(14, "Momentum")
def two_steps_with_momentum(draw: Draw) -> Ask:
    w, curvature = 2 * draw.whole(-5, 5, zero=False), draw.pick(4, 6, 8)
    rate, beta = draw.pick(0.05, 0.1, 0.2), draw.pick(0.5, 0.8, 0.9)
    layer, optimizer = dl.Layer(), dl.Momentum(rate, beta)
    layer.params["w"] = np.array([w], float)
    for _ in range(2):
        layer.grads["w"] = curvature * layer.params["w"]
        optimizer.step([layer])
    g1 = curvature * w
    w1 = w - rate * g1
    g2 = curvature * w1
    v2 = beta * g1 + g2
    return Ask(
        rf"The loss is $E = {num(curvature / 2)} w^2$, and we start at $w = {w}$ with the velocity "
        rf"0. Momentum has $\beta = {beta}$ and the learning rate {rate}. Each step adds the whole "
        "gradient to the velocity. Where is $w$ after two steps?",
        answer=layer.params["w"].item(),
        by_hand=w1 - rate * v2,
        mistakes={
            "Forgets the old velocity, which gives plain gradient descent.": draw.pick(
                w1 - rate * g2, None
            ),
            "Uses the first gradient again in the second step.": w1 - rate * (beta * g1 + g1),
            "Shrinks the new gradient, in place of the old velocity.": draw.pick(
                w1 - rate * (g1 + beta * g2), None
            ),
            "Never shrinks the old velocity.": w1 - rate * (g1 + g2),
            "Stops after the first step.": w1,
        },
        working=rf"""
            The gradient is ${curvature} w$. Step 1 has $v = g = {g1}$, and leads to
            $w = {w} - {rate} \times {signed(g1)} = {num(w1)}$. There $g = {num(g2)}$, so
            $v = {beta} \times {signed(g1)} + {signed(g2)} = {num(v2)}$, and
            $w = {num(w1)} - {rate} \times {signed(v2)} = {num(w1 - rate * v2)}$.
            """,
    )


@question(14, "Momentum", vote=True)
def changing_the_momentum(draw: Draw) -> Ask | None:
    old, new = (draw.pick(0.2, 0.5, 0.6, 0.75, 0.8, 0.9) for _ in range(2))
    factor = (1 - old) / (1 - new)
    if old == new or not np.isclose(factor, round(factor, 2)):
        return None
    before, after = (_steps(dl.Momentum(1, beta), [1] * 120)[-1] for beta in (old, new))
    return Ask(
        "A weight's gradient is always the same. Each step adds all of it to momentum's velocity. "
        rf"We change $\beta$ from {old} to {new}, and keep the learning rate. In the long run, by "
        "what factor is the length of a step multiplied?",
        answer=after / before,
        by_hand=factor,
        mistakes={
            r"Takes the step to be proportional to $\beta$.": draw.pick(new / old, None),
            r"Takes the step to be proportional to $1 - \beta$.": 1 / factor,
            "Compares the new step with plain descent's, and not with the old one.": 1 / (1 - new),
            "Takes the velocity for an average, which settles at the gradient.": 1,
        },
        working=rf"""
            The velocity settles where $v = \beta v + g$, at $g / (1 - \beta)$. So the step is
            multiplied by $(1 - {old}) / (1 - {new}) = {num(factor, 2)}$.
            """,
        places=2,
    )


@question(14, "AdaGrad: a learning rate for each weight")
def when_adagrad_has_slowed(draw: Draw) -> Ask:
    step, shrink, length = draw.whole(2, 6), draw.whole(2, 5), draw.pick(0.01, 0.02, 0.05)
    lengths = _steps(dl.AdaGrad(1), [3] * 160)
    return Ask(
        rf"A weight's gradient is the same at every step. With AdaGrad, step {step} has the length "
        rf"{num(length * shrink)}. Which step has the length {length}? Count steps from 1, and "
        r"ignore $\varepsilon$.",
        answer=1 + np.abs(lengths - lengths[step - 1] / shrink).argmin(),
        by_hand=step * shrink**2,
        mistakes={
            "Forgets the square root of the sum of squares.": step * shrink,
            "Squares the number of the step too.": draw.pick((step * shrink) ** 2, None),
            "Compares with step 1, in place of the given step.": (
                shrink**2 if shrink**2 > step else None
            ),
            "Takes AdaGrad's sum for an average, as in RMSProp.": "None: the steps stop shrinking",
        },
        working=rf"""
            After $\tau$ steps the sum of squares is $\tau g^2$, so step $\tau$ has the length
            $\eta / \sqrt{{\tau}}$. To divide it by {shrink}, multiply $\tau$ by ${shrink}^2$:
            ${step} \times {shrink**2} = {step * shrink**2}$.
            """,
    )


@question(14, "RMSProp and moving averages")
def a_sudden_gradient(draw: Draw) -> Ask:
    usual, g = (int(n) for n in draw.wholes(1, 9, 2, repeats=False))
    beta, rate = draw.pick(0.75, 0.8, 0.9), draw.pick(0.1, 0.2, 0.5)
    optimizer = dl.RMSProp(rate)
    optimizer.BETA_2 = beta
    v = beta * usual**2 + (1 - beta) * g**2
    return Ask(
        f"RMSProp has the learning rate {rate}, and its moving average keeps {beta} of its old "
        f"value at each step. A weight's gradient has been {usual} for a very long time, and now "
        rf"it is {g}. How long is this step? Ignore $\varepsilon$.",
        answer=_steps(optimizer, [g], v=np.array([usual**2], float))[0],
        by_hand=rate * g / np.sqrt(v),
        mistakes={
            "Takes every step to be as long as the learning rate.": draw.pick(rate, None),
            "Divides before the new gradient has entered the average.": draw.pick(
                rate * g / usual, None
            ),
            "Swaps the shares of the old average and the new square.": (
                rate * g / np.sqrt((1 - beta) * usual**2 + beta * g**2)
            ),
            "Forgets the square root.": rate * g / v,
            "Averages the gradients, and not their squares, before the root.": (
                rate * g / np.sqrt(beta * usual + (1 - beta) * g)
            ),
        },
        working=rf"""
            The average of the squares had settled at ${usual}^2$. It becomes
            $v = {beta} \times {usual**2} + {num(1 - beta)} \times {g**2} = {num(v)}$. The step has
            the length ${rate} \times {g} / \sqrt{{{num(v)}}} = {num(rate * g / np.sqrt(v))}$.
            """,
    )


@question(14, "Bias correction")
def the_gradient_behind_an_average(draw: Draw) -> Ask:
    m, steps, beta = draw.whole(-9, 9, zero=False), draw.pick(2, 3), draw.pick(0.7, 0.8, 0.9)
    optimizer, memory = dl.Adam(1), dict[str, np.ndarray]()
    optimizer.BETA_1 = beta
    for _ in range(steps):
        optimizer.direction(np.ones(1), memory)
    share = 1 - beta**steps
    return Ask(
        rf"Adam's moving average $m$ of a weight's gradient starts at 0, with $\beta_1 = {beta}$. "
        rf"After {steps} steps, all with the same gradient, $m = {num(m)}$ before any correction. "
        "What is the gradient?",
        answer=m / memory["m"].item(),
        by_hand=m / share,
        mistakes={
            "Forgets that an average which starts at 0 is too small at first.": m,
            "Uses the correction for the first step.": draw.pick(m / (1 - beta), None),
            "Multiplies by the correction's divisor.": draw.pick(m * share, None),
            "Divides by the share that is still missing.": m / beta**steps,
        },
        working=rf"""
            After {steps} steps, $m = (1 - {beta}^{steps}) g = {num(share)} g$. So
            $g = {num(m)} / {num(share)} = {num(m / share, 2)}$, the corrected average $\hat{{m}}$.
            """,
        places=2,
    )


@question(14, "The Adam update", vote=True)
def a_loss_in_other_units(draw: Draw) -> Ask:
    scale, g, rate = draw.pick(4, 10, 25, 100), draw.whole(2, 9), draw.pick(0.1, 0.2)
    sgd = rate * g
    return Ask(
        f"A weight's first step has the length {num(sgd)} with SGD, and {rate} with Adam. We "
        f"multiply the loss by {scale}, and start again with the same learning rates. How long are "
        r"the first steps now, as (SGD, Adam)? Ignore $\varepsilon$.",
        answer=[_steps(kind(rate), [scale * g])[0] for kind in (dl.SGD, dl.Adam)],
        by_hand=[scale * sgd, rate],
        mistakes={
            "Forgets that Adam's divisor grows with the gradient.": [scale * sgd, scale * rate],
            "Takes the gradient not to depend on the scale of the loss.": [sgd, rate],
            "Forgets the square root in Adam's divisor.": draw.pick(
                [scale * sgd, rate / scale], None
            ),
            "Swaps the two: it is Adam that divides the scale out.": [sgd, scale * rate],
        },
        working=rf"""
            The gradient is multiplied by {scale}, and so is SGD's step. In Adam, $\hat{{m}}$ and
            $\sqrt{{\hat{{v}}}}$ are both multiplied by {scale}, which cancels. That gives
            ${num([scale * sgd, rate])}$.
            """,
    )


@question(14, "Newton's method")
def where_newton_lands(draw: Draw) -> Ask | None:
    a, b, w = draw.pick(2, 4), draw.whole(2, 12), draw.whole(-3, 3, zero=False)
    g, curvature = 3 * a * w**2 - b, 6 * a * w
    if g == 0:
        return None

    def gradient(at: float) -> float:
        x = dl.Tensor(at)
        return (a * x**3 - b * x).backward()[x].item()

    def option(place: float, bottom: bool) -> str:
        return f"${num(place, 2)}$, the {'bottom' if bottom else 'top'} of the parabola"

    measured = (gradient(w + 1e-3) - gradient(w - 1e-3)) / 2e-3
    move, upward = -g / curvature, curvature > 0
    sign, end = ("positive", "bottom") if upward else ("negative", "top")
    return Ask(
        f"The loss is $E = {a} w^3 - {b} w$. At $w = {w}$, Newton's method fits a parabola to it "
        "and takes one step. Where does $w$ land?",
        answer=option(w - gradient(w) / measured, measured > 0),
        by_hand=option(w + move, upward),
        mistakes={
            "Misjudges which way the parabola opens.": option(w + move, not upward),
            "Adds the gradient over the curvature, in place of subtracting it.": option(
                w - move, upward
            ),
            "Uses the wrong sign for the curvature.": option(w - move, not upward),
        },
        working=rf"""
            The gradient is $g = {3 * a} w^2 - {b} = {g}$, and the curvature is
            $\lambda = {6 * a} w = {curvature}$. The step leads to
            $w - g / \lambda = {w} - {signed(g)} / {signed(curvature)} = {num(w + move, 2)}$. The
            curvature is {sign}, so this is the parabola's {end}.
            """,
    )
