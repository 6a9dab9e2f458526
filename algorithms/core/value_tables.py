"""A model's numbers as small tables whose rows and columns say what each number is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.context import StepContext
from algorithms.core.data import Data
from algorithms.core.learner import Learner
from algorithms.core.tables import Table, input_letters, matrix
from algorithms.core.wording import superscript

MOST_TABLES = 24
BY_INPUT = ("w", "mean", "coefficients", "query", "importances")
NOT_NUMBERS = ("classes", "support", "scaling")


@dataclass(frozen=True, eq=False)
class ValueTable:
    """One of a model's arrays, with names for its rows and columns."""

    title: str
    values: Floats  # rows × columns
    down: Sequence[str]
    across: Sequence[str]
    path: tuple[str | int, ...]  # to its place among the fields
    shape: tuple[int, ...]  # that it has there


@dataclass(frozen=True)
class Names:
    """What the things that a model has numbers for are called."""

    inputs: Sequence[str]
    classes: Sequence[str]
    points: Sequence[str]  # of every training row
    machines: Sequence[tuple[str, Sequence[int]]] = ()  # each one's name and rows
    task: str = ""

    @classmethod
    def of(cls, algorithm: Learner[Any, Any], data: Data) -> "Names":
        return cls(
            data.column_names or input_letters(data.p),
            data.class_names,
            tuple(map(data.name, range(data.N))),
            algorithm.machines(data),
            data.task,
        )


def term_names(p: int, degree: int, inputs: Sequence[str] = ()) -> tuple[str, ...]:
    """1, x, x², ... or 1, x₁, x₂, x₁², x₁x₂, ..."""
    letters, times = inputs or input_letters(p), " " * bool(inputs and len(inputs[0]) > 2)

    def factor(j: int, power: int) -> str:
        return letters[j] + superscript(power) * (power > 1)

    return tuple(
        times.join(factor(j, term.count(j)) for j in sorted(set(term))) or "1"
        for d in range(degree + 1)
        for term in combinations_with_replacement(range(p), d)
    )


def network_inputs(inputs: Sequence[str], extras: Sequence[str]) -> list[str]:
    """The columns, and then a network's `extra_inputs`."""
    names, times = list(inputs), " × " * any(len(name) > 2 for name in inputs)
    if "squares" in extras:
        names += (f"{name}²" for name in inputs)
    if "products" in extras:
        names += map(times.join, combinations(inputs, 2))
    if "sines" in extras:
        names += (f"sin {name}" for name in inputs)
    return names


def unit_name(sizes: Sequence[int], layer: int, unit: int, inputs: Sequence[str] = ()) -> str:
    """`sizes` are those of a network's layers, the inputs first."""
    if layer == 0:
        return (inputs or input_letters(sizes[0]))[unit]
    if layer == len(sizes) - 1:
        return "output" + f" {unit + 1}" * (sizes[layer] > 1)
    return f"hidden {unit + 1}" + f" of layer {layer}" * (len(sizes) > 3)


def value_tables(fields: Mapping[str, Any], names: Names) -> Iterator[ValueTable]:
    for field, value in fields.items():
        if field == "machines":
            for k, (own, (title, rows)) in enumerate(zip(value, names.machines, strict=False)):
                points = names.points if "support" in own else [names.points[n] for n in rows]
                for part in value_tables(own, replace(names, points=points)):
                    yield replace(part, title=f"{title}: {part.title}", path=(field, k, *part.path))
        elif field in ("weights", "biases") and isinstance(value, tuple):
            inputs = network_inputs(names.inputs, fields.get("extra_inputs", ()))
            yield from _layers(field, value, fields["weights"], replace(names, inputs=inputs))
        elif field not in NOT_NUMBERS and np.asarray(value).dtype.kind in "fi":
            yield from _array(field, np.array(value, dtype=float), fields, names)


def model_tables(ctx: StepContext[Any, Any, Any]) -> Iterator[Table]:
    fields = ctx.model.fields()
    if getattr(ctx.algorithm, "bias", True) is False:
        fields = {name: value for name, value in fields.items() if name not in ("b", "biases")}
    for k, own in enumerate(value_tables(fields, Names.of(ctx.algorithm, ctx.data))):
        if k == MOST_TABLES:
            yield Table("", (), (), "The rest are left out. 'mlgui run --json' gives them all.")
            return
        if own.values.size:
            yield matrix(own.title, own.values, own.down, own.across)


def _layers(field: str, layers: Any, weights: Any, names: Names) -> Iterator[ValueTable]:
    sizes = [len(weights[0]), *(W.shape[1] for W in weights)]
    for k, values in enumerate(layers):
        down, across = (
            [f"{way} {unit_name(sizes, layer, j, names.inputs)}" for j in range(sizes[layer])]
            for way, layer in (("from", k), ("to" if field == "weights" else "of", k + 1))
        )
        title, table = f"{field.capitalize()} of layer {k + 1}", np.atleast_2d(values)
        yield ValueTable(
            title, table, down if field == "weights" else [""], across, (field, k), values.shape
        )


def _array(
    field: str, values: Floats, fields: Mapping[str, Any], names: Names
) -> Iterator[ValueTable]:
    title, inputs, shape = field.replace("_", " "), names.inputs, values.shape
    title = title.capitalize() if len(title) > 1 else title
    if field == "a" and names.task == "regress":
        title = "a − â"

    def groups(size: int) -> list[str]:
        if size == len(names.classes):
            return [f"class {c}" for c in names.classes]
        return [f"{'centre' if 'centres' in fields else 'component'} {k + 1}" for k in range(size)]

    def terms(size: int, constant: bool) -> Sequence[str]:
        p, size = len(inputs), size + (not constant)
        degree = next((d for d in range(21) if comb(p + d, d) == size), None)
        if degree is None:
            return [str(k + 1) for k in range(size - (not constant))]
        return ("constant", *term_names(p, degree, inputs)[1:])[not constant :]

    if values.ndim == 3:
        for k, (own, name) in enumerate(zip(values, groups(len(values)), strict=True)):
            yield ValueTable(
                f"{title.removesuffix('s')} of {name}", own, inputs, inputs, (field, k), own.shape
            )
        return
    down: Sequence[str] = [""]
    across: Sequence[str] = [""]
    on_points = "support" in fields and (field != "w" or "alpha" in fields)
    if values.ndim == 2:
        down, across = groups(len(values)), terms(shape[1], False)
        if field == "responsibilities":
            down, across = names.points, groups(shape[1])
        elif field == "covariance":
            down = inputs
    elif values.ndim and (on_points or field == "a"):
        rows = fields.get("support", range(len(values)))
        down, values = [f"point {names.points[n]}" for n in rows], values[:, None]
    elif values.ndim and (field in BY_INPUT and "centres" not in fields):
        across = terms(len(values), field == "coefficients")
    elif values.ndim:
        across = groups(len(values))
    if len(across) > 8 and values.ndim == 1:
        down, across, values = across, down, values[:, None]
    yield ValueTable(title, np.atleast_2d(values), down, across, (field,), shape)
