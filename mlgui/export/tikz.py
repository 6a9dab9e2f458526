"""The points and the model's lines as a TikZ picture, so that a LaTeX file needs no other."""

from collections.abc import Iterator

import numpy as np
from contourpy import contour_generator

from algorithms.core.arrays import Floats
from algorithms.core.marks import Contour, Dots, Ellipse, Mark, Path, Segments
from algorithms.core.wording import shortened, show
from mlgui.export.run_picture import FramePlot
from mlgui.export.solution_latex import escaped

SIZE = np.array([12.0, 8.0])  # centimetres
COLOURS = ("blue", "orange", "teal", "red", "violet", "brown", "gray", "olive")
MOST_DOTS, MOST_CORNERS = 500, 120


def tikz(plot: FramePlot) -> str:
    box, shown = plot.box, plot.shown
    low, high = np.array([box.left, box.bottom]), np.array([box.right, box.top])
    span = high - low
    size = span * (SIZE / span).min() if plot.square else SIZE

    def places(xy: Floats) -> list[str]:
        scaled = (xy[np.isfinite(xy).all(axis=1)] - low) / span * size
        return [f"({x:.2f},{y:.2f})" for x, y in scaled.clip(-100, 100)]

    width, height = (f"{side:.2f}" for side in size)
    lines = [rf"\begin{{scope}}\clip (0,0) rectangle ({width},{height});"]
    for mark in plot.marks:
        colour = COLOURS[mark.role % len(COLOURS)] if isinstance(mark.role, int) else "black"
        dash = ",dashed" * (getattr(mark, "dash", "solid") != "solid")
        for xy in _lines(mark):
            corners = places(np.vstack([xy[: -1 : 1 + len(xy) // MOST_CORNERS], xy[-1:]]))
            lines += [rf"\draw[{colour}{dash}] {' -- '.join(corners)};"] * (len(corners) > 1)
        if isinstance(mark, Dots) and mark.shape in ("ring", "diamond"):
            lines += (rf"\draw[{colour}] {at} circle (4pt);" for at in places(mark.xy[:MOST_DOTS]))
    for k in np.unique(labels := shown.setup.points.labels[:MOST_DOTS]):
        own = places(shown.xy[:MOST_DOTS][labels == k])
        lines += (rf"\fill[{COLOURS[k % len(COLOURS)]}] {at} circle (2pt);" for at in own)
    points = shown.setup.points
    for id, xy in zip(points.ids[:MOST_DOTS].tolist(), shown.xy, strict=False):
        if name := escaped(points.point_names.get(id, "")):
            lines += (rf"\node[above right] at {at} {{{name}}};" for at in places(xy[None]))
    across, up = (
        f"{escaped(name)}: {escaped(show(a))} to {escaped(show(a + b))}"
        for name, a, b in zip(shown.names, low, span, strict=True)
    )
    lines += [rf"\end{{scope}}\draw[gray] (0,0) rectangle ({width},{height});"]
    lines += [rf"\node[below] at ({size[0] / 2:.2f},0) {{{across}}};"]
    if shown.setup.task == "classify":
        key = r"\quad ".join(
            rf"\textcolor{{{colour}}}{{$\bullet$}} {escaped(shortened(name, 16))}"
            for colour, name in zip(COLOURS, points.classes, strict=False)
        )
        lines += [rf"\node[above] at ({size[0] / 2:.2f},{height}) {{{key}}};"]
    lines += [rf"\node[rotate=90,above] at (0,{size[1] / 2:.2f}) {{{up}}};"] * (not shown.is_line)
    return "\n".join([r"\begin{tikzpicture}", *lines, r"\end{tikzpicture}"])


def _lines(mark: Mark) -> Iterator[Floats]:
    if isinstance(mark, Path) and len(mark.xy):
        yield mark.xy
    elif isinstance(mark, Segments):
        yield from np.stack([mark.start, mark.end], axis=1)[:MOST_DOTS]
    elif isinstance(mark, Ellipse):
        angles = np.linspace(0, 2 * np.pi, 49)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        yield from (mark.centre + radius * circle @ mark.axes.T for radius in mark.radii)
    elif isinstance(mark, Contour):
        rows, columns = mark.values.shape
        xs, ys = np.linspace(*mark.box[:2], columns), np.linspace(*mark.box[2:], rows)
        contours = contour_generator(xs, ys, mark.values, line_type="Separate")
        yield from (np.asarray(line) for level in mark.levels for line in contours.lines(level))
