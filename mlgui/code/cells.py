"""Gathers a function from a notebook's cells, and what it uses, into the text of one file."""

import dis
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from algorithms.core.errors import InputError
from algorithms.programs.source import Source
from mlgui.export.source import literal

NAME = "notebook"


def source_of(train: Callable[..., Any]) -> Source:
    """With the notebook's `task` and `decision`, if it has them."""
    known, parts = train.__globals__, dict[str, str]()

    def gather(name: str, value: Any) -> None:
        if name in parts:
            return
        if not (inspect.isfunction(value) and value.__globals__ is known):
            parts[name] = _defined(name, value)
            return
        parts[name], text = "", _text(value)
        uses = [*_globals(compile(text, NAME, "exec"))]
        for used in filter(known.__contains__, uses):
            gather(used, known[used])
        del parts[name]  # so that it comes after what its defaults use
        renamed = text.replace(f"def {value.__name__}(", f"def {name}(", 1)
        parts[name] = f"\n{renamed}"

    for name, value in {
        "task": known.get("task"),
        "train": train,
        "decision": known.get("decision"),
    }.items():
        if isinstance(value, str) or inspect.isfunction(value):
            gather(name, value)
    return Source(NAME, "\n".join(parts.values()), str(Path.cwd()))


def _text(function: Callable[..., Any]) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function))
    except OSError:
        raise _unusable(function.__name__) from None


def _globals(code: CodeType) -> Iterator[str]:
    loads = ("LOAD_GLOBAL", "LOAD_NAME")
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in loads)
    for inner in code.co_consts:
        yield from _globals(inner) if isinstance(inner, CodeType) else ()


def _defined(name: str, value: Any) -> str:
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}"
    if isinstance(value, int | float | str):
        return f"{name} = {literal(value)}"
    home, own = getattr(value, "__module__", "__main__"), getattr(value, "__name__", name)
    if home != "__main__" and getattr(sys.modules.get(home), own, None) is value:
        return f"from {home} import {own} as {name}"
    raise _unusable(name)


def _unusable(name: str) -> InputError:
    return InputError(
        f"train runs in another process, and {name} cannot be taken there from the notebook. Make "
        "it inside the function, or put the code in a file, as with %%writefile mine.py."
    )
