"""The arguments of ``dlzero course``. nbgrader is imported only when a command runs."""

import argparse
import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

NEEDS = ("nbgrader", "xlsxwriter")


def add_course_commands(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="action")
    parser.set_defaults(run=_run)
    helps = {
        "copy": "copy a bundled assignment, as a start for one of your own",
        "check": "see that solutions earn full marks and starters none",
        "release": "make each student's notebook",
        "grade": "grade an export, and write feedback and grades",
        "mark": "give marks by hand",
    }
    copy, check, release, grade, mark = (commands.add_parser(k, help=v) for k, v in helps.items())

    copy.add_argument("assignment", help="a bundled assignment's name")
    copy.add_argument("file", type=Path, help="the new .ipynb")

    check.add_argument("assignments", nargs="*", help="names or files (default: all bundled)")
    check.add_argument("--variants", type=_positive, default=3, metavar="N", help="(default: 3)")

    release.add_argument("assignment", help="a bundled assignment's name, or your own .ipynb")
    release.add_argument("roster", type=Path, help="a CSV file with a header and a column of ids")
    add = release.add_argument_group("where the roster leaves doubt").add_argument
    add("--id-column", metavar="HEADING", help="the students' ids")
    add("--name-column", metavar="HEADING", action="append", help="once for each part of a name")
    add("--grade-column", metavar="TITLE", help="the assignment's title in Canvas or Blackboard")
    add("--platform", choices=["moodle", "canvas", "blackboard"], help="where the roster is from")

    for command in (grade, mark):
        command.add_argument("assignment", help="the name of a released assignment")
    grade.add_argument("export", type=Path, help="a folder or zip file of submissions")
    mark.add_argument("student", nargs="?", help="an id (default: ask about each unmarked answer)")
    mark.add_argument("problem", nargs="?")
    mark.add_argument("points", nargs="?", help='a number, or "auto" to take a hand mark back')
    mark.add_argument("comment", nargs="?", default="")

    quiz = commands.add_parser("quiz", help="make a quiz, or an examination on paper")
    _add_quiz_options(quiz)

    for command in (release, grade, mark, quiz):
        command.add_argument(
            "--course",
            type=Path,
            default=Path("~/dlzero-course"),
            metavar="FOLDER",
            help="holds the secret and the course's records (default: ~/dlzero-course)",
        )
    for command in (check, grade):
        add = command.add_argument
        add("--seconds", type=_positive, default=10, metavar="N", help="for a cell (default: 10)")
        add("--megabytes", type=_positive, default=2000, metavar="N", help="(default: 2000)")
        add("--no-isolation", action="store_true", help="run notebooks with all your own rights")


def _add_quiz_options(quiz: argparse.ArgumentParser) -> None:
    quiz.set_defaults(run=lambda options: import_module("dlzero.course.quiz.command").run(options))
    add = quiz.add_argument
    add("chapters", nargs="+", type=_chapters, metavar="CHAPTER", help="such as 4 5, or 0-7")
    add("--to", required=True, choices=["canvas", "moodle", "paper"])
    add("--out", required=True, type=Path, metavar="FOLDER", help="where the files go")
    add("--title", help="names the files; another title gives other numbers")
    add("--questions", type=_positive, metavar="N", help="(default: all, or 24 on paper)")
    add("--variants", type=_positive, metavar="N", help="of each, on a platform (default: 10)")
    add("--skip", nargs="+", action="extend", default=[], metavar="NAME", help="questions to omit")
    add("--only-own", action="store_true", help="ask only those in the course's questions.py")
    add("--written", action="store_true", help="on paper, show no options for a numerical answer")
    add("--replace", action="store_true", help="overwrite files of the same names")


def _chapters(text: str) -> range:
    found = re.fullmatch(r"(\d+)(?:[-–](\d+))?", text)
    if not found or not (chapters := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise argparse.ArgumentTypeError(f"needs numbers such as 4 5, or 0-7, got {text}")
    return chapters


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"needs a whole number from 1, got {text}")
    return int(text)


def _run(options: argparse.Namespace) -> int:
    if not all(map(find_spec, NEEDS)):
        raise ValueError('grading needs the extra "course": in the book, pip install ".[course]"')
    return getattr(import_module("dlzero.course.actions"), options.action)(options)
