"""What the commands print: strict JSON, plain tables, and progress."""

import json
import math
import re
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self


def plain(value: Any) -> Any:
    """`value` in JSON's own types. Infinity becomes "inf", which strict JSON has no number for."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def as_json(value: Any) -> str:
    try:
        return json.dumps(value, allow_nan=False, default=plain)
    except ValueError:  # an infinity somewhere: only then is every number looked at
        return json.dumps(plain(value), allow_nan=False)


def print_json(value: Mapping[str, Any]) -> None:
    print(as_json(value))


def printable(text: str) -> str:
    """Text from a file, with the control characters that a terminal would obey spelt out."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def brief(value: Any, most: int = 12) -> str:
    """A number, or nested lists of them, cut short for reading."""
    value = plain(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {brief(item, most)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        rest = [f"... {len(value) - most:,} more"] if len(value) > most else []
        return "[" + ", ".join([*(brief(item, most) for item in value[:most]), *rest]) + "]"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def print_table(title: str, rows: Iterable[Sequence[str]]) -> None:
    """Aligned columns under a title. Nothing is printed when there are no rows."""
    lines = [[printable(cell) for cell in row] for row in rows]
    if lines:
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        print(printable(title))
        for line in lines:
            print("  " + "  ".join(map(str.ljust, line, widths)).rstrip())


def print_notes(notes: Iterable[str]) -> None:
    print_table("Notes", ([note] for note in notes))


def say_if_past_the_end(asked: int | None, reached: int) -> None:
    if asked is not None and reached < asked:
        print(
            f"mlgui: This run ends at step {reached}, which is drawn in place of step {asked}.",
            file=sys.stderr,
        )


class ProgressLine:
    """One line on a terminal's standard error, rewritten as the work goes on and then erased."""

    EVERY = 0.25  # seconds

    def __init__(self) -> None:
        self._next = time.monotonic() + self.EVERY if sys.stderr.isatty() else math.inf
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next

    def show(self, text: str) -> None:
        """Call this when `due`, so that the text is made only when it will be seen."""
        text = text[:79]
        self._width = max(self._width, len(text))
        print("\r" + text.ljust(self._width), end="", file=sys.stderr, flush=True)
        self._next = time.monotonic() + self.EVERY


class Failure(Exception):
    """A check went wrong in a way that one line explains."""
