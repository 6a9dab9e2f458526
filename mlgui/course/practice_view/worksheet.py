"""A set of questions as a PDF with room to write, or their worked answers as another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from algorithms.core.explanation import Working
from algorithms.core.marks import Role
from algorithms.core.wording import count
from mlgui.course.answers import listed
from mlgui.course.practice.question import AlgebraPart, Part, Question
from mlgui.course.practice_view import pictures
from mlgui.export.pictures import pdf_writer
from mlgui.panels.working import arrange, pieces
from mlgui.session.typesetter import Formula
from mlgui.theme import LIGHT, font, look

DPI = 110  # so that the window's 13 pixels are type of about 9 points
MARGIN, GAP, FIGURE_WIDTH = 70, 8, 250
FORMULA_SCALE = 0.9
ROOM = 36  # to work in, for each mark: about 8 mm
INSTRUCTIONS = (
    "To have an answer marked, choose its topic and kind under Learn ▸ Exam questions in mlgui, "
    "and type its number."
)
WRAPPED = Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class WorksheetItem:
    title: str
    seed: int
    question: Question


def worksheet(
    entries: Sequence[WorksheetItem], formulas: Mapping[str, Formula], answers: bool
) -> bytes:
    """`formulas` holds every piece of the worked answers, already typeset."""
    file, title = QBuffer(), "Worked answers" if answers else "Practice questions"
    writer = pdf_writer(file, QPageSize(QPageSize.PageSizeId.A4), title, DPI)
    with look.borrowed(LIGHT, 1.0), QPainter(writer) as painter:
        pages = _Pages(writer, painter, formulas)
        pages.say(title, size=22, bold=True)
        pages.say("" if answers else INSTRUCTIONS, Role.GUIDE)
        for number, entry in enumerate(entries, 1):
            pages.block(pages.answer if answers else pages.question, number, entry)
        pages.number_page()
    return bytes(file.data().data())


class _Pages:
    def __init__(
        self, writer: QPdfWriter, painter: QPainter, formulas: Mapping[str, Formula]
    ) -> None:
        self._writer, self._painter, self._formulas = writer, painter, formulas
        self._body = QRectF(0, 0, writer.width(), writer.height()).adjusted(
            MARGIN, MARGIN, -MARGIN, -MARGIN
        )
        self._width = self._body.width()
        self._y, self._page = self._body.top(), 1
        self._inked = True

    def block(self, lay: Callable[[Question], None], number: int, entry: WorksheetItem) -> None:
        """A question or an answer, measured first so that it is never split between pages."""

        def whole() -> None:
            self._y += 2 * GAP
            figure, marks = entry.question.figure, count(entry.question.marks, "mark")
            self._width = self._body.width()
            self.say(f"{number}.  {entry.title}  (no. {entry.seed}, {marks})", size=14, bold=True)
            top = self._y
            self._width -= (FIGURE_WIDTH + 2 * GAP) * bool(figure)
            place = QRectF(
                self._body.right() - FIGURE_WIDTH, top, FIGURE_WIDTH, pictures.figure_height(figure)
            )
            if self._inked and figure:
                pictures.paint_figure(self._painter, place, figure, solved=lay == self.answer)
            lay(entry.question)
            self._y = max(self._y, place.bottom())

        top, self._inked = self._y, False
        whole()
        fits, self._y, self._inked = self._y <= self._body.bottom(), top, True
        if not fits:
            self.turn()
        whole()

    def question(self, question: Question) -> None:
        self.say(question.wording)
        for matrix in question.matrices:
            self._work(matrix)
        if question.cells:
            place = self._take(pictures.table_height(question.cells))
            if self._inked:
                pictures.paint_table(self._painter, place, question.cells)
        self.say(listed(question.given))
        self.say(question.precision, Role.GUIDE)
        parts = [part for part in question.parts if isinstance(part, Part)]
        for options in dict.fromkeys(part.options for part in parts):
            self.say("\n".join(f"({chr(97 + k)}) {text}" for k, text in enumerate(options)))
        for part in question.parts:
            if isinstance(part, AlgebraPart):
                self.say(f"{part.label} {part.prompt}  [{part.marks}]")
                self._work(part.posed)
                self._y += ROOM * part.marks
        self._y += ROOM * sum(part.marks for part in parts)
        self._painter.setFont(font())
        rows = [""]
        for blank in map(_blank, parts):
            if self._painter.fontMetrics().horizontalAdvance(rows[-1] + blank) > self._width:
                rows.append("")
            rows[-1] += blank + " " * 5
        for text in rows:
            self._y += 2 * GAP
            self.say(text.rstrip(), Role.GUIDE)

    def answer(self, question: Question) -> None:
        for line in question.worked_answer:
            self._work(line) if isinstance(line, Working) else self.say(line, Role.GUIDE)
        results = (
            f"{part.label}: {part.answer_in_full}"
            for part in question.parts
            if isinstance(part, Part) and len(part.answer_text) < 40
        )
        self.say(";   ".join(text.replace(" ", "\u00a0") for text in results), bold=True)

    def say(self, text: str, role: Role = Role.MODEL, size: int = 13, bold: bool = False) -> None:
        if text:
            self._painter.setFont(font(size, bold))
            self._painter.setPen(look.theme.colour(role))
            needed = self._painter.boundingRect(QRectF(0, 0, self._width, 1e4), WRAPPED, text)
            place = self._take(needed.height())
            if self._inked:
                self._painter.drawText(place, WRAPPED, text)

    def turn(self) -> None:
        self.number_page()
        self._writer.newPage()
        self._y, self._page = self._body.top(), self._page + 1

    def number_page(self) -> None:
        self._painter.setFont(font(11))
        self._painter.setPen(look.theme.colour(Role.GUIDE))
        foot = QRectF(self._body.left(), self._body.bottom(), self._body.width(), MARGIN)
        self._painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, str(self._page))

    def _work(self, line: Working) -> None:
        typeset = [
            (piece, [self._formulas[part] for part in piece.parts if part])
            for piece in pieces(line, numbers=True)
        ]
        placed, height = arrange([typeset], self._width / FORMULA_SCALE)
        place = self._take(height * FORMULA_SCALE)
        for item in placed if self._inked else ():
            x, baseline, scale = (FORMULA_SCALE * v for v in (item.x, item.baseline, item.scale))
            colour = look.theme.colour(Role.MODEL)
            item.formula.paint(
                self._painter, place.left() + x, place.top() + baseline, scale, colour
            )

    def _take(self, height: float) -> QRectF:
        place = QRectF(self._body.left(), self._y, self._width, height)
        self._y += height + GAP
        return place


def _blank(part: Part) -> str:
    rows = np.atleast_2d(part.value)
    spaces = ";  ".join(", ".join(["_" * 7] * len(row)) for row in rows)
    return f"{part.label}: {spaces} [{part.marks}]".replace(" ", "\u00a0")
