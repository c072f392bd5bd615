"""Questions for Moodle's bank, in Moodle XML. Each has a category, which holds its variants."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dlzero.course.quiz.markup import for_mathjax
from dlzero.questions.variants import Variant

SETTINGS = {"defaultgrade": "1", "single": "true", "shuffleanswers": "true"}


def moodle_xml(title: str, groups: list[list[Variant]]) -> bytes:
    quiz = Element("quiz")
    # In a category's path, // stands for a slash. Moodle would strip what looks like a tag.
    folder = title.replace("/", "//").replace("<", "‹").replace(">", "›").strip("/")
    for group in groups:
        name = group[0].question.name
        category = SubElement(quiz, "question", type="category")
        _add(category, "category", f"top/{folder}/{name}")
        for number, variant in enumerate(group, start=1):
            question = SubElement(quiz, "question", type="multichoice")
            _add(question, "name", f"{name} ({number})")
            _add(question, "questiontext", for_mathjax(variant.text), format="html")
            _add(question, "generalfeedback", for_mathjax(variant.working), format="html")
            for setting, value in SETTINGS.items():
                SubElement(question, setting).text = value
            for option in variant.options:
                text, share = for_mathjax(option.text), "0" if option.mistake else "100"
                answer = _add(question, "answer", text, format="html", fraction=share)
                _add(answer, "feedback", for_mathjax(option.mistake), format="html")
    indent(quiz)
    return tostring(quiz, "UTF-8", xml_declaration=True)


def _add(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
