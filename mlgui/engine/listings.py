"""The source of the functions that a step ran."""

import inspect
import textwrap
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple


class Listing(NamedTuple):
    file: str  # with its folder, as in textbook/smo.py
    source: str
    whole_file: str


@lru_cache(maxsize=256)
def listing(code: Any) -> Listing | None:
    """Of a function or a module; None for one that came from no file."""
    try:
        path, source = Path(inspect.getfile(code)), inspect.getsource(code)
        whole_file = inspect.getsource(inspect.getmodule(code) or code)
    except (OSError, TypeError):
        return None
    return Listing(f"{path.parent.name}/{path.name}", textwrap.dedent(source), whole_file)
