"""Pieces of the Inside plots that set a score against a parameter."""

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Role, Segments


def rule_across(box: Box, at: float, legend: str, upright: bool = True) -> Segments:
    """A line over the whole plot, at the value that the parameter has now."""
    ends = [[at, box.bottom], [at, box.top]] if upright else [[box.left, at], [box.right, at]]
    start, end = np.array(ends)[:, None]
    return Segments(start, end, role=Role.ACTIVE, width=2, dash="dash-dot", legend=legend)


def box_from_zero(x: Floats, y: Floats) -> Box:
    left, right = drawing.box_around(np.column_stack([x, x]), 0.04)[:2]
    top = float(y.max()) or 1.0
    return Box(left, right, -0.04 * top, 1.12 * top)


def bar_box(bars: int, heights: Floats, room: float = 1.2) -> Box:
    """For bars at 1, 2, ..., with room above them for their labels."""
    return Box(0.4, bars + 0.6, 0, room * (float(heights.max(initial=0)) or 1.0))


def round_values(values: Floats) -> tuple[float, ...]:
    """What a drag sets: numbers short enough to type."""
    return tuple(float(f"{value:.2g}") for value in values.tolist())
