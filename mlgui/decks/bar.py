"""The strip over the canvas while a deck is read in the window."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from mlgui.decks.deck import numbered_titles
from mlgui.decks.document import DeckDocument
from mlgui.decks.editor import command_link
from mlgui.panels.commands import Commands
from mlgui.panels.widgets import Button, Chooser, row


class DeckBar(QWidget):
    def __init__(
        self, document: DeckDocument, commands: Commands, turn_to: Callable[[int], object]
    ) -> None:
        super().__init__()
        self._document = document
        self.back = Button(
            "‹ Back", lambda: turn_to(document.number - 1), help="The page before (Ctrl+PgUp)"
        )
        self.next = Button(
            "Next ›", lambda: turn_to(document.number + 1), help="The next page (Ctrl+PgDown)"
        )
        self.pages = Chooser("Page", turn_to)
        self.pages.setMinimumContentsLength(18)
        self.keep = command_link(commands, "keep page", "Keep my changes")
        self.edit = command_link(commands, "edit deck", "Edit")
        self.present = command_link(commands, "present", "Present")
        self.leave = command_link(commands, "leave deck", "Close")
        links = row(self.keep, self.edit, self.present, self.leave, spacing=14, margin=4)
        self.setLayout(row(self.back, self.pages, self.next, None, links))
        document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        number, titles = self._document.number, numbered_titles(self._document.deck)
        self.pages.offer(dict(enumerate(titles)), number)
        self.back.setEnabled(number > 0)
        self.next.setEnabled(number < len(titles) - 1)
