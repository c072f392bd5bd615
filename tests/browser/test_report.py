"""The class report, from the files that platforms and students really give."""

import csv
import io
import json
import struct
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.sample_class import exercises, write_class
from tests.browser.test_access import axe, faults_in_both_themes  # noqa: F401
from tests.browser.test_exercises import CELLS, MARKUP, Box
from tests.browser.test_workbook import VERSION_1, save, wait_until_in

TWICE, LEAST = "softmax.twice", "That is the least that the winner can get."


def book(at, mistakes=(), solved=(), text="0.1", exercise=TWICE):
    attempt = {"at": 1_790_000_000_000 + at, "text": text}
    made = {exercise: dict.fromkeys(mistakes, attempt)}
    parts = {"answers": {}, "solved": dict.fromkeys(solved, attempt), "mistakes": made, "cells": {}}
    return json.dumps({"dlzero_workbook": 1, **parts})


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def altered(data, offset, value):
    """Change a field of the one file's header, both before its data and in the directory."""
    data = bytearray(data)
    for start in (offset, data.rindex(b"PK\1\2") + offset + 2):
        data[start : start + len(value)] = value
    return bytes(data)


class Report:
    def __init__(self, page, site_url):
        self.page, self.status = page, page.locator(".dl-report [role=status]")
        page.goto(f"{site_url}book/report.html")
        expect(page.get_by_role("button", name="Choose files")).to_be_enabled()

    def choose(self, files):
        """By the keyboard."""
        self.status.evaluate("status => status.replaceChildren()")
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Choose files").press("Enter")
        pairs = files.items() if isinstance(files, dict) else files
        data = [(name, x.encode() if isinstance(x, str) else x) for name, x in pairs]
        chooser.value.set_files([{"name": n, "mimeType": "", "buffer": x} for n, x in data])
        return self.status.locator("span").inner_text()

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def csv(self, which):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=f"Save the {which} as CSV").click()
        data = Path(download.value.path()).read_bytes()
        assert data.startswith(b"\xef\xbb\xbf")
        return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))

    def students(self):
        return {(row["student"], row["id"]): row["note"] for row in self.csv("students")}


@pytest.fixture
def report(page, site_url):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield Report(page, site_url)
    assert not errors


def test_a_class_is_counted_and_nothing_is_sent_or_kept(report, page, tmp_path, axe):  # noqa: F811
    books, requests = write_class(tmp_path, 40, chapter=4), []
    page.wait_for_load_state("networkidle")
    stored = page.context.storage_state(indexed_db=True)
    page.context.on("request", lambda request: requests.append(request.url))
    said = report.choose({path.name: path.read_bytes() for path in tmp_path.iterdir()})
    assert said == "Read the work of 40 students."
    assert report.texts("option:checked")[0].startswith("4. Softmax")

    names = [name for name, *_ in exercises(4)]
    made = [(name, x, b) for b in books for name in names for x in b["mistakes"].get(name, ())]
    counts = Counter((name, words) for name, words, _ in made)
    solved = Counter((name, words) for name, words, b in made if name in b["solved"])
    top = sorted(counts, key=lambda key: (-counts[key], solved[key], names.index(key[0])))[:5]
    assert report.texts(".dl-commonest .dl-count") == [f"{counts[x]} of 40: {x[1]}" for x in top]
    assert [int(x.split()[0]) for x in report.texts(".dl-commonest summary")] == [
        solved[key] for key in top
    ]
    links = page.locator(".dl-commonest li", has_text="Without a calc").first.get_by_role("link")
    assert links.evaluate_all("links => links.map((link) => link.href.split('/').at(-1))") == [
        "04_softmax.html#without-a-calculator",
        "04_softmax.html#computing-softmax-without-overflow",
    ]
    states = [[sum(name in b[x] for b in books) for x in ("solved", "answers")] for name in names]
    assert report.texts(".dl-states") == [
        f"{right} solved, {typed - right} tried, {40 - typed} untouched" for right, typed in states
    ]
    rows = [row for row in report.csv("mistakes") if row["chapter"] == "4. Softmax"]
    assert sorted((x["mistake"], int(x["made it"])) for x in rows if x["mistake"]) == sorted(
        (words, count) for (_, words), count in counts.items()
    )
    each = [sum(name in b["solved"] for name in names) for b in books]
    assert [int(row[f"Ch. 4 solved (of {len(names)})"]) for row in report.csv("students")] == each

    def column():
        return [int(text.split()[0]) for text in report.texts(".dl-students td:nth-child(2)")]

    assert column() == sorted(each)
    page.get_by_role("button", name="Ch. 4").press("Enter")
    assert column() == sorted(each, reverse=True)
    page.locator(".dl-report select").select_option(index=5)
    expect(page.locator(".dl-commonest")).to_contain_text("No workbook has")
    page.locator(".dl-report select").select_option(index=4)

    assert not [url for url in requests if not url.startswith("blob:")]
    assert page.context.storage_state(indexed_db=True) == stored and not page.workers
    page.locator(".dl-commonest summary").first.click()
    assert page.evaluate("document.querySelector('article').scrollWidth <= innerWidth")
    assert not faults_in_both_themes(page, axe)


def test_every_exercise_has_a_passage_that_is_in_its_chapter(site):
    chapters, found = json.loads((site / "_static/live/chapters.json").read_bytes()), {}
    for chapter in chapters:
        html = (site / chapter["page"]).read_text("utf-8").partition('<section id="exercises"')[0]
        for box in chapter["boxes"]:
            found[box["name"]] = box["passage"]["title"]
            assert f'<section id="{box["passage"]["anchor"]}"' in html, box
    assert found["softmax.log_slope"] == "The Jacobian of softmax"
    assert found["gpt.gpt2_size"] == "Counting a GPT’s parameters"
    assert "zip.js" not in (site / "book/progress.html").read_text("utf-8")


@pytest.mark.sweep
def test_real_boxes_keep_a_mistake_after_it_is_mended(lab, page, site_url):
    """On the site and in JupyterLab, two students make the same mistakes with different answers."""
    wrong = "def softmax(U, T):\n    e = np.exp(U.T - U.max(1){})\n    return (e / e.sum(0)).T"

    def work(tab, number, function):
        twice, batch = Box(tab, TWICE), Box(tab, "softmax.batch")
        twice.answer(number, "wrong", LEAST)
        twice.answer("0.5", "wrong")
        twice.solve()
        batch.answer(function, "wrong", "The temperature has no effect.")

    page.goto(f"{site_url}notebooks/04_softmax.html")
    work(page, "0.1", wrong.format(""))
    page.goto(f"{site_url}book/progress.html")
    from_site = Path(save(page, page)).read_bytes()
    work(lab.open(CELLS[0], CELLS[1], CELLS[3]), "0.102", wrong.format(" - 1"))
    wait_until_in(from_lab := lab.folder / "dlzero-workbook.json", "no effect")

    report = Report(page, site_url)
    report.choose([("dlzero-workbook.json", data) for data in (from_site, from_lab.read_bytes())])
    assert report.texts(".dl-commonest .dl-count") == [
        "2 of 2: The temperature has no effect.",
        f"2 of 2: {LEAST}",
    ]
    assert [text[:9] for text in report.texts(".dl-commonest summary")] == [
        "0 of them",
        "2 of them",
    ]
    with page.context.expect_page() as opened:
        page.locator(".dl-commonest a", has_text="Softmax twice").click()
    expect(opened.value.locator(f':target [data-exercise="{TWICE}"]')).to_be_visible()


def test_senders_are_known_on_each_platform(report):
    canvas = {
        "onestudent_LATE_11_501_dlzero-workbook-1.json": book(1, [LEAST]),
        "onestudent_LATE_11_502_dlzero-workbook (2).txt": book(2, [LEAST], [TWICE]).encode(
            "utf-16"
        ),
        "onestudent_12_503_work.zip": zipped({"fourstudent_14_509_a.json": "\ufeff" + book(3)}),
        "LATE_anon_x7Yz1_504_dlzero-workbook.json": VERSION_1.read_bytes(),
        "twoétudiant_13_505_my_copy_2027-01-01-10-10-10.json": book(4, [LEAST]),
        "__MACOSX/._twoétudiant_13_505_a.json": "litter",
        ".DS_Store": "litter",
    }
    roster = 'Student,ID,Section\n    Points Possible,,\n"One, Student",11,A\n"One, Student",12,A\n'
    roster += '"Two, Étudiant",13,A\n"Four, Student",14,A\n"Student, Test",99,A\n'
    report.choose({"all.zip": zipped({"submissions.zip": zipped(canvas)})})
    assert f"3 of 4: {LEAST}" in report.texts(".dl-commonest .dl-count")
    assert report.choose({"roster.csv": roster.encode("cp1252")}).startswith(
        "Read the work of 4 students. 1 on the roster sent nothing. 1 sender was not found"
    )
    assert report.students() == {
        ("One, Student", "11"): "",
        ("One, Student", "12"): "",
        ("Anonymous", "x7Yz1"): "not found on the roster",
        ("Two, Étudiant", "13"): "",
        ("Four, Student", "14"): "sent nothing",
    }

    moodle = {
        "学生 一_21_assignsubmission_file_/dlzero-workbook.json": book(1, [LEAST]),
        "Teilnehmer_in_22_assignsubmission_file/dlzero-workbook.json": book(2, [LEAST]),
        "Teilnehmer_in_23_assignsubmission_file_dlzero-workbook.json": book(2, [LEAST]),
    }
    roster = (
        "ID;Vollständiger Name\nTeilnehmer/in21;学生 一\nTeilnehmer/in22;B\nTeilnehmer/in23;C\n"
    )
    report.choose({"CS_101_2027_-Week 1-7.zip": zipped(moodle), "Bewertungen.csv": roster})
    assert report.students() == {
        ("学生 一", "21"): "",
        ("B", "22"): "same workbook as another",
        ("C", "23"): "same workbook as another",
    }
    assert report.texts("#copies li") == ["B (22), C (23)"]

    blackboard = {
        "Week_1_s_one_attempt_2027-01-01-10-10-10.txt": "Name: Student One (s_one)\r\nAssignment",
        "Week_1_s_one_attempt_2027-01-01-10-10-10_dlzero-workbook.json": book(1, [LEAST]),
        "Week_1_s_one_attempt_2027-01-02-10-10-10_dlzero-workbook.txt": book(2, [LEAST]),
        "Week_1_two_Versuch_2027-01-01-10-10-10.txt": "Name: Student Two (two)\n",
    }
    roster = "Last Name\tFirst Name\tUsername\nOne\tStudent\ts_one\nTwo\tStudent\ttwo\n"
    download = {"gradebook_CS_Week_2027-01-03-10-10-10.zip": zipped(blackboard)}
    report.choose(download | {"roster.csv": roster.encode("utf-16")})
    assert report.texts(".dl-commonest .dl-count") == [f"1 of 1: {LEAST}"]
    assert report.students() == {
        ("Student One", "s_one"): "",
        ("Student Two", "two"): "no readable workbook",
    }
    assert "no file came with it" in report.texts("#unread li")[0]


def test_a_student_in_two_moodle_zips_counts_once_and_namesakes_stay_apart(report):
    def download(books):
        return zipped({f"{who}_assignsubmission_file/a.json": x for who, x in books.items()})

    first = {"One_1": book(1, [LEAST]), "Two_2": book(2), "Three_3": book(3)}
    second = {"One_11": book(4, [], [TWICE]), "Two_12": book(2)}
    second |= {"Three_13": book(5), "Three_14": book(6)}
    said = report.choose({"week 1.zip": download(first), "week 2.zip": download(second)})
    assert said == "Read the work of 5 students."
    assert report.texts(".dl-commonest .dl-count") == [f"1 of 5: {LEAST}"]
    assert report.texts(".dl-commonest summary")[0].startswith("1 of them has solved")


def test_files_that_no_platform_named_are_a_student_each(report, page, tmp_path):
    files = {f"work_2027_01_0{i}.json": book(i, [LEAST]) for i in (1, 2, 3)}
    for name in ["CS_101_2027_class.zip", "class_export_2027-01-04-10-10-10.zip"]:
        assert report.choose({name: zipped(files)}) == "Read the work of 3 students."

    for i, name in enumerate(["Student One_21_assignsubmission_file", "two"]):
        (tmp_path / name).mkdir()
        (tmp_path / name / "dlzero-workbook.json").write_text(book(i, [LEAST]), "utf-8")
    mouse = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for type_ in ["dragEnter", "dragOver", "drop"]:
        mouse.send("Input.dispatchDragEvent", {"type": type_, "x": 200, "y": 300, "data": data})
    expect(report.status).to_have_text("Read the work of 2 students.")
    assert set(report.students()) == {("Student One", "21"), ("two", "")}


def test_what_cannot_be_read_is_listed_and_the_rest_is_counted(report):
    whole, spaces = zipped({"a.json": book(1)}), b" " * 9_000_000
    bad = {
        "a.json": ("", "is empty"),
        "b.json": (book(1)[:-9], "not complete JSON"),
        "c.json": (book(1).replace('workbook": 1', 'workbook": 2'), "newer release"),
        "d.json": ('{"cells": [], "nbformat": 4}', "is a notebook"),
        "e.ipynb": ("{}", "is a notebook"),
        "f.json": (b"%PDF-1.7\xff", "is a PDF"),
        "g.json": (spaces * 2, "is over 10 MB"),
        "h.zip": (zipped({f"{i}.json": spaces for i in range(6)}), "would unpack to over 50 MB"),
        "i.zip": (
            altered(zipped({"a.json": spaces}), 22, struct.pack("<I", 99)),
            "not be unpacked",
        ),
        "j.zip": (altered(whole, 6, b"\1"), "locked with a password"),
        "k.zip": (whole[:-30], "not a whole zip"),
        "l.zip": (zipped({}), "empty zip"),
        "m.zip": (zipped({str(i): "" for i in range(201)}), "over 200 files"),
        "n.zip": (zipped({"2.zip": zipped({"3.zip": whole})}), "inside 3 others"),
        "o.json": (
            book(1).replace('"cells"', '"__proto__": {}, "cells"'),
            "not part of the format",
        ),
        "p.json": ("null", "is not a workbook"),
    }
    files = {
        f"bad{name[0]}_{i}_501_{name}": data for i, (name, (data, _)) in enumerate(bad.items())
    }
    files |= {"good_99_501_a.json": book(1, [LEAST]), "good_99_502_notes.docx": whole}
    said = report.choose({"submissions.zip": zipped(files)})
    assert said == f"Read the work of 1 student. {len(bad) + 1} files could not be read."
    *listed, last = report.texts("#unread li")
    for i, (line, (name, (_, reason))) in enumerate(zip(listed, bad.items(), strict=True)):
        assert line.startswith(f"bad{name[0]} ({i}): ") and reason in line
    assert last.endswith("Another file of theirs was counted.")

    said = report.choose({"submissions.zip": zipped(files)[:-99], "grades.csv": "1,2\n3,4"})
    assert said.startswith("grades.csv is not a roster") and "0 students" in said
    assert report.texts("#unread li") == ["submissions.zip is not a whole zip file."]
    expect(report.page.locator(".dl-results")).to_be_hidden()


def test_students_text_stays_text(report, page):
    name, formula = "=<b class=typed>é;@A1", '\t+1,"x"\n-2'
    files = {
        f"{name}_1_501_a.json": book(1, [MARKUP, formula, "__proto__"], text=MARKUP),
        f"{name}_1_502_<b class=typed>.json": json.dumps({"dlzero_workbook": 1, MARKUP: 1}),
        "two_2_503_a.json": book(2, ["constructor"], ["__proto__", MARKUP], exercise="__proto__"),
    }
    report.choose({"submissions.zip": zipped(files)})
    assert f"1 of 2: {MARKUP}" in report.texts(".dl-commonest .dl-count")
    page.locator(".dl-commonest summary").first.click()
    expect(page.locator(".dl-answers pre")).to_have_text(MARKUP)
    assert not page.locator(".typed").count()
    page.locator(".dl-report select").select_option(
        label="From another release of the book (1 started)"
    )
    assert report.texts(".dl-commonest .dl-count") == ["1 of 2: constructor"]
    assert not page.locator(".typed").count()
    assert ("'=<b class=typed>é;'@A1", "1") in report.students()
    mistakes = {row["mistake"] for row in report.csv("mistakes")}
    assert mistakes == {"", MARKUP, "'\t'+1,\"x\"\n'-2", "__proto__", "constructor"}
