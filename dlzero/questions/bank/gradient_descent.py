"""Chapter 6's questions."""

import numpy as np
from numpy.typing import ArrayLike

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


def _step(w: ArrayLike, gradient: ArrayLike, rate: float) -> np.ndarray:
    """Where one step of the package's SGD takes the weights w."""
    layer = dl.Layer()
    layer.params["w"], layer.grads["w"] = np.array(w, float), np.array(gradient, float)
    dl.SGD(rate).step([layer])
    return layer.params["w"]


@question(6, "The gradient points uphill", vote=True)
def level_direction(draw: Draw) -> Ask:
    a, b = draw.wholes(1, 6, 2, repeats=False) * draw.wholes(-1, 1, 2, zero=False)
    level = np.array([b, -a]) * draw.pick(1, -1)
    mistakes = {
        "Goes against the gradient, which is the steepest way down.": np.array([-a, -b]),
        "Swaps the entries, but changes no sign.": np.array([b, a]),
        "Changes one sign, but does not swap the entries.": np.array([a, -b]) * draw.pick(1, -1),
    }

    def climb(v: np.ndarray) -> float:
        return abs(dl.numerical_gradient(lambda h: a * h * v[0] + b * h * v[1], [0]).item())

    return Ask(
        f"At one point, the gradient of the loss is ${num([a, b])}$. You start to walk from there "
        "along one of these vectors. Along which does the loss neither rise nor fall, at first?",
        answer=min([*mistakes.values(), level], key=climb),
        by_hand=level,
        mistakes=mistakes,
        working=rf"""
            The ground is level where the dot product with the gradient is 0. For ${num(level)}$
            it is ${a} \times {signed(level[0])} + {signed(b)} \times {signed(level[1])} = 0$.
            """,
    )


@question(6, "Choosing the learning rate")
def rate_that_lands(draw: Draw) -> Ask | None:
    curvature, rate = draw.pick(2, 2.5, 4, 5, 10, 20), draw.pick(0.02, 0.05, 0.1, 0.15, 0.3, 0.6)
    start = draw.pick(2, 4, 5, 10, 20)
    after = _step(start, curvature * start, rate).item()
    factor = after / start
    if not 0.1 < abs(factor) < 2.1 or factor > 0.85 or np.isclose(factor, -1):
        return None
    return Ask(
        rf"On a parabola $E = \lambda w^2/2$, one step of gradient descent with the learning rate "
        f"${rate}$ takes $w$ from ${start}$ to ${num(after)}$. Which learning rate would have "
        "landed on the minimum in one step?",
        answer=1 / curvature,
        by_hand=rate / (1 - factor),
        mistakes={
            "Gives the stability limit, which lands as high on the other side.": 2 / curvature,
            r"Takes the step's factor to be $\eta\lambda$ in size.": rate / abs(factor),
            **draw.pick(
                {"Takes the gradient for the curvature.": 1 / (curvature * start)},
                {"Scales the learning rate the wrong way round.": rate * (1 - factor)},
            ),
            "Gives the curvature, in place of 1 over it.": curvature,
        },
        working=rf"""
            A step at the rate $\eta$ multiplies $w$ by $1 - \eta\lambda$. So
            $1 - {rate}\lambda = {num(after)}/{start} = {num(factor)}$, and $\lambda = {curvature}$.
            The factor is 0 when $\eta = 1/\lambda = {num(1 / curvature)}$.
            """,
        places=4,
    )


@question(6, "Ravines and the condition number")
def pace_in_a_ravine(draw: Draw) -> Ask | None:
    curvatures = np.array([draw.whole(2, 6), draw.whole(8, 19)])
    rate = draw.pick(0.05, 0.1, 0.1, 0.15, 0.2)
    factors = 1 - rate * curvatures
    fast, slow = np.sort(abs(factors))
    if slow > 0.95 or slow - fast < 0.1 or fast < 0.01:
        return None
    far_on = _step([1, 1], curvatures, rate) ** 100
    further = _step(far_on, curvatures * far_on, rate)
    return Ask(
        rf"Gradient descent runs on $E = ({curvatures[0]} w_1^2 + {curvatures[1]} w_2^2)/2$ from "
        f"$(1, 1)$, with the learning rate ${rate}$. In the long run, by what number does each "
        "step multiply the distance to the minimum?",
        answer=np.linalg.norm(further) / np.linalg.norm(far_on),
        by_hand=slow,
        mistakes={
            "Follows the faster weight, but soon only the slower one is left.": fast,
            **draw.pick(
                {"Multiplies the two weights' factors.": fast * slow},
                {"Adds the sizes of the two weights' factors.": fast + slow},
            ),
            r"Takes a factor to be $\eta\lambda$, for the larger curvature.": rate * curvatures[1],
            "Uses the mean of the two curvatures.": abs(factors.mean()),
        },
        working=rf"""
            Each step multiplies $w_1$ by $1 - {rate} \times {curvatures[0]} = {num(factors[0])}$,
            and $w_2$ by $1 - {rate} \times {curvatures[1]} = {num(factors[1])}$. We wait for the
            slower weight, whose factor is larger in size: ${num(slow)}$.
            """,
    )


@question(6, "The Hessian and its eigenvectors")
def hessian_of_a_bowl(draw: Draw) -> Ask:
    (a, c), b = draw.wholes(3, 9, 2, repeats=False), draw.pick(-6, -4, -2, 2, 4, 6)

    def gradient(w: np.ndarray) -> np.ndarray:
        return dl.numerical_gradient(lambda w: a * w[0] ** 2 + b * w[0] * w[1] + c * w[1] ** 2, w)

    return Ask(
        f"What is the Hessian of the loss $E = {a} w_1^2 {b:+} w_1 w_2 + {c} w_2^2$?",
        answer=[gradient(w) for w in np.eye(2)],  # a bowl's gradient is H @ w
        by_hand=[[2 * a, b], [b, 2 * c]],
        mistakes={
            "Copies the coefficients, without differentiating twice.": [[a, b], [b, c]],
            "Doubles the mixed term along with the squares.": [[2 * a, 2 * b], [2 * b, 2 * c]],
            **draw.pick(
                {
                    "Shares out the coefficients, and gets half of each entry.": [
                        [a, b / 2],
                        [b / 2, c],
                    ]
                },
                {"Looks along each weight alone, and misses the mixed term.": np.diag([a, c]) * 2},
            ),
        },
        working=rf"""
            The gradient is $({2 * a} w_1 {b:+} w_2, {b} w_1 + {2 * c} w_2)$. Row $i$ of the
            Hessian holds the derivatives of its entry $i$: ${num([[2 * a, b], [b, 2 * c]])}$.
            """,
    )


@question(6, "Expectation and variance of a mini-batch gradient", vote=True)
def batch_for_an_error(draw: Draw) -> Ask:
    batch, more = draw.pick(36, 72, 180, 360), draw.pick(5, 10)
    old, new = draw.pick((0.2, 0.1), (0.3, 0.1), (0.6, 0.2), (0.1, 0.2), (0.1, 0.3), (0.2, 0.4))
    sizes = np.arange(1, 4000)
    errors = np.sqrt(np.cumsum(np.full(len(sizes), old**2 * batch))) / sizes  # variances add
    ratio = old / new
    return Ask(
        f"With batches of {batch}, drawn with replacement, one weight's gradient has the standard "
        f"deviation ${old}$. You collect {more} times as much data of the same kind. What batch "
        f"size now gives ${new}$?",
        answer=sizes[abs(errors - new).argmin()],
        by_hand=batch * ratio**2,
        mistakes={
            "Takes the error to fall as $1/B$, which is how the variance falls.": batch * ratio,
            "Takes a larger data set to need a larger batch.": batch * ratio**2 * more,
            "Keeps the batch the same share of the data, whatever the error.": batch * more,
        },
        working=rf"""
            A batch of $B$ has the standard deviation $s/\sqrt{{B}}$, where $s$ is one sample's. The
            size of the data plays no part. So we need
            $B = {batch} \times ({old}/{new})^2 = {num(batch * ratio**2)}$.
            """,
    )


@question(6, "A common mistake: summing over the batch")
def borrowed_learning_rate(draw: Draw) -> Ask | None:
    theirs, yours = (draw.pick(5, 10, 20, 50, 100) for _ in range(2))
    if theirs == yours:
        return None
    if draw.pick(True, False):
        old, new, rate = "sum", "mean", draw.pick(0.01, 0.02, 0.03)
        their_gradient, your_gradient = np.ones(theirs).sum(), np.ones(yours).mean()
        right, steps = rate * theirs, rf"{rate} \times {theirs}"
        wrong_size, wrong_way, both = rate * yours, rate / theirs, rate * theirs / yours
    else:
        old, new, rate = "mean", "sum", draw.pick(0.1, 0.2, 0.5)
        their_gradient, your_gradient = np.ones(theirs).mean(), np.ones(yours).sum()
        right, steps = rate / yours, f"{rate}/{yours}"
        wrong_size, wrong_way, both = rate / theirs, rate * yours, rate * theirs / yours
    return Ask(
        f"A paper's loss is the {old} over a batch of {theirs} samples, and its learning rate is "
        f"${rate}$. Your loss is the {new} over a batch of {yours}. Which learning rate gives your "
        "SGD the same expected step as the paper's?",
        answer=_step(0, their_gradient, rate) / _step(0, your_gradient, 1),
        by_hand=right,
        mistakes={
            "Uses the size of the batch that is averaged, which plays no part.": wrong_size,
            "Converts the wrong way: a sum is larger than a mean.": wrong_way,
            "Treats both losses as sums.": both,
            "Takes a sum and a mean to give the same step.": rate,
        },
        working=f"""
            A mean's expected gradient is the same at any batch size, and the sum's is
            {theirs if old == "sum" else yours} times as large. So your learning rate must be
            ${steps} = {num(right, 4)}$.
            """,
        places=4,
    )


@question(6, "Finite differences")
def step_without_a_formula(draw: Draw) -> Ask:
    w, h, rate = draw.whole(1, 5), draw.pick(0.1, 0.2), draw.pick(0.1, 0.2, 0.5)
    height, slope, bend = draw.whole(3, 8), draw.whole(-6, 6, zero=False), draw.pick(-10, 10, 20)

    def loss(x: np.ndarray) -> np.ndarray:
        return height + slope * (x - w) + bend * (x - w) ** 2  # central differences are exact

    below, here, above = loss(w + np.array([-h, 0, h]))
    central = (above - below) / (2 * h)
    return Ask(
        f"A loss has $E({num(w - h)}) = {num(below)}$, $E({w}) = {num(here)}$ and "
        f"$E({num(w + h)}) = {num(above)}$. From $w = {w}$, you take one step of gradient descent "
        f"with the learning rate ${rate}$, using the central difference. What is the new $w$?",
        answer=_step([w], dl.numerical_gradient(loss, [w]), rate).item(),
        by_hand=w - rate * central,
        mistakes={
            **draw.pick(
                {
                    "Divides by the step to one side, not the whole distance.": w
                    - 2 * rate * central
                },
                {"Steps with the gradient, which is uphill.": w + rate * central},
            ),
            "Uses only the step upwards.": w - rate * (above - here) / h,
            **draw.pick(
                {"Leaves out the learning rate.": w - central},
                {"Forgets to divide by the distance.": w - rate * (above - below)},
            ),
        },
        working=rf"""
            The central difference is $({num(above)} - {num(below)})/{num(2 * h)} = {num(central)}$.
            So $w$ becomes ${w} - {rate} \times {signed(central)} = {num(w - rate * central)}$.
            """,
        places=2,
    )
