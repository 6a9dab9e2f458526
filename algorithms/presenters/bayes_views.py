"""The posterior of a Gaussian Bayes classifier, as a surface and along a line."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Dots, Mark, Path, Role
from algorithms.core.viewport import Viewport
from algorithms.core.views import Plot, Surface
from algorithms.core.wording import shortened, subscript
from algorithms.learners.bayes import BayesModel
from algorithms.textbook.logistic import softmax

MESH = 32


def posterior_surface(model: BayesModel, box: Box, j: int) -> Surface:
    """The posterior of class j, coloured by every class's."""
    view, K = Viewport(box, MESH), len(model.classes)
    plane = np.stack(np.meshgrid(view.xs, view.ys), axis=-1)

    def lifted(xy: Floats) -> tuple[Floats, Floats]:
        q = softmax(model.log_joint(xy))
        return np.column_stack([xy, q[:, j]]), q

    mesh, shares = lifted(plane.reshape(-1, 2))
    points = lifted(model.means)[0]
    if np.ptp(mesh[:, 2]) < 1e-9:  # or the axis would blow the last digits up into hills
        mesh[:, 2] = points[:, 2] = mesh[0, 2]
    inside = ((model.means >= plane[0, 0]) & (model.means <= plane[-1, -1])).all(axis=1)
    hint = "The boundary lies where it passes ½" if K == 2 else "Select a point to change the class"
    return Surface(
        mesh.reshape(MESH, MESH, 3),
        shares.reshape(MESH, MESH, K),
        tuple(range(K)),
        ("x₁", "x₂", f"P[{model.classes[j]} | x]"),
        points=points[inside],
        point_roles=tuple(np.flatnonzero(inside).tolist()),
        caption=f"One class's posterior, with the means marked. {hint}. Drag to turn it.",
    )


def between_means(model: BayesModel, i: int, j: int) -> Plot:
    """Every class's posterior along the line through the means of classes i and j."""
    s = np.linspace(-0.5, 1.5, 201)
    along = model.means[i] + s[:, None] * (model.means[j] - model.means[i])
    q = softmax(model.log_joint(along)).T
    names = f"m{subscript(i + 1)}", f"m{subscript(j + 1)}"
    marks: list[Mark] = [
        Path(np.array([[-0.5, 0.5], [1.5, 0.5]]), role=Role.GUIDE, width=1, dash="dashed"),
        *(Path(np.column_stack([s, q[k]]), role=k, width=2, key=f"P {k}") for k in range(len(q))),
    ]
    for k, name in enumerate(model.classes):  # its shape tells each curve from the others
        at = slice(5 + 7 * k % 30, None, 30)
        xy = np.column_stack([s, q[k]])[at]
        marks.append(Dots(xy, "class", 7, role=k, legend=shortened(name, 24)))
    marks += [
        Dots(np.array([[0.0, q[i, 50]]]), "diamond", 14, names[:1], role=i),
        Dots(np.array([[1.0, q[j, 150]]]), "diamond", 14, names[1:], role=j),
    ]
    sigmoid = len(q) == 2 and np.array_equal(model.covariances[0], model.covariances[1])
    return Plot(
        tuple(marks),
        Box(-0.55, 1.55, -0.05, 1.2),
        f"from {names[0]} (0) to {names[1]} (1)",
        "P[ω | x]",
        caption="With one covariance the posterior is exactly a sigmoid. The priors slide it along."
        if sigmoid
        else "Each curve is one class's posterior. Two classes that share a covariance give an "
        "exact sigmoid.",
    )
