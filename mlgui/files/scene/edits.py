"""The points at each stage of a scene, each stored as its difference from the one before."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from algorithms.core.errors import InputError
from mlgui.document.components import Projection
from mlgui.document.points import MOST_CLASSES, MOST_POINTS, Points
from mlgui.files.scene import MOST_POINTS_IN_ALL
from mlgui.files.scene.node import Node

LARGEST_ID = 2**53  # beyond which other programs' JSON numbers lose digits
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


def _projection(table: Node) -> Projection | None:
    if table.value is None:
        return None
    ids, cells = table["ids"].wholes(0, LARGEST_ID), table["cells"].numbers()
    if not len(ids) or len(cells) % len(ids) or (np.diff(ids) <= 0).any():
        table.refuse("should have rising ids, and as many cells for each")
    training = ~np.isin(ids, table["held_out"].wholes())
    projection = Projection(
        ids, cells.reshape(len(ids), -1), training, table["standardised"].flag()
    )
    try:
        _ = projection.components
    except InputError:
        table.refuse("has no principal components")
    return projection


def decoded(node: Node) -> list[Points]:
    stages, total = [Points()], 0
    for edit in node.items():
        stages.append(_applied(edit, stages[-1]))
        total += len(stages[-1])
        if total > MOST_POINTS_IN_ALL:
            node.refuse(f"add up to more than {MOST_POINTS_IN_ALL:,}")
    return stages[1:]


def _applied(edit: Node, old: Points) -> Points:
    classes = tuple(name.text() for name in edit["classes"].items())
    if not 1 <= len(set(classes)) == len(classes) <= MOST_CLASSES:
        edit["classes"].refuse(f"should be up to {MOST_CLASSES} different names")
    axes = [name.text() for name in edit["axes"].items()]
    if len(axes) != 2:
        edit["axes"].refuse("should be two names")
    ids, labels = edit["ids"].wholes(0, LARGEST_ID), edit["labels"].wholes(0, len(classes) - 1)
    x, y = edit["x"].numbers(), edit["y"].numbers()
    if not len(ids) == len(labels) == len(x) == len(y):
        edit.refuse("should have as many ids as x, y and labels")
    if (np.diff(ids) <= 0).any():
        edit["ids"].refuse("should rise")
    kept = old.erased(np.r_[edit["erased"].wholes(), ids])
    ids, labels = np.r_[kept.ids, ids], np.r_[kept.labels, labels]
    if len(ids) > MOST_POINTS:
        edit.refuse(f"has more than the {MOST_POINTS:,} points that the canvas holds")
    if labels.max(initial=0) >= len(classes):
        edit["classes"].refuse("lacks a class that still has points")
    order = np.argsort(ids, kind="stable")
    return Points(
        xy=np.vstack([kept.xy, np.column_stack([x, y])])[order],
        labels=labels[order],
        ids=ids[order],
        classes=classes,
        axes=(axes[0], axes[1]),
        projection=_projection(edit["table"]) if "table" in edit.value else old.projection,
        next_id=edit["next_id"].whole(int(ids.max(initial=-1)) + 1, LARGEST_ID),
    )
