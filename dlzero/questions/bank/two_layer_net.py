"""Chapter 11's questions."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


@question(11, "The affine layer", vote=True)
def the_biases_gradient(draw: Draw) -> Ask:
    G = 2 * draw.wholes(-3, 5, 2, 2, zero=False, repeats=False)
    layer = dl.Affine(3, 2, rng=0)
    layer.forward(np.ones((2, 3)))
    layer.backward(G)
    return Ask(
        "The loss $E$ is the mean over a batch of 2 samples, one to a row. The gradient of $E$ at "
        f"an affine layer's outputs is ${num(G)}$. What is the gradient of $E$ for the layer's "
        "two biases?",
        answer=layer.grads["b"],
        by_hand=G[0] + G[1],
        mistakes={
            "Divides by the batch's size again. The loss has already done so.": G.mean(axis=0),
            "Adds along each sample's row, in place of down each neuron's column.": G.sum(axis=1),
            "Averages along each sample's row.": G.mean(axis=1),
        },
        working=rf"""
            Each bias is copied to every row, so its gradient is the sum down its column. The
            mean's $1/2$ is already in these numbers:
            ${num(G[0])} + {num(G[1])} = {num(G[0] + G[1])}$.
            """,
    )


@question(11, "The ReLU and Flatten layers")
def which_sign_opens_the_gate(draw: Draw) -> Ask:
    signs = draw.rng.permutation([[1, 1], [1, -1], [-1, 1], [-1, -1]]).T
    x, dout = signs * draw.wholes(2, 6, 2, 4)
    layer = dl.ReLU()
    layer.forward(x[None])
    passed = [g if value > 0 else 0 for value, g in zip(x, dout, strict=True)]
    return Ask(
        f"A ReLU layer's `forward` is given ${num(x)}$. Then its `backward` is given the upstream "
        f"gradient ${num(dout)}$. What does `backward` return?",
        answer=layer.backward(dout[None])[0],
        by_hand=passed,
        mistakes={
            "Applies ReLU to the gradient. It is the input's sign that counts.": dl.relu(dout),
            "Blocks negative gradients too, even where the gate is open.": dl.relu(passed),
            **draw.pick(
                {"Multiplies by ReLU's output, in place of its derivative.": dout * dl.relu(x)},
                {"Lets every gradient through, as Flatten would.": dout},
            ),
        },
        working=f"""
            The local derivative is 1 where the input was positive, and 0 elsewhere:
            ${num(x > 0)}$. Multiply the upstream gradient by it, entry by entry, to get
            ${num(passed)}$.
            """,
    )


@question(11, "The loss layer")
def one_row_of_the_first_gradient(draw: Draw) -> Ask | None:
    first, second = draw.wholes(1, 7, 2)
    if first + second > 9:
        return None
    tenths = np.array([first, second, 10 - first - second])
    N, t, y = draw.pick(2, 4, 5, 10), draw.whole(0, 2), tenths / 10
    loss, d = dl.SoftmaxWithLoss(), np.eye(3)[t]
    loss.forward(np.log(np.tile(y, (N, 1))), [t] * N)
    return Ask(
        f"A loss layer applies softmax, and returns the mean cross-entropy of a batch of {N} "
        f"samples. One sample gets the probabilities ${num(y)}$, and its true class is {t + 1}, "
        "counting from 1. The layer's `backward` returns the gradient of that mean for the logits. "
        "What is this sample's row in it?",
        answer=loss.backward()[0],
        by_hand=(y - d) / N,
        mistakes={
            "Gives the sample's own deltas. The loss layer must divide by the batch's size.": y - d,
            "Subtracts the wrong way round.": (d - y) / N,
            **draw.pick(
                {"Gives a gradient to the true class's logit alone.": d * (y - d) / N},
                {"Subtracts the wrong way round, and does not divide.": d - y},
            ),
        },
        working=rf"""
            The probabilities minus the one-hot target are ${num(y)} - {num(d)} = {num(y - d)}$.
            The loss is a mean, so divide by {N}, to get ${num((y - d) / N)}$.
            """,
    )


@question(11, "A common mistake: broadcasting the wrong shape")
def a_row_against_a_column(draw: Draw) -> Ask | None:
    N = draw.whole(4, 5)
    answers, labels = draw.wholes(0, 2, 2, N)
    pairs = [(np.sum(answers == k), np.sum(labels == k)) for k in range(3)]
    equal = sum(a * b for a, b in pairs)
    products = " + ".join(rf"{a} \times {b}" for a, b in pairs)
    if not equal:
        return None
    return Ask(
        f"""
        What does this print?

        ```python
        answers = np.array({answers.tolist()})
        labels = np.array({labels.tolist()}).reshape(-1, 1)
        print(np.mean(answers == labels))
        ```
        """,
        answer=np.mean(answers == labels.reshape(-1, 1)),
        by_hand=equal / N**2,
        mistakes={
            "Compares each answer with its own label only.": np.mean(answers == labels),
            "Expects NumPy to refuse the two shapes. It broadcasts them.": "An error message",
            "Expects exactly one in three. That needs equally common classes.": 1 / 3,
            "Divides by the number of samples, not by that of the comparisons.": equal / N,
        },
        working=rf"""
            The shapes `({N},)` and `({N}, 1)` broadcast to `({N}, {N})`, so every answer meets
            every label. For the classes 0, 1 and 2, the equal pairs number
            ${products} = {equal}$.
            The mean is ${equal} / {N**2} = {num(equal / N**2, 4)}$.
            """,
        places=4,
    )


@question(11, "Write your own layer")
def one_parameter_for_all(draw: Draw) -> Ask:
    x, g = draw.wholes(-3, 3, 2, zero=False, repeats=False), draw.wholes(-4, 4, 2, zero=False)
    alpha, terms = draw.whole(2, 4), g * x**2
    return Ask(
        r"A layer has one parameter, $\alpha$, and turns each input $x_j$ into "
        rf"$v_j = x_j + \alpha x_j^2$. With $\alpha = {alpha}$ it is given ${num(x)}$, and then "
        rf"the upstream gradient ${num(g)}$. What is $\partial E / \partial \alpha$?",
        answer=dl.numerical_gradient(lambda a: g @ (x + a * x**2), alpha),
        by_hand=terms.sum(),
        mistakes={
            "Uses the local derivative for the input, not that for the parameter.": (
                g @ (1 + 2 * alpha * x)
            ),
            "Leaves out the upstream gradient.": np.sum(x**2),
            "Averages over the parameter's uses, in place of adding.": terms.mean(),
            "Multiplies by the outputs, in place of their derivatives.": g @ (x + alpha * x**2),
        },
        working=rf"""
            The local derivative is $\partial v_j / \partial \alpha = x_j^2$. The parameter reaches
            both outputs, so multiply each by its upstream gradient, and add:
            ${g[0]} \times {x[0] ** 2} + {signed(g[1])} \times {x[1] ** 2} = {terms.sum()}$.
            """,
    )


@question(11, "The loss of an untrained classifier", vote=True)
def a_plateau_for_other_classes(draw: Draw) -> Ask:
    base, power = draw.pick((3, 2), (4, 2), (5, 2), (6, 2), (10, 2), (3, 3), (4, 3), (10, 3))
    old, new = draw.pick((base, base**power), (base**power, base))
    given, answer = (dl.SoftmaxWithLoss().forward(np.zeros((1, K)), [0]) for K in (old, new))
    ratio = power if new > old else 1 / power
    scaling = rf"\times {power}" if new > old else f"/ {power}"
    return Ask(
        f"A classifier with {old} classes and tiny initial weights starts with a cross-entropy of "
        f"about {num(given, 2)}. About where will such a classifier start with {new} classes?",
        answer=answer,
        by_hand=np.log(old) * ratio,
        mistakes={
            "Takes the loss to be proportional to the number of classes.": given * new / old,
            "Takes every untrained classifier to start at the same loss.": given,
            **draw.pick(
                {"Gives the probability of a wrong guess, in place of the loss.": 1 - 1 / new},
                {"Takes a power of the loss. A logarithm makes it a factor.": given**ratio},
            ),
        },
        working=rf"""
            The logits are nearly equal, so each of $K$ classes gets $1/K$, and the loss is
            $\log K$. Since ${base**power} = {base}^{power}$, it becomes
            $\log {new} = (\log {old}) {scaling} \approx {num(answer, 1)}$.
            """,
        places=1,
    )


@question(11, "The network does not know that it sees images")
def weights_for_shuffled_pixels(draw: Draw) -> Ask:
    w, order = draw.wholes(-5, 9, 4, zero=False, repeats=False), draw.rng.permutation(4)
    neuron = dl.Affine(4, 1, rng=0, dtype=float)
    neuron.params["W"][0] = w
    images = np.eye(4)
    return Ask(
        f"A neuron reads images of four pixels, with the weights ${num(w)}$. From now on, each "
        f"image `x` is replaced by `x[{order.tolist()}]` before the neuron sees it. Which weights "
        "give the same output as before, for every image?",
        answer=np.linalg.solve(images[:, order], neuron.forward(images)[:, 0]),
        by_hand=w[order],
        mistakes={
            "Leaves the weights in place, where they now meet other pixels.": w,
            "Moves the weights by the opposite shuffle.": w[np.argsort(order)],
            "Takes the neuron to need its pixels' neighbours. A sum has no order.": (
                "No weights can do that"
            ),
        },
        working=f"""
            A weighted sum is the same in any order, so each weight need only follow its pixel.
            Counting from 0, the pixels now come in the order ${num(order)}$, and their weights
            are ${num(w[order])}$.
            """,
    )
