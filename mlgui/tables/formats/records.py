"""JSON: a list of records or of rows, one record on each line, or an object of columns."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.errors import InputError
from mlgui.files import MOST_NESTING
from mlgui.tables.cells import Heading, typed
from mlgui.tables.grid import Grid, tabulate
from mlgui.tables.headings import extent
from mlgui.tables.layout import TableLayout, check_size
from mlgui.tables.numbers import Cell
from mlgui.tables.table import Table

_PREAMBLE = re.compile(r"(?:\s++|(?://|```).*+)*+")
_OPENING = re.compile(r"""\[\s*+(?:[\[{\]"]|[-\d.eE+]++\s*+,)|\{\s*+["'}]""")
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.S)


def recognise(text: str) -> bool:
    return _OPENING.match(text, _skip(text, 0)) is not None


def read(text: str, layout: TableLayout) -> Table:
    _check_nesting(text)
    values = list(_values(text))
    items = _items(values[0]) if len(values) == 1 else values
    table = Table(format="JSON", place_name="record", layout=layout)
    if all(isinstance(item, list) for item in items):
        rows = ([cell for _, cell in _flattened(item, "")] for item in items)
        filled = {place: row for place, row in enumerate(rows, 1) if extent(row)}
        return tabulate(Grid(list(filled.values()), list(filled)), table)
    columns: dict[str, list[Cell]] = {}
    for row, item in enumerate(items):
        for name, cell in _flattened(item, ""):
            if name not in columns:
                check_size(len(items), len(columns) + 1)
                columns[name] = [""] * len(items)
            columns[name][row] = cell
    table = replace(table, places=range(1, len(items) + 1), layout=replace(layout, header=True))
    return typed(table, [Heading(name) for name in columns], list(columns.values()))


def _skip(text: str, start: int) -> int:
    found = _PREAMBLE.match(text, start)
    return found.end() if found else start


def _check_nesting(text: str) -> None:
    outside_strings = _STRING.sub(b"", text.encode(errors="replace"))
    brackets = outside_strings.translate(None, bytes(set(range(256)) - set(b"[]{}")))
    steps = np.frombuffer(brackets.translate(bytes.maketrans(b"[{]}", b"\1\1\xff\xff")), np.int8)
    if steps.cumsum(dtype=np.int32).max(initial=0) > MOST_NESTING:
        raise InputError(
            f"The JSON is nested more than {MOST_NESTING} deep. Save it as a flat list of records."
        )


def _values(text: str) -> Iterator[Any]:
    decoder, start = json.JSONDecoder(parse_int=float), _skip(text, 0)
    while start < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"The JSON is damaged at line {error.lineno}, character {error.colno} "
                f"({error.msg.removesuffix(' at')}). Look there for a comma too many, a wrong "
                "quote or a missing bracket."
            ) from None
        yield value
        start = _skip(text, end)


def _items(value: Any) -> list[Any]:
    """The records or rows inside whatever wraps them."""
    if isinstance(value, list):
        return value
    lists = {name: item for name, item in value.items() if isinstance(item, list)}
    if "columns" in lists and all(isinstance(row, list) for row in lists.get("data", [0])):
        return [dict(zip(map(_name, lists["columns"]), row, strict=False)) for row in lists["data"]]
    if lists:
        length = max(map(len, lists.values()))
        columns = {name: item for name, item in lists.items() if len(item) == length}
        if len(columns) == 1:
            return next(iter(columns.values()))
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    parts = [item for item in value.values() if isinstance(item, dict)]
    if len(parts) == 1:
        return _items(parts[0])
    if parts and len(parts) == len(value):
        if not all(key.isdecimal() for key in parts[0]):
            return parts
        rows: defaultdict[str, dict[str, Any]] = defaultdict(dict)  # pandas: {column: {row: value}}
        for name, column in value.items():
            for key, cell in column.items():
                rows[key][name] = cell
        return list(rows.values())
    return [value]


def _name(key: Any) -> str:
    return f"{key:.15g}" if isinstance(key, float) else str(key)


def _flattened(value: Any, name: str) -> Iterator[tuple[str, Cell]]:
    """Nested values under names such as position.x and size.1."""
    if not isinstance(value, dict | list):
        yield name, _cell(value)
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
        inner = f"{name[:200]}.{key}" if name else str(key)
        if isinstance(item, dict | list):
            yield from _flattened(item, inner)
        else:
            yield inner, _cell(item)


def _cell(value: str | float | bool | None) -> Cell:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None or value != value else value
