"""The bundled questions, in a file for each chapter."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module

from dlzero.questions.asking import Question


def questions_in(names: Mapping[str, object]) -> list[Question]:
    return [value for value in names.values() if isinstance(value, Question)]


def bundled() -> list[Question]:
    """By chapter, and within one in the order of its file."""
    modules = (import_module(f"{__name__}.{file.name}") for file in pkgutil.iter_modules(__path__))
    questions = [question for module in modules for question in questions_in(vars(module))]
    return sorted(questions, key=lambda question: question.chapter)
