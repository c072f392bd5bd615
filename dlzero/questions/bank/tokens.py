"""Chapter 20's questions."""

from collections.abc import Iterable

import numpy as np

import dlzero as dl
from dlzero.questions import Ask, Draw, num, question
from dlzero.sampling import next_token_probabilities
from dlzero.tokenizers import BYTES


def _tokenizer(pairs: Iterable[str]) -> dl.BytePairTokenizer:
    merges = [(left.encode(), right.encode()) for left, right in map(tuple, pairs)]
    return dl.BytePairTokenizer([*BYTES, *map(b"".join, merges)], merges)


@question(20, "Three merges by hand")
def merges_that_compete(draw: Draw) -> Ask | None:
    word = draw.pick("planet", "stream", "number", "weight", "layers", "tokens")
    starts = draw.wholes(0, 4, 4, repeats=False)
    tokenizer = _tokenizer(word[n : n + 2] for n in starts)

    def cut(order: Iterable[int], compete: bool = True) -> str:
        joined: set[int] = set()
        for n in order:
            if not (compete and {n - 1, n + 1} & joined):
                joined.add(n)
        return "`" + "".join(c + " " * (n not in joined) for n, c in enumerate(word)).strip() + "`"

    if cut(starts) == cut(sorted(starts)):  # the order of the list must matter
        return None
    merges = ", ".join(f"`{word[n]} {word[n + 1]}`" for n in starts)
    stages = ", then ".join(dict.fromkeys(cut(starts[:count]) for count in range(1, 5)))
    return Ask(
        f"A byte-pair tokenizer has learnt only four merges, in this order: {merges}. "
        f"Into which tokens does it cut the word `{word}`?",
        answer="`" + " ".join(tokenizer.decode([m]) for m in tokenizer.encode(word)) + "`",
        by_hand=cut(starts),
        mistakes={
            "Merges from left to right, and ignores the order of the list.": cut(sorted(starts)),
            "Applies the newest merge first.": cut(starts[::-1]),
            "Merges a letter that is already part of a longer token.": cut(starts, compete=False),
            "Stops after the first merge.": cut(starts[:1]),
        },
        working=f"""
            Apply the merges in the order of the list. A merge joins two whole tokens, so it does
            nothing once one of its letters is inside a longer token.
            The word becomes {stages}.
            """,
    )


@question(20, "Start from bytes")
def a_script_never_seen(draw: Draw) -> Ask:
    seen, count, length = draw.whole(60, 90), draw.pick(100, 200, 300), draw.whole(4, 12)
    language, letter = draw.pick(("Greek", "λ"), ("Russian", "ж"), ("Japanese", "本"))
    size = len(letter.encode())
    tokenizer = _tokenizer(chr(97 + n // 26) + chr(97 + n % 26) for n in range(count))

    def option(vocabulary: int, tokens: int) -> str:
        return f"A vocabulary of {vocabulary}, and {tokens} tokens for the word"

    return Ask(
        f"A byte-level byte-pair tokenizer, with no special tokens, learns {count} merges from an "
        f"English text that has {seen} different characters, each of one byte. It then encodes a "
        f"{language} word of {length} characters, each of {size} bytes, none of which was in that "
        "text. How large is the vocabulary, and how many tokens does the word take?",
        answer=option(len(tokenizer), len(tokenizer.encode(letter * length))),
        by_hand=option(256 + count, size * length),
        mistakes={
            "Starts from the text's characters, in place of all 256 bytes.": (
                option(seen + count, size * length)
            ),
            "Gives each new character one token, in place of one for each byte.": (
                option(256 + count, length)
            ),
            "Counts characters in place of bytes, both times.": option(seen + count, length),
        },
        working=rf"""
            Every byte is a token, and each merge adds one: $256 + {count} = {256 + count}$.
            No merge holds the word's bytes, so each stays a token of its own:
            ${length} \times {size} = {size * length}$.
            """,
    )


@question(20, "An embedding is a row of a table")
def shape_of_a_look_up(draw: Draw) -> Ask:
    N, P = draw.wholes(2, 9, 2, repeats=False).tolist()
    M, C = draw.pick(50, 80, 100), draw.pick(12, 16, 32)
    Z = dl.Embedding(M, C, rng=draw.rng).forward(draw.wholes(0, M - 1, N, P))
    return Ask(
        f"An embedding table `W` has the shape `{M, C}`. The array `ids` holds token numbers, and "
        f"has the shape `{N, P}`. What is the shape of `W[ids]`?",
        answer=f"`{Z.shape}`",
        by_hand=f"`{N, P, C}`",
        mistakes={
            "Gives the shape of the one-hot rows, before the product with W.": f"`{N, P, M}`",
            "Gives each text one vector, in place of one for each position.": f"`{N, C}`",
            "Takes each id to pick one number, in place of a row.": f"`{N, P}`",
            "Gives each position a copy of the whole table.": f"`{N, P, M, C}`",
        },
        working=f"""
            The table has a row of {C} numbers for each of {M} tokens. Each id is replaced by its
            row, so the shape of `ids` gains one axis: `{N, P, C}`.
            """,
    )


@question(20, "The gradient of an embedding", vote=True)
def entries_that_learn(draw: Draw) -> Ask | None:
    M, C, ids = draw.pick(20, 50, 100), draw.pick(4, 5, 10), draw.wholes(1, 6, draw.whole(5, 7))
    used = len(set(ids))
    if used in (1, len(ids)):
        return None
    layer = dl.Embedding(M, C, rng=draw.rng)
    layer.backward(np.ones_like(layer.forward(ids)))
    too_large = {
        "Gives a repeated token a new row at each use.": len(ids) * C,
        "Gives a gradient to tokens that are not in the batch.": M * C,
    }
    too_small = {
        "Counts rows, in place of entries.": used,
        "Counts the positions, in place of the table's entries.": len(ids),
        "Counts only the last token's row.": C,
    }
    return Ask(
        f"An embedding table has {M} tokens and a width of {C}, and is used only at the input. "
        f"A batch holds the ids `{ids.tolist()}`. At most how many of the table's entries get a "
        "gradient that is not 0?",
        answer=np.count_nonzero(layer.grads["W"]),
        by_hand=used * C,
        mistakes=dict([*too_large.items()][: draw.whole(0, 2)]) | too_small,
        working=rf"""
            Only a row that was looked up gets a gradient, and all uses of a token add into its one
            row. The batch has {used} different tokens:
            ${used} \times {C} = {used * C}$.
            """,
    )


@question(20, "The loss and the perplexity", vote=True)
def perplexity_of_two_halves(draw: Draw) -> Ask | None:
    factor, (a, b) = draw.pick(1, 2), sorted(draw.wholes(2, 10, 2, repeats=False))
    if b < 2 * a:  # the different means would lie too close together
        return None
    first, second, whole = factor * a**2, factor * b**2, factor * a * b
    q = 1 / np.array([first, second])
    too_large = {
        "Averages the perplexities, in place of the losses.": (first + second) / 2,
        "Adds the two losses, and does not halve the sum.": first * second,
        "Adds the two perplexities.": first + second,
    }
    too_small = {
        "Averages the probabilities, in place of their logarithms.": round(1 / q.mean()),
        "Gives the loss, in place of the perplexity.": round(np.log(whole)),
    }
    return Ask(
        f"A language model has a perplexity of {first} on the first half of a text's tokens, and "
        f"of {second} on the second half. What is its perplexity on the whole text?",
        answer=np.exp(dl.cross_entropy(np.column_stack([q, 1 - q]), np.zeros(2, int))),
        by_hand=whole,
        mistakes=dict([*too_large.items()][: draw.whole(1, 3)]) | too_small,
        places=1,
        working=rf"""
            The perplexity is $e^E$, and it is the loss $E$ that is a mean over the tokens:
            $E = (\log {first} + \log {second}) / 2$.
            So $e^E = \sqrt{{{first} \times {second}}} = {whole}$.
            """,
    )


@question(20, "Comparing models with different tokenizers")
def an_equally_good_model(draw: Draw) -> Ask:
    root, times, few = draw.whole(3, 9), draw.pick(2, 3), draw.pick(200, 300, 500)
    sides = [(few, root**times), (few * times, root)]
    (P_a, given), (P_b, wanted) = draw.pick(sides, sides[::-1])
    q = np.full(P_a, 1 / given)
    total = P_a * dl.cross_entropy(np.column_stack([q, 1 - q]), np.zeros(P_a, int))
    return Ask(
        f"Model A cuts a text into {P_a} tokens, and has a perplexity of {given} on it. Model B "
        f"cuts the same text into {P_b} tokens. Each predicts all its tokens. With what perplexity "
        "would B predict the text exactly as well as A?",
        answer=np.exp(total / P_b),
        by_hand=wanted,
        mistakes={
            "Compares perplexities across two tokenizers.": given,
            "Scales the perplexity by the tokens' length, in place of the loss.": given * P_a / P_b,
            "Gives B's loss, in place of its perplexity.": np.log(wanted),
            "Scales the perplexity, and in the wrong direction.": given * P_b / P_a,
        },
        places=1,
        working=rf"""
            Equally good models have the same loss per character, and so the same total loss:
            ${P_b} \, E = {P_a} \log {given}$, where $E$ is B's mean loss.
            B's perplexity is $e^E = {given}^{{{P_a}/{P_b}}} = {wanted}$.
            """,
    )


@question(20, "Temperature and top-k")
def what_top_k_removed(draw: Draw) -> Ask:
    k, kept, after = draw.pick(5, 10, 20), draw.whole(3, 9) / 10, draw.whole(3, 8) / 10
    before = kept * after
    y = np.repeat([before, (kept - before) / (k - 1), (1 - kept) / 500], [1, k - 1, 500])
    drawn_from = next_token_probabilities(np.log(y), top_k=k)
    return Ask(
        f"A model gives its likeliest token the probability {num(before)}. With top-k sampling, "
        f"at $k = {k}$ and a temperature of 1, that token is drawn with the probability "
        f"{num(drawn_from[0])}. How much probability did the model give to all the tokens that "
        "top-k removes, together?",
        answer=y[drawn_from == 0].sum(),
        by_hand=1 - before / after,
        mistakes={
            "Hands all the removed probability to the likeliest token.": draw.pick(
                after - before, after - before, None
            ),
            "Gives the total of the tokens that are kept.": kept,
            "Removes every token but the likeliest.": draw.pick(1 - before, 1 - before, None),
            "Gives the share of the other kept tokens, after top-k.": 1 - after,
        },
        working=f"""
            Top-k divides each kept probability by the total of those that are kept. So that total
            is ${num(before)} / {num(after)} = {num(kept)}$, and the removed tokens had
            $1 - {num(kept)} = {num(1 - kept)}$.
            """,
    )
