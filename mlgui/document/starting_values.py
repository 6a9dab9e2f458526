"""A model's settable numbers laid out as small tables, and put back together as an `init`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.model import Model


@dataclass(frozen=True, eq=False)
class Block:
    title: str
    values: Floats  # a number, a list or a matrix


def settable(model: Model, names: Sequence[str]) -> dict[str, Any]:
    """The named fields; for a model made of several machines, those of each machine."""

    def chosen(fields: Mapping[str, Any]) -> dict[str, Any]:
        if "machines" in fields:
            return {"machines": tuple(map(chosen, fields["machines"]))}
        return {name: fields[name] for name in names if name in fields}

    return chosen(model.fields())


def blocks(value: Any, title: str = "") -> Iterator[Block]:
    if isinstance(value, Mapping):
        for name, part in value.items():
            yield from blocks(part, f"{title}, {name}" if title else name)
    elif _is_stack(value):
        for k, part in enumerate(value):
            yield from blocks(part, f"{title} {k + 1}")
    else:
        yield Block(title, np.array(value, dtype=float))


def rebuilt(value: Any, tables: Iterator[Floats]) -> Any:
    """`value` with its blocks replaced, in the order that `blocks` gave them."""
    if isinstance(value, Mapping):
        return {name: rebuilt(part, tables) for name, part in value.items()}
    if _is_stack(value):
        return [rebuilt(part, tables) for part in value]
    return next(tables).reshape(np.shape(value)).tolist()


def _is_stack(value: Any) -> bool:
    nested = isinstance(value, tuple) and any(isinstance(v, Mapping | np.ndarray) for v in value)
    return nested or np.ndim(value) > 2
