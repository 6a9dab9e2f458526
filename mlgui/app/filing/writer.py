"""Writes scenes without holding up the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from algorithms.core.errors import InputError
from mlgui.document.saved import SavedScene
from mlgui.engine.messages import StatesReply, StatesRequest
from mlgui.engine.worker import report_fault
from mlgui.session.workbench import Workbench

Job = Callable[[], object]
Write = Callable[[SavedScene], object]
Then = Callable[[str], object]  # is told why the job failed, or ""

PATIENCE = 0.75  # seconds for each run to catch up with its saved step
WAIT_MS = 2500  # for the states; the points are never kept waiting on a long training step


class _Waiting(NamedTuple):
    write: Write
    saved: SavedScene
    then: Then


class SceneWriter(QObject):
    """One thread does the jobs in order, so a later save always lands after an earlier one."""

    idle = Signal()
    _done = Signal(object, str)

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self._tickets = count()
        self._waiting: dict[int, _Waiting] = {}
        self._unfinished = 0
        self._jobs: SimpleQueue[tuple[Job, Then] | None] = SimpleQueue()
        self._thread: Thread | None = None
        self._deadline = QTimer(self, singleShot=True, interval=WAIT_MS)
        self._deadline.timeout.connect(self._stop_waiting)
        self._done.connect(self._report, Qt.ConnectionType.QueuedConnection)
        bench.runs.kept.connect(self._on_states)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._unfinished)

    def save(self, write: Write, saved: SavedScene, then: Then) -> None:
        """Asks the trainer for the run's states, and then writes."""
        ticket, experiments = next(self._tickets), saved.scene.experiments
        self._waiting[ticket] = _Waiting(write, saved, then)
        shown = {
            (client.number, client.experiment): client.serial for client in self._bench.clients
        }
        serials = tuple(map(shown.get, enumerate(experiments)))
        self._deadline.start()
        self._bench.runs.link.send(
            StatesRequest(ticket, experiments, serials, saved.step, PATIENCE)
        )

    def do(self, job: Job, then: Then = lambda problem: None) -> None:
        if self._thread is None:
            self._thread = Thread(target=self._work, daemon=True)
            self._thread.start()
        self._unfinished += 1
        self._jobs.put((job, then))

    def close(self) -> None:
        """Returns once everything is on the disk."""
        self._stop_waiting()
        if self._thread is not None:
            self._jobs.put(None)
            self._thread.join()
            self._thread = None

    def _on_states(self, kept: StatesReply) -> None:
        for ticket in [ticket for ticket in self._waiting if ticket < kept.ticket]:
            self._write(self._waiting.pop(ticket))  # asked of a trainer that has since died
        if waiting := self._waiting.pop(kept.ticket, None):
            scene = waiting.saved.scene
            pairs = zip(scene.experiments, kept.saved_steps, strict=True)
            scene = replace(
                scene,
                experiments=tuple(e.with_saved_steps(saved_steps) for e, saved_steps in pairs),
            )
            self._write(waiting._replace(saved=replace(waiting.saved, scene=scene)))

    def _stop_waiting(self) -> None:
        self._deadline.stop()
        for ticket in list(self._waiting):
            self._write(self._waiting.pop(ticket))

    def _write(self, waiting: _Waiting) -> None:
        self.do(partial(waiting.write, waiting.saved), waiting.then)

    def _work(self) -> None:
        while (item := self._jobs.get()) is not None:
            job, then = item
            problem = ""
            try:
                job()
            except InputError as error:
                problem = str(error)
            except Exception as error:  # whatever it is, the user must hear that nothing was saved
                report_fault(error)
                problem = f"Saving failed ({error or type(error).__name__}). Try another place."
            self._done.emit(then, problem)

    def _report(self, then: Then, problem: str) -> None:
        self._unfinished -= 1
        then(problem)
        if not self.busy:
            self.idle.emit()
