"""Fisher's projected histograms, and J as the direction turns."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.marks import Bars, Box, Dots, Mark, Path, Role, Segments
from algorithms.core.views import Plot
from algorithms.core.wording import shortened, show
from algorithms.learners.class_moments import class_moments
from algorithms.learners.fisher import Fisher, FisherModel, difference


def histograms(fisher: Fisher, data: Data, model: FisherModel, with_threshold: bool) -> Plot:
    """Until there is a direction of its own, this shows the one from mean to mean."""
    w = model.w if model.w.any() else difference(data)
    caption = "Each class's points along w, with the Gaussian fitted to them."
    if not model.w.any():
        w = w / (np.linalg.norm(w) or 1.0)
        caption = "There is no w yet. For contrast, these are the points along m₂ − m₁."
    z, middle = (data.X - model.centre) @ w, float(model.centre @ w)
    pad = 0.1 * np.ptp(z) or 1.0
    low, high = z.min() - pad, z.max() + pad
    edges = np.linspace(low, high, int(np.clip(3 * np.sqrt(data.N), 12, 48)) + 1)
    breadth = float(edges[1] - edges[0])
    counts = [np.histogram(z[data.labels == j], edges)[0].astype(float) for j in (0, 1)]
    top = 1.35 * float(np.max(counts))

    marks: list[Mark] = [
        Bars(middle + edges[:-1] + breadth / 2, counts[j], breadth, role=j, opacity=0.55)
        for j in (0, 1)
    ]
    for j, name in enumerate(data.classes):
        peak = np.array([[middle + z[data.labels == j].mean(), counts[j].max() + 0.06 * top]])
        marks.append(Dots(peak, "class", 8, (shortened(name, 12),), role=j))
    deviation = np.sqrt(fisher.pooled_variance(data, w))
    if deviation > breadth / 4:  # a narrower bell would be a spike off the top of the plot
        zs = np.linspace(low, high, 160)
        for j, size in enumerate(class_moments(data).sizes):
            bell = np.exp(-(((zs - z[data.labels == j].mean()) / deviation) ** 2) / 2)
            heights = size * breadth * bell / (deviation * np.sqrt(2 * np.pi))
            marks.append(Path(np.column_stack([middle + zs, heights]), role=j, width=2))
    if with_threshold and model.w.any():
        ends = np.array([[-model.b, 0.0]]), np.array([[-model.b, 0.9 * top]])
        marks.append(Segments(*ends, labels=("z₀",), width=2))
        caption += f" The Bayes threshold z₀ = {show(-model.b)} is where the two curves cross."
    box = Box(middle + low, middle + high, 0.0, top)
    return Plot(tuple(marks), box, "z = wᵀx", "points", caption=caption)


def criterion_by_angle(fisher: Fisher, data: Data, w: Floats) -> Plot:
    def angle(direction: Floats) -> float:
        return float(np.degrees(np.arctan2(direction[1], direction[0])) % 180)

    def place(direction: Floats) -> Floats:
        return np.array([[angle(direction), fisher.criterion(data, direction[None])[0]]])

    gap = difference(data)
    degrees = np.sort(np.append(np.arange(181.0), angle(fisher.best_direction(data))))
    radians = np.radians(degrees)
    J = fisher.criterion(data, np.column_stack([np.cos(radians), np.sin(radians)]))
    marks: list[Mark] = [Path(np.column_stack([degrees, J]), width=2, key="J")]
    if gap.any():
        marks.append(Dots(place(gap), "ring", 13, role=Role.GUIDE, width=2, legend="m₂ − m₁"))
    if w.any():
        marks.append(Dots(place(w), size=10, role=Role.ACCENT, legend="w"))
    caption = (
        f"J peaks at {show(J.max())}. The direction from mean to mean, which ignores the spread, "
        f"gives {show(fisher.criterion(data, gap[None])[0])}."
    )
    box = Box(0.0, 180.0, 0.0, 1.2 * float(J.max()) or 1.0)
    return Plot(tuple(marks), box, "angle of w (degrees)", "J(w)", caption=caption)
