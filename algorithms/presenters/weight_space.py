"""The loss as a landscape over two of the weights, with the path that the run has taken."""

from collections.abc import Iterable

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.marks import Box, Contour, Dots, Mark, Path, Role, Segments
from algorithms.core.viewport import Viewport
from algorithms.core.views import Plot

TITLE = "Weight space"
MOST_POINTS = 200  # a landscape that needs every point's loss is estimated from this many


def path_taken(trail: Floats, before: Floats, after: Floats) -> Floats:
    """The trail, which may be thinned or missing, ending exactly with this step."""
    earlier = trail[:-1] if trail.shape[1:] == after.shape else np.empty((0, len(after)))
    return np.vstack([earlier, before, after])


def sample(N: int) -> Ints:
    """Rows spread evenly but with no period, since classes often take turns."""
    if N <= MOST_POINTS:
        return np.arange(N)
    return np.argsort(np.arange(N) * 0.6180339887 % 1)[:MOST_POINTS]


def sample_note(N: int) -> str:
    return f" Drawn from {MOST_POINTS} of the points." if N > MOST_POINTS else ""


def frame(places: Floats) -> Box:
    """A square with room to spare round the places."""
    x, y = ((places.min(axis=0) + places.max(axis=0)) / 2).tolist()
    half = float(np.ptp(places, axis=0).max()) * 0.8
    if half <= 1e-9 * max(abs(x), abs(y)):
        half = max(abs(x), abs(y)) or 1.0
    return Box(x - half, x + half, y - half, y + half)


def samples(view: Viewport, losses: int) -> int:
    """How many samples a side can be afforded when each costs this many losses."""
    return int(np.clip(4 * view.resolution / np.sqrt(losses), 12, 96))


def grid(box: Box, samples: int) -> tuple[Floats, Floats]:
    across = np.linspace(box.left, box.right, samples)
    return across[None, :], np.linspace(box.bottom, box.top, samples)[:, None]


def contours(box: Box, values: Floats) -> Contour:
    """Levels that are evenly spaced rings in a quadratic bowl."""
    low, high = values.min(), np.quantile(values, 0.95)
    levels = low + (high - low) * np.linspace(0.07, 1, 11) ** 2
    return Contour(
        box, values, tuple(np.unique(levels).tolist()), role=Role.GUIDE, width=1, opacity=0.5
    )


def plot(
    square: Box, ground: Iterable[Mark], path: Floats, names: tuple[str, str], caption: str
) -> Plot:
    """With equal scales, so that a right angle between path and contour looks right."""
    moved = bool((path[0] != path[-1]).any())
    marks = (
        *ground,
        Path(path[:-1], role=Role.ACCENT, width=1.5),
        Segments(path[-2:-1], path[-1:], role=Role.ACTIVE, width=2.5),
        Dots(path[-1:], labels=("now",), role=Role.ACTIVE, key="now"),
        Dots(path[: int(moved)], "ring", 8, ("start",), role=Role.ACCENT),
    )
    return Plot(marks, square, *names, square=True, caption=caption)
