"""How the linear-map lab is drawn."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Area, Box, Dash, Dots, Ellipse, Handle, Mark, Path, Role
from algorithms.core.views import Plot, View
from algorithms.core.wording import show, subscript
from mlgui.course.labs.drawing import (
    ORIGIN,
    arrow,
    close_stage,
    curve,
    grid,
    level,
    line_along,
    paper,
    stage,
)
from mlgui.course.labs.eigen import eigen
from mlgui.course.labs.linear_map_values import LinearMapValues

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]])
# A letter F has no symmetry, so every turn and flip shows.
FIGURE = curve([5, 8, 8, 13, 13, 8, 8, 16, 16, 5, 5], [3, 3, 9, 9, 12, 12, 14, 14, 17, 17, 3]) / 20


def picture(lab: LinearMapValues) -> Plot:
    A, x = lab.matrix, np.array(lab.x)
    handles = list(_handles(lab))
    if lab.topic == "composition":
        whole, marks = np.array(lab.B) @ A, _composition(A, np.array(lab.B), x, "A", "B")
    elif lab.topic == "powers":
        whole = _applied(lab)
        marks = _powers(lab, whole)
    else:
        whole, marks = A, [*_moved(A, "A"), *_columns(A)]
        marks += _eigenlines(A, np.eye(2)) if lab.topic == "eigenvectors" else ()
        marks += [arrow(x, Role.MODEL, "x"), arrow(A @ x, Role.ACTIVE, "Ax")]
    if any(handle.key == "u" for handle in handles):
        u = np.array(lab.u)  # beneath the rest, since a projection lays it all along u
        legend = "the line of u"
        line = [line_along(u, role=3, width=1, dash="dash-dot", legend=legend)] if u.any() else []
        marks = [*line, arrow(u, 3, "u"), *marks]
    box = _box(lab, whole)
    return Plot((*paper(box), *marks, *handles), box, "x₁", "x₂", square=True)


def _box(lab: LinearMapValues, whole: Floats) -> Box:
    places = [whole @ lab.x, *(handle.xy for handle in _handles(lab))]
    if lab.topic == "composition":  # both orders at one scale, to be compared
        A, B = lab.matrix, np.array(lab.B)
        squares = SQUARE @ A.T, SQUARE @ (B @ A).T, SQUARE @ (A @ B).T
        return close_stage(2.4, np.vstack([*places, B.T, *squares, A @ lab.x, A @ B @ lab.x]))
    return stage(4, *places) if lab.topic == "powers" else stage(4, *places, whole @ SQUARE.T)


def views(lab: LinearMapValues) -> dict[str, View]:
    if lab.topic == "composition":
        A, B, x = lab.matrix, np.array(lab.B), np.array(lab.x)
        box = _box(lab, B @ A)
        handles = (Handle(B[:, k - 1], f"column {k} of B", key=f"B column {k}") for k in (1, 2))
        marks = (*paper(box), *_composition(B, A, x, "B", "A"), *handles)
        return {"B first, then A": Plot(marks, box, "x₁", "x₂", square=True)}
    if lab.topic == "eigenvectors":
        return {"det(A − λI)": _characteristic(lab), "Eigenvalues": _complex_plane(lab, 1)}
    return (
        {"Powers of the eigenvalues": _complex_plane(lab, lab.n)} if lab.topic == "powers" else {}
    )


def _handles(lab: LinearMapValues) -> Iterator[Handle]:
    if lab.kind in ("projection", "reflection"):
        yield Handle(np.array(lab.u), "u", key="u")
    else:
        for k, column in enumerate(lab.matrix.T, 1):
            yield Handle(column, f"column {k} of A", key=f"column {k}")
    yield Handle(np.array(lab.x), "x", key="x")


def _moved(M: Floats, name: str) -> Iterator[Mark]:
    yield grid(M, 12, role=Role.ACCENT, opacity=0.25, legend=f"grid after {name}")
    yield Area(SQUARE @ M.T, role=Role.ACCENT, opacity=0.14, legend="unit square")
    yield Path(FIGURE, role=Role.GUIDE, width=1)
    yield Area(FIGURE @ M.T, role=Role.ACCENT, opacity=0.7, legend=f"F after {name}")
    yield Path(FIGURE @ M.T, role=Role.ACCENT, width=1)


def _columns(A: Floats, width: float = 2.5, name: str = "A") -> list[Mark]:
    return [arrow(A[:, k], k, f"{name}e{subscript(k + 1)}", width=width) for k in range(2)]


def _composition(first: Floats, second: Floats, x: Floats, one: str, two: str) -> list[Mark]:
    return [
        *_moved(second @ first, two + one),
        Area(FIGURE @ first.T, role=2, opacity=0.25),
        Path(FIGURE @ first.T, role=2, dash="dotted", legend=f"F after {one} alone"),
        *_columns(first, 1.5, one),
        arrow(x, Role.MODEL, "x"),
        arrow(first @ x, 2, f"{one}x", width=1.5),
        arrow(second @ first @ x, Role.ACTIVE, f"{two}{one}x"),
    ]


def _eigenlines(A: Floats, basis: Floats) -> Iterator[Mark]:
    e = eigen(A)
    for k, (value, s) in enumerate(zip(e.values, e.vectors, strict=False)):
        legend = f"eigenvectors, λ{subscript(k + 1)} = {show(value.real)}"
        dash: Dash = "dotted" if k else "dashed"
        yield line_along(basis @ s, role=2 + 3 * k, width=2, dash=dash, legend=legend)


def _basis(lab: LinearMapValues) -> Floats:
    """Takes a place to where it is drawn: until S is applied, to its eigen-coordinates."""
    (a, b), (c, d) = eigen(lab.matrix).S
    return np.eye(2) if lab.stage == "back" else np.array([[d, -b], [-c, a]]) / float(a * d - b * c)


def _applied(lab: LinearMapValues) -> Floats:
    return _basis(lab) if lab.stage == "into" else _basis(lab) @ lab.powers()[-1]


def _powers(lab: LinearMapValues, whole: Floats) -> list[Mark]:
    x, basis = np.array(lab.x), _basis(lab)
    name = {"into": "S⁻¹", "scaled": "DⁿS⁻¹", "back": "Aⁿ"}[lab.stage]
    marks = [*_moved(whole, name), *_eigenlines(lab.matrix, basis), *_columns(lab.matrix, 1.5)]
    if lab.stage != "into":
        orbit = np.array([basis @ power @ x for power in lab.powers()])
        marks.append(Path(orbit, role=Role.ACTIVE, width=1))
        marks.append(Dots(orbit, size=7, role=Role.ACTIVE, legend="after each step"))
    return [*marks, arrow(x, Role.MODEL, "x"), arrow(whole @ x, Role.ACTIVE, f"{name}x")]


def _characteristic(lab: LinearMapValues) -> Plot:
    e, r = eigen(lab.matrix), lab.readings()
    reach = max(2.0, 1.5 * abs(e.values[0] - e.values[1]) / 2)
    lambdas = r["trace"] / 2 + np.linspace(-reach, reach, 81)
    heights = lambdas**2 - r["trace"] * lambdas + r["determinant"]
    roots = np.array([value.real for value in e.values if not value.imag])
    labels = tuple(map(show, dict.fromkeys(roots)))
    marks = (
        level(0, role=Role.GUIDE, width=1),
        Path(curve(lambdas, heights), width=2),
        Dots(curve(roots, 0), size=10, labels=labels, role=Role.ACTIVE),
    )
    box = Box(lambdas[0], lambdas[-1], min(heights.min(), 0) - 0.15 * reach**2, heights.max())
    caption = "The real eigenvalues are where this parabola meets zero."
    return Plot(marks, box, "λ", "det(A − λI)", caption=caption)


def _complex_plane(lab: LinearMapValues, n: int) -> Plot:
    marks: list[Mark] = [Ellipse(ORIGIN, np.eye(2), role=Role.GUIDE, width=1, dash="dashed")]
    ends = []
    for k, value in enumerate(eigen(lab.matrix).values):
        powers = np.array([value**j for j in range(n + 1)], dtype=complex)
        places, name = curve(powers.real, powers.imag), f"λ{subscript(k + 1)}" + "ⁿ" * (n != 1)
        marks.append(Dots(places[1:], "class", 7, role=2 + 3 * k))
        marks.append(Dots(places[-1:], "class", 11, (name,), role=2 + 3 * k))
        ends.append(places[-1])
    across, up = (stage(1.5, np.array(ends)[:, axis]) for axis in range(2))
    box = Box(across.left, across.right, up.bottom, up.top)
    caption = "Powers of λ shrink inside the unit circle and grow outside it."
    return Plot((*paper(box), *marks), box, "real part", "imaginary", True, caption=caption)
