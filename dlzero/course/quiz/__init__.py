"""Quizzes and examinations from the question bank: book/quizzes.md is the manual."""
