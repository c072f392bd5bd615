"""Chapter 16's questions."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed

STANDARD = np.array([-1.5, -0.5, 0, 0.5, 1.5])  # the mean is 0 and the variance 1


def _neuron(gamma: float, beta: float) -> dl.BatchNorm:
    """Batch norm for one neuron, without ε."""
    layer = dl.BatchNorm(1, dtype=float)
    layer.TINY = 0
    layer.params = {"gamma": np.array([gamma], float), "beta": np.array([beta], float)}
    return layer


@question(16, "The batch normalization layer", vote=True)
def the_statistics_that_come_out(draw: Draw) -> Ask:
    mean, sd, gamma, beta = draw.wholes(2, 7, 4, repeats=False)
    v = _neuron(gamma, beta).forward(mean + sd * STANDARD[:, None], training=True)
    return Ask(
        f"In training, a neuron's values over a batch have the mean {mean} and the standard "
        rf"deviation {sd}. Batch norm has $\gamma = {gamma}$ and $\beta = {beta}$. What are its "
        r"outputs' (mean, standard deviation)? Ignore $\varepsilon$.",
        answer=[v.mean(), v.std()],
        by_hand=[beta, gamma],
        mistakes={
            "Stops after standardizing, before the scale and the shift.": [0, 1],
            "Scales and shifts without standardizing first.": [gamma * mean + beta, gamma * sd],
            "Gives the variance, in place of the standard deviation.": draw.pick(
                [beta, gamma**2], None
            ),
            "Takes the scale and the shift to restore the old statistics.": [mean, sd],
        },
        working=rf"""
            Standardizing gives $\hat{{x}}$ the mean 0 and the standard deviation 1, whatever they
            were before. The scale {gamma} makes the standard deviation {gamma}, and the shift then
            makes the mean {beta}. That gives ${num([beta, gamma])}$.
            """,
    )


@question(16, "The batch normalization layer")
def changing_the_layer_before(draw: Draw) -> Ask:
    gamma, beta = draw.pick(2, 4, 6), draw.whole(-5, 5, zero=False)
    factor, shift, n = draw.pick(-3, -2, 2, 3), draw.whole(1, 5), draw.pick(0, 1, 3, 4)
    x_hat = STANDARD[n]
    old, new = gamma * x_hat + beta, gamma * np.sign(factor) * x_hat + beta
    x = factor * (3 + 2 * STANDARD) + shift
    effect = "changes the sign of" if factor < 0 else "does not change"
    return Ask(
        rf"In training, batch norm with $\gamma = {gamma}$ and $\beta = {beta}$ gives one sample "
        f"the output ${num(old)}$. We multiply batch norm's input for every sample of the batch by "
        rf"${factor}$, and then add {shift}. What is that sample's output now? Ignore "
        r"$\varepsilon$.",
        answer=_neuron(gamma, beta).forward(x[:, None], training=True)[n, 0],
        by_hand=new,
        mistakes={
            "Takes standardizing to undo a change of sign too.": old,
            "Applies the change to the output, as if the layer did nothing.": factor * old + shift,
            "Forgets that the standard deviation follows the inputs.": factor * gamma * x_hat
            + beta,
            "Lets the added number through, though it moves the mean too.": new + shift,
        },
        working=rf"""
            The sample had $\hat{{x}} = ({num(old)} - {signed(beta)}) / {gamma} = {num(x_hat)}$.
            Standardizing removes the added {shift} and the size of the factor, so the factor
            ${factor}$ {effect} $\hat{{x}}$. The output is
            ${gamma} \times {signed(np.sign(factor) * x_hat)} + {signed(beta)} = {num(new)}$.
            """,
    )


@question(16, "The backward pass as a formula")
def the_scales_gradient_from_the_outputs(draw: Draw) -> Ask:
    gamma, beta = draw.pick(2, 4, 6), draw.whole(-4, 4, zero=False)
    x_hat, g = draw.rng.permutation(STANDARD), draw.wholes(-3, 3, 5)
    layer = _neuron(gamma, beta)
    v = layer.forward(3 + 2 * x_hat[:, None], training=True)[:, 0]
    layer.backward(g[:, None])
    terms = " + ".join(signed(term) for term in g * x_hat)
    return Ask(
        rf"Batch norm with $\gamma = {gamma}$ and $\beta = {beta}$ gives one neuron the outputs "
        f"${num(v)}$ over a training batch of five. The gradients of the batch's loss $E$ for "
        rf"these outputs are ${num(g)}$. What is $\partial E / \partial \gamma$?",
        answer=layer.grads["gamma"][0],
        by_hand=g @ (v - beta) / gamma,
        mistakes={
            "Multiplies by the outputs, in place of the standardized values.": g @ v,
            "Gives the gradient of the shift.": g.sum(),
            "Takes the mean over the batch, in place of the sum.": draw.pick(g @ x_hat / 5, None),
            "Takes the shift off the outputs, but not the scale.": g @ (v - beta),
        },
        working=rf"""
            The scale multiplies $\hat{{x}}_n = (v_n - \beta) / \gamma$, which are ${num(x_hat)}$.
            It collects each of these times its arriving gradient: ${terms} = {num(g @ x_hat)}$.
            """,
    )


@question(16, "What the formula means", vote=True)
def the_missing_gradient(draw: Draw) -> Ask | None:
    known, total = draw.wholes(-6, 6, 3, zero=False), draw.whole(-9, 9, zero=False)
    if not known.sum():
        return None
    gaps = np.append(known, -known.sum())
    x = draw.rng.normal(size=4)
    x -= gaps * (x @ gaps) / (gaps @ gaps)  # a batch for which these are the gaps from the line
    layer = _neuron(x.std(), 0)
    layer.forward(x[:, None], training=True)
    return Ask(
        "Batch norm trains on a batch of four. The gradients that arrive for one neuron add up to "
        f"${total}$. For the first three samples it passes back ${num(known)}$. What does it pass "
        "back for the fourth?",
        answer=layer.backward(gaps[:, None] + total / 4)[3, 0],
        by_hand=-known.sum(),
        mistakes={
            "Takes the layer to keep the sum of the gradients.": total - known.sum(),
            "Gives the sum of the other three, which the fourth must cancel.": known.sum(),
            "Passes back the mean of the gradients that arrive.": draw.pick(total / 4, None),
            r"Passes back what belongs to the shift $\beta$.": total,
        },
        working=f"""
            Raising all four inputs alike changes no output, so the gradients that go back add up
            to 0, whatever arrives. The first three add up to ${known.sum()}$, so the fourth is
            ${-known.sum()}$.
            """,
    )


@question(16, "Training mode and prediction mode")
def predicting_for_two_samples(draw: Draw) -> Ask:
    x, mean = draw.wholes(0, 12, 2, repeats=False), draw.whole(2, 9)
    sd, gamma, beta = draw.pick(2, 4, 5), draw.whole(2, 6), draw.whole(-3, 3, zero=False)
    layer = _neuron(gamma, beta)
    layer.state.update(mean=np.array([mean], float), var=np.array([sd**2], float))
    x_hat = (x[0] - mean) / sd
    return Ask(
        rf"One neuron of a trained batch norm layer has $\gamma = {gamma}$, $\beta = {beta}$, the "
        f"running mean {mean} and the running variance {sd**2}. To predict, we give it a batch of "
        rf"two, ${num(x)}$. What is the first output? Ignore $\varepsilon$.",
        answer=layer.forward(x[:, None])[0, 0],
        by_hand=gamma * x_hat + beta,
        mistakes={
            "Uses the batch's own statistics, as in training.": gamma * np.sign(x[0] - x[1]) + beta,
            "Divides by the variance, in place of its root.": gamma * x_hat / sd + beta,
            "Takes the layer to do nothing in prediction, like dropout.": draw.pick(x[0], None),
            "Forgets the scale and the shift.": x_hat,
        },
        working=rf"""
            In prediction the layer uses the running statistics, and the other sample plays no
            part. The output is ${gamma} \times ({x[0]} - {mean}) / \sqrt{{{sd**2}}}
            + {signed(beta)} = {num(gamma * x_hat + beta)}$.
            """,
    )


@question(16, "Batch normalization for images")
def counts_after_a_convolution(draw: Draw) -> Ask:
    B, C, side = draw.pick(10, 20, 50), draw.pick(3, 6, 8, 16), draw.pick(4, 5, 7)
    layer = dl.BatchNorm(C)
    layer.forward(np.ones((B, C, side, side)), training=True)
    area = side**2
    return Ask(
        f"A convolution gives a batch of shape `({B}, {C}, {side}, {side})`: samples, channels, "
        "rows, columns. Batch norm follows it. How many parameters does batch norm learn by "
        "gradient descent, and how many values go into each of its means? Answer as (parameters, "
        "values).",
        answer=[sum(array.size for array in layer.params.values()), layer.state["count"]],
        by_hand=[2 * C, B * area],
        mistakes={
            "Treats each position as a neuron of its own.": [2 * C * area, B],
            "Gives each image its own means.": draw.pick([2 * C, area], None),
            "Counts the running mean and variance as learnt parameters.": [4 * C, B * area],
            "Averages over the samples alone, though the positions share parameters.": [2 * C, B],
        },
        working=rf"""
            Each channel has one $\gamma$ and one $\beta$, which makes $2 \times {C}$. Its mean is
            taken over the samples and the positions, ${B} \times {side} \times {side}$ values.
            That gives ${num([2 * C, B * area])}$.
            """,
    )


@question(16, "Layer normalization")
def along_a_row(draw: Draw) -> Ask | None:
    mean, sd = draw.whole(6, 9), draw.pick(2, 4)
    X = np.array([mean + sd * draw.rng.permutation(STANDARD), draw.wholes(0, 12, 5)])
    x = X[0, 0]
    if x in (mean, X[1, 0]):
        return None
    return Ask(
        rf"The batch ${num(X)}$ has one sample to a row. Layer normalization has every "
        r"$\gamma = 1$ and $\beta = 0$. What does it make of the top left entry? Ignore "
        r"$\varepsilon$. A variance is the mean of the squared deviations.",
        answer=dl.LayerNorm(5, dtype=float).forward(X)[0, 0],
        by_hand=(x - mean) / sd,
        mistakes={
            "Standardizes the column, as batch norm does.": np.sign(x - X[1, 0]),
            "Divides by the variance, in place of its root.": (x - mean) / sd**2,
            "Subtracts the mean, but does not divide.": draw.pick(x - mean, None),
            "Uses the statistics of the whole batch.": (x - X.mean()) / X.std(),
        },
        working=rf"""
            Each sample is standardized by its own statistics. The first row has the mean {mean},
            and the deviations ${num(X[0] - mean)}$, whose mean square is {sd**2}. So the entry
            becomes $({num(x)} - {mean}) / \sqrt{{{sd**2}}} = {num((x - mean) / sd)}$.
            """,
    )
