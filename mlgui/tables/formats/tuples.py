"""Points as an exercise prints them: (2, 10), or A1 = (2, 10), A2 = (2, 5), or [[2 10] [2 5]]."""

import re
from dataclasses import replace
from typing import NamedTuple

from algorithms.core.errors import InputError
from mlgui.tables.cells import Heading, typed
from mlgui.tables.layout import TableLayout, check_size
from mlgui.tables.numbers import is_number
from mlgui.tables.table import Table

LONGEST = 1_000_000  # characters; nobody types more, and other formats read long lists faster

_POINT = re.compile(
    r"(?:\b(?!and\b)(?P<name>\w{1,20}+) ?[=:]? ?)?[(\[](?P<inside>[^()\[\]]++)[)\]]"
)
_OPENING = re.compile(r"\s*+(?:(?P<name>[^()\[\]{}=:]++)[=:])?\s*+(?:(?:np\.)?array\b)?")
_FILLER = re.compile(r"(?:[\s,;.()\[\]{}]|and\b)*+")
_LABEL = re.compile(r"""[\s,;:=→]*+(?:->\s*+)?["']?([+−-]?\w[\w .]*?)["']?[\s,;)\]}]*+""")


class Point(NamedTuple):
    line: int
    cells: list[str]
    name: str  # written before it
    label: str  # written after it


def rows_of(text: str, layout: TableLayout) -> list[Point]:
    """The points, or none unless the text holds nothing else below its title."""
    if len(text) > LONGEST:
        return []
    points: list[Point] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("#", "```")) or _FILLER.fullmatch(line):
            continue
        found = _points_in(number, line, layout)
        if not found and (points or number > 5 or re.search(r"\d[\s,;]+[+-]?\d", line)):
            return []
        points += found
    return points


def read(points: list[Point], layout: TableLayout) -> Table:
    width = len(points[0].cells)
    if odd := next((point for point in points if len(point.cells) != width), None):
        raise InputError(
            f"Line {odd.line} has a point with {len(odd.cells)} coordinates, and the first point "
            f"has {width}. Give them all as many. With decimal commas, write (1,5; 2,5)."
        )
    check_size(len(points), width)
    columns: list[list[str]] = [[point.cells[j] for point in points] for j in range(width)]
    headings = [Heading()] * width
    labels, names = [point.label for point in points], [point.name for point in points]
    # A name that several points share is their class. One that they do not is only a name.
    if any(labels) or (all(names) and 1 < len(set(names)) < len(names)):
        columns.append(labels if any(labels) else names)
        headings.append(Heading(role="answer"))
    places = [point.line for point in points]
    layout = replace(layout, header=None, transposed=None)
    table = Table(format="a list of points", columns=(), places=places, layout=layout)
    return typed(table, headings, columns)


def _points_in(number: int, line: str, layout: TableLayout) -> list[Point]:
    # What comes before the first point names it, or the whole line, as in "Class A: (1, 2) (3, 4)".
    opening = _OPENING.match(line)
    assert opening is not None
    rest = line[opening.end() :]
    matches = list(_POINT.finditer(rest))
    cells = [_coordinates(found["inside"], layout) for found in matches]
    if not matches or not all(cells):
        return []
    names = [found["name"] or "" for found in matches]
    shared = (opening["name"] or "").strip()
    names = [name or shared for name in names]
    gaps = _POINT.sub("\n", rest).split("\n")
    labels = []
    for gap in gaps[1:]:
        label = _LABEL.fullmatch(gap.rstrip("([{ "))
        if _FILLER.fullmatch(gap):
            labels.append("")
        elif label and not _could_be_accounts(gap, matches[0]["inside"], layout):
            labels.append(label[1])
        else:
            return []
    if not _FILLER.fullmatch(gaps[0]):
        return []
    return [Point(number, *parts) for parts in zip(cells, names, labels, strict=True)]


def _coordinates(inside: str, layout: TableLayout) -> list[str]:
    marks = ";" if ";" in inside else "," if "," in inside and layout.decimal != "," else None
    cells = [cell.strip().removesuffix(",") for cell in inside.split(marks)]
    return cells if len(cells) > 1 and all(map(is_number, cells)) else []


def _could_be_accounts(after: str, inside: str, layout: TableLayout) -> bool:
    """Before a semicolon and a number, (2,10) may be an accountant's −2.10."""
    amount = after.startswith(";") and is_number(after[1:].strip())
    return amount and layout.decimal is None and re.fullmatch(r"[\d.]+,[\d.]+", inside) is not None
