"""The Deck panel: the list of pages, and the forms for the one chosen."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QTabWidget, QWidget

from mlgui.decks.deck import numbered_titles
from mlgui.decks.document import DeckDocument
from mlgui.decks.page_form import ShowsForm, TextForm
from mlgui.decks.stage import Stage
from mlgui.panels.commands import Commands
from mlgui.panels.dock import Panel
from mlgui.panels.widgets import Button, ElidedLabel, Text, column, describe, row
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench

EMPTY = (
    "Set up the points, the algorithm and the step as a class should first see them. Then add "
    "the scene as a page."
)
NOT_KEPT = "Your changes go when you leave the page."


def command_link(commands: Commands, id: str, text: str) -> Button:
    button = Button(text, commands[id].trigger, style="link")
    button.setToolTip(commands[id].toolTip())
    return button


class DeckEditor(Panel):
    title = "Deck"
    chosen = Signal(int)  # a page, by the user

    def __init__(
        self,
        bench: Workbench,
        document: DeckDocument,
        stage: Stage,
        commands: Commands,
        typesetter: Typesetter,
        choose_picture: Callable[[], object],
    ) -> None:
        super().__init__(bench)
        self._document, self._stage = document, stage
        self.setMinimumWidth(300)
        self.name = self.heading_extra = ElidedLabel()
        self.add = QPushButton("Add this scene as a page")
        self.add.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.add.clicked.connect(commands["add page"].trigger)
        self.empty = Text(EMPTY, "quiet")
        self.pages = QListWidget()
        self.pages.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still plays
        self.pages.setFixedHeight(7 * self.fontMetrics().height())
        describe(self.pages, "Pages", "Click a page to see its scene. Drag it to another place.")

        def move(by: int) -> Callable[[], None]:
            return lambda: document.move(document.number, document.number + by)

        self.up = Button("Move the page up", move(-1), "arrow-up", "small")
        self.down = Button("Move the page down", move(1), "arrow-down", "small")
        self.remove = Button("Remove the page", document.remove, "trash-can-outline", "small")
        self.undo = Button("Undo the last change to the deck", document.undo, "undo", "small")
        self.read = command_link(commands, "read deck", "Read")
        self.present = command_link(commands, "present", "Present")
        self.save = command_link(commands, "save deck", "Save")
        self.keep = command_link(commands, "keep page", "Keep")
        self.note = Text(style="small")
        self.text, self.shows = TextForm(document, typesetter, choose_picture), ShowsForm(document)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("The page's forms")
        self.tabs.addTab(self.text, "Text")
        self.tabs.addTab(self.shows, "What it shows")
        keeping = row(self.note, self.keep)
        keeping.setStretch(0, 1)
        tools = column(self.up, self.down, self.remove, self.undo, None, spacing=2)
        self.body = QWidget()
        self.body.setLayout(column(keeping, self.tabs))
        top = row(self.add, None, self.read, self.present, self.save, spacing=8)
        layout = column(
            top, row(self.pages, tools, spacing=3), self.empty, self.body, None, margin=8
        )
        layout.setStretchFactor(self.body, 1000)
        self.setLayout(layout)

        self.pages.currentRowChanged.connect(self._on_row)
        self.pages.itemClicked.connect(self._on_click)
        self.pages.model().rowsMoved.connect(self._on_drop)
        document.changed.connect(self.refresh)
        for signal in (bench.framed, bench.changed):
            signal.connect(self._show_scene)

    def refresh(self) -> None:
        document, page = self._document, self._document.page
        self.name.say(document.name + "*" * document.modified)
        titles = numbered_titles(document.deck)
        with QSignalBlocker(self.pages):
            while self.pages.count() > len(titles):
                self.pages.takeItem(len(titles))
            for k, title in enumerate(titles):
                (self.pages.item(k) or QListWidgetItem(self.pages)).setText(title)
            self.pages.setCurrentRow(document.number)
        self.up.setEnabled(document.number > 0)
        self.down.setEnabled(document.number < len(titles) - 1)
        self.undo.setEnabled(bool(document.past))
        for button in (self.remove, self.read, self.present, self.save):
            button.setEnabled(page is not None)
        self.empty.setVisible(page is None)
        self.body.setVisible(page is not None)
        if page is not None:
            self.text.show_page(page)
            self.shows.show_page(page)
            self._show_scene()

    def _show_scene(self) -> None:
        page, bench = self._document.page, self.bench
        if page is None or not self.isVisible():
            return
        same = self._stage.saved is not None or bench.scene is page.saved.scene
        if self._stage.changed:
            self.note.say(NOT_KEPT)
        elif not same:
            self.note.say("The scene on screen is yours, not this page's.")
        else:
            self.note.say(f"The page opens at step {page.saved.step:,}.")
        self.keep.setText("Keep them" if self._stage.changed else "Use what is on screen")
        alike = bench.frame and bench.setup.algorithm == page.setup.algorithm
        self.shows.offer_insides(page, bench.frame.insides if bench.frame and alike else ())

    def _on_row(self, number: int) -> None:
        if number >= 0 and number != self._document.number:
            self.chosen.emit(number)

    def _on_click(self) -> None:
        if self._stage.saved is None:
            self.chosen.emit(self.pages.currentRow())

    def _on_drop(self, _: QModelIndex, old: int, __: int, ___: QModelIndex, before: int) -> None:
        new = before - (before > old)
        QTimer.singleShot(0, self, lambda: self._document.move(old, new))
