"""The points at each stage of a scene, each stored as its difference from the one before."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from msgspec import UNSET

from algorithms.core.errors import InputError
from mlgui.document.components import Projection
from mlgui.document.points import MOST_CLASSES, MOST_POINTS, Points
from mlgui.scenes import MOST_POINTS_IN_ALL, schema
from mlgui.schema import Damaged

MOST_TABLE_CELLS = 2_000_000  # behind principal components; more would make every autosave slow


def encoded(stages: Iterable[Points]) -> Iterator[dict[str, Any]]:
    old = Points()
    for new in stages:
        _, was, now = np.intersect1d(old.ids, new.ids, assume_unique=True, return_indices=True)
        changed = np.ones(len(new), dtype=bool)
        moved = (old.xy[was] != new.xy[now]).any(axis=1)
        changed[now] = moved | (old.labels[was] != new.labels[now])
        yield {
            "classes": list(new.classes),
            "axes": list(new.axes),
            "next_id": int(new.next_id),
            "erased": np.delete(old.ids, was).tolist(),
            "ids": new.ids[changed].tolist(),
            "x": new.xy[changed, 0].tolist(),
            "y": new.xy[changed, 1].tolist(),
            "labels": new.labels[changed].tolist(),
        } | ({} if new.projection is old.projection else {"table": _table(new.projection)})
        old = new


def _table(projection: Projection | None) -> dict[str, Any] | None:
    if projection is None or projection.X.size > MOST_TABLE_CELLS:
        return None
    return {
        "ids": projection.ids.tolist(),
        "held_out": projection.ids[~projection.training].tolist(),
        "standardised": projection.standardised,
        "cells": projection.X.ravel().tolist(),
    }


def _projection(table: schema.Table | None, place: str) -> Projection | None:
    if table is None:
        return None
    ids, cells = np.array(table.ids, np.intp), np.array(table.cells)
    if not len(ids) or len(cells) % len(ids) or (np.diff(ids) <= 0).any():
        raise Damaged(place, "must have rising ids, and as many cells for each")
    training = ~np.isin(ids, table.held_out)
    projection = Projection(ids, cells.reshape(len(ids), -1), training, table.standardised)
    try:
        _ = projection.components
    except InputError:
        raise Damaged(place, "has no principal components") from None
    return projection


def decoded(edits: list[schema.PointSet]) -> list[Points]:
    stages, total = [Points()], 0
    for k, edit in enumerate(edits):
        stages.append(_applied(edit, stages[-1], f"points[{k}]"))
        total += len(stages[-1])
        if total > MOST_POINTS_IN_ALL:
            raise Damaged("points", f"add up to more than {MOST_POINTS_IN_ALL:,}")
    return stages[1:]


def _applied(edit: schema.PointSet, old: Points, place: str) -> Points:
    if not 1 <= len(set(edit.classes)) == len(edit.classes) <= MOST_CLASSES:
        raise Damaged(f"{place}.classes", f"must be up to {MOST_CLASSES} different names")
    if not len(edit.ids) == len(edit.labels) == len(edit.x) == len(edit.y):
        raise Damaged(place, "must have as many ids as x, y and labels")
    if (np.diff(edit.ids) <= 0).any():
        raise Damaged(f"{place}.ids", "must rise")
    kept = old.erased(np.array(edit.erased + edit.ids, np.intp))
    ids = np.r_[kept.ids, np.array(edit.ids, np.intp)]
    labels = np.r_[kept.labels, np.array(edit.labels, np.intp)]
    if len(ids) > MOST_POINTS:
        raise Damaged(place, f"has more than the {MOST_POINTS:,} points that the canvas holds")
    if labels.max(initial=0) >= len(edit.classes):
        raise Damaged(f"{place}.classes", "lacks a class that has points")
    if edit.next_id <= ids.max(initial=-1):
        raise Damaged(f"{place}.next_id", "must be above every id")
    order, table = np.argsort(ids, kind="stable"), edit.table
    return Points(
        xy=np.vstack([kept.xy, np.column_stack([edit.x, edit.y])])[order],
        labels=labels[order],
        ids=ids[order],
        classes=edit.classes,
        axes=edit.axes,
        projection=old.projection if table is UNSET else _projection(table, f"{place}.table"),
        next_id=edit.next_id,
    )
