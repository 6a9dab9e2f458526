"""Reads a plain comma-separated file whose last column is the label or target."""

import csv
from pathlib import Path

import numpy as np

from algorithms.core.arrays import as_points
from algorithms.core.data import Task
from algorithms.core.errors import InputError
from mlgui.files.dataset import Dataset


def read_csv(path: Path, task: Task | None) -> Dataset:
    try:
        rows = [row for row in csv.reader(path.read_text("utf-8-sig").splitlines()) if row]
        names = [f"x{j + 1}" for j in range(len(rows[0]))]
        if rows[0][0][:1].isalpha():
            names = rows.pop(0)
        p = max(2, len(names) - 1) if task in ("cluster", None) else len(names) - 1
        X = as_points([row[:p] for row in rows])
        last = [row[-1] for row in rows]
        targets = np.array(last, dtype=float) if task == "regress" else None
    except (OSError, ValueError, IndexError, csv.Error) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    labels = tuple(last) if targets is None and p < len(names) else None
    return Dataset(columns=tuple(names[:p]), X=X, answer=names[-1], labels=labels, targets=targets)
