"""Marks that k-means and EM share."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats, Ints
from algorithms.core.marks import Bars, Contour, Dots, Mark, Path, Role, Tint
from algorithms.core.presenter import StepContext
from algorithms.core.viewport import Viewport
from algorithms.core.views import Pictures, Plot
from algorithms.core.wording import show
from algorithms.presenters.plots import bar_box

COLOURS = 16


def cells(view: Viewport, scores: Floats, scale: float, legend: str) -> Iterator[Mark]:
    """The part of the plane that each cluster wins, lightly shaded."""
    for mark in drawing.regions(view, scores, scale):
        if isinstance(mark, Contour):
            yield replace(mark, role=Role.GUIDE, width=1, legend=legend)
        else:
            yield replace(mark, opacity=0.5)


def tint(ids: Ints, clusters: Ints) -> Tint:
    """For any number of clusters, which then share colours. A point in none (−1) is grey."""
    K = int(np.clip(clusters.max() + 1, 1, COLOURS))
    shares = np.eye(K)[clusters % K] * (clusters >= 0)[:, None]
    return Tint(ids, shares, tuple(range(K)), key="clusters")


def numbered(title: str, centres: Floats) -> Pictures:
    return Pictures(title, centres, tuple(str(k + 1) for k in range(len(centres))))


def trails(ctx: StepContext[Any, Any, Any], tracks: Floats) -> Iterator[Mark]:
    """The way each centre has come. A row of `tracks` holds all the centres at one step."""
    positions = ctx.view.project(
        tracks.reshape(len(tracks), tracks.shape[1] // ctx.data.p, ctx.data.p)
    )
    for k in range(positions.shape[1]):
        path = positions[:, k]
        path = path[np.r_[True, np.diff(path, axis=0).any(axis=1)]]
        if len(path) > 1:
            yield Path(path, width=1, dash="dashed", legend="trail")
            if len(path) <= 40:  # more dots would only thicken the line
                yield Dots(path[:-1], size=4, opacity=0.8)


def bar_chart(heights: Floats, x_label: str, y_label: str, caption: str) -> Plot:
    """One bar for each cluster, in its colour."""

    marks = tuple(
        Bars(np.array([k + 1.0]), heights[[k]], 0.7, (show(height),) * (len(heights) <= 6), role=k)
        for k, height in enumerate(heights)
    )
    return Plot(marks, bar_box(len(heights), heights, 1.15), x_label, y_label, caption=caption)
