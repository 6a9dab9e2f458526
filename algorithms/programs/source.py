"""The text of a user's file, and a mistake in it."""

from typing import NamedTuple

from algorithms.core.errors import InputError

MOST_CHARACTERS = 200_000


class Source(NamedTuple):
    name: str
    text: str
    folder: str = ""  # from which it may import the user's other files

    def at(self, line: int, problem: str) -> str:
        return f"{self.name}, line {line}: {problem}" if line else f"{self.name}: {problem}"


class CodeError(InputError):
    """A mistake in the user's code, at a line counted from 1, or at 0 if there is no one line."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line
