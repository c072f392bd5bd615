import datetime
import gc
import io
import unicodedata
import zipfile

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes

from dlzero.datasets import TableError, TableWarning, iris, read_table
from dlzero.datasets.bundled import DATA
from dlzero.datasets.cells import all_readings, readings
from dlzero.datasets.rows import MAX_BYTES

pytestmark = pytest.mark.filterwarnings("error::dlzero.datasets.TableWarning")

IRIS = iris()
X, Y = IRIS.x[::5], IRIS.y[::5]
HEADER = [*IRIS.features, "kind"]
ROWS = [[*map(str, x), IRIS.classes[y]] for x, y in zip(X.tolist(), Y, strict=True)]
NUMBERED = [[*row[:4], str(y)] for row, y in zip(ROWS, Y, strict=True)]
CLASS_FIRST = [[row[4], *row[:4]] for row in NUMBERED]


def text(rows, separator=",", end="\n", cell="{}"):
    return "".join(separator.join(map(cell.format, row)) + end for row in rows)


CLEAN = text([HEADER, *ROWS])


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


def assert_flowers(table):
    np.testing.assert_array_equal(table.x, X)
    np.testing.assert_array_equal(table.y, Y)


def test_the_bundled_iris_reads_as_iris():
    table = read_table(DATA / "iris.csv")
    np.testing.assert_array_equal(table.x, IRIS.x)
    np.testing.assert_array_equal(table.y, IRIS.y)
    assert (table.features, table.classes) == (IRIS.features, IRIS.classes)


FORMS = {
    "no header": text(ROWS),
    "class number first, tabs, CRLF": text(CLASS_FIRST, "\t", "\r\n"),
    "class number last": text(NUMBERED),
    "class name first": text([row[::-1][:1] + row[:4] for row in ROWS]),
    "decimal commas": text([HEADER, *ROWS], ";").replace(".", ","),
    "decimal commas, no header": text(CLASS_FIRST, ";").replace(".", ","),
    "decimal commas, tabs": text(CLASS_FIRST, "\t").replace(".", ","),
    "decimal commas, quoted": text([HEADER, *ROWS], cell='"{}"').replace(".", ","),
    "sep line": "sep=;\n" + text([HEADER, *ROWS], ";"),
    "sep line, no header": "sep=;\n" + text(ROWS, ";"),
    "title": "Flowers\n\n" + CLEAN,
    "padded title": "Flowers,,,,\n,,,,\n" + CLEAN,
    "titles with cells": "Flowers, Gaspé, 1935\nSamples,30\n" + CLEAN,
    "title, no header": "Flowers\n" + text(NUMBERED),
    "group headings": "sepal,,petal,,\n" + CLEAN,
    "comments": "# made by hand, twice\n" + text(ROWS[:9]) + "# more\n" + text(ROWS[9:]),
    "footnote": CLEAN + "\nSource: Anderson\n",
    "blank rows": "\n" + text([HEADER, *ROWS], end="\n\n,,,,\n"),
    "empty columns": text([["", *row, "", ""] for row in [HEADER, *ROWS]]),
    "stray spaces": text([HEADER, *ROWS], cell=" {}\u00a0 "),
    "quotes after spaces": text([HEADER, *ROWS], ", ", cell='"{}"'),
    "aligned with spaces": text(ROWS, " ", cell="{:>11}"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "header twice": CLEAN.replace(text(ROWS[9:]), text([HEADER, *ROWS[9:]])),
    "header over two lines": CLEAN.replace("sepal length", '"sepal\nlength"'),
    "header of wavelengths": "400,410,420,430,class\n" + text(ROWS),
    "pandas' default header": "0,1,2,3,4\n" + text(NUMBERED),
    "header named like a class": "a,b,c,d,setosa\n" + text(ROWS),
    "np.savetxt": "# a b c d y\n" + text(np.c_[X, Y].tolist(), " ", cell="{:.18e}"),
    "full-width": CLEAN.replace("5.1", "５．１").replace("setosa", "ｓｅｔｏｓａ", 1),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32")},
}


def workbook(rows, top=0, left=0):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet("Flowers")
        for n, row in enumerate(rows):
            sheet.write_row(top + n, left, row)
            for i, cell in enumerate(row):
                if isinstance(cell, datetime.date):
                    sheet.write(top + n, left + i, cell, book.add_format({"num_format": "dd.mm"}))
        book.add_worksheet("Other").write_row(0, 0, ["not", "read"])
    return buffer.getvalue()


FORMS["workbook"] = workbook([HEADER, *ROWS])
FORMS["workbook, titled and indented"] = workbook([["Flowers"], [], HEADER, *ROWS], 2, 1)
FORMS["workbook, no header"] = workbook(CLASS_FIRST)
FORMS["capitals"] = CLEAN.replace("setosa", "Setosa", 1)


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it(read, form):
    assert_flowers(read(FORMS[form]))


def test_the_article_format_in_whole_millimetres(read):
    millimetres = np.rint(IRIS.x * 10).astype(int)
    table = read(text(np.c_[IRIS.y + 1, millimetres].tolist(), "\t", "\r\n"))
    np.testing.assert_array_equal(table.x, millimetres)
    assert table.classes == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("encoding", "header", "classes"),
    [
        ("cp1252", "Länge,Größe,Höhe,Maß,Art", ["groß", "klein", "mittelgroß"]),
        ("cp1252", "durée,épaisseur,côté,poids,variété", ["mûre", "poire", "pêche"]),
        ("utf-8", "a,b,c,d,e", ["°", "±", "é"]),
        (
            "cp932",
            "がく片の長さ,がく片の幅,花弁の長さ,花弁の幅,種類",
            ["あやめ", "かきつばた", "菖蒲"],
        ),
        ("gbk", "萼片长度,萼片宽度,花瓣长度,花瓣宽度,类别", ["变色鸢尾", "山鸢尾", "维吉尼亚鸢尾"]),
        ("cp949", "길이,너비,높이,무게,종류", ["배", "사과", "포도"]),
        ("cp1251", "длина,ширина,высота,вес,вид", ["кошка", "лошадь", "собака"]),
        ("utf-8", "a,b,c,d,e", ["قطة", "बिल्ली", "🐈"]),
        ("utf-16", "a,b,c,d,e", ["γάτα", "犬", "猫"]),
    ],
)
def test_names_in_any_script(read, encoding, header, classes):
    rows = [[*row[:4], classes[y]] for row, y in zip(ROWS, Y, strict=True)]
    table = read((header + "\n" + text(rows)).encode(encoding))
    assert_flowers(table)
    assert (table.classes, table.features) == (classes, header.split(",")[:4])


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1252", ["Café crème", "Müller", "groß"]), ("cp932", ["犬", "猫", "表"])],
)
def test_too_few_letters_to_tell_the_encoding_still_give_the_numbers(read, encoding, names):
    rows = [[*row[:4], names[y]] for row, y in zip(ROWS, Y, strict=True)]
    table = read(text(rows).encode(encoding))
    np.testing.assert_array_equal(table.x, X)
    np.testing.assert_array_equal(table.y[:, None] == table.y, Y[:, None] == Y)
    assert "CSV UTF-8" in table.notes[0]


def test_composed_and_decomposed_accents_are_one_class(read):
    content = CLEAN.replace("setosa", unicodedata.normalize("NFD", "sétosa"), 3)
    assert read(content.replace("setosa", "sétosa")).classes[0] == "sétosa"
    assert_flowers(read(content.replace("setosa", "sétosa")))


def test_class_numbers_are_sorted_and_compared_as_numbers(read):
    table = read("v,label\n0.5,10\n0.7,2\n0.1,2.0\n0.3,-1\n0.2,10\n0.9,-1.00\n")
    assert (table.classes, table.y.tolist()) == (["-1", "2", "10"], [2, 1, 1, 0, 2, 0])


@pytest.mark.parametrize("classes", [["+", "-"], ["Mild", "None"], ["A", "a"], ["1", "3+"]])
def test_classes_that_look_like_something_else(read, classes):
    table = read(text([["v", "class"], *([n + 0.5, classes[n % 2]] for n in range(8))]))
    assert (table.classes, table.y.tolist()) == (classes, [0, 1] * 4)


def test_given_classes_fix_the_numbering(read):
    table = read(text([HEADER, ROWS[0], ROWS[1]]), classes=["rose", "setosa"])
    assert (table.classes, table.y.tolist()) == (["rose", "setosa"], [1, 1])
    assert read(text(NUMBERED), classes=[2, 1.0, 0]).y.tolist() == (2 - Y).tolist()
    assert read("v,region\n0.5,NA\n0.7,EU\n0.1,EU\n", classes=["NA", "EU"]).y.tolist() == [0, 1, 1]
    with pytest.raises(TableError, match="column 5 .*'virginica' on line 22. Its classes are"):
        read(CLEAN, classes=["setosa", "versicolor"])
    with pytest.raises(ValueError, match="different names"):
        read(CLEAN, classes=[1, "1.0"])


TWO_CANDIDATES = text([["smoker", "weight", "ill"], *([n % 2, n + 0.5, n // 6] for n in range(12))])


@pytest.mark.parametrize("label", ["ill", " ILL ", "3", 3])
def test_the_label_by_name_or_number(read, label):
    table = read(TWO_CANDIDATES, label=label)
    assert (table.features, table.y.tolist()) == (["smoker", "weight"], [0] * 6 + [1] * 6)


@pytest.mark.parametrize(
    ("label", "message"),
    [
        (None, r"could be column 1 \('smoker'\) or column 3 \('ill'\)"),
        (0, "no column '0'. There are column 1"),
        ("sick", r"no column 'sick'.*column 3 \('ill'\)"),
    ],
)
def test_a_label_that_cannot_be_settled(read, label, message):
    with pytest.raises(TableError, match=message):
        read(TWO_CANDIDATES, label=label)


def columns(**cells):
    return text([list(cells), *zip(*cells.values(), strict=True)])


SIZES, SEXES = X[:, 0].tolist(), ["f", "m", "m"] * 10
RINGS = [4 + n * 7 % 17 for n in range(30)]
BEDROOMS = [1 + n * 3 % 4 for n in range(30)]
DAYS = [f"{1 + n % 15:02}.{1 + n // 15:02}" for n in range(30)]


@pytest.mark.parametrize(
    ("content", "rivals"),
    [
        (columns(survived=Y % 2, pclass=Y + 1, sex=SEXES, fare=SIZES), "survived.*pclass.*sex"),
        (columns(bedrooms=BEDROOMS, length=SIZES, price=X[:, 1] * 1.1), "bedrooms.*price"),
        (columns(sex=SEXES, length=SIZES, rings=RINGS), "sex.*rings"),
        (columns(length=SIZES, sex=SEXES, width=X[:, 1]), "sex.*width"),
        (columns(a=Y % 2, b=Y // 2, y=Y), "a.*b.*y"),
        (columns(label=Y, length=SIZES, target=Y), "label.*target"),
        (columns(Date=[f"2020-01-{n:02}" for n in range(1, 31)], Extent=SIZES), "Date.*Extent"),
    ],
    ids=lambda value: value[:12],
)
def test_a_label_that_is_not_certain_is_asked_for(read, content, rivals):
    with pytest.raises(TableError, match=f"not certain: it could be .*{rivals}"):
        read(content)


def test_the_named_label_shows_that_a_row_of_numbers_is_the_header(read):
    assert_flowers(read("2019,2020,2021,2022,kind\n" + text(ROWS), label="kind"))


def test_a_numeric_target_is_unchanged(read):
    diabetes = load_diabetes()
    header = [*diabetes.feature_names, "target"]
    table = read(text([header, *np.c_[diabetes.data, diabetes.target].tolist()]))
    np.testing.assert_array_equal(table.x, diabetes.data)
    np.testing.assert_array_equal(table.y, diabetes.target, strict=True)
    assert table.classes == [] and "a quantity" in table.notes[2]


@pytest.mark.parametrize(
    ("name", "values", "given", "classes"),
    [
        ("rings", RINGS, None, 0),
        ("rings", [*range(1, 16)] * 2, None, 0),
        ("label", [*range(1, 16)] * 2, None, 15),
        ("class", [*range(2, 32, 2)] * 2, None, 15),
        ("price", [0.5, 1.5, 2.5] * 10, None, 0),
        ("rooms", BEDROOMS, None, 4),
        ("rooms", BEDROOMS, [], 0),
        ("rings", RINGS, range(30), 30),
    ],
)
def test_numbers_are_classes_or_a_quantity(read, name, values, given, classes):
    table = read(columns(size=SIZES, **{name: values}), label=name, classes=given)
    assert len(table.classes) == classes
    assert ([int(table.classes[k]) for k in table.y] if classes else table.y.tolist()) == values


def test_text_features_become_named_one_hot_columns(read):
    content = "fare,sex,kids,survived\n7.5,male,3+,0\n9.5,female,0,1\n8.5,Male,3+,0\n6.5,male,0,1\n"
    table = read(content, label="survived")
    assert table.features == ["fare", "sex=female", "sex=male", "kids=0", "kids=3+"]
    assert table.x[:3].tolist() == [[7.5, 0, 1, 0, 1], [9.5, 1, 0, 1, 0], [8.5, 0, 1, 0, 1]]


def test_a_table_of_text_alone(read):
    table = read(
        "Mushrooms\ncap,smell,eat\n" + "flat,none,yes\nbell,foul,no\nflat,foul,no\n" * 2, label=3
    )
    assert table.features == ["cap=bell", "cap=flat", "smell=foul", "smell=none"]
    assert table.y.tolist() == [1, 0, 0] * 2


def test_a_second_file_is_encoded_as_the_first(read, tmp_path):
    train = read(columns(size=SIZES, sex=SEXES, age=RINGS, label=Y), ignore="age")
    (path := tmp_path / "test.csv").write_text("label;sex;size;extra\n2;m;1,5;\n2;x;2,5;\n")
    with pytest.warns(TableWarning, match="New.*'x' on line 3"):
        test = train.read_like(path)
    assert (test.features, test.classes) == (["size", "sex=f", "sex=m"], ["0", "1", "2"])
    assert (test.x.tolist(), test.y.tolist()) == ([[1.5, 0, 1], [2.5, 0, 0]], [2, 2])
    path.write_text("label,age\n2,7.5\n")
    with pytest.raises(TableError, match="(?s)no column 'size'.*no column 'sex'"):
        train.read_like(path)


RNG = np.random.default_rng(0)
GAPPED = np.sort(RNG.choice(45, 30, replace=False)) + 100
ROW_NUMBERS = {
    "from 1": range(1, 31),
    "from 0": range(30),
    "from 1001": range(1001, 1031),
    "as floats": np.arange(30.0),
    "shuffled": RNG.permutation(30),
    "gapped": GAPPED,
    "gapped and shuffled": RNG.permutation(GAPPED),
}


def with_column(values, name, place=0):
    rows = [[*r[:place], v, *r[place:]] for v, r in zip(values, ROWS, strict=True)]
    return text(rows if name is None else [[*HEADER[:place], name, *HEADER[place:]], *rows])


@pytest.mark.parametrize("place", [0, 5])
@pytest.mark.parametrize("name", ["", "Id", "Sample Number"])
@pytest.mark.parametrize("kind", ROW_NUMBERS)
def test_ids_and_indexes_are_left_out_aloud(read, kind, name, place):
    with pytest.warns(TableWarning, match=f"Left out column {place + 1}"):
        table = read(with_column(ROW_NUMBERS[kind], name, place))
    assert_flowers(table)
    assert table.notes[-1].startswith("Left out")


@pytest.mark.parametrize("name", [None, "flower"])
@pytest.mark.parametrize("kind", ROW_NUMBERS)
def test_row_numbers_are_kept_aloud_unless_they_give_the_class_away(read, kind, name):
    content = with_column(ROW_NUMBERS[kind], name)
    assert_flowers(read(content, ignore=[1]))
    if "shuffled" in kind:
        with pytest.warns(TableWarning, match="Kept column 1"):
            np.testing.assert_array_equal(read(content).x, np.c_[ROW_NUMBERS[kind], X])
    else:
        header = content.splitlines(keepends=True)[: bool(name)]
        shuffled = RNG.permutation(content.splitlines(keepends=True)[len(header) :])
        for rows in (content, "".join([*header, *shuffled])):
            with pytest.raises(TableError, match="column 1.* give the answer away"):
                read(rows)


def test_hours_from_1_to_10_are_not_dropped(read):
    with pytest.warns(TableWarning, match="Kept column 1"):
        table = read(columns(hours=range(1, 11), passed=[0, 0, 0, 1, 0, 1, 0, 1, 1, 1]))
    assert table.x.ravel().tolist() == [*range(1, 11)]


NOT_FEATURES = {
    "dates": [f"2020-01-{1 + n % 3:02}" for n in range(30)],
    "dates as numbers": range(20200101, 20200131),
    "dates in words": ["3 May 2020", "May 4, 2020"] * 15,
    "dates and days": DAYS,
    "remarks": ["torn leaf", "", "", "", '"wet,\nand late"'] * 6,
    "30 different texts": [f"found by stone {n}" for n in range(30)],
    "the same in every row": ["Gaspé"] * 30,
    "empty": [""] * 30,
}


@pytest.mark.parametrize("kind", NOT_FEATURES)
def test_dates_and_remarks_are_left_out_aloud(read, kind):
    cells = [f'"{cell}"' if "May" in str(cell) else cell for cell in NOT_FEATURES[kind]]
    reason = "dates" if kind.startswith("dates") else kind
    with pytest.warns(TableWarning, match=f"Left out column 6 .*{reason}"):
        assert_flowers(read(with_column(cells, "extra", 5)))


def test_dates_saved_as_numbers_of_days_are_known_by_their_heading(read):
    with pytest.warns(TableWarning, match="Left out column 1 .*dates"):
        assert_flowers(read(with_column([43_831 + n // 2 for n in range(30)], "order_date")))


def test_a_workbook_with_dates_and_gaps(read):
    rows = [[datetime.date(2020, 1, n + 1), 1.234, n % 2 == 0, n % 3] for n in range(8)]
    rows[5][1] = None
    with pytest.warns(TableWarning, match="dates|line 7"):
        table = read(workbook([["when", "mass", "ripe", "class"], *rows]))
    assert table.features == ["mass", "ripe=False", "ripe=True"]
    assert (table.x[0].tolist(), table.y.tolist()) == ([1.234, 0, 1], [0, 1, 2, 0, 1, 0, 1])


@pytest.mark.parametrize(
    "content",
    [
        with_column(RNG.integers(10**7, size=30), "PassengerId"),
        with_column([f"plant {n}" for n in range(30)], ""),
        with_column([*range(15), *range(15)], ""),
        with_column([n // 3 for n in range(30)], "id"),
        text([["id", *HEADER], *([f"ID_{n}", *row] for n, row in enumerate(NUMBERED))]),
        text([HEADER, *([n, *row] for n, row in enumerate(ROWS))], " ", cell='"{}"'),
        text([["", *range(5)], *([n, *row] for n, row in enumerate(NUMBERED))]),
        text([["id", 400, 410, 420, 430, "kind"], *([n, *row] for n, row in enumerate(ROWS))]),
    ],
    ids=["codes", "names", "stacked", "repeated", "ID_1", "write.table", "pandas", "spectra"],
)
def test_other_identifiers_are_left_out_aloud(read, content):
    with pytest.warns(TableWarning, match="Left out column 1"):
        assert_flowers(read(content))


@pytest.mark.parametrize(
    ("name", "values"),
    [("age", RNG.integers(20, 50, 30)), ("day (d)", range(30)), ("index", X[:, 0] / 3)]
    + [("bore", 10 + RNG.integers(1, 13, 30) / 100), ("income", RNG.choice(10**5, 30))],
)
def test_a_measurement_is_kept(read, name, values):
    np.testing.assert_array_equal(read(with_column(values, name)).x, np.c_[values, X])


@pytest.mark.parametrize("header", [[], [HEADER]], ids=["no header", "header"])
@pytest.mark.parametrize("row", [0, 7, 29])
@pytest.mark.parametrize("column", [0, 2, 4])
@pytest.mark.parametrize("cell", ["", "NA", "?", "nan", "#N/A"])
def test_an_incomplete_row_is_left_out_aloud(read, header, row, column, cell):
    rows = [list(cells) for cells in ROWS]
    rows[row][column] = cell
    place = f"1 of the 30 rows as incomplete: line {row + len(header) + 3}.* column {column + 1}"
    with pytest.warns(TableWarning, match=place):
        table = read("Flowers\n\n" + text(header + rows))
    np.testing.assert_array_equal(table.x, np.delete(X, row, axis=0))
    np.testing.assert_array_equal(table.y, np.delete(Y, row))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN + "inf,1,1,1,setosa\n",
        "NA,NA,NA,NA,NA\n" + text(NUMBERED),
        text([HEADER, ["cm"] * 4 + [""], *ROWS]),
    ],
    ids=["inf", "all NA", "units"],
)
def test_other_incomplete_rows(read, content):
    with pytest.warns(TableWarning, match="Left out 1 of the 31 rows"):
        assert_flowers(read(content))


def test_a_column_that_would_cost_many_rows_is_blamed(read):
    content = with_column([1.5, "", 2.5] * 10, "depth")
    with pytest.raises(TableError, match=r"10 of the 30 rows .* 10 in column 1 \('depth'\)"):
        read(content)
    assert_flowers(read(content, ignore=["depth"]))


def test_every_fault_is_reported_at_once(read):
    content = CLEAN.replace("5.1", "five", 1).replace("3.7", "3..7") + "1,2\n"
    with pytest.raises(TableError, match="4 things to mend") as error:
        read(content, ignore=["colour"])
    for fault in ("line 32 has 2", "no column 'colour'", "'five' on line 2", "'3..7' on line 4"):
        assert fault in str(error.value)


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", content)
    return buffer.getvalue()


REFUSALS = {
    "column 1 .*'1e999' on line 2": CLEAN.replace("5.1", "1e999", 1),
    "column 1 .*'10²' on line 2": CLEAN.replace("5.1", "10²", 1),
    "column 1 holds 'five' on line 1": text(ROWS).replace("5.1", "five", 1),
    "column 1 holds '5 cm' on line 1": "5 cm,3 cm,1 cm,0 cm,setosa\n" + text(ROWS),
    "column 1 .*'0.5%' on line 2.*plain numbers": with_column([f"{n}.5%" for n in range(30)], "a"),
    "could be column 2 .'sex'. or column 3": "age,sex,survived\n" + "22.5,m,0\n38,f,1\n" * 4,
    "line 1 could be the header": "400,410,420,430,kind\n" + text(ROWS),
    "5 cells to a row, but line 32 has 2": CLEAN + "5.0,3.1\n",
    "line 32 has 6": CLEAN + "5,0,3.1,1.2,0.3,setosa\n",
    "5 cells to a row, but line 2 has 9.*decimal commas": CLEAN.replace(".", ","),
    "line 2: .*quotation mark": CLEAN.replace("setosa", '"setosa', 1),
    "line 32 holds the columns' totals": CLEAN + text([[*X.sum(axis=0), "Summe"]]),
    "line 32 holds the columns' means": CLEAN + text([[*X.mean(axis=0).round(2), "平均"]]),
    "line 6 holds the columns' totals": "a,target\n1.5,7.5\n3,2\n2,9\n4,1\n10.5,19.5\n",
    "'1,234' on line 2, which is ambiguous: 1.234 or 1234": 'v,class\n"1,234",a\n987,b\n',
    "'1.234' on line 2, which is ambiguous": "v;class\n1.234;a\n2.500;b\n",
    "'1.234' on line 3, which is ambiguous": "v\tclass\n987\ta\n1.234\tb\n",
    "'3.5' on line 4 .*differ in their decimal mark": "v;k\n1,5;a\n2,5;b\n3.5;a\n",
    "line 2 holds the control character": CLEAN.replace("setosa", "set\0osa", 1),
    "line 1 could be the header or a sample": "1,2,3,4,5\n" + text(NUMBERED),
    "text is damaged": CLEAN.encode("utf-16")[:-1],
    "one value only": text([[*HEADER[:4], "class"], *ROWS[:9]]),
    "a class of nearly every row": columns(size=SIZES, label=[f"2020-01-{n}" for n in range(30)]),
    "no column is left": columns(day=DAYS, label=Y),
    "no rows of data": text([HEADER]),
    "the file is empty": "",
    "cannot be read as an .xlsx workbook": zipped(CLEAN),
    "over the limit of about a million cells": zipped(bytes(5 * MAX_BYTES + 1)),
    "over the limit of 10 MB": b"1" * (MAX_BYTES + 1),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(read, message):
    with pytest.raises(TableError, match=message):
        read(REFUSALS[message])


@pytest.mark.parametrize(
    ("content", "x"),
    [
        ("v;w;k\n1.234;0,5;a\n987;1,250;b\n", [[1234, 0.5], [987, 1.25]]),
        ('v,w,k\n"1,234",0.5,a\n987,1.250,b\n', [[1234, 0.5], [987, 1.25]]),
        ("v;w;k\n1 234,5;−2;a\n1.000,5;1,5E-3;b\n", [[1234.5, -2], [1000.5, 0.0015]]),
        ("v,k\n1.234,a\n2,b\n", [[1.234], [2]]),
    ],
)
def test_the_table_settles_what_a_separator_in_a_number_means(read, content, x):
    assert read(content, label="k").x.tolist() == x


def test_a_class_of_one_row_is_pointed_out(read):
    with pytest.warns(TableWarning, match="Only one row has the class 'setsoa'"):
        read(CLEAN.replace("setosa", "setsoa", 1))


def test_the_notes_account_for_rows_and_columns(read):
    assert read("Fruit\n\nmass,kind\n1.5,fig\n2.5,fig\n\n9.5,pear\n").notes[1:] == [
        "The header is line 3.",
        "Skipped, as not being samples: line 1 ('Fruit').",
        "The label is column 2 ('kind'), with the classes 'fig' and 'pear'.",
        "Rows used: 3. Features: column 1 ('mass').",
    ]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    st.integers(0, 10**6),
    st.tuples(st.integers(4, 30), st.integers(1, 5)),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " ."]),
    st.sampled_from([("cat", "dog"), ("0", "1")]),
    st.tuples(st.booleans(), st.booleans(), st.booleans()),
)
def test_any_mix_of_forms_gives_the_same_numbers(tmp_path_factory, seed, shape, marks, names, has):
    header, title, class_first = has
    x = np.random.default_rng(seed).normal(0, 50, shape).round(2)
    y = np.arange(len(x)) % 2
    rows = [[f"f{i}" for i in range(shape[1])] + ["kind"]] * header
    rows += [
        [*(f"{value:.2f}".replace(".", marks[1]) for value in values), names[k]]
        for values, k in zip(x, y, strict=True)
    ]
    rows = [row[-1:] + row[:-1] if class_first else row for row in rows]
    path = tmp_path_factory.getbasetemp() / "mix.csv"
    path.write_text("Measurements\n" * title + text(rows, marks[0]), encoding="utf-8")
    table = read_table(path)
    np.testing.assert_array_equal(table.x, x)
    np.testing.assert_array_equal(table.y, y)


def test_cells_read_together_have_the_values_that_they_have_alone():
    rng = np.random.default_rng(0)
    pieces = [*"0123456789.,., '-+e−’\u00a0٣x_", "000", "234", "999", "nan"]
    cells = ["".join(rng.choice(pieces, rng.integers(6))) for _ in range(5000)]
    cells += ["1,234", "0,234", "9e999", "1e0001", "1.234,5", "1 234.5"]
    alone = [[readings(cell).get(mark, np.nan) for cell in cells] for mark in ".,"]
    np.testing.assert_array_equal(all_readings(cells), alone)


@pytest.mark.parametrize("collecting", [True, False])
def test_the_garbage_collector_is_left_as_it_was(tmp_path, collecting):
    (gc.enable if collecting else gc.disable)()
    try:
        with pytest.raises(FileNotFoundError):
            read_table(tmp_path / "absent.csv")
        assert gc.isenabled() == collecting
    finally:
        gc.enable()
