"""Paragraphs with formulas in and between their lines, wrapped to the width there is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlgui.course.lessons.prose import (
    FORMULAS,
    QUOTE,
    Kind,
    Paragraph,
    Prose,
    Span,
    as_text,
    formulas_in,
)
from mlgui.session.typesetter import Formula, Typesetter
from mlgui.theme import font, look

INLINE = 0.92  # the size of a formula among words, beside a displayed one
LEADING, GAP, PADDING, INDENT = 2, 7, 8, 20  # pixels

# A line is not broken beside a sign, or inside a pair such as (2, 0), if that can be helped.
SIGN = re.compile(r"[=+−·×<>≤≥|] ?")
OPEN_PAIR = re.compile(r"\(\S{1,5}, ")


def _font(kind: Kind, zoom: float) -> QFont:
    size = {"heading": 15, "code": 12, "listing": 12}.get(kind, 13)
    chosen = font(size * zoom, bold=kind == "heading" or "bold" in kind)
    chosen.setItalic("italic" in kind)
    if kind in ("code", "listing"):
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        chosen.setFamilies([fixed, "monospace"])
        chosen.setStyleHint(QFont.StyleHint.Monospace)
    return chosen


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
        self._zoom = 1.0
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
            lead, first = (Span(self._lead + " ", "bold"),), prose[0][0].kind
            apart = first in ("display", "indent", "listing", "heading")
            prose = (lead, *prose) if apart else (lead + prose[0], *prose[1:])
        self.setVisible(bool(prose))
        if prose != self.prose:
            self.prose, self._formulas, self._missing = prose, {}, set(formulas_in(prose))
            self.setAccessibleName(as_text(prose))
            self._typesetter.want(self, formulas_in(prose))
            self._collect()
            self._rearrange()

    def set_zoom(self, zoom: float) -> None:
        if zoom != self._zoom:
            self._zoom = zoom
            self._rearrange()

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
                elif item.span.kind not in FORMULAS:
                    self._write(painter, item, at)

    def _write(self, painter: QPainter, item: Item, at: QPointF) -> None:
        place = QRectF(at.x(), at.y() - item.ascent, item.width, item.ascent + item.descent)
        if item.span == (QUOTE, "indent"):
            painter.fillRect(place.adjusted(2, 0, 5 - item.width, 3), QColor(look.theme.border))
            return
        if item.span.kind in ("code", "listing"):
            ground = place.adjusted(0, -1, 0, LEADING + 1).toRect()
            painter.fillRect(ground, QColor(look.theme.window))
        painter.setPen(QColor(look.theme.text))
        painter.setFont(_font(item.span.kind, self._zoom * item.scale))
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
                indents = [self._measured(s, room) for s in paragraph if s.kind == "indent"]
                left = max(room - sum(item.width for item in indents), 20)
                for words in self._lines(paragraph[len(indents) :], left):
                    line, spare = indents + words, left - sum(item.width for item in words)
                    indents = [
                        item if item.span.text == QUOTE else item._replace(span=Span("", "indent"))
                        for item in indents
                    ]
                    x = edge + (spare / 2 if words[0].span.kind == "display" else 0)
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
        if paragraph[0].kind == "listing":
            yield from ([item] for item in self._listing(paragraph[0].text, room))
            return
        words: list[list[Item]] = [[]]
        for span in paragraph:
            wordy = span.kind not in FORMULAS
            for text in re.findall(r"[^ ]*[ ]|[^ ]+", span.text) if wordy else [span.text]:
                words[-1].append(self._measured(Span(text, span.kind), room))
                if wordy and text.endswith(" "):
                    words.append([])
        line: list[Item] = []
        words = [word for word in words if word]
        for word in _phrases(words, room):
            if line and sum(item.width for item in line + word) > room + 2:
                yield line
                line = []
            line += word
        yield line

    def _listing(self, code: str, room: float) -> Iterator[Item]:
        """It shrinks a little to keep its lines whole, and beyond that wraps them."""
        lines = code.splitlines() or [""]
        usual = QFontMetricsF(_font("listing", self._zoom)).horizontalAdvance("0")
        scale = min(max(0.95 * room / (usual * (max(map(len, lines)) + 2)), 0.75), 1)
        metrics = QFontMetricsF(_font("listing", self._zoom * scale))
        most = max(int(room / metrics.horizontalAdvance("0")) - 1, 1)
        for line in lines:
            for start in range(0, max(len(line), 1), most):
                span = Span(" " + line[start : start + most], "listing")
                yield Item(span, None, scale, room, metrics.ascent(), metrics.descent())

    def _measured(self, span: Span, room: float) -> Item:
        metrics, size = QFontMetricsF(_font(span.kind, self._zoom)), look.scale * self._zoom
        ascent, descent = metrics.ascent(), metrics.descent()
        if span.kind not in FORMULAS:
            width = metrics.horizontalAdvance(span.text)
            width = max(width + 3, INDENT * size) if span.kind == "indent" else width
            return Item(span, None, 1, width, ascent, descent)
        if (formula := self._formulas.get(span.text)) is None:  # a gap until it is typeset
            return Item(span, None, 1, min(3.0 * len(span.text), room), ascent, descent)
        scale = min(size * (INLINE if span.kind == "formula" else 1), room / max(formula.width, 1))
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
