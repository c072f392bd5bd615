"""Chapter 15's questions."""

from itertools import groupby

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed
from dlzero.training.early_stopping import EarlyStopping


def _stepped(optimizer: dl.Optimizer, w: float, g: float) -> float:
    layer = dl.Layer()
    layer.params["W"], layer.grads["W"] = np.array([w], float), np.array([g], float)
    optimizer.step([layer])
    return layer.params["W"].item()


@question(15, "Capacity and underfitting", vote=True)
def which_network_to_keep(draw: Draw) -> Ask:
    best = draw.whole(10, 18)
    closest = best + draw.whole(4, 8)
    designs = [
        (best - draw.whole(3, 4), best),
        (0, best + draw.whole(7, 12)),
        (draw.whole(1, 3), best + 2),
        (closest - 1, closest),
    ]
    order = draw.rng.permutation(4)
    training, validation = np.array(designs)[order].T
    listed = ", ".join(f"${num(designs[n])}$" for n in order)
    return Ask(
        f"Networks 1 to 4 have these error rates in per cent, as (training, validation): {listed}. "
        "Both sets are large. Which network should do best on new data?",
        answer=f"Network {validation.argmin() + 1}",
        by_hand=f"Network {list(order).index(0) + 1}",
        mistakes={
            "Judges by the training error, which memorizing can lower.": (
                f"Network {training.argmin() + 1}"
            ),
            "Picks the smallest gap, which a network that underfits can have.": (
                f"Network {(validation - training).argmin() + 1}"
            ),
            "Averages the two errors, though only one was measured on new data.": (
                f"Network {(validation + training).argmin() + 1}"
            ),
        },
        working=f"""
            Only the validation error is measured on data that a network has not trained on. The
            lowest is {best}%, for network {validation.argmin() + 1}. A small gap between the two
            errors is of no use if both are high.
            """,
    )


@question(15, "Bias and variance")
def the_variance_that_is_left(draw: Draw) -> Ask:
    c, bias, s = draw.whole(5, 12), draw.pick(-4, -3, -2, 2, 3, 4), draw.whole(2, 4)
    spread = np.sqrt(draw.whole(2, 20))
    y, d = c + bias + np.array([-spread, spread]), c + np.array([-s, s])
    total = round(np.mean(np.subtract.outer(y, d) ** 2))
    variance = total - bias**2 - s**2
    return Ask(
        f"At one input the true value is {c}, and a measurement adds independent noise with the "
        f"mean 0 and the standard deviation {s}. Over many training sets, a model's answer $y$ "
        f"there averages {c + bias}. Against a new measurement $d$, the expectation of "
        f"$(y - d)^2$ is {total}. What is the variance of $y$?",
        answer=y.var(),
        by_hand=variance,
        mistakes={
            "Forgets the noise in the new measurement.": total - bias**2,
            "Gives the standard deviation, in place of the variance.": draw.pick(spread, None),
            "Adds the bias to the noise before squaring.": (
                rest if (rest := total - (abs(bias) + s) ** 2) > 0 else None
            ),
            "Squares neither the bias nor the noise.": total - abs(bias) - s,
            "Forgets the bias.": total - s**2,
        },
        working=f"""
            The error is squared bias, plus variance, plus the noise's variance. The bias is
            ${c + bias} - {c} = {bias}$, so the variance is
            ${total} - {signed(bias)}^2 - {s}^2 = {variance}$.
            """,
        places=1,
    )


@question(15, "Overconfidence")
def the_loss_of_a_sure_classifier(draw: Draw) -> Ask:
    right, (p, odds) = draw.whole(12, 19), draw.pick((0.8, 4), (0.9, 9), (0.75, 3), (0.95, 19))
    labels, logits = (np.arange(20) >= right).astype(int), np.tile(np.log([odds, 1]), (20, 1))
    share, sure = right / 20, odds**2 / (odds**2 + 1)
    hit, miss = -np.log(sure), -np.log(1 - sure)
    before = -share * np.log(p) - (1 - share) * np.log(1 - p)
    after = share * hit + (1 - share) * miss
    return Ask(
        f"A classifier of two classes gives its chosen class the probability {p} on every "
        f"validation sample, and is right on {5 * right}% of them. More training then doubles "
        "every logit. What is its mean cross-entropy on these samples now? Use natural logarithms.",
        answer=dl.softmax_cross_entropy(2 * logits, labels),
        by_hand=after,
        mistakes={
            "Takes the loss to stay the same, because no answer changes.": before,
            "Doubles the loss along with the logits.": 2 * before,
            "Counts every sample as right.": draw.pick(hit, None),
            "Counts every sample as wrong.": miss,
        },
        working=rf"""
            Doubling the logits squares the odds, from {odds} to {odds**2}, and changes no answer.
            A right answer now costs $-\log({odds**2}/{odds**2 + 1}) = {num(hit, 4)}$, and a wrong
            one $-\log(1/{odds**2 + 1}) = {num(miss, 4)}$. The mean is
            ${num(share)} \times {num(hit, 4)} + {num(1 - share)} \times {num(miss, 4)}
            = {num(after, 2)}$.
            """,
        places=2,
    )


@question(15, "Weight decay", vote=True)
def a_weight_at_rest(draw: Draw) -> Ask:
    w, alpha, rate = draw.whole(-9, 9, zero=False), draw.pick(0.2, 0.3, 0.5), draw.pick(0.1, 0.01)
    flat, sloping = (_stepped(dl.SGD(rate, weight_decay=alpha), w, g) for g in (0, 1))
    return Ask(
        rf"Gradient descent with the learning rate {rate} trains on $E$ plus a penalty "
        rf"$\alpha w^2 / 2$, with $\alpha = {alpha}$. The weight has come to rest at $w = {w}$. "
        r"What is $\partial E / \partial w$ there?",
        answer=(w - flat) / (sloping - flat),
        by_hand=-alpha * w,
        mistakes={
            "Takes the weight to rest at the minimum of $E$ alone.": 0,
            "Gives the penalty's gradient, which that of $E$ must cancel.": alpha * w,
            "Forgets that the half cancels the 2 from the square.": draw.pick(-2 * alpha * w, None),
            "Multiplies only the penalty's gradient by the learning rate.": -rate * alpha * w,
        },
        working=rf"""
            At rest the whole gradient, $\partial E / \partial w + \alpha w$, is 0, whatever the
            learning rate is. So the data pushes back against the decay, with
            $\partial E / \partial w = -{alpha} \times {signed(w)} = {num(-alpha * w)}$.
            """,
    )


@question(15, "Weight decay with Adam: AdamW")
def the_first_step_of_adamw(draw: Draw) -> Ask | None:
    w, g = draw.whole(-3, 3, zero=False), draw.pick(-5, -4, -3, -2, 2, 3, 4, 5)
    rate, alpha, sign = draw.pick(0.1, 0.2), draw.pick(0.2, 0.4, 0.5), np.sign(g)
    change = -rate * sign - rate * alpha * w
    if np.isclose(change, 0):
        return None
    return Ask(
        rf"A weight is ${w}$, and the gradient of the loss for it is ${g}$. AdamW, with bias "
        rf"correction, has the learning rate {rate} and the weight decay $\alpha = {alpha}$. The "
        "learning rate scales the decay too. What does the first step add to the weight, decay "
        r"included? Ignore $\varepsilon$.",
        answer=_stepped(dl.Adam(rate, weight_decay=alpha), w, g) - w,
        by_hand=change,
        mistakes={
            "Passes the decay through Adam's division, as a penalty would be.": (
                -rate * np.sign(g + alpha * w)
            ),
            "Forgets Adam's division, which gives SGD's step.": -rate * (g + alpha * w),
            "Leaves the learning rate out of the decay.": draw.pick(-rate * sign - alpha * w, None),
            "Lets the decay grow the weight.": -rate * sign + rate * alpha * w,
        },
        working=rf"""
            At the first step, $\hat{{m}} / \sqrt{{\hat{{v}}}} = g / |g| = {sign}$. The decay is
            kept out of this division, and takes away $\eta \alpha w$. The change is
            $-{rate} \times {signed(sign)} - {rate} \times {alpha} \times {signed(w)}
            = {num(change)}$.
            """,
    )


@question(15, "Early stopping")
def enough_patience(draw: Draw) -> Ask:
    longest = draw.whole(3, 7)
    waits = [1, *draw.rng.permutation([longest, draw.whole(2, 3)])]
    losses = [lowest := draw.whole(60, 80)]
    for wait in waits:
        losses += [int(n) for n in lowest + draw.wholes(1, 9, wait - 1, repeats=False)]
        losses.append(lowest := lowest - draw.whole(3, 9))
    losses.append(lowest + draw.whole(1, 9))

    # One neuron whose bias is set to give each loss in turn.
    neuron, zero = dl.Affine(1, 1, rng=draw.rng), np.zeros((1, 1))
    neuron.params["b"][:] = 100
    watcher = EarlyStopping(dl.Sequential([neuron], dl.SquaredError()), zero, zero, len(losses))
    waited = []
    for loss in losses[:-1]:
        neuron.params["b"] = np.sqrt([2.0 * loss])
        watcher.says_stop()
        waited.append(watcher.since_least)

    rises = max(len(list(run)) for rising, run in groupby(np.diff(losses) > 0) if rising)
    records = np.cumsum([1, *waits])
    return Ask(
        f"Left to run, training gives the validation losses {', '.join(map(str, losses))}, one for "
        "each epoch. With the patience $k$, it stops once $k$ epochs in a row have brought no new "
        f"lowest loss. What is the least $k$ with which it reaches the loss {lowest}?",
        answer=max(waited) + 1,
        by_hand=max(waits),
        mistakes={
            "Stops one epoch before the new lowest loss would arrive.": max(waits) - 1,
            "Compares each loss with the one before, and not with the lowest.": rises + 1,
            "Never starts the count again after a new lowest loss.": sum(waits) - len(waits) + 1,
            "Takes the patience for the number of epochs in the whole run.": records[-1],
            "Counts from the first low point to the last.": sum(waits[1:]),
        },
        working=f"""
            The epochs with a new lowest loss are {", ".join(map(str, records))}, counting from 1.
            The longest run between them has {max(waits) - 1} epochs with none. A patience of
            {max(waits) - 1} would stop at its end, so we need {max(waits)}.
            """,
    )


@question(15, "Dropout")
def back_through_dropout(draw: Draw) -> Ask | None:
    r = draw.pick(0.2, 0.5, 0.6, 0.75)
    x, g = draw.wholes(1, 6, 3, repeats=False), draw.wholes(-6, 6, 3, zero=False)
    layer = dl.Dropout(r, rng=draw.rng)
    v = layer.forward(x.astype(float), training=True)
    mask, scale = v != 0, 1 / (1 - r)
    if mask.sum() != 2:
        return None
    return Ask(
        f"In training, a dropout layer turns the input ${num(x)}$ into ${num(v)}$. The gradient "
        f"${num(g)}$ arrives at its output. What gradient does it pass back?",
        answer=layer.backward(g),
        by_hand=g * v / x,
        mistakes={
            "Uses the mask, but forgets the scaling.": g * mask,
            "Uses the scaling, but forgets the mask.": g * scale,
            "Divides by the scaling, as if to undo the forward pass.": draw.pick(
                g * mask / scale, None
            ),
            "Passes the gradient on as it is, as with dropout switched off.": g,
        },
        working=rf"""
            Dividing each output by its input gives the factors ${num(v / x)}$: the mask, times
            $1 / (1 - r)$ for the drop probability $r = {r}$. The gradient is multiplied by the
            same factors, which gives ${num(g * v / x)}$.
            """,
    )
