"""Getting about by keyboard: Tab in reading order, F6 from panel to panel, and a ring to follow."""

from collections.abc import Iterable, Iterator
from functools import cmp_to_key, partial
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QDockWidget,
    QFrame,
    QMainWindow,
    QScrollArea,
    QSplitter,
    QToolBar,
    QWidget,
)

from mlgui.panels.centre import Centre
from mlgui.panels.commands import Command, Commands

Area, Policy, Type = Qt.DockWidgetArea, Qt.FocusPolicy, QEvent.Type
BY_KEYBOARD = Qt.WidgetAttribute.WA_KeyboardFocusChange  # on a window, if Tab last moved the focus
CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly
W = TypeVar("W", bound=QWidget)
ENTERS = Qt.Key.Key_Return, Qt.Key.Key_Enter
TABS = Qt.Key.Key_Tab, Qt.Key.Key_Backtab


class FocusRing(QFrame):
    """Lies round a widget until that loses the focus, or the mouse takes over."""

    def __init__(self, target: QWidget) -> None:
        chain = _way_to_room(target)
        super().__init__(chain[-1])
        self._target = target
        self.setObjectName("ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for watched in filter(None, (*chain, target.window().windowHandle())):
            watched.installEventFilter(self)
        target.destroyed.connect(self.close)
        self._surround()
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        left = watched is self._target and _moves_on(event)
        if left or event.type() == Type.MouseButtonPress:
            self.close()
        elif event.type() in (Type.Move, Type.Resize) and not self.isHidden():
            self._surround()
        return False

    def _surround(self) -> None:
        if host := self.parentWidget():
            self.setGeometry(_round(self._target, host) & host.rect())


def _round(target: QWidget, host: QWidget) -> QRect:
    return target.rect().translated(target.mapTo(host, QPoint())).adjusted(-3, -2, 3, 2)


def _way_to_room(target: QWidget) -> list[QWidget]:
    """The widget and its ancestors, up to the first in which a ring would not be cut off."""
    chain = [target]
    while not (last := chain[-1]).isWindow() and not last.rect().contains(_round(target, last)):
        above = last.parentWidget()
        # A splitter would take the ring for a pane, and outside a scrolling page it would stray.
        if above is None or isinstance(above, QSplitter | QAbstractScrollArea):
            break
        chain.append(above)
    return chain


class Focus(QObject):
    def __init__(self, window: QMainWindow, centre: Centre, commands: Commands) -> None:
        super().__init__(window)
        self._window, self._centre = window, centre
        self._left: QWidget | None = None  # the control that last gave the focus up to nothing
        row = partial(Command, menu="View/Panels", anywhere=True)
        onward = row(
            "next panel", text="Next panel", act=lambda: self._hop(1), keys="F6", apart=True
        )
        back = row("last panel", text="Previous panel", act=lambda: self._hop(-1), keys="Shift+F6")
        commands.add([onward, back], order=30)
        window.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._on_move)
        # macOS would stop only at text fields and lists, unless its keyboard navigation is on.
        app.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Panels and forms come and go, so the order is worked out when Tab is pressed."""
        if event.type() not in (Type.ShortcutOverride, Type.KeyPress):
            return False
        assert isinstance(event, QKeyEvent)
        window, adrift = self._window, QApplication.focusWidget() is None
        if event.key() in TABS and event.type() == Type.ShortcutOverride:
            order = [stop for part in self._parts() if not part.isWindow() for stop in stops(part)]
            for before, after in pairwise(order):
                QWidget.setTabOrder(before, after)
        elif event.key() in TABS and adrift and self._left and self._left in stops(window):
            self._left.setFocus()  # so that Tab goes on from a field that was left with Enter
        elif event.type() == Type.KeyPress and adrift and self._centre.isVisible():
            leaving = event.key() in ENTERS  # the very key that has just left a field
            taken = not leaving and self._centre.pane.keys.handle(event)
            if taken:
                self._centre.canvas.setFocus()
            return taken
        return False

    def _parts(self) -> list[QWidget]:
        """The toolbar, then the panels and the centre from left to right, then any afloat."""
        window = self._window
        docks = _in_reading_order(window.findChildren(QDockWidget, options=CHILDREN))

        def on(area: Qt.DockWidgetArea) -> list[QWidget]:
            return [d for d in docks if window.dockWidgetArea(d) == area and not d.isFloating()]

        return [
            *(
                *window.findChildren(QToolBar, options=CHILDREN),
                *on(Area.TopDockWidgetArea),
                *on(Area.LeftDockWidgetArea),
            ),
            *(window.centralWidget() or self._centre, *on(Area.BottomDockWidgetArea)),
            *on(Area.RightDockWidgetArea),
            *(window.statusBar(), *(dock for dock in docks if dock.isFloating())),
        ]

    def _hop(self, way: int) -> None:
        now = QApplication.focusWidget() or self._centre.canvas
        parts = [part for part in self._parts() if any(stops(part))]
        if parts:
            here = next((k for k, part in enumerate(parts) if part.isAncestorOf(now)), 0)
            first = next(stops(parts[(here + way) % len(parts)]))
            first.activateWindow()
            first.setFocus(Qt.FocusReason.TabFocusReason)
            FocusRing(first)

    def _on_move(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is None:
            self._left = old
        elif new.window().testAttribute(BY_KEYBOARD):
            FocusRing(new)


def _moves_on(event: QEvent) -> bool:
    """A menu only borrows the focus."""
    to_a_menu = isinstance(event, QFocusEvent) and event.reason() == Qt.FocusReason.PopupFocusReason
    return event.type() == Type.FocusOut and not to_a_menu


def stops(widget: QWidget) -> Iterator[QWidget]:
    """Where Tab stops within a widget, in reading order."""
    if not widget.isVisible() or not widget.isEnabled():
        return
    if isinstance(widget, QScrollArea):
        inside = list(stops(widget.viewport()))
        # A page of text, or one with no control to lead the way down, is scrolled with the arrows.
        read = widget.property("prose") or not inside
        scrolled = read and widget.verticalScrollBar().maximum() > 0
        needed = scrolled or widget.property("takes_keys")
        widget.setFocusPolicy(Policy.TabFocus if needed else Policy.NoFocus)
        if needed and not widget.accessibleName():
            widget.setAccessibleName("Scrolling page")
        yield from [widget, *inside] if needed else inside
        return
    if widget.focusPolicy() & Policy.TabFocus and widget.focusProxy() is None:
        yield widget
    if not isinstance(widget, QAbstractScrollArea):
        for child in _in_reading_order(widget.findChildren(QWidget, options=CHILDREN)):
            yield from () if child.isWindow() else stops(child)


def _in_reading_order(widgets: Iterable[W]) -> list[W]:
    def compare(a: QWidget, b: QWidget) -> int:
        one, other = a.geometry(), b.geometry()
        level = one.top() < other.bottom() and other.top() < one.bottom()
        return one.left() - other.left() if level else one.top() - other.top()

    return sorted((widget for widget in widgets if widget.isVisible()), key=cmp_to_key(compare))
