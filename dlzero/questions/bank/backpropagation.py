"""Chapter 7's questions."""

import numpy as np
from numpy.typing import ArrayLike

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


def _affine(W: ArrayLike) -> dl.Affine:
    W = np.array(W, float, ndmin=2)
    layer = dl.Affine(W.shape[1], len(W), rng=0, dtype=float)
    layer.params["W"] = W
    return layer


@question(7, "The computational graph")
def used_twice(draw: Draw) -> Ask:
    a, c = draw.wholes(2, 6, 2, repeats=False)
    g_q, g_r = draw.wholes(-5, 5, 2, zero=False, repeats=False)
    return Ask(
        rf"In a computational graph, the node $a$ feeds just two nodes, $q = c - a$ and $r = ac$. "
        rf"The forward pass had $a = {a}$ and $c = {c}$. The backward pass has found "
        rf"$\partial E / \partial q = {g_q}$ and $\partial E / \partial r = {g_r}$. "
        r"What is $\partial E / \partial a$?",
        answer=dl.numerical_gradient(lambda v: g_q * (c - v) + g_r * v * c, a),
        by_hand=-g_q + c * g_r,
        mistakes={
            "Multiplies the two branches of the fork, in place of adding them.": -g_q * c * g_r,
            "Takes $a$ for the local derivative of $ac$, in place of $c$.": -g_q + a * g_r,
            "Adds the two gradients without their local derivatives.": g_q + g_r,
            "Loses the minus sign on the edge to $q$.": g_q + c * g_r,
        },
        working=rf"""
            The local derivatives are $\partial q / \partial a = -1$ and
            $\partial r / \partial a = c = {c}$. Multiply along each edge, and add at the fork:
            $-1 \times {signed(g_q)} + {c} \times {signed(g_r)} = {-g_q + c * g_r}$.
            """,
    )


@question(7, "The delta of a neuron", vote=True)
def the_other_weight(draw: Draw) -> Ask:
    z1, z2 = draw.pick(2, 3, 4), draw.pick(-5, -3, -2, 5, 6)
    delta = draw.pick(-4, -3, -2, 2, 3, 4)
    known = delta * z1
    layer = _affine([1, 1])
    layer.forward(np.array([[z1, z2]]))
    layer.backward(np.array([[delta]]))
    return Ask(
        rf"For one sample, a neuron's inputs are $z_1 = {z1}$ and $z_2 = {z2}$, with the weights "
        rf"$w_1$ and $w_2$. You know that $\partial E / \partial w_1 = {known}$. "
        r"What is $\partial E / \partial w_2$?",
        answer=layer.grads["W"][0, 1],
        by_hand=known / z1 * z2,
        mistakes={
            "Gives all of a neuron's weights one gradient. They share only the delta.": known,
            **draw.pick(
                {"Takes the first weight's gradient for the delta.": known * z2},
                {"Turns the ratio of the two inputs upside down.": known * z1 / z2},
            ),
            "Stops at the delta, which is the bias's gradient.": delta,
        },
        working=rf"""
            A weight's gradient is the neuron's delta times the weight's input. So
            $\delta = {known} / {z1} = {delta}$, and
            $\partial E / \partial w_2 = {delta} \times {signed(z2)} = {delta * z2}$.
            """,
    )


@question(7, "Propagating the deltas backward", vote=True)
def what_a_delta_depends_on(draw: Draw) -> Ask:
    louder, heavier = draw.rng.choice([0.5, 2, 3, 4], 2, replace=False)
    delta = draw.pick(-8, -6, -4, -2, 2, 4, 6, 8)
    chain = dl.Sequential([dl.ReLU(), _affine([[2 * heavier], [-heavier]])])
    chain.forward(np.array([[1.0 * louder]]))
    return Ask(
        f"A hidden ReLU neuron is on, and its delta is ${delta}$. You multiply its "
        f"pre-activation by {num(louder)}, and each of its outgoing weights by {num(heavier)}. "
        "Suppose that the next layer's deltas stay the same. What is the neuron's delta now?",
        answer=chain.backward(np.array([[delta, delta]], float)).item(),
        by_hand=delta * heavier,
        mistakes={
            "Multiplies by the neuron's output, in place of ReLU's derivative.": (
                delta * heavier * louder
            ),
            "Scales the delta with the pre-activation, and leaves out the weights.": delta * louder,
            "Adds the next layer's deltas without their weights.": delta,
        },
        working=rf"""
            The delta is $f'(u) \sum_k w_k \delta_k$. The neuron is still on, so $f'(u)$ is still 1.
            Each term of the sum is {num(heavier)} times what it was:
            ${num(heavier)} \times {signed(delta)} = {num(delta * heavier)}$.
            """,
    )


@question(7, "Backpropagation in matrix form")
def back_through_tanh(draw: Draw) -> Ask:
    W = draw.wholes(-3, 3, 2, 2, zero=False, repeats=False)
    delta = draw.wholes(-3, 3, 2, zero=False)
    z = draw.rng.permutation([0, draw.pick(-0.8, -0.5, 0.5, 0.6, 0.8)])
    chain = dl.Sequential([dl.Tanh(), _affine(W)])
    chain.forward(np.arctanh([z]))
    sums, slopes = W.T @ delta, 1 - z**2
    return Ask(
        rf"A tanh layer has the outputs $\mathbf{{z}} = {num(z)}$. The next layer computes "
        rf"$W \mathbf{{z}} + \mathbf{{b}}$ with $W = {num(W)}$, and its deltas are ${num(delta)}$. "
        r"What are the tanh layer's deltas? The derivative of $\tanh u$ is $1 - \tanh^2 u$.",
        answer=chain.backward(1.0 * delta[None])[0],
        by_hand=slopes * sums,
        mistakes={
            "Goes along the rows of $W$. The weights out of a neuron are a column.": (
                slopes * (W @ delta)
            ),
            "Leaves out the activation's derivative.": sums,
            "Uses the rows of $W$, and leaves out the activation's derivative too.": W @ delta,
        },
        working=rf"""
            Each column of $W$, dotted with the deltas ${num(delta)}$, gives one entry of
            $W^\top \boldsymbol{{\delta}} = {num(sums)}$. The derivatives are
            $1 - z^2 = {num(slopes)}$. Multiply entry by entry, to get ${num(slopes * sums)}$.
            """,
    )


@question(7, "The gradient of a batch")
def samples_that_switch_it_off(draw: Draw) -> Ask:
    N, off = draw.pick((2, 6), (6, 2), (4, 6), (6, 4), (2, 8), (8, 2), (3, 9), (9, 3))
    before = draw.pick(-1, 1) * draw.pick(0.6, 1.2, 2, 4, 6)
    neuron = _affine([1])
    net = dl.Sequential([neuron, dl.ReLU()], dl.SquaredError())
    net.gradient(np.repeat([[1.0], [-1.0]], [N, off], axis=0), np.full((N + off, 1), 1 - before))
    after = N * before / (N + off)
    return Ask(
        f"The loss is a mean over the batch. On a batch of {N} samples, a weight into a ReLU "
        f"neuron has the gradient ${num(before)}$. We add {off} more samples to the batch, and for "
        "each of them that neuron is off. What is the weight's gradient now?",
        answer=neuron.grads["W"].item(),
        by_hand=after,
        mistakes={
            "Leaves the new samples out of the mean. Their zeros count too.": before,
            "Averages the two groups' gradients, though the groups differ in size.": before / 2,
            **draw.pick(
                {"Shuts the gate for the whole batch. Each sample has its own gate.": 0},
                {"Adds up the samples' gradients, and does not take their mean.": N * before},
            ),
        },
        working=rf"""
            The old samples' gradients add up to ${N} \times {signed(before)} = {num(N * before)}$.
            Each new sample has a delta of 0 at this neuron, and adds 0. The mean of all {N + off}
            is ${num(N * before)} / {N + off} = {num(after)}$.
            """,
    )


@question(7, "The cost of backpropagation")
def a_larger_network(draw: Draw) -> Ask:
    k, slow, fast = draw.pick(2, 3, 4, 5, 10), draw.pick(2, 3, 4, 6, 8), draw.pick(2, 3, 5)
    weights = np.array([_affine(np.ones((n, 4))).params["W"].size for n in (1, k)])
    passes = np.array([2 * weights, [3, 3]])  # for each method, and each network
    work = passes * weights

    def times(differences: float, backward: float) -> str:
        return f"{num(slow * differences)} s and {num(fast * backward)} ms"

    return Ask(
        f"One whole gradient of a network takes {slow} s by finite differences, and {fast} ms by "
        f"backpropagation. About how long will each take for a network with {k} times as many "
        "weights? Take time to be proportional to the number of multiplications.",
        answer=times(*work[:, 1] / work[:, 0]),
        by_hand=times(k**2, k),
        mistakes={
            "Forgets that finite differences need more passes, and dearer ones too.": times(k, k),
            "Counts the passes, and forgets that each pass costs more.": times(k, 1),
            **draw.pick(
                {"Gives backpropagation a pass for each weight too.": times(k**2, k**2)},
                {"Takes backpropagation's few passes to cost what they did.": times(k**2, 1)},
            ),
        },
        working=rf"""
            One pass costs {k} times as much. Finite differences also need {k} times as many passes,
            so they take ${slow} \times {k}^2 = {slow * k**2}$ s. Backpropagation still costs two or
            three passes, so it takes ${fast} \times {k} = {fast * k}$ ms.
            """,
    )


@question(7, "Gradient checking: finding a bug")
def where_the_bug_is(draw: Draw) -> Ask:
    P = draw.whole(4, 6)
    p = draw.whole(2, P - 2)
    suspects = [("deltas", p + 1), ("deltas", p), ("deltas", p - 1), ("weights", p)]
    guilty = draw.pick(*suspects)

    def step(kind: str, layer: int) -> str:
        if kind == "weights":
            return f"The step from layer {layer}'s deltas to its weights' gradient"
        return f"The step from layer {layer + 1}'s deltas to layer {layer}'s deltas"

    def spoilt(*fault: object) -> list[str]:
        """The arrays that go wrong in a backward pass with this fault."""
        found, wrong_deltas = [], False
        for layer in range(P, 0, -1):
            wrong_deltas |= fault == ("deltas", layer)
            found += [f"b{layer}"] * wrong_deltas
            found += [f"W{layer}"] * (wrong_deltas or fault == ("weights", layer))
        return found[::-1]

    def listed(names: list[str]) -> str:
        return " and ".join(", ".join(f"`{name}`" for name in names).rsplit(", ", 1))

    failed = spoilt(*guilty)
    top = int(failed[-1][1:])
    bias_too = f"b{top}" in failed
    reason = (
        f"Its bias fails too, so its deltas are wrong, while those of layer {top + 1} are right"
        if bias_too
        else "Its bias passes, so its deltas are right, and only the weights' own line is left"
    )
    return Ask(
        f"A network has the layers 1 to {P}, from input to output. Layer 1 has the weights `W1` "
        f"and the biases `b1`, and so on. A gradient check fails for {listed(failed)}. It passes "
        "for every other array. Just one step of the backward pass has a bug. Which?",
        answer=step(*guilty),
        by_hand=step("deltas" if bias_too else "weights", top),
        mistakes={
            f"Blames a step whose bug would spoil just {listed(spoilt(*other))}.": step(*other)
            for other in suspects
            if other != guilty
        },
        working=f"""
            Wrong deltas spoil their own layer's gradients, and those of every layer before it. So
            start from the wrong layer nearest the loss, which is layer {top}.
            {reason}.
            """,
    )
