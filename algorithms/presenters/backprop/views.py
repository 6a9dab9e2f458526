"""Three looks inside a network: its units, a hidden layer's plane, and its Hessian."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, ColourRole, Dots, Mark, Path, Role
from algorithms.core.tables import input_letters, numbered
from algorithms.core.value_tables import network_inputs
from algorithms.core.viewport import Viewport
from algorithms.core.views import Graph, Matrix, Plot
from algorithms.core.wording import show
from algorithms.learners.backprop.losses import SOFTMAX, SQUARED
from algorithms.numerics.network import Network
from algorithms.presenters.backprop.passes import followed
from algorithms.presenters.backprop.working import PHASES, Context, plain_symbol
from algorithms.textbook.logistic import softmax

MOST_UNITS_DRAWN = 16
MOST_POINTS_DRAWN = 1000
MOST_ROWS_DRAWN = 200
MOVING = 128  # a view no finer than this is a frame of a playing run


def graph(ctx: Context) -> Graph:
    box, side = ctx.view.box, 20 if ctx.view.resolution <= MOVING else 48
    xs, ys = np.linspace(box.left, box.right, side), np.linspace(box.bottom, box.top, side)
    curves = _along_one_axis(ctx)
    xy = np.column_stack([xs, 0 * xs] if curves else [np.tile(xs, side), np.repeat(ys, side)])
    maps = tuple(
        values.T[:MOST_UNITS_DRAWN].reshape(-1, *((side,) if curves else (side, side)))
        for values in _shades(ctx, ctx.model.layers(_inputs(ctx, xy)))
    )
    weights = tuple(W[:MOST_UNITS_DRAWN, :MOST_UNITS_DRAWN] for W in ctx.model.weights)
    names: list[tuple[str, ...]] = [() for _ in maps]
    names[0] = tuple(network_inputs(input_letters(ctx.data.p), ctx.algorithm.extra_inputs))
    outputs = ctx.data.class_names or tuple(numbered("y", maps[-1]))
    names[-1] = ("y",) if len(maps[-1]) == 1 else outputs
    caption = (
        "Each square is a unit's output; point at it to see it on the canvas. Bold lines are large "
        f"weights. {'Dashes' if curves else 'Stripes and dashes'} are negative."
    )
    lit, backward = None, ctx.after.phase in ("error", "backward")
    dropped: list[tuple[int, int]] = []
    if ctx.after.phase in PHASES:
        p, reached = followed(ctx)
        for layer in range(reached, len(weights)) if backward else range(-1, reached + 1):
            values = p.deltas[layer] if backward else p.z[layer + 1]
            names[layer + 1] = tuple(show(value, 2) for value in values)
        lit = {"forward": reached, "backward": reached + 1}.get(ctx.after.phase)
        what = "errors δ, on their way back" if backward else "values, on their way forward"
        caption = f"The numbers are point {ctx.name(p.row)}'s {what}."
        for layer, m in enumerate(p.masks, 1):
            dropped += ((layer, j) for j in np.flatnonzero(m[:MOST_UNITS_DRAWN] == 0).tolist())
        caption += " Crossed units are dropped for it." * bool(dropped)
    if max(max(W.shape) for W in ctx.model.weights) > MOST_UNITS_DRAWN:
        caption += f" Only the first {MOST_UNITS_DRAWN} units of a layer are drawn."
    roles: tuple[ColourRole, ColourRole] = (
        (0, 1) if len(ctx.data.classes) <= 2 else (Role.GUIDE, Role.ACCENT)
    )
    shown = tuple(layer[:MOST_UNITS_DRAWN] for layer in names)
    switches = (("squares", "x²"), ("products", "x₁x₂"), ("sines", "sin x"))
    switches_on_offer = switches if ctx.data.p > 1 else switches[::2]
    return Graph(
        weights,
        maps,
        shown,
        roles,
        lit,
        backward,
        tuple(dropped),
        "hidden",
        switches_on_offer,
        caption=caption,
    )


def _along_one_axis(ctx: Context) -> bool:
    return ctx.view.is_line or (ctx.data.task == "regress" and drawing.shows_curve(ctx.view))


def _inputs(ctx: Context, xy: Floats) -> Floats:
    return ctx.view.lift(xy)[..., : ctx.data.p]


def _shades(ctx: Context, z: list[Floats]) -> Iterator[Floats]:
    """Each layer's values from −1 to 1, with their signs kept."""

    def fitted(values: Floats) -> Floats:
        largest = np.abs(values).max(axis=0)
        return np.asarray(values / np.where(largest > 0, largest, 1))

    yield fitted(z[0])
    for values in z[1:-1]:
        yield fitted(values) if ctx.algorithm.activation in ("relu", "linear") else values
    loss = ctx.algorithm.objective(ctx.data).loss
    if ctx.data.task == "regress":
        yield fitted(ctx.model.output_units(z[-1]))
    elif loss is SQUARED:
        yield np.clip(z[-1], -1, 1)
    else:
        yield softmax(z[-1]) if loss is SOFTMAX else np.tanh(z[-1] / 2)


def plane_layer(hidden: tuple[int, ...]) -> int | None:
    """The hidden layer to plot, from 1: the last with two units, or else the last with more."""
    wide = [(units == 2, layer) for layer, units in enumerate(hidden, start=1) if units >= 2]
    return max(wide)[1] if wide else None


def bent_plane(ctx: Context, layer: int) -> Plot:
    network, units = ctx.model.network, ctx.algorithm.hidden[layer - 1]

    def image(X: Floats) -> Floats:
        return ctx.model.layers(X)[layer][:, :2]

    some = slice(None, None, 1 + ctx.data.N // MOST_POINTS_DRAWN)
    points, regress = image(ctx.data.X[some]), ctx.data.task == "regress"
    box = {"tanh": Box(-1.1, 1.1, -1.1, 1.1), "sigmoid": Box(-0.05, 1.05, -0.05, 1.05)}.get(
        ctx.algorithm.activation, drawing.box_around(points)
    )
    marks: list[Mark] = []
    if units == 2 and not regress:
        rest = Network(network.weights[layer:], network.biases[layer:], network.activation)
        view = Viewport(ctx.view.filling(box), 48)
        y = rest.output(np.stack(np.meshgrid(view.xs, view.ys), axis=-1).reshape(-1, 2))
        marks += drawing.regions(view, y.reshape(48, 48, -1).squeeze())
    lines = _grid_lines(ctx)
    bent = image(lines.reshape(-1, ctx.data.p)).reshape(len(lines), -1, 2)
    for k, xy in enumerate(bent):
        marks.append(Path(xy, role=Role.GUIDE, width=1, opacity=0.5, key=f"grid {k}"))
    if regress:
        marks.append(Dots(points, size=6, key="points"))
    for k in range(len(ctx.data.classes)):
        own = points[ctx.data.labels[some] == k]
        marks.append(Dots(own, "class", 7, role=k, key=f"class {k}"))

    caption = f"The points and {'the x axis' if _along_one_axis(ctx) else 'a grid over them'}, as "
    if units > 2:
        caption += (
            f"2 of the {units} units of hidden layer {layer} see them. With a layer of two, as in "
            "8x2, this is the whole picture."
        )
    else:
        caption += f"hidden layer {layer} bends them."
        if layer == len(ctx.algorithm.hidden):
            caption += " Here y is linear." if regress else " Here the boundary is straight."
    return Plot(tuple(marks), box, "z₁ (unit 1)", "z₂ (unit 2)", square=True, caption=caption)


def _grid_lines(ctx: Context) -> Floats:
    """Straight lines across the points: lines × samples × p."""
    box = drawing.box_around(drawing.places(ctx))
    if _along_one_axis(ctx):
        return _inputs(ctx, np.linspace([box.left, 0], [box.right, 0], 200))[None]
    across, along = np.meshgrid(np.linspace(0, 1, 9), np.linspace(0, 1, 80), indexing="ij")
    unit = np.concatenate([np.stack([across, along], -1), np.stack([along, across], -1)])
    return _inputs(
        ctx, unit * [box.right - box.left, box.top - box.bottom] + [box.left, box.bottom]
    )


def hessian(ctx: Context) -> Matrix:
    """For Newton, the matrix that this step solved with; otherwise the one at these weights."""
    L, w = ctx.algorithm.objective(ctx.data), ctx.after.w
    W, caption = len(w), "H = ∂²L/∂w², the curvature of the mean loss"
    if ctx.algorithm.optimizer == "newton" and ctx.after.phase != "return":
        w, caption = ctx.previous.state.w, caption + " where this step began"
    budget = 10**6 if ctx.view.resolution <= MOVING else 10**8  # in multiplications, N W²
    if (stride := L.N * W**2 // max(budget, 20 * W**2) + 1) > 1 and L.N > 120:
        X, T = L.X[::stride], L.T[::stride]
        caption += f", estimated from {len(X):,} of the {L.N:,} points"
        L = replace(L, X=X, T=T, penalty=L.penalty * len(X) / L.N)
    with np.errstate(all="ignore"):
        H = L.hessian(w)
    if not np.isfinite(H).all():
        return Matrix(np.zeros((1, 1)), filled_rows=0, caption="The Hessian is too large to show.")
    eigenvalues = np.linalg.eigvalsh(H)
    eigenvalues[np.abs(eigenvalues) <= 1e-13 * np.abs(eigenvalues).max()] = 0
    caption += (
        f". Eigenvalues {show(eigenvalues[0])} to {show(eigenvalues[-1])}. It takes W² = "
        f"{W**2:,} numbers to store and W³/3 ≈ {W**3 // 3:,} operations to solve."
    )
    if W > MOST_ROWS_DRAWN:
        caption += f" The first {MOST_ROWS_DRAWN} rows and columns are drawn."
    names = tuple(plain_symbol(L.layout.place(k)) for k in range(W)) if W <= 20 else ()
    title = f"the W = {W} weights and biases, by layer"
    drawn = H[:MOST_ROWS_DRAWN, :MOST_ROWS_DRAWN]
    return Matrix(drawn, names, names, column_title=title, caption=caption)
