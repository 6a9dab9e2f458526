"""Any algorithm's state as JSON, led by the type annotations of its fields.

A name in a file is only ever looked up among the states of the algorithms already loaded.
"""

import math
from collections.abc import Iterator
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

import algorithms.registry  # noqa: F401 (loads every algorithm, and so every state)
from algorithms.core.arrays import Bools, Floats, Frozen, Ints
from algorithms.core.state import State
from mlgui.files.scene.node import Node
from mlgui.files.scene.text import plain


@cache
def known_states() -> dict[str, type[State]]:
    def below(base: type[State]) -> Iterator[type[State]]:
        for kind in base.__subclasses__():
            yield kind
            yield from below(kind)

    return {k.__name__: k for k in below(State) if k.__module__.startswith("algorithms.")}


def encoded(value: Any) -> Any:
    if isinstance(value, Frozen):
        kind = {"kind": type(value).__name__} if isinstance(value, State) else {}
        return kind | {f.name: encoded(getattr(value, f.name)) for f in fields(value)}
    if isinstance(value, np.ndarray):
        return {"shape": list(value.shape), "values": plain(value.ravel())}
    return [encoded(item) for item in value] if isinstance(value, tuple) else plain(value)


def decoded(node: Node, wanted: Any = State) -> Any:
    """The value of type `wanted`. Raises Damaged."""
    origin, inner = get_origin(wanted), get_args(wanted)
    if origin in (Union, UnionType) and inner[1:] == (NoneType,):
        return None if node.value is None else decoded(node, inner[0])
    if origin is Literal:
        return node.value if node.text() in inner else node.refuse("is not a known word")
    if origin is tuple:
        items = node.items()
        kinds = inner[:1] * len(items) if inner[1:] == (...,) else inner
        if len(kinds) != len(items):
            node.refuse(f"should hold {len(kinds)} values")
        return tuple(map(decoded, items, kinds))
    if wanted in (Floats, Ints, Bools):
        return _array(node, wanted)
    if isinstance(wanted, type) and is_dataclass(wanted):
        return _record(node, wanted)
    simple: dict[type, Any] = {bool: node.flag, int: node.whole, float: node.number, str: node.text}
    return simple[wanted]() if wanted in simple else node.refuse("is of a type that is not stored")


def _array(node: Node, wanted: Any) -> NDArray[Any]:
    shape = node["shape"].wholes(0, 2**31)
    flat = node["values"]
    values: NDArray[Any]
    if wanted == Bools:
        values = np.array([item.flag() for item in flat.items()], dtype=bool)
    else:
        values = flat.wholes() if wanted == Ints else flat.numbers(finite=False)
    if len(shape) > 4 or math.prod(shape.tolist()) != len(values):
        node.refuse("does not have the shape that it says")
    try:
        return values.reshape(shape)
    except ValueError:  # no values, in a shape too large to be
        node.refuse("has an impossible shape")


def _record(node: Node, kind: Any) -> Any:
    """A field that the file lacks keeps its default, so that a later version can add one."""
    given = set(node.keys())
    if issubclass(kind, State):
        named = known_states().get(node["kind"].text())
        if named is None or not issubclass(named, kind):
            node["kind"].refuse("is not a known kind of state")
        kind, given = named, given - {"kind"}
    types = _types(kind)
    if not given <= types.keys():
        node.refuse("has a field that is not known")
    needed = {f.name for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING}
    return kind(**{name: decoded(node[name], types[name]) for name in sorted(given | needed)})


@cache
def _types(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {f.name: hints[f.name] for f in fields(kind)}
