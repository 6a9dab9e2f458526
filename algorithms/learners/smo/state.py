"""What the solver carries from one step to the next."""

from dataclasses import dataclass

from algorithms.core.arrays import Floats
from algorithms.core.state import State
from algorithms.numerics.shrinking import Shrunk


@dataclass(frozen=True, eq=False, kw_only=True)
class DualState(State):
    a: Floats  # M multipliers
    errors: Floats  # M: E, kept up to date rather than recomputed
    working: tuple[int, ...] = ()  # the multipliers of this step; for a pair, (i, j)
    effort: int = 0  # pairs moved so far, a working set counting as its size
    cursor: int = 0  # where Platt's sweep goes on
    sweep_all: bool = True  # whether that sweep visits every point or only the free ones
    earlier_violation: float = 0.0  # at the last review of progress
    stalled: bool = False  # whether the next step is an active-set step
    setbacks: int = 0  # working sets in a row that gained no more than rounding
    shrunk: Shrunk | None = None  # while some multipliers are set aside
