"""The user's points, kept as a picture for as long as nothing about them changes."""

from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from algorithms.core.arrays import Floats, Ints
from algorithms.core.drawing import TARGET_ROLES, target_shares
from algorithms.core.marks import Role, Tint
from mlgui.canvas.painters import rgb
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.canvas.symbols import Symbol, class_shape, is_raster, pixel_ratio, stamp_each
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import Setup
from mlgui.theme import look

LEVELS = 8  # of each share in a blended colour, so that few sprites serve every point


def point_size(count: int) -> float:
    return _plain_size(count) * look.scale


@lru_cache(maxsize=4)
def _plain_size(count: int) -> float:
    return float(np.interp(np.log10(max(count, 1)), [2, 3, 4, 5], [10, 7.5, 4.5, 3]))


def paint_points(
    plot: PlotPainter, shown: CanvasView, tint: Tint | None = None, size: float = 0
) -> None:
    """Shape and colour by class or cluster; held-out points are hollow."""
    setup, points = shown.setup, shown.setup.points
    pixels = plot.pixels(shown.xy)
    shapes, colours = _appearance(setup, _by_target(shown) or tint)
    hollow = setup.held
    size = size or round(2 * point_size(len(points))) / 2
    paper = QColor(look.theme.paper).rgba()

    rows = np.flatnonzero(plot.visible(pixels))
    kinds = (hollow[rows].astype(np.int64) << 40) | (shapes[rows] << 32) | colours[rows]
    distinct, which = np.unique(kinds, return_inverse=True)

    def symbol(kind: int) -> Symbol:
        shape, colour = class_shape(kind >> 32 & 255), kind & 0xFFFFFFFF
        if kind >> 40:
            return Symbol(shape, size - 1, paper, colour, min(1.6, size / 4))
        return Symbol(shape, size, colour, paper if size > 5 else 0, 0.8)

    stamp_each(plot.painter, pixels.take(rows, axis=0), list(map(symbol, distinct.tolist())), which)


def _by_target(shown: CanvasView) -> Tint | None:
    """Where neither axis is the target, colour is."""
    setup = shown.setup
    if setup.task != "regress" or shown.shows_target or not setup.training.any():
        return None
    t = setup.table[:, -1]
    shares = np.nan_to_num(target_shares(t, t[setup.training]))
    return Tint(setup.points.ids, shares, TARGET_ROLES)


def _appearance(setup: Setup, tint: Tint | None) -> tuple[Ints, Ints]:
    points = setup.points
    if setup.task == "classify":
        shapes = points.labels.copy()
        colours = _packed(rgb(range(len(points.classes))))[points.labels]
    else:
        shapes = np.zeros(len(points), np.intp)
        colours = _packed(rgb([0 if setup.task == "regress" else Role.GUIDE]))[shapes]
    if tint is not None and len(points) and len(tint.ids):
        rows, shares = _matched(points.ids, tint)
        grey = rgb([Role.GUIDE])
        colours[rows] = _packed(np.rint(shares * LEVELS) @ (rgb(tint.roles) - grey) / LEVELS + grey)
        if setup.task == "cluster" or (setup.task == "regress" and setup.p == 1):
            numbers = np.array([role % 16 if isinstance(role, int) else 0 for role in tint.roles])
            shared = shares @ np.ones(len(numbers)) > 0
            shapes[rows] = numbers[shares.argmax(axis=1)] * shared
    return shapes, colours


def _matched(ids: Ints, tint: Tint) -> tuple[Ints | slice, Floats]:
    """The rows that a tint colours, and their shares. It may be of points since erased."""
    if np.array_equal(ids, tint.ids):
        return slice(None), tint.shares
    rows = np.minimum(np.searchsorted(ids, tint.ids), len(ids) - 1)
    present = ids[rows] == tint.ids
    return rows[present], tint.shares[present]


def _packed(colours: Floats) -> Ints:
    packed: Ints = (np.rint(colours.clip(0, 255)) @ [1 << 16, 1 << 8, 1]).astype(
        np.intp
    ) | 255 << 24
    return packed


def _alike(new: Tint | None, old: Tint | None) -> bool:
    """Many steps change no share by enough to change a point's colour or shape."""
    if new is None or old is None or new is old:
        return new is old
    same_points = new.roles == old.roles and np.array_equal(new.ids, old.ids)
    return (
        same_points
        and np.array_equal(np.rint(new.shares * LEVELS), np.rint(old.shares * LEVELS))
        and np.array_equal(new.shares.argmax(axis=1), old.shares.argmax(axis=1))
    )


class PointLayer:
    def __init__(self) -> None:
        self._key: tuple[Any, ...] = ()
        self._tint: Tint | None = None
        self._picture = QPixmap()

    def paint(self, plot: PlotPainter, shown: CanvasView, tint: Tint | None) -> None:
        setup = shown.setup
        if not is_raster(plot.painter):
            paint_points(plot, shown, tint)
            return
        ratio = pixel_ratio(plot.painter)
        what = setup.points, setup.task, setup.held_out, shown.axes
        key = (*what, plot.box, plot.rect, ratio, look.theme, look.scale)
        if key != self._key or not _alike(tint, self._tint):
            self._key, self._tint = key, tint
            self._picture = QPixmap((plot.rect.size() * ratio).toSize())
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(Qt.GlobalColor.transparent)
            if self._picture.isNull():
                return
            with QPainter(self._picture) as painter:
                painter.translate(-plot.rect.topLeft())
                paint_points(PlotPainter(plot.box, plot.rect, painter), shown, tint)
        plot.painter.drawPixmap(plot.rect.topLeft(), self._picture)
