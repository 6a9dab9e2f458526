"""A dock with a plain heading, and the base of the panels that follow the run."""

from functools import cached_property, partial

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QEnterEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QDockWidget, QFrame, QWidget

from mlgui.panels.widgets import Button, Text, keep_room, row
from mlgui.session.throttle import Throttle
from mlgui.session.workbench import Workbench
from mlgui.theme import look

ICON = QSize(14, 14)


class Panel(QFrame):
    """`refresh` runs when there is news, but only while visible, and less often at speed."""

    title = ""
    throttle_interval = 180  # ms
    worth_enlarging = False  # if so, the buttons that do it are always on show

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(self.title)
        self.setMinimumSize(170, 70)
        self.bench = bench
        self.heading_extra: QWidget | None = None  # goes beside the dock's title
        self._throttle = Throttle(self.refresh, bench.player, self.throttle_interval, self)

    def refresh(self) -> None:
        raise NotImplementedError

    def stale(self) -> None:
        if self.isVisible():
            self._throttle.ask()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


class Dock(QDockWidget):
    closed = Signal()
    enlarging = Signal(bool)  # asked to take the canvas's place, alone or not, or to give it back

    def __init__(self, panel: Panel, discreet: bool = True, headed: bool = True) -> None:
        """While a `discreet` one is docked, its buttons show only under the pointer."""
        super().__init__(panel.title)
        self.panel, self.discreet = panel, discreet
        self._seen = self._large = False
        self.setObjectName(panel.title)
        self.setWidget(panel)
        self.buttons = [
            Button(f"Float or dock {panel.title}", self.toggle_floating, "dock-window", "small"),
            Button(f"Close {panel.title}", self.close, "close", "small"),
        ]
        swap, enlarge = partial(self.enlarging.emit, False), partial(self.enlarging.emit, True)
        self.swap = Button(f"Swap {panel.title} with the canvas", swap, "swap-horizontal", "small")
        self.enlarge = Button(f"Enlarge {panel.title}", enlarge, "arrow-expand", "small")
        self.put_back = Button(f"Put {panel.title} back", swap, "arrow-collapse", "small")
        self.heading = _heading(
            panel.title, panel.heading_extra, self.swap, self.enlarge, *self.buttons, self.put_back
        )
        for button in (self.swap, self.enlarge, *self.buttons):
            keep_room(button)
        self.put_back.hide()
        if not headed:
            self.heading.setParent(self)
            self.heading.hide()
            self.heading = QWidget()
            self.heading.setLayout(row())
        self.setTitleBarWidget(self.heading)
        self.topLevelChanged.connect(lambda: self._show_buttons(False))
        look.changed.connect(self._restyle)

    @cached_property
    def _canvas_heading(self) -> QWidget:
        back = partial(self.enlarging.emit, False)
        return _heading("Canvas", None, Button("Swap back", back, "swap-horizontal", "small"))

    def hold_canvas(self, canvas: QWidget | None) -> None:
        """While it holds the canvas, its own heading and panel are in the canvas's place."""
        self._large = canvas is not None
        heading = self._canvas_heading if self._large else self.heading
        self.setTitleBarWidget(heading)
        self.setWidget(canvas or self.panel)
        for widget in (heading, canvas or self.panel):
            widget.show()
        self.put_back.setVisible(self._large)
        self._show_buttons(False)

    def toggle_floating(self) -> None:
        self.setFloating(not self.isFloating())
        self.show()
        if self.isFloating() and (window := self.parentWidget()):
            # Left where it was, it would seem still docked, and hide whatever took its place.
            self.move(self.pos() + (window.geometry().center() - self.geometry().center()) / 3)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._show_buttons(True)

    def leaveEvent(self, event: QEvent) -> None:
        self._show_buttons(False)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_buttons(False)
        if self.isFloating() and not self._seen:
            QTimer.singleShot(0, self, self._come_forward)
        self._seen = True

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isFloating():
            with QPainter(self) as painter:
                painter.setPen(look.theme.quiet)
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _come_forward(self) -> None:
        """Restored afloat, it appears before its window does, and would stay behind it."""
        if self.isVisible() and (window := self.parentWidget()):
            self.hide()
            self.show()
            window.activateWindow()

    def _restyle(self) -> None:
        for button in (self.swap, self.enlarge, self.put_back, *self.buttons):
            button.setIconSize(ICON * look.scale)

    def _show_buttons(self, pointed_at: bool) -> None:
        for button in self.buttons:
            button.setVisible(
                (pointed_at or self.isFloating() or not self.discreet) and not self._large
            )
        for button in (self.swap, self.enlarge):
            button.setVisible((pointed_at or self.panel.worth_enlarging) and not self._large)


def _heading(title: str, extra: QWidget | None, *buttons: Button) -> QWidget:
    layout = row(Text(title, "heading", wrap=False), spacing=0)
    if extra is not None:
        layout.addSpacing(8)
        layout.addWidget(extra, 100)
        layout.addSpacing(2)
    layout.addStretch(1)
    for button in buttons:
        button.setIconSize(ICON * look.scale)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the View menu does this by keyboard
        layout.addWidget(button)
    layout.setContentsMargins(9, 1, 2, 3)
    layout.addStrut(24)
    bar = QWidget()
    bar.setLayout(layout)
    return bar
