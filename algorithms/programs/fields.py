"""Reads a yielded dict. Fields that are named as a built-in model's are mean what they do there."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import LARGEST, Floats
from algorithms.core.data import Data, Task
from algorithms.core.errors import InputError
from algorithms.programs.process import NotFinite, Record
from algorithms.textbook.backprop import ACTIVATIONS

# For each task, the kinds of model in the order they are looked for, and the fields each needs.
KINDS: dict[Task, dict[str, tuple[str, ...]]] = {
    "classify": {
        "linear": ("w",),
        "bayes": ("priors", "means", "covariances"),
        "network": ("weights", "biases"),
    },
    "regress": {
        "linear": ("w",),
        "polynomial": ("coefficients",),
        "network": ("weights", "biases"),
    },
    "cluster": {"mixture": ("weights", "means", "covariances"), "centres": ("centres",)},
}
MOST_TOUCHED = 200
NAMES_FOR_B = ("bias", "intercept", "offset", "threshold", "w0", "w_0", "b0", "theta0", "B")


class Reading(NamedTuple):
    kind: str  # one of `KINDS`, or "decision"
    fields: dict[str, Any]  # all but `touched`, with lists of numbers as arrays
    touched: tuple[int, ...]


def named_values(record: Record) -> dict[str, Any]:
    if not isinstance(record.fields, dict):
        raise InputError(
            f"train yielded a {record.fields}, not a dict. Name each value, as in "
            'yield {"w": w, "b": b}.'
        )
    fields = {name: as_array(value) for name, value in record.fields.items()}
    if "centers" in fields:
        fields.setdefault("centres", fields.pop("centers"))
    return fields


def read(record: Record, data: Data, has_decision: bool) -> Reading:
    """Raises InputError, in words that follow "at step 3,"."""
    fields = named_values(record)
    touched = _rows(fields.pop("touched", None), data.N)
    for name, value in fields.items():
        if any(np.isnan(part).any() for part in _numbers_in(value)):
            raise NotFinite(
                f"{name} holds NaN. Look for 0/0, the logarithm of 0, the mean of no points, or "
                "a rate so large that the numbers overflow."
            )
    if has_decision:
        if record.whole is None:
            raise InputError("the step cannot be copied for decision. Yield values, not functions.")
        return Reading("decision", fields, touched)
    for kind, names in KINDS[data.task].items():
        if all(name in fields for name in names):
            return Reading(kind, fields | _shaped(kind, fields, data), touched)
    known = "; or ".join(
        ", ".join(names).replace("w", "w, b", names == ("w",))
        for names in KINDS[data.task].values()
    )
    raise InputError(
        f"there is no model to draw in {', '.join(fields) or 'an empty dict'}. Yield {known}; "
        "or define decision(X, step)."
    )


def as_array(value: Any) -> Any:
    """A list of numbers as an array, and a list of unlike arrays as a tuple of them."""
    if not isinstance(value, list):
        return value
    with suppress(ValueError):
        if (array := np.array(value)).dtype.kind in "biufc":
            return array
    return tuple(map(as_array, value))


def shape_of(value: Any) -> str:
    return f"has shape {value.shape}" if np.ndim(value) else "is a single number"


def fitted(name: str, value: Any, shape: tuple[int, ...], meaning: str) -> Floats:
    """`value` in this shape, if it differs only by axes of length 1, as a column does."""
    if not isinstance(value, int | float | np.ndarray) or np.iscomplexobj(value):
        raise InputError(f"{name} is not an array of real numbers. It should have {meaning}.")
    array = np.asarray(value, dtype=float)
    if [n for n in array.shape if n != 1] != [n for n in shape if n != 1]:
        wanted = f"have shape {shape}: {meaning}" if shape else "be a single number"
        raise InputError(f"{name} {shape_of(array)}, but should {wanted}.")
    return array.reshape(shape)


def _numbers_in(value: Any) -> list[Any]:
    if isinstance(value, tuple):
        return [part for item in value for part in _numbers_in(item)]
    return [value] if isinstance(value, float | np.ndarray) else []


def _rows(touched: Any, N: int) -> tuple[int, ...]:
    if type(touched) is int and 0 <= touched < N:  # by far the commonest
        return (touched,)
    rows = np.ravel([] if touched is None or isinstance(touched, tuple) else touched)
    if rows.dtype == bool and len(rows) == N:
        rows = np.flatnonzero(rows)
    if rows.dtype.kind not in "iuf" or not ((rows % 1 == 0) & (rows >= -N) & (rows < N)).all():
        raise InputError(f"touched should hold numbers of rows of X, from 0 to {N - 1}.")
    return tuple(int(row) % N for row in rows[:MOST_TOUCHED])


def _shaped(kind: str, fields: Mapping[str, Any], data: Data) -> dict[str, Any]:
    p, K = data.p, len(data.classes)
    if kind == "network":
        return _network(fields, p, K if K > 2 else 1)
    if kind == "linear" and "b" not in fields:
        for name in fields.keys() & NAMES_FOR_B:  # or the line would be drawn through the origin
            raise InputError(f'there is {name} but no b. Yield the b of y = w·x + b as "b".')
    each = "class" if K else "cluster"
    if not K:
        first = fields[KINDS[data.task][kind][0]]
        K = max(1, np.size(first) if kind != "centres" else len(np.atleast_1d(first)))
    rows = (K, p), f"a row for each {each}, with a number for each column of X"
    wanted: dict[str, tuple[tuple[int, ...], str]]
    if kind == "linear" and len(data.classes) > 2:
        wanted = {"w": rows, "b": ((K,), "one for each class")}
    elif kind == "linear":
        wanted = {
            "w": ((p,), "one weight for each column of X, with the bias in b"),
            "b": ((), "one number"),
        }
    elif kind == "polynomial":
        wanted = {
            "coefficients": ((K if p == 1 else p + 1,), "the constant, then one for each column")
        }
    elif kind == "centres":
        wanted = {"centres": rows}
    else:
        wanted = {KINDS[data.task][kind][0]: ((K,), f"one for each {each}"), "means": rows}
        wanted["covariances"] = (K, p, p), f"a matrix for each {each}"
    shaped = {
        name: _finite(name, fitted(name, fields.get(name, np.zeros(shape)), shape, meaning))
        for name, (shape, meaning) in wanted.items()
    }
    if "covariances" in shaped:
        _check_gaussians(shaped["covariances"], each)
    return {name: value if value.ndim else float(value) for name, value in shaped.items()}


def _finite(name: str, array: Floats) -> Floats:
    if (np.abs(array) > LARGEST).any():
        raise NotFinite(f"{name} has grown beyond {LARGEST:g}. Lower the rate, or check the signs.")
    return array


def _check_gaussians(covariances: Floats, each: str) -> None:
    for k, C in enumerate(covariances):
        try:
            np.linalg.cholesky(C)
        except np.linalg.LinAlgError:
            raise InputError(
                f"covariances[{k}] is not positive definite, so it describes no Gaussian. That "
                f"{each} may have too few points, or have them on a line."
            ) from None


def _network(fields: Mapping[str, Any], inputs: int, outputs: int) -> dict[str, Any]:
    layers = [fields[name] for name in ("weights", "biases")]
    sizes = {len(each) if isinstance(each, tuple) or np.ndim(each) else 0 for each in layers}
    if len(sizes) > 1 or 0 in sizes:
        raise InputError("weights and biases should each be a list with an array for each layer.")
    if str(fields.get("activation", "tanh")) not in ACTIVATIONS:
        raise InputError(f"activation should be one of {', '.join(ACTIVATIONS)}.")
    weights, biases = [], []
    for k, (W, b) in enumerate(zip(*layers, strict=True)):
        units = outputs if k == len(layers[0]) - 1 else np.size(b)
        W = fitted(f"weights[{k}]", W, (inputs, units), "units before × units after")
        weights.append(_finite("weights", W))
        biases.append(_finite("biases", fitted(f"biases[{k}]", b, (units,), "one for each unit")))
        inputs = units
    return {"weights": tuple(weights), "biases": tuple(biases)}
