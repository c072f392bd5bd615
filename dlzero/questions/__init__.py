"""Short questions whose numbers are drawn afresh. book/quizzes.md is the manual."""

from dlzero.questions.asking import Ask, Draw, question
from dlzero.questions.printing import num, signed

__all__ = ["Ask", "Draw", "num", "question", "signed"]
