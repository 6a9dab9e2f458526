"""A file as people really save it gives the same points as a clean one."""

import pytest

from algorithms import InputError
from mlgui.tables.layout import Ambiguous
from mlgui.tables.reading import read_table
from tests.support.tables import read

X = [[1.5, 2.25], [3, 4.75], [-0.5, 1200.5]]
ROWS = "1.5,2.25,a\n3,4.75,b\n-0.5,1200.5,a\n"
CLEAN = "x,y,kind\n" + ROWS
SPACED = CLEAN.replace(",", " ")
GERMAN = "x;y;kind\n1,5;2,25;a\n3;4,75;b\n-0,5;1200,5;a\n"


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


WITH_NAMES = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs as padding": CLEAN.replace(",", "\t").replace("3\t", "3\t\t"),
    "spaces": CLEAN.replace(",", "   "),
    "comma and space": CLEAN.replace(",", " , "),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "decimal commas": GERMAN,
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": each_line(lambda s: '"' + s.replace(";", '","') + '"', GERMAN),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "thousands points": GERMAN.replace("1200,5", "1.200,5"),
    "thousands spaces": GERMAN.replace("1200,5", "1\u202f200,5"),
    "thousands apostrophes": CLEAN.replace("1200.5", "1'200.5"),
    "mixed marks": GERMAN.replace("4,75", "4.75"),
    "typeset": CLEAN.replace("-", "−").replace("1.5", "１．５"),
    "exponents": CLEAN.replace("1200.5", "1.2005E+03").replace("2.25", "0.225D+01"),
    "title": "Some trees, 2024\n\n" + CLEAN,
    "padded title": "Some trees,,\n,,\n" + CLEAN,
    "details": "Author,me\nRows,3\nDate,2024-01-05\n\n" + CLEAN,
    "pages of notes": 'Line 7 of the notes, with a "quote and 3 numbers that are left open.\n' * 300
    + CLEAN,
    "comments": "# made by hand\n" + CLEAN.replace("3,", "% 9,9,b\n// so\n3,", 1),
    "commented header": "# made by hand\n# " + SPACED,
    "labelled header": "Notes\n\nData: " + SPACED,
    "groups above names": "size,size,\n" + CLEAN,
    "empty rows and columns": each_line(lambda s: ",," + s.replace(",", ",,") + ",\n,,,,,,,"),
    "sep line": "sep=;\n" + GERMAN,
    "fence": f"```csv\n{CLEAN}```\n",
    "markdown": each_line(lambda s: f"| {s.replace(',', ' | ')} |").replace(
        "\n", "\n|---|:-:|--|\n", 1
    ),
    "total": CLEAN + "4,1207.5,Total\n",
    "footer": CLEAN + "\nSource: a survey of 2024\n",
    "second table": CLEAN + "\nu,v,w\n7,8,c\n9,9,c\n",
    "repeated header": CLEAN.replace("3,", "x,y,kind\n3,", 1),
    "label first": "kind,x,y\na,1.5,2.25\nb,3,4.75\na,-0.5,1200.5\n",
    "pandas index": ",x,y,kind\n0,1.5,2.25,a\n1,3,4.75,b\n2,-0.5,1200.5,a\n",
    "named index": "ID,x,y,kind\n17,1.5,2.25,a\n4,3,4.75,b\n9,-0.5,1200.5,a\n",
    "R row names": '"x" "y" "kind"\n"1" 1.5 2.25 "a"\n"2" 3 4.75 "b"\n"3" -0.5 1200.5 "a"\n',
    "remarks": 'x,y,kind,remark\n1.5,2.25,a,"two\nlines, 3"\n3,4.75,b\n-0.5,1200.5,a,\n',
    "Orange flags": "kind\tx\ty\tz\nd\tc\tc\tc\nclass\t\t\tmeta\n"
    "a\t1.5\t2.25\t1\nb\t3\t4.75\t2\na\t-0.5\t1200.5\t7\n",
    "Orange prefixes": "C#x,C#y,cD#kind\n" + ROWS,
}


@pytest.mark.parametrize("text", WITH_NAMES.values(), ids=WITH_NAMES)
def test_every_spelling_gives_the_same_points(text):
    found = read(text)
    assert (found.columns, found.X.tolist()) == (("x", "y"), X)
    assert (found.labels, found.skipped) == (("a", "b", "a"), 0)


@pytest.mark.parametrize(
    "above", ["", "Some trees\n", "Some trees, by me\n\n", "0,1,2\n", "# hm\n"]
)
def test_no_header(above):
    found = read(above + ROWS)
    assert (found.X.tolist(), found.labels) == (X, ("a", "b", "a"))


@pytest.mark.parametrize("header", ["", "x;y\n"])
def test_decimal_commas_in_two_columns(header):
    assert read(header + "1,5;2,25\n3,0;4,75").X.tolist() == [[1.5, 2.25], [3, 4.75]]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(
            (e, ("größe", "猫", "собака"))
            for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")
        ),
        ("cp1252", ("Größe", "Käfer", "Möwe")),
        ("cp1252", ("durée", "chêne", "érable")),
        ("cp1252", ("año", "niño", "señora")),
        ("cp1251", ("высота", "кошка", "собака")),
    ],
)
def test_encodings(encoding, names):
    column, first, second = names
    text = f"{column},y,kind\n" + ROWS.replace("a", first).replace(",b", "," + second)
    found = read(text.encode(encoding))
    assert (found.columns[0], found.labels) == (column, (first, second, first))
    assert any("--encoding" in note for note in found.notes) == encoding.startswith("cp")


def test_a_named_encoding_is_obeyed():
    content = "x,y,kind\n1,2,ł\n".encode("iso8859_2")
    assert read(content, layout={"encoding": "latin2"}).labels == ("ł",)
    for encoding in ("utf-8", "nonsense", "hex"):
        with pytest.raises(InputError, match="encoding"):
            read(content, layout={"encoding": encoding})


@pytest.mark.parametrize("line", [2, 3, 5])
@pytest.mark.parametrize(
    "bad", [",7,a", "NA,NA,a", "#N/A,7,a", "inf,7,a", "1e200,7,a", "7,7,", "1_0,7,a", "7,7,7,a"]
)
def test_incomplete_rows_are_skipped_counted_and_placed(bad, line):
    lines = CLEAN.splitlines()
    lines.insert(line - 1, bad)
    found = read("\n".join(lines))
    assert (found.columns, found.X.tolist(), found.skipped) == (("x", "y"), X, 1)
    assert any(note.endswith(f"line {line}.") for note in found.notes)


def test_only_the_chosen_columns_cost_rows():
    assert len(read("x,y,z\n1,2,\n3,4,5.5\n6,7,8.5", columns=("x", "y"))) == 3


def test_a_short_row_between_spaces_is_not_shifted():
    found = read("x y z\n1.5 2 3.5\n4 5\n6 7 8.5\n", columns=("x", "y"))
    assert (found.X.tolist(), found.skipped) == ([[1.5, 2], [6, 7]], 1)


def test_a_word_among_numbers_is_quoted():
    assert (
        "'about 3' (line 3, column 'x') is not a number."
        in read(CLEAN.replace("3,", "about 3,")).notes
    )


@pytest.mark.parametrize(
    "text",
    ["h,m\ncm,kg\n1.5,2\n3,4", "h,m\n[cm],[kg]\n1.5,2\n3,4", "h,m\n1.5 cm,2kg\n3 cm,4kg"],
)
def test_units_reach_the_names(text):
    found = read(text)
    assert (found.columns, found.X.tolist()) == (("h (cm)", "m (kg)"), [[1.5, 2], [3, 4]])


def test_names_with_spaces_over_padded_columns():
    assert read("leaf length   leaf width\n1.5   2\n3   4").columns == ("leaf length", "leaf width")


@pytest.mark.parametrize(
    ("text", "option", "answer", "expected"),
    [
        ("x;y\n1,250;7\n2,500;8", "decimal", ",", [[1.25, 7], [2.5, 8]]),
        ("x;y\n1.250;7\n2.500;8", "decimal", ",", [[1250, 7], [2500, 8]]),
        ('x,y\n"1,250",7\n999,8', "decimal", ".", [[1250, 7], [999, 8]]),
        ("x,y\n01/02/2024,7\n01/03/2024,8", "dates", "day-first", [[0, 7], [29, 8]]),
        ("x,y\n01/02/2024,7\n01/03/2024,8", "dates", "month-first", [[0, 7], [1, 8]]),
        ("x,y\n1,5,2,5\n3,5,4,6", "header", False, [[1, 5, 2, 5], [3, 5, 4, 6]]),
    ],
)
def test_ambiguity_is_a_question_that_an_option_answers(text, option, answer, expected):
    with pytest.raises(Ambiguous, match=f"--{option}") as raised:
        read(text)
    assert raised.value.option == option
    assert read(text, layout={option: answer}, no_label=True).X.tolist() == expected


def test_other_columns_settle_a_doubt_and_unused_ones_raise_none():
    assert read("x;y\n1.250;0,5\n2.500;7").X.tolist() == [[1250, 0.5], [2500, 7]]
    assert read("d,x,y\n01/02/2024,1,2\n01/03/2024,3,4").X.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-01-31", "2024-03-01"),
        ("2024/1/31", "2024/3/1"),
        ("31/01/2024", "01/03/2024"),
        ("1/31/24", "3/1/24"),
        ("31.01.2024", "01.03.2024"),
        ("31 Jan 2024", "1-Mar-24"),
        ('"January 31, 2024"', '"Mar 1, 2024 12:00 AM"'),
        ("2024-01-31T00:00:00Z", "2024-03-01 02:00+02:00"),
    ],
)
def test_dates_are_an_axis(dates):
    found = read("when,sales\n{},5\n{},6.5\n".format(*dates), "regress")
    assert found.columns == ("when (days since 2024-01-31)",)
    assert (found.X.tolist(), found.targets.tolist()) == ([[0], [30]], [5, 6.5])


def test_rows_as_variables():
    wide = "x,1,2,3,4,5,6.5\ny,2,4,6,8,10,13\n"
    assert (read(wide).columns, read(wide).X[-1].tolist()) == (("x", "y"), [6.5, 13])
    assert read(wide, layout={"transposed": False}).X.shape == (2, 6)
    found = read("Title\nx 1 2\ny 3 4\nkind a b", layout={"transposed": True})
    assert (found.X.tolist(), found.labels) == ([[1, 3], [2, 4]], ("a", "b"))


def test_a_header_of_numbers_and_an_unusual_separator_can_be_named():
    found = read("2023:2024\n1:2\n3:4", layout={"header": True, "separator": ":"})
    assert (found.columns, found.X.tolist()) == (("2023", "2024"), [[1, 2], [3, 4]])


def test_a_table_says_how_it_was_read():
    layout = read_table(GERMAN.encode()).layout
    assert (layout.separator, layout.decimal, layout.header, layout.transposed) == (
        ";",
        ",",
        True,
        False,
    )
    assert read_table(GERMAN.encode(), layout).layout == layout


def test_a_guessed_encoding_is_reported_and_can_be_corrected():
    content = "długość,y,kind\n1,2,żółw\n3,4,wąż\n".encode("cp1250")  # too few words to tell
    assert any("--encoding" in note for note in read(content).notes)
    assert read(content, layout={"encoding": "cp1250"}).labels == ("żółw", "wąż")


def test_years_as_names():
    found = read("land,2019,2020\nu,1.5,2\nv,3,4")
    assert (found.columns, found.X.tolist()) == (("2019", "2020"), [[1.5, 2], [3, 4]])
    assert len(read("2019,2020\n2021,2023")) == 2


def test_rows_that_may_not_be_comments_are_reported():
    notes = read("c,x,y\n# a remark\n#a,1,2\nz,5,6").notes
    assert "Left out comments that look like rows, at line 3." in notes


def test_two_labelled_points_with_many_features_are_not_turned():
    assert read("1,2,3,4,5,6,0\n2,3,4,5,6,7.5,1\n", "classify").labels == ("0", "1")


def test_a_constant_remark_is_not_the_label():
    assert read(each_line(lambda line: line + ",checked")).labels == ("a", "b", "a")


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("line", ["{x} {y} {kind}\n", "{kind:12}{x:6}{y:6}\n"])
def test_labels_with_spaces_between_spaces(line, header):
    kinds, points = ("red oak", "elm", "white oak", "elm"), [[1.5, 2], [3, 4], [5, 6.5], [7, 1]]
    rows = [line.format(x=x, y=y, kind=k) for (x, y), k in zip(points, kinds, strict=True)]
    found = read(line.format(x="x", y="y", kind="kind") * header + "".join(rows))
    assert (found.X.tolist(), found.labels, found.skipped) == (points, kinds, 0)
    assert "Neighbouring words were read as one cell." in found.notes


def test_the_header_says_whether_two_words_are_one_cell():
    rows = "1.5 2 red oak\n3 4 white oak\n5 6 red elm\n"
    assert read("x y kind\n" + rows).labels == ("red oak", "white oak", "red elm")
    found = read("x y colour kind\n" + rows + "7 8 elm\n9 1 elm\n")
    assert (found.labels, found.skipped) == (("oak", "oak", "elm"), 2)


HEADERS = {
    "cp1252": ("ação,preço,espécie", "T (°C),µm,k", "Søren,José,Müller", "l’âge,élève,é"),
    "cp1250": ("délka,šířka,třída", "długość,szerokość,płeć"),
    "cp1251": ("рост,вес,пол", "Длина,Ширина,Вид"),
    "cp1253": ("ύψος,βάρος,φύλο",),
    "cp1254": ("ağırlık,genişlik,sınıf", "yaş,gelir,şehir"),
    "mac-roman": ("Größe,Höhe,Art",),
    "cp1255": ("גובה,משקל,מין",),
    "cp1256": ("الطول,الوزن,النوع",),
    "cp932": ("長さ,幅,種類", "身長,体重,性別"),
    "gb18030": ("长度,宽度,种类", "温度,销量,天气"),
    "cp949": ("길이,너비,종류", "키,몸무게,성별"),
    "cp950": ("長度,寬度,種類",),
}


@pytest.mark.parametrize("encoding", HEADERS)
def test_a_wrong_guess_at_the_encoding_garbles_only_names_and_can_be_corrected(encoding):
    for header in HEADERS[encoding]:
        content = f"{header}\n{ROWS * 50}".encode(encoding)
        found = read(content)
        assert (found.X.tolist(), found.labels) == (X * 50, ("a", "b", "a") * 50)
        assert any("--encoding" in note for note in found.notes)
        told = read(content, layout={"encoding": encoding})
        assert [*told.columns, told.answer] == header.split(",")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(0.25)", "(3)", "1.5", "2"], [-0.25, -3, 1.5, 2]),
        (["0.25-", "3-", "1.5", "2"], [-0.25, -3, 1.5, 2]),
        (["(1,250.5)", "(3.5)", "(1.5)", "(2.0)"], [-1250.5, -3.5, -1.5, -2]),
        (["($0,25)", "$3", "$1,5", "$2"], [-0.25, 3, 1.5, 2]),
    ],
)
def test_negative_numbers_as_accountants_write_them(cells, values):
    rows = "".join(f"{cell};{k}.5\n" for k, cell in enumerate(cells))
    dataset = read("gain;size\n" + rows)
    assert (dataset.X[:, 0].tolist(), dataset.skipped) == (values, 0)
    assert any("read as negative" in note for note in dataset.notes)


def test_brackets_are_not_a_minus_in_names_or_beside_minus_signs():
    assert read("a,b,group\n1,2,(1)\n3,4,(2)\n5,7,(1)\n").labels == ("(1)", "(2)", "(1)")
    dataset = read("a,b\n-1.5,2\n(0.3),4\n5,7\n")
    assert (dataset.X[:, 0].tolist(), dataset.skipped) == ([-1.5, 5], 1)
