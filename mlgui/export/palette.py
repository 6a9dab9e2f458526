"""Pictures in 255 colours, chosen to keep flat colours exact and shading smooth."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree

COLOURS = 255  # a GIF needs one more, for "as in the frame before"


def paletted(pictures: Sequence[Image.Image]) -> list[Image.Image]:
    """One palette for all, so that colours hold still in an animation."""
    counts = np.zeros(2**24, np.uint32)
    for picture in pictures:
        codes, times = np.unique(_codes(picture), return_counts=True)
        counts[codes] += times.astype(np.uint32)
    used = np.flatnonzero(counts)
    rgb = np.column_stack([used & 255, used >> 8 & 255, used >> 16]).astype(np.uint8)
    palette = _choose(rgb, counts[used])
    nearest = np.zeros(2**24, np.uint8)
    nearest[used] = KDTree(palette).query(rgb)[1]
    reduced = [Image.fromarray(nearest[_codes(picture)]) for picture in pictures]
    for picture in reduced:
        picture.putpalette(palette.tobytes())
    return reduced


def _codes(picture: Image.Image) -> NDArray[np.uint32]:
    """Each pixel as one number: red + 256 green + 65,536 blue."""
    codes: NDArray[np.uint32] = np.asarray(picture.convert("RGBA")).view("<u4")[..., 0] & 0xFFFFFF
    return codes


def _choose(rgb: NDArray[np.uint8], counts: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Takes, again and again, the colour whose pixels are worst served by those taken so far."""
    channels = np.ascontiguousarray(rgb.T, dtype=np.float32)
    misses = np.full(len(rgb), 3 * 255.0**2)
    chosen = []
    for _ in range(min(COLOURS, len(rgb))):
        chosen.append(np.argmax(counts * misses))
        misses = np.minimum(misses, ((channels - channels[:, chosen[-1:]]) ** 2).sum(axis=0))
    return rgb[chosen]
