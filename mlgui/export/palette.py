"""Pictures in 255 colours, chosen to keep flat colours exact and shading smooth."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

COLOURS = 255  # a GIF needs one more, for "as in the frame before"


def paletted(pictures: Sequence[Image.Image]) -> list[Image.Image]:
    """One palette for all, so that colours hold still in an animation."""
    return next(ever_coarser(pictures, [0]))


def ever_coarser(
    pictures: Sequence[Image.Image], tolerances: Iterable[float]
) -> Iterator[list[Image.Image]]:
    """Colours within a tolerance of each other become one, so shading turns into flat bands."""
    counts = np.zeros(2**24, np.uint32)
    for picture in pictures:
        codes, times = np.unique(_codes(picture), return_counts=True)
        counts[codes] += times.astype(np.uint32)
    used = np.flatnonzero(counts)
    rgb = np.column_stack([used & 255, used >> 8 & 255, used >> 16]).astype(np.uint8)
    nearest = np.zeros(2**24, np.uint8)
    for tolerance in tolerances:
        palette, nearest[used] = _choose(rgb, counts[used], tolerance)
        reduced = [Image.fromarray(nearest[_codes(picture)]) for picture in pictures]
        for picture in reduced:
            picture.putpalette(palette.tobytes())
        yield reduced


def _codes(picture: Image.Image) -> NDArray[np.uint32]:
    """Each pixel as one number: red + 256 green + 65,536 blue."""
    codes: NDArray[np.uint32] = np.asarray(picture.convert("RGBA")).view("<u4")[..., 0] & 0xFFFFFF
    return codes


def _choose(
    rgb: NDArray[np.uint8], counts: NDArray[np.uint32], tolerance: float
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Takes, again and again, the colour whose pixels are worst served by those taken so far.

    Gives the palette, and each colour's place in it.
    """
    channels = np.ascontiguousarray(rgb.T, dtype=np.float32)
    misses, places = np.full(len(rgb), 4 * 255.0**2), np.zeros(len(rgb), np.uint8)
    # With a tolerance, common colours go first, or a line's edge would lend a band its hue.
    worst = (2 * tolerance) ** 2 or np.inf
    chosen: list[np.intp] = []
    while len(chosen) < COLOURS and misses.any():
        chosen.append(np.argmax(counts * np.minimum(misses, worst)))
        distances = ((channels - channels[:, chosen[-1:]]) ** 2).sum(axis=0)
        places[distances < misses] = len(chosen) - 1
        misses = np.where(distances <= tolerance**2, 0, np.minimum(misses, distances))
    return rgb[chosen], places
