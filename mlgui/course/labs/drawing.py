"""Pictures and phrases that several labs share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, ColourRole, Dots, Mark, Role, Segments
from algorithms.core.wording import show

ORIGIN = np.zeros(2)
FAR = 200.0  # beyond the edge of any plot


def stage(reach: float, *places: ArrayLike) -> Box:
    """A square about the origin, which grows by halves until these places are in it."""
    furthest = max((np.abs(place).max() for place in places), default=0)
    while furthest > 0.95 * reach and reach < 40:
        reach *= 1.5
    return Box(-reach, reach, -reach, reach)


def close_stage(reach: float, places: Floats) -> Box:
    """Like `stage`, but each side grows only as far as it must. `places` is n × 2."""
    (left, bottom), (right, top) = places.min(axis=0), places.max(axis=0)
    ends = (stage(reach, max(end, 0)).right for end in (-left, right, -bottom, top))
    return Box(*(np.fromiter(ends, float) * [-1, 1, -1, 1]).tolist())


def grid(A: Floats, lines: int, **style: Any) -> Segments:
    """The image under A of the whole-number grid out to ±`lines`."""
    k = np.arange(-lines, lines + 1.0)
    edge = np.full(len(k), lines)
    start = np.column_stack([np.r_[k, -edge], np.r_[-edge, k]])
    end = np.column_stack([np.r_[k, edge], np.r_[edge, k]])
    return Segments(start @ A.T, end @ A.T, width=1, **style)


def paper(box: Box) -> Iterator[Mark]:
    """Squared paper with its two axes."""
    if (reach := max(map(abs, box))) < 8.5:
        yield grid(np.eye(2), int(7 * reach), role=Role.FAINT, opacity=0.5)
    yield Segments(-FAR * np.eye(2), FAR * np.eye(2), role=Role.GUIDE, width=1, opacity=0.6)


def arrow(
    end: Floats,
    role: ColourRole,
    label: str = "",
    start: Floats = ORIGIN,
    width: float = 2.5,
    **style: Any,
) -> Segments:
    return Segments(start[None], end[None], True, (label,), role=role, width=width, **style)


def tag(place: Floats, text: str, role: ColourRole = Role.MODEL) -> Dots:
    """A label that keeps clear of the handle it names."""
    return Dots(place[None], size=18, labels=(text,), role=role, opacity=0)


def segment(start: ArrayLike, end: ArrayLike, **style: Any) -> Segments:
    return Segments(np.array([start], dtype=float), np.array([end], dtype=float), **style)


def line_along(direction: Floats, **style: Any) -> Segments:
    end = FAR * direction / np.hypot(*direction)
    return segment(-end, end, **style)


def upright(x: float, **style: Any) -> Segments:
    return segment((x, -FAR), (x, FAR), **style)


def level(y: float, **style: Any) -> Segments:
    return segment((-FAR, y), (FAR, y), **style)


def curve(xs: ArrayLike, ys: ArrayLike) -> Floats:
    return np.column_stack(np.broadcast_arrays(xs, ys)).astype(float)


def mesh(box: Box, samples: int) -> Floats:
    """rows × columns × 2 places, the first row at the bottom."""
    xs, ys = np.linspace(box.left, box.right, samples), np.linspace(box.bottom, box.top, samples)
    return np.stack(np.meshgrid(xs, ys), axis=-1)


def normal_density(x: ArrayLike, m: float, variance: float) -> Floats:
    density: Floats = np.exp(-((np.asarray(x) - m) ** 2) / (2 * variance))
    return density / float(np.sqrt(2 * np.pi * variance))


def show_matrix(A: Floats) -> str:
    return "\n".join("\t".join(map(show, row)) for row in A)
