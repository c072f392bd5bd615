"""The bank's questions for the room to vote on, and where they stand in a deck."""

from dlzero.questions.asking import Question
from dlzero.questions.bank import bundled
from dlzero.questions.variants import LETTERS, Variant
from slides.chapter import Chapter
from slides.comments import Slide


def slides_before(vote: Question, chapter: Chapter) -> int:
    """How many slides it takes to reach the end of the vote's section."""
    section = chapter.sections.get(vote.section, range(len(chapter.text)))
    count = sum(slide.place < section.stop for slide in chapter.slides)
    # A slide's comment may stand some way after what the slide shows.
    for number, slide in enumerate(chapter.slides[count:], start=count + 1):
        places = chapter.places_shown(slide)
        if any(place in section for place in places):
            count = number
        elif min(places, default=0) >= section.stop:
            break
    return count


def with_votes(chapter: Chapter) -> list[Slide | Question]:
    """The deck in order: each vote follows the last slide of its section and subsections."""
    number = int(chapter.name.partition("_")[0])
    votes = [question for question in bundled() if question.vote and question.chapter == number]
    deck: list[tuple[int, Slide | Question]] = [*enumerate(chapter.slides, start=1)]
    deck += [(slides_before(vote, chapter), vote) for vote in votes]
    return [item for _, item in sorted(deck, key=lambda pair: pair[0])]


def vote_notes(variant: Variant) -> str:
    """Markdown for the speaker: the right option, and what each of the others reveals."""
    options = zip(LETTERS, variant.options, strict=True)
    lines = (f"- **{letter}:** {option.mistake or '**Right.**'}" for letter, option in options)
    advice = "Take a show of hands. If the room is split, let pairs argue, and vote again."
    return "\n".join([advice, "", *lines])
