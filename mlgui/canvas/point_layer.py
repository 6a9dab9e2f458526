"""The user's points, kept as a picture for as long as nothing about them changes."""

from functools import lru_cache, reduce
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.core.drawing import TARGET_ROLES, target_shares
from algorithms.core.marks import ColourRole, Role, Tint
from mlgui.canvas.painters import rgb
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.canvas.symbols import (
    MOST_IN_A_DRAFT,
    Symbol,
    class_shape,
    is_raster,
    pixel_ratio,
    stamp_each,
)
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import Setup
from mlgui.theme import look

LEVELS = 8  # of each share in a blended colour, so that few sprites serve every point
MOST_RESHAPED = 0.05  # of the points, before a draft is drawn afresh


def point_size(count: int) -> float:
    return _plain_size(count) * look.scale


@lru_cache(maxsize=4)
def _plain_size(count: int) -> float:
    return float(np.interp(np.log10(max(count, 1)), [2, 3, 4, 5], [10, 7.5, 4.5, 3]))


def paint_points(
    plot: PlotPainter, shown: CanvasView, tint: Tint | None = None, size: float = 0
) -> None:
    """Shape and colour by class or cluster; held-out points are hollow."""
    _stamp(plot, shown.xy, _kinds(shown, tint), size or point_size(len(shown.xy)))


def _kinds(shown: CanvasView, tint: Tint | None) -> Ints:
    """Whether each point is hollow, its shape and its colour, as one number."""
    return _combined(shown.setup.held, *_appearance(shown.setup, _by_target(shown) or tint))


def _combined(hollow: Bools, shapes: Ints, colours: Ints) -> Ints:
    return (hollow.astype(np.intp) << 40) | (shapes << 32) | colours


def _stamp(plot: PlotPainter, xy: Floats, kinds: Ints, size: float) -> None:
    pixels, paper, size = plot.pixels(xy), QColor(look.theme.paper).rgba(), round(2 * size) / 2
    rows = np.flatnonzero(plot.visible(pixels))
    distinct, which = np.unique(kinds[rows], return_inverse=True)

    def symbol(kind: int) -> Symbol:
        shape, colour = class_shape(kind >> 32 & 255), kind & 0xFFFFFFFF
        if kind >> 40:
            return Symbol(shape, size - 1, paper, colour, min(1.6, size / 4))
        return Symbol(shape, size, colour, paper if size > 5 else 0, 0.8)

    symbols = list(map(symbol, distinct.tolist()))
    stamp_each(plot.painter, pixels.take(rows, axis=0), symbols, which, plot.draft_quality)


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
        colours[rows] = _blended(shares, tint.roles)
        if setup.task == "cluster" or (setup.task == "regress" and setup.p == 1):
            shapes[rows] = _leading_shapes(shares, tint.roles)
    return shapes, colours


def _blended(shares: Floats, roles: tuple[ColourRole, ...]) -> Ints:
    grey = rgb([Role.GUIDE])
    return _packed(np.rint(shares * LEVELS) @ (rgb(roles) - grey) / LEVELS + grey)


def _leading_shapes(shares: Floats, roles: tuple[ColourRole, ...]) -> Ints:
    numbers = np.array([role % 16 if isinstance(role, int) else 0 for role in roles])
    shapes: Ints = numbers[shares.argmax(axis=1)] * (shares @ np.ones(len(numbers)) > 0)
    return shapes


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


class PointLayer:
    """In a draft of many points, those that change are stamped over their old selves."""

    def __init__(self) -> None:
        self._key: tuple[Any, ...] = ()
        self._tint: Tint | None = None
        self._kinds = np.empty(0, np.intp)
        self._draft = False
        self._reshaped = 0  # points whose old shapes still peep out
        self._picture = QPixmap()

    def paint(self, plot: PlotPainter, shown: CanvasView, tint: Tint | None) -> None:
        setup = shown.setup
        if not is_raster(plot.painter):
            paint_points(plot, shown, tint)
            return
        ratio = pixel_ratio(plot.painter)
        what = setup.points, setup.task, setup.held_out, shown.axes
        key = (*what, plot.box, plot.rect, ratio, look.theme, look.scale)
        afresh = key != self._key or (self._draft and not plot.draft_quality)
        if afresh or tint is not self._tint:
            drafting = plot.draft_quality and self._draft and not afresh
            kinds = self._changed_kinds(shown, tint) if drafting else _kinds(shown, tint)
            self._key, self._tint = key, tint
            self._update(plot, shown.xy, kinds, afresh)
        plot.painter.drawPixmap(plot.rect.topLeft(), self._picture)

    def _changed_kinds(self, shown: CanvasView, tint: Tint | None) -> Ints:
        """Worked out only for the points whose shares have moved to another level."""
        old, ids = self._tint, shown.setup.points.ids
        if not (
            shown.setup.task == "cluster"
            and old is not None
            and tint is not None
            and (old.roles, old.shares.shape) == (tint.roles, tint.shares.shape)
            and np.array_equal(old.ids, ids)
            and np.array_equal(tint.ids, ids)
        ):
            return _kinds(shown, tint)
        moved = np.rint(tint.shares * LEVELS) != np.rint(old.shares * LEVELS)
        rows = np.flatnonzero(reduce(np.logical_or, moved.T))  # far quicker than `any` along rows
        kinds, shares = self._kinds.copy(), tint.shares[rows]
        shapes, colours = _leading_shapes(shares, tint.roles), _blended(shares, tint.roles)
        kinds[rows] = _combined(shown.setup.held[rows], shapes, colours)
        return kinds

    def _update(self, plot: PlotPainter, xy: Floats, kinds: Ints, afresh: bool) -> None:
        rows = np.arange(len(xy)) if afresh else np.flatnonzero(kinds != self._kinds)
        if not afresh:
            if not len(rows):
                return
            self._reshaped += int(np.count_nonzero((kinds[rows] ^ self._kinds[rows]) >> 32))
        crowd = plot.draft_quality and len(xy) > MOST_IN_A_DRAFT
        if afresh or not crowd or self._reshaped > len(xy) * MOST_RESHAPED:
            rows, self._reshaped, ratio = np.arange(len(xy)), 0, pixel_ratio(plot.painter)
            self._picture = QPixmap((plot.rect.size() * ratio).toSize())
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(Qt.GlobalColor.transparent)
        self._kinds, self._draft = kinds, crowd
        if not self._picture.isNull():
            with QPainter(self._picture) as painter:
                painter.translate(-plot.rect.topLeft())
                own = PlotPainter(plot.box, plot.rect, painter, crowd)
                _stamp(own, xy[rows], kinds[rows], point_size(len(xy)))
