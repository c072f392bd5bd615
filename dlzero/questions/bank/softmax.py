"""Chapter 4's questions."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


@question(4, "The softmax function")
def what_a_rival_keeps(draw: Draw) -> Ask | None:
    first, second, factor = draw.whole(1, 4), draw.whole(1, 8), draw.whole(2, 5)
    if first + second > 9:
        return None
    y = np.array([first, second, 10 - first - second]) / 10
    total = 1 + (factor - 1) * y[0]
    evenly = y[1] - (factor * y[0] / total - y[0]) / 2
    if evenly <= 0:
        return None
    return Ask(
        rf"Softmax gives three classes the probabilities ${num(y)}$. You add $\log {factor}$, a "
        "natural logarithm, to the first logit alone. What is the second probability now?",
        answer=dl.softmax(np.log(y) + [np.log(factor), 0, 0])[1],
        by_hand=y[1] / total,
        mistakes={
            "Takes each probability to depend on its own logit alone.": y[1],
            "Takes the first class's gain from its two rivals in equal parts.": evenly,
            **draw.pick(
                {"Multiplies the whole total by the factor, not just one term.": y[1] / factor},
                {"Adds to the first exponential, in place of multiplying it.": y[1] / (1 + factor)},
                {
                    "Multiplies the first exponential by the logarithm itself.": y[1]
                    / (1 + (np.log(factor) - 1) * y[0])
                },
            ),
        },
        working=rf"""
            The exponentials are in the ratio ${num(y)}$, and the first is now multiplied by
            {factor}. The total becomes ${num(factor * y[0])} + {num(y[1])} + {num(y[2])}
            = {num(total)}$, and the second share is ${num(y[1])}/{num(total)}$, or
            ${num(y[1] / total)}$.
            """,
    )


@question(4, "Logits, odds and the sigmoid")
def one_neuron_for_two_classes(draw: Draw) -> Ask:
    neurons, k = draw.wholes(-6, 6, 2, 2, zero=False, repeats=False), draw.pick(0, 1)
    own, rival = neurons[k], neurons[1 - k]
    y = dl.softmax([[0, 1], [1, 1]] @ neurons.T)
    at_0, at_1 = np.log(y[:, k] / y[:, 1 - k])
    return Ask(
        rf"""
        Two classes have the logits $u_k = w_k x + b_k$, with $(w_1, b_1) = {num(neurons[0])}$ and
        $(w_2, b_2) = {num(neurons[1])}$. For which $(w, b)$ does the sigmoid $\sigma(wx + b)$
        always equal softmax's probability for class {k + 1}?
        """,
        answer=[at_1 - at_0, at_0],
        by_hand=own - rival,
        mistakes={
            "Applies the sigmoid to the class's own logit, in place of the gap.": own,
            "Subtracts the wrong way round, which gives the other class.": rival - own,
            "Adds the two logits.": own + rival,
        },
        working=rf"""
            With two classes, softmax is the sigmoid of the gap:
            $y_{k + 1} = \sigma(u_{k + 1} - u_{2 - k})$. So $(w, b)
            = ({own[0]} - {signed(rival[0])}, {own[1]} - {signed(rival[1])}) = {num(own - rival)}$.
            """,
    )


@question(4, "Computing softmax without overflow")
def logits_with_the_same_softmax(draw: Draw) -> Ask | None:
    u, shift = draw.wholes(-4, 6, 3, repeats=False), draw.whole(-6, 6, zero=False)
    if u.min() >= 0 or u.max() <= 0:
        return None
    mistakes = {
        "Multiplies the logits, which stretches their gaps.": u * draw.pick(2, 3),
        "Clips the logits at 0, but a negative logit counts too.": np.maximum(u, 0),
        "Keeps the order of the classes, but not the gaps.": u + shift + (u == u.max()) * 2,
    }
    tries = *mistakes.values(), u + shift
    return Ask(
        f"Which logits give exactly the same softmax probabilities as ${num(u)}$?",
        answer=next(one for one in tries if np.allclose(dl.softmax(one), dl.softmax(u), atol=0)),
        by_hand=u + shift,
        mistakes=mistakes,
        working=f"""
            Only the gaps between logits matter. Adding ${shift}$ to each gives ${num(u + shift)}$.
            It multiplies every exponential by $e^{{{shift}}}$, which cancels from every share.
            """,
    )


@question(4, "Temperature", vote=True)
def odds_at_a_temperature(draw: Draw) -> Ask:
    root = draw.whole(2, 9)
    T, odds, new = draw.pick((2, root**2, root), (3, root**3, root), (0.5, root, root**2))
    y = dl.softmax(np.log([odds, 1]) / T)
    return Ask(
        f"At temperature 1, softmax makes class 1 exactly {odds} times as likely as class 2. "
        f"How many times as likely is it at temperature {T}?",
        answer=y[0] / y[1],
        by_hand=new,
        mistakes={
            "Divides the odds by the temperature, in place of the logits.": odds / T,
            "Takes temperature for a shift of the logits, which changes nothing.": odds,
            **draw.pick(
                {"Gives the new gap between the logits, in place of the odds.": np.log(odds) / T},
                {"Multiplies the odds by the temperature.": odds * T},
            ),
        },
        working=rf"""
            The odds are $e^{{u_1 - u_2}} = {odds}$. Temperature divides the gap by {T}, so they
            become $e^{{(u_1 - u_2)/{T}}} = {odds}^{{1/{T}}} = {new}$.
            """,
    )


@question(4, "A common mistake: the wrong axis of a batch")
def divide_by_which_total(draw: Draw) -> Ask:
    exps = draw.wholes(1, 9, 2, 2, repeats=False)
    (a, b), (c, d) = exps
    totals = {
        "": (exps.sum(), [a + b + c + d] * 2, "the total of the whole batch"),
        "axis=0": (exps.sum(axis=0), [a + c, b + d], "the total of its own column"),
        "axis=1": (exps.sum(axis=1), [a + b, c + d], "a row total, picked by the entry's column"),
        "axis=1, keepdims=True": (
            exps.sum(axis=1, keepdims=True),
            [a + b] * 2,
            "its own row's total",
        ),
    }
    arguments = draw.pick("axis=1", *totals)
    total, (left, right), words = totals.pop(arguments)
    return Ask(
        f"The exponentials of a batch's logits are `exps = np.array({exps.tolist()})`. What is the "
        f"first row of `exps / exps.sum({arguments})`?",
        answer=(exps / total)[0],
        by_hand=[a / left, b / right],
        mistakes={
            f"Divides each entry by {how}, as `sum({other})` would.": exps[0] / divisors
            for other, (_, divisors, how) in totals.items()
        },
        working=rf"""
            The sum is `{total.tolist()}`, so broadcasting divides each entry by {words}. The first
            row is $({a}/{left}, {b}/{right})$, or ${num([a / left, b / right], 2)}$.
            """,
        places=2,
    )


@question(4, "The Jacobian of softmax", vote=True)
def off_the_diagonal(draw: Draw) -> Ask | None:
    first, second = draw.wholes(1, 7, 2, repeats=False)
    if first + second > 9:
        return None
    y = np.array([first, second, 10 - first - second]) / 10
    nudge = np.array([0, 1e-6, 0])
    slope = (dl.softmax(np.log(y) + nudge) - dl.softmax(np.log(y) - nudge))[0] / 2e-6
    return Ask(
        rf"Softmax turns the logits $\mathbf{{u}}$ into $\mathbf{{y}} = {num(y)}$. "
        r"What is $\partial y_1 / \partial u_2$?",
        answer=slope,
        by_hand=-y[0] * y[1],
        mistakes={
            **draw.pick(
                {"Takes each output to depend on its own logit alone.": 0},
                {"Leaves out the factor $y_1$.": -y[1]},
            ),
            "Drops the minus sign: a rival's rise must lower this output.": y[0] * y[1],
            **draw.pick(
                {"Uses the formula for the diagonal.": y[0] * (1 - y[0])},
                {"Takes all that class 2 gains from class 1 alone.": -y[1] * (1 - y[1])},
            ),
        },
        working=rf"""
            Off the diagonal, $\partial y_1 / \partial u_2 = -y_1 y_2
            = -{num(y[0])} \times {num(y[1])} = {num(-y[0] * y[1])}$.
            """,
    )


@question(4, "When softmax saturates")
def strongest_signal(draw: Draw) -> Ask:
    classes, best = draw.pick(3, 4, 5), draw.pick(0.4, 0.45, 0.5, 0.55, 0.6)
    low, high = draw.pick(0.01, 0.02, 0.05), draw.pick(0.9, 0.95, 0.99)
    mistakes = {
        "Expects the worst mistake to give the strongest signal, but softmax saturates.": low,
        "Expects the derivative to grow with $y_1$, but softmax saturates.": high,
        **draw.pick(
            {"Puts the peak at an even share for each class.": round(1 / classes, 2)},
            {"Puts the peak where the true class is well ahead.": draw.pick(0.7, 0.75, 0.8)},
        ),
    }
    chances = sorted([best, *mistakes.values()])

    def steepness(chance: float) -> float:
        u = np.log([chance, *[(1 - chance) / (classes - 1)] * (classes - 1)])
        return abs(dl.numerical_gradient(lambda u: 1 - dl.softmax(u)[0], u)[0])

    return Ask(
        rf"Softmax gives probabilities to {classes} classes, and class 1 is the true one. The loss "
        r"is $E = 1 - y_1$. At which of these values of $y_1$ is the derivative of $E$ with "
        "respect to that class's logit largest in size?",
        answer=max(chances, key=steepness),
        by_hand=best,
        mistakes=mistakes,
        working=f"""
            The derivative is $-y_1(1 - y_1)$. At ${num(chances)}$ its sizes are
            ${num([y * (1 - y) for y in chances])}$. The largest is at ${num(best)}$, the nearest
            to a half.
            """,
    )
