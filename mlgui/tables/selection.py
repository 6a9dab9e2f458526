"""Chooses the features and the label or target, where the user has not."""

import re
from dataclasses import dataclass

import numpy as np

from algorithms.core.data import Task
from algorithms.core.errors import InputError
from algorithms.core.exact import MOST_POINTS
from mlgui.document.points import MOST_CLASSES
from mlgui.tables.categories import is_category, numeric_columns
from mlgui.tables.formats.tuples import POINTS
from mlgui.tables.layout import Ambiguous, listed, quoted
from mlgui.tables.plan import Plan
from mlgui.tables.table import Table, TableColumn

FEW = 10  # whole numbers that take more values than this are measurements, not classes
MOST_LABELS = 1000
ONLY_TEXT, LAST = ", the only text column", ", the last column"  # reasons for a label

_INDEX = re.compile(
    r"(?i:#|№|id|idx|index|n[or]\.?|row|row[ ._]?names?|obs|case|unnamed: 0|.+[ ._]id)|.+[a-z]I[dD]"
)
# Such a name may be a measurement's, as an atomic number is, so the values must agree.
_NUMBERING = re.compile(r"(?i)serial|(.+[ ._]|s[lr]?)(no|nr|num|number|code)\.?")
_LABEL_NAMES = {"class", "label", "labels", "target", "species"}
_TARGET_NAMES = {"target", "response"}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Columns by name or by position from 1. Whatever is left out is worked out."""

    columns: tuple[str, ...] = ()
    label: str | None = None
    target: str | None = None
    extra_targets: tuple[str, ...] = ()
    no_label: bool = False
    components: bool = False  # use the features' first two principal components
    categories: bool = False  # also use the text columns that have few values
    fill: bool = False  # fill gaps, rather than skip their rows
    standardise: bool = False  # before finding the components


def plan_for(table: Table, selection: Selection, task: Task | None = None) -> Plan:
    """With no task, a label is taken only where the table plainly has one."""
    chosen = [table.column(key) for key in selection.columns]
    if len(set(chosen)) < len(chosen):
        raise InputError("A column is chosen twice. Name each feature once.")
    indexes = [c for c in table.columns if _is_index(c, table)]
    free = [c for c in table.columns if c not in chosen and c not in indexes and c.role != "aside"]
    extra = [table.column(key) for key in selection.extra_targets]
    free = [c for c in free if not _holds_fractions(c) and c not in extra]
    answer, why = _answer(table, selection, task, free, bool(chosen))
    doubt = _rival_label(table, answer, why, task, free)
    if answer in chosen:
        raise InputError(
            f"{quoted(answer.name)} cannot be both a feature and what is to be predicted. "
            "Take it out of the columns."
        )
    numeric = task == "regress" or (
        task != "classify" and answer is not None and _is_target(answer, selection)
    )
    notes = []
    if numeric and answer is not None and answer.role == "answer" and not extra:
        extra = [c for c in free if c.role == "answer" and c.kind == "number" and c is not answer]
    if len({answer, *extra, *chosen}) <= len(extra) + len(chosen):
        raise InputError("A target is named twice, or is also a feature. Name each column once.")
    if answer is not None:
        notes.append(f"The {'target' if numeric else 'label'} is {quoted(answer.name)}{why}.")
        if extra:
            notes.append(f"A network also learns {listed([quoted(c.name) for c in extra])}.")
        if task == "classify":
            _check_classes(answer)
    elif not selection.no_label and len(table.columns) > 1:
        notes.append("No column was taken as a label. Use --label to name one.")
    if chosen:  # declared categories that are written as numbers are used as those
        coded = [c for c in chosen if c.declared and len(c.distinct) == len(c.classes)]
        chosen = [new for c in chosen for new in ([c] if c in coded else numeric_columns([c]))]
    else:
        others = [c for c in free if c is not answer]
        chosen = _features(table, others, indexes, 1 if numeric else 2)
        doubt = doubt or _doubtful_first(table, chosen, indexes, numeric)
        categories = [c for c in others if is_category(c) and not c.truth]
        if categories and not chosen and len(table.columns) > 1:
            notes.append("The file has only categories, so each became columns of 0 and 1.")
        elif not selection.categories:
            categories = []
        chosen += [*categories, *(c for c in others if c.truth and not c.role)]
        notes += _left_out(table, [*chosen, answer, *extra], indexes)
        chosen = numeric_columns(sorted(chosen, key=lambda column: column.position))
    if numeric and answer is not None:
        answer = answer.truth or answer
    if not chosen:
        besides = f" besides {quoted(answer.name)}" if answer else ""
        for column in filter(_holds_fractions, table.columns):
            raise InputError(
                f"Column {quoted(column.name)} holds what may be fractions, dates or pairs. If "
                "they are fractions, write them as decimals."
            )
        raise InputError(
            f"There is no column of numbers{besides} to learn from. Check the separator "
            "(--separator) and the decimal mark (--decimal), or choose the columns (--columns)."
        )
    if task == "cluster" and answer is not None and (numeric or not _can_colour(answer)):
        answer = None  # clustering does not need it, so it must cost no rows
    plan = Plan(
        table=table,
        features=tuple(chosen),
        answer=answer,
        numeric=numeric,
        extra_targets=tuple(extra) * numeric,
        notes=tuple(notes),
        doubt=doubt,
        fill=selection.fill,
    )
    return plan.with_components(selection.standardise) if selection.components else plan


def _check_classes(label: TableColumn) -> None:
    K, N = len(label.classes), len(label.labels)
    numbered = label.whole and 0 < len(label.distinct) <= FEW and np.ptp(label.distinct) <= FEW
    measured = label.kind != "text" and K > 3 and 2 * K > N and not numbered
    if K > MOST_LABELS or measured:
        raise InputError(
            f"{quoted(label.name)} has {K:,} different values in {N:,} rows, too many to be "
            "classes. Predict it with a regression algorithm (--target), or choose another "
            "column (--label)."
        )


def _rival_label(
    table: Table, label: TableColumn | None, why: str, task: Task | None, free: list[TableColumn]
) -> Ambiguous | None:
    """The question to ask where the label was a guess, and another column would do as well."""
    numeric = [c for c in free if c.kind == "number" and c is not label]
    if label is None or len(numeric) < 2 or task in ("regress", "cluster"):
        return None
    rival = None
    if why == ONLY_TEXT and numeric[-1].position > label.position:
        unlike_the_rest = not all(map(_few_whole_numbers, numeric))
        rival = numeric[-1] if task == "classify" or unlike_the_rest else None
        if not _few_whole_numbers(numeric[-1]) and free[0] is numeric[0] and task == "classify":
            rival = numeric[0] if len(numeric[0].distinct) == 2 else None
    elif why == LAST and label.kind == "number" and len(label.distinct) > FEW:
        rival = numeric[0]
    if rival is None or not _few_whole_numbers(rival) or len(rival.distinct) < 2:
        return None
    first, second = (quoted(column.name) for column in (label, rival))
    return Ambiguous(f"Either {first} or {second} could hold the classes. Say which (--label).")


def _doubtful_first(
    table: Table, features: list[TableColumn], indexes: list[TableColumn], numeric: bool
) -> Ambiguous | None:
    """The question to ask where a first column with no name may or may not be an index."""
    first, rest = table.columns[0], [c for c in features if c is not table.columns[0]]
    if first.named or table.layout.header or not rest:
        return None
    if numeric and (first in indexes or (first in features and _may_count(table))):
        sign = "counts the rows"
    elif first in features and _are_identifiers(first, table):
        sign = "holds long numbers that nearly all differ"
    else:
        return None
    positions = ",".join(str(column.position) for column in rest[:8]) + ",..." * (len(rest) > 8)
    return Ambiguous(
        f"The first column {sign}, so it may be an identifier rather than a feature. Leave it out "
        f"(--columns {positions}), or keep it (--columns {first.position},{positions})."
    )


def _are_identifiers(column: TableColumn, table: Table) -> bool:
    """Long whole numbers that seldom repeat, are not round, and dwarf every other column."""
    values = column.distinct
    if not column.whole or len(values) < max(4, 0.8 * len(table)):
        return False
    others = (c.distinct for c in table.columns if c is not column and c.kind == "number")
    largest = max((float(np.abs(other).max(initial=0)) for other in others), default=0)
    return bool(np.median(values) > max(1e5, 1000 * largest) and np.mean(values % 100 == 0) < 0.5)


def _holds_fractions(column: TableColumn) -> bool:
    if column.kind != "text" or column.declared:
        return False
    numbers = all(re.fullmatch(r"-?[\d.]+(/\d+)?", name) for name in column.classes)
    return numbers and any("/" in name for name in column.classes)


def _answer(
    table: Table, selection: Selection, task: Task | None, free: list[TableColumn], chosen: bool
) -> tuple[TableColumn | None, str]:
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
    table: Table, free: list[TableColumn], needed: bool, chosen: bool
) -> tuple[TableColumn | None, str]:
    texts = [c for c in free if c.kind == "text" and 2 * c.labels.count(None) <= len(table)]
    if len(texts) == 1:
        return texts[0], ONLY_TEXT
    if len(varied := [c for c in texts if len(c.classes) > 1]) < len(texts) and varied:
        return varied[-1], ", the last text column that varies"
    filled = [c for c in table.columns if c.kind != "text" or c in texts]
    last = filled[-1] if filled and filled[-1] in free else None
    if last is not None and last.kind == "text":
        return last, LAST
    spare = needed or chosen or sum(c.kind != "text" for c in free) > 2
    if last is not None and spare and _few_whole_numbers(last):
        return last, ", the last column, which holds a few whole numbers"
    if not needed:
        return None, ""
    repeats = last is not None and 2 * len(last.distinct) <= len(table)
    if last is not None and repeats and (last.whole or len(last.distinct) <= FEW):
        return last, LAST
    if free and not texts and _few_whole_numbers(free[0]):
        return free[0], ", which holds a few whole numbers, as the last column does not"
    if last is not None and last.whole and len(table) <= FEW:
        return last, LAST
    remedy = "Name one with --label, or use a regression or clustering algorithm."
    if likely := [quoted(c.name) for c in free if c in texts or _few_whole_numbers(c)]:
        remedy = f"Name it with --label: perhaps {listed(likely)}."
    raise InputError(
        "A classifier needs a column of classes, and the last column does not look like one. "
        f"{remedy}"
    )


def _is_named_answer(column: TableColumn, table: Table, task: Task | None) -> bool:
    name = column.name.casefold()
    others = [c for c in table.columns if c is not column]
    inputs = [c for c in others if re.fullmatch(r"x[._ ]?\d*", c.name, re.I)]
    named = _LABEL_NAMES | _TARGET_NAMES
    rivals = any(c.kind == "text" or c.name.casefold() in named for c in others)
    is_y = name == "y" and (inputs == others or (len(inputs) > 1 and not rivals))
    if task == "regress":
        return is_y or name in _TARGET_NAMES
    classes = column.kind == "text" or _few_whole_numbers(column)
    if is_y and task == "classify" and column.whole:
        classes = classes or 2 * len(column.distinct) <= len(table)
    return classes and (name in _LABEL_NAMES or (is_y and len(others) > 1))


def _is_target(answer: TableColumn, selection: Selection) -> bool:
    if selection.label is not None or selection.target is not None:
        return selection.target is not None
    return answer.kind == "number" and not (answer.whole and len(answer.distinct) <= MOST_CLASSES)


def _can_colour(label: TableColumn) -> bool:
    return None not in label.labels and len(label.classes) <= MOST_CLASSES


def _few_whole_numbers(column: TableColumn) -> bool:
    few = len(column.distinct) <= min(FEW, (len(column.values) + 1) // 2)
    return column.whole and (few or set(column.distinct[:4]) <= {-1, 0, 1})


def _is_index(column: TableColumn, table: Table) -> bool:
    unnamed = bool(table.layout.header) and not column.named and column is table.columns[0]
    called_so = unnamed or _INDEX.fullmatch(column.name) is not None
    if column.kind == "text" and column.role != "answer":
        return len(column.classes) == len(table) and (called_so or len(table) > MOST_CLASSES)
    first = column is table.columns[0]
    if first and not (called_so or column.role) and _NUMBERING.fullmatch(column.name):
        return _counts_rows(column, from_any=True) or _are_identifiers(column, table)
    present = int(np.isfinite(column.values).sum())  # a row of units leaves a gap
    unique = called_so and (unnamed or len(column.distinct) == present > len(table) / 2)
    return unique and column.whole and not column.role


def _features(
    table: Table, free: list[TableColumn], indexes: list[TableColumn], wanted: int
) -> list[TableColumn]:
    """Every column of numbers. Dates, and then an index, are used only to make up a shortage."""
    features = [c for c in free if c.kind == "number" and c.role != "answer"]
    first = table.columns[0]
    exercise = wanted == 1 and len(table) <= MOST_POINTS  # where an input of 1, 2, 3, ... is usual
    if len(features) > wanted and features[0] is first and _may_count(table) and not exercise:
        indexes.append(features.pop(0))
    features += [c for c in free if c.kind == "date"][: max(wanted - len(features), 0)]
    features = features or [c for c in indexes if c.kind == "number"][:1]
    return sorted(features, key=lambda column: column.position)


def _may_count(table: Table) -> bool:
    """Whether the first column may be only the rows' numbers. A point's coordinate never is."""
    first = table.columns[0]
    return not first.named and table.format != POINTS and _counts_rows(first)


def _counts_rows(column: TableColumn, from_any: bool = False) -> bool:
    rows = np.flatnonzero(np.isfinite(column.values))
    values = column.values[rows]
    return (
        len(values) >= max(4, len(column.values) / 2)
        and (from_any or values[0] in (0, 1))
        and bool((np.diff(values) == np.diff(rows)).all())
    )


def _left_out(
    table: Table, used: list[TableColumn | None], indexes: list[TableColumn]
) -> list[str]:
    def reason(column: TableColumn) -> str:
        if column in indexes:
            return "an index"
        if _holds_fractions(column):
            return "fractions? Write them as decimals"
        return {"number": "set aside by the file", "date": "dates", "text": "text"}[column.kind]

    taken = set(used)
    unused = [f"{c.name[:20]} ({reason(c)})" for c in table.columns if c not in taken]
    return [f"Columns not used: {listed(unused)}. Use --columns to choose."] if unused else []
