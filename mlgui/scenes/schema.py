"""What a scene file holds, key by key. Keys that are not here are ignored."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from algorithms.core.arrays import LARGEST
from algorithms.core.data import Task
from mlgui.document.experiment import HELD_OUT
from mlgui.document.points import MOST_COLUMNS
from mlgui.scenes import MOST_STEPS

Id = Annotated[int, Meta(ge=0, le=2**53)]  # beyond which other programs' JSON numbers lose digits
Whole = Annotated[int, Meta(ge=-(2**62), le=2**62)]
Step = Annotated[int, Meta(ge=0, le=MOST_STEPS)]
Finite = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Side = Annotated[int, Meta(ge=1, le=MOST_COLUMNS)]
Number = float | Literal["inf", "-inf", "nan"]


class Packed(Struct):
    """Many numbers, as little-endian doubles, compressed by zlib and written in base 64."""

    packed: bytes


Cells = list[Finite | None] | Packed  # row by row; null is a gap


class Table(Struct):
    """What principal components were made from."""

    ids: list[Id]
    cells: Cells
    held_out: list[Whole]
    standardised: bool
    categories: tuple[str, ...] = ()


class Column(Struct):
    name: str
    used: bool = True
    category: str = ""
    other_value: str = ""
    extra_target: bool = False


class PointSet(Struct):
    """The difference from the point set before."""

    classes: tuple[str, ...]
    columns: Annotated[list[Column], Meta(min_length=1, max_length=MOST_COLUMNS)]
    next_id: Id
    erased: list[Whole]
    ids: list[Id]
    values: Cells
    labels: list[Id]
    table: Table | UnsetType | None = UNSET
    target: Id | None = None
    fill: bool = False
    image: tuple[Side, Side] | None = None
    names: list[tuple[Id, str]] = field(default_factory=list)


class Setup(Struct):
    algorithm: str
    parameters: dict[str, Any]
    points: Id
    held_out: Annotated[float, Meta(ge=0, le=HELD_OUT.most / 100)] = 0.0
    standardise: bool = False
    code: str | None = None  # the text of the file that `algorithm` names
    task: Task | None = None


class Intervention(Struct):
    at: Step
    label: str
    setup: Setup
    init: dict[str, Any] | None = None  # the algorithm checks these, as it does what a user types
    choice: tuple[Id, ...] | None = None


class SavedStep(Struct):
    step: Step
    before: dict[str, Any] | None
    after: dict[str, Any]


class Run(Struct):
    setup: Setup
    init: dict[str, Any] | None = None
    interventions: tuple[Intervention, ...] = ()
    states: Any = ()  # checked apart, since the rest opens without them


class Recipe(Struct):
    preset: str
    size: Any
    noise: Any
    seed: Any


class Judging(Struct):
    view: str = ""
    positive: str = ""
    threshold: Annotated[float, Meta(ge=-1e301, le=1e301)] | None = None


class View(Struct):
    box: tuple[Number, Number, Number, Number] | None = None
    equal_scales: bool = True
    focus: Id = 0
    inside: str = ""
    speed: Number = 0.0
    keep_fitted: bool = False
    axes: tuple[Id | str, ...] = ()
    judging: Judging | None = None


class Draft(Struct):
    name: str
    text: str


class Header(Struct):
    version: Annotated[int, Meta(ge=1)]
    saved_by: Any = None


class Scene(Struct):
    points: list[PointSet]
    runs: Annotated[list[Run], Meta(min_length=1, max_length=2)]
    step: Step
    view: View = field(default_factory=View)
    recipe: Any = None  # checked apart, likewise
    checksum: Any = None
    draft: Draft | None = None


class Array(Struct):
    shape: Annotated[list[Annotated[int, Meta(ge=0, le=2**31)]], Meta(max_length=4)]
    values: Any
