"""A lab's numbers: at once as plain text, and typeset as fast as that can be done."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from algorithms.core.explanation import Working
from algorithms.core.wording import unbroken
from mlgui.course.lab_view.key_number import KeyNumber
from mlgui.course.labs.lab import LabExplanation
from mlgui.panels.widgets import Text, column, row, scrolling
from mlgui.panels.working import WorkingView, formulas
from mlgui.session.typesetter import Typesetter
from mlgui.theme import font, look

MOST_FIGURES = 8


class TrailingWorking(WorkingView):
    """Keeps its last numbers, paled, until newer ones are typeset, so a drag does not flicker."""

    def __init__(self, typesetter: Typesetter) -> None:
        super().__init__(typesetter)
        self._newest: Sequence[Working] = ()
        self._awaited: Sequence[Working] | None = None
        typesetter.ready.connect(self._advance)

    @property
    def behind(self) -> bool:
        return self.shown[1] and formulas(self.shown[0], True) != formulas(self._newest, True)

    def follow(self, working: Sequence[Working], moving: bool, afresh: bool) -> None:
        """While `moving`, what is under way is finished first; otherwise nothing ever would be."""
        self._newest = working
        if afresh:
            self._awaited = None
            self.show_working(())
            self.show_working(working)
        elif self._awaited is None or not moving:
            self._await(working)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.behind:
            veil = QColor(look.theme.paper)
            veil.setAlphaF(0.55)
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), veil)

    def _await(self, working: Sequence[Working]) -> None:
        self._awaited = working
        self._typesetter.want(self, formulas(working, True))
        self._advance()

    def _advance(self) -> None:
        awaited = self._awaited
        if awaited is not None and all(map(self._typesetter.get, formulas(awaited, True))):
            self._awaited = None
            self.show_working(awaited)
            if awaited is not self._newest:
                self._await(self._newest)


class LabExplanationPanel(QFrame):
    def __init__(self, typesetter: Typesetter) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("The numbers")
        self.setMinimumWidth(230)
        self.heading, self.sentence = Text(style="title"), Text()
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.working = TrailingWorking(typesetter)
        self._rows = [(Text(style="quiet"), KeyNumber()) for _ in range(MOST_FIGURES)]
        rows = [row(name, value) for name, value in self._rows]
        for each in rows:
            each.setStretch(0, 1)
        parts = self.heading, column(*rows, spacing=3), self.sentence, self.working
        page = column(*parts, None, spacing=12, margin=10)
        self.setLayout(column(scrolling(page, "The working")))

    @property
    def figures(self) -> dict[str, str]:
        return {name.text(): value.text() for name, value in self._rows if name.text()}

    def show_account(self, title: str, account: LabExplanation, moving: bool, afresh: bool) -> None:
        self.heading.say(title)
        # Room for four lines, so that the working does not jump as the sentence changes.
        self.sentence.setMinimumHeight(4 * QFontMetrics(font()).lineSpacing())
        self.sentence.say(unbroken(account.text))
        texts = [*account.figures.items(), *[("", "")] * (MOST_FIGURES - len(account.figures))]
        for (label, figure), (name, value) in zip(self._rows, texts, strict=True):
            label.say(name)
            figure.say(value)
        self.working.follow(account.working, moving, afresh)
