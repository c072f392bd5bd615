"""Chapter 2's questions."""

import numpy as np
from numpy.typing import ArrayLike

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


def _affine(W: ArrayLike, b: ArrayLike = 0) -> dl.Affine:
    weights = np.atleast_2d(W).astype(np.float64)
    layer = dl.Affine(weights.shape[1], len(weights), rng=0, dtype=np.float64)
    layer.params.update(W=weights, b=np.zeros(len(weights)) + np.asarray(b))
    return layer


@question(2, "What one weight does")
def change_across_the_corner(draw: Draw) -> Ask | None:
    u, h = draw.wholes(-5, 5, 2, zero=False)
    x, out = draw.whole(2, 4), draw.pick(-3, -2, 2, 3)
    new = u + h * x
    if u * new >= 0:
        return None
    before, after = (
        dl.Sequential([_affine(w, u), dl.ReLU(), _affine(out)]).forward(np.array([[x]]))
        for w in (0, h)
    )
    change = max(new, 0) - max(u, 0)
    return Ask(
        f"In a network with one hidden layer, a ReLU neuron has the pre-activation $u = {u}$. Its "
        f"weight to a logit is ${out}$. You {'raise' if h > 0 else 'lower'} one of the weights "
        f"into the neuron by {abs(h)}, and that weight's input is {x}. What is the change in the "
        "logit?",
        answer=(after - before).item(),
        by_hand=out * change,
        mistakes={
            "Ignores ReLU, and passes the whole change on.": out * h * x,
            "Stops at the hidden neuron's output.": change,
            "Takes a neuron that is off, before or after, to pass on no change.": 0,
        },
        working=rf"""
            The pre-activation becomes ${u} + {signed(h)} \times {x} = {new}$, so the neuron's
            output goes from {max(u, 0)} to {max(new, 0)}. The logit changes by
            ${out} \times ({max(new, 0)} - {max(u, 0)}) = {out * change}$.
            """,
    )


@question(2, "A layer is a matrix", vote=True)
def where_a_weight_is_kept(draw: Draw) -> Ask:
    i, j = draw.wholes(2, 7, 2, repeats=False)
    labelled = np.arange(64).reshape(8, 8)
    felt = _affine(labelled).forward(np.eye(8)[[i - 1]])[0, j - 1]
    row, column = np.argwhere(labelled == felt)[0]
    return Ask(
        "A layer computes `u = W @ z + b`. Counting its inputs and its neurons from 1, where in "
        f"the NumPy array `W` is the weight from input {i} to neuron {j}?",
        answer=f"`W[{row}, {column}]`",
        by_hand=f"`W[{j - 1}, {i - 1}]`",
        mistakes={
            "Puts the source first, but a row belongs to a neuron.": f"`W[{i - 1}, {j - 1}]`",
            "Forgets that NumPy counts from 0.": f"`W[{j}, {i}]`",
            "Puts the source first, and forgets that NumPy counts from 0.": f"`W[{i}, {j}]`",
        },
        working=f"""
            Each neuron dots its own row with `z`, so the weight is in row {j} and column {i},
            counting from 1. NumPy counts from 0, which makes it `W[{j - 1}, {i - 1}]`.
            """,
    )


@question(2, "The network is one function")
def every_weight_scaled(draw: Draw) -> Ask:
    hidden, factor, logit = draw.whole(2, 4), draw.pick(2, 3), draw.whole(-5, 5, zero=False)
    z = np.ones((1, 1))  # weights of 1, and a last weight of logit, would give that logit
    for _ in range(hidden):
        z = dl.relu(_affine(factor).forward(z))
    depth = hidden + 1
    return Ask(
        f"An MLP has {hidden} hidden layers of ReLU neurons, and all its biases are 0. For one "
        f"input, its first logit is ${logit}$. You multiply every weight by {factor}. What is that "
        "logit now?",
        answer=_affine(factor * logit).forward(z).item(),
        by_hand=logit * factor**depth,
        mistakes={
            "Applies the factor once, and not in every layer.": logit * factor,
            "Forgets that the output layer has weights too.": logit * factor**hidden,
            **draw.pick(
                {"Gives the input layer weights of its own.": logit * factor ** (depth + 1)},
                {"Adds the layers' factors, in place of multiplying them.": logit * factor * depth},
            ),
        },
        working=rf"""
            A positive factor switches no neuron on or off, so ReLU passes it on. Each of the
            {depth} weight matrices then multiplies the logit by {factor}:
            ${logit} \times {factor}^{depth} = {logit * factor**depth}$.
            """,
    )


@question(2, "Batches and matrix multiplication")
def shapes_in_a_batch(draw: Draw) -> Ask:
    inputs, hidden, outputs, N = map(int, draw.wholes(2, 12, 4, repeats=False))
    first, second = dl.Affine(inputs, hidden, rng=0), dl.Affine(hidden, outputs, rng=0)
    Z = dl.relu(first.forward(np.ones((N, inputs))))

    def shapes(of_Z: tuple[int, ...], of_W: tuple[int, ...]) -> str:
        return f"`Z` is `{of_Z}` and `W` is `{of_W}`."

    return Ask(
        f"An MLP has {inputs} inputs, one hidden layer of {hidden} neurons, and {outputs} outputs. "
        f"For a batch of {N} samples, it computes the logits as `Z @ W.T + b`. What are the shapes "
        "of `Z` and `W` in that line?",
        answer=shapes(Z.shape, second.params["W"].shape),
        by_hand=shapes((N, hidden), (outputs, hidden)),
        mistakes={
            "Gives the shape of `W.T`, in place of `W`.": shapes((N, hidden), (hidden, outputs)),
            "Gives the shapes for the hidden layer's line.": shapes((N, inputs), (hidden, inputs)),
            "Takes the hidden layer's line, and gives the shape of its `W.T`.": (
                shapes((N, inputs), (inputs, hidden))
            ),
        },
        working=f"""
            The logits come from the hidden outputs, with a row for each sample: `Z` is
            `{N, hidden}`. `W` has a row for each output neuron, so it is `{outputs, hidden}`.
            Then `{N, hidden}` times `{hidden, outputs}` gives `{N, outputs}`.
            """,
    )


@question(2, "Batches and matrix multiplication")
def which_logits_move(draw: Draw) -> Ask:
    N, inputs, neurons = draw.wholes(3, 9, 3, repeats=False)
    name = draw.pick("Z", "W", "b")
    arrays = {"Z": np.ones((N, inputs)), "W": np.ones((neurons, inputs)), "b": np.ones(neurons)}
    before = _affine(arrays["W"], arrays["b"]).forward(arrays["Z"])
    arrays[name].flat[0] += 1
    after = _affine(arrays["W"], arrays["b"]).forward(arrays["Z"])
    if name == "Z":
        count, reach = neurons, "belongs to one sample, and every neuron reads it: one row"
        other = {"Changes a column of `U`, but samples never mix.": N}
    else:
        count, reach = N, "belongs to one neuron, and serves every sample: one column"
        other = {"Changes a row of `U`, but other neurons do not use this number.": neurons}
    return Ask(
        f"A layer of {neurons} neurons with {inputs} inputs computes `U = Z @ W.T + b` for a batch "
        f"of {N} samples. No entry of `Z` or `W` is 0. You change one entry of `{name}`. How many "
        "entries of `U` change?",
        answer=np.sum(after != before),
        by_hand=count,
        mistakes={
            **other,
            "Counts the terms in one weighted sum.": inputs,
            **draw.pick(
                {"Lets the change reach every neuron of every sample.": N * neurons},
                {"Treats the layer as working entry by entry.": 1},
            ),
        },
        working=f"""
            `U` has {N} rows, one for each sample, and {neurons} columns, one for each neuron.
            An entry of `{name}` {reach} of `U`, which has {count} entries.
            """,
    )


@question(2, "Adding the biases by broadcasting", vote=True)
def shape_of_a_sum(draw: Draw) -> Ask:
    n, m = map(int, draw.wholes(2, 9, 2, repeats=False))
    error, from_left = "NumPy raises an error.", "Lines the shapes up from the left."
    no_repeat = "Forgets that a size of 1 is repeated to fit."
    width, length = draw.pick((1, m), (1, n), (m, n))
    if width == 1:
        result, verdict = f"`{n, length}`", f"The 1 is repeated {length} times, and `b` {n} times"
        mistakes = {
            from_left if length == n else "Repeats only `b`, and never `A`.": f"`{n, 1}`",
            no_repeat: error,
            "Lets the axis of size 1 drop out.": f"`{(length,)}`",
        }
    else:
        result, verdict = error, "They differ, and neither is 1"
        mistakes = {
            from_left: f"`{n, m}`",
            "Stretches `A` to fit `b`, but only a size of 1 is repeated.": f"`{n, n}`",
            "Lets the matching sizes drop out, as in a matrix product.": f"`{(m,)}`",
        }
    try:
        answer = f"`{(np.ones((n, width)) + np.ones(length)).shape}`"
    except ValueError:
        answer = error
    return Ask(
        f"In NumPy, `A` has the shape `{n, width}` and `b` has the shape `{(length,)}`. What is "
        "the shape of `A + b`?",
        answer=answer,
        by_hand=result,
        mistakes=mistakes,
        working=f"""
            Shapes are lined up from the right, so the {width} of `A` meets the {length} of `b`.
            {verdict}. {result if result == error else f"So the shape is {result}."}
            """,
    )


@question(2, "A common mistake: the missing transpose")
def name_the_bug(draw: Draw) -> Ask | None:
    W, x, b = draw.wholes(-3, 3, 2, 2), draw.wholes(1, 3, 1, 2), draw.wholes(-4, 4, 2, zero=False)
    sums = (x @ W.T)[0]
    by_package = {
        "It leaves out the `.T`.": dl.relu(_affine(W.T, b).forward(x)),
        "It leaves out the bias.": dl.relu(_affine(W).forward(x)),
        "It leaves out ReLU.": _affine(W, b).forward(x),
        "It adds the bias after ReLU.": dl.relu(_affine(W).forward(x)) + b,
    }
    by_pencil = (
        np.maximum((x @ W)[0] + b, 0),
        np.maximum(sums, 0),
        sums + b,
        np.maximum(sums, 0) + b,
    )
    right = np.maximum(sums + b, 0)
    if len({tuple(z) for z in (right, *by_pencil)}) < 5:
        return None
    results = dict(zip(by_package, by_pencil, strict=True))
    bug = draw.pick(*results)
    seen = results.pop(bug)
    return Ask(
        f"A layer should compute `np.maximum(X @ W.T + b, 0)`, where $W = {num(W)}$ and "
        rf"$\mathbf{{b}} = {num(b)}$. For the one sample ${num(x[0])}$, faulty code returns "
        f"${num(seen)}$. Which fault explains that?",
        answer=next(fault for fault, z in by_package.items() if np.array_equal(z[0], seen)),
        by_hand=bug,
        mistakes={f"Picks a fault that would give ${num(z)}$.": one for one, z in results.items()},
        working=f"""
            The rows of $W$ give the weighted sums ${num(sums)}$, and its columns would give
            ${num((x @ W)[0])}$. Adding the bias to the first and applying ReLU should give
            ${num(right)}$. Only one of the faults gives ${num(seen)}$. {bug}
            """,
    )
