"""Checks parsed JSON or TOML against a type. Scenes, lessons and progress all use this."""

import re
from typing import Any, TypeVar

import msgspec

from algorithms.core.errors import InputError

T = TypeVar("T")
KINDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
    "null": "null",
}


class Damaged(InputError):
    """Something in a file is not as it must be. The message begins with its place."""

    def __init__(self, place: str, fault: str) -> None:
        super().__init__(f"{place.strip('.') or 'it'} {fault}")


def checked(value: Any, wanted: type[T], place: str = "") -> T:
    """`value` as that type. Raises Damaged, in words for someone who edits the file by hand."""
    try:
        return msgspec.convert(value, wanted)
    except msgspec.ValidationError as error:
        fault, _, path = str(error).partition(" - at `$")
    place += path.rstrip("`")
    if missing := re.match(r"Object missing required field `(.*)`", fault):
        raise Damaged(f"{place}.{missing[1]}", "is missing")
    if expected := re.match(r"Expected `(.*?)`([^,]*)", fault):
        kinds = " or ".join(KINDS.get(kind, kind) for kind in expected[1].split(" | "))
        raise Damaged(place, f"must be {kinds}{expected[2].replace('>=', '≥').replace('<=', '≤')}")
    raise Damaged(place, f"cannot be used ({fault[:80]})")
