"""Panning, zooming, fitting and the grid: arithmetic on the box that is in view."""

import numpy as np

from algorithms.core.arrays import LARGEST, Floats
from algorithms.core.drawing import box_around
from algorithms.core.marks import Box

EMPTY = Box(-4.5, 4.5, -3.5, 3.5)
GRID_PIXELS = 36  # the least distance between grid lines


def fitting(xy: Floats) -> Box:
    drawn = xy[~np.isnan(xy).any(axis=1)]
    return box_around(drawn, 0.12) if len(drawn) else EMPTY


def on_a_line(box: Box) -> Box:
    """A number line moves only sideways, and has room above it for curves."""
    return box._replace(bottom=-0.55, top=1.1)


def suits_one_scale(box: Box) -> bool:
    """Whether the points can be shown with true angles and still fill the view."""
    return 0.25 < (box.right - box.left) / (box.top - box.bottom) < 6


def shifted(box: Box, by: Floats) -> Box:
    return Box(box.left + by[0], box.right + by[0], box.bottom + by[1], box.top + by[1])


def zoomed(box: Box, about: Floats, factor: float) -> Box:
    """Stops where doubles could no longer tell one pixel from the next."""
    corners = about[:, None] + (np.reshape(box, (2, 2)) - about[:, None]) * factor
    spans, sizes = corners[:, 1] - corners[:, 0], np.abs(corners).max(axis=1)
    too_fine = factor < 1 and (spans < np.maximum(1e-11 * sizes, 1e-200)).any()
    return box if too_fine or sizes.max() > 10 * LARGEST else Box(*corners.ravel().tolist())


def grid_spacing(scale: Floats) -> Floats:
    """1, 2 or 5 times a power of ten for each axis, preferring whole numbers to halves."""
    rough = GRID_PIXELS / np.abs(scale)
    power = 10.0 ** np.floor(np.log10(rough))
    spacing = power * np.select(
        [rough <= power, rough <= 2 * power, rough <= 5 * power], [1, 2, 5], 10
    )
    return np.where(np.isclose(spacing, 0.5) & (np.abs(scale) < 130), 1.0, spacing)


def rounded(xy: Floats, scale: Floats, extra_places: int = 0) -> Floats:
    """To the decimals that a pixel can tell apart, so a clicked point is 1.25, not 1.24871…"""
    places = np.ceil(np.log10(np.abs(scale) / 2)).astype(int) + extra_places
    tidy = [
        [round(x, int(places[0])), round(y, int(places[1]))] for x, y in xy.reshape(-1, 2).tolist()
    ]
    return np.array(tidy, dtype=np.float64).reshape(xy.shape) + 0.0  # which turns −0 into 0
