"""The transport: which step is on screen, and how it moves on."""

from time import monotonic

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mlgui.document.experiment import END
from mlgui.engine.messages import COARSE, FINE
from mlgui.session.run_client import RunClient
from mlgui.session.runs import Runs

AUTO, FLAT_OUT = 0.0, float("inf")
SPEEDS: dict[float, str] = {
    AUTO: "Auto speed",
    0.5: "1 step in 2 s",
    1: "1 step/s",
    **{float(rate): f"{rate:,} steps/s" for rate in (2, 4, 10, 30, 60, 300, 3000)},
    FLAT_OUT: "Flat out",
}
AUTO_SECONDS = 8  # for a whole run
SLOW = 4  # steps a second up to which the picture glides and the numbers are typeset
READABLE = 12  # steps a second up to which every panel keeps in step with the canvas


class Player(QObject):
    moved = Signal()  # `step` has changed
    changed = Signal()  # playing, the speed or the pace of the picture has changed

    def __init__(self, runs: Runs, parent: QObject) -> None:
        super().__init__(parent)
        self._runs = runs
        self.step = 0
        self.target = 0
        self.playing = False
        self.speed = AUTO
        self.future_hidden = False  # nothing then tells how long the run is
        self.held = False  # during a drag, a playing run waits
        self.frame_ms = 16  # no screen needs pictures faster than this
        self._interacting = False
        self._due = 0.0  # steps owed to the clock
        self._ticked = 0.0
        self._behind = False  # the last tick found its frame still on the way
        self._clock = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        self._calm = QTimer(self, singleShot=True, interval=160)
        self._calm.timeout.connect(self._come_to_rest)
        runs.framed.connect(self._on_frame)

    @property
    def clients(self) -> list[RunClient]:
        return self._runs.clients

    @property
    def head(self) -> int:
        """The last step known so far."""
        return max(self.step, *(client.progress.head for client in self.clients))

    @property
    def complete(self) -> bool:
        return all(client.progress.complete for client in self.clients)

    @property
    def at_end(self) -> bool:
        return self.complete and self.step >= self.head

    @property
    def finishing(self) -> bool:
        """Whether it is training towards an end that was asked for."""
        return self.target == END and not self.complete

    @property
    def rate(self) -> float:
        if self.future_hidden:  # it gathers speed, since a steady pace would tell the length
            return self.speed or max(1.0, self.step / 2)
        return self.speed or max(1.0, self.head / AUTO_SECONDS)

    @property
    def position(self) -> int:
        """The step to count from. Quick key presses add up even before their frames come."""
        ahead = self.playing or self.target == END
        return self.step if ahead else min(self.target, self.head if self.complete else END)

    @property
    def draft_quality(self) -> bool:
        """Whether pictures are coming too fast to be worth drawing finely."""
        return self._interacting or (self.playing and self.rate > SLOW)

    @property
    def throttle_panels(self) -> bool:
        """Whether they are coming too fast for the panels to be worth redrawing for each."""
        return self._interacting or (self.playing and self.rate > READABLE)

    @property
    def settled(self) -> bool:
        moving = self.playing or self._interacting
        return not moving and all(client.settled for client in self.clients)

    def play(self) -> None:
        if self.at_end:
            self.jump(0)
        self.playing, self._due, self._ticked = True, 1.0, monotonic()
        self._tick()
        self.changed.emit()

    def pause(self) -> None:
        self.seek(self.step)

    def toggle(self) -> None:
        self.pause() if self.playing or self.finishing else self.play()

    def forward(self) -> None:
        self.seek(self.position + 1)

    def back(self) -> None:
        self.seek(self.position - 1)

    def seek(self, step: int) -> None:
        """Pauses, and goes to a step."""
        was_playing, self.playing = self.playing, False
        self._clock.stop()
        self._aim(max(0, step))
        if was_playing:
            self.changed.emit()

    def jump(self, step: int, then: int | None = None) -> None:
        """The scene has changed and `step` is its step from now on, frame or no frame."""
        self.step = step
        self._aim(step if then is None else then)
        self.moved.emit()

    def set_speed(self, speed: float) -> None:
        self.speed, self._due = speed, 0.0
        if self.playing:
            self._aim(self.step)
            self._tick()
        self.changed.emit()

    def set_future_hidden(self, hidden: bool) -> None:
        self.future_hidden = hidden
        self.changed.emit()

    def begin_interaction(self) -> None:
        """Something is being dragged: draw coarsely until it stops."""
        was_interacting, self._interacting = self._interacting, True
        self._calm.start()
        if not was_interacting:
            self._aim(self.target)
            self.changed.emit()

    @property
    def _interval(self) -> int:
        return max(self.frame_ms, round(1000 / self.rate) if self.rate <= SLOW * 15 else 0)

    def _come_to_rest(self) -> None:
        if not self.playing and not all(client.current for client in self.clients):
            self._calm.start()  # the frame on its way may never come, if its side is closed
            return
        self._interacting = False
        self._aim(self.target)
        self.changed.emit()

    def _aim(self, step: int) -> None:
        self.target = step
        at_speed = self.playing and self.rate > SLOW
        # At speed, the time for training is what a frame leaves once its picture is made.
        patience = self.frame_ms / 1600 if at_speed else 0.1 if self._interacting else 0.25
        resolution = COARSE if self.draft_quality else FINE
        for client in self.clients:
            client.floor, client.throttle_panels = self.step, self.throttle_panels
            client.want(step=step, resolution=resolution, patience=patience)
        self._runs.watch()

    def _tick(self) -> None:
        now = monotonic()
        elapsed, self._ticked = now - self._ticked, now
        self._clock.start(self._interval or 50)
        if self.held:
            return
        if self.rate == FLAT_OUT:
            self._aim(END)
            return
        # The small extra keeps a timer that fires a moment early from skipping a beat.
        self._due = min(self._due + elapsed * self.rate, max(1.0, self.rate / 10))
        steps = int(self._due + 0.05) if self._interval else max(1, int(self._due))
        self._behind = not all(client.arrived for client in self.clients) or not self._interval
        if steps and all(client.arrived for client in self.clients):
            self._due = max(self._due - steps, -0.05)
            self._aim(self.step + steps)

    def _on_frame(self, _: RunClient) -> None:
        if self._interacting:
            self._calm.start()  # a slow frame must not pass for the hand having stopped
        steps = [client.frame.step for client in self.clients if client.frame and client.current]
        if len(steps) < len(self.clients):
            return
        arrived = all(client.arrived for client in self.clients)
        if arrived or self.target > self.step:
            step = max(steps) if arrived else max(self.step, *steps)
            if step != self.step:
                self.step = step
                self.moved.emit()
        if self.playing and arrived and self.at_end and not self.held:
            self.pause()
        elif self.playing and arrived and self._behind:
            self._tick()  # so that the worker makes the next frame while this one is painted
