"""Long exports, which say how far they have got and end with the file's content."""

from collections.abc import Callable, Generator

# Yields what it is doing and the share done, or None where that cannot be known.
Work = Generator[tuple[str, float | None], None, bytes | str]


def finish(work: Work, report: Callable[[str], object] = lambda text: None) -> bytes | str:
    while True:
        try:
            report(next(work)[0])
        except StopIteration as end:
            content: bytes | str = end.value
            return content
