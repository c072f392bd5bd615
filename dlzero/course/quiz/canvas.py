"""A quiz for Canvas, as a QTI 1.2 package that text2qti makes."""

import hashlib

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import GroupStart, Quiz

from dlzero.course.quiz.markup import for_mathjax
from dlzero.questions.variants import LETTERS, Variant

HIDDEN = "$\\`\n"  # from text2qti's own Markdown


def canvas_zip(title: str, groups: list[list[Variant]]) -> bytes:
    # Without correct answers, Canvas also hides the feedback, until the teacher shows it.
    lines = [f"Quiz title: {title}", "Shuffle answers: true", "Show correct answers: false"]
    for group in groups:
        lines += ["GROUP", "pick: 1", "points per question: 1"]
        for number, variant in enumerate(group, start=1):
            name = f"{variant.question.name} ({number})"
            # text2qti makes each id from the text alone, which two questions may share.
            unique = hashlib.sha256(f"{title}\n{name}".encode()).hexdigest()[:16]
            lines += [f"Title: {name}", f"1. {_html(variant.text, f' q{unique}')}"]
            lines.append(f"... {_html(variant.working)}")
            for letter, option in zip(LETTERS, variant.options, strict=True):
                lines.append(f"{'' if option.mistake else '*'}{letter}) {_html(option.text)}")
                if option.mistake:
                    lines.append(f"... {_html(option.mistake)}")
        lines.append("END_GROUP")
    # A Config that is never loaded runs no code, and touches no file in the home folder.
    quiz = Quiz("\n".join(lines), config=Config())
    starts = [part for part in quiz.questions_and_delims if isinstance(part, GroupStart)]
    for start, group in zip(starts, groups, strict=True):
        start.group.title_xml = quiz.md.xml_escape(group[0].question.name)
    package = QTI(quiz)
    for sign in HIDDEN:  # so that the file has them as Canvas's own exports do
        package.assessment = package.assessment.replace(f"&amp;#{ord(sign)};", sign)
    return package.zip_bytes()


def _html(words: str, classes: str = "") -> str:
    """One line of HTML, in which text2qti finds nothing more to convert.

    Canvas's importer takes a block with no class and no tags inside for plain text, and spoils its
    < and &. This class also asks for MathJax, on servers where it is not the default.
    """
    inert = for_mathjax(words).translate({ord(sign): f"&#{ord(sign)};" for sign in HIDDEN})
    return f'<div class="mathjax_process{classes}">{inert}</div>'
