from collections import Counter

import pytest

from dlzero.questions import Ask, num, question, signed
from dlzero.questions.variants import QuestionError, variants


def asking(**changes):
    @question(1)
    def double(draw):
        n = draw.whole(3, 90)
        mistakes = {"Squares.": n * n, "Halves.": n / 2, "Does nothing.": n}
        parts = {"answer": 2 * n, "mistakes": mistakes, "working": "Add."} | changes
        return Ask(f"Twice {n}?", **parts)

    return double


def test_the_seed_decides_the_numbers():
    one = asking()
    assert variants(one, "a", 5) == variants(one, "a", 5) != variants(one, "b", 5)
    assert variants(one, "a", 2) == variants(one, "a", 5)[:2]


def test_no_variant_comes_twice_and_the_answer_takes_every_place():
    found = variants(asking(), "a", 1000)
    assert 80 < len(found) == len({variant.text for variant in found}) <= 88
    assert min(Counter(variant.right for variant in found).values()) > 10


def test_a_spare_takes_the_place_of_an_option_that_is_too_close_or_no_number():
    mistakes = {"a": 0.505, "b": float("nan"), "c": 1, "d": 1.0, "e": "none", "f": 3, "g": 4}
    [variant] = variants(asking(answer=0.5, mistakes=mistakes), "a", 1)
    assert {option.mistake for option in variant.options} == {"", "c", "e", "f"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"by_hand": -1}, "but by hand -1"),
        ({"answer": float("inf")}, "its answer is inf"),
        ({"mistakes": {"a": 1, "b": 1, "c": 2}}, "never had 3 mistakes"),
        ({"mistakes": {"": 1, "b": 2, "c": 3}}, "needs a few words"),
    ],
)
def test_a_faulty_question_is_named(changes, message):
    with pytest.raises(QuestionError, match=f"1-double.*{message}"):
        variants(asking(**changes), "a", 1)


def test_numbers_print_as_people_write_them():
    values = [2.0, -1e-9, 0.0625, -0.0625, 1200, 123456, 0.1 + 0.2, [1, -0.5]]
    printed = ["2", "0", "0.063", "-0.063", "1200", "123{,}456", "0.3", "(1, -0.5)"]
    assert [num(value) for value in values] == printed
    assert (num(100, 0), signed(-2), signed(2)) == ("100", "(-2)", "2")
