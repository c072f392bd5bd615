"""Chapter 5's questions."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


def _tenths(draw: Draw, classes: int) -> np.ndarray:
    """Probabilities, of which none is 0."""
    cuts = np.sort(draw.wholes(1, 9, classes - 1, repeats=False))
    return np.diff([0, *cuts, 10]) / 10


@question(5, "The cross-entropy loss")
def likelihood_from_the_loss(draw: Draw) -> Ask:
    N, E = draw.whole(2, 5), draw.whole(2, 7) / 10
    chances = dl.softmax(np.tile([0, np.log(np.expm1(E))], (N, 1)))[:, 0]  # each with the loss E
    return Ask(
        f"On {N} independent samples, a network's mean cross-entropy is ${num(E)}$, with natural "
        f"logarithms. What is the likelihood: the probability that it gives to all {N} labels "
        "together?",
        answer=chances.prod(),
        by_hand=np.exp(-N * E),
        mistakes={
            "Forgets that the loss is a mean, and not a sum.": np.exp(-E),
            **draw.pick(
                {"Divides the loss by the number of samples once more.": np.exp(-E / N)},
                {"Undoes the logarithm with a power of 10.": 10 ** (-N * E)},
            ),
            **draw.pick(
                {"Takes each sample's probability to be 1 minus its loss.": (1 - E) ** N},
                {},  # leaves its place to the next mistake
            ),
            "Takes the likelihood to be 1 minus the loss.": 1 - E,
        },
        working=rf"""
            The mean loss is $-(\log L)/{N}$, where $L$ is the likelihood. So
            $\log L = -{N} \times {num(E)} = {num(-N * E)}$, and
            $L = e^{{{num(-N * E)}}} \approx {num(np.exp(-N * E))}$.
            """,
    )


@question(5, "The cross-entropy loss", vote=True)
def how_much_worse(draw: Draw) -> Ask:
    base, (old, new) = draw.pick(0.1, 0.1, 0.5), draw.wholes(1, 4, 2, repeats=False)
    p, q = base**old, base**new
    return Ask(
        f"The probability that a network gives to a sample's true class goes from ${num(p, 4)}$ to "
        f"${num(q, 4)}$. By what number is that sample's cross-entropy multiplied?",
        answer=dl.cross_entropy([q, 1 - q], 0) / dl.cross_entropy([p, 1 - p], 0),
        by_hand=new / old,
        mistakes={
            "Takes the loss to be 1 over the probability.": p / q,
            "Takes the loss to be 1 minus the probability.": (1 - q) / (1 - p),
            "Gives what is added to the loss, not what multiplies it.": np.log(p / q),
            "Divides the old loss by the new one.": old / new,
        },
        working=rf"""
            The loss is minus the log of the probability. That goes from ${base}^{old}$ to
            ${base}^{new}$, so the loss goes from ${old} \times (-\log {base})$ to
            ${new} \times (-\log {base})$. It is multiplied by ${new}/{old}$, or ${num(new / old)}$.
            """,
    )


@question(5, "The fix: log-sum-exp")
def loss_from_huge_logits(draw: Draw) -> Ask:
    leaders, top, gap = draw.whole(2, 4), draw.whole(8, 19) * 100, draw.whole(6, 12)
    u = [top] * leaders + [top - gap]
    return Ask(
        f"The logits are ${num(u)}$, and the last class is the true one. What is the cross-entropy "
        "of their softmax, with natural logarithms, to one decimal place?",
        answer=round(dl.softmax_cross_entropy(u, leaders), 1),
        by_hand=round(gap + np.log(leaders + np.exp(-gap)), 1),
        mistakes={
            "Takes log-sum-exp for the plain maximum, though the leaders tie.": gap,
            **draw.pick(
                {"Subtracts the largest logit, not the true class's.": np.log(leaders)},
                {"Forgets to take the log of the sum.": gap + leaders},
            ),
            **draw.pick(
                {"Forgets to subtract the true class's logit.": top + np.log(leaders)},
                {"Takes such close logits to give equal probabilities.": np.log(leaders + 1)},
            ),
        },
        working=rf"""
            Take out the largest logit. The log-sum-exp is
            ${top} + \log({leaders} + e^{{-{gap}}}) \approx {top} + {num(np.log(leaders), 2)}$.
            Subtract the true class's logit, {top - gap}, to get about
            ${num(gap + np.log(leaders + np.exp(-gap)), 1)}$.
            """,
        places=1,
    )


@question(5, "The chain rule in several variables")
def the_missing_factor(draw: Draw) -> Ask | None:
    p, q, r, s = (draw.pick(-4, -3, -2, 2, 3, 4, 5, 6) for _ in range(4))
    total = round(dl.numerical_gradient(lambda a: r * (p * a) + s * (q * a), [1]).item())
    if total % q or not total:
        return None
    return Ask(
        rf"""
        A variable $a$ affects $E$ only through $v_1$ and $v_2$. At one point, $dv_1/da = {p}$,
        $dv_2/da = {q}$, $\partial E/\partial v_1 = {r}$ and $dE/da = {total}$. What is
        $\partial E/\partial v_2$ there?
        """,
        answer=s,
        by_hand=(total - r * p) / q,
        mistakes={
            "Ignores the path through $v_1$.": total / q,
            "Gives the whole second path, and not its one factor.": total - r * p,
            **draw.pick(
                {"Multiplies the two paths, in place of adding them.": total / (p * q * r)},
                {"Adds the derivatives along a path, in place of multiplying.": total - p - q - r},
            ),
        },
        working=rf"""
            Multiply along each path, and add up the paths. The first carries
            ${r} \times {signed(p)} = {r * p}$, so the second carries
            ${total} - {signed(r * p)} = {total - r * p}$. Divide by its other factor:
            ${total - r * p}/{signed(q)} = {s}$.
            """,
        places=2,
    )


@question(5, "The gradient of softmax with cross-entropy", vote=True)
def read_the_deltas(draw: Draw) -> Ask | None:
    y, true = _tenths(draw, 3), draw.whole(0, 2)
    loss = dl.SoftmaxWithLoss()
    loss.forward(np.log([y]), [true])
    deltas = loss.backward()[0]
    low, high = int(deltas.argmin()), int(deltas.argmax())
    if len(set(y)) < 3:
        return None

    def claim(k: int, chance: float) -> str:
        return f"Class {k + 1}, with ${num(chance)}$"

    return Ask(
        r"With softmax and the cross-entropy $E$, one sample's deltas $\partial E/\partial u_k$ "
        f"for classes 1, 2 and 3 are ${num(deltas)}$. Which is the true class, and what "
        "probability did the network give it?",
        answer=claim(true, y[true]),
        by_hand=claim(low, 1 + deltas[low]),
        mistakes={
            "Gives the probability that the true class lacks.": claim(low, -deltas[low]),
            "Picks the strongest wrong class.": claim(high, deltas[high]),
            "Takes a delta to be the target minus the probability.": claim(high, 1 - deltas[high]),
        },
        working=f"""
            A delta is the probability minus the target, so only the true class's is negative:
            class {low + 1}. Its probability is ${num(deltas[low])} + 1 = {num(1 + deltas[low])}$.
            """,
    )


@question(5, "The gradient of a batch")
def one_entry_of_the_gradient(draw: Draw) -> Ask:
    N, y, true = draw.pick(2, 5, 10), _tenths(draw, 4), draw.whole(0, 3)
    j = draw.pick(true, (true + draw.whole(1, 3)) % 4)
    loss = dl.SoftmaxWithLoss()
    loss.forward(np.log([y] * N), [true] * N)
    d = int(j == true)
    delta = y[j] - d
    other = "Forgets to subtract the target." if d else "Treats a wrong class as the true one."
    return Ask(
        f"$E$ is the mean cross-entropy of a batch of {N} samples. For one of them, softmax gives "
        f"classes 1 to 4 the probabilities ${num(y)}$, and the true class is {true + 1}. What is "
        f"the derivative of $E$ with respect to that sample's logit for class {j + 1}?",
        answer=loss.backward()[0, j],
        by_hand=delta / N,
        mistakes={
            **draw.pick(
                {"Forgets that the loss is a mean over the batch.": delta},
                {"Differentiates with respect to the probability, not the logit.": -d / y[j] / N},
            ),
            other: (y[j] - (1 - d)) / N,
            **draw.pick(
                {"Divides by the number of classes, not of samples.": delta / 4},
                {"Subtracts the probability from the target.": -delta / N},
            ),
        },
        working=f"""
            The target for class {j + 1} is {d}, so the sample's delta is
            ${num(y[j])} - {d} = {num(delta)}$. The sample is one of {N} in the mean, so the
            derivative is ${num(delta)}/{N} = {num(delta / N)}$.
            """,
    )


@question(5, "Binary classification and regression")
def sigmoid_with_squared_error(draw: Draw) -> Ask:
    y, d = draw.pick(0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9), draw.pick(0, 1)
    sigmoid, loss = dl.Sigmoid(), dl.SquaredError()
    loss.forward(sigmoid.forward(np.log([[y / (1 - y)]])), [d])
    slope = y * (1 - y)
    return Ask(
        rf"A sigmoid neuron outputs $y = \sigma(u) = {num(y)}$, and its target is $d = {d}$. It is "
        r"trained with the loss $E = \frac{1}{2}(y - d)^2$. What is its delta, $dE/du$?",
        answer=sigmoid.backward(loss.backward()).item(),
        by_hand=(y - d) * slope,
        mistakes={
            "Uses $y - d$, but this loss does not cancel the sigmoid's derivative.": y - d,
            **draw.pick(
                {"Subtracts the output from the target.": (d - y) * slope},
                {"Gives the sigmoid's derivative alone.": slope},
            ),
            **draw.pick(
                {"Forgets that the half cancels the 2 from the square.": 2 * (y - d) * slope},
                {"Keeps the half, and drops the 2 from the square.": (y - d) * slope / 2},
            ),
        },
        working=rf"""
            Here $dE/dy = y - d = {num(y - d)}$, and $dy/du = y(1 - y) = {num(slope)}$. Nothing
            cancels, so the delta is ${num(y - d)} \times {num(slope)} = {num((y - d) * slope)}$.
            """,
        places=4,
    )
