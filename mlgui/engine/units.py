"""Between the user's units, which the canvas always shows, and the algorithm's own."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Mark
from algorithms.core.scaling import Scaling
from algorithms.core.wording import show


def mapped_box(box: Box, move: Callable[[Floats], Floats]) -> Box:
    corners = move(np.array([[box.left, box.bottom], [box.right, box.top]]))
    return Box(*corners.T.ravel().tolist())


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


def metrics_in_user_units(metrics: dict[str, Any], scaling: Scaling) -> dict[str, Any]:
    """Only the RMSE has the target's units; the other metrics stay the algorithm's own."""
    spread = scaling.deviations[1]
    return {name: v * spread if name.endswith("rmse") else v for name, v in metrics.items()}


def standardised_note(scaling: Scaling, axes: tuple[str, str]) -> str:
    parts = [
        f"({name} {'−' if mean >= 0 else '+'} {show(abs(mean), 5)}) / {show(deviation, 5)}"
        for name, mean, deviation in zip(axes, scaling.means, scaling.deviations, strict=True)
    ]
    return f"These numbers are in standardised units: {parts[0]} and {parts[1]}."
