"""Keeps needless work out of the way while modules and widgets are being made."""

import builtins
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def starting_up() -> Iterator[None]:
    """What is made here lives to the end, so neither this nor any later collection looks at it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def load_qt() -> None:
    """PySide reads the source of every module imported after it, for features we never use."""
    plain_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = plain_import
