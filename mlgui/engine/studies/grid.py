"""The values to try: read from text, or suggested by a parameter's declaration."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from algorithms.core.errors import InputError
from algorithms.core.parameters import SEED, Choice, Flag, Layers, Parameter, Real, Whole
from mlgui.engine.studies.fitting import AnyAlgorithm

Grid = Mapping[str, tuple[Any, ...]]  # a parameter's name -> its values
MOST_SUGGESTED = 6


def cells_of(grid: Grid) -> list[dict[str, Any]]:
    """Every combination, the last parameter changing fastest."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def read_values(name: str, parameter: Parameter, text: str) -> tuple[Any, ...]:
    items = [item.strip() for item in text.split(",") if item.strip()]
    if not items:
        raise InputError(f"Give {parameter.label} ({name}) some values, separated by commas.")
    if re.search(r"\d,0\d", text):
        raise InputError(
            f"Commas separate the values of {parameter.label} ({name}). "
            "Write 1000 and 0.01, not 1,000 and 0,01."
        )
    return tuple(dict.fromkeys(parameter.clean(name, item) for item in items))


def idle_notes(algorithm: AnyAlgorithm, grid: Grid) -> list[str]:
    """Says which of the swept parameters no cell makes any use of."""
    notes = []
    for name in grid:
        parameter = algorithm.parameters()[name]
        for other, wanted in parameter.when.items():
            if not any(v in wanted for v in grid.get(other, [algorithm.values()[other]])):
                needed = " or ".join(map(algorithm.parameters()[other].text, wanted))
                notes.append(
                    f"{parameter.label} ({name}) has no effect unless {other} is {needed}."
                )
    return notes


def usual_names(algorithm: AnyAlgorithm) -> list[str]:
    """The one or two parameters most worth sweeping: the first quantities on the form."""
    applying = {n: p for n, p in algorithm.parameters().items() if p.applies(algorithm.values())}
    amounts = [
        name
        for name, parameter in applying.items()
        if isinstance(parameter, Real | Whole | Layers) and not parameter.rare
    ]
    return amounts[:2] or list(applying)[:1]


def suggested_values(parameter: Parameter, current: Any) -> tuple[Any, ...]:
    values = []
    for candidate in _candidates(parameter, current):
        with suppress(ValueError):
            values.append(parameter.convert(candidate))
    return tuple(dict.fromkeys(values))


def _candidates(parameter: Parameter, current: Any) -> Iterable[Any]:
    if isinstance(parameter, Choice):
        return parameter.options
    if isinstance(parameter, Flag):
        return False, True
    if isinstance(parameter, Layers):
        return "none", "2", "4", "8", "8x8"
    if parameter is SEED:
        return range(5)
    if not isinstance(parameter, Real | Whole):
        return [current]
    if parameter.slider is None:
        usual = (1, 10, 100, 1000) if isinstance(parameter, Whole) else (1e-6, 1e-3, 0.1, 1)
        return sorted({current, *usual})
    low, high = parameter.slider
    if isinstance(parameter, Whole):
        spaced = np.geomspace(max(low, 1), high, MOST_SUGGESTED)
        return [round(n) if n < 35 else _round(n) for n in spaced]
    if parameter.log:
        return _ladder(low, high)
    shares = (0, 0.1, 0.3, 0.5, 0.9) if low == 0 else (0.1, 0.3, 0.5, 0.7, 0.9)
    return [_round(low + share * (high - low)) for share in shares]


def _round(value: float) -> float:
    return float(f"{value:.1g}")


def _ladder(low: float, high: float) -> list[float]:
    """The closest rungs, of 1, 3, 10, 30 or every so many powers of ten, that are few enough."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    rungs = [float(f"{digit}e{power}") for power in powers for digit in (1, 3)]
    ladders = ([r for r in rungs[::n] if low <= r <= high] for n in (1, *range(2, len(rungs), 2)))
    return next(ladder for ladder in ladders if len(ladder) <= MOST_SUGGESTED)
