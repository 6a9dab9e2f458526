"""Which columns become X and y, and how. A test file goes through its training file's plan."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from algorithms.core.arrays import LARGEST, Bools, Floats
from algorithms.core.errors import InputError
from algorithms.core.wording import count
from mlgui.document.components import Components
from mlgui.tables.dataset import Dataset
from mlgui.tables.dates import date_text
from mlgui.tables.layout import Ambiguous, listed, quoted
from mlgui.tables.numbers import NO_NUMBER
from mlgui.tables.table import Table, TableColumn


@dataclass(frozen=True, kw_only=True)
class Plan:
    table: Table
    features: tuple[TableColumn, ...]
    answer: TableColumn | None
    numeric: bool  # the answer is a target, not a label
    extra_targets: tuple[TableColumn, ...] = ()
    notes: tuple[str, ...] = ()
    components: Components | None = None
    fill: bool = False
    doubt: Ambiguous | None = None  # about the choice of columns; raised only if they are used
    training: "Plan | None" = None  # for a test file: what its dates and gaps go by

    def dataset(self) -> Dataset:
        """The rows that have a value in every chosen column. May raise Ambiguous."""
        if self.doubt is not None:
            raise self.doubt
        answer, training, p = self.answer, self.training or self, len(self.features)
        numeric = [answer, *self.extra_targets] if answer and self.numeric else []
        measured = [*self.features, *numeric]
        originals = [*training.features, training.answer, *training.extra_targets]
        values, titles = numbers_of(measured, originals)
        gaps = dict(zip(measured, np.isnan(values.T), strict=True))
        lacking = {column: gaps[column] for column in measured[p if self.fill else 0 :]}
        notes = [*self.table.notes, *self.notes, *dict.fromkeys(c.note for c in measured if c.note)]
        if answer and not self.numeric:
            lacking[answer] = np.array([label is None for label in answer.labels])
            notes += [*_lookalikes(answer), *_perhaps_a_class(answer)]
        skipped: Bools = np.any([np.zeros(len(values), bool), *lacking.values()], axis=0)
        problems = self._skipping_notes(lacking, skipped)
        if skipped.all():
            raise InputError(
                " ".join(["No row has a value in every chosen column.", *problems])
                + " Choose other columns (--columns)."
            )
        kept = np.flatnonzero(~skipped)
        dataset = Dataset(
            columns=tuple(titles[:p]),
            X=values[kept, :p],
            table_rows=kept,
            categories=tuple(c.category[0] if c.category else "" for c in self.features),
            other_values=tuple(c.other_value for c in self.features),
            skipped=int(skipped.sum()) + len(self.table.misshapen),
            notes=(*notes, *problems),
        )
        if holes := [c for c in self.features if gaps[c][kept].any()]:
            source = dataset if self.training is None else training.dataset()
            dataset = dataset.filled_from(source).noting(*self._unread_notes(holes, gaps))
        if answer and self.numeric:
            targets = values[kept, p:] if self.extra_targets else values[kept, p]
            dataset = replace(
                dataset, answer=titles[p], targets=targets, extra_targets=tuple(titles[p + 1 :])
            )
        elif answer:
            labels = answer.labels
            dataset = replace(
                dataset, answer=answer.name, labels=tuple(labels[n] or "" for n in kept)
            )
        return dataset if self.components is None else dataset.projected(self.components)

    def with_components(self, standardise: bool) -> Self:
        dataset = self.dataset()
        return replace(
            self, components=Components.fit(dataset.raw, standardise, dataset.categories)
        )

    def _skipping_notes(self, lacking: dict[TableColumn, Bools], skipped: Bools) -> list[str]:
        table, notes = self.table, []
        if skipped.any():
            costs = {_source_name(c): int(rows.sum()) for c, rows in lacking.items() if rows.any()}
            names = listed(list(map(quoted, costs)))
            places = _places(table, [table.places[row] for row in np.flatnonzero(skipped).tolist()])
            notes.append(
                f"Skipped {count(skipped.sum(), 'row')} with no value for {names}: {places}."
            )

            if len(costs) > 1:
                worst = max(costs, key=costs.__getitem__)
                notes.append(
                    f"{quoted(worst)} costs most: {count(costs[worst], 'row')}. Leave it out with "
                    "--columns, or use --missing fill."
                )
        notes += self._unread_notes(list(lacking), lacking)
        if table.misshapen:
            notes.append(
                f"Skipped {count(len(table.misshapen), 'row')} with too many or too few cells: "
                f"{_places(table, list(table.misshapen))}."
            )
        return notes

    def _unread_notes(
        self, columns: list[TableColumn], gaps: dict[TableColumn, Bools]
    ) -> list[str]:
        """On the first few cells that hold something, but nothing usable."""
        table, notes = self.table, list[str]()
        for column in columns:
            rows = np.flatnonzero(gaps[column]).tolist()
            unread = (row for row in rows if column.text(row) not in NO_NUMBER)
            if len(notes) < 3 and (row := next(unread, None)) is not None:
                fault = "is not a date" if column.kind == "date" else "is not a number"
                if not math.isnan(column.values[row]):
                    fault = "is too large"
                where = f"{_places(table, [table.places[row]])}, column {quoted(column.name)}"
                notes.append(f"{quoted(column.text(row))} ({where}) {fault}.")
        return notes


def numbers_of(
    columns: Sequence[TableColumn], originals: Sequence[TableColumn | None]
) -> tuple[Floats, list[str]]:
    """Their values, with NaN for each gap, and their titles. Dates count as in `originals`."""
    origins = [_origin(column) for column in originals[: len(columns)]]
    values = np.column_stack([_values(c) - day for c, day in zip(columns, origins, strict=True)])
    values[~(np.abs(values) <= LARGEST)] = np.nan
    return values, [_title(column, day) for column, day in zip(columns, origins, strict=True)]


def _source_name(column: TableColumn) -> str:
    return column.category[0] if column.category else column.name


def _values(column: TableColumn) -> Floats:
    if column.doubt is not None:
        raise column.doubt
    if column.kind == "text" and not len(column.distinct):
        example = next((label for label in column.labels if label is not None), "")
        raise InputError(
            f"Column {quoted(column.name)} holds text, such as {quoted(example)}, where numbers "
            "are needed. Choose another column."
        )
    return column.values


def _origin(column: TableColumn | None) -> float:
    """Dates are counted from the first one, which keeps the numbers small."""
    if column is None or column.kind != "date" or not len(column.distinct):
        return 0
    return math.floor(float(column.distinct[0]))


def _title(column: TableColumn, origin: float) -> str:
    dated = column.kind == "date"
    return f"{column.name} (days since {date_text(origin)})" if dated else column.title


def _places(table: Table, places: list[int]) -> str:
    return f"{table.place_name}{'s' * (len(places) > 1)} {listed(list(map(str, places)))}"


def plain_label(name: str) -> str:
    """Without what two spellings of one class may differ in."""
    return name.casefold().rstrip(". ")


def _lookalikes(column: TableColumn) -> list[str]:
    spellings = defaultdict(list)
    for name in sorted(column.classes):
        spellings[plain_label(name)].append(name)
    for names in spellings.values():
        if len(names) > 1:
            what = "capitals" if len(set(map(str.casefold, names))) == 1 else "a full stop"
            alike = " and ".join(map(quoted, names))
            return [f"{alike} differ only in {what}, and were kept as separate classes."]
    return []


def _perhaps_a_class(column: TableColumn) -> list[str]:
    words = (column.text(row) for row, label in enumerate(column.labels) if label is None)
    word = next(filter(str.isalpha, words), None) if column.kind == "text" else None
    if word is None:
        return []
    return [f"{quoted(word)} was taken for a missing label. If it is a class, use --na '?'."]
