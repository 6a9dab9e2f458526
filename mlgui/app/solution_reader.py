"""The pages of a run's whole solution, as the window shows them."""

from collections import deque
from itertools import islice

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from algorithms.core.explanation import Working
from algorithms.core.solution import Block
from mlgui.engine.solution import Document
from mlgui.export.solution_pages import WIDTH, SolutionPages, contents
from mlgui.panels.widgets import ARROW_KEYS, Button, Text, column, describe, keep_keys, row
from mlgui.panels.working import formulas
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
        keep_keys(self, Qt.Key.Key_Escape)  # from presenter mode, which has it as a shortcut
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._add_ready)
        typesetter.ready.connect(lambda: self._soon.start() if self._waiting else None)
        look.changed.connect(self._restyle)
        self._pages = SolutionPages("", look.theme)

    @property
    def complete(self) -> bool:
        return self.document is not None and not self._waiting

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.back.click() if event.key() == Qt.Key.Key_Escape else super().keyPressEvent(event)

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
