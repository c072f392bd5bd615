"""Chapter 24's questions. None needs the published weights."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


@question(24, "What is in a file of weights")
def numbers_to_load(draw: Draw) -> Ask:
    (M, C), F = draw.wholes(2, 12, 2, repeats=False).tolist(), draw.pick(3, 5)
    conv, norm, weights = dl.Convolution(C, M, F, rng=0), dl.BatchNorm(M), M * C * F**2
    arrays = [conv.params["W"], *norm.params.values(), norm.state["mean"], norm.state["var"]]
    return Ask(
        f"In a file of weights, a convolution with no biases has an array of the shape "
        f"`{M, C, F, F}`, with its axes in the order of dlzero and PyTorch. A batch normalization "
        "follows it. How many numbers must you load, so that these two layers predict as they did "
        "for their makers?",
        answer=sum(array.size for array in arrays),
        by_hand=weights + 4 * M,
        mistakes={
            "Forgets the running means and variances.": weights + 2 * M,
            "Takes the second axis for the output channels.": weights + 4 * C,
            "Reads the wrong axis, and also forgets the running statistics.": weights + 2 * C,
            "Lets all the channels share batch normalization's four numbers.": weights + 4,
            "Loads a bias for each filter too, although there is none.": weights + 5 * M,
        },
        working=rf"""
            The convolution has ${M} \times {C} \times {F} \times {F} = {weights}$ weights, and {M}
            output channels. For each of those, batch normalization needs a scale, a shift, a
            running mean and a running variance: ${weights} + 4 \times {M} = {weights + 4 * M}$.
            """,
    )


@question(24, "ResNet-18 in our own layers")
def weights_on_a_shortcut(draw: Draw) -> Ask:
    C, side = draw.pick(4, 8, 10, 16, 20), draw.pick(4, 5, 7)
    M = C * draw.pick(2, 3, 4)
    branch = [dl.Convolution(C, M, 3, 2, 1, rng=draw.rng)]
    shortcut = dl.Convolution(C, M, 1, 2, rng=draw.rng)
    out = dl.ProjectedResidual(branch, [shortcut]).forward(np.zeros((1, C, 2 * side, 2 * side)))
    too_large = {
        "Gives each place in the output its own weights.": M * C * side**2,
        "Takes a stride of 2 to need a filter of 2 by 2.": 4 * M * C,
        "Lets each filter read the branch's output, in place of the block's input.": M * M,
    }
    too_small = {
        "Gives each filter one weight, in place of one for each input channel.": M,
        "Keeps the input's number of channels.": C * C,
        "Gives the convolution only one filter.": C,
    }
    return Ask(
        rf"A residual block's branch turns {C} feature maps of ${2 * side} \times {2 * side}$ into "
        rf"{out.shape[1]} maps of ${out.shape[2]} \times {out.shape[3]}$. As in ResNet-18, its "
        r"shortcut has a $1 \times 1$ convolution, so that the two paths can be added. How many "
        "weights does that convolution have, without biases?",
        answer=shortcut.params["W"].size,
        by_hand=M * C,
        mistakes=dict([*too_large.items()][: draw.whole(0, 3)]) | too_small,
        working=rf"""
            The shortcut must also give {M} maps, so it has {M} filters. Each reads all {C} channels
            at one pixel. A stride of 2 halves the sides, and needs no weights:
            ${M} \times {C} = {M * C}$.
            """,
    )


@question(24, "Classifying photographs")
def a_pixel_not_standardized(draw: Draw) -> Ask:
    mean, s, x = draw.pick(0.4, 0.45, 0.5), draw.pick(0.2, 0.25), draw.whole(1, 9) / 10
    pixels = np.linspace(0, 1, 1001)
    return Ask(
        "A network was trained on pixels from 0 to 1 that were then standardized, with the mean "
        f"{mean} and the standard deviation {s}. You forget to standardize, and feed it the pixel "
        f"value {num(x)} directly. Which pixel value, properly prepared, would have given it that "
        "same input?",
        answer=pixels[abs((pixels - mean) / s - x).argmin()],
        by_hand=mean + s * x,
        mistakes={
            "Standardizes the value, in place of undoing that.": (x - mean) / s,
            "Undoes the two steps in the wrong order.": (x + mean) * s,
            "Undoes only the subtraction of the mean.": draw.pick(x + mean, None),
            "Undoes only the division.": x * s,
        },
        working=rf"""
            The network takes its input to be $(x - {mean}) / {s}$. That is {num(x)} when
            $x = {mean} + {s} \times {num(x)} = {num(mean + s * x)}$. So it sees every picture with
            too little contrast.
            """,
    )


@question(24, "Transfer learning", vote=True)
def passes_through_the_backbone(draw: Draw) -> Ask:
    N, epochs, distorted = draw.pick(20, 30, 40, 50), draw.pick(5, 10, 20), draw.pick(True, False)
    pictures = {(n, epoch if distorted else 0) for epoch in range(epochs) for n in range(N)}
    every = N * epochs
    needed = every if distorted else N
    how = "freshly distorted" if distorted else "unchanged"

    def option(forward: int, backward: int) -> str:
        return f"{forward} forward, {backward} backward"

    return Ask(
        f"You train a new head on a frozen backbone for {epochs} epochs. Each epoch uses all your "
        f"{N} pictures, {how}. At the least, how many passes of one picture through the backbone "
        "are needed?",
        answer=option(len(pictures), 0),
        by_hand=option(needed, 0),
        mistakes={
            "Computes the same features again in every epoch.": option(every, 0),
            "Reuses features, although the pictures have changed.": option(N, 0),
            "Makes both passes at every use, as if the backbone learnt.": option(every, every),
            "Sends each picture's gradient into a backbone that learns nothing.": option(N, N),
        },
        working=f"""
            A frozen backbone always gives the same features for the same input, so each different
            input needs one forward pass. With the pictures {how} in each of {epochs} epochs, there
            are {needed} different inputs. Backpropagation stops at the head: {option(needed, 0)}.
            """,
    )


@question(24, "A common mistake: a square matrix the wrong way round")
def which_loading_fault(draw: Draw) -> Ask | None:
    stored, x = draw.wholes(-3, 4, 2, 2, repeats=False), draw.wholes(1, 3, 2)
    b, fault = draw.wholes(-4, 4, 2, zero=False), draw.whole(0, 3)
    verdicts = [
        "Nothing: this is the right output",
        "The biases were not loaded",
        "The weights are the wrong way round",
        "The weights are the wrong way round, and the biases were not loaded",
    ]
    right, turned = x @ stored, stored @ x
    outputs = [right + b, right, turned + b, turned]
    if len({tuple(output) for output in outputs}) < 4 or not right.any() or not turned.any():
        return None
    layer, found = dl.Affine(2, 2, rng=0), []
    for W in stored.T, stored:
        for bias in b, 0 * b:
            layer.params.update(W=W, b=bias)
            found.append(np.allclose(layer.forward(x[None])[0], outputs[fault]))
    terms = (f"{x[0]} \\times {signed(w)} + {x[1]} \\times {signed(v)}" for w, v in stored.T)
    return Ask(
        "A file stores an affine layer's weights with a row for each input and a column for each "
        f"output: ${num(stored)}$. Its biases are ${num(b)}$. You load them into a layer whose "
        f"biases started at 0. For the input ${num(x)}$, it gives ${num(outputs[fault])}$. "
        "What, if anything, went wrong?",
        answer=verdicts[found.index(True)],
        by_hand=verdicts[fault],
        mistakes={
            f"Picks the case that would give the output {tuple(output.tolist())}.": verdict
            for output, verdict in zip(outputs, verdicts, strict=True)
        },
        working=rf"""
            Each output takes a column: $({", ".join(terms)}) = {num(right)}$, or ${num(right + b)}$
            with the biases. The wrong way round, each takes a row, which gives ${num(turned)}$, or
            ${num(turned + b)}$ with the biases. {verdicts[fault]}.
            """,
    )


@question(24, "Errors by group", vote=True)
def more_splits_or_more_pictures(draw: Draw) -> Ask:
    (a, b), bar = draw.wholes(2, 5, 2, repeats=False), draw.pick(6, 12, 18)
    n, spread = draw.pick(10, 20), np.array([-1.0, 1])

    def error(count: int) -> float:
        return np.resize(spread, count).std() / np.sqrt(count)

    return Ask(
        f"A picture's score is how often it is classified rightly when held out. With {n} pictures "
        f"and 10 splits, the mean score has an error bar of ±{bar} points. What is the bar with "
        f"{n * a**2} pictures and {10 * b**2} splits, if the scores' spread stays the same?",
        answer=bar * error(n * a**2) / error(n),
        by_hand=bar / a,
        mistakes={
            "Counts each split of a picture as a new picture.": bar / (a * b),
            "Counts the splits, in place of the pictures.": bar / b,
            "Takes the same spread to mean the same error bar.": draw.pick(bar, bar, None),
            "Divides by the number of pictures, in place of its root.": bar / a**2,
        },
        places=2,
        unit=" points",
        working=rf"""
            The standard error is the scores' standard deviation over the root of the number of
            pictures. More splits bring no new pictures. There are {a**2} times as many pictures, so
            the bar is ${bar} / \sqrt{{{a**2}}} = {num(bar / a, 2)}$ points.
            """,
    )


@question(24, "Distribution shift")
def another_mix_of_groups(draw: Draw) -> Ask:
    day, night = draw.pick(85, 90, 95), 5 * draw.whole(8, 14)
    tested, used = 10 * draw.wholes(1, 9, 2, repeats=False)
    right = np.repeat([day, night], [100 - used, used])
    overall = day - (day - night) * tested / 100
    wanted = day - (day - night) * used / 100
    return Ask(
        f"In a test set, {tested}% of the photographs were taken by night, and the rest by day. A "
        f"model is right on {num(overall)}% of them all, and on {day}% of those taken by day. "
        f"Where it will be used, {used}% are taken by night. Each group's accuracy stays the same. "
        "What overall accuracy should you expect there?",
        answer=right.mean(),
        by_hand=wanted,
        mistakes={
            "Expects the test accuracy to hold for any mix of the groups.": overall,
            "Takes the overall accuracy for the accuracy by night.": (
                day - (day - overall) * used / 100
            ),
            "Gives the accuracy by night alone.": night,
            "Gives the two groups equal weight.": (day + night) / 2,
            "Swaps the shares of the two groups.": night + (day - night) * used / 100,
        },
        places=1,
        unit="%",
        working=rf"""
            The overall accuracy is a weighted mean, so the accuracy by night is
            $({num(overall)} - {num(1 - tested / 100)} \times {day}) / {num(tested / 100)} =
            {night}$%. With the new shares, the mean is ${num(1 - used / 100)} \times {day} +
            {num(used / 100)} \times {night} = {num(wanted, 1)}$%.
            """,
    )
