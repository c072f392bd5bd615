"""Time the built site's class report on workbooks that hold the whole book's work.

python -m benchmarks.class_report [STUDENTS]
"""

import sys
import tempfile
import time
import zipfile
from pathlib import Path

from benchmarks.sample_class import NOTEBOOKS, write_class
from book.cell_check import SITE, served
from book.printing.browser import launch

if __name__ == "__main__":
    students = int(sys.argv[1]) if sys.argv[1:] else 500
    with tempfile.TemporaryDirectory() as folder, served(SITE) as url, launch() as browser:
        write_class(Path(folder), students, len(NOTEBOOKS) - 1, full=True)
        path = Path(folder, "submissions.zip")
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        page = browser.new_page()
        page.goto(f"{url}book/report.html")
        page.locator(".dl-drop button:enabled").wait_for()
        start = time.perf_counter()
        page.locator(".dl-report input").set_input_files(path)
        page.get_by_text(f"Read the work of {students} students.").wait_for(timeout=120_000)
        seconds = time.perf_counter() - start
    print(f"{students} workbooks, {size / 1e6:.0f} MB when unpacked, in {seconds:.1f} s")
