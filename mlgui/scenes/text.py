"""A scene's JSON as text: laid out for reading, and with a checksum that ignores the layout."""

import json
import math
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

CHUNK = 2000  # numbers converted in one go, between which the window's thread gets its turn


def plain(value: Any) -> Any:
    """In JSON's own types, with "inf", "-inf" and "nan" for the numbers that it lacks."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiu" and np.isfinite(value).all():
        return value.tolist()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def laid_out(value: Any, indent: str = "") -> Iterator[str]:
    """A line for each key of an object, and one line for a whole list of numbers."""
    inner = indent + " "
    if isinstance(value, dict) and value:
        for k, (key, item) in enumerate(value.items()):
            yield f"{',' if k else '{'}\n{inner}{json.dumps(key)}: "
            yield from laid_out(item, inner)
        yield f"\n{indent}}}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for k, item in enumerate(value):
            yield ", " if k else "["
            yield from laid_out(item, indent)
        yield "]"
    elif isinstance(value, list) and value:
        for start in range(0, len(value), CHUNK):
            yield ("," if start else "[") + _compact(value[start : start + CHUNK])[1:-1]
        yield "]"
    else:
        yield _compact(value)


def checksum(content: Any) -> str:
    total = 0
    for piece in laid_out(content):
        total = zlib.crc32(piece.encode().translate(None, b" \n"), total)
    return f"{total:08x}"


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
