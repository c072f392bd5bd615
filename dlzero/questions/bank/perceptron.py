"""Chapter 1's questions."""

from itertools import product

import numpy as np

from dlzero.questions import Ask, Draw, num, question, signed

NEURON = "$u = w_1 x_1 + w_2 x_2 + b$"


def _after_seeing(w: np.ndarray, point: np.ndarray, d: int) -> np.ndarray:
    """The perceptron rule, with the bias first in w."""
    x = np.array([1, *point])
    return w + (d - int(w @ x > 0)) * x


@question(1, "The decision boundary")
def neuron_for_a_line(draw: Draw) -> Ask:
    slope, height, side = (
        draw.pick(-4, -3, -2, 2, 3, 4),
        draw.whole(-5, 5, zero=False),
        draw.pick(1, -1),
    )
    line = f"{slope} x_1 {height:+}"
    points = np.array([*product([1], range(-3, 4), range(-20, 21))])
    wanted = side * points[:, 2] > side * (slope * points[:, 1] + height)
    tries = np.array([*product([height, -height], [slope, -slope], [1, -1])])
    right, unmoved = side * np.array([[-height, -slope, 1], [height, slope, 1]])
    above, sign = ("above", ">") if side > 0 else ("below", "<")
    return Ask(
        f"A neuron answers 1 when {NEURON} is above 0. With $x_2$ drawn upwards, it should answer "
        f"1 just for the points {above} the line $x_2 = {line}$. Which $(b, w_1, w_2)$ does that?",
        answer=next(w for w in tries if np.array_equal(points @ w > 0, wanted)),
        by_hand=right,
        mistakes={
            "Has the right line, but answers 1 on its other side.": -right,
            "Moves terms across the inequality without changing their signs.": unmoved,
            "Gives $w_2$ the wrong sign, which mirrors the line.": -unmoved,
        },
        working=f"""
            We want 1 when $x_2 {sign} {line}$. Move every term to the larger side:
            ${right[1]} x_1 {"+" if side > 0 else "-"} x_2 {right[0]:+} > 0$.
            So $(b, w_1, w_2) = {num(right)}$.
            """,
    )


@question(1, "The perceptron learning rule", vote=True)
def sample_behind_a_correction(draw: Draw) -> Ask | None:
    old, x, d = draw.wholes(-3, 3, 3), draw.wholes(-3, 3, 2, zero=False), draw.pick(0, 1)
    new = _after_seeing(old, x, d)
    change = new - old
    if not change.any():
        return None

    def sample(point: np.ndarray, target: int) -> str:
        return f"${num(point)}$, with the target {target}"

    return Ask(
        "One correction by the perceptron rule, with no learning rate, changes $(b, w_1, w_2)$ "
        f"from ${num(old)}$ to ${num(new)}$. What was the sample $(x_1, x_2)$?",
        answer=sample(x, d),
        by_hand=sample(change[1:] / change[0], int(change[0] > 0)),
        mistakes={
            "Gives the neuron's wrong answer, in place of the target.": sample(x, 1 - d),
            "Moves the weights one way and the bias the other.": sample(-x, d),
            "Explains the weights' change, but not the bias's.": sample(-x, 1 - d),
        },
        working=f"""
            The bias changes by $d - y$, target minus answer. That is ${change[0]}$, so the target
            was {d}. The weights change by $d - y$ times the sample, and that is
            ${num(change[1:])}$. So the sample was ${num(x)}$.
            """,
    )


@question(1, "The perceptron learning rule")
def the_same_sample_again(draw: Draw) -> Ask | None:
    x, w = draw.wholes(-3, 3, 2, zero=False), draw.wholes(-4, 4, 3)
    u = w @ [1, *x]
    if abs(u) < 2:
        return None
    d, way = (0, -1) if u > 0 else (1, 1)
    return Ask(
        f"A perceptron computes {NEURON}, and answers 1 if $u > 0$. On the sample ${num(x)}$, "
        f"whose target is {d}, it gets $u = {u}$. After one correction by the perceptron rule, "
        "with no learning rate, what is $u$ on the same sample?",
        answer=_after_seeing(w, x, d) @ [1, *x],
        by_hand=u + way * (x @ x + 1),
        mistakes={
            **draw.pick(
                {"Corrects in the wrong direction.": u - way * (x @ x + 1)},
                {"Gives the change in $u$, in place of its new value.": way * (x @ x + 1)},
            ),
            "Adds up the weights' changes without multiplying by the inputs.": (
                u + way * (x.sum() + 1)
            ),
            "Leaves the bias as it was.": u + way * (x @ x),
            "Expects one correction to make $u$ equal the target.": d,
        },
        working=rf"""
            The answer was {1 - d}, so the rule {"adds" if d else "subtracts"} 1 for the bias and
            the sample for the weights. Each weight's change is multiplied by its input, so $u$
            becomes ${u} {"+" if d else "-"} (1 + {signed(x[0])}^2 + {signed(x[1])}^2)
            = {u + way * (x @ x + 1)}$.
            """,
    )


@question(1, "Norms and projections")
def projection_on_a_direction(draw: Draw) -> Ask | None:
    a = draw.wholes(-6, 6, 2, zero=False)
    c = np.array(draw.pick((3, 4), (4, 3), (6, 8), (8, 6))) * [1, draw.pick(1, -1)]
    dot, norm = a @ c, np.hypot(*c)
    angle = np.arctan2(a[1], a[0]) - np.arctan2(c[1], c[0])
    if not dot:
        return None
    return Ask(
        rf"What is the projection of $\mathbf{{a}} = {num(a)}$ on the direction in which "
        rf"$\mathbf{{c}} = {num(c)}$ points? Give it as one number.",
        answer=np.linalg.norm(a) * np.cos(angle),
        by_hand=dot / norm,
        mistakes={
            **draw.pick(
                {"Forgets to scale the direction to the norm 1.": dot},
                {"Scales both vectors to the norm 1, which gives the cosine.": np.cos(angle)},
            ),
            "Divides by the squared norm.": dot / norm**2,
            **draw.pick(
                {r"Projects $\mathbf{c}$ on $\mathbf{a}$ instead.": dot / np.linalg.norm(a)},
                {"Adds the entries' sizes to get the norm.": dot / abs(c).sum()},
            ),
        },
        working=rf"""
            The norm of $\mathbf{{c}}$ is $\sqrt{{{c[0]}^2 + {signed(c[1])}^2}} = {num(norm)}$, so
            its direction is ${num(c / norm)}$. The projection is the dot product with that:
            ${a[0]} \times {num(c[0] / norm)} + {signed(a[1])} \times {signed(c[1] / norm)}
            = {num(dot / norm)}$.
            """,
        places=2,
    )


@question(1, "The proof", vote=True)
def bound_on_a_new_task(draw: Draw) -> Ask | None:
    radius, margin = draw.wholes(2, 6, 2, repeats=False)
    more, bound = draw.pick(2, 3, 10), draw.pick(36, 144, 900)
    ratio = radius / margin
    if ratio not in (2, 3, 1 / 2, 1 / 3):
        return None
    mistakes = np.arange(10_000)
    # The projection cannot pass the norm. The first task has the margin 1.
    possible = mistakes * margin <= radius * np.sqrt(bound * mistakes)
    return Ask(
        f"The convergence theorem allows a perceptron at most {bound} mistakes on one task. A "
        f"second task has {more} times the samples, {radius} times the radius and {margin} times "
        "the margin. What is its bound?",
        answer=mistakes[possible].max(),
        by_hand=bound * ratio**2,
        mistakes={
            "Forgets to square the radius and the margin.": bound * ratio,
            "Lets the bound grow with the number of samples.": bound * ratio**2 * more,
            "Puts the margin on top, as if a wide gap were harder.": bound / ratio**2,
        },
        working=rf"""
            The bound is $R^2/\gamma^2$, for the radius $R$ and the margin $\gamma$. The number of
            samples plays no part. So it is
            ${bound} \times {radius}^2/{margin}^2 = {num(bound * ratio**2)}$.
            """,
    )


@question(1, "A common mistake: stopping too soon")
def what_a_long_run_proves(draw: Draw) -> Ask:
    radius, root = draw.whole(2, 9), draw.pick(10, 20, 50)
    margins = np.arange(1, 1001) / 1000
    widest = margins[radius**2 / margins**2 > root**2 - 1e-6].max()

    def claim(side: str, margin: float) -> str:
        return f"Any line that separates them has a margin of at {side} ${num(margin, 4)}$."

    return Ask(
        f"Some samples have the radius $R = {radius}$. Starting from zero weights, a perceptron "
        f"has made {root**2} mistakes on them so far. What follows from the convergence theorem?",
        answer=claim("most", widest),
        by_hand=claim("most", radius / root),
        mistakes={
            "Takes slow learning for proof that no line exists.": (
                "No line separates them, however narrow the margin that we allow."
            ),
            "Turns the bound round: many mistakes mean a narrow gap.": claim(
                "least", radius / root
            ),
            **draw.pick(
                {"Forgets the squares in the bound.": claim("most", radius / root**2)},
                {
                    "Forgets the squares, and turns the bound round.": claim(
                        "least", radius / root**2
                    )
                },
            ),
        },
        working=rf"""
            If a line has the margin $\gamma$, then ${root**2} \le {radius}^2/\gamma^2$. So
            $\gamma \le {radius}/\sqrt{{{root**2}}} = {num(radius / root)}$. A line with so narrow
            a margin may still exist.
            """,
    )


@question(1, "XOR: a task that no line can solve")
def the_fourth_corner(draw: Draw) -> Ask:
    b, first, second = draw.wholes(-6, 6, 3, zero=False, repeats=False)
    w = np.linalg.solve([[1, 0, 0], [1, 1, 0], [1, 0, 1]], [b, first, second])
    return Ask(
        f"A neuron computes {NEURON}. It gets $u = {b}$ at $(0, 0)$, $u = {first}$ at $(1, 0)$ and "
        f"$u = {second}$ at $(0, 1)$. What is $u$ at $(1, 1)$?",
        answer=w @ [1, 1, 1],
        by_hand=first + second - b,
        mistakes={
            "Adds the two middle cases, which counts the bias twice.": first + second,
            **draw.pick(
                {"Adds the two weights, and forgets the bias.": first + second - 2 * b},
                {"Expects opposite corners to match, as they do in XOR.": b},
            ),
            "Takes the values at $(1, 0)$ and $(0, 1)$ for the weights.": first + second + b,
        },
        working=f"""
            The first value is the bias, $b = {b}$. So $w_1 = {first} - {signed(b)} = {first - b}$
            and $w_2 = {second} - {signed(b)} = {second - b}$. The fourth value is not free:
            $u = {first - b} + {signed(second - b)} + {signed(b)} = {first + second - b}$.
            """,
    )
