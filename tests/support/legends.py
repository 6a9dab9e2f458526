"""Which entries of a legend would look the same in black and white."""

from itertools import combinations

from algorithms.core.marks import Area
from mlgui.canvas.legend import entries_of

BOLDER = 1.6  # a line this many times as wide as another is told from it
DENSER = 2.5  # and so is an area this many times as opaque


def look_alikes(marks):
    pairs = combinations(entries_of(marks).items(), 2)
    return [(first, second) for (first, a), (second, b) in pairs if _alike(a, b)]


def _alike(a, b):
    if isinstance(a, Area) and isinstance(b, Area):
        return max(a.opacity, b.opacity) < DENSER * min(a.opacity, b.opacity)
    thin, bold = sorted(getattr(mark, "width", 1) for mark in (a, b))
    return _form(a) == _form(b) and bold < BOLDER * thin


def _form(mark):
    shape = getattr(mark, "shape", None)
    shape = mark.role if shape == "class" else shape  # every class has its own
    return type(mark), shape, getattr(mark, "dash", None), getattr(mark, "arrows", None)
