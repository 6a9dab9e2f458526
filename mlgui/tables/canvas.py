"""Which mode a table suits, and the table as the window holds it."""

from dataclasses import replace

import numpy as np

from algorithms.core.data import Task
from mlgui.document.points import MOST_CELLS, MOST_COLUMNS, Feature, Points, most_rows
from mlgui.tables.categories import is_category, numeric_columns
from mlgui.tables.dataset import Dataset, labelled, target_feature
from mlgui.tables.formats.tuples import POINTS
from mlgui.tables.layout import quoted
from mlgui.tables.plan import Plan, numbers_of

_TARGET_NAMES = {"t", "target", "response"}


def with_named_target(plan: Plan) -> Plan:
    """A table with no label, whose last column is named as a target is, is for regression."""
    *features, last = plan.features
    if plan.answer or plan.components or not features or last.name.casefold() not in _TARGET_NAMES:
        return plan
    notes = [note for note in plan.notes if "--label" not in note]
    notes.append(f"The target is {quoted(last.name)}, going by its name.")
    return replace(plan, features=tuple(features), answer=last, numeric=True, notes=tuple(notes))


def task_of(plan: Plan) -> Task:
    if plan.answer is not None and plan.numeric:
        return "regress"
    return "classify" if plan.answer is not None and len(plan.answer.classes) > 1 else "cluster"


def points_of(plan: Plan, dataset: Dataset, sampled: bool) -> Points:
    """With the columns and rows that training leaves out too, so that they can be ticked in."""
    points, table, answer = dataset.points(), plan.table, plan.answer
    if dataset.components is not None or dataset.table_rows is None:
        return points
    target = [answer, *plan.extra_targets] if answer is not None and plan.numeric else []
    rows = dataset.table_rows
    labels = answer.labels if answer is not None and not plan.numeric else None
    if not sampled and len(table) <= most_rows(len(points.columns)):
        rows = np.array([n for n in range(len(table)) if labels is None or labels[n] is not None])
    used = {column.position for column in (*plan.features, *target, *([answer] if answer else []))}
    spare = [c for c in table.columns if c.position not in used and c.doubt is None]
    room = min(MOST_COLUMNS, MOST_CELLS // len(rows)) - len(points.columns)
    spare = numeric_columns([c for c in spare if c.kind != "text" or is_category(c)][:room])[:room]
    inputs = [*plan.features, *spare]
    # The file's order, unless the features were asked for in another, or are pixels.
    positions = [column.position for column in plan.features]
    if positions == sorted(positions) and points.image is None:
        inputs.sort(key=lambda column: column.position)
    columns = [*inputs, *target]
    values, titles = numbers_of(columns, columns)
    if table.format == POINTS:  # so that they are called x₁, x₂ and t, as in the book
        titles = [title * column.named for column, title in zip(columns, titles, strict=True)]
    features = (
        target_feature(title)
        if column in plan.extra_targets
        else Feature(
            title,
            column not in spare,
            column.category[0] if column.category else "",
            other_value=column.other_value,
        )
        for column, title in zip(columns, titles, strict=True)
    )
    names = {
        id: table.row_names[n] for id, n in enumerate(rows.tolist() if table.row_names else ())
    }
    whole = labelled(values[rows], None if labels is None else [labels[n] or "" for n in rows])
    return replace(
        whole, columns=tuple(features), fill=plan.fill, image=points.image, point_names=names
    )
