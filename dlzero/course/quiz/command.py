"""``dlzero course quiz``: choose the questions, write the files, and say what to do next."""

import io
import re
import zipfile
from argparse import Namespace
from contextlib import nullcontext, suppress
from pathlib import Path

from dlzero.course.assignment import CourseError
from dlzero.course.folder import course_secret, write
from dlzero.course.quiz.canvas import canvas_zip
from dlzero.course.quiz.choosing import Chooser
from dlzero.course.quiz.markup import for_paper
from dlzero.course.quiz.moodle import moodle_xml
from dlzero.course.quiz.own import blaming, own_questions
from dlzero.course.quiz.paper import page
from dlzero.questions.asking import Question
from dlzero.questions.bank import bundled
from dlzero.questions.variants import Variant

ON_PAPER = 24  # questions, for 90 minutes
VARIANTS = 10
PLATFORMS = {"canvas": ("zip", canvas_zip), "moodle": ("xml", moodle_xml)}
NEXT = {
    "canvas": 'In Canvas: Settings, Import Course Content, "QTI .zip file". Preview the quiz, set '
    "its dates, and publish it.\nThe zip holds the answers, so give it to no student.",
    "moodle": 'In Moodle: Question bank, Import, "Moodle XML format". Then add to a quiz one random'
    " question from each category above,\nand set its Review options to show nothing until it "
    "closes. The file holds the answers, so give it to no student.",
    "paper": "Open each file in a browser and print it. Give A and B to alternate seats, and keep "
    "the keys to yourself.",
}


def run(options: Namespace) -> int:
    paper = options.to == "paper"
    if paper and options.variants:
        raise CourseError("--variants is for a platform: on paper there are versions A and B")
    if options.written and not paper:
        raise CourseError("--written needs --to paper")
    source = options.course.expanduser() / "questions.py"
    bank, own = _candidates(options, source)
    title = _title(options)
    count = options.questions or (ON_PAPER if paper else len(bank + own))
    chooser, groups = Chooser(course_secret(source.parent), title), []
    wanted = 2 if paper else options.variants or VARIANTS
    for question in chooser.questions(bank, own, count):
        with blaming(source, question) if question in own else nullcontext():
            groups.append(chooser.variants(question, wanted, paper, public=question not in own))
            for variant in groups[-1] if question in own else []:
                _try_maths(variant)

    stem = "-".join(re.findall(r"\w+", title.lower()))[:80]
    if paper:
        files = {}
        for version, asked in chooser.versions(groups).items():
            for name, key in (f"{stem}-{version}", False), (f"keys/{stem}-{version}-KEY", True):
                files[f"{name}.html"] = page(
                    title, version, asked, key=key, written=options.written
                )
    else:
        suffix, pack = PLATFORMS[options.to]
        files = {f"{stem}-{options.to}.{suffix}": pack(title, groups)}
        files[f"keys/{stem}-KEY.html"] = page(title, "", [one[0] for one in groups], key=True)
    paths = {options.out.expanduser() / name: content for name, content in files.items()}
    _write(paths, options.replace)

    print(f"{title}. Questions: {len(groups)}")
    for group in groups:
        notes = ["yours"] * (group[0].question in own)
        if len(group) < wanted:
            notes.append(
                "the same numbers for all" if len(group) == 1 else f"{len(group)} variants"
            )
        print(f"  {group[0].question.name}" + f" ({', '.join(notes)})" * bool(notes))
    print("Wrote", *sorted(paths, key=lambda path: len(path.parts)), sep="\n  ")
    print(NEXT[options.to])
    return 0


def _candidates(options: Namespace, source: Path) -> tuple[list[Question], list[Question]]:
    """The bundled questions that may be asked, and the teacher's own."""
    bank = bundled()
    if (last := max(span[-1] for span in options.chapters)) > bank[-1].chapter:
        raise CourseError(f"the chapters are 0 to {bank[-1].chapter}, got {last}")
    own, chapters = own_questions(source, bank), set().union(*options.chapters)
    if unknown := set(options.skip) - {one.name for one in bank + own}:
        raise CourseError(f"no question is named {min(unknown)}. Each key gives the names")
    own = [one for one in own if options.to == "paper" or not one.paper_only]
    bank, own = (
        [one for one in pool if one.chapter in chapters and one.name not in options.skip]
        for pool in ([] if options.only_own else bank, own)
    )
    if not bank + own:
        raise CourseError(
            "no question is left on these chapters" + f" in {source}" * options.only_own
        )
    if (options.questions or 0) > len(bank + own):
        raise CourseError(f"--questions can be {len(bank + own)} at most, for these chapters")
    return bank, own


def _title(options: Namespace) -> str:
    if options.title is not None:
        title = " ".join(options.title.split())
        if not (re.search(r"\w", title) and title.isprintable() and len(title) <= 200):
            raise CourseError("--title needs a few words, in 200 printable characters at most")
        return title
    chapters = set().union(*options.chapters)
    firsts = sorted(n for n in chapters if n - 1 not in chapters)
    lasts = sorted(n for n in chapters if n + 1 not in chapters)
    spans = [f"{a}" if a == b else f"{a} to {b}" for a, b in zip(firsts, lasts, strict=True)]
    kind = "Examination" if options.to == "paper" else "Quiz"
    return f"{kind} on chapter{'s' * (len(chapters) > 1)} {', '.join(spans)}"


def _try_maths(variant: Variant) -> None:
    """Now, while a fault can be traced to its question, and before a platform shows it."""
    for words in variant.text, variant.working, *(f"{o.text} {o.mistake}" for o in variant.options):
        for_paper(words)


def _write(files: dict[Path, bytes], replace: bool) -> None:
    """All of the files, or none."""
    for path, content in files.items():
        if not replace and path.exists() and _gist(path.read_bytes()) != _gist(content):
            raise CourseError(
                f"{path} is there already, and differs from the new one, so nothing was written. "
                "Choose another --title or --out, or add --replace."
            )
    for path, content in files.items():
        write(path, content)


def _gist(content: bytes) -> object:
    """A zip's entries and its manifest have the day's date, which is no difference."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [(one.filename, one.CRC) for one in archive.infolist() if "/" in one.filename]
    return content
