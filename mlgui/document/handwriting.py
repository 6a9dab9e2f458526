"""Turns strokes drawn by hand into a row of pixels like those of the table."""

import numpy as np

from algorithms.core.arrays import Floats
from mlgui.document.points import Points

FINE = 8  # samples along each side of a pixel
PEN = 0.08  # its radius, as a share of the height of the ink


def as_pixels(strokes: list[Floats], points: Points) -> Floats:
    """A model knows only pictures like its own, so the drawing is given their size and place.

    `strokes` are n × 2 places, with y downwards, in any units.
    """
    assert points.image is not None
    (rows, columns), (blank, full) = points.image, points.pixel_range
    known = np.nan_to_num(points.values[:2000, : rows * columns], nan=blank)
    ink = ((known - blank) / (full - blank or 1.0)).reshape(-1, rows, columns)
    centre, size = _usual_box(ink)
    every = np.vstack(strokes)
    middle, span = (every.min(axis=0) + every.max(axis=0)) / 2, np.ptp(every, axis=0)
    radius = PEN * size.max()
    # A narrow drawing, such as a 1, is widened only a little.
    scale = (size - 2 * radius) / np.maximum(span, (0.55 * span.max()) or 1.0)
    lines = [centre + (stroke - middle) * scale for stroke in strokes]
    # Sideways, pictures agree better in their centre of mass than in their outline.
    shift = _balance(ink.mean(axis=0)) - _balance(_inked(lines, radius, rows, columns))
    shares = _inked([xy + np.array([shift, 0]) for xy in lines], radius, rows, columns).ravel()
    # Ink where the table hardly ever has any would, once standardised, outweigh all the rest.
    most = np.quantile(known, 0.98, axis=0)
    return np.asarray(np.round(np.minimum(blank + shares * (full - blank), most), 2))


def _inked(lines: list[Floats], radius: float, rows: int, columns: int) -> Floats:
    """The share of each pixel that a round pen covers."""
    places = np.stack(np.meshgrid(np.arange(columns * FINE), np.arange(rows * FINE)), axis=-1)
    places = (places + 0.5) / FINE
    covered = np.zeros(places.shape[:2], dtype=bool)
    for xy in lines:
        for start, end in zip(xy, np.vstack([xy[1:], xy[-1:]]), strict=True):
            along = end - start
            share = ((places - start) @ along / max(along @ along, 1e-12)).clip(0, 1)
            covered |= np.linalg.norm(places - start - share[..., None] * along, axis=-1) <= radius
    return np.asarray(covered.reshape(rows, FINE, columns, FINE).mean(axis=(1, 3)))


def _balance(picture: Floats) -> float:
    """The column of its centre of mass."""
    return float(picture.sum(axis=0) @ np.arange(picture.shape[1]) / max(picture.sum(), 1e-12))


def _usual_box(ink: Floats) -> tuple[Floats, Floats]:
    """The median middle, and the median width and height, of the inked part of a picture."""
    ends = []
    for inked in (ink.max(axis=1) > 0.4, ink.max(axis=2) > 0.4):
        first, last = inked.argmax(axis=1), inked.shape[1] - inked[:, ::-1].argmax(axis=1)
        ends.append([np.median(first), np.median(last)])
    return np.mean(ends, axis=1), np.ptp(ends, axis=1)
