"""The toolbar: modes, tools, classes and history on the left, the larger features on the right."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from mlgui.app.class_bar import ClassBar
from mlgui.app.menus import MODES
from mlgui.canvas.tools import TOOLS
from mlgui.panels.commands import Commands
from mlgui.panels.widgets import keep_keys

Style = Qt.ToolButtonStyle


class Toolbar(QToolBar):
    def __init__(self, commands: Commands, classes: ClassBar) -> None:
        super().__init__("Toolbar")
        self.setObjectName("Toolbar")
        self._classes = classes
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.toggleViewAction().setVisible(False)
        for task in MODES:
            self.add(commands[task], Style.ToolButtonTextOnly)
        self.addSeparator()
        self._worded: list[QToolButton] = []  # those that can do without their words
        for id in TOOLS:
            self.add(commands[id])
        self.addSeparator()
        self._for_classes = [self.addWidget(classes), self.addSeparator()]
        for id in ("undo", "redo", "snap", "fit", "clear"):
            self.add(commands[id], Style.ToolButtonIconOnly)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        for action in commands.featured():
            self.add(action)
        classes.rearranged.connect(self._show_classes)
        self._show_classes()

    def add(self, action: QAction, style: Style = Style.ToolButtonTextBesideIcon) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setToolButtonStyle(style)
        button.setAccessibleName(action.text())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        keep_keys(button, Qt.Key.Key_Space)
        if style == Style.ToolButtonTextBesideIcon:
            self._worded.append(button)
        return button

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.isVisible():
            self._fit()

    def _show_classes(self) -> None:
        for action in self._for_classes:
            action.setVisible(self._classes.needed)
        if self.isVisible():
            self._fit()

    def _fit(self) -> None:
        """In a narrow window the tools give up their words, the rarer first, then the features."""
        for button in self._worded:
            button.setToolButtonStyle(Style.ToolButtonTextBesideIcon)
        for button in (*reversed(self._worded[: len(TOOLS)]), *self._worded[len(TOOLS) :]):
            if self.sizeHint().width() > self.width():
                button.setToolButtonStyle(Style.ToolButtonIconOnly)
