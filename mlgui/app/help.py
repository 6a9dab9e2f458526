"""Help that needs no network: on the current algorithm, on the keys, and about the app."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser

from algorithms.registry import create, presenter_for
from mlgui import __version__
from mlgui.app.commands import Command
from mlgui.canvas.tools import TOOLS
from mlgui.document.presets import find_preset
from mlgui.panels.widgets import column
from mlgui.reference import meaning

if TYPE_CHECKING:
    from mlgui.app.window import Window

ON_THE_CANVAS = (
    ("Shift + arrows", "Move a cursor over the canvas"),
    ("Enter", "Click at the cursor with the current tool"),
    ("Shift + Enter", "The same, for the other class"),
    ("Wheel", "Zoom"),
    ("Middle button", "Pan, with any tool"),
)


class Help(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.page: QTextBrowser | None = None
        window.commands.add(
            [
                Command("help", "Help", "This algorithm", self._algorithm, "F1"),
                Command("shortcuts", "Help", "Tools and shortcuts", self._shortcuts, "Ctrl+/"),
                Command("about", "Help", "About mlgui", self._about, apart=True),
            ]
        )

    def _algorithm(self) -> None:
        setup = self._window.bench.setup
        algorithm = create(setup.algorithm, **setup.parameters)
        lines = "".join(
            f"<li>{escape(line)}</li>" for line in presenter_for(algorithm).pseudocode(algorithm)
        )
        parameters = [
            (f"{p.label} {p.symbol}", f"{meaning(p)} In Python and --set: {name}.")
            for name, p in algorithm.parameters().items()
        ]
        tries = [f"It shows best on the preset “{find_preset(algorithm.preset).title}”."]
        if algorithm.starts_from:
            tries.append(
                f"Run ▸ Set the model's values lets you type {', '.join(algorithm.starts_from)}."
            )
        tries.append(
            "Change a point or a parameter at any step, and training carries on from there."
        )
        self._show(
            algorithm.title,
            f"<p>{escape(algorithm.summary)}</p><h3>What it does</h3><ol>{lines}</ol>"
            f"<h3>Things to try</h3><p>{escape(' '.join(tries))}</p>"
            f"<h3>Parameters</h3>{_table(parameters)}",
        )

    def _shortcuts(self) -> None:
        commands, native = self._window.commands, QKeySequence.SequenceFormat.NativeText
        menus: dict[str, list[tuple[str, str]]] = {}
        for id, row in commands.rows.items():
            keys = " or ".join(key.toString(native) for key in commands[id].shortcuts()[:2])
            if keys and id not in TOOLS:
                menus.setdefault(row.menu.split("/")[0], []).append((keys, row.text.rstrip("…")))
        tools = [(f"{tool.title} ({tool.key})", tool.help) for tool in TOOLS.values()]
        sections = {"Tools": tools, "On the canvas": list(ON_THE_CANVAS), **menus}
        self._show(
            "Tools and shortcuts",
            "".join(f"<h3>{name}</h3>{_table(rows)}" for name, rows in sections.items()),
        )

    def _about(self) -> None:
        self._show(
            f"mlgui {__version__}",
            "<p>Learn machine learning by hand. Free software under the MIT licence.</p>"
            "<p>It stands on Qt and PySide6 (LGPL 3), pyqtgraph, NumPy, SciPy, ContourPy and "
            "ziamath, with the Inter and STIX Two fonts and the Material Design icons.</p>",
            height=220,
        )

    def _show(self, title: str, body: str, height: int = 600) -> None:
        if self.page is None:
            dialog, self.page = QDialog(self._window), QTextBrowser()
            self.page.setAccessibleName("Help")
            self.page.document().setDocumentMargin(14)
            buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
            buttons.rejected.connect(dialog.reject)
            dialog.setLayout(column(self.page, buttons, margin=10))
        self.page.setHtml(f"<h2>{escape(title)}</h2>{body}")
        shown = self.page.window()
        shown.setWindowTitle("Help")
        shown.resize(620, min(height, self._window.height() - 60))
        shown.show()
        shown.activateWindow()
        self.page.setFocus(Qt.FocusReason.OtherFocusReason)


def _table(rows: Iterable[tuple[str, str]]) -> str:
    cells = "".join(
        f'<tr><td width="170"><b>{escape(a)}</b></td><td>{escape(b)}</td></tr>' for a, b in rows
    )
    return f'<table cellpadding="3">{cells}</table>'
