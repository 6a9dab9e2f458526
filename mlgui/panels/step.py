"""The This step panel: what just happened, in words, pseudo-code and numbers."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.marks import Role
from mlgui.engine.messages import Frame
from mlgui.panels.dock import Panel
from mlgui.panels.widgets import Text, column, scrolling
from mlgui.panels.working import WorkingView
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench
from mlgui.theme import font, look


class Pseudocode(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: tuple[str, ...] = ()
        self.active = 0

    def show_lines(self, lines: tuple[str, ...], active: int) -> None:
        if (lines, active) != (self.lines, self.active):
            self.lines, self.active = lines, active
            self.setAccessibleName(f"Line {active + 1}: {lines[active]}" if lines else "")
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, round(21 * look.scale) * len(self.lines))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        height = round(21 * look.scale)
        texts = [f"{k + 1}  {line}" for k, line in enumerate(self.lines)]
        widest = max((QFontMetrics(font(12, True)).horizontalAdvance(t) for t in texts), default=1)
        size = min(12, max(9, int(12 * (self.width() - 12) / widest)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for k, text in enumerate(texts):
                place, active = QRectF(0, k * height, self.width(), height), k == self.active
                if active:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(look.theme.active_wash))
                    painter.drawRoundedRect(place, 5, 5)
                painter.setFont(font(size, bold=active))
                painter.setPen(look.theme.colour(Role.MODEL if active else Role.GUIDE))
                painter.drawText(place.adjusted(7, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)


class StepPanel(Panel):
    title = "This step"

    def __init__(self, bench: Workbench, typesetter: Typesetter) -> None:
        super().__init__(bench)
        self.heading = Text(style="title")
        self.sentence = Text()
        self.aside = Text(style="note")
        self.units = Text(style="quiet")
        self.code = Pseudocode()
        self.working = WorkingView(typesetter)
        self.pause_hint = Text(style="quiet")
        self.ending = Text(style="note")
        parts = (self.heading, self.ending, self.aside, self.sentence, self.code, self.units)
        page = column(*parts, self.working, self.pause_hint, None, spacing=7, margin=9)
        self.setLayout(column(scrolling(page)))
        bench.framed.connect(self.stale)
        bench.player.changed.connect(self.stale)
        look.changed.connect(self._restyle)
        self._restyle()

    def refresh(self) -> None:
        frame, player = self.bench.frame, self.bench.player
        if frame is None or frame.explanation is None:
            self._show_nothing(frame)
            return
        explanation = frame.explanation
        edited = frame.step > 0 and self.bench.lane.experiment.just_changed(frame.step)
        self.heading.say("After your edit" if edited else explanation.title)
        self.sentence.say(explanation.text)
        self.aside.say(" ".join(filter(None, (frame.verdict, frame.description))))
        self.code.show_lines(frame.pseudocode, explanation.line)
        self.units.say(frame.units)
        self.working.show_working(explanation.working, not player.hurried, frame.upcoming)
        self.pause_hint.say(
            "Pause to see this step's numbers." * (player.playing and player.hurried)
        )
        self.ending.say("\n\n".join(filter(None, (frame.message, *frame.notes))))

    def _show_nothing(self, frame: Frame | None) -> None:
        for text in (self.aside, self.units, self.pause_hint, self.ending):
            text.say("")
        self.heading.say("Nothing to train yet" if frame else "")
        self.sentence.say(frame.problem if frame else "")
        self.code.show_lines((), 0)
        self.working.show_working(())

    def _restyle(self) -> None:
        # Room for three lines, so that what follows does not jump from step to step.
        self.sentence.setMinimumHeight(3 * QFontMetrics(font()).lineSpacing())
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
