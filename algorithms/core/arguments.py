"""Checks of the `ids` and `choices` that a caller gives a run."""

from collections.abc import Mapping
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Ints, as_numbers
from algorithms.core.errors import InputError


def as_ids(ids: ArrayLike, count: int) -> Ints:
    numbers = as_numbers(ids, "ids")
    whole = numbers.shape == (count,) and np.all((numbers % 1 == 0) & (numbers < 2**53))
    if not whole or np.any(np.diff(numbers, prepend=-1) <= 0):
        raise InputError(f"ids must be {count} rising whole numbers from 0 up. Give one per row.")
    return numbers.astype(np.intp)


def as_choices(choices: Mapping[int, int | tuple[int, ...]] | None) -> dict[int, tuple[int, ...]]:
    if choices is None:
        return {}
    if isinstance(choices, Mapping):
        rows = {step: np.ravel(np.array(choice, dtype=object)) for step, choice in choices.items()}
        numbers = [*rows, *(row for choice in rows.values() for row in choice)]
        if all(isinstance(number, Integral) for number in numbers) and all(s >= 1 for s in rows):
            return {int(step): tuple(map(int, choice)) for step, choice in rows.items()}
    raise InputError("choices must map step numbers from 1 to rows of X, such as {3: (4, 9)}.")
