"""Long exports, which say how far they have got and end with the file's content."""

from collections.abc import Callable, Generator, Iterator
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import numpy as np

from algorithms.core.errors import InputError
from mlgui.engine.worker import Service, report_fault

T = TypeVar("T")
REPORT_INTERVAL = 0.05  # seconds

# Yields what it is doing and the share done, or None where that cannot be known.
ExportTask = Generator[tuple[str, float | None], None, bytes | str]


def finish(
    work: Generator[tuple[str, Any], None, T], report: Callable[[str], object] = lambda text: None
) -> T:
    while True:
        try:
            report(next(work)[0])
        except StopIteration as end:
            content: T = end.value
            return content


class ExportProgress(NamedTuple):
    text: str
    share: float | None


class Outcome(NamedTuple):
    content: Any = b""  # a file's, or a document to show
    problem: str = ""


class Exporter(Service):
    """It writes no file, so it can be killed at any moment and leave nothing behind."""

    def answer(self, message: Callable[[], ExportTask]) -> Iterator[ExportProgress | Outcome]:
        work, due = message(), 0.0
        try:
            while True:
                with np.errstate(all="ignore"):
                    report = ExportProgress(*next(work))
                if monotonic() >= due:
                    due = monotonic() + REPORT_INTERVAL
                    yield report
        except StopIteration as end:
            yield Outcome(end.value)
        except InputError as error:
            yield Outcome(problem=str(error))
        except MemoryError:
            yield Outcome(problem="There is not enough memory for it. Try a shorter run.")
        except Exception as error:
            report_fault(error)
            yield Outcome(problem=f"The export met a fault in mlgui ({type(error).__name__}).")
