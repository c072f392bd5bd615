"""Chapter 4's questions."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question


@question(4, "Temperature", vote=True)
def odds_at_a_temperature(draw: Draw) -> Ask:
    root, T = draw.whole(2, 9), draw.pick(2, 3)
    odds = root**T
    y = dl.softmax(np.log([odds, 1]) / T)
    return Ask(
        f"At temperature 1, softmax makes class 1 exactly {odds} times as likely as class 2. "
        f"How many times as likely is it at temperature {T}?",
        answer=y[0] / y[1],
        by_hand=root,
        mistakes={
            "Divides the odds by the temperature, in place of the logits.": odds / T,
            "Takes temperature for a shift of the logits, which changes nothing.": odds,
            "Gives the new gap between the logits, in place of the odds.": np.log(odds) / T,
        },
        working=rf"""
            The odds are $e^{{u_1 - u_2}} = {odds}$. Temperature divides the gap by {T}, so they
            become $e^{{(u_1 - u_2)/{T}}} = {odds}^{{1/{T}}} = {root}$.
            """,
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
        rf"Softmax gives $\mathbf{{y}} = {num(y)}$. What is $\partial y_1 / \partial u_2$?",
        answer=slope,
        by_hand=-y[0] * y[1],
        mistakes={
            "Takes each output to depend on its own logit alone.": 0,
            "Drops the minus sign: a rival's rise must lower this output.": y[0] * y[1],
            "Uses the formula for the diagonal.": y[0] * (1 - y[0]),
        },
        working=rf"""
            Off the diagonal, $\partial y_1 / \partial u_2 = -y_1 y_2
            = -{num(y[0])} \times {num(y[1])} = {num(-y[0] * y[1])}$.
            """,
    )
