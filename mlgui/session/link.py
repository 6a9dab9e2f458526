"""A service's replies as Qt signals, with its process replaced if it dies."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal

from mlgui.engine.worker import Lost, Runner, Service, WorkerFault


class ServiceLink(QObject):
    replied = Signal(object)
    lost = Signal()  # everything sent so far is forgotten; the next `send` starts a new process
    _arrived = Signal(int, object)

    def __init__(
        self, service: Callable[[], Service], runner: type[Runner], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._service, self._kind = service, runner
        self.runner: Runner | None = None
        self._generation = 0
        self._closed = False
        self._arrived.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        if self.runner is None and not self._closed:
            generation = self._generation
            self.runner = self._kind(
                self._service, lambda reply: self._arrived.emit(generation, reply)
            )

    def send(self, message: object) -> None:
        self.start()
        if self.runner is not None:
            self.runner.send(message)

    def reset(self) -> None:
        """Ends the process, and drops any replies that are still on their way."""
        self._generation += 1
        if self.runner is not None:
            self.runner.close()
        self.runner = None

    def close(self) -> None:
        self._closed = True
        self.reset()

    def _pass_on(self, generation: int, reply: object) -> None:
        if generation != self._generation:
            return
        if isinstance(reply, WorkerFault):
            raise reply
        if isinstance(reply, Lost):
            self.reset()
            self.lost.emit()
        else:
            self.replied.emit(reply)
