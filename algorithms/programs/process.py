"""Runs a user's code in the process of `host.py`, and keeps the steps that it yields."""

import atexit
import os
import pickle
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from algorithms.core.errors import InputError
from algorithms.programs import host
from algorithms.programs.source import CodeError, Source

PATIENCE = 10.0  # seconds for one step
MOST_RECORDED = 100_000_000  # bytes of one run's steps
OVERHEAD = 150  # bytes that Python spends on keeping a step
MOST_PROCESSES = 2  # one for each side of a comparison
HOST_FLAG = "--host-code"  # makes the frozen app, which has no other Python, act as the host

Variable = tuple[str, Any, Any]  # its name, its shape or type, and its first few values
_numbers = count()


class Record(NamedTuple):
    """One yield."""

    fields: Any  # a dict of plain values, or else the name of the type that was yielded
    whole: bytes | None  # the dict and the globals for `decision`, which only the host can read
    line: int
    variables: Sequence[Variable]
    printed: str


class Ending(NamedTuple):
    """What happened after the last good step."""

    status: str  # a state's
    problem: str = ""
    line: int = 0
    variables: Sequence[Variable] = ()
    printed: str = ""


class NotFinite(InputError):
    """A step holds NaN or infinity."""


class Process:
    def __init__(self, source: Source) -> None:
        self.source = source
        frozen = getattr(sys, "frozen", False)
        threads = {f"{name}_NUM_THREADS": "1" for name in ("OPENBLAS", "OMP", "MKL")}
        self._child = subprocess.Popen(
            [sys.executable, HOST_FLAG] if frozen else [sys.executable, "-P", host.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | threads | {"MPLBACKEND": "agg"},  # or plt.show() would wait for ever
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._send(tuple(source))

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def ask(self, *request: Any) -> Iterator[tuple[Any, ...]]:
        """Any steps, and then the reply that ends them. Left unfinished, it ends the process."""
        assert self._child.stdout is not None
        finished = False
        try:
            self._send((PATIENCE, *request))
            while (reply := pickle.load(self._child.stdout))[0] == "step":
                yield reply
            finished = True
        except (EOFError, OSError, pickle.UnpicklingError):
            reply = ("fault", *self._cause_of_death(), (), "")
        finally:
            if not finished:
                self.close()
        yield reply

    def close(self) -> None:
        self._child.kill()
        with suppress(OSError, ValueError), self._child:  # which closes its pipes, and waits
            pass

    def _send(self, message: object) -> None:
        assert self._child.stdin is not None
        with suppress(OSError):  # reading will find that it has died
            pickle.dump(message, self._child.stdin, pickle.HIGHEST_PROTOCOL)
            self._child.stdin.flush()

    def _cause_of_death(self) -> tuple[str, int]:
        assert self._child.stderr is not None
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self._child.kill()
        said = self._child.stderr.read().decode("ascii", "replace")
        name = self.source.name.encode("ascii", "backslashreplace").decode()  # as faulthandler does
        found = re.search(rf'File "{re.escape(name)}", line (\d+)', said)
        line = int(found[1]) if found else 0
        if said.startswith("Timeout"):
            return (
                f"the code ran for {PATIENCE:g} seconds without a yield, so it was stopped here. "
                "Is this in a loop that never ends, or that has its yield outside it?"
            ), line
        if self._child.wait() == host.OUT_OF_MEMORY:
            return host.out_of_memory(), line
        return (
            f"the code ended its own process (exit code {self._child.wait()}), or the system did, "
            "as it may when memory runs out. Use return to finish training."
        ), line


_processes: dict[Source, Process] = {}  # the most recently used last


def process_for(source: Source) -> Process:
    process = _processes.pop(source, None)
    if process is not None and not process.alive:
        process.close()
        process = None
    _processes[source] = process or Process(source)
    while len(_processes) > MOST_PROCESSES:
        _processes.pop(next(iter(_processes))).close()
    return _processes[source]


@atexit.register
def close_processes() -> None:
    while _processes:
        _processes.popitem()[1].close()


def call(
    source: Source, function: str, arguments: list[Any], step: bytes | None = None, run: int = -1
) -> Any:
    """One of the file's functions, with any `step` as its last argument. Raises CodeError."""
    ((kind, *rest),) = process_for(source).ask("call", run, function, arguments, step)
    if kind == "fault":
        problem = rest[0].replace("without a yield", f"in {function}").split(", or that has")[0]
        raise CodeError(source.at(rest[1], problem + "?" * (problem[-1] not in ".?")), rest[1])
    return rest[0]


class Recording:
    """The steps of one call of `train`, fetched as they are wanted and counted from 1."""

    def __init__(
        self,
        source: Source,
        inputs: list[Any],
        parameters: Mapping[str, Any],
        check: Callable[[Record], tuple[int, ...]],
    ) -> None:
        """`check` gives the rows that a step touched, or raises InputError."""
        self.source, self.number, self._check = source, next(_numbers), check
        self._request = "start", self.number, inputs, dict(parameters)
        self._steps: list[bytes] = []
        self.touched: list[tuple[int, ...]] = []
        self.ending: Ending | None = None
        self.printed = ""  # the last of it
        self._bytes = 0
        self._yielded: int | None = None  # by the generator that the process now holds

    def has(self, step: int) -> bool:
        while len(self._steps) < step and self.ending is None:
            self._fetch()
        return step <= len(self._steps)

    def __getitem__(self, step: int) -> Record:
        self.has(step)
        return Record(*pickle.loads(self._steps[step - 1]))

    def _fetch(self) -> None:
        request = self._request if self._yielded is None else ("more", self.number)
        yielded, self._yielded = self._yielded or 0, None
        for kind, *rest in process_for(self.source).ask(*request):
            if self.ending is not None:
                continue
            if kind in ("ended", "fault"):
                self._hear(rest[-1])
            if kind == "step" and (yielded := yielded + 1) > len(self._steps):
                self._keep(rest[0])
            elif kind == "paused":
                self._yielded = yielded
            elif kind == "ended":
                self.ending = Ending("converged", printed=rest[0])
            elif kind == "fault":
                self.ending = Ending("failed", self.source.at(rest[1], rest[0]), *rest[1:])

    def _hear(self, printed: str) -> None:
        text = self.printed + printed
        self.printed = text if len(text) <= host.KEPT_PRINTED else "…" + text[-host.KEPT_PRINTED :]

    def _keep(self, packed: bytes) -> None:
        record = Record(*pickle.loads(packed))
        self._hear(record.printed)
        self._bytes += len(packed) + OVERHEAD
        if self._bytes > MOST_RECORDED:
            problem = (
                f"Stopped, because the recorded steps fill {MOST_RECORDED // 10**6} MB. Yield less "
                "often, or only the arrays that the model needs."
            )
            self.ending = Ending("limit", problem)
            return
        try:
            self.touched.append(self._check(record))
        except InputError as error:
            status = "diverged" if isinstance(error, NotFinite) else "failed"
            problem = self.source.at(record.line, f"at step {len(self._steps) + 1:,}, {error}")
            self.ending = Ending(status, problem, *record[2:])
        else:
            self._steps.append(packed)
