"""News from inside a long step, for whoever is waiting to show it. It never changes the result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from algorithms.core.state import State

SoFar = Callable[[], State]  # made only if it is going to be drawn
Listener = Callable[[str, SoFar | None], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report_progress(words: str, so_far: SoFar | None = None) -> None:
    if listener := _listener.get():
        listener(words, so_far)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def part_of_step(name: str) -> Iterator[None]:
    """News from here begins with `name`, and has no state, which would be only this part's."""
    outer = _listener.get()
    with listening(outer and (lambda words, _: outer(f"{name}, {words}", None))):
        yield
