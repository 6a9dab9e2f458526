"""The transport: play, step, scrub, and how fast."""

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QStyle, QToolTip, QWidget

from algorithms.core.marks import Role
from mlgui.document.experiment import END, Intervention
from mlgui.panels.form import Slider, check_box
from mlgui.panels.widgets import Button, Chooser, ElidedLabel, describe, keep_room, row, tip
from mlgui.session.player import SPEEDS
from mlgui.session.workbench import Workbench
from mlgui.theme import font, icon, look

HANDLE = 14  # pixels, as in the style sheet


class Timeline(Slider):
    """Goes straight to where it is clicked, and marks each intervention."""

    def __init__(self) -> None:
        super().__init__()
        self.changes: list[Intervention] = []
        self.setMinimumSize(60, 30)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        describe(self, "Timeline", "Drag to go to any step.")

    def x_of(self, step: int) -> float:
        return HANDLE / 2 + (self.width() - HANDLE) * min(1, step / max(1, self.maximum()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x, span = round(event.position().x() - HANDLE / 2), self.width() - HANDLE
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, span))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            for change in self.changes:
                if abs(self.x_of(change.at + 1) - event.pos().x()) < 5:
                    QToolTip.showText(
                        event.globalPos(), tip(f"Step {change.at + 1}: {change.label}")
                    )
                    return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(look.theme.colour(Role.ACTIVE))
            for x in {round(self.x_of(change.at + 1)) for change in self.changes}:
                painter.drawPolygon(
                    QPolygonF([QPointF(x - 4, 1), QPointF(x + 4, 1), QPointF(x, 7)])
                )


class Transport(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench, player = bench, bench.player
        self.to_start = Button(
            "To the start", lambda: player.seek(0), "skip-backward", help="To the start (Home)"
        )
        self.back = Button("Step back", player.back, "step-backward", help="Step back (←)")
        self.play = Button("Play", player.toggle, help="Play or pause (Space)")
        self.forward = Button(
            "Step forward", player.forward, "step-forward", help="Step forward (→)"
        )
        self.to_end = Button(
            "To the end", lambda: player.seek(END), "skip-forward", help="To the end (End)"
        )
        self.restart = Button(
            "Restart",
            bench.restart,
            "restart",
            help="Restart (R). Train afresh on the latest points and parameters, without your "
            "interventions.",
        )
        self.timeline = Timeline()
        self.counter = ElidedLabel(Qt.AlignmentFlag.AlignHCenter)
        self.speed = Chooser(
            "Speed", player.set_speed, "Auto plays a whole run in about 8 seconds."
        )
        self.speed.setSizeAdjustPolicy(self.speed.SizeAdjustPolicy.AdjustToContents)
        self.keep_fitted = check_box(
            "Keep fitted", "Show the finished model, and refit it as points or sliders are dragged."
        )
        buttons = (self.to_start, self.back, self.play, self.forward, self.to_end, self.restart)
        for button in buttons:
            button.setProperty("look", "small")
            button.setIconSize(QSize(28, 28) if button is self.play else QSize(19, 19))
        self._shown: object = None  # what the controls last showed
        self._length: int | None = None  # in characters, of the number of steps
        self._only_position = self._simple = False
        self._buttons = buttons
        parts = (self.timeline, self.counter, self.speed, self.keep_fitted)
        self.for_run = QWidget()
        self.for_run.setLayout(row(row(*buttons, spacing=1), *parts, spacing=7))
        self._row = row(self.for_run, spacing=10)
        for widget in (self.timeline, self.for_run):
            keep_room(widget)
        self.setLayout(self._row)
        self.setContentsMargins(2, 0, 4, 0)

        self.timeline.valueChanged.connect(self._scrub)
        self.timeline.sliderPressed.connect(player.pause)
        self.timeline.sliderReleased.connect(self._show_position)
        self.keep_fitted.clicked.connect(bench.set_keep_fitted)
        for signal in (player.moved, bench.runs.progressed):
            signal.connect(self._show_position)
        for signal in (player.changed, bench.changed):
            signal.connect(self._show_controls)
        look.changed.connect(self._restyle)
        self._restyle()

    def add(self, widget: QWidget) -> None:
        self._row.addWidget(widget)

    def show_only_position(self, only: bool) -> None:
        self._only_position = only
        self._show_parts()

    def set_simple(self, simple: bool) -> None:
        self._simple = simple
        self._show_parts()

    def _show_parts(self) -> None:
        for button in self._buttons:
            button.setVisible(not self._only_position or button is self.play)
        for control in (self.speed, self.keep_fitted):
            control.setVisible(not (self._only_position or self._simple))

    def _scrub(self, step: int) -> None:
        if self.timeline.isSliderDown():
            self.bench.player.begin_interaction()
        self.bench.player.seek(step)

    def _restyle(self) -> None:
        self._shown = self._length = None
        self._show_controls()

    def _show_controls(self) -> None:
        player, experiments = self.bench.player, self.bench.scene.experiments
        changes = [change for e in experiments for change in e.interventions]
        by_hand = bool(changes) or any(e.init for e in experiments)
        marked = [change.at for change in changes]
        self.timeline.changes = changes
        self._show_position()
        shown = player.playing, player.speed, self.bench.keep_fitted, by_hand, marked
        if shown == self._shown:  # as it is at every move of a drag
            return
        self._shown = shown
        self.play.setIcon(icon("pause-circle" if player.playing else "play-circle", Role.ACCENT))
        self.play.setAccessibleName("Pause" if player.playing else "Play")
        self.speed.offer(SPEEDS, player.speed)
        self.keep_fitted.setChecked(self.bench.keep_fitted)
        self.restart.setEnabled(by_hand)
        self.timeline.update()

    def _show_position(self) -> None:
        player, head = self.bench.player, self.bench.player.head
        if not self.timeline.isSliderDown():
            self.timeline.blockSignals(True)
            self.timeline.setRange(0, min(head, 2**31 - 1))
            self.timeline.setPageStep(max(1, head // 10))
            self.timeline.setValue(player.step)
            self.timeline.blockSignals(False)
        total = f" of {head:,}" + "+" * (not player.complete)
        if player.future_hidden:
            head, total = player.step, " of ?"
        self.timeline.setVisible(not player.future_hidden)
        self.counter.say(f"step {player.step:,}{total}")
        if (length := max(3, len(f"{head:,}"))) != self._length:
            self._length = length
            widest = "step  of +" + "00" * length
            self.counter.setFixedWidth(QFontMetrics(font()).horizontalAdvance(widest))
