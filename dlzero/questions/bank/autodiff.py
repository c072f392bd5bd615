"""Chapter 19's questions."""

from collections.abc import Iterable

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


@question(19, "Forward mode")
def one_node_in_forward_mode(draw: Draw) -> Ask:
    u, z = draw.wholes(2, 6, 2, repeats=False)
    du, dz = draw.wholes(-4, 4, 2, zero=False, repeats=False)
    a = dl.Tensor(0)
    first, second = u + du * a, z + dz * a
    total = (z + 1) * du + u * dz
    return Ask(
        rf"Forward mode has reached the nodes $u = {u}$ and $z = {z}$. Their derivatives with "
        rf"respect to the chosen input are $\dot{{u}} = {du}$ and $\dot{{z}} = {dz}$. The program "
        r"goes on with $E = uz + u$. What is $\dot{E}$?",
        answer=(first * second + first).backward()[a],
        by_hand=total,
        mistakes={
            "Multiplies the two derivatives, in place of using the product rule.": du * dz + du,
            "Pairs each derivative with its own node's value.": u * du + z * dz + du,
            "Follows only the edges from $u$.": draw.pick((z + 1) * du, None),
            "Misses the second use of $u$.": z * du + u * dz,
        },
        working=rf"""
            The local derivatives of $E$ are $z + 1 = {z + 1}$ for $u$, and $u = {u}$ for $z$.
            Multiply each by the derivative that comes in, and add:
            ${z + 1} \times {signed(du)} + {u} \times {signed(dz)} = {total}$.
            """,
    )


@question(19, "Why training uses reverse mode", vote=True)
def sweeps_for_every_derivative(draw: Draw) -> Ask:
    few, many = draw.whole(2, 6), draw.pick(10, 20, 30, 50)
    inputs, outputs = draw.pick((few, many), (many, few))
    x = dl.Tensor(np.ones(inputs))
    y = np.ones((outputs, inputs)) @ x
    entries, in_a_row = y.size * x.size, y[0].backward()[x].size
    return Ask(
        f"A program has {inputs} inputs and {outputs} outputs, and each output depends on every "
        "input. We want the derivative of every output with respect to every input. How many "
        "sweeps does that take, as (forward mode, reverse mode)?",
        answer=[entries // y.size, entries // in_a_row],
        by_hand=[inputs, outputs],
        mistakes={
            "Swaps the two modes.": [outputs, inputs],
            "Takes one reverse sweep to be enough, as it is for a single loss.": [inputs, 1],
            "Takes a forward sweep to give a single derivative.": draw.pick(
                [inputs * outputs, outputs], None
            ),
            "Takes a sweep to serve all the inputs and all the outputs.": [1, 1],
        },
        working=f"""
            A forward sweep serves one input and all the outputs, so we need {inputs}. A reverse
            sweep serves one output and all the inputs, so we need {outputs}. That gives
            ${num([inputs, outputs])}$.
            """,
    )


@question(19, "Backward rules for more operations")
def the_rule_for_a_divisor(draw: Draw) -> Ask:
    b, g = np.array([draw.pick(-2, 2, 4, 5) for _ in range(2)]), draw.wholes(-6, 6, 2, zero=False)
    v = draw.wholes(-4, 4, 2, zero=False)
    a, divisor = v * b, dl.Tensor(b)
    return Ask(
        f"A tensor records `v = a / b`, entry by entry, with `a` $= {num(a)}$ and "
        f"`b` $= {num(b)}$. In the reverse sweep, the gradient at `v` is ${num(g)}$. What "
        "contribution does `b` receive?",
        answer=(a / divisor * g).sum().backward()[divisor],
        by_hand=-g * a / b**2,
        mistakes={
            "Drops the minus sign of the derivative.": g * a / b**2,
            "Gives the local derivative, without the gradient that arrives.": -a / b**2,
            "Uses the rule for the numerator.": draw.pick(g / b, None),
            "Forgets to square the divisor.": -g * a / b,
        },
        working=f"""
            The local derivative of $a / b$ for $b$ is $-a / b^2$, which is ${num(-a / b**2)}$. The
            rule multiplies it by the gradient at `v`, entry by entry: ${num(-g * a / b**2)}$.
            """,
    )


@question(19, "Broadcasting")
def the_shape_behind_a_gradient(draw: Draw) -> Ask | None:
    sizes = draw.wholes(2, 7, 3, repeats=False)
    kept = np.array(draw.pick((1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 0, 1)), bool)
    shape, opposite = np.where(kept, sizes, 1), np.where(kept, 1, sizes)
    if shape.prod() == opposite.prod():
        return None
    b = dl.Tensor(np.ones(shape))
    gradient = (np.ones(sizes) + b).sum().backward()[b]

    def option(axes: Iterable[int]) -> str:
        return f"`{tuple(map(int, axes))}`"

    return Ask(
        f"The tensor `a` has the shape {option(sizes)}. Every entry of the gradient of "
        f"`(a + b).sum()` for `b` is {num(gradient.mean())}. Which shape could `b` have?",
        answer=option(gradient.shape),
        by_hand=option(shape),
        mistakes={
            "Counts the entries of `b`, in place of the copies of each.": option(opposite),
            "Drops the axes of size 1, although shapes line up from the right.": (
                option(sizes[kept])
            ),
            "Drops the axes of size 1, and counts entries in place of copies.": (
                option(sizes[~kept])
            ),
        },
        working=f"""
            The sum gives each of its terms the gradient 1, and the copies of an entry add theirs.
            So each entry of `b` has {opposite.prod()} copies among the {sizes.prod()} terms, and
            `b` has ${sizes.prod()} / {opposite.prod()} = {shape.prod()}$ entries. Shapes line up
            from the right, so {option(sizes[kept])} does not fit `a`, but {option(shape)} does.
            """,
    )


@question(19, "Indexing, reshaping and sums")
def an_entry_picked_twice(draw: Draw) -> Ask:
    twice, once, never = draw.rng.permutation(3)
    m, c = draw.rng.permutation([twice, twice, once]), draw.wholes(1, 9, 3, repeats=False)
    a, last = dl.Tensor(np.ones(3)), np.zeros(3)
    last[m] += c
    total, counts = np.bincount(m, c, 3), np.bincount(m, minlength=3)
    return Ask(
        f"The tensor `a` has three entries, and `E = (a[{m.tolist()}] * {c.tolist()}).sum()`. "
        "Indices count from 0. What is the gradient of `E` for `a`?",
        answer=(a[m] * c).sum().backward()[a],
        by_hand=total,
        mistakes={
            "Keeps only the last contribution to a repeated index.": last,
            "Indexes the gradient again, in place of sending it back.": c[m],
            "Averages the contributions to a repeated index.": draw.pick(
                total / np.maximum(counts, 1), None
            ),
            "Stops at the gradient of the picked copies.": c,
        },
        working=f"""
            The three copies have the gradients ${num(c)}$, and each goes back to where it came
            from. So `a[{twice}]` gets ${" + ".join(map(str, c[m == twice]))}$, `a[{once}]` gets
            {num(total[once])}, and `a[{never}]` gets nothing: ${num(total)}$.
            """,
    )


@question(19, "Backpropagation without a derivation")
def through_a_loop(draw: Draw) -> Ask:
    start, n, c = draw.pick(2, 3, 4), draw.pick(2, 3, 4), draw.pick(2, 3, 5)
    limit = draw.whole(c * start ** (n - 1) + 1, c * start**n - 1)
    x, y = dl.Tensor(start), dl.Tensor(c)
    while y.value < limit:
        y = y * x
    values = ", ".join(str(c * start**k) for k in range(1, n + 1))
    slope = c * n * start ** (n - 1)
    return Ask(
        f"""
        A `Tensor` records its operations, and `.value` is its plain number.

        ```python
        x, y = Tensor({start}), Tensor({c})
        while y.value < {limit}:
            y = y * x
        ```

        What gradient does a reverse sweep from `y` find for `x`?
        """,
        answer=y.backward()[x],
        by_hand=slope,
        mistakes={
            "Counts only the last use of `x`.": c * start ** (n - 1),
            "Runs the loop once too often.": draw.pick(c * (n + 1) * start**n, None),
            "Gives the value of `y`, in place of its derivative.": c * start**n,
            "Takes the test on `.value` to cut the graph.": 0,
            "Runs the loop once too seldom.": c * (n - 1) * start ** (n - 2),
        },
        working=rf"""
            The loop runs {n} times, and `y` takes the values {values}. The graph holds just these
            products, and not the test. So $y = {c} x^{n}$, and its derivative is
            ${c} \times {n} \times {start}^{n - 1} = {slope}$.
            """,
    )


@question(19, "A common mistake: cutting the graph", vote=True)
def a_factor_that_is_cut(draw: Draw) -> Ask:
    value, c = draw.whole(2, 5), draw.whole(2, 9)
    x = dl.Tensor(value)
    too_large = {
        "Differentiates through `x.value`, which was not recorded.": 3 * value**2 + c,
        "Gives the value of `E`, in place of its gradient.": value**3 + c * value,
    }
    too_small = {
        "Takes the whole first term for a constant.": c,
        "Leaves out the factor `x.value`, though a constant still multiplies.": 2 * value + c,
        "Takes one use of `.value` to cut the whole graph.": 0,
    }
    return Ask(
        f"Let `x = Tensor({value})`, whose plain number is `x.value`, and let "
        f"`E = x**2 * x.value + {c} * x`. "
        "What gradient does a reverse sweep from `E` find for `x`?",
        answer=(x**2 * x.value + c * x).backward()[x],
        by_hand=2 * value**2 + c,
        mistakes=dict([*too_large.items()][: draw.whole(0, 2)]) | too_small,
        working=rf"""
            The sweep sees `x.value` as the constant {value}. So it differentiates
            ${value} x^2 + {c} x$, and finds ${2 * value} \times {value} + {c}
            = {2 * value**2 + c}$.
            """,
    )
