"""Runs a service in a process of its own, or inline behind the same interface."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.context import SpawnProcess
from queue import SimpleQueue
from threading import Thread
from traceback import format_exception
from typing import Any, Protocol

from mlgui.engine import processes

SMALL = 2000  # bytes
GRACE = 0.2  # seconds for a thread to notice that the process has gone
_started_early: dict[object, tuple[SpawnProcess, Connection]] = {}


class Service(ABC):
    # Sends a reply from the middle of some work. Inline, nobody could see it, so it is dropped.
    post: Callable[[object], None] = staticmethod(lambda reply: None)
    # Likewise: the next message, if one has come, which stays first in line; and its removal.
    peek: Callable[[], object] = staticmethod(lambda: None)
    take: Callable[[], object] = staticmethod(lambda: None)

    @abstractmethod
    def answer(self, message: Any) -> Iterable[object]:
        """The replies to a message. Each is sent as soon as it is yielded."""

    def busy(self) -> bool:
        """Whether there is `work` to do between messages."""
        return False

    def work(self) -> Iterable[object]:
        """A few milliseconds of background work, and any news of it."""
        return ()


class Lost:
    """Delivered in place of a reply when the process has died."""


class WorkerFault(Exception):
    """Delivered with the traceback of whatever reaches `sys.excepthook` in the process."""


class Runner(Protocol):
    def __init__(
        self, service: Callable[[], Service], deliver: Callable[[object], None]
    ) -> None: ...

    def send(self, message: object) -> None: ...

    def close(self) -> None: ...


class Inline:
    """Does everything at once, in the caller's thread. For the commands and for tests."""

    def __init__(self, service: Callable[[], Service], deliver: Callable[[object], None]) -> None:
        self._service, self._deliver = service(), deliver

    def send(self, message: object) -> None:
        for reply in self._service.answer(message):
            self._deliver(reply)
        while self._service.busy():
            for reply in self._service.work():
                self._deliver(reply)

    def close(self) -> None:
        pass


class Worker:
    """`send` never waits, and `deliver` is called from another thread."""

    def __init__(self, service: Callable[[], Service], deliver: Callable[[object], None]) -> None:
        early = _started_early.pop(service, None)
        self.process, self._pipe = early or _spawn(service)
        self._deliver = deliver
        self._closed = False
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._posted = self._written = 0
        self._answered = False  # since the last direct send, so the buffer cannot fill up
        self._writer = Thread(target=self._write, daemon=True)
        self._reader = Thread(target=self._read, daemon=True)
        self._writer.start()
        self._reader.start()

    def send(self, message: object) -> None:
        parcel = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        # A small parcel fits the pipe's buffer, and the thread would hold it up until we idle.
        if len(parcel) < SMALL and self._posted == self._written and self._answered:
            self._answered = False
            with suppress(OSError):
                self._pipe.send_bytes(parcel)
        else:
            self._posted += 1
            self._outbox.put(parcel)

    def close(self) -> None:
        """A service holds nothing that cannot be made again, so it is simply killed."""
        self._closed = True
        self._outbox.put(None)
        self.process.kill()
        self.process.join()
        self._reader.join()
        self._writer.join(GRACE)
        self._pipe.close()  # which frees a writer that is still waiting for a reader
        self._writer.join(GRACE)

    def _write(self) -> None:
        with suppress(OSError, TypeError):  # the second, if the pipe is closed in mid-message
            while (parcel := self._outbox.get()) is not None:
                self._pipe.send_bytes(parcel)
                self._written += 1

    def _read(self) -> None:
        # On Windows we hold the far end of the pipe too, until the process has loaded. If it dies
        # before then, the pipe never breaks.
        with suppress(EOFError, OSError):
            while not self._closed and self._pipe in wait([self._pipe, self.process.sentinel]):
                reply, self._answered = self._pipe.recv(), True
                self._deliver(reply)
        if not self._closed:
            self._deliver(Lost())


def start_early(service: Callable[[], Service]) -> None:
    """Lets the process of the next `Worker` for this service load while the window does."""
    _started_early[service] = _spawn(service)


def _spawn(service: Callable[[], Service]) -> tuple[SpawnProcess, Connection]:
    # The child reads these as it starts. More threads would only fight the window for cores.
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    process = context.Process(target=_serve, args=(service, far_end), daemon=True)
    processes.start(process)
    far_end.close()
    return process, pipe


class _Inbox:
    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._first = pipe, None

    def peek(self) -> object:
        if self._first is None and self._pipe.poll():
            self._first = self._pipe.recv()
        return self._first

    def take(self) -> object:
        message, self._first = self._first, None
        return self._pipe.recv() if message is None else message


def _serve(make: Callable[[], Service], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the window, which then ends this
    Thread(target=_end_with_parent, daemon=True).start()
    sys.excepthook = lambda *fault: pipe.send(WorkerFault("".join(format_exception(*fault))))
    try:
        service = make()
        inbox = _Inbox(pipe)
        service.post, service.peek, service.take = pipe.send, inbox.peek, inbox.take
        gc.freeze()  # or each full collection would walk every module, and hold up a frame
        while True:
            idle = service.busy() and inbox.peek() is None
            for reply in service.work() if idle else service.answer(inbox.take()):
                pipe.send(reply)
    except (EOFError, ConnectionError, MemoryError):
        pass
    except Exception as error:
        report_fault(error)


def report_fault(error: Exception) -> None:
    """Has an unforeseen error shown and logged, from either process, without raising it."""
    sys.excepthook(type(error), error, error.__traceback__)


def _end_with_parent() -> None:
    """Even in the middle of a long step."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
