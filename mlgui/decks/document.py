"""The deck that is open, the page that is chosen, and the edits that can be undone."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from algorithms.core.errors import InputError
from mlgui.decks.deck import MOST_PAGES, Deck, Page

MOST_UNDONE = 200


class DeckDocument(QObject):
    changed = Signal()  # the deck, its name, or the page chosen

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.deck: Deck = ()
        self.safe: Deck | None = ()  # as it was opened or last saved
        self.name = "Untitled"
        self.number = 0  # of the page, from 0
        self.past: list[tuple[Deck, int]] = []
        self._typing: object = None  # a run of changes to one field is one undo

    @property
    def page(self) -> Page | None:
        return self.deck[self.number] if self.deck else None

    @property
    def modified(self) -> bool:
        return self.deck != self.safe

    def open(self, deck: Deck, name: str, safe: bool = True) -> None:
        self.deck, self.safe, self.name = deck, deck if safe else None, name
        self.number, self.past, self._typing = 0, [], None
        self.changed.emit()

    def saved(self, deck: Deck, name: str) -> None:
        self.safe, self.name = deck, name
        self.changed.emit()

    def choose(self, number: int) -> None:
        self.number, self._typing = number, None
        self.changed.emit()

    def add(self, page: Page) -> None:
        """After the page chosen."""
        if len(self.deck) >= MOST_PAGES:
            raise InputError(f"A deck has {MOST_PAGES} pages at most. Start another for the rest.")
        place = min(self.number + 1, len(self.deck))
        self._commit((*self.deck[:place], page, *self.deck[place:]), place)

    def remove(self) -> None:
        deck = self.deck[: self.number] + self.deck[self.number + 1 :]
        self._commit(deck, max(min(self.number, len(deck) - 1), 0))

    def move(self, old: int, new: int) -> None:
        if 0 <= new < len(self.deck):
            pages = list(self.deck)
            pages.insert(new, pages.pop(old))
            self._commit(tuple(pages), new)

    def edit(self, **changes: Any) -> None:
        """Of the page chosen."""
        pages = list(self.deck)
        pages[self.number] = replace(pages[self.number], **changes)
        typed = changes.keys() if changes.keys() <= {"title", "text", "steps"} else None
        self._commit(tuple(pages), self.number, typed)

    def undo(self) -> None:
        if self.past:
            self.deck, number = self.past.pop()
            self.choose(number)

    def _commit(self, deck: Deck, number: int, typing: object = None) -> None:
        if deck == self.deck:
            return
        if typing is None or typing != self._typing:
            self.past = [*self.past[1 - MOST_UNDONE :], (self.deck, self.number)]
        self.deck, self.number, self._typing = deck, number, typing
        self.changed.emit()
