"""``dlzero course quiz``, with its files read back as each platform's importer reads them."""

import os
import re
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from dlzero.commands.main import main
from dlzero.course.quiz.choosing import Chooser
from dlzero.course.quiz.markup import for_mathjax, for_paper
from dlzero.questions import Ask, question
from dlzero.questions.bank import bundled
from dlzero.questions.variants import variants
from run import ROOT

MANUAL = (ROOT / "book/quizzes.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
OWN = (ROOT / "tests/course/files/questions-1.py").read_text(encoding="utf-8")
SECRET = "0123456789abcdef" * 4
BANK = bundled()


@pytest.fixture
def quiz(tmp_path, capsys):
    """Runs the command, and gives its status, what it printed, and the folder."""
    (course := tmp_path / "course").mkdir()
    (course / "secret.txt").write_text(SECRET)

    def run(words, own=None, out="out", encoding="utf-8"):
        if own is not None:
            (course / "questions.py").write_text(own, encoding=encoding, newline="\r\n")
        place = ["--out", str(tmp_path / out), "--course", str(course)]
        try:
            status = main(["course", "quiz", *words.split(), *place])
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr()), tmp_path / out

    return run


def soup(markup):
    return BeautifulSoup(markup, "html.parser")


def from_canvas(folder):
    """For each question's name, its variants as (text, working, {option: (right, feedback)})."""
    with zipfile.ZipFile(next(folder.glob("*.zip"))) as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        files = [archive.read(file.get("href")) for file in manifest.iterfind(".//{*}file")]
    test, settings = map(ElementTree.fromstring, files)
    assert settings.findtext("{*}hide_results") == "always"
    idents = [item.get("ident") for item in test.iterfind(".//{*}item")]
    assert len(set(idents)) == len(idents)
    found = {}
    for group in test.iterfind(".//{*}section/{*}section"):
        assert group.findtext(".//{*}selection_number") == "1"
        for item in group.iterfind("{*}item"):
            says = {
                f.get("ident"): f.findtext(".//{*}mattext")
                for f in item.iterfind("{*}itemfeedback")
            }
            [right] = item.iterfind(".//{*}setvar/..//{*}varequal")
            options = {
                label.findtext(".//{*}mattext"): (
                    label.get("ident") == right.text,
                    says.get(label.get("ident") + "_fb", ""),
                )
                for label in item.iterfind(".//{*}response_label")
            }
            variant = item.findtext(".//{*}mattext"), says["general_fb"], options
            found.setdefault(group.get("title"), []).append(variant)
    return found


def from_moodle(folder):
    found = {}
    for item in ElementTree.parse(next(folder.glob("*.xml"))).getroot():
        if item.get("type") == "category":
            top, _, name = re.split("(?<!/)/(?!/)", item.findtext("category/text"))
            assert top == "top"
            continue
        options = {
            answer.findtext("text"): (
                answer.get("fraction") == "100",
                answer.findtext("feedback/text"),
            )
            for answer in item.iterfind("answer")
        }
        texts = item.findtext("questiontext/text"), item.findtext("generalfeedback/text")
        found.setdefault(name, []).append((*texts, options))
    return found


READERS = {"canvas": from_canvas, "moodle": from_moodle}


@pytest.mark.parametrize("platform", READERS)
def test_a_platform_gets_the_right_answer_and_each_mistakes_name(quiz, platform):
    status, _, folder = quiz(f"04 --to {platform} --variants 3 --title a/b<c>&", OWN)
    found = READERS[platform](folder)
    assert status == 0
    assert found.keys() == {q.name for q in BANK if q.chapter == 4} | {"4-awkward", "4-doubled"}
    assert len(found["4-doubled"]) == 3
    for text, working, options in found["4-doubled"]:
        pattern = r"\\\(\\begin\{bmatrix\} (\S+) & (\S+) \\\\ (\S+) & (\S+) \\end\{bmatrix\}\\\)"

        def numbers(markup, pattern=pattern):
            return [float(n) for n in re.search(pattern, soup(markup).text).groups()]

        a, b, c, d = numbers(text)
        assert {(right, soup(why).text): numbers(o) for o, (right, why) in options.items()} == {
            (True, ""): numbers(working),
            (False, "Squares."): [a * a, b * b, c * c, d * d],
            (False, "Halves."): [a / 2, b / 2, c / 2, d / 2],
            (False, "Transposes."): [2 * a, 2 * c, 2 * b, 2 * d],
        }


@pytest.mark.parametrize("platform", READERS)
def test_a_teachers_text_stays_text_on_a_platform(quiz, platform):
    [(text, working, options)] = READERS[platform](quiz(f"4 --to {platform}", OWN)[2])["4-awkward"]
    assert soup(text).text.split("\n") == [
        "Café: $5 or $10? <b>Bold</b> <script>alert(1)</script> & {so} on, a<b & {c}$.",
        *("GROUP", "", r"print('$x$ \\')", ""),
        r"Is \(a<b \text{<i>} {}\) in $2, !x \num{3}?",
    ]
    assert soup(working).text == "]]> <!-- gone? -->"
    assert {soup(option).text: soup(why).text for option, (_, why) in options.items()} == {
        "1. yes": "",
        "> 0": "Has <u> & a < b.",
        "a) no": r"Second \(x_1^*\).",
        "% *": "Third.",
    }


def test_each_paper_has_its_key_and_none_of_the_answers(quiz):
    folder = quiz("4 --to paper --title Mid<b>", OWN)[2]
    assert sorted(path.name for path in folder.glob("*.html")) == ["mid-b-A.html", "mid-b-B.html"]
    for version in "AB":
        source = (folder / f"mid-b-{version}.html").read_text(encoding="utf-8")
        paper, key = soup(source), soup((folder / f"keys/mid-b-{version}-KEY.html").read_bytes())
        assert "Mid<b>" in paper.h1.text and "$5 or $10? <b>Bold</b> <script>" in paper.text
        assert not paper.select("script, img, link, math i, .grid b")
        assert not re.search("Right|Halves|It is|4-doubled", source)
        parts = paper.select("section"), key.select("section"), key.select(".grid b")
        for asked, solved, letter in zip(*parts, strict=True):
            options = {one.b.text: one.div.text for one in asked.select(".options > div")}
            rows = [[cell.text for cell in row("td")] for row in solved("tr")]
            assert asked.div == solved.div and options == {row[0]: row[1] for row in rows}
            assert [row[0] for row in rows if row[2] == "Right."] == [f"({letter.text})"]


def test_a_written_paper_shows_options_only_where_they_are_words(quiz):
    folder = quiz("4 --to paper --only-own --written --title t", OWN)[2]
    sections = soup((folder / "t-A.html").read_bytes())("section")
    assert {"twice" in one.text: bool(one.select(".options")) for one in sections} == {
        True: False,
        False: True,
    }
    assert len(soup((folder / "keys/t-A-KEY.html").read_bytes()).select(".grid mtd")) == 4


def test_a_written_paper_keeps_the_options_of_a_question_that_asks_which(quiz):
    own = EXAMPLE.replace("What is", "Which of these, to within 0.5, is")
    folder = quiz("4 --to paper --only-own --written --title t", own)[2]
    assert len(soup((folder / "t-A.html").read_bytes()).select(".options > div")) == 4


def sums(pool):
    @question(1)
    def add(draw):
        n = draw.whole(10, 9 + pool)
        mistakes = {"a": n, "b": n - 1, "c": -n}
        return Ask(f"{n} + 1?", answer=n + 1, mistakes=mistakes, working="Count.")

    return add


@pytest.mark.parametrize("secret", "abcdef")
@pytest.mark.parametrize("pool", [5, 12])
def test_slides_quizzes_and_papers_share_no_variant_whatever_the_titles(secret, pool):
    one = sums(pool)
    slide = {variants(one, "slides", 1)[0].text}
    online = {v.text for v in Chooser(secret, "Week 1").variants(one, 99, False, True)}
    paper = {v.text for v in Chooser(secret, "Midterm").variants(one, 99, True, True)}
    assert min(len(online), len(paper)) >= 2
    assert len(slide | online | paper) == 1 + len(online) + len(paper) == pool


def test_the_secret_and_the_title_decide_the_numbers():
    one = sums(900)
    seeds = ["s", "t"], ["s", "t"], ["s", "resit"], ["other", "t"]
    drawn = [tuple(v.text for v in Chooser(*seed).variants(one, 3, True, True)) for seed in seeds]
    assert drawn[0] == drawn[1] and len(set(drawn)) == 3


def many(chapter, count):
    questions = [replace(sums(50), chapter=chapter) for _ in range(count)]
    for number, one in enumerate(questions):
        one.write.__name__ = f"q{number}"
    return questions


@pytest.mark.parametrize("count", [2, 3, 24])
def test_versions_differ_in_numbers_places_and_letters(count):
    chooser = Chooser("s", "t")
    a, b = chooser.versions([chooser.variants(q, 2, True, True) for q in many(1, count)]).values()
    assert all(x.question != y.question and x.right != y.right for x, y in zip(a, b, strict=True))
    for x in a:
        [y] = [y for y in b if y.question == x.question]
        assert x.text != y.text and x.right != y.right
        assert y.options[y.right].text == f"${int(y.text[:2]) + 1}$"


def test_questions_are_spread_evenly_and_the_teachers_come_first():
    bank, own = many(0, 6) + many(1, 1) + many(2, 6) + many(3, 6), many(3, 9)[7:]
    chosen = Chooser("s", "t").questions(bank, own, 10)
    assert Counter(one.chapter for one in chosen) == {0: 3, 1: 1, 2: 3, 3: 3}
    assert {*own} < {*chosen} != {*Chooser("other", "t").questions(bank, own, 10)}
    bank.remove(chosen[0])
    assert {*chosen[1:]} < {*Chooser("s", "t").questions(bank, own, 10)}


@pytest.mark.parametrize("to", ["canvas", "moodle", "paper"])
def test_the_same_command_gives_the_same_files_and_another_overwrites_none(quiz, to):
    command = f"4 --to {to} --only-own"
    _, printed, folder = quiz(command, OWN)
    assert quiz(command)[0] == 0
    files = {path: path.read_bytes() for path in folder.rglob("*.*")}
    assert all(str(path) in printed for path in files)
    assert SECRET[:16] not in printed + str(files) + str(to == "canvas" and from_canvas(folder))
    status, printed, _ = quiz(f"{command} --skip 4-awkward")
    assert status == 1 and "--replace" in printed
    assert files == {path: path.read_bytes() for path in folder.rglob("*.*")}
    status, printed, _ = quiz(f"{command} --skip 4-awkward --replace")
    assert status == 0 and "4-awkward" not in printed
    assert all(path.read_bytes() != content for path, content in files.items())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("softmax --to paper", "such as 4 5, or 0-7"),
        ("7-3 --to paper", "such as 4 5, or 0-7"),
        ("4-99999999999 --to paper", "the chapters are 0 to"),
        ("4 --to paper --questions 99", "at most"),
        ("4 --to paper --skip 4-nothing", "no question is named 4-nothing"),
        ("4 --to paper --only-own", "questions.py"),
        ("4 --to paper --variants 3", "versions A and B"),
        ("4 --to canvas --written", "needs --to paper"),
        ("4 --to canvas --title ../", "needs a few words"),
    ],
)
def test_a_wrong_command_is_told_why(quiz, words, message):
    status, printed, folder = quiz(words)
    assert status and message in printed and not folder.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_manuals_question_works_as_notepad_saves_it(quiz, encoding):
    own = EXAMPLE.replace("Two logits", "Café’s logits").replace("    ", "\t")
    status, printed, folder = quiz("4 --to paper --only-own --title t", own, encoding=encoding)
    assert status == 0 and "4-shifted-logits (yours)" in printed
    assert "Café’s logits" in soup((folder / "t-B.html").read_bytes()).text


def test_a_question_for_paper_only_is_in_no_quiz(quiz):
    status, printed, _ = quiz("4 --to moodle --variants 1", EXAMPLE)
    assert status == 0 and "4-shifted-logits" not in printed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("answer=gap,", "answer=gap gap,", "line 9: invalid syntax"),
        ("gap + shift", "gap + shfit", "line 11: NameError: name 'shfit'"),
        ("draw.whole(2, 9)", "draw.whole(9, 2)", "line 6: ValueError"),
        ("answer=gap", "anser=gap", "line 7: TypeError"),
        ("gap + shift", "gap", "line 4: question 4-shifted-logits: in 200 draws"),
        ("return Ask", "Ask", "line 4: question 4-shifted-logits: in 200 draws"),
        ("answer=gap", "answer=gap, by_hand=0", "line 4: .* but by hand 0"),
        ("(4, paper_only=True)", "", "line 4: TypeError: question needs the chapter"),
        ("(4, paper_only=True)", "(40)", "line 4: the chapters are"),
        ("@question(4, paper_only=True)", "", "has no function with"),
        ("(draw)", "()", r"line 4: write def shifted_logits\(draw\)"),
        ("shifted_logits", "off_the_diagonal", "line 4: there is a question 4-off-the-diagonal"),
        ("\n\n@", "def shifted_logits(): ...\n@", "line 4: line 2 has the name"),
        ('"Adds the', r'"$\times$ the', "line 4: .* a backslash was lost"),
        ('"Adds the', r'"$2 \frac12$ the', "line 4: .* a backslash was lost"),
        (r"\ln(y_1 / y_2)$?", r"\lnn y$?", r"line 4: \\lnn in .* not a known"),
        (r"\ln(y_1 / y_2)$?", r"y^$?", "line 4: the LaTeX in"),
    ],
)
def test_a_fault_in_the_teachers_file_is_told_by_its_line(quiz, old, new, message):
    status, printed, folder = quiz("4 --to paper --only-own", EXAMPLE.replace(old, new))
    assert status == 1 and not folder.exists()
    assert re.fullmatch(rf"dlzero: .*questions\.py,? {message}.*\n", printed)


def test_a_file_to_which_notepad_added_txt_is_noticed(quiz, tmp_path):
    (tmp_path / "course/questions.py.txt").write_text(EXAMPLE)
    assert "rename" in quiz("4 --to paper")[1]


def test_no_bundled_questions_maths_is_taken_for_markdown():
    for one in BANK:
        [variant] = variants(one, "a test", 1)
        options = [part for option in variant.options for part in (option.text, option.mistake)]
        for words in variant.text, variant.working, *options:
            for markup in for_paper(words), for_mathjax(words):
                assert "$" not in re.sub("(?s)<code.*?</code>", "", markup), one.name


def test_it_needs_no_grader_no_unix_and_no_file_in_the_home_folder(tmp_path):
    absent = "nbgrader xlsxwriter fcntl resource pwd grp termios pty tty"
    program = f"""
import sys
sys.modules.update(dict.fromkeys({absent.split()}))
from dlzero.commands.main import main
for to in "canvas", "moodle", "paper":
    assert main(["course", "quiz", "4", "--to", to, "--out", sys.argv[1], "--questions", "1"]) == 0
"""
    (home := tmp_path / "home").mkdir()
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = os.environ | ascii_only | {"HOME": str(home), "USERPROFILE": str(home)}
    command = [sys.executable, "-c", program, tmp_path / "out"]
    subprocess.run(command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, check=True)
    assert [path.name for path in home.iterdir()] == ["dlzero-course"]


@pytest.mark.parametrize(
    ("words", "markup"),
    [
        ("$5 a row ($x$), or $5-$10", r"$5 a row (\(x\)), or $5-$10"),
        ("5$, or 6$", "5$, or 6$"),
        ("$a\n- b$ and $$\nc\n$$", r"\(a - b\) and \( c \)"),
        (r"*$a_1 * b_1 * \$$*", r"<em>\(a_1 * b_1 * \$\)</em>"),
    ],
)
def test_a_formula_is_told_from_a_price_and_from_markdown(words, markup):
    assert for_mathjax(words) == markup
