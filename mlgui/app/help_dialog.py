"""Help that needs no network, made from the algorithms' declarations and the commands."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QWidget

from algorithms.registry import presenter_for
from mlgui import __version__
from mlgui.canvas import keys
from mlgui.canvas.tools import TOOLS
from mlgui.document.experiment import Setup
from mlgui.document.presets import find_preset
from mlgui.keyboard import native_keys
from mlgui.panels.commands import MENUS, Commands
from mlgui.panels.widgets import column
from mlgui.reference import meaning
from mlgui.theme import look

Rows = list[tuple[str, str]]

MOUSE = [
    ("Wheel or pinch", "Zoom"),
    ("Middle button", "Pan, with any tool"),
    ("Two fingers", "Pan, or zoom with Ctrl. On Windows, up and down always zooms"),
]
ELSEWHERE = {
    "In the panels": [
        ("Tab or Shift+Tab", "The next control, or the one before"),
        ("Space", "Press the button, or open the list, that has the focus"),
        ("Arrows", "Move a slider, scroll, turn a surface, or go round a table, matrix or sweep"),
        ("Shift+F10", "Save or copy the picture that has the focus"),
        ("Enter or Esc", "Leave a field, with what was typed or without"),
    ],
    "In the Points table": [
        ("F2, or typing", "Edit the cell"),
        ("Alt+Up or Alt+Down", "Sort by the cell's column"),
        ("Tab", "While typing, the next cell"),
        ("Enter", "While adding points, the next one"),
        ("Esc", "Stop typing"),
    ],
    "In a lab": [
        ("Tab", "The next square handle"),
        ("Arrows", "Move it; further with Shift"),
        ("Space, PgDown, PgUp", "Play, step forward, step back"),
        ("Esc", "Back to the workbench"),
    ],
}


class HelpDialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.page = QTextBrowser()
        self.page.setAccessibleName("Help")
        self.page.document().setDocumentMargin(14)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.page, buttons, margin=10))

    def show_algorithm(self, setup: Setup) -> None:
        algorithm = setup.learner()
        lines = "".join(
            f"<li>{escape(line)}</li>" for line in presenter_for(algorithm).pseudocode(algorithm)
        )
        tries = [f"It shows best on the preset “{find_preset(algorithm.preset).title}”."]
        if algorithm.starts_from:
            names = ", ".join(algorithm.starts_from)
            tries.append(f"Run ▸ Set the model's values lets you type its numbers ({names}).")
        then = "carries on from there" if algorithm.carries_on else "starts again"
        tries.append(f"Change a point or a parameter at any step, and training {then}.")
        parameters = [
            (f"{_bold(f'{p.label} {p.symbol}')}<br><i>{name}</i>", escape(meaning(p)))
            for name, p in algorithm.parameters().items()
        ]
        self._show(
            algorithm.title,
            f"<p>{escape(algorithm.summary)}</p><h3>What it does</h3><ol>{lines}</ol>"
            f"<h3>Things to try</h3><p>{escape(' '.join(tries))}</p><h3>Parameters</h3>"
            f"<p>In italics is the name for Python and the command line.</p>{_table(parameters)}",
        )

    def show_shortcuts(self, commands: Commands) -> None:
        sections = {
            "Tools": [(f"{tool.title} ({tool.key})", tool.help) for tool in TOOLS.values()],
            "On the canvas": [*MOUSE, *keys.KEYS],
            **_menu_keys(commands),
            **ELSEWHERE,
        }
        page = "".join(
            f"<h3>{name}</h3>{_table((_bold(key), escape(does)) for key, does in rows)}"
            for name, rows in sections.items()
            if rows
        )
        self._show(
            "Tools and shortcuts",
            native_keys(page),
        )

    def show_about(self) -> None:
        self._show(
            f"mlgui {__version__}",
            "<p>Learn machine learning by hand. Free software under the MIT licence.</p>"
            "<p>It stands on Qt and PySide6 (LGPL 3), pyqtgraph, NumPy, SciPy, ContourPy and "
            "ziamath, with the Inter and STIX Two fonts and the Material Design icons.</p>",
            height=200,
        )

    def _show(self, title: str, body: str, height: int = 600) -> None:
        self.page.setHtml(f"<h2>{escape(title)}</h2>{body}")
        self.setWindowTitle(f"Help: {title}")
        room = self._window.size() - QSize(40, 100)
        self.resize((QSize(640, height) * look.scale).boundedTo(room))
        self.show()
        self.activateWindow()
        self.page.setFocus(Qt.FocusReason.OtherFocusReason)


def _menu_keys(commands: Commands) -> dict[str, Rows]:
    menus: dict[str, Rows] = {title.replace("&", ""): [] for title in MENUS}
    for id, row in commands.rows.items():
        menu, *submenus = row.menu.split("/")
        native = QKeySequence.SequenceFormat.NativeText
        names = " or ".join(key.toString(native) for key in commands[id].shortcuts())
        if names and id not in TOOLS and row.group != "class":
            menus[menu].append((names, " ▸ ".join([*submenus, row.text.rstrip("…")])))
    menus["Data"].append(("1 to 9", "Draw that class"))
    return menus


def _bold(text: str) -> str:
    return f"<b>{escape(text)}</b>"


def _table(rows: Iterable[tuple[str, str]]) -> str:
    left = round(175 * look.scale)
    cells = "".join(f'<tr><td width="{left}">{a}</td><td>{b}</td></tr>' for a, b in rows)
    return f'<table cellpadding="3">{cells}</table>'
