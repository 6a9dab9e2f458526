"""Ellipses, and the handles that move and stretch them."""

from collections.abc import Iterator, Mapping

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import ColourRole, Dots, Ellipse, Handle, Mark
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


def ellipse(mean: Floats, covariance: Floats, role: ColourRole, key: str) -> Ellipse:
    axes = square_root(covariance)
    return Ellipse(mean, axes, (1.0, REACH), role=role, width=2, legend="1σ and 2σ", key=key)


def mean_marks(means: Floats, legend: str = "mean") -> Iterator[Mark]:
    """Outlined diamonds, which stand out from points of their own colour."""
    for k, mean in enumerate(means):
        name = f"m{subscript(k + 1)}"
        yield Dots(mean[None], "diamond", 24, (name,), legend=legend, key=f"outline {k}")
        yield Dots(mean[None], "diamond", 18, role=k, key=f"centre {k}")


def ellipses(means: Floats, covariances: Floats) -> Iterator[Mark]:
    for k, (mean, covariance) in enumerate(zip(means, covariances, strict=True)):
        yield ellipse(mean, covariance, k, f"ellipse {k}")


def handles(means: Floats, covariances: Floats, kind: str = "full") -> Iterator[Handle]:
    hint = "Drag to stretch and turn it" if kind in ("full", "shared") else "Drag to stretch it"
    for k, (mean, covariance) in enumerate(zip(means, covariances, strict=True)):
        deviations, directions = principal_axes(covariance)
        for axis in range(1 if kind == "isotropic" else 2):
            end = mean + REACH * deviations[axis] * directions[axis]
            yield Handle(end, hint, role=k, key=f"axis {axis} of {k}")
        yield Handle(mean, "Drag to move the mean", role=k, key=f"mean of {k}")


def dragged(
    means: Floats, covariances: Floats, kind: str, places: Mapping[str, Floats], key: str
) -> tuple[Floats, Floats]:
    """The means and covariances once the handle `key` is where `places` says."""
    means, covariances = means.copy(), covariances.copy()
    words = key.split()
    k = int(words[-1])
    if words[0] == "mean":
        means[k] = places[key]
        return means, covariances

    axis, arm = int(words[1]), (places[key] - means[k]) / REACH
    deviations, directions = principal_axes(covariances[k])
    if kind == "diagonal":
        arm = arm * directions[axis]
    if not arm.any():
        return means, covariances
    length = np.hypot(*arm)
    across = np.array([-arm[1], arm[0]]) / length
    width = length if kind == "isotropic" else max(deviations[1 - axis], 1e-6 * length)
    arm = arm * max(1.0, 1e-6 * width / length)
    stretched = np.outer(arm, arm) + width**2 * np.outer(across, across)
    covariances[slice(None) if kind in TIED else k] = (
        length**2 * np.eye(2) if kind == "isotropic" else stretched
    )
    return means, covariances
