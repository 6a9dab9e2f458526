"""Where centres begin. k-means, EM and the RBF network share this."""

import numpy as np

from algorithms.core.arrays import Floats, random_stream
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.parameters import Choice
from algorithms.core.wording import count
from algorithms.textbook.kmeans import seeding_chances

SEEDING = Choice(
    "Seeding",
    options={"kmeans++": "k-means++", "random": "Random points"},
    help="Which points the clusters begin on. k-means++ draws each with a chance proportional to "
    "its squared distance from the nearest one already drawn, which spreads them out.",
)

# The squared distance between two numbers smaller than this may round to zero.
NEGLIGIBLE = 1e-130


def check_enough_points(data: Data, k: int) -> None:
    def distinct(X: Floats) -> int:
        return len(set(map(tuple, np.where(np.abs(X) < NEGLIGIBLE, 0.0, X).tolist())))

    if distinct(data.X[: 4 * k]) >= k or (found := distinct(data.X)) >= k:
        return
    if 0 < np.abs(data.X).max() < NEGLIGIBLE:
        raise InputError("The points are too close together to measure. Use smaller units.")
    raise InputError(
        f"There {'is' if found == 1 else 'are'} only {count(found, 'distinct point')}, too few "
        f"for {k} clusters. Lower k to {found}, or add more points."
    )


def chances(data: Data, centres: Floats, seeding: str) -> Floats:
    """Each point's chance of becoming the next centre."""
    if len(centres) == 0:
        return np.full(data.N, 1 / data.N)
    spread = seeding_chances(data.by_column, centres)
    return spread if seeding == "kmeans++" else np.sign(spread) / np.count_nonzero(spread)


def draw(data: Data, centres: Floats, seeding: str, seed: int) -> int:
    """The row of the next centre."""
    return int(random_stream(seed, len(centres)).choice(data.N, p=chances(data, centres, seeding)))


def draw_rows(data: Data, k: int, seeding: str, seed: int) -> list[int]:
    rows: list[int] = []
    for _ in range(k):
        rows.append(draw(data, data.X[rows], seeding, seed))
    return rows


def given_centres(init: Init, name: str, k: int, p: int) -> Floats:
    """The k × p starting positions. k-means and EM may each start from the other's."""
    other = "means" if name == "centres" else "centres"
    value = init.fields.get(name, init.fields.get(other))
    return init.array(name, (k, p), default=value)
