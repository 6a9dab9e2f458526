"""The tools, and which one is in hand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from algorithms.core.arrays import Floats
from mlgui.canvas.points_plot import PointsPlot

BRUSH = {"spray": 30, "erase": 14, "relabel": 18}  # radii in pixels


class Tool(NamedTuple):
    title: str
    icon: str
    key: str
    help: str


TOOLS = {
    "point": Tool(
        "Point",
        "cursor-default-click-outline",
        "P",
        "Click to place a point; right-click for the next class. Drag a point to move it, "
        "or the background to pan.",
    ),
    "spray": Tool("Spray", "spray", "S", "Hold the button down to scatter points."),
    "move": Tool(
        "Move",
        "cursor-move",
        "M",
        "Drag points, or the model by its square handles. Click a point, a centre or any place "
        "to see its working; drag the background to select several.",
    ),
    "erase": Tool("Erase", "eraser", "E", "Click or sweep over points to erase them."),
    "relabel": Tool("Relabel", "brush", "L", "Sweep over points to give them the current class."),
    "choose": Tool(
        "Choose",
        "gesture-tap",
        "C",
        "Be the algorithm: click the point, or the pair, that the next step should use.",
    ),
}


@dataclass(frozen=True)
class Picking:
    """Points that are being clicked, in order, to be a model's centres."""

    name: str
    count: int
    done: Callable[[tuple[int, ...]], None]
    tool_before: str

    def prompt(self, picked: int) -> str:
        return f"Click the point for {self.name} {picked + 1} of {self.count}."


class ToolState(QObject):
    """The tool and the class in hand, shared by every canvas."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tool = "point"
        self.label = 0
        self.target = 0.0  # of new points in regression, where neither axis is the target
        self.snap = False
        # While a question is being asked, the Choose tool's clicks go here, as pixels.
        self.answer: Callable[[PointsPlot, Floats], None] | None = None
        self.picking: Picking | None = None

    def set(self, **changes: object) -> None:
        for name, value in changes.items():
            setattr(self, name, value)
        if self.tool != "choose":
            self.picking = None
        self.changed.emit()
