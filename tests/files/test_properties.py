"""Tables survive a round trip, and damage gives only clear errors."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import InputError
from tests.support.tables import ods, read, xlsx

numbers = st.floats(-1e90, 1e90) | st.integers(-2000, 2000).map(float)
names = st.text("abzéж猫 ,;'\"|=<&", max_size=6).map(lambda text: f"k{text}k")
tables = st.lists(st.tuples(numbers, numbers, names), min_size=1, max_size=12)


def delimited(rows, separator=",", mark="."):
    out = io.StringIO()
    cells = [[f"{x:.17e}".replace(".", mark) for x in row[:2]] + [row[2]] for row in rows]
    csv.writer(out, delimiter=separator).writerows([("x", "y", "label"), *cells])
    return out.getvalue()


def arff(rows):
    body = "".join(
        f"{x!r},{y!r},'{name.replace(chr(39), chr(92) + chr(39))}'\n" for x, y, name in rows
    )
    return "@attribute x real\n@attribute y real\n@attribute label string\n@data\n" + body


WRITERS = {
    "csv": lambda rows: delimited(rows).encode(),
    "semicolons": lambda rows: delimited(rows, ";", ",").encode("utf-8-sig"),
    "tabs": lambda rows: delimited(rows, "\t").encode("utf-16"),
    "json": lambda rows: json.dumps([{"x": x, "y": y, "label": k} for x, y, k in rows]).encode(),
    "arff": lambda rows: arff(rows).encode(),
    "xlsx": lambda rows: xlsx(Data=[("x", "y", "label"), *rows]),
    "ods": lambda rows: ods([("x", "y", "label"), *rows]),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@settings(max_examples=25)
@given(rows=tables)
def test_round_trip(write, rows):
    rows = [(x, y, " ".join(name.split())) for x, y, name in rows]
    found = read(write(rows))
    assert [(*x, name) for x, name in zip(found.X.tolist(), found.labels, strict=True)] == rows


ROWS = [(1.5, -2.0, "a"), (3.0, 4.25, "b c"), (5.0, 6.0, "a")]
WHOLE = [write(ROWS) for write in WRITERS.values()] + [
    b"+1 1:2 2:3\n-1 2:4\n-1\n",
    b"Title\n\nd x y\n31/01/2024 1 2\n01/02/2024 3 4\nTotal 4 6\n",
    b"x\ty\tk\nc\tc\td\n\t\tclass\n1\t2\ta\n3\t4\tb\n",
    b'{"columns": ["x", "y"], "data": [[1, 2], [3, 4]]}',
    b"x,1,2,3,4,5,6\ny,1,2,3,4,5,7\n",
]
JUNK = [
    *(bytes([c]) for c in b",;\t \n\"'#%:{}[]?-.e09\0\xff"),
    b"",
    b"nan",
    b"inf",
    b"1e999",
    b"\\ud800",
]


def damaged(rng):
    content = WHOLE[rng.integers(len(WHOLE))]
    for _ in range(rng.integers(1, 5)):
        at, cut = rng.integers(len(content) + 1), rng.choice([0, 0, 1, 1, 5, 40])
        content = content[:at] + JUNK[rng.integers(len(JUNK))] + content[at + cut :]
    return content


def test_damage_gives_finite_points_or_a_clear_error():
    rng, outcomes = np.random.default_rng(0), []
    for k in range(600):
        layout = [{}, {}, {"transposed": True}, {"header": True}, {"decimal": ","}][k % 5]
        try:
            found = read(damaged(rng), [None, "classify", "regress", "cluster"][k % 4], layout)
        except InputError as error:
            outcomes.append(str(error))
        else:
            assert len(found) and np.isfinite(found.X).all()
            assert found.y is None or len(found.y) == len(found)
    assert 100 < len(outcomes) < 500
    assert all(message.endswith(".") and len(message) < 600 for message in outcomes)
