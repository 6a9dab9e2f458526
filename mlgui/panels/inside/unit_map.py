"""One unit's little map, made as large as the canvas."""

import numpy as np

from algorithms.core.marks import Box, Contour, Field, Mark, Path, Role, Segments
from algorithms.core.views import Graph

STRONG = 1.5  # times the usual shading, since it is all that there is to look at


def unit_marks(graph: Graph, layer: int, unit: int, box: Box) -> tuple[Mark, ...]:
    """`box` is the view that the graph's maps were made for."""
    values, last = graph.maps[layer][unit], layer == len(graph.weights)
    name = f"unit {unit + 1} of layer {layer}" if layer else f"input {unit + 1}"
    name = "the output" + f" {unit + 1}" * (len(graph.maps[-1]) > 1) if last else name
    if values.ndim == 1:
        xs, middle = np.linspace(box.left, box.right, len(values)), (box.bottom + box.top) / 2
        xy = np.column_stack([xs, middle + 0.4 * (box.top - box.bottom) * values])
        ends = np.array([[box.left, middle]]), np.array([[box.right, middle]])
        return (
            Segments(*ends, role=Role.ACTIVE, width=1, dash="dotted", legend="its zero"),
            Path(xy, role=Role.ACTIVE, width=2.5, legend=f"{name}, rescaled"),
        )
    marks: list[Mark] = []
    for sign, role, word in ((1, graph.roles[1], "positive"), (-1, graph.roles[0], "negative")):
        if (strengths := (sign * values).clip(0)).any():
            legend = word if marks else f"{name}: {word}"
            marks.append(Field(box, strengths[..., None], (role,), opacity=STRONG, legend=legend))
    if len(marks) == 2:
        marks.append(Contour(box, values, role=Role.ACTIVE, width=2, legend="zero"))
    return tuple(marks) or (
        Field(box, np.zeros((2, 2, 1)), (Role.FAINT,), legend=f"{name}: 0 here"),
    )
