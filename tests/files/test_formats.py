import gzip
import json

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from algorithms import InputError
from mlgui.files import MOST_BYTES
from mlgui.tables.formats import spreadsheet
from mlgui.tables.reading import read_table
from tests.support.tables import ods, read, xlsx, zipped

TABLE = [["x", "y", "kind"], [1.5, 2, "a"], [3, 1.234, "b"], [5, 6, "a"]]
RECORDS = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]
COLUMNS = {name: cells for name, *cells in zip(*TABLE, strict=True)}
SAME = {
    "xlsx": xlsx(Data=TABLE),
    "xlsx after notes": xlsx(Empty=[], Notes=[["Made in", 2024]], Data=[["Title"], [], *TABLE]),
    "xlsx offset": xlsx(Data=[[], *(["", *row] for row in TABLE)]),
    "xlsx with text numbers": xlsx(Data=[TABLE[0], ["1,5", "2", "a"], *TABLE[2:]]),
    "ods": ods(TABLE),
    "records": json.dumps(RECORDS, indent=1),
    "wrapped records": json.dumps({"name": "trees", "result": {"rows": RECORDS}}),
    "lines": "\n".join(map(json.dumps, RECORDS)),
    "rows": json.dumps(TABLE),
    "columns": json.dumps(COLUMNS),
    "pandas columns": json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
    "pandas index": json.dumps(dict(enumerate(RECORDS))),
    "pandas split": json.dumps({"columns": TABLE[0], "index": [0, 1, 2], "data": TABLE[1:]}),
    "sparse ARFF": "@relation r\n@attribute x real\n@attribute 'y' numeric\n@attribute kind {a,b}\n"
    "@data\n{0 1.5, 1 2}\n{0 3, 1 1.234, 2 b}\n5 6 a\n",
}


@pytest.mark.parametrize("source", SAME.values(), ids=SAME)
def test_every_format_gives_the_same_points(source):
    found = read(source)
    assert (found.columns, found.labels) == (("x", "y"), ("a", "b", "a"))
    assert found.X.tolist() == [[1.5, 2], [3, 1.234], [5, 6]]


def test_content_decides_and_not_the_ending(tmp_path):
    (tmp_path / "really-a-workbook.csv").write_bytes(SAME["xlsx"])
    assert read_table(tmp_path / "really-a-workbook.csv").format == "xlsx workbook"


def test_a_sheet_can_be_chosen():
    book = xlsx(One=TABLE, Two=[[7, 8], [9, 10]])
    assert read_table(book).sheets == ("One", "Two")
    assert "Read the sheet 'One'. Use --sheet for another: Two." in read(book).notes
    for key in ("two", "2"):
        assert read(book, layout={"sheet": key}).X.tolist() == [[7, 8], [9, 10]]
    with pytest.raises(InputError, match="One, Two"):
        read(book, layout={"sheet": "Three"})


def test_libsvm_omits_zeros():
    found = read("+1 1:2 2:3\n-1 2:4\n-1\n+1 1:5 # a comment\n", "classify")
    assert found.X.tolist() == [[2, 3], [0, 4], [0, 0], [5, 0]]
    assert found.labels == ("+1", "-1", "-1", "+1")


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_as_scikit_learn_writes_it(tmp_path, zero_based):
    rng = np.random.default_rng(0)
    X, t = rng.normal(size=(30, 4)) * (rng.random((30, 4)) < 0.6), rng.normal(size=30)
    dump_svmlight_file(X, t, str(tmp_path / "f"), zero_based=zero_based, comment="made here")
    found = read(tmp_path / "f", columns=("1", "4"))
    np.testing.assert_allclose(np.c_[found.X, found.targets], np.c_[X[:, [0, 3]], t], rtol=1e-15)


def test_quoted_arff():
    found = read(
        "% trees\n@RELATION t\n@attribute 'leaf length' REAL\n@attribute y real\n"
        "@attribute kind { 'red oak', elm }\n@data\n1, 2, 'red oak'\n% so far\n3,?,elm\n"
        "5,6,elm % last\n"
    )
    assert (found.columns, found.X.tolist()) == (("leaf length", "y"), [[1, 2], [5, 6]])
    assert (found.labels, found.skipped) == (("red oak", "elm"), 1)
    assert "Skipped 1 row with no value for 'y': line 9." in found.notes


FAR_CELL = '<row r="1"><c r="A1"><v>1</v></c></row><row><c r="XFD1048576"><v>1</v></c></row>'
REPEATED = (
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell {}'
    'table:number-columns-repeated="1000"/></table:table-row>'
)
REFUSED = {
    "empty": (b"", "nothing in it"),
    "header only": ("x,y\n", "No rows of numbers"),
    "prose": ("Dear all,\nthe 2 files are on their way to you\nand to the 3 others.", "table"),
    "binary": (bytes(range(256)) * 4, "neither a workbook nor text"),
    "gzip": (gzip.compress(gzip.compress(b"1,2")), "Unpack"),
    "zip": (zipped({"a.csv": "1,2", "b.csv": "3,4"}), "a.csv, b.csv. Say which"),
    "web page": ("<!DOCTYPE html>\n<p>1,2</p>", "web page"),
    "cut workbook": (SAME["xlsx"][:-30], "damaged"),
    "far cell": (xlsx(Data=FAR_CELL), "16,384 columns"),
    "repeated cells": (ods(TABLE, REPEATED.format('office:value="1" ')), "50,000,000"),
    "deep JSON": ("[" * 100_000, "nested more than 32"),
    "cut JSON": ('[{"x": 1},\n{"x": ', "line 2"),
    "JSON of many keys": (json.dumps([{f"k{n}": 1 for n in range(10_001)}]), "10,000"),
    "LIBSVM index": ("1 1:1 2000000000:1\n", "10,000"),
    "LIBSVM size": ("1 10000:1\n" * 6000, "50,000,000"),
    "LIBSVM pair": ("1 1:1\n1 1:2\n-1 1:x\n", "Line 3"),
    "wide": ("1," * 10_001, "10,001 columns"),
    "ARFF without rows": ("@attribute x real\n@data\n", "no rows"),
}


@pytest.mark.parametrize(("source", "said"), REFUSED.values(), ids=REFUSED)
def test_refusals_name_their_cause(source, said):
    with pytest.raises(InputError, match=said):
        read(source)


def test_the_empty_rows_that_pad_a_sheet_are_no_reason_to_refuse_it():
    assert len(read(ods(TABLE, REPEATED.format("")))) == 3


def test_size_limits(tmp_path, monkeypatch):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(InputError, match="200 MB"):
        read(tmp_path / "big")
    monkeypatch.setattr(spreadsheet, "MOST_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read(xlsx(Data=" " * 1_000_000))
