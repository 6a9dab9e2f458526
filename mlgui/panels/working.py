"""Lines of working, typeset piece by piece and wrapped to the width there is."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.core.arithmetic import balanced
from algorithms.core.explanation import Working
from algorithms.core.marks import Role
from mlgui.session.typesetter import Formula, Typesetter
from mlgui.theme import look

INDENT, SPACE, ROW_GAP, LINE_GAP = 14, 3, 3, 10  # pixels
LEADING_SIGN = re.compile(r"(\+|-|\\cdot) (.*)", re.DOTALL)


class Piece(NamedTuple):
    """A sign and what follows it, which stay on one row."""

    parts: tuple[str, ...]
    fresh_row: bool = False  # if the whole line does not fit on one
    result: bool = False
    factor: bool = False  # it multiplies the piece before, and stays beside it if it can


class Placed(NamedTuple):
    formula: Formula
    x: float
    baseline: float
    scale: float
    result: bool


def pieces(line: Working, numbers: bool) -> Iterator[Piece]:
    yield Piece((line.name, line.relation, line.formula) if line.name else (line.formula,))
    if not numbers:
        return
    for k, term in enumerate(line.numbers):
        signed = LEADING_SIGN.fullmatch(term) if k else None
        sign = [signed[1].replace("-", r"\text{−}")] if signed else []
        parts = (*sign, balanced(signed[2] if signed else term))
        if line.formula and not k:
            yield Piece(("=", *parts), fresh_row=True)
        else:
            yield Piece(parts, factor=parts[0] == r"\cdot")
    if line.result:
        yield Piece(
            ("=", line.result) if line.formula or line.numbers else (line.result,), result=True
        )


def formulas(working: Sequence[Working], numbers: bool) -> list[str]:
    return [
        part for line in working for piece in pieces(line, numbers) for part in piece.parts if part
    ]


class WorkingView(QWidget):
    """Numbers are shown only when all of them are ready, and never under another step's words."""

    changed = Signal()
    clicked = Signal(list)  # the LaTeX of the formulas in that row

    def __init__(self, typesetter: Typesetter) -> None:
        super().__init__()
        self._typesetter = typesetter
        self._wanted: tuple[Sequence[Working], bool] = (), False
        self.shown: tuple[Sequence[Working], bool] = (), False
        self._lines: list[list[tuple[Piece, list[Formula]]]] = []
        self._zoom, self._packed = 1.0, False
        self._arranged: dict[tuple[float, float, bool], tuple[list[Placed], float]] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        typesetter.ready.connect(self._catch_up)

    @property
    def complete(self) -> bool:
        return self.shown == self._wanted

    def show_working(
        self, working: Sequence[Working], numbers: bool = True, upcoming: Sequence[Working] = ()
    ) -> None:
        self._wanted = working, numbers
        self.setAccessibleName("; ".join(line.latex() for line in working))
        queue = formulas(working, False) + formulas(working, numbers) + formulas(upcoming, numbers)
        self._typesetter.want(self, queue)
        self._catch_up()

    def set_zoom(self, zoom: float, packed: bool = False) -> None:
        """When `packed`, the numbers go on beside their formula instead of starting a row."""
        self._zoom, self._packed = zoom, packed
        self.updateGeometry()
        self.update()

    def _catch_up(self) -> None:
        if self.complete:
            return
        working, numbers = self._wanted
        if not self._ready(working, numbers):
            # A line of the last step may name another point, so it cannot stand in meanwhile.
            working, numbers = tuple(line for line in working if self._ready([line], False)), False
        if (working, numbers) != self.shown:
            self._use(working, numbers)

    def _ready(self, working: Sequence[Working], numbers: bool) -> bool:
        return all(self._typesetter.get(latex) for latex in formulas(working, numbers))

    def _use(self, working: Sequence[Working], numbers: bool) -> None:
        self.shown, get = (working, numbers), self._typesetter.get
        self._lines = [
            [
                (piece, [f for part in piece.parts if (f := get(part))])
                for piece in pieces(line, numbers)
            ]
            for line in working
        ]
        self._arranged.clear()
        self.updateGeometry()
        self.update()
        self.changed.emit()

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return round(self._arrange(width)[1])

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(max(self.width(), 200)))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for item in self._arrange(self.width())[0]:
                colour = look.theme.colour(Role.ACTIVE if item.result else Role.MODEL)
                item.formula.paint(painter, item.x, item.baseline, item.scale, colour)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        placed, y = self._arrange(self.width())[0], event.position().y()
        if placed and event.button() == Qt.MouseButton.LeftButton:
            baseline = min((item.baseline for item in placed), key=lambda line: abs(line - y))
            self.clicked.emit([item.formula.latex for item in placed if item.baseline == baseline])

    def _arrange(self, width: float) -> tuple[list[Placed], float]:
        """Layouts ask for the height many times over."""
        if (key := (width, self._zoom * look.scale, self._packed)) not in self._arranged:
            self._arranged[key] = arrange(self._lines, width, self._zoom, self._packed)
        return self._arranged[key]


def arrange(
    lines: list[list[tuple[Piece, list[Formula]]]],
    width: float,
    zoom: float = 1.0,
    packed: bool = False,
) -> tuple[list[Placed], float]:
    """Where each formula goes, and the height of them all."""
    placed, top, size = [], 0.0, zoom * look.scale
    gap = (LINE_GAP - ROW_GAP) * size * (0.4 if packed else 1)
    for line in lines:
        for k, items in enumerate(_rows(line, width / size, packed)):
            indent = INDENT if k else 0
            natural = indent + sum(formula.width + SPACE for formula, _ in items)
            scale = min(size, width / natural)  # a piece too wide for any row shrinks
            x, baseline = indent * scale, top + scale * max(f.ascent for f, _ in items)
            for formula, result in items:
                placed.append(Placed(formula, x, baseline, scale, result))
                x += (formula.width + SPACE) * scale
            bottom = baseline + scale * max(f.descent for f, _ in items)
            top = bottom + max(ROW_GAP * size, 0.1 * (bottom - top))  # tall brackets overshoot
        top += gap
    return placed, max(0.0, top - gap)


def _rows(
    line: list[tuple[Piece, list[Formula]]], width: float, packed: bool
) -> list[list[tuple[Formula, bool]]]:
    widths = [sum(formula.width + SPACE for formula in parts) for _, parts in line]
    rows: list[list[tuple[Formula, bool]]] = [[]]
    x = 0.0
    for k, ((piece, parts), own) in enumerate(zip(line, widths, strict=True)):
        factors = len(list(takewhile(lambda later: later[0].factor, line[k + 1 :])))
        product = sum(widths[k : k + 1 + factors])
        needed = product if not piece.factor and INDENT + product <= width else own
        fresh = piece.fresh_row and sum(widths) > width and not packed
        if rows[-1] and (x + needed > width or fresh):
            rows.append([])
            x = INDENT
        rows[-1] += [(formula, piece.result and formula is parts[-1]) for formula in parts]
        x += own
    return [row for row in rows if row]
