"""Ready-made points."""

import csv
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.data import Task
from algorithms.core.errors import unknown
from algorithms.core.parameters import SEED, Real, Whole
from mlgui.document import shapes
from mlgui.document.points import MOST_POINTS, Points
from mlgui.locate import resource

SIZE = Whole(
    "Points", least=2, most=MOST_POINTS, slider=(4, 2000), log=True, help="How many points to draw."
)
NOISE = Real(
    "Noise", least=0, most=1, slider=(0, 1), help="How far the points stray from the shape."
)

LABELLED: tuple[Task, ...] = ("classify", "cluster")
CURVE: tuple[Task, ...] = ("regress",)


@dataclass(frozen=True)
class Recipe:
    """Everything that fixes a preset's points."""

    preset: str
    size: int
    noise: float
    seed: int = 0

    def points(self) -> Points:
        """Real data are what they are, whatever the size, noise and seed."""
        preset = find_preset(self.preset)
        if preset.shape is None:
            return _real_points(preset)
        size, noise = SIZE.clean("size", self.size), NOISE.clean("noise", self.noise)
        rng = np.random.default_rng(SEED.clean("seed", self.seed))
        values, labels = preset.shape(rng, size, noise)
        order = rng.permutation(size)
        # Two decimals, so that the table shows exactly the numbers that the algorithm uses.
        return Points.of(np.round(values[order], 2) + 0.0, labels[order], names=preset.names)


class Preset(NamedTuple):
    id: str
    title: str
    tasks: tuple[Task, ...]  # the modes that offer it, its own first
    shape: shapes.Shape | None  # None for real data, which are in resources/data
    size: int
    noise: float = 0.0
    columns: tuple[str, ...] = ()  # of real data: those in use at first, if not all
    credit: str = ""  # of real data
    names: tuple[str, ...] = ()  # of generated columns
    axes: tuple[int | str, ...] = ()  # what the canvas opens on
    held_out: float = 0.0  # a fraction, where the training score would say nothing
    image: tuple[int, int] | None = None
    other_values: tuple[tuple[str, str], ...] = ()  # of real data: a column, and what its 0 means

    def recipe(self) -> Recipe:
        return Recipe(self.id, self.size, self.noise)

    @property
    def path(self) -> Path:
        return resource("data", f"{self.id}.csv")


def _real_points(preset: Preset) -> Points:
    with preset.path.open(encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    if "classify" in preset.tasks:
        classes, labels = np.unique([row[-1] for row in rows], return_inverse=True)
        values = np.array([row[:-1] for row in rows], dtype=float)
        points = Points.of(values, labels, tuple(classes.tolist()), names[:-1])
    else:
        points = Points.of(np.array(rows, dtype=float), names=names)
    used = [names.index(name) for name in preset.columns] or points.used
    others = dict(preset.other_values)
    columns = (c._replace(other_value=others.get(c.name, "")) for c in points.using(used).columns)
    return replace(points.using(used), columns=tuple(columns), image=preset.image)


PRESETS = {
    preset.id: preset
    for preset in (
        Preset("separable", "Separable", LABELLED, shapes.separable, 40, 0.6),
        Preset("overlapping", "Overlapping", LABELLED, shapes.overlapping, 100, 0.3),
        Preset("xor", "XOR", LABELLED, shapes.xor, 100, 0.28),
        Preset("moons", "Two moons", LABELLED, shapes.moons, 70, 0.2),
        Preset("circles", "Circles", LABELLED, shapes.circles, 120, 0.18),
        Preset("spirals", "Spirals", LABELLED, shapes.spirals, 200, 0.1),
        Preset("blobs", "Blobs", LABELLED[::-1], shapes.blobs, 150, 0.3),
        Preset("stretched", "Stretched blobs", LABELLED[::-1], shapes.stretched, 180, 0.22),
        Preset("parallel", "Two slanted clouds", LABELLED, shapes.parallel, 120, 0.3),
        Preset("unbalanced", "Unbalanced", LABELLED, shapes.unbalanced, 120, 0.3),
        Preset("outliers", "With outliers", LABELLED, shapes.outliers, 80, 0.25),
        Preset("line", "Line", CURVE, shapes.curve(lambda x: 0.6 * x + 0.5), 30, 0.35),
        Preset("sine", "Sine", CURVE, shapes.curve(lambda x: 1.5 * np.sin(1.2 * x)), 40, 0.25),
        Preset("sinc", "Sinc", CURVE, shapes.curve(lambda x: 2 * np.sinc(x)), 60, 0.15),
        Preset("step", "Step", CURVE, shapes.curve(np.sign), 50, 0.12),
        Preset(
            "houses",
            "House prices",
            CURVE,
            shapes.houses,
            40,
            0.3,
            names=("size (m²)", "distance to school (km)", "price (thousands)"),
        ),
        Preset(
            "distractors",
            "Two useful columns of 30",
            LABELLED,
            shapes.distractors,
            120,
            0.3,
            axes=(0, 1),
        ),
        Preset(
            "iris",
            "Iris flowers",
            LABELLED,
            None,
            150,
            columns=("petal length (cm)", "petal width (cm)"),
            credit="Measured by Edgar Anderson; published by R. A. Fisher (1936).",
        ),
        Preset(
            "penguins",
            "Palmer penguins",
            LABELLED,
            None,
            342,
            columns=("bill length (mm)", "bill depth (mm)"),
            credit="Collected by Kristen Gorman and Palmer Station LTER; published by Horst, Hill "
            "and Gorman (CC0).",
        ),
        Preset(
            "wine",
            "Wines",
            LABELLED,
            None,
            178,
            axes=(0, 6),
            credit="Analysed by M. Forina and others; from the UCI Machine Learning Repository.",
        ),
        Preset(
            "digits",
            "Handwritten digits",
            LABELLED,
            None,
            1797,
            held_out=0.25,
            image=(8, 8),
            credit="Published by E. Alpaydin (1998); from the UCI Machine Learning Repository.",
        ),
        Preset(
            "weather",
            "Play tennis?",
            LABELLED,
            None,
            14,
            credit="The table of categories from J. R. Quinlan (1986).",
            other_values=(("humidity=normal", "high"), ("wind=weak", "strong")),
        ),
        Preset(
            "faithful",
            "Old Faithful",
            ("cluster", "regress"),
            None,
            272,
            columns=("eruption (min)", "waiting (min)"),
            credit="Härdle (1991); Azzalini and Bowman (1990).",
        ),
    )
}


def find_preset(id: str) -> Preset:
    if id not in PRESETS:
        raise unknown("preset", id, PRESETS)
    return PRESETS[id]


@cache
def suggestions(preset: str) -> dict[str, dict[str, Any]]:
    """By algorithm, the parameters that suit a preset better than the defaults do."""
    every = tomllib.loads(resource("suggestions.toml").read_text("utf-8"))
    return dict(every.get(preset, {}))
