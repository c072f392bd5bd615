"""Text to token numbers and back, by characters or by byte-pair encoding."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from dlzero.checks import as_numbers, check_count

Pair = tuple[bytes, bytes]

BYTES = [bytes([value]) for value in range(256)]
WORDS = r" ?\w+| ?[^\w\s]+|\s+"  # a word or some punctuation, with the space before it; or spacing
CHUNK = 2**20  # characters to encode at a time


class CharacterTokenizer:
    """One token for each different character of ``text``. ``characters`` holds them in order."""

    def __init__(self, text: str) -> None:
        self.characters = "".join(sorted(set(_as_text(text))))
        if not self.characters:
            raise ValueError("the text is empty, so it has no characters to make tokens of")
        # The number for each Unicode code. Those that we lack get the number after the last.
        self._numbers = np.full(
            ord(self.characters[-1]) + 2, len(self), np.min_scalar_type(len(self))
        )
        self._numbers[_codes(self.characters)] = np.arange(len(self))

    def __len__(self) -> int:
        return len(self.characters)

    def __repr__(self) -> str:
        return f"CharacterTokenizer({len(self)} tokens)"

    def encode(self, text: str) -> list[int]:
        """The number of each character. One that the vocabulary lacks is an error."""
        return self.encode_as_array(text).tolist()

    def encode_as_array(self, text: str) -> np.ndarray:
        """``encode`` for a huge text: each number takes as few bytes as it can."""
        ids = np.empty(len(_as_text(text)), self._numbers.dtype)
        for at in range(0, len(text), CHUNK):
            ids[at : at + CHUNK] = self._numbers.take(_codes(text[at : at + CHUNK]), mode="clip")
        if ids.max(initial=0) == len(self):
            raise ValueError(
                f"text[{ids.argmax()}] is {text[ids.argmax()]!r}, which is not among the "
                f"{len(self)} characters that this tokenizer was made from"
            )
        return ids

    def decode(self, ids: ArrayLike) -> str:
        """The text that token numbers (P,) stand for."""
        return "".join(self.characters[k] for k in _as_ids(ids, len(self)))

    def to_json(self) -> dict[str, Any]:
        """Plain values that ``json`` can write, and ``from_json`` reads."""
        return {"characters": self.characters}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        return cls(values["characters"])


class BytePairTokenizer:
    """Byte-pair encoding on UTF-8 bytes, so it can write any text. ``train`` makes one.

    ``tokens`` holds each token's bytes, in the order of their numbers, and ``merges`` the pairs of
    tokens to join, in the order that they were learnt. The regular expression ``pattern`` cuts a
    text into words, and no merge crosses a cut. Each text in ``special`` is always one token.
    """

    def __init__(
        self,
        tokens: Iterable[bytes],
        merges: Iterable[Pair],
        pattern: str = WORDS,
        special: Iterable[str] = (),
    ) -> None:
        self.tokens = list(tokens)
        self.merges = [(left, right) for left, right in merges]
        self.pattern = pattern
        self.special = list(special)
        self._numbers = {token: k for k, token in enumerate(self.tokens)}
        self._ranks = {pair: rank for rank, pair in enumerate(self.merges)}
        for token in (*BYTES, *map(b"".join, self.merges), *map(str.encode, self.special)):
            if token not in self._numbers:
                raise ValueError(
                    f"the tokens lack {token!r}: they must hold every single byte, "
                    "the result of every merge and every special token"
                )

    @classmethod
    def train(cls, text: str, merges: int = 200) -> Self:
        """Start from the 256 bytes, and ``merges`` times join the commonest pair in ``text``.

        Of pairs that are equally common, it takes the first in the order of their bytes.
        It stops early if every word has become one token.
        """
        check_count(merges, "merges", least=0)
        found = Counter(_cut(_as_text(text), WORDS))
        words, times = [_single_bytes(word) for word in found], list(found.values())
        counts: Counter[Pair] = Counter()
        holders = defaultdict(set)  # a merge changes only the words that hold its pair

        def tally(word: int, sign: int) -> None:
            for pair in pairwise(words[word]):
                counts[pair] += sign * times[word]
                holders[pair].add(word)

        for word in range(len(words)):
            tally(word, +1)
        learnt: list[Pair] = []
        while len(learnt) < merges and (most := max(counts.values(), default=0)):
            best = min(pair for pair, count in counts.items() if count == most)
            learnt.append(best)
            for word in list(holders[best]):
                tally(word, -1)
                words[word] = _merge(words[word], best)
                tally(word, +1)
        return cls(BYTES + [left + right for left, right in learnt], learnt)

    def __len__(self) -> int:
        return len(self.tokens)

    def __repr__(self) -> str:
        return f"BytePairTokenizer({len(self)} tokens)"

    def encode(self, text: str) -> list[int]:
        """The text's token numbers."""
        parts = [_as_text(text)]
        if self.special:
            longest_first = sorted(self.special, key=len, reverse=True)
            parts = re.split(f"({'|'.join(map(re.escape, longest_first))})", text)
        encode_word = cache(self._encode_word)  # most words come again
        ids = []
        for part in parts:
            if part in self.special:
                ids.append(self._numbers[part.encode()])
            else:
                for word in _cut(part, self.pattern):
                    ids += encode_word(word)
        return ids

    def decode(self, ids: ArrayLike) -> str:
        """The text that token numbers (P,) stand for. A part of a character becomes U+FFFD."""
        return b"".join(self.tokens[k] for k in _as_ids(ids, len(self))).decode(errors="replace")

    def to_json(self) -> dict[str, Any]:
        """Plain values that ``json`` can write, and ``from_json`` reads."""
        return {  # Latin-1 has one character for each byte
            "tokens": [token.decode("latin-1") for token in self.tokens],
            "merges": [[token.decode("latin-1") for token in pair] for pair in self.merges],
            "pattern": self.pattern,
            "special": list(self.special),
        }

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        tokens = [token.encode("latin-1") for token in values["tokens"]]
        merges = [(a.encode("latin-1"), b.encode("latin-1")) for a, b in values["merges"]]
        return cls(tokens, merges, values["pattern"], values["special"])

    def _encode_word(self, word: str) -> list[int]:
        """Apply the merges in the order that they were learnt, each from left to right.

        A heap finds the next one without another pass over the word, which may be very long.
        """
        tokens = dict(enumerate(_single_bytes(word)))  # by the place of each one's first byte
        before = {start: start - 1 for start in tokens}
        heap: list[tuple[int, int, int]] = []

        def offer(left: int, right: int) -> None:
            pair = tokens.get(left, b""), tokens.get(right, b"")
            if pair in self._ranks:
                heapq.heappush(heap, (self._ranks[pair], left, right))

        for start in tokens:
            offer(start, start + 1)
        while heap:
            rank, left, right = heapq.heappop(heap)
            if (tokens.get(left), tokens.get(right)) == self.merges[rank]:  # both are still there
                tokens[left] += tokens.pop(right)
                after = left + len(tokens[left])
                before[after] = left
                offer(before[left], left)
                offer(left, after)
        return [self._numbers[token] for token in tokens.values()]


Tokenizer = CharacterTokenizer | BytePairTokenizer


def _merge(word: Sequence[bytes], pair: Pair) -> list[bytes]:
    merged: list[bytes] = []
    for token in word:
        if merged and (merged[-1], token) == pair:
            merged[-1] += token
        else:
            merged.append(token)
    return merged


def _single_bytes(word: str) -> list[bytes]:
    return [BYTES[value] for value in word.encode()]


def _cut(text: str, pattern: str) -> list[str]:
    if r"\p{" in pattern:  # GPT-2's names Unicode's classes, which only this library knows
        import regex

        words = [match[0] for match in regex.finditer(pattern, text)]
    else:
        words = [match[0] for match in re.finditer(pattern, text)]
    if sum(map(len, words)) != len(text):
        raise ValueError(f"the pattern {pattern!r} skips a part of the text, which would be lost")
    return words


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _as_text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"text must be one string, got {type(text).__name__}")
    return text


def _as_ids(ids: ArrayLike, count: int) -> list[int]:
    array = as_numbers(ids, "ids")
    if array.ndim != 1:
        raise ValueError(f"decode takes one row of token numbers, got shape {array.shape}")
    wrong = np.flatnonzero((array < 0) | (array >= count) | (array != np.floor(array)))
    if wrong.size:
        raise ValueError(
            f"ids[{wrong[0]}] is {array[wrong[0]]}, but a token's number is "
            f"a whole number from 0 to {count - 1}"
        )
    return array.astype(np.intp).tolist()
