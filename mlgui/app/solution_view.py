"""Reading a run's whole solution in the window."""

from collections import deque
from itertools import islice

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QTextBrowser

from algorithms.core.explanation import Working
from algorithms.core.solution import Block
from mlgui.app.exporting import ExportActions
from mlgui.engine.solution import Document
from mlgui.export.solution_pages import WIDTH, SolutionPages, contents
from mlgui.export.work import Exporter, ExportProgress, Outcome
from mlgui.panels.commands import Command, Commands
from mlgui.panels.layouts import CentreView, Layouts
from mlgui.panels.widgets import ARROW_KEYS, Button, Text, column, describe, keep_keys, row
from mlgui.panels.working import formulas
from mlgui.session.link import ServiceLink
from mlgui.session.typesetter import Typesetter
from mlgui.theme import look

AHEAD = 8  # blocks that are being typeset, and the most that are added at once


class SolutionReader(QFrame):
    """The pages grow as their formulas are typeset."""

    def __init__(self, typesetter: Typesetter) -> None:
        super().__init__()
        self.setObjectName("card")
        self._typesetter = typesetter
        self.document: Document | None = None
        self._waiting: deque[Block | bytes] = deque()
        self.back = Button("◂ Back to the canvas", style="link", help="Close the solution (Esc).")
        self.fractions = Button("Decimals", style="link", help="Switch to or from fractions.")
        self.save = Button("Save…", style="link", help="As PDF, HTML or LaTeX.")
        self.status = Text(style="quiet")
        self.page = QTextBrowser()
        self.page.setFrameShape(QTextBrowser.Shape.NoFrame)
        describe(self.page, "The solution")
        self.page.setToolTip("")
        keep_keys(self.page, *ARROW_KEYS, Qt.Key.Key_Space, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
        self.setFocusProxy(self.page)
        heading = row(self.back, self.status, None, self.fractions, self.save, spacing=14)
        heading.setStretch(1, 9)
        middle = row(None, self.page, None)
        middle.setStretch(1, 100)
        self.setLayout(column(heading, middle, margin=10))
        escape = QShortcut(QKeySequence("Esc"), self, self.back.click)
        escape.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._add_ready)
        typesetter.ready.connect(lambda: self._soon.start() if self._waiting else None)
        look.changed.connect(self._restyle)
        self._pages = SolutionPages("", look.theme)

    @property
    def complete(self) -> bool:
        return self.document is not None and not self._waiting

    def _restyle(self) -> None:
        self.show_document(self.document)

    def show_document(self, document: Document | None) -> None:
        self.document, self._waiting = document, deque(contents(document) if document else ())
        scale = 1.1 * look.scale
        title = document.title if document else ""
        pages = SolutionPages(title, look.theme, scale, self.devicePixelRatioF())
        self.page.setMaximumWidth(round(scale * (WIDTH + 60)))
        self.page.setDocument(pages)
        self._pages = pages
        self._add_ready()

    def _add_ready(self) -> None:
        for _ in range(min(AHEAD, len(self._waiting))):
            needed = _formulas(self._waiting[0])
            ready = {latex: own for latex in needed if (own := self._typesetter.get(latex))}
            if ready.keys() != set(needed):
                break
            self._pages.add(self._waiting.popleft(), ready)
        else:
            self._soon.start() if self._waiting else None
        coming = islice(self._waiting, AHEAD)
        self._typesetter.want(self, [latex for block in coming for latex in _formulas(block)])
        if self.document is not None:
            self.status.say("Typesetting…" * bool(self._waiting), "quiet")


def _formulas(block: Block | bytes) -> list[str]:
    return formulas([block], True) if isinstance(block, Working) else []


class SolutionView(QObject):
    """Has the run solved in another process, and puts the reader in the canvas's place."""

    def __init__(
        self, exporting: ExportActions, layouts: Layouts, commands: Commands, typesetter: Typesetter
    ) -> None:
        super().__init__(layouts)
        self._exporting, self._layouts, self._bench = exporting, layouts, exporting.bench
        self.reader = reader = SolutionReader(typesetter)
        reader.setParent(layouts.window)
        reader.hide()
        self._layout = CentreView(reader, self.close)
        self._link = ServiceLink(Exporter, self._bench.runner, self)
        self._link.replied.connect(self._on_reply)
        self._link.lost.connect(lambda: reader.status.say("It stopped. Try again.", "warning"))
        reader.back.clicked.connect(self.close)
        reader.save.clicked.connect(exporting.solution)
        reader.fractions.clicked.connect(self._switch)
        self._bench.edited.connect(self.close)
        self._bench.said.connect(self._on_said)
        command = Command(
            "solution",
            "Run",
            "Show the full solution",
            self.open,
            "Ctrl+Shift+F",
            help="The whole run, worked out from the problem to the answer.",
        )
        commands.add([command], order=30)

    def open(self) -> None:
        if why := self._why_hidden():
            self._bench.said.emit(why, True)
            return
        self._bench.player.pause()
        self._layouts.show_canvas()
        self._layouts.hold(self._layout)
        frame = self._bench.frame
        self.reader.fractions.setVisible(bool(frame and frame.has_fractions))
        self._solve()

    def close(self) -> None:
        if self._layouts.holds(self._layout):
            self._link.reset()
            self.reader.show_document(None)
            self._layouts.release(self._layout)

    def _why_hidden(self) -> str:
        bench = self._bench
        if bench.client.request.hide_next_step:
            return "The solution is hidden while you predict the next step. Close Practice first."
        if bench.player.future_hidden and (bench.frame is None or bench.frame.status == "running"):
            return "The solution would show what is to come. Finish the run, or press Q, first."
        return ""

    def _switch(self) -> None:
        self._bench.set_fractions(not self._bench.fractions)
        self._solve()

    def _solve(self) -> None:
        if self.reader.document is None:
            self._link.reset()  # it may still be at work on the last request
        self.reader.show_document(None)
        self.reader.fractions.setText("Decimals" if self._bench.fractions else "Fractions")
        self.reader.status.say("Working it out…", "quiet")
        self._link.send(self._exporting.solution_job().document)

    def _on_reply(self, reply: ExportProgress | Outcome) -> None:
        if isinstance(reply, ExportProgress):
            self.reader.status.say(reply.text, "quiet")
        elif reply.problem:
            self.reader.status.say(reply.problem, "warning")
        else:
            self.reader.show_document(reply.content)

    def _on_said(self, text: str, warning: bool) -> None:
        """The canvas, where such messages go, is out of sight."""
        if self._layouts.holds(self._layout):
            self.reader.status.say(text, "warning" if warning else "quiet")
