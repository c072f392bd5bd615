"""Chapter 0's questions."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question


@question(0, "A first network: classifying flowers")
def best_on_new_images(draw: Draw) -> Ask:
    best, lead = draw.whole(80, 88), draw.whole(4, 6)
    low = best - draw.whole(4, 9)
    scores = np.array(
        [
            [100, best - draw.whole(13, 18)],
            [low + 1, low],
            [best + 11, best - 3],
            [best + lead, best],
        ]
    )
    options = [f"Training {train}%, test {test}%" for train, test in scores]
    return Ask(
        "Four networks learnt from the same training set. Each option gives one network's accuracy "
        "on that set, and on a large test set. Which network should you expect to do best on new "
        "images of the same kind?",
        answer=options[scores[:, 1].argmax()],
        by_hand=f"Training {best + lead}%, test {best}%",
        mistakes={
            "Trusts the training accuracy, which storing the examples can make perfect.": options[
                0
            ],
            "Picks the smallest gap, though that network is less often right.": options[1],
            "Averages the two figures, though only one comes from new images.": options[2],
        },
        working=f"""
            Only the test images were new to the networks, so only they tell us about other new
            images. The highest test accuracy is {best}%.
            """,
    )


@question(0, "Inside a neural network", vote=True)
def one_more_hidden_neuron(draw: Draw) -> Ask:
    inputs, hidden, classes = draw.whole(3, 9), draw.whole(10, 20), draw.whole(3, 9)
    old, new = (dl.MLP([inputs, size, classes]).parameter_count for size in (hidden, hidden + 1))
    gain = inputs + 1 + classes
    return Ask(
        f"An MLP has {inputs} inputs, one hidden layer of {hidden} neurons, and {classes} outputs. "
        "You add one hidden neuron. How many parameters does the network gain?",
        answer=new - old,
        by_hand=gain,
        mistakes={
            "Forgets the weights that lead from the new neuron to the outputs.": inputs + 1,
            **draw.pick(
                {"Forgets the new neuron's bias.": gain - 1},
                {"Gives each output a second bias.": gain + classes},
            ),
            **draw.pick(
                {"Counts the paths through the neuron, not its parameters.": inputs * classes},
                {"Joins the neuron to the other hidden neurons too.": gain + hidden},
                {"Counts the neuron itself as one parameter, and nothing else.": 1},
            ),
        },
        working=f"""
            The new neuron has a weight for each input, and a bias. Each output gains a weight
            from it. That makes ${inputs} + 1 + {classes} = {gain}$.
            """,
    )


@question(0, "Training: the loss and gradient descent")
def loss_of_two_flowers(draw: Draw) -> Ask | None:
    Y = (draw.rng.multinomial(7, [0.5, 0.3, 0.2], 2) + 1) / 10
    Y, labels = draw.rng.permuted(Y, axis=1), draw.wholes(0, 2, 2)
    given = Y[[0, 1], labels]
    if (given == Y.max(axis=1)).all():
        return None
    losses = -np.log(given)
    return Ask(
        rf"""
        A network gives one flower the probabilities ${num(Y[0])}$ for classes 0, 1 and 2, and its
        label is {labels[0]}. It gives a second flower ${num(Y[1])}$, and its label is {labels[1]}.
        The loss $E$ is a mean over the flowers, and uses the natural logarithm. What is $E$?
        """,
        answer=dl.cross_entropy(Y, labels),
        by_hand=(losses[0] + losses[1]) / 2,
        mistakes={
            "Scores the predicted class, in place of the true one.": -np.log(Y.max(axis=1)).mean(),
            **draw.pick(
                {"Adds the two penalties, and does not take their mean.": losses.sum()},
                {"Takes a penalty to be 1 minus the probability.": 1 - given.mean()},
            ),
            **draw.pick(
                {"Takes the log of the mean, not the mean of the logs.": -np.log(given.mean())},
                {"Adds a penalty for every class, not just the true one.": -np.log(Y).sum() / 2},
            ),
            "Uses logarithms to base 10.": -np.log10(given).mean(),
        },
        working=rf"""
            The true classes got ${num(given[0])}$ and ${num(given[1])}$. So
            $E = (-\log {num(given[0])} - \log {num(given[1])})/2
            \approx ({num(losses[0])} + {num(losses[1])})/2 \approx {num(losses.mean(), 2)}$.
            """,
        places=2,
    )


@question(0, "Training: the loss and gradient descent", vote=True)
def which_way_to_move(draw: Draw) -> Ask:
    w, slopes = draw.wholes(-5, 5, 2, 2, zero=False, repeats=False)
    layer = dl.Affine(2, 1, rng=0)
    layer.params["W"], layer.grads = w[None] * 1.0, {"W": slopes[None] * 1.0, "b": np.zeros(1)}
    dl.SGD(0.01).step([layer])

    def moves(changes: np.ndarray) -> str:
        first, second = np.where(changes > 0, "raises", "lowers")
        return f"It {first} $w_1$ and {second} $w_2$."

    return Ask(
        f"Two weights are $w_1 = {w[0]}$ and $w_2 = {w[1]}$. The derivative of the loss is "
        f"${slopes[0]}$ for $w_1$, and ${slopes[1]}$ for $w_2$. What does a small step of gradient "
        "descent do?",
        answer=moves(layer.params["W"][0] - w),
        by_hand=moves(-slopes),
        mistakes={
            "Moves both weights with their derivatives, which is uphill.": moves(slopes),
            "Moves $w_1$ with its derivative, which is uphill.": moves(slopes * [1, -1]),
            "Moves $w_2$ with its derivative, which is uphill.": moves(slopes * [-1, 1]),
        },
        working=f"""
            Each weight moves against its derivative, whatever the weight's own sign: down if the
            derivative is positive, and up if it is negative. Here the derivatives are
            ${slopes[0]}$ and ${slopes[1]}$. {moves(-slopes)}
            """,
    )


@question(0, "A common mistake: forgetting to shuffle")
def split_of_a_sorted_file(draw: Draw) -> Ask | None:
    counts = draw.wholes(2, 9, 3) * 10
    total, left = counts.sum(), draw.whole(1, 7) * 10
    if left >= counts[1]:
        return None
    cut = counts[0] + counts[1] - left
    labels = np.repeat([0, 1, 2], counts)
    share = left / (left + counts[2])
    return Ask(
        f"A file lists {counts[0]} roses, then {counts[1]} tulips, then {counts[2]} lilies. "
        f"Without shuffling, you train a network on the first {cut} rows, and test it on the rest. "
        "The three kinds are easy to tell apart. What test accuracy should you expect?",
        answer=100 * np.isin(labels[cut:], labels[:cut]).mean(),
        by_hand=100 * share,
        mistakes={
            **draw.pick(
                {"Expects the network to name a class that it has never met.": 100},
                {"Overlooks the tulips in the test set.": 0},
            ),
            "Scores the whole file, training rows and all.": 100 * (1 - counts[2] / total),
            "Expects a blind guess among three classes.": 100 / 3,
            "Gives the share of mistakes.": 100 * (1 - share),
        },
        working=rf"""
            The test set holds the last {left} tulips and all {counts[2]} lilies. The network has
            learnt tulips, and that the answer is never "lily". So it gets {left} of
            {left + counts[2]} right, or {num(100 * share, 0)}%.
            """,
        places=0,
        unit="%",
    )


@question(0, "A convolutional network for digits")
def times_that_an_image_is_seen(draw: Draw) -> Ask:
    batch, per_epoch, epochs = draw.pick(20, 50, 100), draw.pick(4, 5, 8, 10, 20), draw.whole(3, 30)
    images, steps = batch * per_epoch, per_epoch * epochs
    return Ask(
        f"A network is trained on {images} images, in batches of {batch}. It takes {steps} steps, "
        "in whole epochs. How many times does it see each image?",
        answer=np.bincount(np.arange(steps * batch) % images)[0],
        by_hand=steps * batch / images,
        mistakes={
            "Takes every step to look at all the images.": steps,
            "Gives the number of steps in one epoch.": per_epoch,
            **draw.pick(
                {"Takes every step to look at just one image.": steps / images},
                {"Counts all the images shown, not the showings of one.": steps * batch},
            ),
        },
        working=f"""
            An epoch shows each image once, and takes ${images}/{batch} = {per_epoch}$ steps.
            So there are ${steps}/{per_epoch} = {epochs}$ epochs.
            """,
    )


@question(0, "A convolutional network for digits")
def false_alarms(draw: Draw) -> Ask | None:
    nines = draw.pick(120, 180, 240, 300, 360, 600)
    recall, precision = (draw.pick(25, 40, 50, 60, 75, 80, 90) for _ in range(2))
    found, called = nines * recall / 100, nines * recall / precision
    if called % 1 or recall == precision:
        return None
    is_nine = np.arange(3000) < nines
    others_called = np.arange(np.sum(~is_nine))
    precisions = 100 * found / (found + others_called)
    return Ask(
        f"Of 3000 digits, {nines} are nines. For nines, a network has a recall of {recall}% and a "
        f"precision of {precision}%. How many of the other digits does it call nines?",
        answer=others_called[np.isclose(precisions, precision)][0],
        by_hand=called - found,
        mistakes={
            "Counts the nines that it misses.": nines - found,
            "Counts all that it calls nines, the real ones too.": called,
            **draw.pick(
                {"Swaps recall and precision.": nines * precision * (1 / recall - 0.01)},
                {"Takes precision for a share of the real nines.": nines * (1 - precision / 100)},
            ),
            "Takes precision for a share of the other digits.": (
                (3000 - nines) * (1 - precision / 100)
            ),
        },
        working=rf"""
            It finds ${num(recall / 100)} \times {nines} = {num(found)}$ nines. They are
            {precision}% of all that it calls nines, so it calls
            ${num(found)}/{num(precision / 100)} = {num(called)}$ digits nines. The false alarms are
            ${num(called)} - {num(found)} = {num(called - found)}$.
            """,
        places=0,
    )
