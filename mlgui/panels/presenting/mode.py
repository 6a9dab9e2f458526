"""Decides what stands round the canvas in presenter mode, and on a deck's page."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QPoint, QSize, Signal
from PySide6.QtWidgets import QWidget

from mlgui.panels.centre import Centre
from mlgui.panels.commands import Command, Commands
from mlgui.panels.dock import Dock
from mlgui.panels.layouts import Arrangement, Enlarged, FullScreen, Layouts
from mlgui.panels.presenting.controls import ControlStrip
from mlgui.panels.presenting.headline import Headline
from mlgui.panels.presenting.pen import Pen
from mlgui.panels.widgets import Button, Text, row
from mlgui.theme import look

VIEWS = ("This step", "Inside", "Progress", "Points", "Model")
FULL_SCREEN = FullScreen()
WIDTH, TEXT_WIDTH = 345, 270  # of the column beside the canvas; of a page's own column
HINT = "Page Down and Page Up step, Space plays, X changes the view, Esc leaves."
ORDER = 10


class Slide(NamedTuple):
    """What is shown with the canvas."""

    views: tuple[str, ...] = VIEWS[:1]
    large: str = ""  # the view that has swapped places with the canvas
    controls: tuple[str, ...] | None = None  # None for the usual sliders
    title: str = ""  # for the headline
    text: Dock | None = None
    text_height: Callable[[int], int] | None = None  # that it would like, at a width
    text_alone: bool = False
    counter: str = ""


class PresenterMode(QObject):
    switching = Signal()  # the size of type is to change
    switched = Signal()

    def __init__(
        self, centre: Centre, dock_of: Callable[[str], Dock], layouts: Layouts, commands: Commands
    ) -> None:
        super().__init__(centre)
        self._centre, self._layouts, self._commands = centre, layouts, commands
        self._bench, self._dock_of = centre.bench, dock_of
        self.on = False
        self._page: Slide | None = None
        self._own = {1: Slide(), 2: Slide(())}  # by the number of sides: two need the whole width
        self._arrangement: Arrangement | None = None
        self.buttons: dict[str, Button] = {}
        self.pen = Pen(layouts.window, self.buttons.values())
        commands.add(self._rows(), ORDER)
        self._bench.runs.clients_changed.connect(self._on_sides)
        self._bench.runs.slow.connect(self._on_slow)
        self._bench.player.moved.connect(lambda: self.pen.set_blank(False))

    @cached_property
    def headline(self) -> Headline:
        headline = Headline(self._bench)
        self._centre.add_above(headline)
        return headline

    @cached_property
    def controls(self) -> ControlStrip:
        controls = ControlStrip(self._bench)
        self._centre.add_below(controls)
        return controls

    @cached_property
    def counter(self) -> Text:
        return Text(style="quiet", wrap=False)

    @cached_property
    def tools(self) -> QWidget:
        self.buttons["views"] = Button("Views", self._list_views, "view-dashboard-outline", "small")
        for id in ("hide future", "pointer", "pen", "wipe", "stop presenting"):
            self.buttons[id] = self._button_for(id)
        tools = QWidget()
        tools.setLayout(row(*self.buttons.values(), self.counter, spacing=3))
        self._centre.transport.add(tools)
        return tools

    @property
    def slide(self) -> Slide:
        return self._page or self._own[len(self._bench.clients)]

    def toggle(self) -> None:
        self.on, large = not self.on, self._layouts.enlarged
        self.pen.take("")
        if self.on and self._page is None and large is not None and large.objectName() in VIEWS:
            self._own[len(self._bench.clients)] = Slide((large.objectName(),), large.objectName())
        # The type is large only on the full screen, or it would stretch the window for good.
        if self.on:
            self._layouts.hold(FULL_SCREEN)
        self.switching.emit()
        if not self.on:
            self._layouts.release(FULL_SCREEN)
        self._arrange()
        self._centre.pane.say(HINT * (self.on and self._page is None), seconds=4)
        self.switched.emit()

    def show_page(self, page: Slide | None) -> None:
        """A page is laid out in the window too, not only in presenter mode."""
        if page is not None or self._page is not None:
            self._page = page
            self._arrange()

    def _change(self, views: tuple[str, ...]) -> None:
        enlarged = self._layouts.enlarged
        large = enlarged.objectName() if enlarged else ""
        slide = self.slide._replace(views=views, large=large * (large in views))
        if self._page is None:
            self._own[len(self._bench.clients)] = slide
        else:
            self._page = slide
        self._arrange()

    def _on_sides(self) -> None:
        if self.on and self._page is None:
            self._arrange()

    def _on_slow(self, news: str) -> None:
        if self.on:  # and so there is no status bar
            self._centre.pane.say(news, seconds=1)

    def _arrange(self) -> None:
        slide = self.slide if self.on or self._page else None
        with_run = slide is not None and not slide.text_alone
        old, self._arrangement = self._arrangement, self._arranged(slide) if slide else None
        self._layouts.exchange(old, self._arrangement)
        if slide and slide.text and slide.text_alone:
            self._layouts.hold(Enlarged(slide.text, alone=True))
        elif slide and slide.large in slide.views:
            self._layouts.hold(Enlarged(self._dock_of(slide.large)))
        self.headline.show_title(slide.title if slide and with_run else None)
        self.controls.show_controls(slide.controls if slide and with_run else ())
        self._centre.set_presented(slide is not None, with_run or slide is None)
        self._centre.transport.show_only_position(self.on)
        self.tools.setVisible(self.on)
        self.counter.say(slide.counter if slide else "")
        for id, button in self.buttons.items():
            button.setIconSize(QSize(17, 17) * look.scale)
            button.setVisible(with_run or id not in ("views", "hide future"))
        if slide is not None and with_run and self._layouts.canvas_on_show:
            self._centre.canvas.setFocus()  # a slider that had it would take a clicker's arrows
        self.pen.wipe()
        self._commands.refresh()

    def _arranged(self, slide: Slide) -> Arrangement:
        views = tuple(map(self._dock_of, slide.views))
        if slide.text is None or slide.text_height is None:
            return Arrangement(views, WIDTH)
        if len(views) > 1:
            return Arrangement(views, TEXT_WIDTH, left=(slide.text,))
        return Arrangement((slide.text, *views), WIDTH, first_height=slide.text_height)

    def _next_view(self) -> None:
        choices = [*((name,) for name in VIEWS), ()]
        place = choices.index(self.slide.views) if self.slide.views in choices else -1
        self._change(choices[(place + 1) % len(choices)])

    def _toggle_view(self, name: str) -> None:
        self._change(tuple(v for v in VIEWS if (v in self.slide.views) != (v == name)))

    def _list_views(self) -> None:
        menu, button = self._commands.menu("Present/Views"), self.buttons["views"]
        menu.popup(button.mapToGlobal(QPoint(0, -menu.sizeHint().height())))

    def _toggle_blank(self) -> None:
        self._bench.player.pause()
        self.pen.set_blank(not self.pen.blank)

    def _escape(self) -> None:
        if self.pen.blank:
            self.pen.set_blank(False)
        else:
            self.pen.take("") if self.pen.tool else self.toggle()

    def _button_for(self, id: str) -> Button:
        action, command = self._commands[id], self._commands.rows[id]
        button = Button(command.text, action.trigger, command.icon, "small")
        button.setToolTip(action.toolTip())
        button.setCheckable(action.isCheckable())
        button.setChecked(action.isChecked())
        action.toggled.connect(button.setChecked)
        return button

    def _rows(self) -> Iterator[Command]:
        player, pen = self._bench.player, self.pen
        row = partial(Command, menu="Present", anywhere=True)
        tool = partial(row, enabled=lambda: self.on)
        view = partial(Command, menu="Present/Views", enabled=lambda: self.on or bool(self._page))
        yield row(
            "present",
            text="Presenter mode",
            act=self.toggle,
            keys="F5 Shift+F5",  # a clicker's button sends either
            help="Full screen and large type. Page Up and Page Down step.",
            checked=lambda: self.on,
        )
        yield row(
            "stop presenting",
            text="Leave presenter mode",
            act=self._escape,
            keys="Esc",
            icon="fullscreen-exit",
            shown=lambda: self.on,
        )
        yield row(
            "hide future",
            text="Hide what is to come",
            act=lambda: player.set_future_hidden(not player.future_hidden),
            keys="Q",
            icon="eye-off-outline",
            help="Hides the run's length and the rest of its curve.",
            checked=lambda: player.future_hidden,
        )
        yield view("next view", text="Next view", act=self._next_view, keys="X")
        for name in VIEWS:
            yield view(
                f"view {name}",
                text=name,
                act=partial(self._toggle_view, name),
                checked=partial(lambda name: name in self.slide.views, name),
                apart=name == VIEWS[0],
            )
        for id, key, symbol, help in (
            ("pointer", "O", "circle-double", "A large dot follows the mouse."),
            ("pen", "D", "draw", "Draw on the screen. A right click takes a stroke back."),
        ):
            yield tool(
                id,
                text=id.capitalize(),
                act=partial(lambda id: pen.take("" if pen.tool == id else id), id),
                keys=key,
                icon=symbol,
                help=help,
                checked=partial(lambda id: pen.tool == id, id),
            )
        yield tool("wipe", text="Wipe the drawing", act=pen.wipe, keys="W", icon="eraser")
        yield tool("blank", text="Blank the screen", act=self._toggle_blank, keys="B .")
