"""The This step panel: what just happened, in words, pseudo-code and numbers."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.explanation import Passage, Working
from algorithms.core.state import BAD_ENDINGS
from algorithms.core.wording import unbroken
from mlgui.engine.messages import Frame, ModelText
from mlgui.panels.dock import Panel
from mlgui.panels.passages import PassagesView
from mlgui.panels.pseudocode import Pseudocode
from mlgui.panels.widgets import Button, Text, column, row, scrolling
from mlgui.panels.working import WorkingView
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench
from mlgui.theme import font, look


class Density(NamedTuple):
    working: float = 1.0  # the formulas' size, against the usual
    folded: bool = False  # the pseudo-code shows only its active line
    text: int = 13  # pixels
    spacing: int = 7
    bare: bool = False  # no pseudo-code, thin margins, and every row of working filled


# The panel takes the first of these in which the step fits, and scrolls only after the last.
DENSITIES = (
    Density(),
    Density(0.9),
    Density(0.84, spacing=5),
    Density(0.9, folded=True, spacing=5),
    Density(0.82, folded=True, text=12, spacing=4),
    Density(0.75, folded=True, text=12, spacing=4),
    Density(0.82, folded=True, text=12, spacing=3, bare=True),
    Density(0.72, folded=True, text=12, spacing=3, bare=True),
)


class StepPanel(Panel):
    title = "This step"

    def __init__(self, bench: Workbench, typesetter: Typesetter) -> None:
        super().__init__(bench)
        self.heading = Text(style="title")
        self.ending = Text(style="note")
        self.aside = Text(style="note")
        self.sentence = Text()
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.pseudocode = Pseudocode()
        self.units = Text(style="small")
        self.working = WorkingView(typesetter)
        self.pause_hint = Text(style="quiet")
        self.in_full = Button(
            "Show every number…", self._open_in_full, style="link", help="Those behind the dots."
        )
        self.in_full.hide()
        self._typesetter = typesetter
        self.part, self.result = PassagesView(typesetter), PassagesView(typesetter)
        self.part_title, self.last_step = Text(style="heading"), Text(style="heading")
        self.change = Button("Change this weight…", style="link", help="Type another value.")
        self.dismiss = Button("Close", self._dismiss, style="link", help="Back to the step.")
        self._part_links = QWidget()
        self._part_links.setLayout(row(self.change, self.dismiss, None))
        self._part_links.hide()
        parts = (
            *(self.part_title, self.part, self._part_links),
            *(self.heading, self.ending, self.aside, self.result, self.last_step),
            *(self.sentence, self.pseudocode, self.units),
        )
        self._page = column(*parts, self.working, self.in_full, self.pause_hint, None, margin=9)
        self.area = scrolling(self._page)
        self.setLayout(column(self.area))
        self.code = Button("Code", style="link", help="Show the functions that this step ran.")
        about = "What the letters mean. Or click a formula, for its own."
        self.symbols = Button(
            "Symbols", lambda: self.working.clicked.emit([]), style="link", help=about
        )
        self.working.setCursor(Qt.CursorShape.WhatsThisCursor)
        self.heading_extra = QWidget()
        self.heading_extra.setLayout(row(None, self.symbols, self.code, spacing=10))
        self._density: Density | None = None
        self._needed = 0  # the tightest of DENSITIES that this run's steps have called for
        bench.framed.connect(self.stale)
        bench.player.changed.connect(self.stale)
        bench.changed.connect(self._loosen)
        for view in (self.working, self.result, self.part):
            view.changed.connect(self._fit)
        look.changed.connect(self._restyle)

    def refresh(self) -> None:
        frame, player = self.bench.frame, self.bench.player
        if frame is None or frame.explanation is None:
            self._show_nothing(frame)
            return
        if frame.step == 0:
            self._loosen()
        explanation = frame.explanation
        edited = frame.step > 0 and self.bench.client.experiment.just_changed(frame.step)
        failed = frame.flaw or frame.status in BAD_ENDINGS
        title = "After your edit" if edited else explanation.title
        self._show_passages(frame)
        self.heading.say("Result" if frame.text.result and not edited else title)
        self.last_step.say(
            f"The last step: {title}" * bool(frame.text.result and frame.step and not edited)
        )
        self.ending.say(_paragraphs(frame.message, *frame.notes), "alert" if failed else "note")
        self.aside.say(_paragraphs(frame.verdict, frame.description))
        self.sentence.say(unbroken(explanation.text))
        self.pseudocode.show_lines(frame.pseudocode, explanation.line)
        self.units.say(unbroken(frame.units))
        self.pause_hint.say(
            "Pause to see this step's numbers." * (player.playing and player.draft_quality)
        )
        self.in_full.setVisible(not player.draft_quality and bool(self._elided()))
        self.working.show_working(explanation.working, not player.draft_quality, frame.upcoming)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._loosen()
        self._fit()

    def _show_passages(self, frame: Frame | None) -> None:
        text, part = frame.text if frame else ModelText(), frame and frame.request.part
        if frame and part and part.kind == "place" and frame.request.model:
            text = text._replace(part=Passage())  # the Model panel has it
        own = text.part if any(text.part) else text.point
        if self.bench.player.draft_quality:
            own = Passage(own.text)
        if [own.text] * any(own) != [passage.text for passage in self.part.passages]:
            self.area.verticalScrollBar().setValue(0)
        kind = part.kind if part and any(text.part) else "point"
        self.part_title.say(f"This {kind}" * any(own))
        self.part.show_passages([own])
        self._part_links.setVisible(any(own))
        self.change.setVisible(kind == "weight")
        self.result.show_passages(text.result)

    def _dismiss(self) -> None:
        self.bench.select(()) if self.bench.part is None else self.bench.show_part(None)

    def _elided(self) -> list[Working]:
        explanation = self.bench.frame.explanation if self.bench.frame else None
        return [line for line in explanation.working if line.in_full] if explanation else []

    def _open_in_full(self) -> None:
        self.bench.player.pause()
        if lines := self._elided():
            inputs = self.bench.setup.names[: self.bench.setup.p]
            from mlgui.panels.full_working import FullWorkingDialog

            FullWorkingDialog(lines, inputs, self._typesetter, self.window()).open()

    def _show_nothing(self, frame: Frame | None) -> None:
        self.in_full.hide()
        self._show_passages(None)
        for text in (self.aside, self.units, self.pause_hint, self.ending, self.last_step):
            text.say("")
        self.heading.say("Nothing to train yet" if frame else "")
        self.sentence.say(frame.problem if frame else "")
        self.pseudocode.show_lines((), 0)
        self.working.show_working(())
        self._fit()

    def _fit(self) -> None:
        """Tightens the page until it fits. It stays that tight, so that steps do not jump about."""
        if not self.isVisible() or (self._density and self.bench.player.draft_quality):
            return
        # A result or a part leads, and the step beneath it is scrolled to rather than squeezed.
        led = bool(self.result.passages or self.part.passages)
        for level in range(4) if led else range(self._needed, len(DENSITIES)):
            self._use(DENSITIES[level])
            if self._page.totalHeightForWidth(self.width()) <= self.height():
                break
        passing = led or self.ending.text() or self.aside.text()
        if self.working.complete and self.bench.client.current and not passing:
            self._needed = level

    def _use(self, density: Density) -> None:
        if density == self._density:
            return
        self._density = density
        if density.bare != bool(self.ending.styleSheet()):
            for note in (self.ending, self.aside):
                note.setStyleSheet("QLabel { padding: 2px 1px }" if density.bare else "")
        for text in (self.ending, self.aside, self.sentence):
            text.setFont(font(density.text))
        # Room for three lines, so that what follows keeps still from step to step.
        lines = 0 if density in DENSITIES[-3:] else 3
        self.sentence.setMinimumHeight(lines * self.sentence.fontMetrics().lineSpacing())
        self.pseudocode.fold(density.folded)
        self.pseudocode.setVisible(not density.bare)
        self.working.set_zoom(density.working, packed=density.bare)
        across, down = (6, 3) if density.bare else (9, 9)
        self._page.setContentsMargins(across, down, across, down)
        self._page.setSpacing(density.spacing)

    def _loosen(self) -> None:
        self._needed = 0

    def _restyle(self) -> None:
        self._density, self._needed = None, 0
        self._fit()


def _paragraphs(*texts: str) -> str:
    return unbroken("\n".join(filter(None, texts)))
