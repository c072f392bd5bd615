"""Chapter 23's questions."""

import numpy as np

import dlzero as dl
from dlzero.diffusion import NOISE, SIGNAL, STEPS, step_back
from dlzero.questions import Ask, Draw, num, question, signed

ROUND_STEPS = {10: (0.8, 0.6), 20: (0.6, 0.8), 36: (0.28, 0.96)}  # a and s


def _best_guess(targets: np.ndarray) -> float:
    """Where the squared error is least. Its curvature is 1, so one step from 0 arrives there."""
    loss = dl.SquaredError()
    loss.forward(np.zeros((len(targets), 1)), targets)
    return -loss.backward().sum()


@question(23, "Squared error predicts the mean", vote=True)
def one_input_many_targets(draw: Draw) -> Ask | None:
    common, rare, other = draw.wholes(0, 12, 3, repeats=False)
    targets = draw.rng.permutation([common, common, common, rare])
    if targets.sum() % 2:
        return None
    return Ask(
        f"Four samples have the input A, and the targets {', '.join(map(str, targets))}. Four have "
        f"the input B, and the target {other}. A network also gets a fresh random number each "
        "time. Trained to the least squared error, what does it output for A?",
        answer=_best_guess(targets),
        by_hand=(3 * common + rare) / 4,
        mistakes={
            "Expects variety from a random number that says nothing of the target.": (
                f"${common}$ or ${rare}$, at random"
            ),
            "Gives the commonest target, in place of the mean.": common,
            "Averages over both inputs, in place of A alone.": (targets.mean() + other) / 2,
            "Counts each different target once.": (common + rare) / 2,
        },
        working=rf"""
            The random number says nothing about the target, so it cannot help. The best output is
            the mean of the targets that go with A:
            $(3 \times {common} + {rare}) / 4 = {num(targets.mean())}$.
            """,
    )


@question(23, "Two Gaussian noises add up to one")
def a_noise_used_twice(draw: Draw) -> Ask | None:
    both, c, s = draw.pick((3, 4, 5), (4, 3, 5), (6, 8, 10), (8, 6, 10), (5, 12, 13), (12, 5, 13))
    b = draw.whole(2, 14)
    if abs(both - b) < 2:
        return None
    e = both - b
    last = f"{'+' if e > 0 else '-'} {abs(e)}"
    xi_1, xi_2 = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])  # independent, and of variance 1
    return Ask(
        f"""
        What is `x.std()`, to the nearest whole number?

        ```python
        xi_1 = rng.standard_normal(10**6)
        xi_2 = rng.standard_normal(10**6)
        x = {b} * xi_1 - {c} * xi_2 {last} * xi_1
        ```
        """,
        answer=np.std(b * xi_1 - c * xi_2 + e * xi_1),
        by_hand=s,
        mistakes={
            "Treats the two uses of one noise as independent.": round(np.sqrt(b**2 + c**2 + e**2)),
            "Adds the two noises' standard deviations, in place of their variances.": both + c,
            "Lets independent noises partly cancel.": draw.pick(abs(both - c), None),
            "Gives the variance.": s**2,
        },
        working=rf"""
            The first and last terms hold the same noise, so their factors combine:
            ${b} {last} = {both}$. The two noises are independent, so their variances add, whatever
            the signs. The standard deviation is $\sqrt{{{both}^2 + {c}^2}} = {s}$.
            """,
    )


@question(23, "Jumping to any step: the closed form")
def noise_between_two_steps(draw: Draw) -> Ask:
    early, late = sorted(5 * draw.wholes(1, 9, 2, repeats=False))
    a, b = 1 - early / STEPS, 1 - late / STEPS
    s = np.sqrt(1 - (b / a) ** 2)
    return Ask(
        r"In the forward process, $x_t = a_t x_0 + s_t \xi$, where $a_t^2 + s_t^2 = 1$ and the "
        rf"noise $\xi$ has variance 1. A schedule has $a_{{{early}}} = {num(a)}$ and "
        rf"$a_{{{late}}} = {num(b)}$. To go from $x_{{{early}}}$ to $x_{{{late}}}$ in one jump, we "
        "shrink the pixel and add fresh noise. What standard deviation must that noise have?",
        answer=np.sqrt(NOISE[late] ** 2 - (SIGNAL[late] / SIGNAL[early] * NOISE[early]) ** 2),
        by_hand=s,
        mistakes={
            "Adds as much noise as a clean pixel would need.": NOISE[late],
            "Gives the factor that shrinks the pixel.": draw.pick(b / a, None),
            "Subtracts one standard deviation from the other.": NOISE[late] - NOISE[early],
            "Forgets that the old noise shrinks with the pixel.": np.sqrt(a**2 - b**2),
            "Gives the variance.": s**2,
            "Takes the shrinking factor for a share of the variance.": np.sqrt(1 - b / a),
        },
        places=2,
        working=rf"""
            The image's factor must go from {num(a)} to {num(b)}, so we multiply the pixel by
            ${num(b)} / {num(a)}$. That keeps the share $({num(b)} / {num(a)})^2$ of a variance of
            1, and the fresh noise supplies the rest: $\sqrt{{1 - ({num(b)} / {num(a)})^2}}$, which
            to two places is ${num(s, 2)}$.
            """,
    )


@question(23, "The denoising loss")
def a_pixel_that_says_nothing(draw: Draw) -> Ask:
    ink, (a, s) = draw.pick(10, 20, 30, 35, 40, 60, 65, 70, 80, 90), ROUND_STEPS[draw.pick(10, 20)]
    p, clean = ink / 100, np.array([1, -1])
    weights = dl.softmax(np.log([p, 1 - p]) - ((0 - a * clean) / s) ** 2 / 2)
    return Ask(
        rf"A clean pixel $x_0$ is $1$ in {ink}% of images, and $-1$ in the rest. It is noised to "
        rf"$x_t = {a} x_0 + {s} \xi$, where $\xi$ is Gaussian with mean 0 and variance 1. A "
        "denoiser sees only this pixel, and finds $x_t = 0$. Which estimate of $x_0$ has the least "
        "expected squared error?",
        answer=weights @ clean,
        by_hand=2 * p - 1,
        mistakes={
            "Ignores how common the two clean values are.": 0,
            "Gives the likelier value, in place of the mean.": draw.pick(np.sign(2 * p - 1), None),
            "Gives the probability that the pixel is 1.": p,
            "Gives the mean of the noisy pixel, in place of the clean one.": a * (2 * p - 1),
        },
        working=rf"""
            To reach 0, the value $1$ needs the noise $-{a} / {s}$, and $-1$ needs ${a} / {s}$.
            These are equally likely, so the two values keep their weights. The conditional mean is
            ${num(p)} \times 1 + {num(1 - p)} \times (-1) = {num(2 * p - 1)}$.
            """,
    )


@question(23, "Sampling: from noise to a digit")
def a_denoiser_that_never_changes(draw: Draw) -> Ask:
    t, start = draw.pick(10, 20, 36), draw.whole(-4, 4, zero=False) / 2
    (a, s), c = ROUND_STEPS[t], draw.pick(-1, -0.5, 0.5, 1)
    x = np.array([start])
    for step in range(STEPS, t, -1):
        x = step_back(x, step, np.array([c]))
    return Ask(
        r"A noisy pixel is $x_t = a_t x_0 + s_t \xi$, with $a_{50} = 0$ and $s_{50} = 1$. The "
        rf"sampler, which adds no fresh noise, starts from $x_{{50}} = {num(start)}$ and goes back "
        f"one step at a time. A faulty denoiser estimates the clean pixel as ${c}$ at every step. "
        f"What is the pixel at step {t}, where $a_{{{t}}} = {a}$ and $s_{{{t}}} = {s}$?",
        answer=x[0],
        by_hand=a * c + s * start,
        mistakes={
            "Jumps straight to the estimate.": c,
            "Does not put the estimated noise back.": a * c,
            "Swaps the factors of the image and the noise.": s * c + a * start,
            "Makes the two factors add up to 1, in place of their squares.": (
                a * c + (1 - a) * start
            ),
        },
        working=rf"""
            At step 50 the pixel is all noise, so $\hat{{\xi}} = {num(start)}$. Each step mixes that
            with the same estimate, so the next step finds the same $\hat{{\xi}}$ left over. Hence
            $x_{{{t}}} = {a} \times {signed(c)} + {s} \times {signed(start)}
            = {num(a * c + s * start)}$.
            """,
    )


@question(23, "Classifier-free guidance", vote=True)
def back_from_guidance(draw: Draw) -> Ask | None:
    none, effect, gamma = draw.whole(-6, 6), draw.whole(-3, 3, zero=False), draw.whole(2, 4)
    plain, guided = (none + effect) / 10, (none + gamma * effect) / 10
    if abs(guided) >= 1:
        return None
    gap = guided - plain
    return Ask(
        r"In classifier-free guidance, the scale $\gamma = 1$ gives the plain estimate with the "
        f"label. For one pixel that is ${num(plain)}$. From the same noisy image, "
        rf"$\gamma = {gamma}$ gives ${num(guided)}$. What is the estimate with the label hidden?",
        answer=np.polyval(np.polyfit([1, gamma], [plain, guided], 1), 0),
        by_hand=none / 10,
        mistakes={
            "Takes the label to have no effect until the scale passes 1.": plain,
            "Takes guidance to multiply the whole estimate, so that nothing is left at 0.": 0,
            "Gives the effect of the label, in place of the estimate without it.": effect / 10,
            "Divides the gap by the scale, in place of the rise in the scale.": plain - gap / gamma,
            "Adds the label's effect, in place of taking it away.": plain + effect / 10,
        },
        places=2,
        working=rf"""
            Each unit of $\gamma$ adds the label's effect once more, so that effect is
            $({num(guided)} - {signed(plain)}) / ({gamma} - 1) = {num(effect / 10)}$. Hiding the
            label is $\gamma = 0$, which gives
            ${num(plain)} - {signed(effect / 10)} = {num(none / 10)}$.
            """,
    )


@question(23, "Evaluating a generative model")
def judging_the_samples(draw: Draw) -> Ask:
    labels, alike, copies, sound = verdicts = (
        "It often draws the wrong digit",
        "Its samples of a digit are too alike",
        "It copies its training images",
        "It has no fault that they can show",
    )
    truth, real = draw.pick(*verdicts), draw.whole(45, 55) / 10
    right = draw.whole(40, 65) if truth == labels else draw.whole(97, 99)
    variety = draw.whole(15, 35) if truth == alike else draw.whole(93, 99)
    to_test = real - draw.whole(0 if truth == copies else 6, 12) / 10
    to_train = draw.whole(2, 9) / 10 if truth == copies else to_test + draw.whole(-1, 1) / 10
    failed = [right < 90, variety < 80, to_train < to_test / 2, True]
    return Ask(
        f"A classifier reads 99% of real test digits rightly, and {right}% of a model's samples. "
        f"The samples of one digit vary {variety}% as much as real ones. The samples' median "
        f"distance to the nearest of the 10,000 training images is {num(to_train)}, and to the "
        f"nearest of 10,000 test images {num(to_test)}. Real test digits' median distance to the "
        f"nearest training image is {num(real)}. What do these figures show about the model?",
        answer=verdicts[failed.index(True)],
        by_hand=truth,
        mistakes={
            "Finds fault with an accuracy that is close to that of real digits.": labels,
            "Finds fault with a variety that is close to that of real digits.": alike,
            "Sees copying, though the samples are about as close to unseen images.": copies,
            "Misses a figure that is far from that of real digits.": sound,
        },
        working=f"""
            The accuracy, {right}%, is {"far below" if failed[0] else "close to"} that of real
            digits, and the variety, {variety}%, is {"far below" if failed[1] else "close to"} 100%.
            The samples are {"far closer" if failed[2] else "about as close"} to the training images
            {"than" if failed[2] else "as"} to unseen ones: {num(to_train)} against {num(to_test)}.
            {truth}.
            """,
    )
