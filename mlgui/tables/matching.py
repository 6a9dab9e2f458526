"""Reads a test file with its training file's columns and classes."""

import math
from dataclasses import replace

import numpy as np

from algorithms.core.errors import InputError
from mlgui.tables.dataset import Dataset
from mlgui.tables.layout import Ambiguous, TableLayout, listed, quoted
from mlgui.tables.numbers import number
from mlgui.tables.plan import Plan, plain_label
from mlgui.tables.reading import Source, read_table
from mlgui.tables.table import Table, TableColumn


def read_like(training: Plan, source: Source, layout: TableLayout | None = None) -> Dataset:
    """The answer column may be missing or empty, for points that are only to be predicted."""
    known = training.table.layout
    layout = layout or TableLayout()
    if layout.transposed is None and not known.transposed:
        layout = replace(layout, transposed=False)  # a few test points are no reason to turn them
    try:
        dataset = _matched(training, read_table(source, layout)).dataset()
    except Ambiguous as doubt:
        settled = getattr(known, doubt.option)  # what the training file showed
        if doubt.option == "header" or settled is None:
            raise
        return read_like(training, source, replace(layout, **{doubt.option: settled}))
    if dataset.labels is None or training.answer is None:
        return dataset
    return _with_classes(dataset, dataset.labels, training.answer.classes)


def _matched(training: Plan, table: Table) -> Plan:
    partners, features, unseen = _partners(training, table), [], set[str]()
    for column in training.features:
        partner = partners.get(_source(training, column))
        if partner is not None and column.category is not None:
            unseen |= partner.classes - _source(training, column).classes
            partner = partner.indicator(column.category[1])
        elif partner is not None:
            partner = partner.truth or partner
        if partner is None:
            raise InputError(
                f"The training file's column {quoted(column.name)} is missing here. Give the test "
                f"file the same columns. It has: {listed([c.name for c in table.columns])}."
            )
        other_unit = column.unit and partner.unit and column.unit != partner.unit
        if other_unit or (column.kind == "date") != (partner.kind == "date"):
            raise InputError(
                f"Column {quoted(column.name)} is in other units than in the training file. "
                "Write it the same way in both."
            )
        features.append(partner)
    answer = partners.get(_source(training, training.answer)) if training.answer else None
    answer = (answer.truth or answer) if answer and training.numeric else answer
    extra = [partners.get(_source(training, column)) for column in training.extra_targets]
    answer = answer if all(extra) else None
    notes = []
    if unseen:
        values = listed(sorted(map(quoted, unseen)))
        notes.append(f"The training file has no category {values}, so it got 0 in every column.")
    if training.answer and not answer:
        notes.append(f"There is no {quoted(training.answer.name)} to compare the predictions with.")
    if table.sparse and len(table.columns) > len(training.table.columns):
        notes.append("Features that the training file does not have were left out.")
    return replace(
        training,
        table=table,
        features=tuple(features),
        answer=answer,
        extra_targets=tuple(filter(None, extra)),
        notes=tuple(notes),
        training=training,
    )


def _partners(training: Plan, table: Table) -> dict[TableColumn, TableColumn | None]:
    """Each training column's counterpart: by name where both files have names, else by order."""
    ours = training.table.columns
    answers = [_source(training, c) for c in (training.answer, *training.extra_targets) if c]
    sources = list(dict.fromkeys(_source(training, column) for column in training.features))
    if table.sparse and training.table.sparse:
        theirs = {column.name: column for column in table.columns}
        zeros = np.zeros(len(table))
        return {c: theirs.get(c.name) or replace(c, values=zeros) for c in ours}
    if _has_names(table) and _has_names(training.table):
        return {c: table.named(c.name) for c in (*sources, *answers)}
    used = [c for c in ours if c in sources or c in answers]
    for columns in (ours, [c for c in ours if c not in answers], used, sources):
        if len(columns) == len(table.columns):
            return dict(zip(columns, table.columns, strict=True))
    raise InputError(
        f"The test file has {len(table.columns)} columns and the training file has {len(ours)}. "
        "Give both the same columns, or give both a header."
    )


def _source(training: Plan, feature: TableColumn) -> TableColumn:
    """The file's own column that a feature comes from."""
    return next(c for c in training.table.columns if c.position == feature.position)


def _has_names(table: Table) -> bool:
    return not table.sparse and any(column.named for column in table.columns)


def _with_classes(dataset: Dataset, labels: tuple[str, ...], classes: frozenset[str]) -> Dataset:
    """Spells each label as the training file does: its +1 may be 1.0 here."""
    by_value = {number(name): name for name in sorted(classes) if math.isfinite(number(name))}
    names = {x: x if x in classes else by_value.get(number(x), x) for x in set(labels)}
    for label in sorted(x for x, name in names.items() if name not in classes):
        alike = [name for name in classes if plain_label(name) == plain_label(label)]
        if len(alike) == 1:
            names[label] = alike[0]
            dataset = dataset.noting(f"The label {quoted(label)} was read as {quoted(alike[0])}.")
    dataset = replace(dataset, labels=tuple(names[label] for label in labels))
    if unseen := sorted(set(names.values()) - classes):
        return dataset.noting(
            f"The training file has no class {listed(list(map(quoted, unseen)))}, so those "
            "points count as errors."
        )
    return dataset
