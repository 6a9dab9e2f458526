"""The training and held-out scores, in large figures."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.core.marks import Role
from mlgui.document.experiment import Setup
from mlgui.engine.messages import Frame
from mlgui.engine.scores import Score, ending, score_parts, side_scores
from mlgui.theme import font, look

WIDTH, SMALLEST = 96, 0.6  # of a column, in pixels; of type, against its usual size


class Words(NamedTuple):
    text: str
    size: float = 12
    strong: bool = False

    def font(self, zoom: float = 1) -> QFont:
        chosen = font(self.size * zoom, self.strong)
        chosen.setFeature(QFont.Tag("tnum"), 1)  # figures of one width keep still as they change
        return chosen

    def width(self, zoom: float = 1) -> float:
        return QFontMetricsF(self.font(zoom)).horizontalAdvance(self.text)

    def use(self, painter: QPainter, zoom: float = 1) -> None:
        painter.setFont(self.font(zoom))
        painter.setPen(look.theme.colour(Role.MODEL if self.strong else Role.GUIDE))


class Scores(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.scores: list[Score] = []
        self._ending = self._text = ""
        look.changed.connect(self._restyle)
        self._restyle()

    def text(self) -> str:
        return self._text

    def show_frame(self, frame: Frame | None, setup: Setup) -> None:
        if (text := side_scores(frame, setup) if frame else "") != self._text:
            self._text = text
            self.scores = score_parts(frame, setup) if frame else []
            self._ending = ending(frame).lower() if frame else ""
            self.setAccessibleName(text)
            self.update()

    def _restyle(self) -> None:
        raise NotImplementedError


class ScoreColumn(Scores):
    """Beside the canvas, where it costs no height."""

    def paintEvent(self, event: QPaintEvent) -> None:
        left, top = 2 * look.scale, 8 * look.scale
        room, wrapped = self.width() - left, Qt.TextFlag.TextWordWrap
        with QPainter(self) as painter:
            for score in self.scores:
                for words in self._lines(score):
                    zoom = min(1, 0.96 * room / words.width()) if words.strong else 1
                    words.use(painter, zoom)
                    place = QRectF(left, top, room, self.height())
                    painter.drawText(place, wrapped, words.text)
                    painter.setFont(words.font())  # so that what follows keeps its place
                    lines = "0" if words.strong else words.text
                    top += painter.boundingRect(place, wrapped, lines).height()
                top += 14 * look.scale

    def _lines(self, score: Score) -> Iterator[Words]:
        yield Words((score.points or "training").capitalize(), 12, True)
        yield Words(score.value, 28, True)
        for text in (f"{score.before}{score.after}".strip(), score.share):
            yield from [Words(text)] if text else []

    def _restyle(self) -> None:
        self.setFixedWidth(round(WIDTH * look.scale))


class ScoreLine(Scores):
    """Over a canvas. Its type shrinks to fit."""

    def __init__(self, size: int) -> None:
        self._size = size
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        line = list(self._line())
        needed = sum(words.width() for words in line)
        zoom = min(max(0.95 * self.width() / max(needed, 1), SMALLEST), 1)
        at = QPointF(0, round(0.78 * self.height()))
        with QPainter(self) as painter:
            for words in line:
                words.use(painter, zoom)
                painter.drawText(at, words.text)
                at += QPointF(words.width(zoom), 0)

    def _line(self) -> Iterator[Words]:
        for score in self.scores:
            yield Words(f"{score.points}: " * bool(score.points) + score.before, 13)
            yield Words(score.value, self._size, True)
            yield Words(f"{score.after}    ", 13)
        yield Words(self._ending, 13)

    def _restyle(self) -> None:
        self.setFixedHeight(round(1.25 * self._size * look.scale))
