"""LIBSVM's sparse text: a label, then index:value for each value that is not zero."""

import re
from array import array
from dataclasses import replace

import numpy as np

from algorithms.core.errors import InputError
from mlgui.tables.cells import Heading, spread, typed
from mlgui.tables.layout import MOST_COLUMNS, TableLayout, check_size, quoted
from mlgui.tables.table import Table, TableColumn

_ROW = re.compile(r"\s*+(?:\d++(?:,\d++)++|[^\s:,;]++)(\s++qid:\d++)?(\s++\d++:[^\s:,;]++)++\s*")
_CLOCK = re.compile(r"\s*\S+\s+\d\d?:[0-5]\d\s*")


def recognise(lines: list[str]) -> bool:
    rows = [line.partition("#")[0] for line in spread(lines)]
    rows = [row for row in rows if len(row.split(maxsplit=1)) > 1]
    matching = [row for row in rows if _ROW.fullmatch(row)]
    return 2 * len(matching) > len(rows) and not all(map(_CLOCK.fullmatch, matching))


def read(lines: list[str], layout: TableLayout) -> Table:
    labels: list[str] = []
    places = []
    rows, indices, values = array("q"), array("q"), array("d")
    for place, line in enumerate(lines, 1):
        words = line.partition("#")[0].split()
        if not words or words[0].startswith("```"):
            continue
        if ":" in words[0]:
            raise InputError(f"Line {place} has no label. Start each LIBSVM line with one.")
        if "," in words[0]:
            raise InputError(
                f"Line {place} has several labels, {quoted(words[0])}, so this is a multi-label "
                "LIBSVM file. Give each point one label."
            )
        pairs = _pairs(words[1:], place)
        rows.extend([len(labels)] * len(pairs))
        indices.extend(pairs)
        values.extend(pairs.values())
        labels.append(words[0])
        places.append(place)

    from_zero = min(indices) == 0
    width = max(indices) + from_zero
    check_size(len(labels), width)
    X = np.zeros((width, len(labels)))
    X[np.array(indices) - (not from_zero), np.array(rows)] = values
    layout = TableLayout(decimal=".", na=layout.na)
    table = Table(format="LIBSVM", places=places, layout=layout, sparse=True)
    label = typed(table, [Heading("label", role="answer")], [labels]).columns[0]
    features = [
        TableColumn(name=f"feature {j + 1 - from_zero}", position=j + 1, kind="number", values=X[j])
        for j in range(width)
    ]
    return replace(
        table, columns=(*features, replace(label, position=width + 1)), layout=TableLayout()
    )


def _pairs(words: list[str], place: int) -> dict[int, float]:
    pairs = {}
    for word in words:
        key, _, value = word.partition(":")
        if key == "qid":
            continue
        try:
            index, number = int(key), float(value)
        except ValueError:
            index = -1
        if index < 0 or index in pairs:
            raise InputError(
                f"Line {place} has {quoted(word)} where LIBSVM needs index:value, with each index "
                "once. Mend or remove that line."
            )
        if index > MOST_COLUMNS:
            raise InputError(
                f"Line {place} uses the index {quoted(key)}, and up to {MOST_COLUMNS:,} can be "
                "read. Keep fewer features, numbered from 1."
            )
        pairs[index] = number
    return pairs
