"""Chapter 18's questions."""

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question, signed


@question(18, "One neuron, by hand")
def the_first_input_and_a_shared_weight(draw: Draw) -> Ask:
    rise, v = draw.whole(2, 6), draw.pick(-2, -0.5, 0.2, 0.5, 3, 4)
    x = draw.wholes(-4, 4, 3)

    def gradient(inputs: np.ndarray) -> np.ndarray:
        weight, z = dl.Tensor(v), dl.Tensor(0)
        for entry in inputs:
            z = entry + weight * z
        return z.backward()[weight]

    return Ask(
        "A recurrent neuron with no activation function computes "
        f"$z^{{(p)}} = x^{{(p)}} + v z^{{(p-1)}}$, with $v = {v}$ and $z^{{(0)}} = 0$. The loss is "
        f"$E = z^{{(3)}}$. We add {rise} to the first input, $x^{{(1)}}$. By how much does "
        r"$\partial E / \partial v$ change?",
        answer=gradient(x + np.array([rise, 0, 0])) - gradient(x),
        by_hand=2 * v * rise,
        mistakes={
            "Counts only one use of the weight.": v * rise,
            "Gives every position the same delta.": (1 + v) * rise,
            "Gives the change of the loss, in place of its gradient's.": draw.pick(
                v**2 * rise, None
            ),
            "Takes the gradient to stay the same, because the deltas do.": 0,
        },
        working=rf"""
            The deltas at positions 3 and 2 are 1 and $v$. Each multiplies the state before it, and
            the uses add: $\partial E / \partial v = z^{{(2)}} + v z^{{(1)}}$. Now $z^{{(1)}}$
            changes by {rise}, and $z^{{(2)}}$ by ${rise} v = {num(v * rise)}$. So the change is
            ${num(v * rise)} + {signed(v)} \times {rise} = {num(2 * v * rise)}$.
            """,
    )


@question(18, "A whole layer", vote=True)
def parameters_of_a_layer(draw: Draw) -> Ask:
    inputs, J, P = draw.whole(2, 9), draw.pick(4, 5, 10, 20), draw.pick(10, 30, 50)
    count = J * (inputs + J + 1)
    too_large = {
        "Gives each position its own copy of every parameter.": P * count,
        "Gives each position its own weights from the input.": J * (P * inputs + J + 1),
        "Gives each position its own weights from the previous state.": J * (inputs + P * J + 1),
    }
    too_small = {
        "Feeds each neuron only its own previous state.": J * (inputs + 2),
        "Forgets the weights from the previous state.": J * (inputs + 1),
        "Forgets the biases.": J * (inputs + J),
    }
    return Ask(
        f"A plain recurrent layer has {J} neurons, each with one bias. It reads sequences of {P} "
        f"positions, with {inputs} inputs at each. How many parameters does it have?",
        answer=sum(array.size for array in dl.RNN(inputs, J, rng=draw.rng).params.values()),
        by_hand=count,
        mistakes=dict([*too_large.items()][: draw.whole(0, 3)]) | too_small,
        working=rf"""
            Each neuron has {inputs} weights from the input, {J} from the previous state, and a
            bias. All the positions share them, so there are
            ${J} \times ({inputs} + {J} + 1) = {count}$.
            """,
    )


@question(18, "A whole layer")
def the_next_pre_activations(draw: Draw) -> Ask:
    W, V = draw.wholes(-2, 2, 2, 2, zero=False), draw.wholes(-3, 3, 2, 2, repeats=False)
    z, x = draw.wholes(-8, 8, 2, zero=False) / 10, np.eye(2)[draw.whole(0, 1)]
    layer = dl.RNN(2, 2, rng=draw.rng, dtype=float)
    layer.W, layer.V = W, V
    new, past = W @ x, V @ z
    return Ask(
        "A plain recurrent layer of two tanh neurons has no biases. Its weights are "
        f"$W = {num(W)}$ from the input and $V = {num(V)}$ from the hidden state, with a row for "
        f"each receiving neuron. The hidden state is ${num(z)}$, and the next input is ${num(x)}$. "
        "What are the next pre-activations?",
        answer=np.arctanh(layer.forward(x[None, None], start=z[None])[0, 0]),
        by_hand=new + past,
        mistakes={
            "Feeds each neuron only its own previous state.": new + np.diag(V) * z,
            "Reads $V$ by columns, as the backward pass does.": new + V.T @ z,
            "Adds the state without its weights.": draw.pick(new + z, None),
            "Swaps the two matrices.": V @ x + W @ z,
        },
        working=rf"""
            The input brings $W \mathbf{{x}} = {num(new)}$, and the hidden state brings
            $V \mathbf{{z}} = {num(past)}$. The pre-activations are their sum, ${num(new + past)}$.
            """,
    )


@question(18, "Vanishing and exploding gradients")
def the_weight_behind_a_distant_delta(draw: Draw) -> Ask:
    z, back = draw.pick(0.4, 0.5, 0.6, 0.7, 0.8), draw.pick(2, 3)
    factor = draw.pick(0.2, 0.4, 0.5, 0.6, 0.8, 1.5, 2)
    total, slope = factor**back, 1 - z**2
    layer = dl.RNN(1, 1, rng=draw.rng, dtype=float)
    layer.W, layer.V = [[1]], [[1]]
    G = np.zeros_like(layer.forward(np.full((1, back + 1, 1), np.arctanh(z) - z), start=[[z]]))
    G[0, -1] = 1
    deltas = layer.backward(G).ravel()  # with v = 1. Each step back is proportional to v.
    return Ask(
        f"The inputs of a recurrent tanh neuron hold its state at {z} at every position. The loss "
        f"reads only the last state. The delta {back} positions before the last is {num(total)} "
        "times the last delta. What is the weight $v > 0$ from the previous state?",
        answer=(total * deltas[-1] / deltas[0]) ** (1 / back),
        by_hand=factor / slope,
        mistakes={
            "Forgets the derivative of tanh.": factor,
            "Takes the whole change to happen in one step.": total / slope,
            "Uses the sigmoid's derivative, in place of tanh's.": draw.pick(
                factor / (z * (1 - z)), None
            ),
            "Counts the derivative of tanh once, and not at every step.": (
                (total / slope) ** (1 / back)
            ),
        },
        working=rf"""
            Each step back multiplies the delta by $v (1 - {z}^2) = {num(slope)} v$. So
            $({num(slope)} v)^{back} = {num(total)}$, which gives ${num(slope)} v = {factor}$, and
            $v = {num(factor / slope, 2)}$.
            """,
        places=2,
    )


@question(18, "Gradient clipping", vote=True)
def two_clipped_steps(draw: Draw) -> Ask:
    limit, rate = draw.whole(3, 6), draw.pick(0.1, 0.2, 0.5)
    small, large = draw.whole(1, limit - 1), draw.pick(40, 60, 80, 100)
    layer, lengths = dl.Layer(), []
    for norm in (small, large):
        layer.params["w"], layer.grads["w"] = np.zeros(2), norm * np.array([0.6, -0.8])
        dl.SGD(rate, clip=limit).step([layer])
        lengths.append(np.linalg.norm(layer.params["w"]))
    return Ask(
        f"SGD has the learning rate {rate}, and clips the gradient's norm with the limit {limit}. "
        f"One gradient has the norm {small}, and the next {large}. How long are the two steps?",
        answer=lengths,
        by_hand=[rate * small, rate * limit],
        mistakes={
            "Scales every gradient to the limit, even a short one.": [rate * limit, rate * limit],
            "Clips the step, in place of the gradient.": [rate * small, min(rate * large, limit)],
            "Throws away a gradient that is too long.": draw.pick([rate * small, 0], None),
            "Forgets the learning rate.": [small, limit],
        },
        working=f"""
            The norm {small} is under the limit, and is left alone. The norm {large} is cut to
            {limit}. The learning rate multiplies both, which gives
            ${num([rate * small, rate * limit])}$.
            """,
    )


@question(18, "Gates and the GRU")
def through_both_gates(draw: Draw) -> Ask:
    a, reset = draw.pick(0.1, 0.2, 0.3, 0.7, 0.8, 0.9), draw.whole(0, 1)
    old, blind, seeing = draw.wholes(-8, 8, 3, zero=False, repeats=False) / 10
    layer = dl.GRU(1, 1, rng=draw.rng, dtype=float)
    layer.V = [[0], [0], [(np.arctanh(seeing) - np.arctanh(blind)) / old]]
    layer.params["b"] = np.array([np.log(a / (1 - a)), 40 if reset else -40, np.arctanh(blind)])
    c, other = (seeing, blind) if reset else (blind, seeing)
    new = a * old + (1 - a) * c
    return Ask(
        f"A GRU of one neuron has the old state ${num(old)}$. On this input, its candidate is "
        f"${num(seeing)}$ if it sees the old state, and ${num(blind)}$ if it sees 0 there. The "
        f"reset gate multiplies by {reset}. The update gate is {a}, where 1 would mean no change "
        "of state. What is the new state?",
        answer=layer.forward(np.zeros((1, 1, 1)), start=[[old]]).item(),
        by_hand=new,
        mistakes={
            "Takes the reset gate to erase the old state itself.": None if reset else (1 - a) * c,
            "Reads the reset gate the wrong way round.": a * old + (1 - a) * other,
            "Gives the update gate's share to the candidate.": (1 - a) * old + a * c,
            "Adds the whole candidate to what is kept.": a * old + c,
        },
        working=rf"""
            The candidate sees the old state times the reset gate, {reset}, so it is ${num(c)}$.
            The reset gate does not touch the direct path. The new state is
            ${a} \times {signed(old)} + {num(1 - a)} \times {signed(c)} = {num(new)}$.
            """,
    )


@question(18, "A character-level language model")
def the_guess_behind_a_perplexity(draw: Draw) -> Ask | None:
    perplexity = draw.pick(4, 5, 8, 10, 20)
    a, b = (draw.pick(2, 4, 5, 8, 10, 20, 25, 40, 50) for _ in range(2))
    third = a * b / perplexity**3
    if not 0.01 <= third < 1:
        return None
    y = 1 / np.array([a, b])
    known = 2 * dl.softmax_cross_entropy(np.log([y, 1 - y]).T, np.zeros(2, int))
    mistakes = {
        "Averages the probabilities, in place of their logarithms.": 3 / perplexity - y.sum(),
        "Averages the three perplexities, in place of the losses.": (
            1 / np.float64(3 * perplexity - a - b)
        ),
        "Takes the third probability to be 1 over the perplexity.": 1 / perplexity,
        "Divides the total loss by 2, in place of 3.": a * b / perplexity**2,
        "Adds the losses, and does not divide by their number.": a * b / perplexity,
        "Gives the product of all three probabilities.": 1 / perplexity**3,
    }
    return Ask(
        f"A language model has the perplexity {perplexity} on three characters of a text. It gave "
        f"the first two the probabilities {num(y[0])} and {num(y[1])}. What probability did it "
        "give the third?",
        answer=np.exp(known - 3 * np.log(perplexity)),
        by_hand=third,
        mistakes={words: value for words, value in mistakes.items() if 0.001 <= value <= 1},
        working=rf"""
            The mean loss is $\log {perplexity}$, so the three losses add up to
            $\log {perplexity}^3$, and the three probabilities multiply to $1 / {perplexity**3}$.
            The first two multiply to $1 / {a * b}$. To three places, the third is
            ${a * b} / {perplexity**3} = {num(third)}$.
            """,
    )
