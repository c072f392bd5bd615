"""The teacher's own questions, which are in the course's questions.py."""

import ast
import inspect
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from dlzero.questions.asking import Question
from dlzero.questions.bank import questions_in
from dlzero.questions.variants import QuestionError

NOTEPADS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]  # the encodings that Notepad offers


def own_questions(path: Path, bank: list[Question]) -> list[Question]:
    if not path.exists():
        if (notepads := path.with_suffix(".py.txt")).exists():
            raise QuestionError(f"rename {notepads} to {path.name}: its editor added .txt")
        return []
    names: dict[str, object] = {"__name__": path.stem, "__file__": str(path)}
    with blaming(path):
        data = path.read_bytes()
        encoding = chardet.detect(data, include_encodings=NOTEPADS)["encoding"]
        tree = ast.parse(data.decode(str(encoding)), str(path))
        exec(compile(tree, str(path), "exec"), names)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    for node in functions:  # Python would keep the last of two, and say nothing
        if (first := next(other for other in functions if other.name == node.name)) is not node:
            raise QuestionError(
                f"{path}, line {node.lineno}: line {first.lineno} has the name {node.name} too"
            )
    questions, last = questions_in(names), bank[-1].chapter
    if not questions:
        raise QuestionError(f"{path} has no function with a line such as @question(4) above it")
    for number, question in enumerate(questions):
        with blaming(path, question):
            if question.name in {other.name for other in bank + questions[:number]}:
                raise QuestionError(f"there is a question {question.name} already: rename yours")
            if not 0 <= question.chapter <= last:
                raise QuestionError(f"the chapters are 0 to {last}, got {question.chapter}")
            if not inspect.signature(question.write).parameters:
                raise QuestionError(f"write def {question.write.__name__}(draw):")
    return questions


@contextmanager
def blaming(path: Path, question: Question | None = None) -> Iterator[None]:
    """Tell any error by the last line of this file that ran, or else by the question's first."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [question.write.__code__.co_firstlineno if question else None]
        lines += [frame.lineno for frame in frames if frame.filename == str(path)]
        cause = error if isinstance(error, QuestionError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == str(path):
            lines, cause = [error.lineno], error.msg
        place = f"{path}, line {lines[-1]}" if lines[-1] else path
        raise QuestionError(f"{place}: {cause}") from None
