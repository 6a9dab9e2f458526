"""Array types, and the checks that turn what a caller passes into them."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.core.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

# Squares, and sums of squares, of anything smaller still fit in a double.
LARGEST = 1e100
MOST_CELLS = 50_000_000  # of a sparse matrix, which is filled in with its zeros


def freeze(values: Iterable[Any]) -> None:
    """Makes the arrays among `values`, and in tuples among them, read-only."""
    for value in values:
        kind = type(value)
        if kind is np.ndarray:
            value.setflags(False)
        elif kind is tuple and value and type(value[0]) is np.ndarray:
            freeze(value)


@dataclass(frozen=True, eq=False)
class Frozen:
    """A frozen dataclass whose arrays are read-only too."""

    def __post_init__(self) -> None:
        freeze(self.__dict__.values())

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)
        Frozen.__post_init__(self)


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """A private, finite copy of `values`."""
    refuse_masked(values, name)
    values = _dense(values, name)
    try:
        if np.iscomplexobj(values):
            raise TypeError
        numbers = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"{name} must hold real numbers only, in rows of equal length. "
            "Remove or convert whatever is not a number."
        ) from None
    usable = np.abs(numbers) <= LARGEST
    if not usable.all():
        place = np.argwhere(~np.atleast_1d(usable))[0]
        value = np.atleast_1d(numbers)[tuple(place)]
        where = f"{name}[{', '.join(map(str, place))}]" if numbers.ndim else name
        if np.isfinite(value):
            raise InputError(f"{where} is {value:g}, beyond ±{LARGEST:g}. Use larger units.")
        raise InputError(f"{where} is missing or infinite. Remove it, or fill in a number.")
    return numbers


def refuse_masked(values: Any, name: str) -> None:
    """numpy would drop the mask, and use whatever number lay beneath it."""
    rows = values if isinstance(values, list | tuple) else [values]
    with_masks = (row for row in rows if isinstance(row, np.ndarray) and hasattr(row, "mask"))
    if any(np.ma.is_masked(row) for row in with_masks):  # np.ma is slow to load, and seldom needed
        place = ", ".join(
            map(str, np.argwhere(np.ma.getmaskarray(np.ma.array(values, ndmin=1)))[0])
        )
        raise InputError(f"{name}[{place}] is masked, so missing. Remove it, or fill in a value.")


def _dense(values: Any, name: str) -> Any:
    if not hasattr(type(values), "toarray"):
        return values
    if math.prod(values.shape) > MOST_CELLS:
        raise InputError(
            f"{name} is a sparse matrix of shape {values.shape}, and would have more than "
            f"{MOST_CELLS:,} cells with its zeros filled in. Use fewer rows or columns."
        )
    return values.toarray()


def column_names(X: Any) -> tuple[Hashable, ...]:
    """The names of a data frame's columns, if each has its own; otherwise none."""
    names = tuple(getattr(X, "columns", ()))
    usable = all(isinstance(name, Hashable) for name in names) and len(set(names)) == len(names)
    return names if usable else ()


def by_name(X: Any, names: tuple[Hashable, ...], name: str = "X") -> Any:
    """A data frame's columns in the order of `names`. Any other table is taken as it stands."""
    given = column_names(X)
    if not names or not given or given == names:
        return X
    missing = [str(wanted) for wanted in names if wanted not in given]
    if not missing:
        return X[list(names)]
    if tuple(range(len(names))) in (names, given):  # one of them was only numbered
        return X
    raise InputError(
        f"{name} has no column {', '.join(missing[:5])}, which the training points had. Give "
        "columns of the same names, or an array with the columns in the same order."
    )


def as_points(X: ArrayLike, columns: int | None = None, name: str = "X") -> Floats:
    """`X` as an N × p table. A flat list is one column."""
    points = as_numbers(X, name)
    if points.size == 0 and points.ndim == 1:
        points = points.reshape(0, columns or 1)
    elif points.ndim == 1 and columns in (None, 1):
        points = points[:, None]
    if points.ndim != 2 or points.shape[1] == 0:
        raise InputError(
            f"{name} must be a table with one row for each point, but its shape is "
            f"{points.shape}. Write a single point as [[x1, x2]]."
        )
    if columns is not None and points.shape[1] != columns:
        raise InputError(
            f"{name} has {points.shape[1]} columns, but the training points have {columns}. "
            "Give the same columns in the same order."
        )
    return points


def random_stream(seed: int, *counters: int) -> np.random.Generator:
    """Chance that depends only on the seed and the counters, so any step can be replayed."""
    return np.random.default_rng([seed, len(counters), *counters])


@lru_cache(maxsize=4)
def shuffled(seed: int, epoch: int, N: int) -> Ints:
    """The order in which an epoch takes the rows."""
    order = random_stream(seed, epoch).permutation(N)
    order.setflags(write=False)
    return order
