"""The Inside views that any model has on some tables: 3-D, a surface, and pictures."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import solids
from algorithms.core.arrays import Floats, Ints
from algorithms.core.drawing import TARGET_ROLES, box_around, leads, target_shares
from algorithms.core.marks import Box, ColourRole, Dots, Mark, Path, Role
from algorithms.core.model import Classifier, winners
from algorithms.core.presenter import InsideViews
from algorithms.core.views import Gallery, Pictures, Plot, Surface
from algorithms.core.wording import shortened
from algorithms.registry import presenter_for
from mlgui.engine.canvas_marks import Context, inputs, mistakes, outputs
from mlgui.engine.messages import FINE
from mlgui.engine.prepared import PreparedRun

MOST_POINTS, MOST_PICTURES, MESH = 600, 48, 24


def table_views(ctx: Context, prepared: PreparedRun, selected: int | None) -> InsideViews:
    """`selected` is a point's id."""
    regress, offered = ctx.data.task == "regress", InsideViews()
    if prepared.setup.points.image is not None:
        offered["Pictures"] = partial(_gallery, ctx, prepared, selected)
    if regress and ctx.data.p == 2:
        offered["Surface"] = partial(_surface, ctx, prepared)
    if regress and ctx.data.p > 1:
        offered["Predicted against true"] = partial(_predicted_against_true, ctx, prepared)
    if not regress and ctx.data.p == 3:
        offered["3-D view"] = partial(_solid, ctx, prepared)
    return offered


def _table_rows(prepared: PreparedRun) -> Ints:
    """Where each row of `inputs` is in the user's table."""
    return np.append(np.flatnonzero(prepared.setup.training), np.flatnonzero(prepared.setup.held))


def _thinned(size: int) -> slice:
    return slice(None, None, 1 + (size - 1) // MOST_POINTS)


def _axis_labels(prepared: PreparedRun) -> tuple[str, str, str]:
    first, second, third = (shortened(name, 16) for name in prepared.setup.names)
    return first, second, third


def _in_user_units(prepared: PreparedRun, y: Floats) -> Floats:
    scaling = prepared.training.scaling
    return y if scaling is None else scaling.undo_target(y)


def _surface(ctx: Context, prepared: PreparedRun) -> Surface:
    box, some = box_around(inputs(ctx), 0.05), _thinned(len(inputs(ctx)))
    xs, ys = np.linspace(box.left, box.right, MESH), np.linspace(box.bottom, box.top, MESH)
    heights = ctx.model.grid(xs, ys)
    mesh = prepared.scaling.undo(np.stack([*np.meshgrid(xs, ys), heights], axis=-1))
    points = prepared.setup.table[_table_rows(prepared)][some]
    feet = np.column_stack([points[:, :2], _in_user_units(prepared, outputs(ctx)[some])])
    return Surface(
        mesh,
        0.15 + 0.6 * target_shares(heights, ctx.data.t),
        TARGET_ROLES,
        _axis_labels(prepared),
        points=points,
        sticks=np.stack([points, feet], axis=1),
        caption="y(x) over both inputs. Each stick is a point's residual. Drag to turn it.",
    )


def _predicted_against_true(ctx: Context, prepared: PreparedRun) -> Plot:
    t, N = prepared.setup.table[_table_rows(prepared), -1], ctx.data.N
    xy = np.column_stack([t, _in_user_units(prepared, outputs(ctx))])
    low, high = box_around(xy.reshape(-1, 1).repeat(2, axis=1))[:2]
    marks: list[Mark] = [
        Path(np.array([[low, low], [high, high]]), role=Role.GUIDE, width=1, dash="dashed"),
        Dots(xy[:N][_thinned(N)], size=6, role=Role.ACCENT, legend="training", key="training"),
    ]
    if len(held := xy[N:][_thinned(len(xy) - N or 1)]):
        marks.append(Dots(held, "ring", 7, role=3, legend="held out", key="held out"))
    name, caption = prepared.setup.names[-1], "A point on the dashed line is predicted exactly."
    box = Box(low, high, low, high)
    return Plot(tuple(marks), box, f"true {name}", "predicted", square=True, caption=caption)


def _solid(ctx: Context, prepared: PreparedRun) -> Surface:
    X, fields, some = ctx.data.X, ctx.model.fields(), _thinned(ctx.data.N)
    classify = isinstance(ctx.model, Classifier)
    centres = np.reshape(
        fields.get("centres", fields.get("means", fields.get("mean", []))), (-1, 3)
    )
    covariances = np.reshape(fields.get("covariances", fields.get("covariance", [])), (-1, 3, 3))
    patches: list[tuple[Floats, ColourRole]] = [
        (solids.ellipsoid(centre, covariance), k)
        for k, (centre, covariance) in enumerate(zip(centres, covariances, strict=False))
    ]
    caption = ["The three inputs", "the 1σ ellipsoids" if patches else "the centres" * len(centres)]
    if classify or ctx.outputs.ndim == 1:
        patches += ((part, Role.GUIDE) for part in _boundaries(ctx))
        caption.append("the boundary")
    groups = ctx.data.labels if classify else winners(ctx.outputs)
    roles = (*groups[some].tolist(), *range(len(centres)))
    return Surface(
        np.empty((0, 0, 3)),
        np.empty((0, 0, 0)),
        (),
        _axis_labels(prepared),
        points=prepared.scaling.undo(np.vstack([X[some], centres])),
        point_roles=roles,
        patches=tuple((prepared.scaling.undo(part), role) for part, role in patches),
        landmarks=len(centres),
        cube=True,
        caption=", ".join(dict.fromkeys(filter(None, caption))) + ". Drag to turn it.",
    )


def _boundaries(ctx: Context) -> Iterator[Floats]:
    X, side = ctx.data.X, 17 if ctx.view.resolution >= FINE else 11
    pad = 0.1 * np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 5.0)
    along = np.linspace(X.min(axis=0) - pad, X.max(axis=0) + pad, side).T
    grid = np.stack(np.meshgrid(*along, indexing="ij"), axis=-1)
    y = ctx.model.output(grid.reshape(-1, 3))
    # The edge of the last class is made of the others' edges.
    for lead in [y] if y.ndim == 1 else leads(y).T[:-1]:
        yield solids.level_surface(grid, lead.reshape(grid.shape[:3]))


def _gallery(ctx: Context, prepared: PreparedRun, selected: int | None) -> Gallery:
    setup, rows = prepared.setup, _table_rows(prepared)
    assert setup.points.image is not None
    called: list[str] = []
    own = []
    if isinstance(ctx.model, Classifier):
        wrong, calls = mistakes(ctx)
        called = [str(ctx.data.classes[k]) for k in calls.tolist()]
        own = [("Mistakes, true → called", wrong[::-1])]  # the held-out ones first
    own.insert(0, ("Selected point", np.flatnonzero(setup.points.ids[rows] == selected)))

    def label(n: int) -> str:
        true = "" if setup.y is None or not called else f"{setup.y[rows[n]]} → {called[n]}"
        return true or str(rows[n] + 1)

    groups = [
        Pictures(
            title,
            inputs(ctx)[found],
            tuple(map(label, found[:MOST_PICTURES].tolist())),
            ids=tuple(setup.points.ids[rows[found]].tolist()),
        )
        for title, found in own
    ]
    groups[1:1] = presenter_for(ctx.algorithm).pictures(ctx)
    pictures = tuple(_as_images(group, prepared) for group in groups if len(group.values))
    caption = "Click a point's picture to select it. Weights are blue where positive."
    return Gallery(pictures, setup.points.image, caption=caption)


def _as_images(group: Pictures, prepared: PreparedRun) -> Pictures:
    """With every pixel in its place, whether or not its column is in use."""
    setup, values = prepared.setup, group.values[:MOST_PICTURES]
    assert setup.points.image is not None
    size, columns = int(np.prod(setup.points.image)), np.array(setup.columns[: setup.p])
    if group.signed:
        largest = np.abs(values).max(axis=1, keepdims=True)
        values = values / np.where(largest > 0, largest, 1)
    else:
        low, high = setup.points.pixel_range
        values = values * prepared.scaling.deviations[: setup.p] + prepared.scaling.means[: setup.p]
        values = ((values - low) / (high - low or 1.0)).clip(0, 1)
    images = np.zeros((len(values), size))
    images[:, columns[columns < size]] = values[:, columns < size]
    title = group.title + f" ({len(group.values):,})" * (len(group.values) > 1)
    return replace(group, title=title, values=images, ids=group.ids[:MOST_PICTURES])
