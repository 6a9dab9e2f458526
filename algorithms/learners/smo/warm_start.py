"""Feasible multipliers to start from: typed, carried over from another run, or from nothing."""

import math

import numpy as np

from algorithms.core.arrays import Floats, Ints, as_numbers
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.learners.smo.state import DualState
from algorithms.numerics.dual import Dual


def carried_over(problem: Dual, data: Data, init: Init) -> Floats:
    """The multipliers of `init` on today's points. They may break the constraints."""
    copies = problem.M // problem.N
    a = np.zeros((copies, data.N))
    old = init.state
    if isinstance(old, DualState) and init.ids is not None and len(old.a) == copies * len(init.ids):
        rows, values = np.arange(len(init.ids)), old.a.reshape(copies, -1)
    else:
        rows = support_rows(data, init)
        given = init.array("a", (len(rows),))
        values = np.maximum([given, -given], 0) if copies == 2 else given[None]
    places = init.moved(rows, data)
    a[:, places[places >= 0]] = values[:, places >= 0]
    return a.ravel()


def repaired(problem: Dual, a: Floats) -> Floats:
    """`a` clipped to the box, with as few multipliers as possible changed to meet each total."""
    a = np.clip(a, 0, problem.bound)
    errors = None
    for member, total in zip(problem.members, problem.totals, strict=True):
        excess = float(problem.signs[member] @ a[member]) - total
        rounding = 1e-12 * max(float(a[member].sum()), abs(total))
        if abs(excess) <= rounding:
            continue
        if errors is None:
            errors = problem.errors(a) if a.any() else np.zeros(problem.M)
        # Shrink multipliers before growing any, and take first those that the dual misses least.
        way = -math.copysign(1, excess)
        grows = problem.signs == way
        order = np.lexsort((way * errors, grows))
        left = abs(excess)
        for v in order[member[order]].tolist():
            room = problem.room(v, a[v], way)
            if room <= left + rounding:
                a[v] = problem.bound if grows[v] else 0.0
            else:
                a[v] += left if grows[v] else -left
            left -= room
            if left <= rounding:
                break
    return a


def support_rows(data: Data, init: Init) -> Ints:
    """The rows that a starting model's values belong to: all of them, if it lists none."""
    if init.fields.get("support") is None:
        return np.arange(data.N)
    rows = as_numbers(init.fields["support"], "The starting support")
    # A whole model may have been trained on more points than are left; typed rows must exist.
    end = 2**31 if "b" in init.fields else data.N
    whole = rows.ndim == 1 and np.all((rows == np.round(rows)) & (rows >= 0) & (rows < end))
    if not whole or len(np.unique(rows)) < len(rows):
        raise InputError(
            f"The starting support must list different rows from 0 to {data.N - 1}. Correct it, "
            "or leave it out and give one value for every point."
        )
    return rows.astype(np.intp)
