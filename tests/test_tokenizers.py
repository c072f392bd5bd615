import heapq
import json
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlzero as dl
from dlzero.tokenizers import BYTES, WORDS

Pairs, Characters = dl.BytePairTokenizer, dl.CharacterTokenizer
TEXT = dl.datasets.plays()[:3000] + "日本語の本 😀😀 naïve"
TRAINED = Pairs.train(TEXT, 150)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def pieces(tokenizer, text):
    return [tokenizer.tokens[k] for k in tokenizer.encode(text)]


def slow_training(text, merges):
    """The definition: count every pair afresh, and join the commonest wherever it stands."""
    words = [[bytes([b]) for b in word.encode()] for word in re.findall(WORDS, text)]
    learnt = []
    while len(learnt) < merges and (counts := Counter(p for w in words for p in pairwise(w))):
        learnt.append(min(counts, key=lambda pair: (-counts[pair], pair)))
        for word in words:
            for at in range(len(word)):
                if tuple(word[at : at + 2]) == learnt[-1]:
                    word[at : at + 2] = [word[at] + word[at + 1]]
    return learnt, [token for word in words for token in word]


@seeded
@given(st.text("aaab é\n.", min_size=10, max_size=80), st.integers(0, 25))
def test_training_and_encoding_follow_the_definition(text, merges):
    tokenizer = Pairs.train(text, merges)
    assert (tokenizer.merges, pieces(tokenizer, text)) == slow_training(text, merges)
    assert len(tokenizer) == len(set(tokenizer.tokens)) == 256 + len(tokenizer.merges)


@seeded
@given(st.text())
def test_any_text_comes_back(text):
    assert TRAINED.decode(TRAINED.encode(text)) == text
    characters = Characters(text + "a")
    assert characters.decode(characters.encode(text)) == text


def test_the_earlier_merge_wins_even_if_it_is_further_right():
    tokenizer = Pairs([*BYTES, b"bc", b"ab"], [(b"b", b"c"), (b"a", b"b")])
    assert pieces(tokenizer, "abcab") == [b"a", b"bc", b"ab"]


def test_a_part_of_a_character_is_marked():
    assert TRAINED.decode([97, 0xE6]) == "a\ufffd"


def test_a_vocabulary_may_have_its_own_order_pattern_and_special_tokens():
    tokens = [b"<|end|>", b"a1", b"aa", *BYTES[::-1]]
    tokenizer = Pairs(tokens, [(b"a", b"1"), (b"a", b"a")], r"\p{L}+|\P{L}", ["<|end|>"])
    assert tokenizer.encode("aa1<|end|><|end|>") == [2, 258 - ord("1"), 0, 0]
    again = Pairs.from_json(json.loads(json.dumps(tokenizer.to_json())))
    assert vars(again) == vars(tokenizer)


def test_the_work_on_one_long_word_grows_with_its_length(monkeypatch):
    pushes = []
    push = heapq.heappush
    monkeypatch.setattr(heapq, "heappush", lambda *given: pushes.append(push(*given)))
    word = re.sub(r"\W", "", TEXT) * 10
    assert TRAINED.decode(TRAINED.encode(word)) == word
    assert 0 < len(pushes) < 3 * len(word)


def test_characters_are_numbered_in_sorted_order():
    tokenizer = Characters("banana\n")
    assert (len(tokenizer), tokenizer.encode("nab\n")) == (4, [3, 1, 2, 0])


@pytest.mark.parametrize("tokenizer", [TRAINED, Characters(TEXT)])
def test_json_keeps_a_tokenizer(tokenizer):
    again = type(tokenizer).from_json(json.loads(json.dumps(tokenizer.to_json())))
    assert again.encode(TEXT) == tokenizer.encode(TEXT)
    assert again.decode(np.array(tokenizer.encode(TEXT))) == TEXT


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: Characters(""), "empty"),
        (lambda: Characters("ab").encode("abé"), r"text\[2\] is 'é'"),
        (lambda: Characters("ab").decode([0, -1]), r"ids\[1\] is -1.*from 0 to 1"),
        (lambda: TRAINED.decode([406]), "from 0 to 405"),
        (lambda: TRAINED.decode([0.5]), "whole number"),
        (lambda: TRAINED.decode([[1]]), "one row"),
        (lambda: TRAINED.encode(b"a"), "one string, got bytes"),
        (lambda: Pairs.train("a", -1), "merges must be"),
        (lambda: Pairs(BYTES, [(b"a", b"b")]), "lack b'ab'"),
        (lambda: Pairs(BYTES, [], r"\w+").encode("a b"), "skips a part"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize("count", [255, 256, 257, 0xE000])  # the last has lone surrogates
def test_characters_keep_their_numbers_where_a_byte_runs_out(count, monkeypatch):
    monkeypatch.setattr("dlzero.tokenizers.CHUNK", 100)
    text = "".join(map(chr, range(count)))
    tokenizer = dl.CharacterTokenizer(text)
    assert tokenizer.encode(text) == [*range(count)]
    with pytest.raises(ValueError, match=rf"text\[{count}\] is '😀'"):
        tokenizer.encode(text + "😀a😁")
