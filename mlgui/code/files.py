"""Reads a user's Python file, without running it."""

from importlib.util import decode_source
from pathlib import Path

from algorithms.core.errors import InputError
from algorithms.programs.program import Program
from algorithms.programs.source import MOST_CHARACTERS, Source
from mlgui.files import load


def is_code(path: Path | str | None) -> bool:
    return str(path).lower().endswith(".py")


def read_source(path: Path) -> Source:
    try:
        text = decode_source(load(path))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except (SyntaxError, UnicodeError):
        raise InputError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"{path.name} has over {MOST_CHARACTERS:,} characters. Leave any data out."
        )
    return Source(path.name, text, str(path.absolute().parent))


def algorithm_named(word: str) -> str:
    """The id for what a user typed: a built-in's own, or the program in a file."""
    return Program(read_source(Path(word))) if is_code(word) else word
