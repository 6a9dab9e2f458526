"""A client for each side, and their worker, which is replaced if it dies or stops answering."""

from time import monotonic

from PySide6.QtCore import QObject, QTimer, Signal

from mlgui.document.experiment import Experiment
from mlgui.engine.messages import CloseRun, Frame, Preparing, RunProgress, StatesReply, WithinStep
from mlgui.engine.services import trainer
from mlgui.engine.worker import Runner
from mlgui.session.link import ServiceLink
from mlgui.session.run_client import RunClient

# Seconds to wait for one frame: of a run that is no longer wanted, and of any run.
IMPATIENT, HOPELESS = 4.0, 60.0


class Runs(QObject):
    clients_changed = Signal()
    framed = Signal(object)  # the client
    progressed = Signal()
    kept = Signal(object)  # the answer to a Keep
    slow = Signal(str)  # what to say, while a frame takes long enough for the user to wonder

    def __init__(self, runner: type[Runner], parent: QObject) -> None:
        super().__init__(parent)
        self.clients: list[RunClient] = []
        self.link = ServiceLink(trainer, runner, self)
        self.link.replied.connect(self._deliver)
        self.link.lost.connect(self._recover)
        self._deaths = 0  # in a row, with no frame between them
        self._preparing = ""  # the latest news of the frame that is awaited
        self._watchdog = QTimer(self, interval=400)
        self._watchdog.timeout.connect(self._check)

    def follow(self, experiments: tuple[Experiment, ...], smoothly: bool = False) -> None:
        before = len(self.clients)
        while len(self.clients) > len(experiments):
            client = self.clients.pop()
            self.link.send(CloseRun(client.number))
            client.retire()
        for k, experiment in enumerate(experiments):
            if k == len(self.clients):
                self.clients.append(self._new_client(k, experiment))
            self.clients[k].follow(experiment, smoothly)
        if len(self.clients) != before:
            self.clients_changed.emit()
        self.watch()

    def watch(self) -> None:
        if not self._watchdog.isActive():
            self._watchdog.start()

    def close(self) -> None:
        self._watchdog.stop()
        self.link.close()

    def _new_client(self, number: int, experiment: Experiment) -> RunClient:
        client = RunClient(number, self.link, experiment, self)
        client.framed.connect(lambda: self.framed.emit(client))
        client.progressed.connect(self.progressed)
        first = (self.clients or [client])[0].request
        client.want(box=first.box, plane=first.plane, slice_name=first.slice_name)
        return client

    def _deliver(self, reply: Frame | RunProgress | WithinStep | Preparing | StatesReply) -> None:
        if isinstance(reply, Preparing):
            self._preparing = reply.words
            return
        if isinstance(reply, StatesReply):
            self.kept.emit(reply)
            return
        number = (reply.progress if isinstance(reply, Frame) else reply).side
        if isinstance(reply, WithinStep):
            for client in self.clients[number : number + 1]:
                client.show_within(reply)
            return
        self._deaths, self._preparing = 0, ""
        if number < len(self.clients):
            self.clients[number].receive(reply)

    def _recover(self) -> None:
        self._deaths += 1
        self.restart(
            "Training keeps being ended by the system, perhaps for lack of memory. Your points "
            "are safe: try fewer of them, or a smaller model."
            if self._deaths > 2
            else ""
        )

    def restart(self, problem: str = "") -> None:
        self.link.reset()
        self._preparing = ""
        for client in self.clients:
            if problem and client.waiting_since is not None:
                client.fail(problem)
            else:
                client.start_again()
        self.watch()

    def _check(self) -> None:
        waiting = [client for client in self.clients if client.waiting_since is not None]
        if not waiting:
            self._watchdog.stop()
            return
        waited = monotonic() - min(client.waiting_since or 0 for client in waiting)
        if waited > HOPELESS:
            self.restart(
                "One step took over a minute, so training was stopped. Your points are safe: "
                "try fewer of them, or a smaller model."
            )
        elif waited > IMPATIENT and any(client.superseded for client in waiting):
            self.restart()
        elif waited > 0.4:
            self.slow.emit(self._news([client.frame for client in waiting if client.frame]))

    def _news(self, shown: list[Frame]) -> str:
        if within := next((frame.within for frame in shown if frame.within), None):
            return within.sentence
        if self._preparing:
            return f"Getting ready: {self._preparing}"
        return "Training… the picture is of an earlier step" if shown else "Getting ready…"
