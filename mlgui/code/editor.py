"""A plain Python editor: colours, line numbers, indentation, and one lit line."""

import re

from PySide6.QtCore import QEvent, QMimeData, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTextFormat,
    QTextLayout,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from mlgui.panels.code import PIXELS, coloured_tokens
from mlgui.panels.widgets import describe
from mlgui.theme import look

Key, Move = Qt.Key, QTextCursor.MoveOperation
INDENT = " " * 4
MOST_COLOURED = 30_000  # characters, since the whole text is read again after each change
ENDS_A_BLOCK = re.compile(r"\s*(return|break|continue|pass|raise)\b")


def code_font() -> QFont:
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    chosen.setStyleHint(QFont.StyleHint.Monospace)
    chosen.setPixelSize(round(PIXELS * look.scale))
    return chosen


class LineNumbers(QWidget):
    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self._editor = editor

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, right = self._editor, Qt.AlignmentFlag.AlignRight
        block = editor.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(editor.font())
            painter.setPen(QColor(look.theme.quiet))
            while block.isValid():
                top = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()
                if top > self.height():
                    break
                place = QRectF(0, top, self.width() - 6, self.height())
                painter.drawText(place, right, str(block.blockNumber() + 1))
                block = block.next()


class Editor(QPlainTextEdit):
    run_asked = Signal()
    save_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lit = 0, False  # the line, from 1, and whether it is a mistake
        self._numbers, self._coloured = LineNumbers(self), ""
        self.setFrameShape(self.Shape.NoFrame)
        self.setLineWrapMode(self.LineWrapMode.NoWrap)
        describe(self, "Your code", "Ctrl+Enter runs it, Ctrl+S saves it, and Esc leaves it.")
        self.setToolTip("")
        self._later = QTimer(self, singleShot=True, interval=30)
        self._later.timeout.connect(self._colour)
        self.textChanged.connect(self._later.start)
        self.blockCountChanged.connect(self._place_numbers)
        self.updateRequest.connect(lambda *_: self._numbers.update())
        look.changed.connect(self._restyle)
        self._restyle()

    @property
    def text(self) -> str:
        return self.toPlainText()

    def replace_text(self, text: str) -> None:
        """As one edit that can be undone, keeping the place."""
        cursor, scrolled = self.textCursor(), self.verticalScrollBar().value()
        position = cursor.position()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(scrolled)

    def light(self, line: int, mistake: bool = False) -> None:
        """Scrolls to the line, unless the user is typing elsewhere."""
        moved, self.lit = (line, mistake) != self.lit, (line, mistake)
        block = self.document().findBlockByNumber(line - 1)
        if not line or not block.isValid():
            self.setExtraSelections([])
            return
        lit = QTextEdit.ExtraSelection()
        lit.cursor = QTextCursor(block)
        lit.format.setBackground(
            QColor(look.theme.warning_wash if mistake else look.theme.active_wash)
        )
        lit.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([lit])
        bar, rows = (
            self.verticalScrollBar(),
            self.viewport().height() // self.fontMetrics().height(),
        )
        if moved and (mistake or not self.hasFocus()) and not 0 < line - bar.value() <= rows:
            bar.setValue(line - 1 - rows // 2)

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if (
            overriding
            and isinstance(event, QKeyEvent)
            and (_saves(event) or _runs(event) or event.key() == Key.Key_Escape)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor, key = self.textCursor(), event.key()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if _saves(event):
            self.save_asked.emit()
        elif _runs(event):
            self.run_asked.emit()
        elif key == Key.Key_Escape:
            self.clearFocus()
        elif key in (Key.Key_Return, Key.Key_Enter):
            cursor.insertText("\n" + _next_indent(before))
            self.horizontalScrollBar().setValue(0)
            self.setTextCursor(cursor)
        elif key == Key.Key_Backtab or (key == Key.Key_Tab and cursor.hasSelection()):
            self._shift(inwards=key == Key.Key_Tab)
        elif key == Key.Key_Tab:
            cursor.insertText(INDENT[len(before) % 4 :])
        elif key == Key.Key_Backspace and set(before) == {" "} and not cursor.hasSelection():
            for _ in range(len(before) % 4 or 4):
                cursor.deletePreviousChar()
        else:
            super().keyPressEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is for the window to open."""
        return not any(url.isLocalFile() for url in source.urls()) and source.hasText()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_numbers()

    def _shift(self, inwards: bool) -> None:
        """Every line that the selection touches."""
        cursor, document = self.textCursor(), self.document()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        first, last = (document.findBlock(at).blockNumber() for at in (start, max(start, end - 1)))
        cursor.beginEditBlock()
        for block in map(document.findBlockByNumber, range(first, last + 1)):
            line, text = QTextCursor(block), block.text()
            spaces = 1 if text[:1] == "\t" else min(4, len(text) - len(text.lstrip(" ")))
            line.movePosition(Move.Right, QTextCursor.MoveMode.KeepAnchor, 0 if inwards else spaces)
            line.insertText(INDENT * (inwards and bool(text)))
        cursor.endEditBlock()

    def _place_numbers(self) -> None:
        width = (
            self.fontMetrics().horizontalAdvance("9" * len(str(max(10, self.blockCount())))) + 10
        )
        self.setViewportMargins(width, 0, 0, 0)
        self._numbers.setGeometry(0, 0, width, self.viewport().height())

    def _colour(self) -> None:
        """Through the lines' layouts, which leaves the text and its undo history alone."""
        if (text := self.text[:MOST_COLOURED]) == self._coloured:
            return
        self._coloured, column = text, 0
        lines: list[list[QTextLayout.FormatRange]] = [[]]
        for token, colour in coloured_tokens(text):
            for k, part in enumerate(token.split("\n")):
                if k:
                    lines.append([])
                    column = 0
                span = QTextLayout.FormatRange()
                span.start, span.length = column, len(part.encode("utf-16-le", "replace")) // 2
                span.format.setForeground(QColor(colour))
                lines[-1].append(span)
                column += span.length
        for number, spans in enumerate(lines[: self.blockCount()]):
            self.document().findBlockByNumber(number).layout().setFormats(spans)
        self.document().markContentsDirty(0, self.document().characterCount())

    def _restyle(self) -> None:
        self.setFont(code_font())
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(INDENT))
        self._coloured = ""
        self._place_numbers()
        self._colour()
        self.light(*self.lit)


def _next_indent(line: str) -> str:
    indent = line[: len(line) - len(line.lstrip())]
    unit = "\t" if "\t" in indent else INDENT
    if line.partition("#")[0].rstrip().endswith(":"):
        return indent + unit
    return indent.removesuffix(unit) if ENDS_A_BLOCK.match(line) else indent


def _saves(event: QKeyEvent) -> bool:
    return event.matches(QKeySequence.StandardKey.Save)


def _runs(event: QKeyEvent) -> bool:
    held = event.modifiers() & Qt.KeyboardModifier.ControlModifier
    return bool(held) and event.key() in (Key.Key_Return, Key.Key_Enter)
