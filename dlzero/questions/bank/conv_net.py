"""Chapter 13's questions."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


@question(13, "The architecture of a small CNN")
def the_filters_from_the_row(draw: Draw) -> Ask:
    F, side, M = draw.pick(3, 5, 7, 9), draw.whole(3, 8), draw.pick(4, 5, 10, 20)
    H = 2 * side + F - 1
    front = dl.Sequential([dl.Convolution(1, M, F, rng=0), dl.MaxPooling(2), dl.Flatten()])
    row = front.forward(np.zeros((1, 1, H, H))).size
    return Ask(
        rf"A grey image of ${H} \times {H}$ pixels meets {M} square filters, with stride 1 and no "
        r"padding. Then $2 \times 2$ max pooling, with stride 2, tiles the maps exactly. "
        f"Flattened, the result has {row} numbers. What is the side of a filter?",
        answer=F,
        by_hand=H - 2 * (row / M) ** 0.5 + 1,
        mistakes={
            "Forgets that the pooling halved each side.": H - side + 1,
            "Forgets the 1 in the formula for the output's side.": draw.pick(H - 2 * side, None),
            "Gives the side of a pooled map.": side,
            "Gives the side of a map before pooling.": 2 * side,
        },
        working=rf"""
            Each pooled map has ${row} / {M} = {side**2}$ numbers, so its side is {side}. Before the
            pooling it was {2 * side}. So ${H} - F + 1 = {2 * side}$, and the side is $F = {F}$.
            """,
    )


@question(13, "Counting parameters and multiplications", vote=True)
def larger_images_and_more_filters(draw: Draw) -> Ask:
    wider, more = draw.pick(2, 3, 4, 5, 10), draw.whole(2, 10)
    costs = []
    for side, M in (2, 1), (2 * wider, more):
        layer = dl.Convolution(1, M, 3, pad=1, rng=0)
        outputs = layer.forward(np.zeros((1, 1, side, side))).size
        costs.append([dl.Sequential([layer]).parameter_count, outputs * layer.params["W"][0].size])
    work = more * wider**2
    return Ask(
        f"A convolution's padding keeps the image's size. It now gets {more} times as many "
        f"filters, and images {wider} times as wide and {wider} times as high. By what factors do "
        "its (parameters, multiplications) grow?",
        answer=np.divide(costs[1], costs[0]),
        by_hand=[more, work],
        mistakes={
            "Gives each place its own weights, as an affine layer would.": [work, work],
            "Counts one multiplication for each weight, as in an affine layer.": [more, more],
            **draw.pick(
                {"Counts the image's side, in place of its area.": [more, more * wider]},
                {"Lets the weights grow with the image's side.": [more * wider, work]},
            ),
        },
        working=rf"""
            The parameters do not depend on the image, so they grow with the filters alone. Each
            weight is used at ${wider}^2 = {wider**2}$ times as many places, so the work grows by
            ${more} \times {wider**2}$. The factors are ${num([more, work])}$.
            """,
    )


@question(13, "The receptive field of a pooled neuron")
def fields_that_overlap(draw: Draw) -> Ask:
    F, s, pool = draw.whole(4, 9), draw.whole(1, 3), draw.whole(2, 3)
    r, gap = F + (pool - 1) * s, pool * s
    probe = dl.Convolution(1, 1, F, s, rng=0)
    probe.params["W"][:] = 1
    stripes = np.tile(np.eye(r + gap)[:, None, None], (1, 1, r, 1))  # one lit column in each
    reached = dl.MaxPooling(pool).forward(probe.forward(stripes))[:, 0, 0] > 0
    return Ask(
        rf"A convolution has filters of ${F} \times {F}$ and stride {s}. Max pooling follows, with "
        rf"windows of ${pool} \times {pool}$ and stride {pool}. Take two pooled neurons that are "
        "side by side, far from the edges. How many columns of the image lie in the receptive "
        "fields of both?",
        answer=reached.all(axis=1).sum(),
        by_hand=r - gap,
        mistakes={
            "Takes pooling windows that do not overlap for fields that do not.": 0,
            "Gives the whole width of one field.": draw.pick(r, None),
            **draw.pick(
                {"Leaves the pooling's stride out of the gap between the fields.": r - s},
                {"Takes a pooled neuron's field to be no wider than a filter.": max(0, F - gap)},
            ),
            "Gives the distance between the fields' starts, in place of their overlap.": gap,
        },
        working=rf"""
            One field is ${F} + ({pool} - 1) \times {s} = {r}$ columns wide. The strides multiply,
            so the next field starts ${s} \times {pool} = {gap}$ columns later. They share
            ${r} - {gap} = {r - gap}$.
            """,
    )


@question(13, "Testing for luck")
def the_same_lead_on_another_test(draw: Draw) -> Ask:
    root, errors = draw.pick(2, 3, 4), draw.pick(0.5, 1, 1.5, 2)
    small = 1000 * draw.whole(1, 2)
    sizes = [small, small * root**2]
    old, new = draw.pick(sizes, sizes[::-1])

    def lead(N: int) -> float:
        """In standard errors, if 16 digits of the small test are disputed."""
        won, lost = (8 + 2 * errors) * N / small, (8 - 2 * errors) * N / small
        return (won - lost) / np.sqrt(won + lost)

    given, k = lead(old), new / old
    change, sign = ("multiplied", r"\times") if k > 1 else ("divided", "/")
    return Ask(
        f"On {old:,} test digits, a CNN's lead over an MLP, divided by its standard error, is "
        f"{num(given)}. Suppose that on {new:,} test digits the share that only the CNN gets "
        "right is the same as before, and so is the share that only the MLP gets right. "
        "What is that ratio then?",
        answer=lead(new),
        by_hand=given * k**0.5,
        mistakes={
            "Takes the same gain in accuracy for the same evidence.": given,
            "Scales the lead, and forgets that its standard error changes too.": given * k,
            "Scales the standard error, and forgets that the lead changes too.": given / k**0.5,
        },
        working=rf"""
            The lead, in digits, and the number $M$ of disputed digits are both {change} by
            {root**2}. The standard error is $\sqrt{{M}}$, so it is {change} by only {root}. The
            ratio becomes ${num(given)} {sign} {root} = {num(given * k**0.5)}$.
            """,
    )


@question(13, "Testing for size")
def what_a_shuffle_shows(draw: Draw) -> Ask:
    verdicts = {
        "neighbours": "The CNN leads, and owes that to which pixels are neighbours",
        "other": "The CNN leads, but not because of which pixels are neighbours",
        "no lead": "The CNN has no clear lead for the shuffle to explain",
        "fault": "The experiment has a fault, which must be found first",
    }
    slips = {
        "neighbours": "Credits the neighbours, without a sound lead that shuffling removes.",
        "other": "Rules out the neighbours, without a sound lead that survives shuffling.",
        "no lead": "Misses a lead on the real images that is far beyond luck.",
        "fault": "Sees a fault, though the MLP ignores the shuffle, as it should.",
    }
    case, mlp, gain = draw.pick(*verdicts), draw.whole(70, 88), draw.whole(5, 9)
    cnn, blind_mlp, blind_cnn, reason = {
        "neighbours": (mlp + gain, mlp, mlp - 1, "Without neighbours, the CNN's lead is gone"),
        "other": (mlp + gain, mlp, mlp + gain, "The CNN keeps its lead without the neighbours"),
        "no lead": (mlp, mlp, mlp, "The CNN is level with it on the real images too"),
        "fault": (mlp + gain, mlp - 30, mlp - 32, "So something else differs between the runs"),
    }[case]
    real, blind = np.array([[cnn, mlp], [blind_cnn, blind_mlp]]) + draw.wholes(0, 3, 2, 2) / 10
    if abs(real[1] - blind[1]) > 1:
        found = "fault"
    elif real[0] - real[1] < 1:
        found = "no lead"
    else:
        found = "other" if blind[0] - blind[1] > 1 else "neighbours"
    seen = "and it does" if blind_mlp == mlp else f"but it loses about {mlp - blind_mlp} points"
    return Ask(
        f"On a set of images, a CNN gets {num(real[0])}% and an MLP {num(real[1])}%. Both are "
        "trained and tested afresh with the pixels shuffled, in one fixed order for every image. "
        f"Now the CNN gets {num(blind[0])}% and the MLP {num(blind[1])}%. Luck explains gaps of up "
        "to one point. Which conclusion is sound?",
        answer=verdicts[found],
        by_hand=verdicts[case],
        mistakes={slips[other]: verdicts[other] for other in verdicts if other != case},
        working=f"""
            A weighted sum is the same in any order, so the MLP should do as well as before,
            {seen}. {reason}.
            """,
    )


@question(13, "A CNN is not invariant to shifts", vote=True)
def a_feature_meets_another_weight(draw: Draw) -> Ask:
    w, z = draw.wholes(-4, 6, 5, zero=False, repeats=False), draw.whole(2, 5)
    way, step = draw.pick(("right", 1), ("left", -1))
    row, maps = z * np.eye(5)[2], np.zeros((1, 1, 2, 10))
    maps[0, 0, 0, 4] = z
    neuron = dl.Affine(5, 1, rng=0)
    neuron.params["W"][0] = w
    net = dl.Sequential([dl.MaxPooling(2), dl.Flatten(), neuron])
    return Ask(
        "A convolution of stride 1, then pooling of stride 2, gives the row "
        f"${num(row)}$. A neuron reads it with the weights ${num(w)}$, and no bias. The image "
        f"moves 2 pixels to the {way}. What is the neuron's sum now?",
        answer=net.forward(np.roll(maps, 2 * step, axis=3)).item(),
        by_hand=z * w[2 + step],
        mistakes={
            "Takes the network to be invariant. The map moves, and the weights stay.": z * w[2],
            "Moves the pooled row by two places, whatever the stride.": z * w[2 + 2 * step],
            "Moves the weights, in place of the row.": z * w[2 - step],
        },
        working=rf"""
            Two pixels are one place of the pooled row, which becomes ${num(np.roll(row, step))}$.
            The weights stay where they are, so the sum is
            ${z} \times {signed(w[2 + step])} = {z * w[2 + step]}$.
            """,
    )


@question(13, "The fix: scale, ink and centre")
def the_width_of_a_prepared_digit(draw: Draw) -> Ask:
    pen, high = draw.whole(2, 4), draw.pick(80, 120, 160, 200)
    wide = round(high * draw.pick(0.2, 0.25, 0.4, 0.5, 0.6))
    corners, overhang = np.array([[0, 0], [high, wide]]), np.array([[-pen / 2], [pen / 2]])
    unscaled, shrunk = (np.ptp(alpha * corners + overhang, axis=0) for alpha in (1, 0))
    inked = wide * (20 - pen) / high + pen
    return Ask(
        f"A pen's path is {high} pixels high and {wide} wide. We scale the path, keeping its "
        f"shape, and then ink it with a round pen {pen} pixels wide. The scale is chosen to make "
        "the ink 20 pixels high. How wide is the ink, in pixels?",
        answer=np.interp(20, [shrunk[0], unscaled[0]], [shrunk[1], unscaled[1]]),
        by_hand=inked,
        mistakes={
            "Leaves out the pen's width altogether.": 20 * wide / high,
            "Scales the path itself to 20 pixels, with no room for the pen.": draw.pick(
                20 * wide / high + pen, None
            ),
            **draw.pick(
                {"Gives the path's width, without the ink's overhang.": inked - pen},
                {"Adds a whole pen's width at each end.": wide * (20 - 2 * pen) / high + 2 * pen},
            ),
            "Adds the ink's overhang on one side only.": inked - pen / 2,
        },
        working=rf"""
            The ink overhangs each end by half the pen, so the path must be $20 - {pen} =
            {20 - pen}$ high. Its width becomes ${wide} \times {20 - pen} / {high} =
            {num(inked - pen)}$, and the ink's is ${num(inked - pen)} + {pen} = {num(inked)}$.
            """,
    )
