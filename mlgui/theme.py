"""The look: the only place where a role or a class becomes a colour."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import qtawesome
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from algorithms.core.marks import ColourRole, Role
from mlgui.locate import resource

ROLES = {
    Role.MODEL: "text",
    Role.ACTIVE: "active",
    Role.ACCENT: "accent",
    Role.GUIDE: "quiet",
    Role.FAINT: "faint",
}


class Theme(NamedTuple):
    """The colours of the window and its plots."""

    window: str
    paper: str  # panels and plots
    text: str
    quiet: str  # secondary text
    border: str
    faint: str
    accent: str
    accent_wash: str
    active: str
    active_wash: str
    warning: str
    warning_wash: str
    classes: tuple[str, ...]
    regions: tuple[str, ...] = ()  # solid colours for the classes' regions, in place of a tint
    faint_orange: str = ""  # what orange turns into as it fades, where it would turn brown

    def colour(self, role: ColourRole, opacity: float = 1.0) -> QColor:
        if isinstance(role, Role):
            name = getattr(self, ROLES[role])
        else:
            name = self.classes[role % len(self.classes)]
        colour = QColor(name)
        colour.setAlphaF(min(max(opacity, 0.0), 1.0))
        return colour

    @property
    def disabled(self) -> QColor:
        """Of words and icons alike: plainly dimmer, but still legible."""
        return self.colour(Role.GUIDE, 0.75)


# The first colours are Okabe and Ito's and the rest Paul Tol's, all chosen for colour-blind
# readers. No palette keeps sixteen apart, which is why every class has its own shape too.
LIGHT = Theme(
    window="#f3f4f6",
    paper="#ffffff",
    text="#1b2233",
    quiet="#5b6579",
    border="#c3c9d4",
    faint="#d3d7df",
    accent="#3558d4",
    accent_wash="#dde5fb",
    active="#bd1185",
    active_wash="#fbe3f2",
    warning="#8f3900",
    warning_wash="#fff1dc",
    classes=(
        *("#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#332288", "#999933"),
        *("#882255", "#44aa99", "#117733", "#aa4499", "#997700", "#6699cc", "#cc6677", "#555555"),
    ),
)
DARK = Theme(
    window="#14171e",
    paper="#1e222c",
    text="#e9ecf3",
    quiet="#a5aec0",
    border="#4b5364",
    faint="#3d4453",
    accent="#8fa9ff",
    accent_wash="#2b3860",
    active="#ff7fd0",
    active_wash="#47243f",
    warning="#ffc57d",
    warning_wash="#42321b",
    classes=(
        *("#62b8f2", "#ffc966", "#3fd9ab", "#f5854a", "#b5e2fa", "#dc94bb", "#9a8cf0", "#bbbb44"),
        *("#d0699c", "#66ccbb", "#55aa66", "#c777bb", "#ddcc77", "#88aadd", "#ee8899", "#bbbbbb"),
    ),
    # A faint orange on a dark ground is brown, so that region is far brighter than a tint.
    regions=(
        *("#1a528f", "#cc6c1f", "#0f6b55", "#8f2b2b", "#3d6f8a", "#7a4566", "#473d94", "#55611f"),
        *("#752a50", "#266b63", "#266133", "#6b3366", "#6e6b3d", "#3d5280", "#873d4d", "#555a63"),
    ),
    faint_orange="#cc2a8c",
)

STYLE = """
QMainWindow::separator {{ background: {window}; width: 6px; height: 6px; }}
QSplitter::handle {{ background: {window}; }}
QMenuBar, QToolBar, QStatusBar {{ background: {window}; border: none; }}
QMenu::separator {{ background: {faint}; height: 1px; margin: 2px 4px; }}
QStatusBar::item {{ border: none; }}
QToolBar {{ spacing: 2px; padding: 2px 4px 4px 4px; }}
QToolBar::separator {{ background: {faint}; width: 1px; margin: 6px 4px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 6px; padding: 4px 5px; }}
QToolBar QToolButton {{ padding: 4px; }}
QToolButton:hover {{ background: {faint}; }}
QToolButton:checked, QToolButton:pressed {{ background: {accent_wash}; }}
QToolButton:checked {{ border-color: {border}; }}
QToolButton:checked:disabled {{ background: transparent; }}
QToolButton:focus {{ border-color: {accent}; }}
QToolButton::menu-indicator {{ image: none; }}
QToolButton[look="link"] {{ color: {accent}; padding: 1px -5px; background: transparent; }}
QToolButton[look="link"]:focus {{ border-color: transparent; text-decoration: underline; }}
QToolButton[look="link"]:disabled {{ color: {border}; }}
QToolButton[look="link"]:checked {{ border-color: transparent; }}
QToolButton[look="side"] {{ border-color: {faint}; }}
QToolButton[look="side"]:checked {{ border-color: {accent}; }}
QToolButton[look="chip"] {{ border-color: {faint}; padding: 0 -2px; }}
QToolButton[look="chip"]:checked, QToolButton[look="chip"]:focus {{ border-color: {accent}; }}
QToolButton[look="small"] {{ padding: 1px; }}
QFrame#ring {{ border: 2px solid {accent}; border-radius: 6px; }}
QFrame#card {{ background: {paper}; border-radius: 7px; }}
QScrollArea, QScrollArea > QWidget > QWidget#page {{ background: transparent; border: none; }}
QLabel[look="quiet"] {{ color: {quiet}; }}
QLabel[look="warning"] {{ color: {warning}; }}
QLabel[look="heading"] {{ font-weight: 600; }}
QLabel[look="title"] {{ font-weight: 600; font-size: {title}px; }}
QLabel[look="small"] {{ color: {quiet}; font-size: {small}px; }}
QLabel[look="note"], QLabel[look="alert"] {{ border-radius: 6px; padding: 6px 9px; }}
QLabel[look="note"] {{ background: {accent_wash}; }}
QLabel[look="alert"] {{ background: {warning_wash}; color: {warning}; }}
QComboBox {{ background: {paper}; border: 1px solid {border}; border-radius: 4px;
    padding: 2px 4px; combobox-popup: 0; }}
QComboBox:hover, QComboBox:focus {{ border-color: {accent}; }}
QComboBox::drop-down {{ border: none; width: {arrow}px; }}
QComboBox QAbstractItemView {{ background: {paper}; border: 1px solid {border}; outline: none; }}
QComboBox QAbstractItemView::item {{ padding: 3px 4px; }}
QComboBox QAbstractItemView::item:selected {{ background: {accent_wash}; color: {text}; }}
QComboBox::down-arrow {{ image: url("{arrow_file}"); width: {small}px; height: {small}px; }}
QLineEdit {{ background: {paper}; border: 1px solid {border}; border-radius: 4px;
    padding: 2px 4px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QTableView {{ background: {paper}; border: none; selection-background-color: {accent_wash};
    selection-color: {text}; gridline-color: {border}; }}
QListWidget {{ selection-background-color: {accent_wash}; selection-color: {text}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QTableView QLineEdit {{ padding: 0; border-radius: 0; }}
QCheckBox::indicator:unchecked, QListWidget::indicator:unchecked {{
    width: 12px; height: 12px; border: 1px solid {quiet};
    border-radius: 2px; background: {paper}; }}
QTableCornerButton::section, QHeaderView {{ border: none; }}
QTableCornerButton::section, QAbstractScrollArea::corner, QHeaderView {{ background: {paper}; }}
QHeaderView::section {{ background: {paper}; color: {quiet}; border: none; padding: 2px; }}
QSlider:horizontal {{ min-height: 18px; }}
QSlider::groove:horizontal {{ height: 4px; background: {faint}; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {accent}; border-radius: 2px; }}
QSlider::handle:horizontal {{ background: {accent}; width: 14px; margin: -5px 0;
    border-radius: 7px; }}
QSlider::handle:horizontal:focus {{ background: {text}; }}
QSlider::handle:horizontal:disabled, QSlider::sub-page:horizontal:disabled {{
    background: {border}; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 9px; }}
QScrollBar:horizontal {{ height: 9px; }}
QScrollBar::handle {{ background: {border}; border-radius: 3px; margin: 1px; }}
QScrollBar::handle:vertical {{ min-height: 24px; }}
QScrollBar::handle:horizontal {{ min-width: 24px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QToolTip {{ background: {paper}; color: {text}; border: 1px solid {border}; padding: 4px; }}
"""
FONT_PIXELS = 13


class Look(QObject):
    """The theme in use. Whatever keeps a colour listens to `changed`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.theme = LIGHT
        self.scale = 1.0  # of marks and of the type on plots
        self._prepared = self._styled = False

    def prepare(self) -> None:
        """Comes before the first widget is made."""
        if not self._prepared:
            self._prepared = True
            for path in sorted(resource("fonts").glob("*.otf")):
                QFontDatabase.addApplicationFont(str(path))
            _load_icons()
            QApplication.setStyle("Fusion")
            QApplication.setWindowIcon(QIcon(str(resource("icon.svg"))))
            self._tell_qt()

    def finish(self) -> None:
        """Comes once the window is put together, which is much slower under a style sheet."""
        if not self._styled:
            self._styled = True
            self._set_style_sheet()
            # The first style sheet gives menus, tables and dialogs the system's fonts back.
            _application().setFont(font())

    def apply(self, theme: Theme = LIGHT, scale: float = 1.0) -> None:
        if (theme, scale) != (self.theme, self.scale):
            self.theme, self.scale = theme, scale
            self._tell_qt()
            self.changed.emit()

    @contextmanager
    def borrowed(self, theme: Theme, scale: float) -> Iterator[None]:
        """For drawing a figure. The window is not told, so the event loop must not turn."""
        own, self.theme, self.scale = (self.theme, self.scale), theme, scale
        try:
            yield
        finally:
            self.theme, self.scale = own

    def _tell_qt(self) -> None:
        _application().setFont(font())
        palette = _palette(self.theme)
        QApplication.setPalette(palette)
        # Fusion edges these with a darker shade of this, which would be lost on a dark window.
        palette.setColor(QPalette.ColorRole.Window, QColor(self.theme.border).lighter(140))
        for kind in ("QMenu", "QCheckBox", "QListWidget"):
            QApplication.setPalette(palette, kind)  # type: ignore[arg-type]  # the stub wants bytes
        if self._styled:
            self._set_style_sheet()

    def _set_style_sheet(self) -> None:
        sizes = {"title": round(15 * self.scale), "small": round(11 * self.scale)}
        arrow = {"arrow": round(18 * self.scale), "arrow_file": resource("arrow.svg").as_posix()}
        _application().setStyleSheet(STYLE.format(**self.theme._asdict(), **sizes, **arrow))


look = Look()


def font(size: float = FONT_PIXELS, bold: bool = False) -> QFont:
    chosen = QFont("Inter")
    chosen.setPixelSize(round(size * look.scale))
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def icon(name: str, role: ColourRole = Role.MODEL) -> QIcon:
    """A Material Design icon."""
    return _icon(name, role, look.theme)


@cache
def _icon(name: str, role: ColourRole, theme: Theme) -> QIcon:
    colours = {"color": theme.colour(role), "color_disabled": theme.disabled}
    made: QIcon = qtawesome.icon(f"mdi6.{name}", **colours)
    return made


def _load_icons() -> None:
    """Given this folder, qtawesome would install its twelve fonts in Windows, for good."""
    if folder := os.environ.pop("LOCALAPPDATA", None):
        try:
            icon("play")
        finally:
            os.environ["LOCALAPPDATA"] = folder


def _application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def _palette(theme: Theme) -> QPalette:
    palette, roles = QPalette(QColor(theme.window), QColor(theme.window)), QPalette.ColorRole
    texts = roles.WindowText, roles.Text, roles.ButtonText
    for colour, group in (
        (theme.paper, (roles.Base, roles.Button, roles.ToolTipBase, roles.HighlightedText)),
        (theme.text, (*texts, roles.ToolTipText)),
        (theme.accent, (roles.Highlight, roles.Link, roles.Accent)),
        (theme.quiet, (roles.PlaceholderText,)),
    ):
        for role in group:
            palette.setColor(role, QColor(colour))
    for role in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, role, theme.disabled)
    return palette
