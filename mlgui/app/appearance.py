"""The theme, reduced motion, and the size of type."""

from functools import partial

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from mlgui.panels.centre import Centre
from mlgui.panels.commands import Command, Commands
from mlgui.panels.presenting.mode import PresenterMode
from mlgui.theme import DARK, LIGHT, look

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
HALL_SCALE = 1.6  # on a screen 900 pixels high
ORDER = 40


class Appearance(QObject):
    def __init__(
        self,
        centre: Centre,
        presenter: PresenterMode,
        commands: Commands,
        settings: QSettings | None,
    ) -> None:
        super().__init__(presenter)
        self._centre, self._presenter, self._settings = centre, presenter, settings
        presenter.switching.connect(self._apply)
        # With no settings the window is being drawn to a file, which should not vary by desktop.
        self.theme = self._recall("theme", "system" if settings else "light")
        self.theme = self.theme if self.theme in THEMES else "system"
        self._set_motion(self._recall("reduce_motion", "false") != "true")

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
        rows += [
            Command(
                "reduce motion",
                "View",
                "Reduce motion",
                self._toggle_motion,
                help="Pictures jump instead of gliding, and panels instead of sliding.",
                checked=lambda: not centre.animated,
            ),
        ]
        commands.menu("View/Theme", ORDER, apart=True)
        commands.add((row._replace(anywhere=True) for row in rows), ORDER)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def set_theme(self, name: str) -> None:
        self.theme = name
        self._remember("theme", name)
        self._apply()

    @property
    def presenting(self) -> bool:
        return self._presenter.on

    def toggle_presenting(self) -> None:
        self._presenter.toggle()

    def _apply(self) -> None:
        dark_desktop = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.theme == "dark" or (self.theme == "system" and dark_desktop)
        scale = max(1.3, HALL_SCALE * self._centre.screen().size().height() / 900)
        look.apply(DARK if dark else LIGHT, round(scale, 1) if self.presenting else 1.0)

    def _toggle_motion(self) -> None:
        animated = self._centre.animated
        self._set_motion(not animated)
        self._remember("reduce_motion", "true" if animated else "false")

    def _set_motion(self, on: bool) -> None:
        self._centre.set_animated(on)
        self._centre.window().setProperty("animated", on)  # of docks
        QApplication.setEffectEnabled(Qt.UIEffect.UI_General, on)  # of menus, lists and tooltips

    def _recall(self, name: str, default: str) -> str:
        settings = self._settings
        return str(settings.value(f"view/{name}", default)) if settings else default

    def _remember(self, name: str, value: str) -> None:
        if self._settings is not None:
            self._settings.setValue(f"view/{name}", value)
