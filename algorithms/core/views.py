"""What the Inside panel can show, and the columns and curves that a presenter can offer."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from algorithms.core.arrays import Floats, Ints
from algorithms.core.marks import Box, ColourRole, Mark


@dataclass(frozen=True, eq=False, kw_only=True)
class View:
    """Something for the Inside panel to show."""

    caption: str = ""  # a sentence or two on how to read it


@dataclass(frozen=True, eq=False)
class Slider:
    """Pressing or dragging in a plot sets a parameter to the value whose place is nearest."""

    name: str
    places: Floats  # n, along the axis
    values: tuple[Any, ...]  # n
    upright: bool = False  # whether the axis is y
    of_model: bool = False  # whether it is a field of the model that is set, and no parameter


@dataclass(frozen=True, eq=False)
class Plot(View):
    """Marks on axes of their own."""

    marks: tuple[Mark, ...]
    box: Box
    x_label: str = ""
    y_label: str = ""
    square: bool = False  # the same scale on both axes; more than `box` may then show
    whole_x: bool = False  # x counts steps or points, so its ticks are whole numbers
    log_x: bool = False  # the marks hold log₁₀ x
    x_names: tuple[str, ...] | None = None  # in place of numbers, at x = 1, 2, ...
    slider: Slider | None = None


@dataclass(frozen=True, eq=False)
class Matrix(View):
    """A heat map, with its numbers written in where they fit. Keep it within about 200 × 200."""

    values: Floats
    row_names: tuple[str, ...] = ()
    column_names: tuple[str, ...] = ()
    row_title: str = ""
    column_title: str = ""
    lit_rows: tuple[int, ...] = ()
    filled_rows: int | None = None  # rows from here on are drawn empty


@dataclass(frozen=True, eq=False)
class Matrices(View):
    """Several matrices together."""

    parts: Mapping[str, Matrix]  # by title


def rows_around(row: int, N: int, most: int = 12) -> range:
    """The rows of a long matrix to show: as many as fit with their numbers written in."""
    first = max(0, min(row - most // 2, N - most))
    return range(first, min(first + most, N))


@dataclass(frozen=True, eq=False)
class Graph(View):
    """A layered network. Its edges are the model's `weights`."""

    weights: tuple[Floats, ...]  # for each gap between layers: units before × units after
    maps: tuple[Floats, ...]  # for each layer: units × rows × columns over the view, −1 to 1;
    # or units × columns, drawn as curves, when there is one input
    names: tuple[tuple[str, ...], ...]  # for each layer: text beside each unit, or nothing
    roles: tuple[ColourRole, ColourRole]  # for negative and for positive values
    lit: int | None = None  # the gap that this step worked on
    backward: bool = False
    dropped: tuple[tuple[int, int], ...] = ()  # the layer and place of each unit that is off
    sizes_parameter: str = ""  # the parameter that buttons for layers and units change
    switches: tuple[tuple[str, str], ...] = ()  # flags to offer beside them, each with a symbol


@dataclass(frozen=True, eq=False)
class TreeDiagram(View):
    """Boxes joined from the top down. Each field has an entry for each, a parent's first."""

    parents: tuple[int, ...]  # −1 for the root
    branches: tuple[str, ...]  # written on the line from its parent
    lines: tuple[tuple[str, str], ...]  # written in it
    details: tuple[str, ...]  # shown under the pointer
    shares: Floats  # n × K: how it is coloured
    roles: tuple[ColourRole, ...]  # K
    lit: int | None = None
    cut_off: frozenset[int] = frozenset()  # boxes that are not leaves, but have nothing drawn below


@dataclass(frozen=True, eq=False)
class Surface(View):
    """A 3-D picture that can be turned. Keep the mesh within about 32 × 32; it may be empty."""

    mesh: Floats  # rows × columns × 3
    shares: Floats  # rows × columns × K: how each vertex is coloured
    roles: tuple[ColourRole, ...]  # K
    axis_labels: tuple[str, str, str]
    points: Floats | None = None  # n × 3
    point_roles: tuple[ColourRole, ...] = ()  # n
    paths: tuple[Floats, ...] = ()  # each n × 3
    sticks: Floats | None = None  # n × 2 × 3: thin lines, such as residuals
    patches: tuple[tuple[Floats, ColourRole], ...] = ()  # more surfaces, each n × 4 × 3
    landmarks: int = 0  # how many of the last points are centres, and must stand out
    cube: bool = False  # whether all three axes are inputs, and equally long


@dataclass(frozen=True, eq=False)
class Pictures:
    """A row of small images, each with a number for every input."""

    title: str
    values: Floats  # n × p
    labels: tuple[str, ...] = ()  # n
    signed: bool = False  # weights, as against points
    ids: tuple[int, ...] = ()  # n, if they are the user's own points


@dataclass(frozen=True, eq=False)
class Gallery(View):
    """Its pictures have every pixel, and points run from 0 to 1."""

    rows: tuple[Pictures, ...]
    shape: tuple[int, int]  # of one picture


@dataclass(frozen=True, eq=False)
class Column:
    """A column of the Points table."""

    title: str
    help: str
    ids: Ints  # n, from `Data.ids`
    values: Floats | Ints  # n
    words: tuple[str, ...] = ()  # if given, the values are positions in these


@dataclass(frozen=True)
class Curve:
    """A metric to plot against the step. Its `validation_` twin is drawn with it."""

    metric: str
    label: str
    log: bool = False  # on a logarithmic scale, once it spans more than a factor of ten
    wild_steps: int = 0  # the first so many may run off the plot, rather than flatten the rest


Drawn = TypeVar("Drawn", bound=Mark | View)


def remap_classes(drawn: Drawn, roles: Mapping[int, ColourRole]) -> Drawn:
    """The same picture with its class numbers replaced."""
    if all(k == role for k, role in roles.items()):
        return drawn

    def swap(role: ColourRole) -> ColourRole:
        return roles.get(role, role) if isinstance(role, int) else role

    changes: dict[str, Any] = {}
    for name in (f.name for f in fields(drawn)):
        value = getattr(drawn, name)
        if name == "role":
            changes[name] = swap(value)
        elif name.endswith("roles"):
            changes[name] = tuple(map(swap, value))
        elif name == "marks":
            changes[name] = tuple(remap_classes(mark, roles) for mark in value)
    return replace(drawn, **changes)
