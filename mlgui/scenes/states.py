"""An algorithm's state as JSON, under the names that `algorithms.stored_states` gives its parts.

A kind in a file is only ever looked up in that table.
"""

import math
from dataclasses import MISSING, fields
from functools import cache
from types import ModuleType, NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Bools, Floats, Frozen, Ints
from mlgui.scenes import schema
from mlgui.scenes.text import plain
from mlgui.schema import Damaged, checked

ELEMENTS: dict[Any, tuple[Any, type]] = {
    Floats: (list[schema.Number], np.float64),
    Ints: (list[schema.Whole], np.intp),
    Bools: (list[bool], np.bool_),
}


def _table() -> ModuleType:
    """It loads every learner, which a launch need not wait for."""
    from algorithms import stored_states

    return stored_states


def storable(value: Any) -> bool:
    """A learner that joined at run time has no stored form, so its run is only replayed."""
    if isinstance(value, Frozen):
        return type(value) in _table().FORMS and all(map(storable, vars(value).values()))
    return not isinstance(value, tuple) or all(map(storable, value))


def encoded(value: Any) -> Any:
    if isinstance(value, Frozen):
        form = _table().FORMS[type(value)]
        parts = {key: encoded(getattr(value, name)) for key, name in form.parts.items()}
        return {"kind": form.kind} | parts
    if isinstance(value, np.ndarray):
        return {"shape": list(value.shape), "values": plain(value.ravel())}
    return [encoded(item) for item in value] if isinstance(value, tuple) else plain(value)


def decoded(stored: Any, wanted: Any, place: str = "") -> Any:
    """The value of type `wanted`. Raises Damaged."""
    origin, inner = get_origin(wanted), get_args(wanted)
    if origin in (Union, UnionType) and inner[1:] == (NoneType,):
        return None if stored is None else decoded(stored, inner[0], place)
    if origin is tuple:
        items = checked(stored, list, place)
        kinds = inner[:1] * len(items) if inner[1:] == (...,) else inner
        if len(kinds) != len(items):
            raise Damaged(place, f"must hold {len(kinds)} values")
        return tuple(decoded(items[k], kind, f"{place}[{k}]") for k, kind in enumerate(kinds))
    if wanted in ELEMENTS:
        return _array(checked(stored, schema.Array, place), *ELEMENTS[wanted], place)
    if isinstance(wanted, type) and issubclass(wanted, Frozen):
        return _record(checked(stored, dict, place), wanted, place)
    leaves: dict[Any, Any] = {float: schema.Number, int: schema.Whole}
    value = checked(stored, leaves.get(wanted, wanted), place)
    return float(value) if wanted is float else value


def _array(stored: schema.Array, elements: Any, dtype: type, place: str) -> NDArray[Any]:
    values = np.array(checked(stored.values, elements, f"{place}.values"), dtype=object)
    if math.prod(stored.shape) != len(values):
        raise Damaged(place, "does not have the shape that it says")
    try:
        return values.astype(dtype).reshape(stored.shape)
    except ValueError:  # no values, in a shape too large to be
        raise Damaged(place, "has an impossible shape") from None


def _record(stored: dict[str, Any], wanted: type, place: str) -> Any:
    """A part that the file lacks keeps its default, so that a later version can add one."""
    kind: Any = _table().KINDS.get(checked(stored.get("kind"), str, f"{place}.kind"))
    if kind is None or not issubclass(kind, wanted):
        raise Damaged(f"{place}.kind", "is not a known kind of state")
    parts, (types, needed) = _table().FORMS[kind].parts, _declared(kind)
    if not stored.keys() <= {"kind", *parts}:
        raise Damaged(place, "has a part that is not known")
    return kind(
        **{
            name: decoded(stored.get(key), types[name], f"{place}.{key}")
            for key, name in parts.items()
            if key in stored or name in needed
        }
    )


@cache
def _declared(kind: Any) -> tuple[dict[str, Any], set[str]]:
    """The types of its fields, and which of them have no default."""
    return get_type_hints(kind), {f.name for f in fields(kind) if f.default is MISSING}
