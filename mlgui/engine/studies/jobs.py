"""The service behind sweeps, learning curves and comparisons."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import partial
from time import process_time
from typing import Any, NamedTuple

from mlgui.engine.studies.assessment import Result
from mlgui.engine.worker import Service

Job = Callable[..., Result]


class JobRequest(NamedTuple):
    jobs: Mapping[Any, Job]
    patience: float | None = None  # seconds, after which a job goes to the back; it takes a `tick`


class _OutOfTime(BaseException):
    """Not an Exception, which a job would take for a failure of its own."""


class JobService(Service):
    """Answers with (key, result) for each job, or with (key, None) as one is put off."""

    def answer(self, request: JobRequest) -> Iterator[tuple[Hashable, Result | None]]:
        slow = dict(request.jobs)
        if request.patience is not None and len(slow) > 1:
            for key, job in request.jobs.items():
                try:
                    result = job(tick=partial(_check, process_time() + request.patience))
                    del slow[key]
                except _OutOfTime:
                    result = None
                yield key, result
        for key, job in slow.items():
            yield key, job()


def _check(deadline: float) -> None:
    if process_time() > deadline:
        raise _OutOfTime
