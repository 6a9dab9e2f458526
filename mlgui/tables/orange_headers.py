"""Orange's headers: three rows of names, types and flags, or one row of names such as cD#kind."""

import re
from collections.abc import Sequence

from mlgui.tables.cells import Heading, is_value
from mlgui.tables.numbers import Cell
from mlgui.tables.table import Role

_NUMERIC = {"c", "continuous", "numeric", "t", "time"}
_NOMINAL = {"d", "discrete", "categorical", "s", "string", "text"}
_ASIDE = {"m", "meta", "i", "ignore", "w", "weight"}
_ANSWER = {"c", "class"}
_PREFIXED = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(.+)")


def declarations(
    rows: Sequence[Sequence[Cell]], separator: str | None
) -> tuple[list[Heading], int] | None:
    """The headings and the number of rows that they fill, if the file starts as Orange's do."""
    if len(rows) < 3 or any(map(is_value, rows[0])):
        return None
    padding = [""] * len(rows[0])
    names, types, flags = ([*map(str, row), *padding][: len(padding)] for row in rows[:3])
    words = [set(flag.split()) for flag in flags]
    flagged = all(word in _ASIDE | _ANSWER or "=" in word for flag in words for word in flag)
    # A discrete column may list its values in place of a type.
    declared = all(kind in _NUMERIC | _NOMINAL or " " in kind or not kind for kind in types)
    # Rows of plain words could pass for declarations, so something must be unmistakable.
    known = _NUMERIC | _NOMINAL
    only_types = set(types) <= known and not set(map(str, rows[2])) <= known | {""}
    marked = flagged and any(words) and any(types)
    sure = _NUMERIC & set(types) or (separator == "\t" and (marked or only_types))
    if not (declared and sure and (flagged or separator == "\t")):
        return None
    headings = [
        Heading(name, role=_role(flag) if flagged else "", nominal=kind not in {"", *_NUMERIC})
        for name, kind, flag in zip(names, types, words, strict=True)
    ]
    return headings, 3 if flagged else 2  # a blank row of flags has already gone


def heading(name: str) -> Heading:
    if found := _PREFIXED.fullmatch(name):
        letters = set(found[1])
        return Heading(found[2], role=_role(letters), nominal=bool(letters & {"D", "S"}))
    return Heading(name)


def _role(flags: set[str]) -> Role:
    return "answer" if flags & _ANSWER else "aside" if flags & _ASIDE else ""
