"""The Reference window: a search box, and the entries that it finds."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from algorithms.core.explanation import Working
from mlgui.course import reference
from mlgui.course.reference import Entry
from mlgui.panels.widgets import Chooser, Text, column, describe, row, scrolling
from mlgui.panels.working import WorkingView
from mlgui.session.typesetter import Typesetter
from mlgui.theme import look

PAUSE_MS = 150  # after a key, before searching
NOTHING = "Nothing is found. Try fewer words, or a letter's name, such as lambda."


class EntryView(QWidget):
    def __init__(self, entry: Entry, typesetter: Typesetter) -> None:
        super().__init__()
        title, words = Text(entry.title, "heading"), Text(entry.words)
        group = Text(entry.group, "small", wrap=False)
        inline = entry.section == reference.SYMBOLS
        heading = row(title, *[words] * inline, group, spacing=10)
        heading.setStretch(inline, 1)
        title.setWordWrap(not inline)
        layout = column(heading, *[words] * (not inline), spacing=3)
        if entry.formulas:
            layout.addWidget(view := WorkingView(typesetter))
            view.show_working([Working("", latex, relation="") for latex in entry.formulas])
        self.setLayout(layout)


class ReferenceDialog(QDialog):
    def __init__(self, typesetter: Typesetter, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Reference")
        self._typesetter = typesetter
        self.shown: Sequence[Entry] = ()
        self._views: dict[Entry, EntryView] = {}
        self.box, self.note = QLineEdit(), Text(style="quiet")
        self.box.setPlaceholderText("Search, as in hinge, lambda or a")
        self.box.setMaxLength(100)
        describe(self.box, "Search the reference")
        self.sections = Chooser("Section", lambda _: self.search())
        self.sections.offer({"": "Everything", **{name: name for name in reference.SECTIONS}}, "")
        self.sections.setMinimumContentsLength(13)
        self._soon = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._soon.timeout.connect(self.search)
        self.box.textEdited.connect(lambda: self._soon.start())
        self._list = column(spacing=10)
        self._area = scrolling(column(self.note, self._list, None, margin=4), "What was found")
        self.setLayout(column(row(self.box, self.sections), self._area, margin=10))
        self.resize(round(560 * look.scale), round(520 * look.scale))

    def search(self) -> None:
        section = ("", *reference.SECTIONS)[self.sections.currentIndex()]
        found = reference.search(self.box.text(), section)
        self._show(found, "" if found else NOTHING)

    def explain(self, entries: Sequence[Entry]) -> None:
        self.box.clear()
        self.sections.setCurrentIndex(0)
        self._show(entries, "The symbols in this step. Search for anything else.")

    def _show(self, entries: Sequence[Entry], note: str) -> None:
        for entry in self.shown:
            self._list.removeWidget(self._views[entry])
            self._views[entry].hide()
        for entry in entries:
            if entry not in self._views:
                self._views[entry] = EntryView(entry, self._typesetter)
            self._list.addWidget(self._views[entry])
            self._views[entry].show()
        self.shown = entries
        self.note.say(note)
        self._area.verticalScrollBar().setValue(0)
