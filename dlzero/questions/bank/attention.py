"""Chapter 21's questions."""

from itertools import product

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


@question(21, "Queries, keys and values")
def a_key_that_is_repeated(draw: Draw) -> Ask:
    a, copies = draw.pick(0.2, 0.25, 0.4, 0.5, 0.6, 0.75, 0.8), draw.whole(2, 4)
    v, w = draw.wholes(-9, 9, 2, zero=False, repeats=False)
    b, counts = 1 - a, [1, copies]
    total, weighted = a + copies * b, a * v + copies * b * w
    return Ask(
        f"In attention, a query gives the weights {num(a)} and {num(b)} to two keys, whose values "
        f"are ${v}$ and ${w}$. We copy the second key and its value, so that there are now "
        f"{copies} such pairs in place of one. The query stays the same. What is the new output?",
        answer=dl.softmax(np.repeat(np.log([a, b]), counts)) @ np.repeat([v, w], counts),
        by_hand=weighted / total,
        mistakes={
            "Lets the copies share the old weight, so that nothing changes.": a * v + b * w,
            "Keeps the old weights, which then add up to more than 1.": weighted,
            "Divides by the number of keys, in place of softmax's total.": draw.pick(
                weighted / (1 + copies), None
            ),
            "Gives every key the same weight.": (v + copies * w) / (1 + copies),
        },
        places=2,
        working=rf"""
            No score changes, so each copy still counts {num(b)} against the first key's {num(a)}.
            Softmax divides by the new total, ${num(a)} + {copies} \times {num(b)} = {num(total)}$.
            The output is $({num(a)} \times {signed(v)} + {num(copies * b)} \times {signed(w)})
            / {num(total)}$, which to two places is ${num(weighted / total, 2)}$.
            """,
    )


@question(21, "Scaled dot-product attention")
def spread_of_the_scores(draw: Draw) -> Ask:
    root, s_q, s_k = draw.pick(4, 5, 8, 10), draw.pick(0.1, 0.2, 2, 3), draw.pick(0.5, 2, 3, 4)
    d, s = root**2, s_q * s_k
    # Four equally likely pairs of entries that have these means and standard deviations.
    terms = [q * k for q, k in product([-s_q, s_q], [-s_k, s_k])]
    return Ask(
        f"A query and a key have $d = {d}$ entries each, all independent and with mean 0. The "
        f"query's entries have the standard deviation {s_q}, and the key's have {s_k}. What is the "
        "standard deviation of their score in scaled dot-product attention, after the scaling?",
        answer=np.sqrt(np.full(d, np.var(np.divide(terms, np.sqrt(d)))).sum()),
        by_hand=s,
        mistakes={
            "Takes the scaling to give 1, whatever the size of the entries.": 1,
            "Leaves out the scaling.": draw.pick(s * root, s * root, None),
            "Divides the dot product by d, in place of its root.": draw.pick(s / root, None),
            "Adds the two variances, in place of multiplying them.": np.hypot(s_q, s_k),
            "Gives the variance.": s**2,
        },
        working=rf"""
            Each of the {d} terms has the variance ${s_q}^2 \times {s_k}^2 = {num(s**2, 4)}$, and
            variances add. So the dot product has the standard deviation
            $\sqrt{{{d} \times {num(s**2, 4)}}} = {num(s * root)}$.
            Dividing by $\sqrt{{{d}}} = {root}$ leaves ${num(s)}$.
            """,
    )


@question(21, "The causal mask", vote=True)
def a_query_of_zeros(draw: Draw) -> Ask | None:
    values, p = draw.wholes(-6, 12, 5, zero=False, repeats=False), draw.whole(2, 4)
    seen = values[:p].sum()
    if seen % p:
        return None
    layer = dl.SelfAttention(1, 1, rng=0, dtype=np.float64)
    layer.qkv.params["W"][:, 0], layer.out.params["W"][:] = [0, 1, 1], 1
    return Ask(
        f"An attention head has the causal mask. Positions 1 to 5 have the values ${num(values)}$. "
        f"The query of position {p} is all zeros. What is that position's output?",
        answer=layer.forward(values.reshape(1, 5, 1))[0, p - 1, 0],
        by_hand=seen / p,
        mistakes={
            "Takes scores of 0 for weights of 0.": 0,
            "Hides the position from itself.": values[: p - 1].mean(),
            "Erases the later weights after softmax, in place of before it.": seen / 5,
            "Forgets the mask.": values.mean(),
        },
        places=2,
        working=f"""
            The position sees itself and those before it. Their {p} scores are all 0, so each gets
            the weight $1/{p}$. The output is
            $({" + ".join(map(signed, values[:p]))}) / {p} = {num(seen / p)}$.
            """,
    )


@question(21, "Step 1: back through the average")
def gradient_of_a_value(draw: Draw) -> Ask:
    first, (second, third) = draw.whole(1, 9), draw.wholes(1, 4, 2)
    A = np.array([[10, 0, 0], [first, 10 - first, 0], [second, third, 10 - second - third]]) / 10
    G, r, V = draw.wholes(-5, 5, 3, zero=False, repeats=False), draw.pick(0, 1), dl.Tensor([0] * 3)
    terms = " + ".join(rf"{num(A[p, r])} \times {signed(G[p])}" for p in range(3))
    return Ask(
        f"A head has the attention weights $A = {num(A)}$, where row $p$ says where position $p$ "
        "looks, counting from 1. Each value is one number. The gradients of the loss with respect "
        f"to the three outputs are ${num(G)}$. What is the gradient of position {r + 1}'s value?",
        answer=((A @ V) * G).sum().backward()[V][r],
        by_hand=A[:, r] @ G,
        mistakes={
            "Uses a row of A, in place of a column.": A[r] @ G,
            "Counts only the position's own output.": A[r, r] * G[r],
            "Adds the gradients of those that look, without their weights.": draw.pick(
                G[r:].sum(), None
            ),
            "Divides by the column's total, as if a gradient were an average.": A[:, r]
            @ G
            / A[:, r].sum(),
            "Uses the position's own upstream gradient for every path.": A[:, r].sum() * G[r],
        },
        working=f"""
            A value collects gradients from the positions that look at it, in proportion to their
            weights. Those are in column {r + 1}: ${terms} = {num(A[:, r] @ G)}$.
            """,
    )


@question(21, "Step 2: back through softmax")
def scores_that_rise(draw: Draw) -> Ask | None:
    a = draw.rng.permutation(draw.pick([0.7, 0.1, 0.1, 0.1], [0.6, 0.2, 0.1, 0.1]))
    values, g = draw.wholes(-9, 9, 4, zero=False, repeats=False), draw.pick(-2, -1, 1, 2)
    costs = g * values
    average = a @ costs
    if np.isclose(costs, average).any() or np.array_equal(costs < average, costs < 0):
        return None
    deltas = dl.numerical_gradient(lambda s: g * dl.softmax(s) @ values, np.log(a))

    def keys(chosen: np.ndarray) -> str:
        *rest, last = [str(r + 1) for r in np.flatnonzero(chosen)] or [""]
        if rest:
            return f"Those of keys {', '.join(rest)} and {last}"
        return f"That of key {last} alone" if last else "None of them"

    return Ask(
        f"A query gives the attention weights ${num(a)}$ to keys 1 to 4, whose values are "
        rf"${num(values)}$. Its output $z$ has the gradient $\partial E / \partial z = {g}$. "
        "If gradient descent could move the four scores directly, which would it raise?",
        answer=keys(deltas < 0),
        by_hand=keys(costs < average),
        mistakes={
            "Forgets that a weight can rise only if others fall.": keys(costs < 0),
            "Compares with the plain mean, in place of the weighted one.": (
                keys(costs < costs.mean())
            ),
            "Steps along the gradient, in place of against it.": keys(costs > average),
            "Raises only the score of the most helpful value.": keys(costs == costs.min()),
            "Raises the score that already leads.": keys(a == a.max()),
        },
        working=f"""
            The weights' gradients, or costs, are ${g}$ times the values: ${num(costs)}$. Their
            average, weighted by the attention, is ${num(average)}$. A score's gradient is its
            weight times how far its cost lies above that average, so descent raises the scores
            whose costs are below ${num(average)}$: {keys(costs < average).lower()}.
            """,
    )


@question(21, "Multi-head attention", vote=True)
def more_attention_weights(draw: Draw) -> Ask:
    longer, more, H = draw.whole(2, 5), draw.whole(2, 4), draw.pick(2, 3, 4, 6)

    def count(P: int, heads: int) -> int:
        layer = dl.SelfAttention(H * more, heads, causal=False, rng=draw.rng)
        layer.forward(np.ones((1, P, H * more)))
        return layer.weights.size

    return Ask(
        f"A self-attention layer with no mask goes from {H} heads to {H * more}, at the "
        f"same width. Its input becomes {longer} times as long. By what factor does the number of "
        "entries in its tables of attention weights, $A$, grow?",
        answer=count(2 * longer, H * more) / count(2, H),
        by_hand=more * longer**2,
        mistakes={
            "Takes a smaller head to have a smaller table.": longer**2,
            "Lets a table gain rows, but no columns.": more * longer,
            "Takes attention weights for parameters, whose number stays the same.": draw.pick(
                1, None
            ),
            "Squares the number of heads too.": (more * longer) ** 2,
        },
        working=rf"""
            Each head has a table with a row and a column for each position, whatever the head's
            size. There are {more} times as many tables, each ${longer}^2$ times as large:
            ${more} \times {longer**2} = {more * longer**2}$.
            """,
    )


@question(21, "Position embeddings")
def shuffled_words(draw: Draw) -> Ask | None:
    words = np.array(draw.pick("cats chase small mice", "dogs bite tall men").split())
    order, z = draw.rng.permutation(4), draw.wholes(1, 9, 4, repeats=False)
    if np.array_equal(order, np.argsort(order)):
        return None
    layer = dl.SelfAttention(4, 1, causal=False, rng=draw.rng, dtype=np.float64)
    X = draw.rng.normal(size=(4, 4))
    before, after = layer.forward(np.array([X, X[order]]))
    same_as = np.linalg.norm(after[:, None] - before, axis=-1).argmin(axis=1)
    return Ask(
        "A self-attention layer has no mask, and reads token embeddings with no position "
        f"embeddings. For the four tokens *{' '.join(words)}*, the first entries of its outputs "
        f"are ${num(z)}$. What are they for *{' '.join(words[order])}*?",
        answer=z[same_as],
        by_hand=z[order],
        mistakes={
            "Leaves the outputs in place, although each belongs to a token's query.": z,
            "Expects new numbers, but nothing tells the layer the order.": "It cannot be told",
            "Moves the outputs by the opposite shuffle.": z[np.argsort(order)],
        },
        working=f"""
            Each token makes the same query, key and value wherever it stands, and a weighted sum is
            the same in any order. So each token keeps its output, and takes it along:
            *{words[order[0]]}* still gives {z[order[0]]}, and the four are ${num(z[order])}$.
            """,
    )
