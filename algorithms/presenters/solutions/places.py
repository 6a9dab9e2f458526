"""What the solutions of learners with no formula share: they work a place out for themselves."""

from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.context import StepContext
from algorithms.core.explanation import Part
from algorithms.core.tables import written

Context = StepContext[Any, Any, Any]


def place_of(ctx: Context, part: Part) -> Floats | None:
    """In the learner's units."""
    if part.kind == "point":
        return np.asarray(ctx.data.X[part.where[0]])
    return np.array(part.where, dtype=float) if part.kind == "place" else None


def at(ctx: Context, x: Floats) -> str:
    """How a sentence about a place begins."""
    return f"At x = {written(ctx.for_user(x))}" if len(x) <= 8 else "Here"


def target(ctx: Context, y: Any) -> str:
    """A prediction, in the user's units."""
    return written(y if ctx.scaling is None else ctx.scaling.undo_target(y))


def in_learner_units(ctx: Context) -> str:
    """Ends a sentence that leads into working."""
    return " The working is in standardised units." * (ctx.scaling is not None)


def class_names(ctx: Context, labels: Any) -> Any:
    return np.array(ctx.data.class_names)[labels]


def names_of(ctx: Context, rows: Any, most: int = 12) -> str:
    names = [ctx.name(int(row)) for row in rows[:most]]
    return "{" + ", ".join(names) + f", … {len(rows):,} in all" * (len(rows) > most) + "}"
