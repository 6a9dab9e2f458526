"""One cell of a sweep: a small picture of the finished model over its two scores."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from algorithms.core import marks
from algorithms.core.marks import Box, Mark, Role
from mlgui.canvas import navigation
from mlgui.canvas.painters import over_points, paint_marks
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.canvas.point_layer import paint_points, point_size
from mlgui.document.axes import CanvasView
from mlgui.engine.studies.assessment import Result
from mlgui.panels.widgets import describe
from mlgui.studies.scores import score_colour, score_texts
from mlgui.theme import font, look

Align = Qt.AlignmentFlag
TALLEST, WIDEST = 0.8, 2.2  # a picture's width over its height
MOST_DRAWN = 1500  # points, or marks of one kind: more would be slow, and only blot the picture


def framing(shown: CanvasView, *shapes: float) -> Box:
    """A box round the points that shows true angles in a picture of any of these shapes."""
    box = navigation.fitting(shown.xy)
    if shown.is_line:
        return navigation.on_a_line(box)
    if shown.shows_target or not navigation.suits_one_scale(box):
        return box
    width, height = box.right - box.left, box.top - box.bottom
    dx = max(0, height * max(shapes) - width) / 2
    dy = max(0, width / min(shapes) - height) / 2
    return Box(box.left - dx, box.right + dx, box.bottom - dy, box.top + dy)


def thinned(shown: CanvasView) -> CanvasView:
    points = shown.setup.points
    ids = np.random.default_rng(0).permutation(points.ids)
    return shown.on(replace(shown.setup, points=points.erased(ids[MOST_DRAWN:])))


def miniature(drawn: Iterable[Mark], rings: bool) -> Iterator[Mark]:
    """The model's marks made finer, without words, handles or the news of the last step."""
    for mark in drawn:
        arrows = isinstance(mark, marks.Segments) and mark.arrows
        if arrows or mark.role is Role.ACTIVE or isinstance(mark, marks.Handle | marks.Label):
            continue
        if isinstance(mark, marks.Dots):
            if len(mark.xy) > MOST_DRAWN or (mark.shape == "ring" and not rings):
                continue
            opacity = mark.opacity * (0.6 if mark.shape == "ring" else 1)
            mark = replace(mark, size=0.55 * np.asarray(mark.size), labels=(), opacity=opacity)
        elif isinstance(mark, marks.Segments):
            if len(mark.start) > MOST_DRAWN:
                continue
            mark = replace(mark, labels=())
        yield replace(mark, width=0.65 * mark.width) if isinstance(mark, marks.Stroke) else mark


class Tile(QAbstractButton):
    def __init__(self, name: str, whole: CanvasView, shown: CanvasView) -> None:
        """`shown` is `whole`, `thinned`."""
        super().__init__()
        self.name, self.whole, self.shown = name, whole, shown
        self.result: Result | None = None
        self.verdict, self.in_use, self.standing = "", False, 0.0
        self._picture = QPixmap()
        self._key: tuple[object, ...] = ()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(QSize(84, 76) * look.scale)
        self.setMaximumHeight(round(210 * look.scale))
        self.show_state(None)

    @property
    def account(self) -> str:
        result = self.result
        if result is None:
            return f"{self.name}: not worked out yet."
        if result.score is None:
            return f"{self.name} failed. {result.error}"
        train, validation = self.scores
        scores = f"{result.score.label} {train} in training, {validation} cross-validated"
        return f"{self.name}: {scores}. {result.note}".strip()

    @property
    def scores(self) -> tuple[str, str]:
        return score_texts(self.result) or ("", "")

    def show_state(
        self, result: Result | None, verdict: str = "", in_use: bool = False, standing: float = 0
    ) -> None:
        """`standing` runs from 0 for the worst score to 1 for the best."""
        state = result, verdict, in_use, standing
        if state != (self.result, self.verdict, self.in_use, self.standing) or not self.toolTip():
            self.result, self.verdict, self.in_use, self.standing = state
            badges = "".join(f", {word}" for word in self._badges())
            describe(self, self.name + badges, self.account)
            usable = result is not None and not result.error
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if usable else Qt.CursorShape.ArrowCursor
            )
            self.update()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, result = look.theme, self.result
        card = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        strip = QRectF(card)
        strip.setTop(card.bottom() - 19 * look.scale)
        above = QRectF(card.toRect().adjusted(2, 2, -2, -round(strip.height())))
        failed = result is not None and bool(result.error)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.warning_wash if failed else theme.paper))
            painter.drawRoundedRect(card, 5, 5)
            painter.setBrush(score_colour(self.standing))
            painter.drawRoundedRect(card, 5, 5)
            if result is not None and failed:
                painter.setFont(font(10.5))
                painter.setPen(QColor(theme.warning))
                self._write_reason(painter, card.adjusted(5, 4, -4, -3), result.error)
            elif result is not None:
                painter.drawPixmap(above.topLeft(), self._drawn(result, above))
                self._write_scores(painter, strip.adjusted(5, 0, -5, 0))
                self._write_badges(painter, above)
            edge = theme.accent if self.verdict or self.underMouse() else theme.faint
            width = 2 if self.verdict or self.in_use or self.hasFocus() else 1
            if self.in_use:
                edge = theme.active
            painter.setPen(QPen(QColor(theme.text if self.hasFocus() else edge), width))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(card, 5, 5)

    def _badges(self) -> list[str]:
        unfinished = self.result is not None and bool(self.result.note)
        shown = {self.verdict: bool(self.verdict), "in use": self.in_use, "at limit": unfinished}
        return [word for word, on in shown.items() if on]

    def _drawn(self, result: Result, place: QRectF) -> QPixmap:
        ratio = self.devicePixelRatioF()
        key = result, place, ratio, look.theme, look.scale
        if key != self._key:
            self._key, self._picture = key, QPixmap((place.size() * ratio).toSize())
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(QColor(look.theme.paper))
            shape = min(max(place.width() / place.height(), TALLEST), WIDEST)
            drawn = list(miniature(result.marks, rings=place.height() > 120 * look.scale))
            tint = next((mark for mark in drawn if isinstance(mark, marks.Tint)), None)
            share = min(0.7, 0.25 + place.height() / look.scale / 520)
            size = max(2, round(2 * share * point_size(len(self.shown.setup.points))) / 2)
            with QPainter(self._picture) as painter, np.errstate(all="ignore"):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                rect = QRectF(0, 0, place.width(), place.height())
                plot = PlotPainter(framing(self.whole, shape), rect, painter)
                paint_marks(plot, (mark for mark in drawn if not over_points(mark)))
                paint_points(plot, self.shown, tint, size)
                paint_marks(plot, filter(over_points, drawn))
        return self._picture

    def _write_reason(self, painter: QPainter, place: QRectF, reason: str) -> None:
        """As many of its words as fit. The dialog gives them all."""
        words, text, flags = reason.split(), reason, Qt.TextFlag.TextWordWrap
        while words and painter.boundingRect(place, flags, text).height() > place.height():
            words.pop()
            text = " ".join(words) + "…"
        painter.drawText(place, flags, text)

    def _write_scores(self, painter: QPainter, place: QRectF) -> None:
        train, validation = self.scores
        named = f"train {train}", f"CV {validation}"
        # The room is judged by the longest scores, so that every cell makes the same choice.
        roomy = QFontMetricsF(font(11, True)).horizontalAdvance("train −000.0 CV −000.0")
        texts = named if roomy < place.width() else (train, validation)
        for text, side, bold in zip(
            texts, (Align.AlignLeft, Align.AlignRight), (0, 1), strict=True
        ):
            face = font(11, bool(bold))
            overflow = QFontMetricsF(face).horizontalAdvance(" ".join(texts)) / place.width()
            painter.setFont(font(11 / max(1, overflow), bool(bold)))
            painter.setPen(QColor(look.theme.text))
            painter.drawText(place, side | Align.AlignVCenter, text)

    def _write_badges(self, painter: QPainter, place: QRectF) -> None:
        theme, face = look.theme, font(10, True)
        colours = {self.verdict: theme.accent, "in use": theme.active, "at limit": theme.quiet}
        painter.setFont(face)
        left, top, height = place.left() + 2, place.top() + 2, 14 * look.scale
        for word in self._badges():
            width = QFontMetricsF(face).horizontalAdvance(word) + 8
            if left + width > place.right():
                left, top = place.left() + 2, top + height + 2
            badge = QRectF(left, top, width, height)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours[word]))
            painter.drawRoundedRect(badge, 4, 4)
            painter.setPen(QColor(theme.paper))
            painter.drawText(badge, Align.AlignCenter, word)
            left += width + 2
