"""Ctrl+C while Qt is at work."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

INTERRUPTED = 130


@contextmanager
def ending_at_once(tidy: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Qt aborts on a KeyboardInterrupt while it loads, and swallows one raised in a slot."""

    def end(*_: object) -> None:
        with suppress(Exception):
            tidy()
            print("mlgui: Interrupted.", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # the workers end with us

    usual = signal.signal(signal.SIGINT, end)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
