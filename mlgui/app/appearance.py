"""The theme, reduced motion and presenter mode."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDockWidget

from mlgui.app.commands import Command
from mlgui.theme import DARK, LIGHT, look

if TYPE_CHECKING:
    from mlgui.app.window import Window

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
HALL_SCALE = 1.6  # on a screen 900 pixels high


class Appearance(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        # With no settings the window is being drawn to a file, which should not vary by desktop.
        self.theme = self._recall("theme", "system" if window.settings else "light")
        self.theme = self.theme if self.theme in THEMES else "system"
        self._set_motion(self._recall("reduce_motion", "false") != "true")
        self._before: tuple[QByteArray, Qt.WindowState] | None = None

        rows = [
            Command(
                f"theme {name}",
                "View/Theme",
                title,
                partial(self.set_theme, name),
                checked=partial(lambda name: self.theme == name, name),
                group="theme",
            )
            for name, title in THEMES.items()
        ]
        window.commands.menu("View").addSeparator()
        window.commands.add(
            [
                *rows,
                Command(
                    "reduce motion",
                    "View",
                    "Reduce motion",
                    self._toggle_motion,
                    help="Pictures jump instead of gliding, and panels instead of sliding.",
                    checked=lambda: not window.centre.gliding,
                ),
                Command(
                    "present",
                    "View",
                    "Presenter mode",
                    self.toggle_presenting,
                    "F5",
                    help="Full screen and large type. Page Up and Page Down step.",
                    checked=lambda: self.presenting,
                ),
                Command(
                    "stop presenting",
                    "View",
                    "Leave presenter mode",
                    self.toggle_presenting,
                    "Esc",
                    shown=lambda: self.presenting,
                ),
            ]
        )
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def presenting(self) -> bool:
        return self._before is not None

    def set_theme(self, name: str) -> None:
        self.theme = name
        self._remember("theme", name)
        self._apply()

    def toggle_presenting(self) -> None:
        """Practice stays open, so that a hall can be asked for the next step."""
        practice = self._window.practice
        practising = practice.is_open and self._window.labs.lab is None
        if practising:
            practice.close()
        with self._window.labs.aside():
            self._toggle_presenting()
        if practising:
            practice.open()

    def _toggle_presenting(self) -> None:
        window, before = self._window, self._before
        self._before = None if before else (window.saveState(), window.windowState())
        for bar in (window.menuBar(), window.toolbar, window.status):
            bar.setVisible(before is not None)
        window.centre.transport.show_only_position(before is None)
        step = window.docks["This step"]
        self._apply()
        if before is not None:
            window.setWindowState(before[1])
            window.restoreState(before[0])
            return
        shown = step.isVisible() or window.centre.isVisible()
        for dock in window.findChildren(QDockWidget):
            dock.setVisible(dock is step and shown)
        step.setFloating(False)
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, step)
        window.showFullScreen()
        window.resizeDocks([step], [round(345 * look.scale)], Qt.Orientation.Horizontal)
        window.centre.pane.say("Page Down and Page Up step, Space plays, Esc leaves.", seconds=4)

    def _apply(self) -> None:
        dark_desktop = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.theme == "dark" or (self.theme == "system" and dark_desktop)
        scale = max(1.3, HALL_SCALE * self._window.screen().size().height() / 900)
        look.apply(DARK if dark else LIGHT, round(scale, 1) if self.presenting else 1.0)

    def _toggle_motion(self) -> None:
        gliding = self._window.centre.gliding
        self._set_motion(not gliding)
        self._remember("reduce_motion", "true" if gliding else "false")

    def _set_motion(self, on: bool) -> None:
        self._window.centre.set_gliding(on)
        self._window.setAnimated(on)
        QApplication.setEffectEnabled(Qt.UIEffect.UI_General, on)  # of menus, lists and tooltips

    def _recall(self, name: str, default: str) -> str:
        settings = self._window.settings
        return str(settings.value(f"view/{name}", default)) if settings else default

    def _remember(self, name: str, value: str) -> None:
        if self._window.settings is not None:
            self._window.settings.setValue(f"view/{name}", value)
