"""The bank's questions for the room to vote on, and where they stand in a deck."""

from dlzero.questions.asking import Question
from dlzero.questions.bank import bundled
from dlzero.questions.variants import LETTERS, Variant
from slides.chapter import Chapter
from slides.comments import Slide


def with_votes(chapter: Chapter) -> list[Slide | Question]:
    """The deck in order: each vote follows the last slide of its section and subsections."""
    number = int(chapter.name.partition("_")[0])
    votes = [question for question in bundled() if question.vote and question.chapter == number]
    places: list[tuple[float, Slide | Question]] = [(s.place, s) for s in chapter.slides]
    places += [(chapter.section_ends.get(vote.section, float("inf")), vote) for vote in votes]
    return [item for _, item in sorted(places, key=lambda pair: pair[0])]


def vote_notes(variant: Variant) -> str:
    """Markdown for the speaker: the right option, and what each of the others reveals."""
    options = zip(LETTERS, variant.options, strict=True)
    lines = (f"- **{letter}:** {option.mistake or '**Right.**'}" for letter, option in options)
    advice = "Take a show of hands. If the room is split, let pairs argue, and vote again."
    return "\n".join([advice, "", *lines])
