"""Chapter 17's questions."""

import numpy as np
from numpy.typing import ArrayLike

import dlzero as dl
from dlzero.layers.chain import Chain
from dlzero.questions import Ask, Draw, num, question


def _linear(draw: Draw, W: ArrayLike) -> dl.Affine:
    layer = dl.Affine(*np.shape(W)[::-1], rng=draw.rng, dtype=float)
    layer.params["W"] = np.array(W, float)
    return layer


@question(17, "Two small filters see as far as a large one")
def channels_between_the_pair(draw: Draw) -> Ask:
    C, M = (draw.pick(3, 4, 6, 8, 10, 12, 16, 20) for _ in range(2))
    large, first, second = (
        dl.Convolution(*sizes, rng=draw.rng).params["W"].size
        for sizes in [(C, M, 5), (C, 1, 3), (1, M, 3)]
    )
    most = 25 * C * M // (9 * (C + M))
    return Ask(
        f"A 5 × 5 convolution turns {C} channels into {M}. We replace it by two 3 × 3 "
        "convolutions, with $k$ channels between them. What is the largest $k$ for which the pair "
        "has no more weights than the layer that it replaces? Leave out the biases.",
        answer=large // (first + second),
        by_hand=most,
        mistakes={
            "Counts a filter's side, in place of its area.": 5 * C * M // (3 * (C + M)),
            "Counts only the first layer of the pair.": 25 * M // 9,
            "Leaves out the sizes of the filters.": draw.pick(C * M // (C + M), None),
            "Counts only the second layer of the pair.": 25 * C // 9,
        },
        working=rf"""
            The large layer has $25 \times {C} \times {M} = {num(25 * C * M)}$ weights. The pair
            has $9 \times {C} k + 9 \times {M} k = {9 * (C + M)} k$. So $k$ is at most
            ${num(25 * C * M)} / {9 * (C + M)}$, which rounds down to {most}.
            """,
    )


@question(17, "The receptive field of a deep stack", vote=True)
def one_more_layer(draw: Draw) -> Ask:
    first, poolings = draw.pick(3, 5, 7), draw.pick(2, 3)
    F, stride, gap = draw.pick(3, 5), draw.pick(1, 2), 2**poolings
    r = first + gap - 1
    start, last = (dl.Convolution(1, 1, *sizes, rng=draw.rng) for sizes in [(first,), (F, stride)])
    start.params["W"][:] = last.params["W"][:] = 1
    stack = Chain([start, *(dl.AveragePooling(2) for _ in range(poolings)), last])
    G = np.zeros_like(stack.forward(np.ones((1, 1, 48, 48))))
    G[0, 0, 0, 0] = 1
    return Ask(
        f"After a convolution of stride 1 and {poolings} poolings, each 2 × 2 with stride 2, the "
        f"receptive field is {r} pixels wide. We add a {F} × {F} convolution of stride {stride}. "
        "How wide is the field of one of its neurons?",
        answer=np.count_nonzero(stack.backward(G)[0, 0, 0]),
        by_hand=r + (F - 1) * gap,
        mistakes={
            "Forgets that the poolings have spread the neurons apart.": r + F - 1,
            "Counts the new layer's own stride in the gap.": r + (F - 1) * gap * stride,
            "Adds the poolings' strides, in place of multiplying them.": r + (F - 1) * 2 * poolings,
            "Lays the fields side by side, as if they did not overlap.": r * F,
            "Adds a gap for every neuron in the window, which is one too many.": r + F * gap,
        },
        working=rf"""
            After the poolings, neighbouring fields start $2^{poolings} = {gap}$ pixels apart. A
            window of {F} adds {F - 1} such gaps: ${r} + {F - 1} \times {gap}
            = {r + (F - 1) * gap}$. The new layer's own stride matters only to later layers.
            """,
    )


@question(17, "Deeper networks can train worse", vote=True)
def what_depth_did(draw: Draw) -> Ask:
    training = draw.whole(30, 45)
    shallow = np.array([training, training + draw.whole(5, 12)])
    step, more = draw.whole(12, 22), draw.whole(0, 4)
    degraded, overfits, helps, small = (
        "It degrades: add skip connections",
        "It overfits: add regularization",
        "It does better: keep the new layers",
        "It lacks capacity: add more layers",
    )
    change, verdict, reason = draw.pick(
        ([step, step + more], degraded, "training loss rose, though it has more capacity"),
        ([-step, step + more], overfits, "training loss fell, but its validation loss rose"),
        ([-step, -step - more], helps, "losses both fell, and the gap between them did not grow"),
    )
    deep = shallow + change
    worse = deep > shallow
    return Ask(
        f"A plain network of {draw.whole(4, 8)} layers ends with the (training, validation) losses "
        f"${num(shallow / 100)}$. With {draw.pick(20, 30, 40)} layers, it ends with "
        f"${num(deep / 100)}$. Both are well tuned. What do you conclude about the deeper one?",
        answer=degraded if worse[0] else overfits if worse[1] else helps,
        by_hand=verdict,
        mistakes={
            "Finds degradation, though the training loss fell.": degraded,
            "Blames overfitting, though the two losses moved the same way.": overfits,
            "Overlooks that the validation loss rose.": helps,
            "Blames capacity, though the deeper network can do all that the other can.": small,
        },
        working=f"""
            Compare the training losses first, {num(shallow[0] / 100)} and {num(deep[0] / 100)},
            and then the validation losses, {num(shallow[1] / 100)} and {num(deep[1] / 100)}. The
            deeper network's {reason}. {verdict}.
            """,
    )


@question(17, "The backward pass of a residual block")
def back_through_a_block(draw: Draw) -> Ask:
    W = draw.wholes(-3, 3, 2, 2, repeats=False)
    x, g = draw.wholes(1, 5, 2), draw.wholes(-4, 4, 2, zero=False)
    block = dl.Residual([_linear(draw, W)])
    block.forward(x[None])
    branch = W.T @ g
    return Ask(
        rf"The branch of a residual block computes $W \mathbf{{x}}$, with $W = {num(W)}$. The "
        rf"block's input is $\mathbf{{x}} = {num(x)}$, and the gradient at its output is "
        rf"$\mathbf{{g}} = {num(g)}$. What is the gradient at its input?",
        answer=block.backward(g[None])[0],
        by_hand=g + branch,
        mistakes={
            "Forgets the skip connection.": branch,
            "Goes back through the branch without the transpose.": g + W @ g,
            "Adds the input, as in the forward pass.": draw.pick(x + branch, None),
            "Adds the skip connection's derivative, 1, without the gradient.": 1 + branch,
        },
        working=rf"""
            The branch passes back $W^\top \mathbf{{g}} = {num(branch)}$, and the skip connection
            passes back $\mathbf{{g}}$ itself. They add: ${num(branch)} + {num(g)}
            = {num(g + branch)}$. The input plays no part.
            """,
    )


@question(17, "A residual network is a sum over paths")
def paths_that_are_left(draw: Draw) -> Ask:
    P = draw.whole(6, 10)
    plain = draw.whole(2, P - 3)
    kept = P - plain
    # When every branch has the derivative 1, each path adds 1 to the gradient.
    branches = [_linear(draw, [[1]]) for _ in range(P)]
    network = Chain([*branches[:plain], *(dl.Residual([layer]) for layer in branches[plain:])])
    network.forward(np.ones((1, 1)))
    return Ask(
        f"A network is a row of {P} residual blocks of one neuron each. We take the skip "
        f"connections out of {plain} of them, and keep all the branches. Along how many different "
        "paths can the gradient now go from the output to the input?",
        answer=network.backward(np.ones((1, 1))).item(),
        by_hand=2**kept,
        mistakes={
            "Takes away one path for each missing skip connection.": draw.pick(2**P - plain, None),
            "Counts the paths as if every block still had two ways through.": draw.pick(2**P, None),
            "Adds the blocks' two choices, in place of multiplying them.": 2 * kept,
            "Counts the choices that were lost, and not those that are left.": 2**plain,
            "Lets a path take one skip connection at most.": kept + 1,
        },
        working=f"""
            A block with a skip connection offers two ways through, and a block without offers one.
            There are ${P} - {plain} = {kept}$ of the first kind, so $2^{kept} = {2**kept}$ paths.
            """,
    )


@question(17, "A common mistake: branches that start too large")
def scaled_branches(draw: Draw) -> Ask:
    a, P = draw.pick(0.2, 0.3, 0.4, 0.5), draw.whole(4, 9)
    # A quarter turn keeps the mean square, and makes the mean of x times c exactly 0.
    block, z = dl.Residual([_linear(draw, [[0, -a], [a, 0]])]), np.ones((1, 2))
    for _ in range(P):
        z = block.forward(z)
    return Ask(
        f"A network has {P} residual blocks and no normalization. Each branch gives an output $c$ "
        f"with the same mean square as its input $x$, and $xc$ has the mean 0. We now multiply "
        f"every branch's output by {a}. By what factor do the {P} blocks together multiply the "
        "mean square?",
        answer=np.mean(z**2),
        by_hand=(1 + a**2) ** P,
        mistakes={
            "Forgets to square the branch's factor.": (1 + a) ** P,
            "Adds the blocks' growth, in place of multiplying it.": 1 + P * a**2,
            "Gives the factor of the root mean square.": draw.pick((1 + a**2) ** (P / 2), None),
            "Adds the sizes of $x$ and the branch, as if they always agreed.": (1 + a) ** (2 * P),
        },
        working=rf"""
            The cross term has the mean 0, so $x + {a} c$ has $1 + {a}^2 = {num(1 + a**2)}$ times
            the mean square of $x$. Over {P} blocks that makes
            ${num(1 + a**2)}^{{{P}}} = {num((1 + a**2) ** P, 2)}$.
            """,
        places=2,
    )


@question(17, "Which ingredients matter: an ablation")
def reading_an_ablation(draw: Draw) -> Ask:
    names = draw.rng.permutation(["batch norm", "distortion", "dropout", "weight decay"])
    offsets = [[-6, 0, 6], [23, 28, 33], [-9, -3, 42], [-30, -25, -20], [-5, 5, 11]]
    counts = draw.whole(80, 160) + np.array(offsets) + draw.wholes(-2, 2, 5, 3)
    whole, *rows = draw.rng.permuted(counts, axis=1)
    without = dict(sorted(zip(map(str, names), rows, strict=True)))
    listed = " ".join(f"Without {name}: ${num(row)}$." for name, row in without.items())
    helps, outlier, harms, slight = (name.capitalize() for name in names)
    return Ask(
        "An ablation counts the mistakes on held-out data, for three seeds. The whole recipe: "
        f"${num(whole)}$. {listed} Which ingredient is most clearly shown to help?",
        answer=next(name for name, row in without.items() if min(row) > max(whole)).capitalize(),
        by_hand=helps,
        mistakes={
            "Trusts one bad run, which the other seeds do not repeat.": outlier,
            "Reads the counts backward: there are fewer mistakes without it.": harms,
            "Trusts a gap in the means that is smaller than the spread of the seeds.": slight,
        },
        working=f"""
            An ingredient helps if taking it out adds mistakes, by more than the seeds differ. The
            whole recipe makes {min(whole)} to {max(whole)}. Only without {names[0]} do all three
            runs lie above that, from {min(rows[0])} to {max(rows[0])}.
            """,
    )
