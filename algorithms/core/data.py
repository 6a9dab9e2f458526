"""The points an algorithm learns from, checked once and never changed."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from operator import is_
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import (
    Floats,
    Frozen,
    Ints,
    as_numbers,
    as_points,
    by_name,
    column_names,
    refuse_masked,
)
from algorithms.core.errors import InputError
from algorithms.core.scaling import Scaling
from algorithms.core.wording import subscript

T = TypeVar("T")
Task = Literal["classify", "regress", "cluster"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Data(Frozen):
    """The rows that a learner sees, already checked."""

    task: Task
    X: Floats  # N × p
    column_names: tuple[str, ...] = ()  # only for showing; there may be none
    other_values: Mapping[str, str] = field(default_factory=dict)  # "sex=male" is 0 for "female"
    t: Floats  # N: real targets; or +1 for classes[1] and −1 for every other class
    labels: Ints  # N: positions in `classes`; −1 for a held-out label that training never saw
    classes: tuple[Any, ...] = ()
    ids: Ints  # N: a point keeps its id when others are erased
    numbers: Ints  # N: what the user calls each point, counting from 1
    validation: "Data | None" = None
    names: Mapping[int, str] = field(default_factory=dict)  # by id, of points that came with one
    targets: Floats | None = None  # N × K, where there are several; t is then the first
    target_sizes: Floats | None = None  # K: once standardised, each deviation over the first's
    _cache: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_cache": {}}

    @property
    def N(self) -> int:
        return len(self.X)

    @property
    def p(self) -> int:
        return int(self.X.shape[1])

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(map(str, self.classes))

    def column_name(self, j: int) -> str:
        if self.column_names:
            return self.column_names[j]
        return "x" + subscript(j + 1) * (self.p > 1)

    @cached_property
    def augmented(self) -> Floats:
        """x̃ = (x, 1) for every point: N × (p + 1)."""
        return np.column_stack([self.X, np.ones(self.N)])

    @cached_property
    def by_column(self) -> Floats:
        """X with each column together in memory, which makes sums along a row much quicker."""
        return np.asfortranarray(self.X)

    def like(self, X: ArrayLike, y: Any) -> "Data":
        """Other points with the same columns and classes."""
        return _build(self.task, as_points(X, self.p), y, self.classes, "y", K=self.target_count)

    @property
    def target_count(self) -> int:
        return 1 if self.targets is None else int(self.targets.shape[1])

    def scaled(self, scaling: Scaling) -> "Data":
        """In standardised units, the held-out points too."""
        means, deviations = scaling.of_targets()
        wanted = self.p, self.target_count * (self.task == "regress")
        if (len(scaling.means), len(means)) != wanted:
            raise InputError(
                "The starting model was standardised for other columns than these. Start afresh."
            )
        return replace(
            self,
            X=as_numbers(scaling.apply(self.X), "The standardised X"),
            t=as_numbers(scaling.apply_to_target(self.t), "The standardised y"),
            validation=self.validation and self.validation.scaled(scaling),
            targets=None if self.targets is None else (self.targets - means) / deviations,
            target_sizes=None if self.targets is None else deviations / deviations[0],
        )

    def name(self, row: int) -> str:
        """The name that a point came with, or else its number."""
        return self.names.get(int(self.ids[row])) or str(self.numbers[row])

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Keep something that is slow to make and changes no result, such as a feature map."""
        if key not in self._cache:
            self._cache[key] = make()
        kept: T = self._cache[key]
        return kept

    def latest(self, key: Hashable, given: tuple[object, ...], make: Callable[[], T]) -> T:
        """Like `cached`, but kept only until it is asked for with other objects `given`."""
        kept: tuple[tuple[object, ...], T] | None = self._cache.get(key)
        if kept is None or not all(map(is_, kept[0], given)):
            kept = self._cache[key] = given, make()
        return kept[1]

    def recent(self, key: Hashable, given: Hashable, make: Callable[[], T]) -> T:
        """Like `latest`, for a `given` that need only be equal."""
        kept: tuple[Hashable, T] | None = self._cache.get(key)
        if kept is None or kept[0] != given:
            kept = self._cache[key] = given, make()
        return kept[1]

    def forget(self) -> None:
        """Frees what `cached` and `latest` have kept."""
        self._cache.clear()


def prepare(
    task: Task,
    X: ArrayLike,
    y: ArrayLike | None = None,
    validation: Any = None,
    *,
    ids: Ints | None = None,
    numbers: Ints | None = None,
    several_targets: bool = False,
    classes: tuple[Any, ...] | None = None,
) -> Data:
    """Check a caller's points. `validation` is (Xv, yv), or Xv alone where there is no y.

    Points that are only to be scored come with their `classes`, and there may then be none.
    """
    points, K = as_points(X), 1
    if len(points) == 0 and classes is None:
        raise InputError("There are no points to learn from. Add some points first.")
    if several_targets and task == "regress" and y is not None:
        K = max(as_numbers(y, "y").shape[1:2] or (1,))
    if task != "classify":
        classes = ()
    elif classes is None:
        classes = sort_classes(_as_labels(y, len(points), "y"))
        if len(classes) < 2:
            raise InputError(
                f"Every training point is in class {classes[0]}, and a classifier needs two "
                "classes. Add points of a second class."
            )
    held_out = None
    if validation is not None:
        Xv, yv = _split_validation(task, validation)
        Xv = as_points(by_name(Xv, column_names(X), "Xv"), points.shape[1], "Xv")
        held_out = _build(task, Xv, yv, classes, "yv", K=K)
    if held_out is not None and held_out.N == 0:
        held_out = None
    return _build(task, points, y, classes, "y", ids, numbers, held_out, K)


def sort_classes(labels: Iterable[Any]) -> tuple[Any, ...]:
    """The distinct labels: by value where every one reads as a number, otherwise as text."""
    distinct = sorted(dict.fromkeys(labels), key=str)
    try:
        values = [float(str(c).replace("−", "-") if isinstance(c, str) else c) for c in distinct]
    except (TypeError, ValueError, OverflowError):
        return tuple(distinct)
    if any(math.isnan(value) for value in values):
        return tuple(distinct)
    return tuple(distinct[k] for k in np.argsort(values, kind="stable"))


def _split_validation(task: Task, validation: Any) -> tuple[Any, Any]:
    if isinstance(validation, tuple | list) and len(validation) in (1, 2):
        if task != "cluster" and len(validation) == 2:
            return validation[0], validation[1]
        if task == "cluster" and (
            column_names(validation[0]) or as_numbers(validation[0], "Xv").ndim == 2
        ):
            return validation[0], None
    if task != "cluster":
        raise InputError("validation must be a pair. Pass validation=(Xv, yv).")
    return validation, None


def _one_each(values: Any, count: int, name: str) -> Any:
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.shape != (count,):
        raise InputError(
            f"There are {count} points but {name} has shape {values.shape}. "
            "Give exactly one value for each point."
        )
    return values


def _as_labels(y: ArrayLike | None, count: int, name: str) -> list[Any]:
    if y is None:
        raise InputError(f"A classifier needs a label for each point. Pass them as {name}.")
    refuse_masked(y, name)
    if isinstance(y, np.ndarray) and y.dtype.kind in "biuU":  # none of these can be missing
        whole: list[Any] = _one_each(y, count, name).tolist()
        return whole
    given = _one_each(np.asarray(y, dtype=object), count, name)
    labels = [label.item() if isinstance(label, np.generic) else label for label in given]
    for row, label in enumerate(labels):
        if not isinstance(label, Hashable) or _is_missing(label):
            raise InputError(f"{name}[{row}] is not a label. Remove that row, or give it a class.")
    return labels


def _is_missing(label: Any) -> bool:
    try:
        return bool(label is None or label != label or label in (math.inf, -math.inf))
    except TypeError:  # pandas' NA is neither equal nor unequal to anything
        return True


def _build(
    task: Task,
    X: Floats,
    y: ArrayLike | None,
    classes: tuple[Any, ...],
    name: str,
    ids: Ints | None = None,
    numbers: Ints | None = None,
    validation: Data | None = None,
    K: int = 1,
) -> Data:
    """`K` is the number of targets."""
    N = len(X)
    labels, t, targets = np.zeros(N, dtype=np.intp), np.zeros(N), None
    if task == "classify":
        position = {label: k for k, label in enumerate(classes)}
        labels = np.fromiter(map(position.get, _as_labels(y, N, name), repeat(-1)), np.intp, N)
        t = np.where(labels == 1, 1.0, -1.0)
    elif task == "regress":
        if y is None:
            raise InputError(f"Regression needs a target for each point. Pass them as {name}.")
        given = as_numbers(y, name)
        if K == 1 and given.ndim == 2 and len(given) == N and given.shape[1] > 1:
            raise InputError(
                f"{name} has {given.shape[1]} targets for each point, where one is wanted. Give "
                "exactly one value for each point, or train mlp-regression on them all."
            )
        if K > 1 and given.shape != (N, K):
            raise InputError(
                f"{name} has shape {given.shape}. Give {K} targets for each of {N} points."
            )
        t, targets = (given[:, 0].copy(), given) if K > 1 else (_one_each(given, N, name), None)
    return Data(
        task=task,
        X=X,
        t=t,
        labels=labels,
        classes=classes,
        ids=np.arange(N) if ids is None else ids,
        numbers=np.arange(1, N + 1) if numbers is None else numbers,
        validation=validation,
        targets=targets,
    )
