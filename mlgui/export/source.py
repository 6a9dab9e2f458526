"""Values and remarks as source text, in which nothing that a user wrote can become code."""

import math
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

WIDTH = 100


def remark(text: str, sign: str = "#") -> list[str]:
    plain = "".join(letter if letter.isprintable() else " " for letter in text)
    return [f"{sign} {line}" for line in textwrap.wrap(plain, WIDTH - 2)]


def literal(value: Any) -> str:
    """Python that gives the value back exactly, with arrays as lists."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(literal, value)) + "," * (len(value) == 1) + ")"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def packed(pieces: Iterable[str], width: int) -> list[str]:
    """As many whole pieces to a line as fit."""
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) < width:
            lines[-1] += " " + piece
        else:
            lines.append(piece)
    return lines


def bracketed(opening: str, items: Iterable[str], closing: str) -> list[str]:
    """On one line if they fit, and otherwise indented between the brackets."""
    lines = packed((item + "," for item in items), WIDTH - 4)
    whole = opening + " ".join(lines)[:-1] + closing
    return [whole] if len(whole) <= WIDTH else [opening, *("    " + x for x in lines), closing]


def listing(opening: str, values: Iterable[Any], closing: str = "") -> list[str]:
    return bracketed(opening + "[", map(literal, values), "]" + closing)
