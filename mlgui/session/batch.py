"""Cross-validations worked out one after another, in a process of their own."""

from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from mlgui.engine.studies.assessment import Result
from mlgui.engine.studies.jobs import Job, JobRequest, JobService
from mlgui.engine.worker import Runner
from mlgui.session.link import ServiceLink

K = TypeVar("K")
ENDED = (
    "The system ended this fit, perhaps for lack of memory. Try fewer points or a smaller model."
)


class Batch(QObject, Generic[K]):
    changed = Signal()

    def __init__(self, runner: type[Runner], parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: dict[K, Job] = {}
        self.results: dict[K, Result] = {}
        self.patience: float | None = None  # see `JobRequest`
        self.running = False
        self.link = ServiceLink(JobService, runner, self)
        self.link.replied.connect(self._receive)
        self.link.lost.connect(self._skip)

    @property
    def waiting(self) -> dict[K, Job]:
        return {key: job for key, job in self.jobs.items() if key not in self.results}

    def go_on(self) -> None:
        """Works out whichever jobs have no result yet. An idle process is used again."""
        if self.running:
            self.link.reset()
        self.running = bool(self.waiting)
        if self.running:
            self.link.send(JobRequest(self.waiting, self.patience))
        self.changed.emit()

    def stop(self) -> None:
        self.link.reset()
        self.running = False
        self.changed.emit()

    def _receive(self, reply: tuple[K, Result | None]) -> None:
        key, result = reply
        if result is None:  # the first one waiting is always the one being worked on
            self.jobs[key] = self.jobs.pop(key)
        else:
            self.results[key] = result
        self.running = bool(self.waiting)
        self.changed.emit()

    def _skip(self) -> None:
        if self.running:
            self.results[next(iter(self.waiting))] = Result(error=ENDED)
            self.go_on()
