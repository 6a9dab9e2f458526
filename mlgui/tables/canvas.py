"""Which mode a table suits, and which of its columns the canvas shows."""

from dataclasses import replace

from algorithms.core.data import Task
from mlgui.tables.layout import quoted
from mlgui.tables.plan import Plan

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


def flattened(plan: Plan) -> Plan:
    """Only the columns that are drawn, so that a gap in another one costs no point."""
    shown = plan.features[: 1 if plan.answer is not None and plan.numeric else 2]
    if plan.components is not None or shown == plan.features:
        return plan
    note = (
        f"The canvas shows {' and '.join(quoted(column.name) for column in shown)} of the "
        f"{len(plan.features):,} features. Use --columns or --components for others."
    )
    return replace(plan, features=shown, notes=(*plan.notes, note))
