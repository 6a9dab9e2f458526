"""The gains of a tree's splits, and the prices of its leaves."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Bars, Dots, Mark, Path, Role
from algorithms.core.presenter import StepContext
from algorithms.core.views import Plot, Slider
from algorithms.core.wording import shortened, show
from algorithms.learners.tree import TreeLearner, TreeState, first_largest
from algorithms.presenters.plots import bar_box, box_from_zero, round_values, rule_across
from algorithms.presenters.tree_marks import column_on_canvas
from algorithms.presenters.tree_words import attribute, question

Context = StepContext[TreeLearner[Any], TreeState, Any]
MOST_SAMPLES = 400


def splitting(ctx: Context) -> bool:
    """Whether the state holds a split, tried or made."""
    return ctx.after.column >= 0


def width_of(ctx: Context, column: int) -> int:
    return ctx.algorithm.rules(ctx.data).categories.get(column, 2)


def asked(ctx: Context, column: int, threshold: float) -> str:
    return question(ctx.data, column, threshold, width_of(ctx, column))[0]


def best_by_column(ctx: Context, node: int) -> dict[int, tuple[float, float]]:
    """The best threshold and its gain, for each column that can split the node."""
    best = {}
    for column in ctx.algorithm.rules(ctx.data).attributes(ctx.data.p):
        cuts, gains = ctx.algorithm.candidates(ctx.data, ctx.after, node, column)
        if len(cuts):
            best[column] = float(cuts[at := first_largest(gains)]), float(gains[at])
    return best


def gain_curve(ctx: Context) -> tuple[Floats, Floats, int]:
    """The thresholds of the state's column, their gains, and how many the sweep has passed."""
    state = ctx.after
    cuts, gains = ctx.algorithm.candidates(ctx.data, state, state.node, state.column)
    if len(cuts) > MOST_SAMPLES:
        kept = np.union1d(np.arange(0, len(cuts), 1 + len(cuts) // MOST_SAMPLES), [gains.argmax()])
        return cuts[kept], gains[kept], len(kept)
    gradual = state.phase == "sweep" and ctx.algorithm.detail == "threshold"
    return cuts, gains, int(np.sum(cuts <= state.threshold)) if gradual else len(cuts)


def curve_on_canvas(ctx: Context) -> Iterator[Mark]:
    """Along the edge of the canvas, if one of its axes is the column."""
    view, state = ctx.view, ctx.after
    slope, offset = column_on_canvas(view, state.column)
    if np.count_nonzero(slope) != 1 or width_of(ctx, state.column) > 2:
        return
    axis, (cuts, gains, passed) = int(slope[1] != 0), gain_curve(ctx)
    low, high = view.box[2:] if axis == 0 else view.box[:2]
    best = max(gain for _, gain in best_by_column(ctx, state.node).values()) or 1.0

    def placed(cuts: Any, gains: Any) -> Floats:
        xy = [(cuts - offset) / slope[axis], low + (high - low) * (0.015 + 0.2 * gains / best)]
        return np.column_stack(xy[::-1] if axis else xy)

    yield Path(
        placed(cuts[:passed], gains[:passed]), role=Role.ACTIVE, dash="dotted", legend="gain"
    )
    label = (f"gain {show(state.gain)}",)
    yield Dots(placed(state.threshold, state.gain), size=8, labels=label, role=Role.ACTIVE)


def _with_split(ctx: Context, node: int, column: int, threshold: float) -> list[list[float]]:
    given = ctx.after.given
    return [*given[given[:, 0] < node].tolist(), [node, column, threshold]]


def gain_by_threshold(ctx: Context) -> Plot:
    state, (cuts, gains, passed) = ctx.after, gain_curve(ctx)
    box = box_from_zero(np.append(cuts, state.threshold), gains)
    xy = np.column_stack([cuts, gains])[:passed]
    splits = tuple(_with_split(ctx, state.node, state.column, cut) for cut in cuts.tolist())
    return Plot(
        (
            Path(xy),
            Dots(xy[: passed * (len(cuts) <= 40)], size=6),
            rule_across(box, state.threshold, "threshold"),
        ),
        box,
        shortened(ctx.data.column_name(state.column), 40),
        "gain",
        slider=Slider("splits", cuts, splits, of_model=True),
        caption="The gain of each threshold in this column. Drag to split somewhere else.",
    )


def gain_by_column(ctx: Context, node: int) -> Plot:
    best = best_by_column(ctx, node)
    x, gains = np.arange(1.0, len(best) + 1), np.array([gain for _, gain in best.values()])
    # During a sweep, the columns still to come are left blank.
    sweeping = ctx.after.phase == "sweep" or not splitting(ctx)
    done = np.array([j <= ctx.after.column or not sweeping for j in best])
    lit = np.array([j == ctx.after.column for j in best])
    marks = tuple(
        Bars(x[own], gains[own], 0.7, tuple(map(show, gains[own])) * (len(x) <= 6), role=role)
        for own, role in ((done & ~lit, Role.ACCENT), (lit, Role.ACTIVE))
    )
    names = [attribute(ctx.data, j, width_of(ctx, j)) for j in best]
    splits = tuple(_with_split(ctx, node, j, cut) for j, (cut, _) in best.items())
    return Plot(
        marks,
        bar_box(len(x), gains),
        "",
        "gain",
        x_names=tuple(shortened(name, max(48 // len(x), 6)) for name in names),
        slider=Slider("splits", x, splits, of_model=True),
        caption="The best gain in each column. Click one to split on it instead.",
    )


def pruning_path(ctx: Context) -> Plot:
    learner, data, state = ctx.algorithm, ctx.data, ctx.after
    prices = np.maximum.accumulate(np.append(0.0, learner.prices(data, state)))
    lost = np.cumsum([0, *(leaves - 1 for _, _, leaves in learner.links(data, state))])
    leaves, edges = 1 + lost[-1] - lost, np.append(prices, 1.15 * prices[-1] or 1.0)
    box = box_from_zero(np.append(edges, learner.pruning), leaves)
    stairs = np.column_stack([np.repeat(edges, 2)[1:-1], np.repeat(leaves, 2)])
    places = np.linspace(0, edges[-1], 200)
    return Plot(
        (Path(stairs, width=2), rule_across(box, learner.pruning, "α now")),
        box,
        "pruning α",
        "leaves",
        slider=Slider("pruning", places, round_values(places)),
        caption="How many leaves are worth each price. Drag to set α.",
    )
