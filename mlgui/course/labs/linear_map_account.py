"""What the linear-map lab says, and its working."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.arithmetic import inverse, num, sqrt
from algorithms.core.explanation import Working, rule
from algorithms.core.wording import show, show_point, subscript
from mlgui.course.labs.drawing import show_matrix
from mlgui.course.labs.eigen import Eigen, determinant, eigen
from mlgui.course.labs.lab import LabExplanation, product, worked
from mlgui.course.labs.linear_map_values import LinearMapValues

CASES = {
    "distinct": "Two lines stay where they are: along each, A only multiplies by that λ.",
    "scalar": "A is a multiple of I, so every vector but zero is an eigenvector.",
    "complex": "The eigenvalues are complex: A turns every real vector off its line.",
    "defective": "The eigenvalue is repeated but has one line of eigenvectors: A is defective.",
}
STAGES = {
    "into": "S⁻¹ writes x in terms of the columns of S, which become the axes.",
    "scaled": "With the columns of S as axes, applying A n times is just Dⁿ.",
    "back": "In A·A = SDS⁻¹·SDS⁻¹ the inner S⁻¹S cancels, and so on for every n.",
}
POWER_CASES = {
    "distinct": "D is diagonal, so each eigenvalue is raised to the power by itself.",
    "scalar": "Here D is a multiple of I, which is not so in general.",
    "complex": "A diagonal D would be complex. The real D used here turns by φ and scales by r, "
    "where λ = r(cos φ ± i sin φ).",
    "defective": "With one line of eigenvectors no diagonal D exists. The nearest has a 1 in its "
    "corner, which becomes nλⁿ⁻¹.",
}


def account(lab: LinearMapValues) -> LabExplanation:
    tell = {"composition": _composition, "eigenvectors": _eigenvectors, "powers": _powers}
    return tell.get(lab.topic, _map)(lab)


def _map(lab: LinearMapValues) -> LabExplanation:
    A, x, det = lab.matrix, np.array(lab.x), determinant(lab.matrix)
    if det == 0:
        onto = "a line" if A.any() else "the origin"
        text = f"det A = 0: the plane is flattened onto {onto}, and A has no inverse."
    else:
        flipped = ", and the minus sign says that the figure is mirrored" * (det < 0)
        text = f"Every area is multiplied by {show(abs(det))}{flipped}."
    figures = {"A": show_matrix(A), "det A": show(det), "Ax": show_point(product(A, x))}
    figures["‖Ax‖ / ‖x‖"] = show(lab.readings()["stretch"])
    working = (
        *_origin(lab),
        worked("Ax", "", num(A) @ x, product(A, x)),
        worked(r"\det\,A", "ad - bc", num(A[0, 0]) * A[1, 1] - num(A[0, 1]) * A[1, 0], det),
    )
    return LabExplanation(f"{_character(lab)} {text}", figures, working)


def _character(lab: LinearMapValues) -> str:
    if lab.kind == "rotation":
        return "A rotation keeps every length and angle."
    if lab.kind not in ("projection", "reflection"):
        return "Ax is x₁ times the first column plus x₂ times the second."
    if not any(lab.u):
        return f"u is zero and gives no line, so uuᵀ = 0 and this is no {lab.kind} in one."
    squared = float(lab.direction @ lab.direction)
    if abs(squared - 1) > 1e-9:
        return (
            f"u is not of length 1, so uuᵀ also scales by {show(squared)}: this is no {lab.kind}."
        )
    if lab.kind == "projection":
        return "P drops each point onto the line of u. Doing it again changes nothing: P² = P."
    return "2P − I goes to the line of u and as far again. Doing it twice gives I."


def _origin(lab: LinearMapValues) -> Iterator[Working]:
    """How a special matrix is built."""
    if lab.kind == "rotation":
        rows = r"\cos\theta & -\sin\theta \\ \sin\theta & \cos\theta"
        yield worked("A", rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", None, lab.matrix)
    elif lab.kind in ("projection", "reflection"):
        u, P = np.array(lab.u), np.outer(lab.direction, lab.direction)
        if lab.normalise and u.any():
            yield worked("P", r"\frac{u u^\top}{\|u\|^2}", num(1) / (u @ u) * np.outer(u, u), P)
        else:
            yield worked("P", r"u u^\top", None, P)
        if lab.kind == "reflection":
            yield worked("A", "2P - I", 2 * num(P) - np.eye(2), lab.matrix)
        else:
            yield rule("A", "P")


def _composition(lab: LinearMapValues) -> LabExplanation:
    A, B, x = lab.matrix, np.array(lab.B), np.array(lab.x)
    BA, AB, det = product(B, A), product(A, B), determinant(B) * determinant(A)
    order = "AB is a different map" if lab.readings()["commutator"] else "For these two, AB = BA"
    text = f"A and then B is the single matrix BA: the one next to x acts first. {order}."
    figures = {"BA": show_matrix(BA), "AB": show_matrix(AB), "det BA": show(det)}
    working = (
        worked("BA", "", num(B) @ A, BA),
        worked("B(Ax)", "", num(B) @ product(A, x), product(B, product(A, x))),
        worked("AB", "", num(A) @ B, AB),
        worked(r"\det\,BA", r"\det\,B \, \det\,A", num(determinant(B)) * determinant(A), det),
    )
    return LabExplanation(text, figures, working)


def _show_values(e: Eigen) -> str:
    first, second = e.values
    if e.case == "complex":
        return f"{show(first.real)} ± {show(first.imag)}i"
    return f"{show(first.real)}, {show(second.real)}"


def _eigenvectors(lab: LinearMapValues) -> LabExplanation:
    A, r = lab.matrix, lab.readings()
    e, trace, det = eigen(A), r["trace"], r["determinant"]
    figures = {"A": show_matrix(A), "Eigenvalues": _show_values(e)}
    for k in range(2):
        s = show_point(e.vectors[k]) if k < len(e.vectors) else "none"
        figures[f"Real eigenvector s{subscript(k + 1)}"] = s
    figures["Angle from x to Ax"] = show(r["turn"]) + "°" * (r["turn"] >= 0)
    text = CASES[e.case]
    if any(lab.x) and e.case in ("distinct", "defective"):
        off = 0 < r["turn"] < 180
        text += " Drag x until Ax lies on its line." if off else " x is an eigenvector."
    working = [
        rule(r"\det(A - \lambda I)", r"\lambda^2 - T \lambda + \det\,A = 0"),
        worked("T", "a + d", num(A[0, 0]) + A[1, 1], trace),
        worked(r"\det\,A", "ad - bc", num(A[0, 0]) * A[1, 1] - num(A[0, 1]) * A[1, 0], det),
    ]
    first, second = e.values
    gap = ((first - second) ** 2).real
    working.append(worked(r"\Delta", r"T^2 - 4 \, \det\,A", num(trace) ** 2 - 4 * num(det), gap))
    if e.case == "complex":
        working.append(worked(r"\mathrm{Re}\,\lambda", "T/2", num(trace) / 2, first.real))
        imaginary = r"\mathrm{Im}\,\lambda_1", r"\sqrt{-\Delta}/2", sqrt(-gap) / 2
        working.append(worked(*imaginary, first.imag))
    else:
        for k, sign, top in ((1, "+", trace + sqrt(gap)), (2, "-", trace - sqrt(gap))):
            formula = rf"\frac{{T {sign} \sqrt{{\Delta}}}}{{2}}"
            working.append(worked(rf"\lambda_{k}", formula, top / 2, e.values[k - 1].real))
        s = e.vectors[0]
        working.append(worked("A s_1", r"\lambda_1 s_1", num(first.real) * s, product(A, s)))
    return LabExplanation(text, figures, tuple(working))


def _powers(lab: LinearMapValues) -> LabExplanation:
    e, n, x, power = eigen(lab.matrix), lab.n, np.array(lab.x), lab.powers()[-1]
    figures = {"Eigenvalues": _show_values(e)}
    if e.case == "complex":
        turn = float(np.angle(e.values[0], deg=True))
        figures["r, φ"] = f"{show(abs(e.values[0]))}, {show(turn)}°"
    figures |= {f"Aⁿ for n = {n}": show_matrix(power), "Aⁿx": show_point(product(power, x))}
    Dn = e.D_to_the(n)
    working = (
        worked("S", "", None, e.S),
        worked("D", "", None, e.D),
        worked(f"D^{{{n}}}", "", None, Dn),
        worked(f"A^{{{n}}}", f"S D^{{{n}}} S^{{-1}}", num(e.S) @ Dn @ inverse(e.S), power),
        worked(f"A^{{{n}}} x", "", num(power) @ x, product(power, x)),
    )
    return LabExplanation(f"{STAGES[lab.stage]} {POWER_CASES[e.case]}", figures, working)
