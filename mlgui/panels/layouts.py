"""The one owner of the window's layout. A feature holds a layout for a while, then releases it.

Layouts lie over the user's own in order of rank. When one comes or goes, those above it are undone
and applied again, so no feature needs to know which others are there.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QToolBar, QWidget

from mlgui.panels import placing
from mlgui.panels.centre import Centre
from mlgui.panels.dock import Dock
from mlgui.theme import look

Area = Qt.DockWidgetArea
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly
WIDEST, NARROWER = 0.45, 0.3  # of the window: for a side panel, and for one that is not alone
Undo = Callable[[], None]


@dataclass(frozen=True, eq=False, kw_only=True)
class WindowLayout:
    """A change to the user's own layout. One of higher rank lies over those below."""

    rank: ClassVar[int]
    when: Literal["always", "windowed", "presenting"] = "always"


class FullScreen(WindowLayout):
    """The whole screen, with no bars."""

    rank = 0


@dataclass(frozen=True, eq=False)
class Arrangement(WindowLayout):
    """Only these docks, in a column on either side. Of several, the last one held counts."""

    rank = 1
    right: tuple[Dock, ...] = ()
    width: int = 0
    left: tuple[Dock, ...] = ()
    first_height: Callable[[int], int] | None = None  # of the first on the right, at a width


@dataclass(frozen=True, eq=False)
class SidePanel(WindowLayout):
    """The docks on one side make way: for `dock`, or else for the canvas."""

    rank = 2
    side: Qt.DockWidgetArea
    dock: QDockWidget | None = None  # once the user has moved it elsewhere, it displaces nothing
    width: int = 0
    spares: tuple[str, ...] = ()  # docks on that side that stay
    hides: tuple[str, ...] = ()  # docks elsewhere that go too
    beside_any_centre: bool = False


@dataclass(frozen=True, eq=False)
class Enlarged(WindowLayout):
    """A dock's panel and the canvas swap places, until the layout changes in any other way."""

    rank = 3
    dock: Dock
    alone: bool = False  # no dock is shown, and so no canvas


@dataclass(frozen=True, eq=False)
class CentreView(WindowLayout):
    """A widget in the place of the canvas and of the docks that describe its run."""

    rank = 4
    widget: QWidget
    close: Callable[[], None]  # asks the holder to release it


class Layouts(QObject):
    changed = Signal()
    resetting = Signal()

    def __init__(self, window: QMainWindow, centre: Centre, docks: Mapping[str, Dock]) -> None:
        super().__init__(window)
        self._window, self._centre, self._docks = window, centre, docks
        self._held: list[WindowLayout] = []
        self._applied: dict[WindowLayout, Undo] = {}
        self._covered: dict[WindowLayout, list[Dock]] = {}
        self._displaced: set[Dock] = set()
        self._sizes: dict[Dock, QSize] = {}  # from before any layout was held
        self._known: set[Dock] = set()
        window.setCentralWidget(centre)
        for dock in docks.values():
            self._listen_to(dock)

    @property
    def window(self) -> QMainWindow:
        return self._window

    @property
    def enlarged(self) -> Dock | None:
        return next((each.dock for each in self._applied if isinstance(each, Enlarged)), None)

    @property
    def presenting(self) -> bool:
        return any(isinstance(layout, FullScreen) for layout in self._held)

    @property
    def canvas_on_show(self) -> bool:
        return not any(isinstance(layout, CentreView) for layout in self._held)

    def holds(self, layout: WindowLayout) -> bool:
        return layout in self._held

    def applies(self, layout: WindowLayout) -> bool:
        return layout in self._applied

    def exchange(self, old: WindowLayout | None, new: WindowLayout | None) -> None:
        """In one move, so that the sizes in between are not taken for the user's own."""
        if new is not None and not self._held:
            self.hold(new)
        self._held = [layout for layout in self._held if layout not in (old, new)]
        self._held += [new] if new else []
        self._update()

    def toggle_enlarged(self, dock: Dock, alone: bool) -> None:
        back = self.enlarged is dock
        self._shrink()
        if not back and self.canvas_on_show:
            self.hold(Enlarged(dock, alone))

    def hold(self, layout: WindowLayout) -> None:
        if not self._held:
            if (pending := self._window.layout()) is not None:
                pending.activate()  # the docks may not yet be back from the last layout
            self._sizes = {dock: dock.size() for dock in self._docks.values()}
        if layout not in self._held:
            self._held.append(layout)
            self._update()

    def release(self, *layouts: WindowLayout) -> None:
        self._held = [layout for layout in self._held if layout not in layouts]
        self._update()

    def show_canvas(self) -> None:
        for layout in self._held:
            if isinstance(layout, CentreView):
                layout.close()

    def focus_centre(self) -> None:
        (self._window.centralWidget() or self._centre).setFocus()

    def reveal(self, name: str) -> None:
        self._docks[name].show()
        self._docks[name].raise_()

    def reset(self) -> None:
        """Puts the user's own docks back where they first were."""
        self.resetting.emit()
        self._shrink()
        self._undo_from(Arrangement.rank)
        placing.arrange(self._window, self._docks)
        self._update()

    def restore(self, settings: QSettings | None) -> None:
        placing.restore(self._window, self._docks, settings)

    def remember(self, settings: QSettings | None) -> None:
        """On closing. What is remembered is the user's own layout, with none held over it."""
        self._held = []
        self._undo_from(0)
        if settings is not None:
            placing.remember(self._window, settings)

    def _listen_to(self, dock: QDockWidget | None) -> None:
        if isinstance(dock, Dock) and dock not in self._known:
            self._known.add(dock)
            dock.enlarging.connect(lambda alone: self.toggle_enlarged(dock, alone))
            dock.closed.connect(lambda: self._shrink() if self.enlarged is dock else None)

    def _shrink(self) -> None:
        self.release(*(layout for layout in self._held if isinstance(layout, Enlarged)))

    def _update(self) -> None:
        mode = "presenting" if self.presenting else "windowed"
        wanted = [layout for layout in self._held if layout.when in ("always", mode)]
        outdone = [layout for layout in wanted if isinstance(layout, Arrangement)][:-1]
        wanted = [layout for layout in wanted if layout not in outdone]
        if set(wanted) != set(self._applied):
            over = [layout for layout in self._applied if isinstance(layout, Enlarged)]
            wanted, self._held = (
                [x for x in group if x not in over] for group in (wanted, self._held)
            )
        changing = set(wanted) ^ set(self._applied)
        if changing:
            self._undo_from(min(layout.rank for layout in changing) + 1)
        for layout in changing & set(self._applied):
            self._applied.pop(layout)()
        for layout in sorted(wanted, key=lambda layout: layout.rank):
            if layout not in self._applied:
                self._applied[layout] = self._apply(layout)
        if changing:
            self.changed.emit()

    def _undo_from(self, rank: int) -> None:
        for layout in sorted(self._applied, key=lambda layout: -layout.rank):
            if layout.rank >= rank:
                self._applied.pop(layout)()

    def _apply(self, layout: WindowLayout) -> Undo:
        if isinstance(layout, FullScreen):
            return self._full_screen()
        if isinstance(layout, Arrangement):
            return self._arrangement(layout)
        if isinstance(layout, Enlarged):
            return self._enlarged(layout)
        if isinstance(layout, SidePanel):
            return self._side_panel(layout)
        assert isinstance(layout, CentreView)
        return self._centre_view(layout)

    def _full_screen(self) -> Undo:
        window = self._window
        docks, state, size = window.saveState(), window.windowState(), window.size()
        bars = (
            window.menuBar(),
            window.statusBar(),
            *window.findChildren(QToolBar, options=CHILDREN),
        )
        for bar in bars:
            bar.hide()
        window.showFullScreen()

        def undo() -> None:
            for bar in bars:
                bar.show()
            window.setWindowState(state)
            window.restoreState(docks)
            placing.when_resized(window, size, lambda: self._restore_again(docks))

        return undo

    def _restore_again(self, docks: QByteArray) -> None:
        """The window left the full screen only after its docks were put back, and squeezed them."""
        if not self.presenting:
            self._undo_from(Arrangement.rank)
            self._window.restoreState(docks)
            self._update()

    def _arrangement(self, layout: Arrangement) -> Undo:
        window, state, shown = self._window, self._window.saveState(), layout.left + layout.right
        for dock in self._docks.values():
            dock.hide()
        for dock in shown:
            self._listen_to(dock)
        room = window.screen().size() if self.presenting else window.size()
        width = round(layout.width * max(look.scale, room.width() / 1100))
        first = layout.first_height and layout.first_height(width)
        placing.stack(window, Area.LeftDockWidgetArea, layout.left, QSize(width, room.height()))
        placing.stack(
            window, Area.RightDockWidgetArea, layout.right, QSize(width, room.height()), first
        )

        def undo() -> None:
            for dock in shown:
                dock.hide()
            window.restoreState(state)

        return undo

    def _enlarged(self, layout: Enlarged) -> Undo:
        window, centre, dock = self._window, self._centre, layout.dock
        state = window.saveState()
        dock.hold_canvas(centre.canvases)
        centre.show_large(dock.panel, dock.heading)
        dock.show()
        for other in window.findChildren(QDockWidget, options=CHILDREN) if layout.alone else ():
            other.hide()
        # Or Qt would pass the focus to some button, which Space would then press.
        (centre.canvas if centre.canvas.isVisible() else window).setFocus()

        def undo() -> None:
            dock.hold_canvas(None)
            centre.show_large(centre.canvases)
            window.restoreState(state)
            centre.canvas.setFocus()

        return undo

    def _side_panel(self, layout: SidePanel) -> Undo:
        window, own = self._window, layout.dock
        self._listen_to(own)
        if own is not None and window.dockWidgetArea(own) == Area.NoDockWidgetArea:
            window.addDockWidget(layout.side, own)

        def on_side(dock: QDockWidget) -> bool:
            return window.dockWidgetArea(dock) == layout.side and not dock.isFloating()

        beside = [d for d in self._docks.values() if on_side(d) and (own is None or on_side(own))]
        spared = {d for d in beside if d.objectName() in layout.spares and d.isVisible()}
        covered = [dock for dock in beside if dock.objectName() not in layout.spares]
        self._covered[layout] = covered = covered + [self._docks[name] for name in layout.hides]
        self._displaced |= {dock for dock in covered if not dock.isHidden()}
        for dock in covered:
            dock.hide()
        if own is not None:
            above = [dock for dock in spared if not dock.isHidden()]
            if above and on_side(own):
                window.splitDockWidget(above[-1], own, DOWN)
            own.show()
            room = window.screen().size().width() if self.presenting else window.width()
            others = sum(isinstance(other, SidePanel) for other in self._applied) + self.presenting
            widest = (WIDEST if spared or not others else NARROWER) * room
            width = min(layout.width * look.scale, max(widest, layout.width / 2))
            window.resizeDocks([*above, own], [round(width)] * (len(above) + 1), ACROSS)
            window.resizeDocks([*above, own], [window.height() // 2] * (len(above) + 1), DOWN)

        def undo() -> None:
            if own is not None:
                own.hide()
            del self._covered[layout]
            freed = self._displaced.difference(*self._covered.values())
            self._displaced -= freed
            for dock in freed:
                dock.show()
            squeezed = Area.BottomDockWidgetArea, Area.LeftDockWidgetArea
            moved = (
                spared | freed | {d for d in self._sizes if window.dockWidgetArea(d) in squeezed}
            )
            if sizes := {
                d: size for d, size in self._sizes.items() if d in moved and d.isVisible()
            }:
                window.resizeDocks(list(sizes), [size.width() for size in sizes.values()], ACROSS)
                window.resizeDocks(list(sizes), [size.height() for size in sizes.values()], DOWN)

        return undo

    def _centre_view(self, layout: CentreView) -> Undo:
        window, docks = self._window, self._window.saveState()
        sides = [other for other in self._applied if isinstance(other, SidePanel)]
        staying = [side.dock for side in sides if side.beside_any_centre]
        for dock in window.findChildren(QDockWidget, options=CHILDREN):
            if dock not in staying:
                dock.hide()
        self._put_in_centre(layout.widget)

        def undo() -> None:
            self._put_in_centre(self._centre)
            window.restoreState(docks)

        return undo

    def _put_in_centre(self, widget: QWidget) -> None:
        old = self._window.takeCentralWidget()
        assert old is not None
        old.setParent(self._window)
        old.hide()  # or, if it had only just been put in place, Qt would still show it
        self._window.setCentralWidget(widget)
        widget.show()
        widget.setFocus()
