"""The equation and the numbers of a user's own model."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from algorithms.core.context import StepContext
from algorithms.core.equation import Equation
from algorithms.core.solution import Solution
from algorithms.core.tables import MOST_COLUMNS, Table, matrix
from algorithms.core.value_tables import MOST_TABLES, Names, value_tables
from algorithms.presenters.solutions.perceptron import linear_equation
from algorithms.programs.fields import KINDS

Context = StepContext[Any, Any, Any]


class ProgramSolution(Solution[Any, Any, Any]):
    def equation(self, ctx: Context, room: int) -> Equation:
        if ctx.model.reading.kind != "linear" or len(ctx.data.classes) > 2:
            return Equation("")
        equation = linear_equation(ctx, room)
        return replace(equation, rule="value") if ctx.data.task == "regress" else equation

    def tables(self, ctx: Context) -> Iterator[Table]:
        """Only the fields that are drawn have a known meaning. The rest go by their indices."""
        kind, fields, _ = ctx.model.reading
        drawn = KINDS[ctx.data.task].get(kind, ()) + ("b",) * (kind == "linear")
        known = value_tables(
            {name: fields[name] for name in drawn}, Names.of(ctx.algorithm, ctx.data)
        )
        named = (matrix(own.title, own.values, own.down, own.across) for own in known)
        others = (_by_index(name, value) for name, value in fields.items() if name not in drawn)
        return islice(chain(named, *others), MOST_TABLES)


def _by_index(title: str, value: Any) -> Iterator[Table]:
    if isinstance(value, tuple) or (isinstance(value, np.ndarray) and value.ndim > 2):
        for k, part in enumerate(value[:MOST_TABLES]):
            yield from _by_index(f"{title}[{k}]", part)
    elif isinstance(value, int | float | np.ndarray):
        array = np.asarray(value)
        if array.size and array.dtype.kind in "fiu":
            indices = [[f"[{k}]" for k in range(size)] for size in array.shape]
            if array.ndim == 1 and array.size > MOST_COLUMNS // 2:
                yield matrix(title, array[:, None], indices[0], [""])
            else:
                yield matrix(title, np.atleast_2d(array), *[[""], [""], *indices][-2:])
