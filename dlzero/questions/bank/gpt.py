"""Chapter 22's questions."""

from collections.abc import Iterable

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed

LARGE = 1000  # an input so many times larger makes layer norm's epsilon too small to matter


def _layer_norm(C: int, gamma: float = 1, beta: float = 0) -> dl.LayerNorm:
    layer = dl.LayerNorm(C, dtype=np.float64)
    layer.params["gamma"][:], layer.params["beta"][:] = gamma, beta
    return layer


@question(22, "Layer normalization", vote=True)
def stretched_and_shifted(draw: Draw) -> Ask:
    a, b = draw.pick(-3, -2, 2, 3), draw.whole(1, 6)
    beta, part = draw.wholes(-4, 4, 2, zero=False)
    v, x, sign = beta + part, LARGE * np.sign(part) * np.array([[1.0, -1]]), np.sign(a)
    return Ask(
        rf"A layer norm has the shift $\beta_1 = {beta}$. For a vector $\mathbf{{x}}$, its first "
        rf"output is ${v}$. Every entry $x_j$ is now replaced by ${a} x_j + {b}$. What is the "
        r"first output? Ignore $\varepsilon$.",
        answer=_layer_norm(2, abs(part), beta).forward(a * x + b * LARGE)[0, 0],
        by_hand=beta + sign * part,
        mistakes={
            "Takes the layer to undo a change of sign too.": v,
            "Changes the sign of the layer's own shift too.": sign * v,
            "Undoes the added number, but not the factor.": beta + a * part,
            "Changes the output just as the input was changed.": a * v + b,
            "Lets the added number pass through to the output.": beta + sign * part + b,
            "Leaves out the layer's own shift.": sign * part,
        },
        working=rf"""
            Subtracting the mean removes the {b}. The standard deviation grows {abs(a)} times, so
            $\hat{{x}}_1$ {"only changes its sign" if a < 0 else "stays the same"}. Before,
            $\gamma_1 \hat{{x}}_1 = {v} - {signed(beta)} = {part}$. Now the output is
            ${sign * part} + {signed(beta)} = {beta + sign * part}$.
            """,
    )


@question(22, "Layer normalization")
def means_and_parameters(draw: Draw) -> Ask:
    N, P, C = draw.whole(2, 6), draw.pick(5, 10, 20), draw.pick(16, 32, 64)
    layer = _layer_norm(C)
    layer.forward(np.zeros((N, P, C)))

    def option(means: int, parameters: int) -> str:
        return f"{means} means and {parameters} parameters"

    return Ask(
        f"A GPT's layer norm gets a batch of {N} windows, with {P} positions each and a width of "
        f"{C}. How many means $\\mu$ does it compute, and how many learnt parameters does it have?",
        answer=option(layer.s.size, dl.Sequential([layer]).parameter_count),
        by_hand=option(N * P, 2 * C),
        mistakes={
            "Takes a mean over the batch for each entry, as batch norm does.": option(C, 2 * C),
            "Gives each mean a scale and a shift of its own.": option(N * P, 2 * N * P),
            "Swaps the axes, both for the means and for the parameters.": option(C, 2 * N * P),
        },
        working=rf"""
            Each position of each window is standardized by its own mean: ${N} \times {P} = {N * P}$
            means. All of them share one scale and one shift for each entry of the vector:
            $2 \times {C} = {2 * C}$ parameters.
            """,
    )


@question(22, "The backward pass of layer normalization")
def gradients_of_a_larger_input(draw: Draw) -> Ask:
    k, (old, of_gamma) = draw.pick(2, 4, 5, 10), draw.wholes(-9, 9, 2, zero=False)
    x, layer = np.array([[1.0, 1, -1, -1]]), _layer_norm(4)
    layer.forward(LARGE * k * x)
    dx = LARGE * layer.backward(np.array([[of_gamma, of_gamma - 2 * old, 0, 0]]))  # old, if k is 1
    return Ask(
        r"A layer norm with the scales $\gamma_j$ reads one vector $\mathbf{x}$. Its backward pass "
        rf"gives $(\partial E / \partial x_1, \partial E / \partial \gamma_1) = "
        rf"{num([old, of_gamma])}$. We repeat both passes with ${k} \mathbf{{x}}$ as the input, "
        r"and the same upstream gradient. What are the two gradients now? Ignore $\varepsilon$.",
        answer=[dx[0, 0], layer.grads["gamma"][0]],
        by_hand=[old / k, of_gamma],
        mistakes={
            "Takes an unchanged output to mean unchanged gradients.": [old, of_gamma],
            "Divides the scale's gradient by s too.": [old / k, of_gamma / k],
            "Treats the layer as a plain product of the scale and the input.": [old, of_gamma * k],
            "Divides by the variance, in place of s.": [old / k**2, of_gamma],
        },
        working=rf"""
            The standardized $\hat{{x}}_j$ stay the same, and so does
            $\partial E / \partial \gamma_1 = g_1 \hat{{x}}_1$. Every term of
            $\partial E / \partial x_1$ is divided by the standard deviation $s$, which is {k} times
            as large. So the gradients are ${num([old / k, of_gamma])}$.
            """,
    )


@question(22, "The transformer block", vote=True)
def where_a_change_reaches(draw: Draw) -> Ask:
    P, p = draw.whole(9, 12), draw.whole(3, 6)
    change, first, last, reason = draw.pick(
        ("its MLPs", p, P, "Attention carries it to every later position, and to no earlier one"),
        ("its attention layers", p, p, "Nothing else moves information between positions"),
        ("its causal mask", 1, P, "Every position now attends to every other"),
    )
    layers: list[dl.Layer] = []
    for _ in range(2):
        attention = dl.SelfAttention(4, 1, "mask" not in change, rng=draw.rng, dtype=np.float64)
        mlp = [dl.SequenceAffine(4, 4, rng=draw.rng, dtype=np.float64), dl.GELU()]
        layers += [dl.Residual([_layer_norm(4), attention])] * ("attention" not in change)
        layers += [dl.Residual([_layer_norm(4), *mlp])] * ("MLP" not in change)
    X = np.repeat(draw.rng.normal(size=(1, P, 4)), 2, axis=0)
    X[1, p - 1] = draw.rng.normal(size=4)
    before, after = dl.Sequential(layers).forward(X)

    def option(positions: Iterable[int]) -> str:
        low, *rest = positions
        return f"At {low} to {rest[-1]}" if rest else f"At {low} only"

    return Ask(
        f"A GPT with 2 blocks has {change} removed. It reads positions 1 to {P}. You change the "
        f"token at position {p}. At which positions can the logits change?",
        answer=option(np.flatnonzero(abs(after - before).max(axis=1) > 1e-13) + 1),
        by_hand=option(range(first, last + 1)),
        mistakes={
            "Takes each position to work alone, although attention remains.": option([p]),
            "Lets the change reach earlier positions, to which it has no path.": option([1, P]),
            "Gives the answer for a whole GPT, with attention and its mask.": option([p, P]),
            "Lets information move only one position in each block.": option([p, p + 2]),
            "Gives the positions that this one reads in a whole GPT.": option([1, p]),
        },
        working=f"""
            The new token changes the residual stream at position {p}. MLPs and layer norms work
            within one position. {reason}.
            So the logits can change {option(range(first, last + 1)).lower()}.
            """,
    )


@question(22, "The transformer block")
def one_block_by_hand(draw: Draw) -> Ask | None:
    x, added = draw.wholes(-5, 5, 2, repeats=False), draw.wholes(-6, 6, 2, zero=False)
    k, middle = draw.whole(2, 4), x + added
    if middle[0] == middle[1]:
        return None
    mlp = dl.Affine(2, 2, rng=0, dtype=np.float64)
    mlp.params["W"] = LARGE * k * np.eye(2)
    old, new = np.sign(x - x.mean()), np.sign(middle - middle.mean())
    return Ask(
        "A block of GPT-2's design has a width of 2, and its layer norms have the scale 1 and the "
        rf"shift 0. At one position the residual stream enters as ${num(x)}$, and the attention "
        rf"layer outputs ${num(added)}$. Suppose that the MLP just multiplies its input by {k}. "
        r"What leaves the block at that position? Use the population variance, and ignore "
        r"$\varepsilon$.",
        answer=dl.Residual([_layer_norm(2), mlp]).forward(LARGE * middle[None])[0] / LARGE,
        by_hand=middle + k * new,
        mistakes={
            "Lets the MLP's branch read the stream from before attention.": middle + k * old,
            "Leaves out the layer norm before the MLP.": middle + k * middle,
            "Normalizes the stream itself, in place of the branch's input.": new + k * new,
            "Replaces the stream by the MLP's output, in place of adding.": k * new,
            "Adds the MLP's output to the block's input, and loses attention's.": x + k * new,
        },
        working=f"""
            Attention's output is added to the stream, which becomes ${num(middle)}$. Its mean is
            ${num(middle.mean())}$ and its standard deviation is ${num(middle.std())}$, so the MLP
            reads ${num(new)}$, and outputs ${num(k * new)}$. Adding that to the stream gives
            ${num(middle + k * new)}$.
            """,
    )


@question(22, "Tied weights")
def logit_of_the_token_just_read(draw: Draw) -> Ask:
    C, s = draw.pick(16, 36, 64, 100, 400), draw.pick(0.1, 0.2, 0.5, 2, 3)
    output = dl.Unembedding(1, C, rng=0, dtype=np.float64)
    output.params["W"] = row = s * np.resize([1.0, -1], (1, C))
    return Ask(
        f"A GPT has tied weights and a width of {C}. The entries of one token's embedding have the "
        f"mean 0 and the population standard deviation {s}. The position embeddings are 0, the "
        "blocks add nothing, and the last layer norm has the scale 1 and the shift 0. The GPT "
        r"reads this token. What logit does it give to the same token? Ignore $\varepsilon$.",
        answer=output.forward(_layer_norm(C).forward(LARGE * row[None])).item(),
        by_hand=C * s,
        mistakes={
            "Leaves out the last layer norm.": C * s**2,
            "Standardizes the output layer's weights too.": draw.pick(C, None),
            "Takes the terms to have mixed signs, as for an unrelated token.": np.sqrt(C) * s,
            "Takes the mean of the products, in place of their sum.": s,
        },
        working=rf"""
            The stream holds the embedding $\mathbf{{w}}$, and the last layer norm makes it
            $\mathbf{{w}} / {s}$. The logit is its dot product with $\mathbf{{w}}$. The squares of
            the {C} entries have the mean ${s}^2$, so that is
            ${C} \times {s}^2 / {s} = {num(C * s)}$.
            """,
    )


@question(22, "The key-value cache")
def scores_for_one_new_token(draw: Draw) -> Ask:
    (blocks, H), n = draw.wholes(2, 4, 2).tolist(), draw.whole(5, 19)
    model = dl.GPT(dl.CharacterTokenizer("ab"), 20, H, H, blocks, blank=True)
    cache = model.new_cache()
    model.next_logits([0] * n, cache)
    model.next_logits([1], cache)
    layers = [layer for layer in model.all_layers if isinstance(layer, dl.SelfAttention)]
    too_large = {
        "Scores the old queries again, as if there were no cache.": blocks
        * H
        * (n + 1)
        * (n + 2)
        // 2,
        "Computes every head's whole square table again.": blocks * H * (n + 1) ** 2,
    }
    too_small = {
        "Forgets that the new position also looks at itself.": blocks * H * n,
        "Spares the new query its scores with the cached keys.": blocks * H,
        "Lets the heads of a block share their scores.": blocks * (n + 1),
    }
    return Ask(
        f"A GPT has {blocks} blocks, each with {H} heads. Its key-value cache holds {n} positions, "
        "and its context is not yet full. It now reads one more token. How many attention scores, "
        "each of one query with one key, does it compute for this step, in all?",
        answer=sum(layer.weights.size for layer in layers),
        by_hand=blocks * H * (n + 1),
        mistakes=dict([*too_large.items()][: draw.whole(0, 2)]) | too_small,
        working=rf"""
            Each head has just one new query. It is compared with the {n} cached keys and with the
            new key. So there are ${blocks} \times {H} \times {n + 1} = {blocks * H * (n + 1)}$
            scores.
            """,
    )
