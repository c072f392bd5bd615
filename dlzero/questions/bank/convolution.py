"""Chapter 12's questions."""

from itertools import count

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


@question(12, "Padding, stride and the size of the output")
def the_padding_that_it_needs(draw: Draw) -> Ask | None:
    F, s, rows, q = draw.pick(3, 5, 7, 9), draw.whole(2, 4), draw.whole(5, 9), draw.whole(1, 4)
    if q >= F:
        return None
    reach = s * (rows - 1) + F
    H = reach - 2 * q

    def height(pad: int) -> int:
        return dl.Convolution(1, 1, F, s, pad, rng=0).forward(np.zeros((1, 1, H, F))).shape[2]

    return Ask(
        rf"An image has {H} rows. A convolution with a ${F} \times {F}$ kernel and stride {s} is "
        f"to give a feature map of {rows} rows. What is the least padding that does so, in rows "
        "of zeros on each side?",
        answer=next(pad for pad in count() if height(pad) >= rows),
        by_hand=(reach - H) / 2,
        mistakes={
            "Gives the padding of both sides together.": 2 * q,
            "Uses the padding that keeps the size at stride 1.": (F - 1) // 2,
            **draw.pick(
                {"Takes a stride for every window. The first needs none.": q + (s + 1) // 2},
                {"Makes room only for the last window's first row.": max(0, q - (F - 1) // 2)},
            ),
        },
        working=rf"""
            The last window begins after {rows - 1} strides, so it ends at row
            ${s} \times {rows - 1} + {F} = {reach}$ of the padded image. The two sides share the
            extra rows: $({reach} - {H}) / 2 = {q}$.
            """,
    )


@question(12, "Channels")
def one_window_of_two_channels(draw: Draw) -> Ask | None:
    x, w, b = draw.wholes(0, 3, 2, 2, 2), draw.wholes(-1, 2, 2, 2, 2), draw.pick(-3, -2, 2, 3)
    layer = dl.Convolution(2, 1, 2, rng=0)
    layer.params["W"][0], layer.params["b"][0] = w, b
    sums = (w * x).sum(axis=(1, 2))
    if not sums.all():  # a student who left that channel out would still be right
        return None
    return Ask(
        f"A window holds ${num(x[0])}$ in channel 1 and ${num(x[1])}$ in channel 2. One kernel of "
        f"a convolution layer has the weights ${num(w[0])}$ and ${num(w[1])}$ for these channels, "
        f"and the bias ${b}$. The kernel is not rotated. What does it give for this window?",
        answer=layer.forward(x[None]).item(),
        by_hand=sums[0] + sums[1] + b,
        mistakes={
            "Keeps the channels apart, as pooling does. A kernel adds over them.": sums + b,
            "Adds the bias once for each channel.": sums.sum() + 2 * b,
            "Averages the channels, in place of adding them.": sums.mean() + b,
            "Forgets the bias.": sums.sum(),
        },
        working=f"""
            Multiply each pixel by the weight in its place, and add. Channel 1 gives ${sums[0]}$,
            and channel 2 gives ${sums[1]}$. One kernel makes one number, with one bias:
            ${sums[0]} + {signed(sums[1])} + {signed(b)} = {sums.sum() + b}$.
            """,
    )


@question(12, "Translation equivariance", vote=True)
def where_the_peak_goes(draw: Draw) -> Ask:
    s, places, column = draw.whole(2, 3), draw.whole(2, 4), draw.whole(14, 25)
    way, sign = draw.pick(("right", "+"), ("left", "-"))
    step = places if way == "right" else -places
    layer, image = dl.Convolution(1, 1, s, s, rng=0), np.zeros((1, 1, s, 40 * s))
    layer.params["W"][:], image[..., s * column] = 1, 1
    return Ask(
        f"A convolution has stride {s}. Its feature map peaks in column {column}, counted from the "
        f"left. The image now moves {s * places} pixels to the {way}, and its ink stays far from "
        "the edges. In which column is the peak?",
        answer=layer.forward(np.roll(image, s * step, axis=3)).argmax(),
        by_hand=column + step,
        mistakes={
            "Takes the map to be invariant. It moves with the image.": column,
            "Moves the map by one column for each pixel, whatever the stride.": column + s * step,
            "Moves the map against the image.": column - step,
        },
        working=f"""
            The map moves with the image, by one column for each stride. The move is
            ${s * places} / {s} = {places}$ whole strides, so the peak is in column
            ${column} {sign} {places} = {column + step}$.
            """,
    )


@question(12, "Convolution as a matrix product")
def the_shape_of_the_windows(draw: Draw) -> Ask:
    N, C, M = draw.pick(2, 5, 10), draw.whole(2, 4), draw.pick(6, 8, 16)
    F, side = draw.pick(3, 5), draw.pick(4, 5, 6, 10)
    H, windows, pixels = side + F - 1, N * side**2, C * F**2
    every = sliding_window_view(np.zeros((N, C, H, H)), (1, C, F, F))
    return Ask(
        rf"A batch has {N} images of ${H} \times {H}$ pixels, each with {C} channels. A "
        rf"convolution has {M} kernels of ${F} \times {F}$, stride 1 and no padding. To compute it "
        "in one matrix product, im2col copies each window into a row of a matrix. What is that "
        "matrix's shape, as (rows, columns)?",
        answer=every.reshape(-1, every[0, 0, 0, 0].size).shape,
        by_hand=[windows, pixels],
        mistakes={
            "Gives each channel a row of its own. A window holds them all.": [windows * C, F**2],
            "Counts a window for every pixel, as if there were padding.": [N * H**2, pixels],
            **draw.pick(
                {"Gives the shape of the product, with a column for each kernel.": [windows, M]},
                {"Gives a row to each pixel of each channel.": [N * C * H**2, F**2]},
            ),
        },
        working=rf"""
            A map's side is ${H} - {F} + 1 = {side}$, so the batch has ${N} \times {side}^2 =
            {windows}$ windows. Each holds ${C} \times {F}^2 = {pixels}$ numbers, and all the
            kernels read the same rows. The shape is ${num([windows, pixels])}$.
            """,
    )


@question(12, "The weights and the bias")
def a_weight_that_meets_the_padding(draw: Draw) -> Ask:
    H, x, delta = draw.whole(4, 8), draw.whole(2, 3), draw.pick(-2, -1, 2, 3)
    name, row, column = draw.pick(("top left", 0, 0), ("top middle", 0, 1), ("centre", 1, 1))
    layer = dl.Convolution(1, 1, 3, pad=1, rng=0)
    layer.backward(np.full_like(layer.forward(np.full((1, 1, H, H), x)), delta))
    down, across = H - 1 + row, H - 1 + column
    uses = down * across
    return Ask(
        rf"Every pixel of an image is {x}, and its size is ${H} \times {H}$. It goes through one "
        rf"$3 \times 3$ kernel, with stride 1 and one pixel of zero padding. The loss's gradient "
        f"at every output is ${delta}$. What is the gradient of the kernel's {name} weight?",
        answer=layer.grads["W"][0, 0, row, column],
        by_hand=uses * delta * x,
        mistakes={
            "Counts one use of the weight. It collects from every window.": delta * x,
            "Counts the windows in which this weight lies on padding too.": H**2 * delta * x,
            "Counts only the windows that hold no padding.": (H - 2) ** 2 * delta * x,
            "Adds the deltas without the pixels, as for the bias.": H**2 * delta,
        },
        working=rf"""
            There are ${H} \times {H}$ windows, and the {name} weight lies on a real pixel in
            ${down} \times {across} = {uses}$ of them. Each of those adds delta times pixel:
            ${uses} \times {signed(delta)} \times {x} = {uses * delta * x}$.
            """,
    )


@question(12, "Pooling")
def a_winner_of_two_windows(draw: Draw) -> Ask | None:
    u, dz = draw.wholes(1, 9, 4, repeats=False), 2 * draw.wholes(-3, 4, 3, zero=False)
    winners = np.array([i + np.argmax(u[i : i + 2]) for i in range(3)])
    if len({*winners}) == 3:
        return None
    pool = dl.MaxPooling(2, stride=1)
    pool.forward(np.array([[[u, 0 * u]]]))  # the row of zeros never wins
    collected, overwritten = np.bincount(winners, dz, minlength=4), np.zeros(4)
    overwritten[winners] = dz
    return Ask(
        f"Max pooling runs along the line ${num(u)}$, with windows of 2 and stride 1. The "
        f"gradients of its three outputs are ${num(dz)}$. What are those of its four inputs?",
        answer=pool.backward(dz[None, None, None])[0, 0, 0],
        by_hand=collected,
        mistakes={
            "Keeps only the last gradient of an entry that wins twice.": overwritten,
            "Shares each gradient equally, as average pooling does.": np.convolve(dz, [0.5, 0.5]),
            "Gives the whole gradient to every entry of its window.": np.convolve(dz, [1, 1]),
        },
        working=f"""
            The windows' winners are the entries {", ".join(map(str, u[winners]))}. Each winner
            takes its window's whole gradient, and the entry that wins twice adds both. The others
            get 0, which gives ${num(collected)}$.
            """,
    )


@question(12, "A common mistake: ties in max pooling", vote=True)
def sharing_a_tie(draw: Draw) -> Ask:
    ties, top, g = draw.whole(2, 3), draw.whole(5, 9), draw.pick(-24, -12, 12, 24)
    u = draw.rng.permutation([*[top] * ties, *draw.wholes(1, 4, 4 - ties, repeats=False)])
    tied = u == top
    # Each copy of the window breaks the tie in favour of another entry.
    pool = dl.MaxPooling(2)
    pool.forward((u + np.eye(4)[tied] / 2).reshape(ties, 1, 2, 2))
    each = pool.backward(np.full((ties, 1, 1, 1), g)).reshape(ties, 4)
    answer, shares, rule = draw.pick(
        (each[0], np.arange(4) == u.argmax(), "Giving it all to the first of them"),
        (each.mean(axis=0), tied / ties, "Splitting it evenly among them"),
    )
    return Ask(
        f"A window of max pooling holds ${num(u)}$, and its output's gradient is ${g}$. Which of "
        "these could a sound backward pass give the four entries?",
        answer=answer,
        by_hand=g * shares,
        mistakes={
            "Gives each tied entry the whole gradient. The shares must add up to 1.": g * tied,
            "Shares the gradient with the losers too.": np.full(4, g / 4),
            **draw.pick(
                {"Passes nothing back, since no single entry has a derivative.": np.zeros(4)},
                {"Gives each tied entry a quarter, and loses the rest.": g / 4 * tied},
            ),
        },
        working=f"""
            A loser does not affect the output, so it gets 0. Raising the tied entries together
            raises the maximum by as much, so their gradients must add up to ${g}$.
            {rule} does that: ${num(g * shares)}$.
            """,
    )
