"""Chapter 25's questions. None of them needs PyTorch."""

import math

import numpy as np

import dlzero as dl
from dlzero.batches import in_batches
from dlzero.questions import Ask, Draw, num, question, signed


@question(25, "Tensors and gradients")
def gradient_of_mse_loss(draw: Draw) -> Ask:
    N, K = draw.pick(2, 4, 5), draw.pick(1, 4, 5, 10)
    y, d = draw.wholes(-6, 9, 2, repeats=False)
    outputs = dl.Tensor(np.full((N, K), y))
    gap = y - d
    return Ask(
        f"""
        What does this PyTorch code print, as a number?

        ```python
        y = torch.full({N, K}, {y}.0, requires_grad=True)
        d = torch.full({N, K}, {d}.0)
        F.mse_loss(y, d).backward()
        print(y.grad[0, 0])
        ```

        `torch.full(shape, value)` fills a tensor with one value.
        """,
        answer=((outputs - d) ** 2).mean().backward()[outputs][0, 0],
        by_hand=2 * gap / (N * K),
        mistakes={
            "Uses dlzero's loss: half the sum over outputs, averaged over samples.": gap / N,
            "Puts a half in the loss, which PyTorch's does not have.": draw.pick(
                gap / (N * K), None
            ),
            "Takes the mean over the samples, but not over the outputs.": 2 * gap / N,
            "Takes the sum of the squares, in place of their mean.": 2 * gap,
        },
        working=rf"""
            The loss is the mean of all ${N} \times {K} = {N * K}$ squares, with no half. Only one
            of them holds this output, so its gradient is
            $2 \times ({y} - {signed(d)}) / {N * K} = {num(2 * gap / (N * K))}$.
            """,
    )


@question(25, "A common mistake: forgetting eval", vote=True)
def one_switch_of_two(draw: Draw) -> Ask:
    mean, s, training = draw.whole(1, 5), draw.pick(2, 4), draw.pick(True, False)
    a, b = 2 * draw.wholes(-3, 7, 2, repeats=False)
    layer = dl.BatchNorm(1, dtype=np.float64)
    layer.state["mean"][:], layer.state["var"][:] = mean, s**2
    middle, spread = (a + b) / 2, abs(a - b) / 2
    mu, sd = (middle, spread) if training else (mean, s)
    switch = (
        "under `no_grad()`, with no `eval()`" if training else "after `eval()`, outside `no_grad()`"
    )
    reason = (
        "A new module is in training mode, and `no_grad()` does not change that. So it uses the "
        "batch's own statistics"
        if training
        else "`eval()` alone decides what the layer computes. It uses the running statistics"
    )
    return Ask(
        f"A new `nn.BatchNorm1d(1)` is loaded with the scale 1, shift 0, running mean {mean} and "
        f"running variance {s**2}. You call it on the batch `[[{a}.], [{b}.]]` {switch}. What is "
        r"its first output? Ignore $\varepsilon$.",
        answer=layer.forward(np.array([[a], [b]]), training)[0, 0],
        by_hand=(a - mu) / sd,
        mistakes={
            "Takes no_grad to switch to the running statistics.": (a - mean) / s,
            "Uses the batch's statistics, although eval was called.": (a - middle) / spread,
            "Takes batch normalization to be switched off, as dropout can be.": a,
            "Divides by the variance, in place of its root.": (a - mu) / sd**2,
            "Subtracts the mean, and does not divide.": a - mu,
        },
        places=2,
        working=f"""
            {reason}: the mean ${num(mu)}$ and the standard deviation ${num(sd)}$.
            The output is $({a} - {signed(mu)}) / {num(sd)} = {num((a - mu) / sd, 2)}$.
            """,
    )


@question(25, "One epoch", vote=True)
def what_the_step_sees(draw: Draw) -> Ask:
    w, factors = draw.whole(5, 9), draw.wholes(-4, 6, 3, zero=False, repeats=False)
    cleared = draw.pick(0, 1, 1)
    lines = [f"({factor} * w).backward()" for factor in factors]
    lines.insert(cleared, "opt.zero_grad()")
    lines.insert(draw.pick(3, 4, 4) if cleared == 0 else 4, "opt.step()")
    layer, slopes = dl.Layer(), iter(factors)
    layer.params["w"], layer.grads["w"] = np.array(float(w)), np.zeros(())
    for line in lines:
        if "backward" in line:
            layer.grads["w"] += next(slopes)
        elif "zero_grad" in line:
            layer.grads["w"] *= 0
        else:
            dl.SGD(1).step([layer])
    seen = factors[cleared : lines.index("opt.step()") - 1]
    code = "\n".join(lines)
    return Ask(
        f"In PyTorch, the parameter `w` is {w}, and `opt` is its plain `SGD` with `lr=1`. What is "
        f"`w` after these lines?\n\n```python\n{code}\n```",
        answer=layer.params["w"],
        by_hand=w - seen.sum(),
        mistakes={
            "Lets each backward replace the gradient, in place of adding to it.": w - seen[-1],
            "Lets each backward move the parameter.": w - factors.sum(),
            "Averages the gradients, in place of adding them.": w - seen.mean(),
            "Steps along the gradient, in place of against it.": w + seen.sum(),
        },
        places=2,
        working=f"""
            Each `backward` adds its factor to `w.grad`, and only `step` moves `w`. The step sees
            what was added since `zero_grad`: ${" + ".join(map(signed, seen))} = {seen.sum()}$.
            So `w` becomes ${w} - {signed(seen.sum())} = {w - seen.sum()}$.
            """,
    )


@question(25, "One epoch")
def calls_of_the_scheduler(draw: Draw) -> Ask:
    size, full, epochs = draw.pick(20, 40, 50, 100), draw.whole(3, 12), draw.whole(3, 8)
    N, inside = size * full + size // 2, draw.pick(True, True, False)
    batches = len(list(in_batches(np.zeros(N), size)))
    calls = sum(batches if inside else 1 for _ in range(epochs))
    wanted = epochs * (full + 1) if inside else epochs
    return Ask(
        f"A `DataLoader` gives all of {N} samples, in batches of at most {size}. The `scheduler` "
        "is a `CosineAnnealingLR`. With which `T_max` does the learning rate first reach 0 just as "
        f"this loop ends?\n\n```python\nfor epoch in range({epochs}):\n    for x, t in loader:\n"
        f"        train_step(x, t)\n{' ' * (8 if inside else 4)}scheduler.step()\n```",
        answer=calls,
        by_hand=wanted,
        mistakes={
            "Counts epochs, but the scheduler is called after every batch.": epochs,
            "Counts batches, but the scheduler is called once in an epoch.": epochs * batches,
            "Counts only the full batches, in place of the calls.": epochs * full,
            "Counts samples, in place of the calls.": epochs * N,
            "Counts the batches of one epoch.": batches,
        },
        working="`T_max` counts the calls of `scheduler.step()`. "
        + (
            f"There is one for each batch, and an epoch has {full} full batches and a short one: "
            rf"${epochs} \times {full + 1} = {wanted}$."
            if inside
            else "That line is outside the loop over the batches. So it runs once in each "
            f"epoch, and there are ${wanted}$ calls."
        ),
    )


@question(25, "Fine-tuning in PyTorch")
def what_fine_tuning_changes(draw: Draw) -> Ask:
    features, hidden = 100 * draw.wholes(1, 9, 2, repeats=False)
    C, K = draw.pick(9, 19), draw.whole(2, 8)
    head, old_head = K * (C + 1), 10 * (C + 1)
    freeze, replace = "net.features.requires_grad_(False)", f"net.head = nn.Linear({C}, {K})"
    create = "opt = torch.optim.SGD(net.parameters(), lr=0.1)"
    lines = draw.rng.permutation([freeze, replace, create]).tolist()
    parts, frozen = {"features": features, "hidden": hidden, "old": old_head}, set()
    held: set[str] = set()
    for line in lines:
        if line == freeze:
            frozen.add("features")
        elif line == replace:
            del parts["old"]
            parts["new"] = dl.Sequential([dl.Affine(C, K, rng=0)]).parameter_count
        else:
            held.update(parts)
    in_time, code = lines.index(replace) < lines.index(create), "\n".join(lines)
    wanted = hidden + head * in_time
    return Ask(
        f"A PyTorch network runs three parts in turn: `features` with {features} parameters, "
        f"`hidden` with {hidden}, and `head` with {old_head}. After these lines, you train it with "
        f"`opt`. How many of its parameters can change?\n\n```python\n{code}\n```",
        answer=sum(size for name, size in parts.items() if name in held - frozen),
        by_hand=wanted,
        mistakes={
            "Lets the optimizer find a head that was made after it.": hidden + head,
            "Leaves out the new head, which the optimizer holds.": hidden,
            "Takes the hidden part to be frozen too, and trains just the head.": head,
            "Lets the optimizer move frozen parameters, which have no gradient.": wanted + features,
            "Counts the old head, which is no longer in the network.": hidden + old_head,
        },
        working="`features` gets no gradients, whether it is frozen before or after `opt` is made. "
        + (
            rf"The new head, with ${K} \times {C} + {K} = {head}$ parameters, came before `opt`, "
            f"which holds it. With `hidden`, that makes ${hidden} + {head} = {wanted}$."
            if in_time
            else "The new head came after `opt`, which holds only the old one. That leaves "
            f"`hidden`, with ${wanted}$."
        ),
    )


@question(25, "The GPT in PyTorch")
def permute_then_transpose(draw: Draw) -> Ask:
    shape = tuple(draw.wholes(2, 9, 4, repeats=False).tolist())
    order = draw.pick((2, 0, 3, 1), (0, 2, 3, 1), (0, 3, 1, 2), (1, 3, 0, 2), (2, 0, 1, 3))
    i, j = sorted(draw.wholes(0, 3, 2, repeats=False).tolist())
    x, permuted = np.zeros(shape), [shape[axis] for axis in order]
    swapped = list(permuted)
    swapped[i], swapped[j] = permuted[j], permuted[i]
    backwards = x.transpose(np.argsort(order))
    return Ask(
        f"A PyTorch tensor `x` has the shape `{shape}`. What is the shape of "
        f"`x.permute{order}.transpose({i}, {j})`?",
        answer=f"`{x.transpose(order).swapaxes(i, j).shape}`",
        by_hand=f"`{tuple(swapped)}`",
        mistakes={
            "Reads permute's numbers as where each axis goes, not where it comes from.": (
                f"`{backwards.swapaxes(i, j).shape}`"
            ),
            "Reads transpose's numbers as an order that is already in place.": (
                f"`{tuple(permuted)}`"
            ),
            "Swaps the axes first, and permutes afterwards.": (
                f"`{x.swapaxes(i, j).transpose(order).shape}`"
            ),
            "Takes transpose to reverse all the axes.": f"`{tuple(permuted[::-1])}`",
        },
        working=f"""
            `permute` lists the old axes in their new order, counting from 0, which gives
            `{tuple(permuted)}`. Then `transpose` swaps axes {i} and {j} of that:
            `{tuple(swapped)}`.
            """,
    )


@question(25, "A checklist for a network that will not learn")
def reading_the_checks(draw: Draw) -> Ask:
    large, cut_off, mode, sound = verdicts = (
        "The inputs or the initial weights are too large",
        "The updates do not reach the weights",
        "A missing `eval()`, or overfitting",
        "Nothing: all these checks pass",
    )
    truth, K = draw.pick(*verdicts), draw.pick(3, 5, 10, 100, 1000, 5000)
    first = round(math.log(K) + (draw.whole(5, 8) if truth == large else 0.1), 1)
    memorized = first if truth == cut_off else draw.whole(1, 3) / 100
    train = first if truth == cut_off else draw.whole(2, 4) / 10
    val = train + (draw.whole(15, 25) / 10 if truth == mode else draw.pick(0, 0.02))
    guess = dl.softmax_cross_entropy(np.zeros((1, K)), [0])
    failed = [first > guess + 1, memorized > guess / 2, val > train + 1, True]
    return Ask(
        f"A classifier has {K} classes, and its loss is the mean cross-entropy, with natural logs. "
        f"Its first loss is {num(first)}. Trained for long on one batch of ten samples, it reaches "
        f"{num(memorized)}. After a full run, its training loss is {num(train)} and its validation "
        f"loss is {num(val)}. What should you suspect?",
        answer=verdicts[failed.index(True)],
        by_hand=truth,
        mistakes={
            "Finds fault with a first loss that is close to that of guessing.": large,
            "Doubts the updates, although the network memorizes a batch.": cut_off,
            "Sees a gap, although validation is about as good as training.": mode,
            "Misses a check that fails.": sound,
        },
        working=rf"""
            A guess has the loss $\log {K} \approx {num(guess, 1)}$, and the first loss is
            {"far above" if failed[0] else "close to"} that. The network
            {"cannot even memorize" if failed[1] else "can memorize"} one batch. Its validation loss
            is {"far above" if failed[2] else "close to"} its training loss. {truth}.
            """,
    )
