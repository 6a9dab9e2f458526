"""A 2 × 2 matrix as a movement of the plane."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.views import Plot, View
from mlgui.course.labs import linear_map_account, linear_map_pictures
from mlgui.course.labs.lab import LabExplanation
from mlgui.course.labs.linear_map_values import LinearMapValues
from mlgui.course.labs.vectors import with_column


@dataclass(frozen=True)
class LinearMap(LinearMapValues):
    def pulled(self, key: str, xy: Floats) -> Mapping[str, Any]:
        if key in ("x", "u"):
            return {key: xy.round(1)}
        column = int(key[-1]) - 1
        if key.startswith("B"):
            return {"B": with_column(np.array(self.B), column, xy)}
        if self.kind == "rotation":
            degrees = round(np.degrees(np.arctan2(xy[1], xy[0]))) - 90 * column
            return {"angle": (degrees + 180) % 360 - 180}
        return {"kind": "own", "A": with_column(self.matrix, column, xy)}

    def picture(self) -> Plot:
        return linear_map_pictures.picture(self)

    def views(self) -> dict[str, View]:
        return linear_map_pictures.views(self)

    def account(self) -> LabExplanation:
        return linear_map_account.account(self)
