"""Paragraphs with formulas in and between their lines, wrapped to the width there is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlgui.course.lessons.prose import Paragraph, Prose, Span, as_text, formulas_in
from mlgui.session.typesetter import Formula, Typesetter
from mlgui.theme import font, look

INLINE = 0.92  # the size of a formula among words, beside a displayed one
LEADING, GAP, PADDING = 2, 7, 8  # pixels

# A line is not broken beside a sign, or inside a pair such as (2, 0), if that can be helped.
SIGN = re.compile(r"[=+−·×<>≤≥|] ?")
OPEN_PAIR = re.compile(r"\(\S{1,5}, ")


class Item(NamedTuple):
    """A word or a formula, measured."""

    span: Span
    formula: Formula | None
    scale: float
    width: float
    ascent: float
    descent: float


class ProseView(QWidget):
    """`wash` names the theme's colour for a box behind the text."""

    def __init__(self, typesetter: Typesetter, lead: str = "", wash: str = "") -> None:
        super().__init__()
        self._typesetter, self._lead, self._wash = typesetter, lead, wash
        self.prose: Prose = ()
        self._missing: set[str] = set()
        self._formulas: dict[str, Formula] = {}
        self._layouts: dict[int, tuple[list[tuple[Item, QPointF]], float]] = {}  # by width
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        typesetter.ready.connect(self._collect)
        look.changed.connect(self._rearrange)

    def show_prose(self, prose: Prose) -> None:
        """The lead words go in bold before the first paragraph."""
        if prose and self._lead:
            lead, display = (Span(self._lead + " ", "bold"),), prose[0][0].kind == "display"
            prose = (lead, *prose) if display else (lead + prose[0], *prose[1:])
        self.setVisible(bool(prose))
        if prose != self.prose:
            self.prose, self._formulas, self._missing = prose, {}, set(formulas_in(prose))
            self.setAccessibleName(as_text(prose))
            self._typesetter.want(self, formulas_in(prose))
            self._collect()
            self._rearrange()

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return round(self._arranged(width)[1])

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(max(self.width(), 200)))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        placed, height = self._arranged(self.width())
        colour = QColor(look.theme.text)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._wash:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(getattr(look.theme, self._wash)))
                painter.drawRoundedRect(QRectF(0, 0, self.width(), height), 6, 6)
            for item, at in placed:
                if item.formula is not None:
                    item.formula.paint(painter, at.x(), at.y(), item.scale, colour)
                elif item.span.kind in ("plain", "bold"):
                    painter.setPen(colour)
                    painter.setFont(font(bold=item.span.kind == "bold"))
                    painter.drawText(at, item.span.text)

    def _collect(self) -> None:
        found = {latex: made for latex in self._missing if (made := self._typesetter.get(latex))}
        if found:
            self._formulas |= found
            self._missing -= found.keys()
            self._rearrange()

    def _rearrange(self) -> None:
        self._layouts.clear()
        self.updateGeometry()
        self.update()

    def _arranged(self, width: int) -> tuple[list[tuple[Item, QPointF]], float]:
        if width not in self._layouts:
            edge = PADDING if self._wash else 0
            room, top, placed = max(width - 2 * edge, 20), float(edge), []
            for paragraph in self.prose:
                for line in self._lines(paragraph, room):
                    spare = room - sum(item.width for item in line)
                    x = edge + (spare / 2 if line[0].span.kind == "display" else 0)
                    baseline = top + max(item.ascent for item in line)
                    for item in line:
                        placed.append((item, QPointF(x, round(baseline))))
                        x += item.width
                    top = baseline + max(item.descent for item in line) + LEADING
                top += GAP * look.scale
            self._layouts[width] = placed, top - GAP * look.scale + edge
        return self._layouts[width]

    def _lines(self, paragraph: Paragraph, room: float) -> Iterator[list[Item]]:
        """Breaks only at spaces, so that a comma stays with the formula before it."""
        words: list[list[Item]] = [[]]
        for span in paragraph:
            wordy = span.kind in ("plain", "bold")
            for text in re.findall(r"[^ ]*[ ]|[^ ]+", span.text) if wordy else [span.text]:
                words[-1].append(self._measured(Span(text, span.kind), room))
                if wordy and text.endswith(" "):
                    words.append([])
        line: list[Item] = []
        for word in _phrases(words, room):
            if line and sum(item.width for item in line + word) > room + 2:
                yield line
                line = []
            line += word
        yield line

    def _measured(self, span: Span, room: float) -> Item:
        metrics = QFontMetricsF(font(bold=span.kind == "bold"))
        ascent, descent = metrics.ascent(), metrics.descent()
        if span.kind in ("plain", "bold"):
            return Item(span, None, 1, metrics.horizontalAdvance(span.text), ascent, descent)
        if (formula := self._formulas.get(span.text)) is None:  # a gap until it is typeset
            return Item(span, None, 1, min(3.0 * len(span.text), room), ascent, descent)
        scale = min(look.scale * (INLINE if span.kind == "formula" else 1), room / formula.width)
        ascent, descent = max(ascent, scale * formula.ascent), max(descent, scale * formula.descent)
        return Item(span, formula, scale, scale * formula.width, ascent, descent)


def _phrases(words: list[list[Item]], room: float) -> Iterator[list[Item]]:
    phrase: list[Item] = []
    before = ""
    for word in words:
        text = "".join(item.span.text for item in word)
        tied = SIGN.fullmatch(text) or SIGN.fullmatch(before) or OPEN_PAIR.fullmatch(before)
        if phrase and not (tied and sum(item.width for item in phrase + word) < 0.6 * room):
            yield phrase
            phrase = []
        phrase, before = phrase + word, text
    yield phrase
