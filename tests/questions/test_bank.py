"""Every bundled question, in many variants. Drawing one also checks it against its by_hand."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from latex2mathml.converter import convert

from dlzero.questions import Draw
from dlzero.questions.bank import bundled
from dlzero.questions.variants import variants

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
BANK = bundled()
each_question = pytest.mark.parametrize("question", BANK, ids=lambda question: question.name)


@cache
def many(question):
    return variants(question, "a test", 40)


def without_code(words):
    return re.sub(r"```.*?```|`[^`]*`", "", words, flags=re.DOTALL)


@pytest.mark.parametrize("chapter", range(len(NOTEBOOKS)), ids=lambda n: f"chapter{n:02}")
def test_a_chapter_has_six_questions_on_its_main_line_and_two_votes(chapter):
    cells = json.loads(NOTEBOOKS[chapter].read_bytes())["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    headings = re.findall(r"^###? (.*)", prose.split("\n## Summary")[0], re.MULTILINE)
    questions = [question for question in BANK if question.chapter == chapter]
    assert len({question.name for question in questions}) == len(questions) >= 6
    assert sum(question.vote for question in questions) == 2
    assert {question.section for question in questions} <= {*headings}
    assert len({question.section for question in questions}) >= 4


@each_question
def test_it_has_many_variants_and_its_answer_changes(question):
    assert len(many(question)) >= 10
    answers = Counter(variant.options[variant.right].text for variant in many(question))
    assert max(answers.values()) <= 0.6 * len(many(question))


@each_question
def test_one_option_is_right_and_no_two_are_alike(question):
    draw = Draw(np.random.default_rng(0))
    with np.errstate(all="ignore"):
        asks = [ask for _ in range(20) if (ask := question.write(draw))]
    assert asks and all(ask.by_hand is not None for ask in asks)
    for variant in many(question):
        assert len({option.text for option in variant.options}) == 4
        assert sum(not option.mistake for option in variant.options) == 1


@each_question
def test_the_working_reaches_the_answer(question):
    for variant in many(question):
        answer = variant.options[variant.right].text
        if number := re.fullmatch(r"\$([^$a-z]*\d[^$a-z]*)\$[^$]*", answer):
            assert number[1] in variant.working


@each_question
def test_numbers_stay_hand_sized(question):
    """What is given has four digits that matter, at most. An option may be a large count."""
    for variant in many(question):
        options = " ".join(option.text for option in variant.options)
        for words, most in (variant.text, 4), (options, 6), (variant.working, 6):
            for number in re.findall(r"\d[\d.]*", re.sub(r"(?<=\d)(\{,\}|,)(?=\d{3})", "", words)):
                assert len(number.replace(".", "").strip("0")) <= most, words
                assert len(number) <= 10, words


@each_question
def test_it_is_short_and_its_maths_can_be_set(question):
    for variant in many(question)[:3]:
        assert len(variant.text) <= (260 if question.vote else 520)
        words = [variant.text, variant.working]
        for text in words + [part for option in variant.options for part in vars(option).values()]:
            assert not re.search(r"\$\$|[\a\b\f\r\t\v]|np\.(int|float)\d+\(", text), text
            pieces = without_code(text).split("$")
            assert len(pieces) % 2, text
            assert not re.search(r"\\|[{}]", "".join(pieces[::2])), text
            for maths in pieces[1::2]:
                assert maths == maths.strip() and "\\" not in convert(maths), maths
