"""The points at each stage of a scene, each stored as its difference from the one before."""

import base64
import math
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from msgspec import UNSET

from algorithms.core.arrays import LARGEST, Floats
from algorithms.core.errors import InputError
from mlgui.document.components import Projection
from mlgui.document.points import MOST_CELLS, MOST_CLASSES, Feature, Points, most_rows
from mlgui.scenes import MOST_NUMBERS_IN_ALL, schema
from mlgui.scenes.text import plain
from mlgui.schema import Damaged

MOST_UNPACKED = 50_000_000  # numbers; as many as a table that is read may have
MOST_WRITTEN_OUT = 250_000  # numbers; more are packed, which is several times smaller and quicker


def encoded(stages: Iterable[Points]) -> Iterator[dict[str, Any]]:
    old = Points()
    for new in stages:
        _, was, now = np.intersect1d(old.ids, new.ids, assume_unique=True, return_indices=True)
        changed = np.ones(len(new), dtype=bool)
        if len(old.columns) == len(new.columns):
            a, b = old.values[was], new.values[now]
            moved = ((a != b) & ~(np.isnan(a) & np.isnan(b))).any(axis=1)
            changed[now] = moved | (old.labels[was] != new.labels[now])
        extras = {"target": new.target, "fill": new.fill or None, "image": plain(new.image)}
        extras["names"] = [list(pair) for pair in new.point_names.items()] or None
        yield {
            "classes": list(new.classes),
            "columns": [_column(column) for column in new.columns],
            "next_id": int(new.next_id),
            "erased": np.delete(old.ids, was).tolist(),
            "ids": new.ids[changed].tolist(),
            "values": _cells(new.values[changed]),
            "labels": new.labels[changed].tolist(),
            **{key: value for key, value in extras.items() if value is not None},
        } | ({} if new.projection is old.projection else {"table": _table(new.projection)})
        old = new


def _column(column: Feature) -> dict[str, Any]:
    usual = Feature()._asdict()
    return {key: v for key, v in column._asdict().items() if key == "name" or v != usual[key]}


def _cells(values: Floats) -> Any:
    if values.size > MOST_WRITTEN_OUT:
        packed = zlib.compress(values.astype("<f8").tobytes(), 1)
        return {"packed": base64.b64encode(packed).decode()}
    return np.where(np.isnan(values), None, values.astype(object)).ravel().tolist()  # type: ignore[call-overload]


def _numbers(cells: schema.Cells, place: str) -> Floats:
    if isinstance(cells, list):
        return np.array(cells, dtype=float)
    try:
        unpacker = zlib.decompressobj()
        values = np.frombuffer(unpacker.decompress(cells.packed, 8 * MOST_UNPACKED), "<f8")
        if unpacker.eof and not (np.abs(values) > LARGEST).any():
            return values.astype(float)
    except (zlib.error, ValueError):
        pass
    raise Damaged(place, "cannot be unpacked")


def _table(projection: Projection | None) -> dict[str, Any] | None:
    if projection is None or projection.X.size > MOST_CELLS:
        return None
    return {
        "ids": projection.ids.tolist(),
        "held_out": projection.ids[~projection.training].tolist(),
        "standardised": projection.standardised,
        "categories": list(projection.categories),
        "cells": _cells(projection.X),
    }


def _projection(table: schema.Table | None, place: str) -> Projection | None:
    if table is None:
        return None
    ids, cells = np.array(table.ids, np.intp), _numbers(table.cells, f"{place}.cells")
    if not len(ids) or len(cells) % len(ids) or (np.diff(ids) <= 0).any():
        raise Damaged(place, "must have rising ids, and as many cells for each")
    training = ~np.isin(ids, table.held_out)
    X = cells.reshape(len(ids), -1)
    projection = Projection(ids, X, training, table.standardised, table.categories[: X.shape[1]])
    try:
        _ = projection.components
    except InputError:
        raise Damaged(place, "has no principal components") from None
    return projection


def decoded(edits: list[schema.PointSet]) -> list[Points]:
    stages, total = [Points()], 0
    for k, edit in enumerate(edits):
        stages.append(_applied(edit, stages[-1], f"points[{k}]"))
        total += stages[-1].numbers_held
        if total > MOST_NUMBERS_IN_ALL:
            raise Damaged("points", f"add up to more than {MOST_NUMBERS_IN_ALL:,} numbers")
    return stages[1:]


def _applied(edit: schema.PointSet, old: Points, place: str) -> Points:
    if not 1 <= len(set(edit.classes)) == len(edit.classes) <= MOST_CLASSES:
        raise Damaged(f"{place}.classes", f"must be up to {MOST_CLASSES} different names")
    width, values = len(edit.columns), _numbers(edit.values, f"{place}.values")
    if len(edit.ids) != len(edit.labels) or len(values) != width * len(edit.ids):
        raise Damaged(place, "must have a label, and a value in each column, for each id")
    if not any(column.used for column in edit.columns) or (edit.target or 0) >= width:
        raise Damaged(f"{place}.columns", "must include one in use, and the target")
    if math.prod(edit.image or (0,)) > width:
        raise Damaged(f"{place}.image", "has more pixels than there are columns")
    if (np.diff(edit.ids) <= 0).any():
        raise Damaged(f"{place}.ids", "must rise")
    kept = old.erased(np.array(edit.erased + edit.ids, np.intp))
    ids = np.r_[kept.ids, np.array(edit.ids, np.intp)]
    labels = np.r_[kept.labels, np.array(edit.labels, np.intp)]
    if len(ids) > most_rows(width):
        raise Damaged(place, f"has more than the {most_rows(width):,} points that the canvas holds")
    if len(kept) and len(kept.columns) != width:
        raise Damaged(place, "must give every point again, as its columns have changed")
    if labels.max(initial=0) >= len(edit.classes):
        raise Damaged(f"{place}.classes", "lacks a class that has points")
    if edit.next_id <= ids.max(initial=-1):
        raise Damaged(f"{place}.next_id", "must be above every id")
    order, table = np.argsort(ids, kind="stable"), edit.table
    projection = old.projection if table is UNSET else _projection(table, f"{place}.table")
    return Points(
        values=np.append(kept.values, values).reshape(-1, width)[order],
        labels=labels[order],
        ids=ids[order],
        classes=edit.classes,
        columns=tuple(
            Feature(c.name, c.used, c.category, c.extra_target and not c.used, c.other_value)
            for c in edit.columns
        ),
        target=edit.target,
        fill=edit.fill,
        image=edit.image,
        point_names=dict(edit.names),
        projection=projection if width > 1 else None,
        next_id=edit.next_id,
    )
