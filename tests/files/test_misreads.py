"""Files that could be read wrongly without a word. Each is read rightly, or raises a question."""

import numpy as np
import pytest

from algorithms import InputError, create
from mlgui.tables.layout import Ambiguous
from mlgui.tables.matching import read_like
from mlgui.tables.reading import read_table
from mlgui.tables.selection import Selection, plan_for
from tests.support.tables import read, xlsx


def lines(text):
    return text.replace(" / ", "\n").replace("→", "\t") + "\n"


def line_of(dataset):
    return create("linear-regression").fit(dataset.X, dataset.y).coefficients


@pytest.mark.parametrize("separator", "\t ,;")
@pytest.mark.parametrize("names", ["1247", "7124"])
def test_row_names_as_r_writes_them(separator, names):
    text = '"dose"→"weight" / "{}"→10→25 / "{}"→20→45 / "{}"→30→65 / "{}"→40→85'.format(*names)
    found = read(lines(text).replace("\t", separator), "regress")
    assert (found.columns, found.answer) == (("dose",), "weight")
    assert line_of(found) == pytest.approx([5, 2])


@pytest.mark.parametrize("separator", "\t ,;")
def test_a_header_one_short_over_unquoted_numbers_is_a_question(separator):
    with pytest.raises(Ambiguous, match="--header"):
        read(lines("dose→weight / 1→10→25 / 2→20→45 / 4→30→65").replace("\t", separator))


@pytest.mark.parametrize(
    "text",
    [
        "(2,10) / (2,5) / (8,4)",
        "(2, 10), (2, 5), (8, 4)",
        "(2,10) (2,5) and (8,4).",
        "A1=(2,10), A2=(2,5), A3=(8,4)",
        "A1(2, 10), A2(2, 5), / B1(8, 4)",
        "Cluster these points: / A1 = (2, 10) / A2 = (2, 5) / A3 = (8, 4)",
        "[[2, 10], [2, 5], [8, 4]]",
        "[[ 2 10] /  [ 2  5] /  [ 8  4]]",
        "X = np.array([[2, 10], [2, 5], [8, 4]])",
        "{(2, 10), (2, 5), (8, 4)}",
        "[(2, 10), / (2, 5), / (8, 4), / ]",
        "(2,0; 10,0) / (2,0; 5,0) / (8,0; 4,0)",
    ],
)
def test_points_in_brackets(text):
    found = read(lines(text))
    assert (found.X.tolist(), found.y) == ([[2, 10], [2, 5], [8, 4]], None)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("(2,10) a / (2,5) a / (8,4) b", ("a", "a", "b")),
        ("(2,10),+1 / (2,5),+1 / (8,4),-1", ("+1", "+1", "-1")),
        ("((2,10), 1), ((2,5), 1), ((8,4), -1)", ("1", "1", "-1")),
        ("Class A: (2,10), (2,5) / Class B: (8,4)", ("Class A", "Class A", "Class B")),
    ],
)
def test_labelled_points_in_brackets(text, labels):
    found = read(lines(text), "classify")
    assert (found.X.tolist(), found.labels) == ([[2, 10], [2, 5], [8, 4]], labels)


def test_brackets_that_may_be_pairs_or_negatives_are_a_question():
    text = lines("gain;size / (2,10);1 / (2,5);2 / (8,4);3")
    with pytest.raises(Ambiguous, match="pair"):
        read(text)
    assert read(text, layout={"decimal": ","}).X[:, 0].tolist() == [-2.1, -2.5, -8.4]
    with pytest.raises(InputError, match="3 coordinates"):
        read("(1, 2), (3, 4, 5)")


def test_identifiers_are_asked_about_or_left_out():
    text = lines(
        "1000025,1,1,2 / 1002945,9,9,4 / 1015425,1,2,2 / 8016277,9,8,4 / 8017023,2,1,2 / "
        "8017122,8,9,4"
    )
    with pytest.raises(Ambiguous, match=r"identifier.*--columns 2,3\)"):
        read(text, "cluster")
    assert read(text, "cluster", columns=("1", "2")).X[0].tolist() == [1000025, 1]
    assert read("Sample code number,a,b,class\n" + text, "cluster").columns == ("a", "b")
    serial = read(lines("Serial No.,a,b / 1,5,2.5 / 2,3,3.5 / 3,8,6 / 4,1,7"), "cluster")
    assert serial.columns == ("a", "b")
    assert any("Serial No. (an index)" in note for note in serial.notes)
    assert read(lines("atomic number,a / 1,1.5 / 6,2.5 / 8,3.5 / 26,4.5")).X.shape == (4, 2)


@pytest.mark.parametrize("name", ["rownames", "id", "Serial No."])
@pytest.mark.parametrize("rows", ["-,-,- / 1,5,2.5 / 2,3,3.5", "1,5,2.5 / ,3,3.5"])
def test_a_gap_does_not_make_a_feature_of_an_index(name, rows):
    table = read(lines(f"{name},a,b / {rows} / 3,8,6 / 4,1,7 / 5,2,2"), "cluster")
    assert table.columns == ("a", "b") and len(table) == 5


def test_an_input_that_counts_is_not_dropped_from_a_regression():
    text = lines("1 5 2.1 / 2 3 3.9 / 3 8 6.2 / 4 1 7.8 / 5 2 10.1 / 6 9 12.2")
    with pytest.raises(Ambiguous, match=r"--columns 1,2\)"):
        read(text, "regress")
    assert line_of(read(text, "regress", columns=("1", "2")))[1] == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("task", ["classify", None])
def test_two_columns_that_could_be_the_label_are_a_question(task):
    text = lines(
        "Gender,Age,Salary,Purchased / Male,19,19,0 / Female,26,43,0 / Female,47,25,1 / "
        "Male,45,26,1"
    )
    with pytest.raises(Ambiguous, match=r"'Gender' or 'Purchased'.*--label"):
        read(text, task)
    assert read(text, task, label="Purchased").labels == tuple("0011")


@pytest.mark.parametrize("classes", [3, 11])
def test_y_beside_numbered_inputs_is_the_label(classes):
    rows = "".join(f"{n % classes},{n}.5,{n * n}.5,{n % 2}\n" for n in range(44))
    assert read("y,x.1,x.2,is_train\n" + rows, "classify").answer == "y"


@pytest.mark.parametrize("size", [4, 8, 60])
def test_numbers_mixed_with_codes_are_text(size):
    rows = (f"{n % 2},{20 + n}.5,{'PC ' * (n % 4 == 0)}{349 + n}\n" for n in range(size))
    found = read("Survived,Age,Ticket\n" + "".join(rows), "classify")
    assert (found.columns, found.answer, len(found)) == (("Age",), "Survived", size)


def test_single_quotes():
    found = read(lines("1,2,'-1' / 2,1,'-1' / 5,6,'1' / 6,5,'1'"), "classify")
    assert found.labels == ("-1", "-1", "1", "1")
    assert read(lines("'x','y' / '1.5','2' / '3','4'")).columns == ("x", "y")


@pytest.mark.parametrize("size", [6, 20])
def test_prices_are_not_classes(size):
    text = "size,price\n" + "".join(f"{50 + n},{1000 + 37 * n}\n" for n in range(size))
    with pytest.raises(InputError, match="regression"):
        read(text, "classify", label="price")


@pytest.mark.parametrize(
    ("text", "rows", "skipped"),
    [
        ('1→2→a / 3→4→" / 5→6→b / 7→8→" / 9→1→a', [1, 5, 9], 2),
        ('1→2→a / 3→"→" / 5→6→b', [1, 5], 1),
        ('1→2→a / "→4→a / 5→6→b / "→8→b / 9→1→a', [1, 5, 9], 2),
        ('"1→2→a / 3→4→b / 5→6→b', [1, 3, 5], 0),
        ('1→"2→a / 3→4→b / 5→6→b', [1, 3, 5], 0),
        ('1→2→"a / 3→4→b / 5→6→"b', [1, 3, 5], 0),
    ],
)
@pytest.mark.parametrize("separator", "\t,")
def test_stray_quotes_swallow_no_row(text, rows, skipped, separator):
    found = read(lines(f"x→y→kind / {text}").replace("\t", separator), "classify")
    assert (found.columns, found.X[:, 0].tolist(), found.skipped) == (("x", "y"), rows, skipped)
    assert set(found.labels) == {"a", "b"}


def test_a_line_break_in_a_rows_first_cell_keeps_the_header():
    found = read('name,x,y,class\n"one\ntwo",1,2,a\nthree,3,4,b\nfour,5,6,a\n')
    assert (found.columns, found.X[:, 0].tolist(), found.skipped) == (("x", "y"), [1, 3, 5], 0)


def test_a_hash_inside_a_cell_or_starting_a_colour_is_no_comment():
    found = read('x,y,class,note\n1,2,a,"one\n# two"\n3,4,b,"\n\n#\nx"\n5,6,a,\n')
    assert (found.X[:, 0].tolist(), found.skipped) == ([1, 3, 5], 0)
    for rows in ("red,1,2 / #ff2010,3,4 / blue,5,6", "#ff2010,1,2 / #ml,3,4 / #123456,5,6"):
        assert read(lines(f"colour,x1,x2 / # a remark / {rows}")).X[:, 0].tolist() == [1, 3, 5]
    assert len(read(lines("kind,x,y / a,1,2 / #a,3,4 / #b,3,4 / b,5,6"))) == 2


def test_a_full_stop_after_a_label():
    found = read(lines("1,2,small / 3,4,small. / 5,6,large"))
    assert any("'small' and 'small.' differ only in a full stop" in note for note in found.notes)
    training = plan_for(read_table(lines("1,2,<=50K / 5,6,>50K")), Selection(), "classify")
    assert read_like(training, lines("1,2,<=50K. / 5,6,>50K.")).labels == ("<=50K", ">50K")


def arff(attribute, *rows):
    return lines(" / ".join(["@relation r", "@attribute x real", attribute, "@data", *rows]))


def test_a_class_called_na():
    found = read(arff("@attribute region {NA,EU,none}", "1,NA", "2,EU", "3,none", "4,?"))
    assert (found.labels, found.skipped) == (("NA", "EU", "none"), 1)
    text = lines("x,y,region / 1,2,NA / 3,4,EU / 5,-999,EU / 7,8,AS")
    assert read(text).skipped == 1 and any("--na" in note for note in read(text).notes)
    found = read(text, layout={"na": ("-999",)})
    assert (found.labels, found.skipped) == (("NA", "EU", "AS"), 1)


@pytest.mark.parametrize(
    ("declared", "dates"),
    [
        ('"dd/MM/yyyy"', ["01/02/2024", "01/03/2024"]),
        ('"MM/dd/yy"', ["02/01/24", "03/01/24"]),
        ("yyyyMMdd", ["20240201", "20240301"]),
        ("\"yyyy-MM-dd'T'HH:mm:ss\"", ["2024-02-01T00:00:00", "2024-03-01T00:00:00"]),
    ],
)
def test_an_arff_date_is_read_as_declared(declared, dates):
    found = read(arff(f"@attribute day date {declared}", *(f"1,{day}" for day in dates)))
    assert (found.columns[1], found.X[:, 1].tolist()) == ("day (days since 2024-02-01)", [0, 29])
    with pytest.raises(InputError, match="date format"):
        read(arff(f"@attribute day date {declared}", "1,soon"))


@pytest.mark.parametrize("types", ["d→d→d", "discrete→discrete→discrete", "0 1→lo mid hi→no yes"])
@pytest.mark.parametrize("first", [("0", "1"), ("f", "m")])
def test_orange_with_no_continuous_column(types, first):
    text = "sex→size→buys / {0} / →→class / {1}→lo→no / {2}→mid→yes / {2}→hi→yes"
    plan = plan_for(read_table(lines(text.format(types, *first))), Selection(), "classify")
    found = plan.dataset()
    assert found.columns == (f"sex={first[1]}", "size=hi", "size=lo", "size=mid")
    assert (found.X[1].tolist(), found.labels) == ([1, 0, 0, 1], ("no", "yes", "yes"))
    assert np.array_equal(read_like(plan, lines(text.format(types, *first))).X, found.X)


@pytest.mark.parametrize("stored", ["", "<v/>", "<v></v>"])
def test_formulas_with_no_stored_value_are_named(stored):
    def sheet(value):
        cells = '<c r="A{0}"><v>{0}.5</v></c><c r="B{0}"><f>A{0}*2</f>{1}</c>'
        return "".join(f'<row r="{n}">{cells.format(n, value)}</row>' for n in (1, 2, 3))

    with pytest.raises(InputError, match="B1 holds a formula"):
        read(xlsx(Data=sheet(stored)))
    assert read(xlsx(Data=sheet("<v>7.5</v>"), Draft=sheet(stored))).X.shape == (3, 2)


def test_multi_label_libsvm_is_named():
    with pytest.raises(InputError, match="multi-label"):
        read(lines("1,2 1:1 2:3 / 2,3 1:2 2:5 / 1 1:4 2:1"))
