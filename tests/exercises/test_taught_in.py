"""The class report has a passage to link to for every answer box."""

import re

import pytest

from book.extensions.taught_in import headings
from tests.exercises.printed import NOTEBOOKS, boxes, cells

TABLE = headings()


def test_the_table_lists_every_box_and_no_other():
    assert set(TABLE) == set(boxes(*NOTEBOOKS)), "see book/extensions/taught_in.yml"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_heading_is_in_its_chapter_once(path):
    text = "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")
    lessons = re.findall(r"^##+ (.+)$", text.partition("\n## Exercises\n")[0], re.M)
    for name in boxes(path):
        assert lessons.count(TABLE.get(name)) == 1, f"mend {name} in book/extensions/taught_in.yml"
