"""Points as an exercise prints them: (2, 10), or A1 = (2, 10), A2 = (2, 5), or [[2 10] [2 5]]."""

import re
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from algorithms.core.errors import InputError
from algorithms.core.parameters import read_number
from algorithms.core.wording import subscript
from mlgui.tables.cells import Heading, typed
from mlgui.tables.layout import TableLayout, check_size
from mlgui.tables.numbers import is_number
from mlgui.tables.table import Table

LONGEST = 1_000_000  # characters; nobody types more, and other formats read long lists faster
MOST_NAMED = 100
POINTS = "a list of points"

_POINT = re.compile(
    r"(?:\b(?!and\b)(?P<name>\w{1,20}+) ?[=:]? ?)?[(\[](?P<inside>[^()\[\]]++)[)\]]"
    r"(?:[ᵀ']|\^T)?(?:\s*+(?:→|↦|[-=]>)\s*+[(\[](?P<targets>[^()\[\]]++)[)\]])?"
)
_OPENING = re.compile(
    r"\s*+(?:(?P<name>[^()\[\]{}=:]++(?=[=:])|(?i:class) "
    r"[^\s()\[\]]++)[=:]?)?\s*+(?:(?:np\.)?array\b)?"
)
_FILLER = re.compile(r"(?:[\s,;.()\[\]{}]|and\b)*+")
# Between two classes on one line, as in "B (3, 1) (5, 3); class A: (0, 2)".
_NEXT_CLASS = re.compile(
    r"(?<=[)\]}])\s*+[;.](?=[^;()\[\]]{0,40}[^\s\d;,.()\[\]{}][^;()\[\]]{0,40}[(\[])"
)
_HEADING = re.compile(r"\s*+([^()\[\]{}=:]{1,30}+):\s*+")
_CLASS = r"(?i:class[ _]?[\w+−-]{1,12}|positives?|negatives?)|[A-SU-WZ]|[+−-]1?(?=\s*:)|[ωC][\d₀-₉]"
_NUMBERS = re.compile(
    rf"\s*+(?:(?P<name>{_CLASS})(?:\s*+[:=]|\s))?\s*+(?P<open>[\[{{])?(?P<inside>[^()\[\]{{}}]++)[\]}}]?\.?\s*+"
)
SIGNS = {"+": "+1", "-": "-1", "−": "-1"}  # which would otherwise sort the wrong way round
_LABEL = re.compile(r"""[\s,;:=→↦]*+(?:-?>\s*+)?["']?([+−-]?\w[\w .]*?|[+−-])["']?[\s,;)\]}]*+""")


class Point(NamedTuple):
    line: int
    cells: list[str]
    name: str  # written before it
    label: str  # written after it
    targets: tuple[str, ...] = ()  # after an arrow


def rows_of(text: str, layout: TableLayout) -> list[Point]:
    """The points, or none unless the text holds nothing else below its title."""
    if len(text) > LONGEST:
        return []
    points, heading = _on_a_number_line(text), ""
    for number, line in enumerate([] if points else text.split("\n"), 1):
        if line.lstrip().startswith(("#", "```")) or _FILLER.fullmatch(line):
            continue
        if (named := _HEADING.fullmatch(line)) and (heading or not points):
            heading = named[1]  # of the class whose points are on the lines below
            continue
        parts = _NEXT_CLASS.split(line) if re.match(r"\s*+[^\s(\[{]", line) else [line]
        found = [_points_in(number, part, layout, heading) for part in parts]
        if not all(found) and (points or number > 5 or re.search(r"\d[\s,;]+[+-]?\d", line)):
            return []
        points += (point for part in found for point in part)
    return points


def _on_a_number_line(text: str) -> list[Point]:
    """One list in brackets, as in {0, 1, 2}, or a list for each class: B −2, 3; A 0, 1."""
    text = re.sub(r"\A\s*+(?i:x|data) ?[=:] ?[\[{]?([^\n\[\]{}]++)[\]}]?\s*+\Z", r"[\1]", text)
    parts = [
        (number, _NUMBERS.fullmatch(part))
        for number, line in enumerate(text.split("\n", 20), 1)
        for part in line.split(";", 20)
        if part.strip()
    ]
    lists = [
        (
            number,
            found["name"] or "",
            re.split(r",\s*+" if found["open"] else r",\s++", found["inside"].strip(" .")),
        )
        for number, found in parts
        if found and (found["name"] or found["open"])
    ]
    names, sizes = [name for _, name, _ in lists], [len(cells) for *_, cells in lists]
    if not lists or len(lists) < len(parts) or len(set(names)) < len(names):
        return []
    # Three or more lists of one length are more likely to be points with names.
    plain = (
        max(sizes) > 2
        if len(lists) == 1
        else all(names) and max(sizes) > 1 and (len(lists) == 2 or len(set(sizes)) > 1)
    )
    points = [
        Point(n, [_decimal(cell)], "", name * (len(lists) > 1))
        for n, name, cells in lists
        for cell in cells
    ]
    return points if plain and all(is_number(point.cells[0]) for point in points) else []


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
    row_names: list[str] = []
    if counts := {len(point.targets) for point in points} - {0}:
        if len(counts) > 1 or not all(point.targets for point in points):
            raise InputError("The points have different numbers of targets. Give them all as many.")
        columns += ([point.targets[k] for point in points] for k in range(max(counts)))
        headings += [Heading(f"t{subscript(k + 1)}", role="answer") for k in range(max(counts))]
    # A name that several points share is their class. One that they do not is only a name.
    elif any(labels) or (all(names) and 1 < len(set(names)) < len(names)):
        columns.append([SIGNS.get(name, name) for name in (labels if any(labels) else names)])
        headings.append(Heading(role="answer"))
    if all(names) and len(set(names)) == len(names) <= MOST_NAMED:
        row_names = [name.split()[-1] for name in names]
    places = [point.line for point in points]
    layout = replace(layout, header=None, transposed=None)
    table = Table(format=POINTS, places=places, layout=layout, row_names=row_names)
    return typed(table, headings, columns)


def _points_in(number: int, line: str, layout: TableLayout, heading: str) -> list[Point]:
    # What comes before the first point names it, or the whole line, as in "Class A: (1, 2) (3, 4)".
    opening = _OPENING.match(line)
    assert opening is not None
    rest = line[opening.end() :]
    matches = list(_POINT.finditer(rest))
    cells = [_coordinates(found["inside"], layout) for found in matches]
    if not matches or not all(cells):
        return []
    names = [found["name"] or "" for found in matches]
    shared = (opening["name"] or "").strip() or heading
    names = list(accumulate(names, lambda earlier, name: name or earlier, initial=shared))[1:]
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
    targets = [tuple(_coordinates(found["targets"] or "", layout)) for found in matches]
    if any(found["targets"] and not own for found, own in zip(matches, targets, strict=True)):
        return []
    return [Point(number, *parts) for parts in zip(cells, names, labels, targets, strict=True)]


def _coordinates(inside: str, layout: TableLayout) -> list[str]:
    marks = ";" if ";" in inside else "," if "," in inside and layout.decimal != "," else None
    cells = [_decimal(cell.strip().removesuffix(",")) for cell in inside.split(marks)]
    return cells if len(cells) > 1 and all(map(is_number, cells)) else []


def _decimal(cell: str) -> str:
    """Among coordinates, 1/2 can only be a fraction."""
    is_fraction = re.fullmatch(r"[+−-]?\d{1,9}/[1-9]\d{0,8}", cell)
    return repr(read_number(cell)) if is_fraction else cell


def _could_be_accounts(after: str, inside: str, layout: TableLayout) -> bool:
    """Before a semicolon and a number, (2,10) may be an accountant's −2.10."""
    amount = after.startswith(";") and is_number(after[1:].strip())
    return amount and layout.decimal is None and re.fullmatch(r"[\d.]+,[\d.]+", inside) is not None
