"""A mixture's density as a surface."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box
from algorithms.core.views import Surface
from algorithms.learners.em import MixtureModel
from algorithms.textbook.em import log_mixture, responsibilities

MESH = 32  # lines each way, roughly


def density_surface(model: MixtureModel, box: Box) -> Surface:
    ground, means = _ground(model, box), model.means
    log_u = model.output(ground.reshape(-1, 2))
    q, log_density = responsibilities(log_u), log_mixture(log_u)
    peak = min(log_density.max(), 700)
    # The far tails are rounded to 0, where the axis starts.
    level = np.exp(log_density - log_density.max()).round(3).reshape(*ground.shape[:2], 1)
    inside = ((means >= (box.left, box.bottom)) & (means <= (box.right, box.top))).all(axis=1)
    tops = np.exp(np.minimum(log_mixture(model.output(means)), peak))
    return Surface(
        np.concatenate([ground, np.exp(peak) * level], axis=-1),
        q.reshape(*ground.shape[:2], -1) * level**0.25,
        tuple(range(len(means))),
        ("x₁", "x₂", "p(x)"),
        points=np.column_stack([means, tops])[inside],
        point_roles=tuple(np.flatnonzero(inside).tolist()),
        caption="The mixture's density, with each component's mean marked. Drag to turn it.",
    )


def _ground(model: MixtureModel, box: Box) -> Floats:
    """A mesh whose lines follow the components: an even one cuts a thin ridge into false peaks."""
    (x, y), C = model.means.T, model.covariances
    even = np.linspace(-1, 1, max(MESH // len(x), 5) | 1)
    offsets = 3.5 * even * np.abs(even) ** 0.4  # in standard deviations, closer at the crest

    def lines(middles: Floats, variances: Floats, low: float, high: float) -> Floats:
        places = middles[:, None] + np.sqrt(np.maximum(variances, 0))[:, None] * offsets
        return np.concatenate([[low], np.sort(places.ravel()).clip(low, high), [high]])

    ys = lines(y, C[:, 1, 1], box.bottom, box.top)
    # Along a row, each component is a Gaussian whose mean slides with y.
    slopes = C[:, 0, 1] / C[:, 1, 1]
    across = C[:, 0, 0] - slopes * C[:, 0, 1]
    xs = np.array([lines(x + slopes * (row - y), across, box.left, box.right) for row in ys])
    ground = np.stack([xs, np.broadcast_to(ys[:, None], xs.shape)], axis=-1)
    kept = np.linspace(0, len(ys) - 1, min(len(ys), MESH + 5)).round().astype(np.intp)
    return ground[np.ix_(kept, kept)]
