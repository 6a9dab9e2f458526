"""Chooses the features and the label or target, where the user has not."""

import re
from dataclasses import dataclass

import numpy as np

from algorithms.core.data import Task
from algorithms.core.errors import InputError
from mlgui.document.points import MOST_CLASSES
from mlgui.files.layout import listed, quoted
from mlgui.files.plan import Plan
from mlgui.files.table import Column, Table

FEW = 10  # whole numbers that take more values than this are measurements, not classes
MOST_LABELS = 1000

_INDEX = re.compile(
    r"(?i:#|№|id|idx|index|n[or]\.?|row|row[ ._]?names?|obs|case|unnamed: 0|.+[ ._]id)|.+[a-z]I[dD]"
)
_LABEL_NAMES = {"class", "label", "labels", "target", "species"}
_TARGET_NAMES = {"target", "response"}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Columns by name or by position from 1. Whatever is left out is worked out."""

    columns: tuple[str, ...] = ()
    label: str | None = None
    target: str | None = None
    no_label: bool = False
    components: bool = False  # use the features' first two principal components
    standardise: bool = False  # before finding the components


def plan_for(table: Table, selection: Selection, task: Task | None = None) -> Plan:
    """With no task, a label is taken only where the table plainly has one."""
    chosen = [table.column(key) for key in selection.columns]
    if len(set(chosen)) < len(chosen):
        raise InputError("A column is chosen twice. Name each feature once.")
    indexes = [c for c in table.columns if _is_index(c, table)]
    free = [c for c in table.columns if c not in chosen and c not in indexes and c.role != "aside"]
    answer, why = _answer(table, selection, task, free, bool(chosen))
    if answer in chosen:
        raise InputError(
            f"{quoted(answer.name)} cannot be both a feature and what is to be predicted. "
            "Take it out of the columns."
        )
    numeric = task == "regress" or (
        task != "classify" and answer is not None and _is_target(answer, selection)
    )
    notes = []
    if answer is not None:
        notes.append(f"The {'target' if numeric else 'label'} is {quoted(answer.name)}{why}.")
        if task == "classify" and len(answer.classes) > MOST_LABELS:
            raise InputError(
                f"{quoted(answer.name)} has {len(answer.classes):,} different values, too many to "
                "be classes. Choose another column (--label), or a regression algorithm."
            )
    elif not selection.no_label:
        notes.append("No column was taken as a label. Use --label to name one.")
    if not chosen:
        chosen = _features(
            table, [c for c in free if c is not answer], indexes, 1 if numeric else 2
        )
        notes += _left_out(table, [*chosen, answer], indexes)
    if not chosen:
        besides = f" besides {quoted(answer.name)}" if answer else ""
        raise InputError(
            f"There is no column of numbers{besides} to learn from. Check the separator "
            "(--separator) and the decimal mark (--decimal), or choose the columns (--columns)."
        )
    if task == "cluster" and answer is not None and (numeric or not _can_colour(answer)):
        answer = None  # clustering does not need it, so it must cost no rows
    plan = Plan(
        table=table, features=tuple(chosen), answer=answer, numeric=numeric, notes=tuple(notes)
    )
    return plan.with_components(selection.standardise) if selection.components else plan


def _answer(
    table: Table, selection: Selection, task: Task | None, free: list[Column], chosen: bool
) -> tuple[Column | None, str]:
    """The label or target, and the reason for it."""
    for key in (selection.label, selection.target):
        if key is not None:
            return table.column(key), ""
    if selection.no_label:
        if task in ("classify", "regress"):
            raise InputError("This algorithm learns to predict a column. Leave out --no-label.")
        return None, ""
    usable = [c for c in free if c.kind == "number"] if task == "regress" else free
    if marked := [c for c in usable if c.role == "answer"]:
        return marked[0], ", as the file says"
    for column in usable:
        if _is_named_answer(column, table, task):
            return column, ", going by its name"
    if task == "regress":
        if not usable:
            raise InputError("No column of numbers is left to predict. Name one with --target.")
        last = usable[-1] is table.columns[-1]
        return usable[-1], ", the last column" + ("" if last else " of numbers")
    return _label(table, free, task == "classify", chosen)


def _label(
    table: Table, free: list[Column], needed: bool, chosen: bool
) -> tuple[Column | None, str]:
    texts = [c for c in free if c.kind == "text" and 2 * c.labels.count(None) <= len(table)]
    if len(texts) == 1:
        return texts[0], ", the only text column"
    if len(varied := [c for c in texts if len(c.classes) > 1]) < len(texts) and varied:
        return varied[-1], ", the last text column that varies"
    filled = [c for c in table.columns if c.kind != "text" or c in texts]
    last = filled[-1] if filled and filled[-1] in free else None
    if last is not None and last.kind == "text":
        return last, ", the last column"
    spare = needed or chosen or sum(c.kind != "text" for c in free) > 2
    if last is not None and spare and _few_whole_numbers(last):
        return last, ", the last column, which holds a few whole numbers"
    if not needed:
        return None, ""
    if (
        last is not None
        and 2 * len(last.distinct) <= len(table)
        and (last.whole or len(last.distinct) <= FEW)
    ):
        return last, ", the last column"
    if free and not texts and _few_whole_numbers(free[0]):
        return free[0], ", which holds a few whole numbers, as the last column does not"
    if last is not None and last.whole and len(table) <= FEW:
        return last, ", the last column"
    likely = [quoted(c.name) for c in free if c in texts or _few_whole_numbers(c)]
    raise InputError(
        "A classifier needs a column of classes, and the last column does not look like one. "
        + (
            f"Name it with --label: perhaps {listed(likely)}."
            if likely
            else "Name one with --label, or use a regression or clustering algorithm."
        )
    )


def _is_named_answer(column: Column, table: Table, task: Task | None) -> bool:
    name = column.name.casefold()
    others = [c.name for c in table.columns if c is not column]
    is_y = name == "y" and all(re.fullmatch(r"x_?\d*", other, re.I) for other in others)
    if task == "regress":
        return is_y or name in _TARGET_NAMES
    classes = column.kind == "text" or _few_whole_numbers(column)
    return classes and (name in _LABEL_NAMES or (is_y and len(others) > 1))


def _is_target(answer: Column, selection: Selection) -> bool:
    if selection.label is not None or selection.target is not None:
        return selection.target is not None
    return answer.kind == "number" and not (answer.whole and len(answer.distinct) <= MOST_CLASSES)


def _can_colour(label: Column) -> bool:
    return None not in label.labels and len(label.classes) <= MOST_CLASSES


def _few_whole_numbers(column: Column) -> bool:
    few = len(column.distinct) <= min(FEW, (len(column.values) + 1) // 2)
    return column.whole and (few or set(column.distinct[:4]) <= {-1, 0, 1})


def _is_index(column: Column, table: Table) -> bool:
    unnamed = bool(table.layout.header) and not column.named and column is table.columns[0]
    called_so = unnamed or _INDEX.fullmatch(column.name) is not None
    if column.kind == "text" and column.role != "answer":
        return len(column.classes) == len(table) and (called_so or len(table) > MOST_CLASSES)
    unique = called_so and (unnamed or len(column.distinct) == len(table))
    return unique and column.whole and not column.role


def _features(table: Table, free: list[Column], indexes: list[Column], wanted: int) -> list[Column]:
    """Every column of numbers. Dates, and then an index, are used only to make up a shortage."""
    features = [c for c in free if c.kind == "number" and c.role != "answer"]
    if len(features) > wanted and features[0] is table.columns[0] and _counts_rows(features[0]):
        indexes.append(features.pop(0))
    features += [c for c in free if c.kind == "date"][: max(wanted - len(features), 0)]
    features = features or [c for c in indexes if c.kind == "number"][:1]
    return sorted(features, key=lambda column: column.position)


def _counts_rows(column: Column) -> bool:
    values = column.values
    return (
        not column.named
        and len(values) >= 4
        and values[0] in (0, 1)
        and bool((np.diff(values) == 1).all())
    )


def _left_out(table: Table, used: list[Column | None], indexes: list[Column]) -> list[str]:
    reasons = {"number": "set aside by the file", "date": "dates", "text": "text"}
    taken = set(used)
    unused = [
        f"{c.name[:20]} ({'an index' if c in indexes else reasons[c.kind]})"
        for c in table.columns
        if c not in taken
    ]
    return [f"Columns not used: {listed(unused)}. Use --columns to choose."] if unused else []
