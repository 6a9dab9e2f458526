"""What a learner adds to a worked solution. Every part has a default."""

from collections.abc import Iterable, Mapping
from typing import Any, Generic

import numpy as np

from algorithms.core import exact
from algorithms.core.context import A, StepContext
from algorithms.core.equation import Equation
from algorithms.core.explanation import Part, Passage, Working
from algorithms.core.learner import M, S
from algorithms.core.tables import MOST_ROWS, Table, table, written
from algorithms.core.value_tables import model_tables

Block = str | Working | Table  # a paragraph, a line of working, or a table
Fractions = Mapping[str, Any]  # exact numbers and arrays, by name
MOST_IN_A_CELL = 8  # numbers, in the table of iterations


class Solution(Generic[A, S, M]):
    """Its methods work in floating point. Whatever `exact` has found is written as a fraction."""

    def exact(self, ctx: StepContext[A, S, M], before: Fractions) -> Fractions:
        """This step again in fractions: the model's fields by name, and any other numbers shown.

        It is asked only on small problems, step by step. `before` is what it gave last time, which
        is nothing at a start or once exactness has been lost. It may raise NotExact.
        """
        return {}

    def equation(self, ctx: StepContext[A, S, M], room: int) -> Equation:
        """In the learner's units. One with more than about `room` terms leaves its lines out."""
        return Equation("")

    def unused(self, ctx: StepContext[A, S, M]) -> tuple[str, ...]:
        """The parameters that have no say in a run with this start."""
        return ()

    def problem(self, ctx: StepContext[A, S, M]) -> Iterable[Block]:
        """What is set out once, before the first step."""
        return ()

    def full_working(self, ctx: StepContext[A, S, M]) -> Iterable[Block]:
        """Every number of this step. Without lines of working, the explanation's own are added."""
        return ()

    def result(self, ctx: StepContext[A, S, M]) -> Passage:
        """How the answer follows from a finished run. The equation is added to it."""
        return Passage()

    def working_of(self, ctx: StepContext[A, S, M], part: Part) -> Passage:
        """With nothing, a point or a place is put into the equation."""
        return Passage()

    def tables(self, ctx: StepContext[A, S, M]) -> Iterable[Table]:
        """The model's numbers."""
        return model_tables(ctx)

    def iteration(self, ctx: StepContext[A, S, M]) -> dict[str, str]:
        """This step's row in the table of iterations, to which the metrics are added."""
        fields = {name: ctx.model.fields().get(name) for name in ctx.algorithm.starts_from}
        return {
            name: written(value)
            for name, value in fields.items()
            if isinstance(value, float | np.ndarray) and 0 < np.size(value) <= MOST_IN_A_CELL
        }


def by_point(ctx: StepContext[Any, Any, Any], title: str, columns: Mapping[str, Any]) -> Table:
    """A table with a row for each training point."""
    return table(title, "point", point_names(ctx), columns)


def point_names(ctx: StepContext[Any, Any, Any]) -> list[str]:
    """Only those that a table can show are filled in."""
    return [ctx.name(n) if n < MOST_ROWS else "" for n in range(ctx.data.N)]


def typed_data(ctx: StepContext[Any, Any, Any]) -> tuple[exact.Exact, exact.Exact]:
    """X and t in fractions."""
    data = ctx.data
    return data.cached("as typed", lambda: (exact.as_typed(data.X), exact.as_typed(data.t)))


def exact_step(
    solution: Solution[Any, Any, Any], ctx: StepContext[Any, Any, Any], before: Fractions
) -> Fractions:
    """The step in fractions, if the problem is small and they agree with the learner's numbers."""
    if ctx.data.N > exact.MOST_POINTS or ctx.data.p > exact.MOST_INPUTS or ctx.scaling is not None:
        return {}
    try:
        found = {"inputs": typed_data(ctx), **(own := solution.exact(ctx, before))}
    except ArithmeticError:
        return {}
    fields = ctx.model.fields()
    if any(not _agree(own[name], fields[name]) for name in own.keys() & fields.keys()):
        return {}
    unwieldy = any(value.denominator > 10**40 for value in exact.fractions_in(own))
    return found if own and not unwieldy else {}


def _agree(fractions: Any, floats: Any) -> bool:
    if isinstance(floats, tuple):  # layers, or machines that have each been checked already
        return all(
            isinstance(b, dict) or _agree(a, b) for a, b in zip(fractions, floats, strict=True)
        )
    own, size = np.array(fractions, dtype=float), 1 + np.abs(floats).max(initial=0)
    return own.shape == np.shape(floats) and bool(np.all(np.abs(own - floats) <= 1e-9 * size))
