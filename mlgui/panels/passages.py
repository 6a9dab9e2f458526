"""Paragraphs with their lines of working, and tables of numbers."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.core.explanation import Passage
from algorithms.core.plain_text import plain
from algorithms.core.tables import Table
from algorithms.core.wording import unbroken
from mlgui.panels.widgets import Text, column
from mlgui.panels.working import WorkingView
from mlgui.session.typesetter import Typesetter
from mlgui.theme import Theme


class PassagesView(QWidget):
    """It takes no room while it has none."""

    changed = Signal()

    def __init__(self, typesetter: Typesetter, zoom: float = 0.9) -> None:
        super().__init__()
        self._typesetter, self._zoom = typesetter, zoom
        self._rows: list[tuple[Text, WorkingView]] = []
        self.passages: Sequence[Passage] = ()
        self._column = column(spacing=4)
        self.setLayout(self._column)
        self.hide()

    def text(self) -> str:
        """All of it, as it might be typed."""
        return "\n".join(
            line
            for text, working in self.passages
            for line in (text, *(plain(own.latex()) for own in working))
            if line
        )

    def show_passages(self, passages: Sequence[Passage]) -> None:
        self.passages = passages = [passage for passage in passages if any(passage)]
        while len(self._rows) < len(passages):
            text, working = Text(), WorkingView(self._typesetter)
            working.set_zoom(self._zoom, packed=True)
            working.changed.connect(self.changed)
            self._rows.append((text, working))
            self._column.addWidget(text)
            self._column.addWidget(working)
        for k, (text, working) in enumerate(self._rows):
            passage = passages[k] if k < len(passages) else Passage()
            text.say(unbroken(passage.text))
            working.show_working(passage.working)
            working.setVisible(bool(passage.working))
        self.setVisible(bool(passages))


def table_rows(table: Table) -> str:
    rows = [("th", table.headings)] * any(table.headings) + [("td", row) for row in table.rows]
    return "".join(
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for tag, row in rows
    )


def table_style(theme: Theme) -> str:
    """For Qt's text documents."""
    return (
        f"* {{ color: {theme.text} }} th, td {{ text-align: right; padding: 2px 7px; "
        f"white-space: nowrap; border-bottom: 1px solid {theme.border} }}"
    )


def titled_table(table: Table, pixels: int) -> str:
    style = f"border-collapse: collapse; font-size: {pixels}px"
    grid = f'<table style="{style}">{table_rows(table)}</table>' * bool(table.rows)
    return f"<i>{escape(table.caption)}</i>{grid}"
