"""Surfaces in three dimensions, as patches: n × 4 corners × 3."""

import numpy as np

from algorithms.core.arrays import Floats


def patches_of(mesh: Floats) -> Floats:
    """From rows × columns × d to patches × 4 × d."""
    corners = [mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]]
    return np.stack(corners, axis=2).reshape(
        corners[0].shape[0] * corners[0].shape[1], 4, mesh.shape[2]
    )


def ellipsoid(centre: Floats, covariance: Floats) -> Floats:
    """The places one standard deviation from the centre."""
    turn, tilt = np.meshgrid(np.linspace(0, 2 * np.pi, 17), np.linspace(0, np.pi, 9))
    sphere = np.stack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)], -1)
    variances, axes = np.linalg.eigh(covariance)
    return patches_of(centre + (sphere * np.sqrt(variances.clip(0))) @ axes.T)


def level_surface(grid: Floats, values: Floats) -> Floats:
    """Where `values` (n × n × n, at the places `grid`) are zero, by the method of surface nets.

    Each cell that the surface passes through gets a corner, at the mean of where it cuts the
    cell's edges. The four cells round a cut edge then make a patch.
    """
    n = len(values)
    sums, counts, cut = np.zeros((n + 1, n + 1, n + 1, 3)), np.zeros((n + 1,) * 3), []
    for axis, step in enumerate(np.eye(3, dtype=np.intp)):
        start = np.argwhere(np.diff(values > 0, axis=axis))
        a, b = tuple(start.T), tuple((start + step).T)
        share = (values[a] / (values[a] - values[b]))[:, None]
        crossings = grid[a] + share * (grid[b] - grid[a])
        u, v = np.roll(step, 1), np.roll(step, 2)
        # The cells are numbered from 1, so that those just outside the grid give it a clean rim.
        cells = [start + step + i * u + j * v for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for cell in cells:
            np.add.at(sums, tuple(cell.T), crossings)
            np.add.at(counts, tuple(cell.T), 1)
        cut.append(np.stack(cells, axis=1))
    corners = tuple(np.moveaxis(np.concatenate(cut), -1, 0))
    return np.asarray(sums[corners] / counts[corners][..., None])
