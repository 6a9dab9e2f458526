"""Points and metrics as CSV, and points as LIBSVM text."""

import csv
import math
from collections.abc import Iterable, Sequence
from io import StringIO
from typing import Any

import numpy as np

from algorithms.core.data import sort_classes
from algorithms.core.errors import InputError
from algorithms.core.metrics import in_user_units
from algorithms.core.model import Model
from mlgui.document.experiment import Experiment, Setup
from mlgui.engine.trace import Trace
from mlgui.export.work import ExportTask
from mlgui.tables.marking import FROM_MODEL, guarded

Columns = list[tuple[str, Any]]  # a name, and a value for each point


def as_csv(rows: Iterable[Sequence[Any]]) -> str:
    """Text is always quoted, so that no spreadsheet finds a separator of its own in it."""
    file = StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text = file.getvalue()
    return text if text.isascii() else "\ufeff" + text  # without the mark Excel misreads UTF-8


def points_csv(setup: Setup, model: Model | None) -> ExportTask:
    """`model` takes and gives the user's units."""
    yield "Predicting", None
    points = setup.points
    plain = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
    columns: Columns = [
        (points.columns[k].name or name.translate(plain), values)
        for k, name, values in zip(setup.columns, setup.names, setup.table.T, strict=True)
    ]
    columns += [
        (setup.column_names[k].translate(plain), points.values[:, k]) for k in setup.extra_targets
    ]
    if _labelled(setup):
        columns.append(("class", np.array(points.classes, dtype=object)[points.labels]))
    added = [] if model is None else model.answer_columns(setup.X[setup.complete])
    if setup.held_out:
        added.append(("set", np.where(setup.held[setup.complete], "held out", "training")))
    columns = [(name, values[setup.complete]) for name, values in columns]
    columns += [(FROM_MODEL + name, values) for name, values in added]
    cells = zip(*(values.tolist() for _, values in columns), strict=True)
    return as_csv([[name for name, _ in columns], *cells])


def metrics_csv(experiment: Experiment) -> ExportTask:
    """Trains afresh and measures every step, since the window keeps only a sample of them."""
    trace, rows = Trace(experiment), []
    labels = {change.at + 1: change.label for change in experiment.interventions}
    while True:
        at = trace.head
        yield f"Measuring step {at:,}", None
        segment, _, step = trace.at(at)
        if step is not None and segment.prepared is not None:
            metrics = in_user_units(
                step.metrics, segment.prepared.training.scaling, at - step.index
            )
            rows.append(([at, step.phase, step.status, labels.get(at, "")], metrics))
        if trace.complete:
            break
        trace.extend(at + 1)
    if not rows:
        raise InputError(segment.problem)
    names = list(dict.fromkeys(name for _, metrics in rows for name in metrics))
    body = ([*facts, *(metrics.get(name, "") for name in names)] for facts, metrics in rows)
    return as_csv([["step", "phase", "status", "intervention", *names], *body])


def libsvm_labels(setup: Setup) -> dict[str, str]:
    """LIBSVM's labels are numbers: the names if they are, else −1 and +1, or 1, 2, 3 and so on."""
    if not _labelled(setup):
        return {}
    names = sort_classes(setup.points.classes[k] for k in np.unique(setup.points.labels))
    numbers = [_as_number(name) for name in names]
    if all(map(math.isfinite, numbers)) and len(set(numbers)) == len(names):
        labels = [repr(number).removesuffix(".0") for number in numbers]
    else:
        labels = ["-1", "+1"] if len(names) == 2 else [str(k + 1) for k in range(len(names))]
    return dict(zip(names, labels, strict=True))


def points_libsvm(setup: Setup) -> ExportTask:
    yield "Writing the points", None
    points, labels = setup.points, libsvm_labels(setup)
    answers = [labels.get(points.classes[k], 0) for k in points.labels.tolist()]
    if setup.task == "regress":
        answers = setup.table[:, -1].tolist()
    lines = []
    for n in np.flatnonzero(setup.complete).tolist():
        inputs = (f"{j}:{x!r}" for j, x in enumerate(setup.X[n].tolist(), 1))
        lines.append(" ".join([str(answers[n]), *inputs]) + "\n")
    return "".join(lines)


def _labelled(setup: Setup) -> bool:
    return setup.task == "classify" or (setup.task == "cluster" and bool(setup.points.labels.any()))


def _as_number(name: str) -> float:
    try:
        return float(name.replace("−", "-"))
    except ValueError:
        return math.nan
