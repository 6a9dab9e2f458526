"""Between the user's units, which the canvas always shows, and the algorithm's own."""

import math
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Mark
from algorithms.core.scaling import Scaling
from algorithms.core.viewport import Viewport
from algorithms.core.wording import show

MOST_NAMED = 4


def mapped_box(box: Box, move: Callable[[Floats], Floats]) -> Box:
    corners = move(np.array([[box.left, box.bottom], [box.right, box.top]]))
    return Box(*corners.T.ravel().tolist())


def in_learner_units(view: Viewport, scaling: Scaling) -> Viewport:
    """A plane takes the scaling on itself, so its marks need no putting back."""
    if view.plane is None:
        return replace(view, box=mapped_box(view.box, scaling.apply))
    return replace(view, plane=view.plane.scaled(scaling))


def in_user_units(mark: Mark, scaling: Scaling) -> Mark:
    changes: dict[str, Any] = {}
    for name in (field.name for field in fields(mark)):
        value = getattr(mark, name)
        if name in ("xy", "start", "end", "centre"):
            changes[name] = scaling.undo(value)
        elif name == "box":
            changes[name] = mapped_box(value, scaling.undo)
        elif name == "axes":
            changes[name] = scaling.deviations[:, None] * value
    return replace(mark, **changes)


def standardised_note(scaling: Scaling, axes: tuple[str, ...]) -> str:
    if len(axes) > MOST_NAMED:
        return "These numbers are in standardised units: (value − mean) / deviation, by column."
    parts = [
        f"({name} {'−' if mean >= 0 else '+'} {_as_finely(abs(mean), sd)}) / {show(sd, 5)}"
        for name, mean, sd in zip(axes, scaling.means, scaling.deviations, strict=True)
    ]
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    return f"These numbers are in standardised units: {listed}."


def _as_finely(mean: float, deviation: float) -> str:
    """A mean far from the origin needs more figures, to reach the deviation's last decimal."""
    extra = math.ceil(math.log10(mean / deviation)) if mean > 10 * deviation else 0
    return show(mean, min(5 + extra, 16))
