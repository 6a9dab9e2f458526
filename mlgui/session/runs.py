"""The lanes and the worker behind them, which is replaced if it dies or stops answering."""

from time import monotonic

from PySide6.QtCore import QObject, QTimer, Signal

from mlgui.document.experiment import Experiment
from mlgui.engine.messages import Drop, Frame, Kept, Progress
from mlgui.engine.trainer import Trainer
from mlgui.engine.worker import Runner
from mlgui.session.lane import Lane
from mlgui.session.link import Link

# Seconds to wait for one frame: of a run that is no longer wanted, and of any run.
IMPATIENT, HOPELESS = 4.0, 60.0


class Runs(QObject):
    lanes_changed = Signal()
    framed = Signal(object)  # the lane
    progressed = Signal()
    kept = Signal(object)  # the answer to a Keep
    slow = Signal()  # a frame is taking long enough for the user to wonder

    def __init__(self, runner: type[Runner], parent: QObject) -> None:
        super().__init__(parent)
        self.lanes: list[Lane] = []
        self.link = Link(Trainer, runner, self)
        self.link.replied.connect(self._deliver)
        self.link.lost.connect(self._recover)
        self._deaths = 0  # in a row, with no frame between them
        self._watchdog = QTimer(self, interval=400)
        self._watchdog.timeout.connect(self._check)

    def follow(self, experiments: tuple[Experiment, ...], smoothly: bool = False) -> None:
        before = len(self.lanes)
        while len(self.lanes) > len(experiments):
            lane = self.lanes.pop()
            self.link.send(Drop(lane.number))
            lane.retire()
        for k, experiment in enumerate(experiments):
            if k == len(self.lanes):
                self.lanes.append(self._new_lane(k, experiment))
            self.lanes[k].follow(experiment, smoothly)
        if len(self.lanes) != before:
            self.lanes_changed.emit()
        self.watch()

    def watch(self) -> None:
        if not self._watchdog.isActive():
            self._watchdog.start()

    def close(self) -> None:
        self._watchdog.stop()
        self.link.close()

    def _new_lane(self, number: int, experiment: Experiment) -> Lane:
        lane = Lane(number, self.link, experiment, self)
        lane.framed.connect(lambda: self.framed.emit(lane))
        lane.progressed.connect(self.progressed)
        lane.want(box=(self.lanes or [lane])[0].wish.box)
        return lane

    def _deliver(self, reply: Frame | Progress | Kept) -> None:
        if isinstance(reply, Kept):
            self.kept.emit(reply)
            return
        number = (reply.progress if isinstance(reply, Frame) else reply).lane
        self._deaths = 0
        if number < len(self.lanes):
            self.lanes[number].receive(reply)

    def _recover(self) -> None:
        self._deaths += 1
        self._restart(
            "Training keeps being ended by the system, perhaps for lack of memory. Your points "
            "are safe: try fewer of them, or a smaller model."
            if self._deaths > 2
            else ""
        )

    def _restart(self, problem: str = "") -> None:
        self.link.reset()
        for lane in self.lanes:
            if problem and lane.waiting_since is not None:
                lane.fail(problem)
            else:
                lane.start_again()
        self.watch()

    def _check(self) -> None:
        waiting = [lane for lane in self.lanes if lane.waiting_since is not None]
        if not waiting:
            self._watchdog.stop()
            return
        waited = monotonic() - min(lane.waiting_since or 0 for lane in waiting)
        if waited > HOPELESS:
            self._restart(
                "One step took over a minute, so training was stopped. Your points are safe: "
                "try fewer of them, or a smaller model."
            )
        elif waited > IMPATIENT and any(lane.superseded for lane in waiting):
            self._restart()
        elif waited > 0.4:
            self.slow.emit()
