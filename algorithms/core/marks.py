"""The closed set of things that can be drawn on a plot. They carry roles, never colours."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Floats, Ints


class Role(Enum):
    MODEL = "model"  # the boundary, the fitted curve, the support vectors
    ACTIVE = "active"  # what this step chose or changed
    ACCENT = "accent"  # a second thing to look at: a weight vector, a path
    GUIDE = "guide"  # margins, constraints, earlier positions
    FAINT = "faint"  # background contours and grids


ColourRole = Role | int  # a whole number is a class (its position in `classes`) or a cluster
Dash = Literal["solid", "dashed", "dotted", "dash-dot"]
Shape = Literal["disc", "ring", "cross", "plus", "diamond", "square", "class"]


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def corners(self) -> Floats:
        left, right, bottom, top = self
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """Something to draw, in the units of the data."""

    role: ColourRole = Role.MODEL
    opacity: float = 1.0
    legend: str = ""  # what the legend calls it
    key: str = ""  # marks with the same key glide from one step to the next


@dataclass(frozen=True, eq=False, kw_only=True)
class Stroke(Mark):
    """A mark that is drawn with a pen."""

    width: float = 1.5  # pixels
    dash: Dash = "solid"


@dataclass(frozen=True, eq=False)
class Field(Mark):
    """Soft shading. Grids have their first row at the bottom, and samples on the box's edges."""

    box: Box
    strengths: Floats  # rows × columns × K, each from 0 to 1
    roles: tuple[ColourRole, ...]  # K


@dataclass(frozen=True, eq=False)
class Contour(Stroke):
    """The lines along which a grid of values crosses each level."""

    box: Box
    values: Floats  # rows × columns; a 2 × 2 grid of a linear function gives an exact line
    levels: tuple[float, ...] = (0.0,)


@dataclass(frozen=True, eq=False)
class Hatch(Mark):
    """The region where `values` is positive."""

    box: Box
    values: Floats


@dataclass(frozen=True, eq=False)
class Path(Stroke):
    """A line through some points, in order."""

    xy: Floats  # n × 2


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A filled outline: a band, a tube, a tilted bar."""

    xy: Floats  # n × 2


@dataclass(frozen=True, eq=False)
class Segments(Stroke):
    """Separate straight lines, or arrows."""

    start: Floats  # n × 2
    end: Floats  # n × 2
    arrows: bool = False
    labels: tuple[str, ...] = ()  # written at the ends


@dataclass(frozen=True, eq=False)
class Ellipse(Stroke):
    """The image of the unit circle under x ↦ centre + axes · x, once for each radius."""

    centre: Floats  # 2
    axes: Floats  # 2 × 2; a symmetric square root of C glides best
    radii: tuple[float, ...] = (1.0,)


@dataclass(frozen=True, eq=False)
class Dots(Stroke):
    """A symbol at each of some points."""

    xy: Floats  # n × 2
    shape: Shape = "disc"  # "class" is the shape of the class that `role` names
    size: float | Floats = 9.0  # pixels across
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Upright bars from zero: a histogram, or one bar for each multiplier."""

    x: Floats  # n, the middles
    heights: Floats  # n
    breadth: float
    labels: tuple[str, ...] = ()  # written above them


@dataclass(frozen=True, eq=False)
class Label(Mark):
    """Words at a place."""

    xy: Floats  # 2
    text: str


@dataclass(frozen=True, eq=False)
class Handle(Mark):
    """Something to drag. Its `key` tells the presenter which."""

    xy: Floats  # 2
    hint: str
    pivot: bool = False  # whether it stays where it is while another is dragged


@dataclass(frozen=True, eq=False)
class Tint(Mark):
    """Colours the user's own points by their share in each cluster."""

    ids: Ints  # n, from `Data.ids`
    shares: Floats  # n × K; a row that sums to less than 1 is greyer
    roles: tuple[ColourRole, ...]  # K
