"""The picture part of the way from one step to the next."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from algorithms.core.marks import Mark, Tint


def between(old: tuple[Mark, ...], new: tuple[Mark, ...], share: float) -> tuple[Mark, ...]:
    """Marks with a key move smoothly; the others are simply the new ones."""
    earlier = {_name(mark): mark for mark in old if any(_name(mark)[1:])}
    return tuple(
        _blend(earlier[_name(mark)], mark, share) if _name(mark) in earlier else mark
        for mark in new
    )


def _name(mark: Mark) -> tuple[type[Mark], str, bool]:
    return type(mark), mark.key, isinstance(mark, Tint)


def _blend(old: Mark, new: Mark, share: float) -> Mark:
    if getattr(old, "box", None) != getattr(new, "box", None):
        return new
    changes: dict[str, Any] = {}
    for field in fields(new):
        before, after = getattr(old, field.name), getattr(new, field.name)
        if isinstance(after, np.ndarray) and after.dtype.kind == "f":
            if np.shape(before) != after.shape:
                return new
            changes[field.name] = before + share * (after - before)
    return replace(new, **changes)
