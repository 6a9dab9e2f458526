"""The disposable process that runs a user's code. It guards against mistakes, and is no sandbox.

It is run as a script and imports only numpy, so that it starts quickly. Requests and replies are
pickled tuples on its standard input and output; `process.py` is the other end.
"""

import builtins
import faulthandler
import inspect
import io
import linecache
import os
import pickle
import random
import re
import reprlib
import signal
import sys
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Thread
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

MEMORY = 2**30  # bytes
OUT_OF_MEMORY = 77  # the exit code
MOST_PRINTED, KEPT_PRINTED = 1_000_000, 2000  # characters in one step
BATCH_SECONDS, BATCH_STEPS = 0.01, 256
MOST_RUNS = 8  # paused generators; an older one is run again if more of it is wanted
MOST_VARIABLES, FEW = 40, 6
MODULE = "your_code"


class Mistake(BaseException):
    """Not an Exception, so that the user's `except Exception` lets it through."""


class Printed(io.TextIOBase):
    def __init__(self) -> None:
        self.tail, self.length = "", 0

    def write(self, text: str) -> int:
        self.tail, self.length = (self.tail + text)[-KEPT_PRINTED:], self.length + len(text)
        if self.length > MOST_PRINTED:
            raise Mistake(
                f"the code printed over {MOST_PRINTED:,} characters without a yield. Is this line "
                "in a loop that never ends?"
            )
        return len(text)

    def take(self) -> str:
        text = "…" * (self.length > len(self.tail)) + self.tail
        self.tail, self.length = "", 0
        return text


class NoKeyboard(io.TextIOBase):
    def read(self, *_: Any) -> Any:
        raise Mistake(
            "there is no keyboard for input() to read. Make the value an argument of train, with "
            "a default."
        )

    readline = read


@dataclass
class Run:
    module: ModuleType
    steps: Iterator[Any]
    chance: tuple[Any, Any]  # runs take turns, and must not draw each other's random numbers


class Server:
    def __init__(self, replies: io.BufferedWriter, name: str, text: str, folder: str) -> None:
        self.replies, self.name, self.text, self.folder = replies, name, text, folder
        self.runs: dict[int, Run] = {}
        self.printed = sys.stdout = sys.stderr = Printed()
        sys.stdin = NoKeyboard()
        sys.argv, sys.dont_write_bytecode = [name], True
        sys.path += [folder] if folder else []
        builtins.exit = builtins.quit = sys.exit  # type: ignore[assignment]  # a frozen app has none
        linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name

    def reply(self, *message: Any) -> None:
        pickle.dump(message, self.replies, pickle.HIGHEST_PROTOCOL)
        self.replies.flush()

    def serve(self, request: str, number: int, *arguments: Any) -> None:
        try:
            getattr(self, request)(number, *arguments)
        except BaseException as error:
            if request != "call":
                self.runs.pop(number, None)
            own = [
                (frame, line)
                for frame, line in traceback.walk_tb(error.__traceback__)
                if frame.f_code.co_filename == self.name
            ]
            frame, line = own[-1] if own else (None, 0)
            self.reply("fault", explained(error), line, variables(frame), self.printed.take())

    def load(self) -> ModuleType:
        """Afresh for each run, with any modules of the user's own that it imports."""
        for name, known in list(sys.modules.items()):
            if (
                self.folder
                and getattr(known, "__dict__", {}).get("__file__")
                == f"{self.folder}{os.sep}{name}.py"
            ):
                del sys.modules[name]
        module = sys.modules[MODULE] = ModuleType(MODULE)
        module.__file__ = os.path.join(self.folder, self.name)  # noqa: PTH118 (pathlib loads slowly)
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        exec(compile(self.text, self.name, "exec", dont_inherit=True), vars(module))
        return module

    def start(self, number: int, inputs: list[Any], parameters: dict[str, Any]) -> None:
        inputs[0].setflags(write=False)
        inputs[1:] = [np.array(t) for t in inputs[1:]]
        module = self.load()
        steps = module.train(*inputs, **parameters)
        if not isinstance(steps, Iterable) or isinstance(steps, tuple | np.ndarray):
            raise Mistake('train has no yield. After each step, write: yield {"w": w, "b": b}')
        self.runs[number] = Run(
            module, iter([steps] if isinstance(steps, dict) else steps), chance()
        )
        if len(self.runs) > MOST_RUNS:
            del self.runs[next(iter(self.runs))]
        self.more(number)

    def more(self, number: int) -> None:
        if (run := self.runs.get(number)) is None:
            return self.reply("forgotten")
        sys.modules[MODULE] = run.module
        random.setstate(run.chance[0])
        np.random.set_state(run.chance[1])  # noqa: NPY002
        deadline = time.monotonic() + BATCH_SECONDS
        for count, step in enumerate(run.steps, 1):
            self.reply("step", self.record(run, step))
            if count == BATCH_STEPS or time.monotonic() > deadline:
                run.chance = chance()
                return self.reply("paused")
        return self.reply("ended", self.printed.take())

    def record(self, run: Run, step: Any) -> bytes:
        generator: Any = run.steps
        while inspect.isgenerator(inner := getattr(generator, "gi_yieldfrom", None)):
            generator = inner
        frame = getattr(generator, "gi_frame", None)
        line = frame.f_lineno if frame and frame.f_code.co_filename == self.name else 0
        whole = None
        if hasattr(run.module, "decision"):  # which sees everything just as it was at the yield
            whole = pickled(step, read_by_decision(vars(run.module))) or pickled(step, {})
        fields = plain(step) if isinstance(step, dict) else type(step).__name__
        parts = fields, whole, line, variables(frame), self.printed.take()
        return pickle.dumps(parts, pickle.HIGHEST_PROTOCOL)

    def call(self, number: int, function: str, arguments: list[Any], step: bytes | None) -> None:
        module = sys.modules[MODULE] = (
            self.runs[number].module if number in self.runs else self.load()
        )
        *last, then = [{}] if step is None else pickle.loads(step)
        now = dict(vars(module))
        vars(module).update(then)
        try:
            value = plain(getattr(module, function)(*arguments, *last))
        finally:
            vars(module).update({name: now[name] for name in then if name in now})
        self.printed.take()
        self.reply("value", value)


def pickled(*values: Any) -> bytes | None:
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        return pickle.dumps(values, pickle.HIGHEST_PROTOCOL)
    return None


def read_by_decision(scope: dict[str, Any]) -> dict[str, Any]:
    """The globals that it names, itself or through the file's other functions."""
    found, names = {}, ["decision"]
    for name in names:
        value = scope.get(name)
        if inspect.isfunction(value) and value.__globals__ is scope:
            names += sorted(names_in(value.__code__) - set(names))
        elif name in scope and not (inspect.ismodule(value) or inspect.isroutine(value)):
            found[name] = value
    return found


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def chance() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state()  # noqa: NPY002


def explained(error: BaseException) -> str:
    if isinstance(error, Mistake):
        return str(error)
    if isinstance(error, SystemExit):
        return "exit() would end the whole program. Use return to finish training."
    if isinstance(error, MemoryError):
        return out_of_memory()
    if isinstance(error, ValueError) and "read-only" in str(error):
        return (
            "this line changes X, which holds the points and must stay as it is. A row or slice "
            "of X is still X, so work on a copy, as in X[n].copy()."
        )
    if isinstance(error, TypeError) and re.search(r"Cannot cast ufunc.*float.*'int", str(error)):
        return (
            "this line puts decimals into an array of whole numbers. Start that array with "
            "decimals, as in np.zeros(2) or np.array([0.0, 0.0])."
        )
    if isinstance(error, SyntaxError):  # in a file that this one imports
        return f"{type(error).__name__}: {error}."
    return traceback.format_exception_only(error)[0].strip()[:500].rstrip(".") + "."


def out_of_memory() -> str:
    return (
        f"the code asked for more than its {MEMORY >> 30} GB of memory. Look for a list that "
        "keeps growing, or an array with the wrong shape."
    )


def plain(value: Any, depth: int = 0) -> Any:
    """In types that the other process knows. Anything else is described in words."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, dict) and depth < 8:
        return {str(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | range) and depth < 8:
        return [plain(item, depth + 1) for item in value]
    if hasattr(value, "__array__") and (array := np.asarray(value)).dtype.kind in "biufc":
        return array if array.ndim else array.item()
    return in_words(value)


def in_words(value: Any) -> str:
    """Without an address in memory, which differs from run to run."""
    bare: bool = inspect.getattr_static(type(value), "__repr__") is object.__repr__
    return f"<{type(value).__name__}>" if bare else reprlib.repr(value)


def variables(frame: FrameType | None) -> list[tuple[str, Any, Any]]:
    """Each local's name, its shape or type, and its first few values."""
    found: list[tuple[str, Any, Any]] = []
    for name, value in list(frame.f_locals.items()) if frame else ():
        if name.startswith((".", "__")) or callable(value) or isinstance(value, ModuleType):
            continue
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            found.append((name, value.shape, np.ravel(value.flat[:FEW]).tolist()))
        elif isinstance(value, int | float | np.integer | np.floating | np.bool_):
            found.append((name, type(value).__name__, plain(value)))
        elif isinstance(value, list | tuple | dict | set):
            items = [
                np.shape(v) if isinstance(v, np.ndarray) else plain(v, 8)
                for v, _ in zip(value, range(FEW + 1), strict=False)
            ]
            found.append((name, f"{type(value).__name__} of {len(value):,}", items))
        else:
            found.append((name, type(value).__name__, in_words(value)))
    return found[:MOST_VARIABLES]


def limit_memory() -> None:
    """Only Linux enforces a limit. Elsewhere a thread watches the peak."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        return

    def watch() -> None:
        while peak_memory() < MEMORY:
            time.sleep(0.05)
        os._exit(OUT_OF_MEMORY)

    Thread(target=watch, daemon=True).start()


def peak_memory() -> int:
    if sys.platform == "win32":
        import ctypes

        counters = (ctypes.c_size_t * 9)()  # PROCESS_MEMORY_COUNTERS, whose second word is the peak
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(
            this_process, counters, ctypes.sizeof(counters)
        )
        return int(counters[1])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes, on macOS


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends this
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    last_words = os.dup(2)
    for stream in (0, 1, 2):  # so that nothing the user writes can be taken for a reply
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    faulthandler.enable(last_words)
    inbox: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)  # the parent has gone, whatever the user's code is doing

    Thread(target=listen, daemon=True).start()
    limit_memory()
    server = Server(replies, *inbox.get())
    while True:
        patience, *request = inbox.get()
        # This watchdog needs no interpreter lock, so it ends even a loop inside numpy.
        faulthandler.dump_traceback_later(patience, exit=True, file=last_words)
        server.serve(*request)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
