"""Ready-made comparisons, each on points that bring out the difference."""

import tomllib
from typing import Any, NamedTuple

from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.presets import find_preset
from mlgui.document.scene import Scene
from mlgui.locate import resource


class ComparisonPreset(NamedTuple):
    id: str
    title: str
    preset: str
    left: dict[str, Any]  # "algorithm", and any parameters
    right: dict[str, Any]

    def scene(self, points: Points | None = None) -> Scene:
        """On the given points, or else on the preset's."""
        recipe = find_preset(self.preset).recipe() if points is None else None
        points = recipe.points() if recipe else points
        assert points is not None
        sides = (dict(self.left), dict(self.right))
        setups = (Setup.of(points, side.pop("algorithm"), **side) for side in sides)
        return Scene(tuple(map(Experiment, setups)), recipe)


COMPARISONS = tuple(
    ComparisonPreset(id, **entry)
    for id, entry in tomllib.loads(resource("comparisons.toml").read_text("utf-8")).items()
)
