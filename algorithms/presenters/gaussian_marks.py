"""Ellipses, and the handles that move and stretch them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import ColourRole, Dots, Ellipse, Handle, Mark
from algorithms.core.presenter import Drag, curves_above
from algorithms.core.viewport import Viewport
from algorithms.core.wording import subscript
from algorithms.learners.covariance import TIED

REACH = 2.0  # the axis handles sit on the ellipse of this many standard deviations


def principal_axes(covariance: Floats) -> tuple[Floats, Floats]:
    """The standard deviations along the axes, and the axes' directions as rows, pointing up."""
    if covariance[0, 1] == 0:
        return np.sqrt(np.diag(covariance)), np.eye(2)
    variances, vectors = np.linalg.eigh(covariance)
    upwards = np.where(vectors.sum(axis=0) < 0, -vectors, vectors)
    return np.sqrt(np.maximum(variances, 0)), upwards.T


def square_root(covariance: Floats) -> Floats:
    deviations, directions = principal_axes(covariance)
    return (directions.T * deviations) @ directions


def shadow(view: Viewport, covariance: Floats) -> Floats:
    """The 2 × 2 covariance of the Gaussian's projection on the canvas."""
    return covariance if view.plane is None else view.matrix @ covariance @ view.matrix.T


def ellipse(
    view: Viewport, mean: Floats, covariance: Floats, role: ColourRole, key: str
) -> Ellipse:
    axes, radii = square_root(shadow(view, covariance)), () if view.is_line else (1.0, REACH)
    legend = "1σ and 2σ" if radii else ""
    return Ellipse(view.project(mean), axes, radii, role=role, width=2, legend=legend, key=key)


def mean_marks(means: Floats, legend: str = "mean") -> Iterator[Mark]:
    """Outlined diamonds, which stand out from points of their own colour."""
    for k, mean in enumerate(means):
        name = f"m{subscript(k + 1)}"
        yield Dots(mean[None], "diamond", 24, (name,), legend=legend, key=f"outline {k}")
        yield Dots(mean[None], "diamond", 18, role=k, key=f"centre {k}")


def ellipses(view: Viewport, means: Floats, covariances: Floats) -> Iterator[Mark]:
    for k, (mean, covariance) in enumerate(zip(means, covariances, strict=True)):
        yield ellipse(view, mean, covariance, k, f"ellipse {k}")


def densities(view: Viewport, log_densities: Floats, legend: str) -> Iterator[Mark]:
    return curves_above(view, np.exp(np.minimum(log_densities, 700)), legend)


def handles(
    view: Viewport, means: Floats, covariances: Floats, kind: str = "full"
) -> Iterator[Handle]:
    turns = kind in ("full", "shared") and not view.is_line
    hint = "Drag to stretch and turn it" if turns else "Drag to stretch it"
    for k, (mean, covariance) in enumerate(zip(view.project(means), covariances, strict=True)):
        deviations, directions = principal_axes(shadow(view, covariance))
        for axis in range(1 if kind == "isotropic" or view.is_line else 2):
            end = mean + REACH * deviations[axis] * directions[axis]
            yield Handle(end, hint, role=k, key=f"axis {axis} of {k}")
        yield Handle(mean, "Drag to move the mean", role=k, key=f"mean of {k}")


def dragged_groups(drag: Drag[Any, Any]) -> dict[str, Floats]:
    """For a model with a Gaussian for each class or cluster."""
    model, kind = drag.model, drag.algorithm.covariance
    means, covariances = dragged(drag, model.means, model.covariances, kind)
    return {"means": means, "covariances": covariances}


def dragged(
    drag: Drag[Any, Any], means: Floats, covariances: Floats, kind: str
) -> tuple[Floats, Floats]:
    """The means and covariances after the drag."""
    means, covariances = means.copy(), covariances.copy()
    view, words, k = drag.view, drag.key.split(), drag.number
    if words[0] == "mean":
        means[k] = view.moved(means[k], drag.to)
        return means, covariances
    axis, arm = int(words[1]), (drag.to - view.project(means[k])) / REACH
    seen = shadow(view, covariances[k])
    deviations, directions = principal_axes(seen)
    if view.is_line or (kind == "diagonal" and not seen[0, 1]):
        arm = arm * directions[axis]
    if not arm.any():
        return means, covariances
    length = np.hypot(*arm)
    if kind == "isotropic" or view.is_line:
        stretched = covariances[k] * (length / deviations[axis]) ** 2
    else:
        across = np.array([-arm[1], arm[0]]) / length
        width = max(deviations[1 - axis], 1e-6 * length)
        arm = arm * max(1.0, 1e-6 * width / length)
        stretched = np.outer(arm, arm) + width**2 * np.outer(across, across)
        if view.plane is not None:  # the map that does this within the plane, and nothing else
            within = square_root(stretched) @ np.linalg.pinv(square_root(seen)) - np.eye(2)
            T = np.eye(means.shape[1]) + view.basis.T @ within @ view.matrix
            stretched = T @ covariances[k] @ T.T
    covariances[slice(None) if kind in TIED else k] = (stretched + stretched.T) / 2
    return means, covariances
