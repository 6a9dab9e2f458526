"""Attaches decks to the window. A deck is being edited, or read, or has been put away."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Qt, Signal

from algorithms.core.errors import InputError
from algorithms.registry import find
from mlgui.decks import clicker
from mlgui.decks.deck import Page
from mlgui.decks.document import DeckDocument
from mlgui.decks.stage import Stage
from mlgui.panels.commands import Command, Commands
from mlgui.panels.dock import Dock
from mlgui.panels.layouts import Layouts, SidePanel
from mlgui.panels.presenting.controls import usual_controls
from mlgui.panels.presenting.mode import VIEWS, PresenterMode, Slide
from mlgui.panels.view_state import SceneView
from mlgui.session.typesetter import Typesetter

if TYPE_CHECKING:
    from mlgui.decks.bar import DeckBar
    from mlgui.decks.editor import DeckEditor
    from mlgui.decks.page_panel import PagePanel

Mode = Literal["away", "editing", "reading"]
WIDTH, ORDER = 400, 20


class Decks(QObject):
    entering = Signal()  # whatever else has borrowed the bench must give it back
    captured = Signal(object)  # a scene that has just become a page's
    picture_wanted = Signal()

    def __init__(
        self,
        view: SceneView,
        presenter: PresenterMode,
        layouts: Layouts,
        commands: Commands,
        typesetter: Typesetter,
    ) -> None:
        super().__init__(layouts)
        self._centre, self._bench, self._inside = view.centre, view.centre.bench, view.inside
        self._presenter, self._layouts, self._commands = presenter, layouts, commands
        self._typesetter = typesetter
        self.document, self.stage = DeckDocument(self), Stage(view)
        self.mode: Mode = "away"
        self._own_switch: bool | None = None  # whether the user had hidden the future
        self._instead: dict[str, Command] = {}
        commands.add(self._rows(), ORDER)
        self.document.changed.connect(self._on_deck)
        self.stage.lost.connect(self._on_lost)
        presenter.switched.connect(self._on_presenting)
        layouts.changed.connect(self._on_layout)

    @cached_property
    def editor(self) -> "DeckEditor":
        from mlgui.decks.editor import DeckEditor

        shared = self._bench, self.document, self.stage, self._commands, self._typesetter
        editor = DeckEditor(*shared, self.picture_wanted.emit)
        editor.chosen.connect(self.turn_to)
        return editor

    @cached_property
    def page_panel(self) -> "PagePanel":
        from mlgui.decks.page_panel import PagePanel

        return PagePanel(self._bench, self._typesetter)

    @cached_property
    def bar(self) -> "DeckBar":
        from mlgui.decks.bar import DeckBar

        bar = DeckBar(self.document, self._commands, self.turn_to)
        self._centre.add_on_top(bar)
        self._bench.edited.connect(lambda: bar.keep.setVisible(self.stage.changed))
        return bar

    @cached_property
    def _editor_layout(self) -> SidePanel:
        dock = Dock(self.editor, discreet=False)
        dock.closed.connect(partial(self.set_mode, "away"))
        return SidePanel(Qt.DockWidgetArea.RightDockWidgetArea, dock, WIDTH, when="windowed")

    @cached_property
    def _page_dock(self) -> Dock:
        dock = Dock(self.page_panel, headed=False)
        dock.setParent(self._layouts.window)
        return dock

    @property
    def on_page(self) -> bool:
        """Whether the window is laid out as the page says."""
        presented = self.mode == "editing" and self._presenter.on
        return bool(self.document.deck) and (self.mode == "reading" or presented)

    def set_mode(self, mode: Mode) -> None:
        if mode == self.mode == "away":
            return
        if self.mode == "away":
            self.entering.emit()
            self._layouts.show_canvas()
        self.mode = mode
        if mode == "editing":
            self._presenter.show_page(None)
            self._layouts.hold(self._editor_layout)
        else:
            self._layouts.release(self._editor_layout)
        if mode == "away":
            self.stage.leave()
        self._lay_out()
        if self.on_page and not self.stage.changed:
            self.turn_to(self.document.number)
        self._layouts.focus_centre()

    def turn_to(self, number: int) -> None:
        """Whatever was done on the page before is dropped."""
        from mlgui.course.lessons.prose import formulas_in, parse_prose

        document = self.document
        if not 0 <= number < len(document.deck):
            self._centre.tell("This is the first page." if number < 0 else "This is the last page.")
            return
        if self.stage.saved is not None:
            self.stage.saved = document.deck[number].saved  # or choosing it would show it too
        document.choose(number)
        self._lay_out()
        self.stage.show(document.deck[number])
        coming = [parse_prose(page.text, strict=False) for page in document.deck[number:][:3]]
        self._typesetter.want(self, [latex for prose in coming for latex in formulas_in(prose)])

    def _add_page(self) -> None:
        large, setup = self._layouts.enlarged, self._bench.setup
        name = large.objectName() if large and large.objectName() in VIEWS else ""
        saved = self.stage.capture()
        page = Page(
            saved,
            find(setup.algorithm).title,
            controls=usual_controls(setup),
            views=(name or VIEWS[0],) if name or len(self._bench.clients) == 1 else (),
            inside=self._inside.chosen,
            large=name,
            hide_future=self._bench.player.future_hidden,
        )
        was = self.stage.saved
        self.stage.saved = was and saved
        try:
            self.document.add(page)
        except InputError as error:
            self.stage.saved = was
            self._centre.warn(str(error))
            return
        self.captured.emit(saved)
        self.set_mode("editing")

    def _keep(self) -> None:
        page, saved, setup = self.document.page, self.stage.capture(), self._bench.setup
        assert page is not None
        self.stage.saved = self.stage.saved and saved
        controls = (
            page.controls if setup.algorithm == page.setup.algorithm else usual_controls(setup)
        )
        self.document.edit(saved=saved, controls=controls, inside=self._inside.chosen)
        self.captured.emit(saved)
        self.bar.keep.hide()
        self._centre.tell(f"Page {self.document.number + 1} now opens like this.")

    def _click(self, way: int) -> None:
        page = self.document.page
        assert page is not None
        if self._presenter.pen.blank:
            self._presenter.pen.set_blank(False)
        elif not (clicker.forward if way > 0 else clicker.back)(page, self._bench):
            self._turn(way)

    def _turn(self, way: int) -> None:
        self.turn_to(self.document.number + way)

    def _lay_out(self) -> None:
        page, player = self.document.page if self.on_page else None, self._bench.player
        self._presenter.show_page(self._slide(page) if page else None)
        self.bar.setVisible(page is not None and not self._presenter.on)
        self.bar.keep.setVisible(self.stage.changed)
        if page is not None:
            own = self._own_switch
            self._own_switch = player.future_hidden if own is None else own
            player.set_future_hidden(page.hide_future)
        elif self._own_switch is not None:
            player.set_future_hidden(self._own_switch)
            self._own_switch = None
        self._take_commands()

    def _slide(self, page: Page) -> Slide:
        worded = bool(page.text.strip() or page.picture or page.text_alone)
        self.page_panel.show_page(page)
        return Slide(
            tuple(name for name in VIEWS if name in page.views and not page.text_alone),
            page.large,
            page.controls,
            "" if worded else page.title,
            self._page_dock if worded else None,
            self.page_panel.height_at,
            page.text_alone,
            f"{self.document.number + 1} / {len(self.document.deck)}",
        )

    def _take_commands(self) -> None:
        """The keys that step and save are the deck's while it is on screen."""
        commands, acts = self._commands, dict[str, Callable[[], object]]()
        if self.on_page:
            acts = {"forward": partial(self._click, 1), "back": partial(self._click, -1)}
        if self.mode != "away" and self.document.deck:
            acts |= {"next page": partial(self._turn, 1), "previous page": partial(self._turn, -1)}
            acts["save"] = commands["save deck"].trigger
        for id in self._instead:
            commands.instead.pop(id, None)
        self._instead = {id: commands.rows[id]._replace(act=acts[id], enabled=None) for id in acts}
        commands.instead.update(self._instead)
        commands.refresh()

    def _on_deck(self) -> None:
        """After a removal or an undo, the scene on the bench may be no page's."""
        page, shown = self.document.page, self.stage.saved
        if page is None:
            self.stage.leave()
        elif shown is not None and shown is not page.saved:
            self.stage.show(page)
        if self.mode != "away":
            self._take_commands()

    def _on_lost(self) -> None:
        if self.on_page:
            self.set_mode("away")

    def _on_presenting(self) -> None:
        if self.mode != "away":
            self._lay_out()
            if self.on_page and self.stage.saved is None:
                self.turn_to(self.document.number)

    def _on_layout(self) -> None:
        if not self._layouts.canvas_on_show:
            self.set_mode("away")

    def _rows(self) -> Iterator[Command]:
        row = partial(Command, menu="Present")

        def has_pages() -> bool:
            return bool(self.document.deck)

        yield row(
            "add page",
            text="Add this scene as a page",
            act=self._add_page,
            keys="Ctrl+Shift+N",
            help="Build a deck to present or to hand out.",
            apart=True,
        )
        yield row(
            "keep page",
            text="Keep this scene on the page",
            act=self._keep,
            keys="Ctrl+Shift+K",
            help="The page will open with these points, settings and step.",
            enabled=lambda: self.mode != "away" and has_pages(),
        )
        yield row("edit deck", text="Edit the deck", act=partial(self.set_mode, "editing"))
        yield row(
            "read deck",
            text="Read the deck",
            act=partial(self.set_mode, "reading"),
            help="See its pages in the window.",
            enabled=has_pages,
        )
        yield row(
            "leave deck",
            text="Put the deck away",
            act=partial(self.set_mode, "away"),
            help="Your own scene comes back, and the deck waits in the Present menu.",
            enabled=lambda: self.mode != "away",
        )
