"""What the window asks the trainer, and what comes back."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from algorithms.core.algorithm import Algorithm
from algorithms.core.explanation import Explanation, Part, Passage, Working
from algorithms.core.marks import Box, Mark
from algorithms.core.model import Model
from algorithms.core.plane import Plane
from algorithms.core.scaling import Scaling
from algorithms.core.state import State, Status
from algorithms.core.tables import Table
from algorithms.core.viewport import Viewport
from algorithms.core.views import Column, Curve, View
from mlgui.document.experiment import Experiment, SavedStep
from mlgui.document.judging import Judging
from mlgui.engine.listings import Listing
from mlgui.engine.metric_log import Series
from mlgui.engine.units import in_learner_units

if TYPE_CHECKING:
    from mlgui.engine.judgement import Judgement

COARSE, FINE = 96, 256  # samples along each side of a field, while moving and at rest


@dataclass(frozen=True)
class FrameRequest:
    """Which picture of a run is wanted."""

    step: int = 0
    box: Box = Box(-4, 4, -3, 3)  # noqa: RUF009
    plane: Plane | None = None  # in the user's units
    slice_name: str = ""  # what the legend says of it
    above: str = ""  # the title of what is drawn above a number line; "" for the first
    resolution: int = FINE
    inside: str | None = None  # the title of an Inside view; "" for the first; None for none
    inside_aspect: float = 1.25  # the width of its plot over the height
    columns: bool = False
    code: bool = False
    model: bool = False  # its whole equation and all its numbers
    fractions: bool = True
    part: Part | None = None  # whose own working is wanted
    selected: int | None = None  # a point's id
    drawn: tuple[float, ...] = ()  # the inputs on the pad, for a model that runs the user's code
    judging: Judging | None = None
    patience: float = 0.25  # seconds of training before answering with the step reached
    hide_next_step: bool = False  # without whatever would give the next step away


class RunMessage(NamedTuple):
    side: int
    serial: int  # which of the side's experiments this is about
    request: FrameRequest
    experiment: Experiment | None = None  # sent only when it has changed
    shared: int = -1  # the last step that it has in common with the one before
    in_full: bool = True  # with what the panels show, as well as what the canvas does


class CloseRun(NamedTuple):
    side: int


class StatesRequest(NamedTuple):
    """Asks for the states that a scene saved at this step should hold."""

    ticket: int
    experiments: tuple[Experiment, ...]
    serials: tuple[int | None, ...]  # None for an experiment that is not on screen
    step: int
    patience: float  # seconds of training for each, if it has not got that far


class StatesReply(NamedTuple):
    ticket: int
    saved_steps: tuple[tuple[SavedStep, ...], ...]  # for each experiment


@dataclass(frozen=True, eq=False)
class RunProgress:
    """How far a run has been worked out, which may be well past the step on screen."""

    side: int
    serial: int
    head: int = 0
    complete: bool = False
    series: Series | None = None  # None when it has not changed enough to send again


class WithinStep(NamedTuple):
    """How a step that is taking long is getting on."""

    side: int
    serial: int
    step: int
    words: str
    marks: tuple[Mark, ...] | None = None  # of the model so far

    @property
    def sentence(self) -> str:
        return f"Working on step {self.step:,}: {self.words}"


class Preparing(NamedTuple):
    """How other long work for a frame is getting on: a run's start, or a replay."""

    words: str


class AboveLine(NamedTuple):
    titles: tuple[str, ...]  # of what could be drawn above the number line
    title: str  # of what is
    unit: float  # the value that a height of 1 stands for
    signed: bool = True  # whether any of it can lie below the line


class ModelText(NamedTuple):
    line: str = ""  # the equation, if it is short
    equation: tuple[Passage, ...] = ()
    tables: tuple[Table, ...] = ()
    result: tuple[Passage, ...] = ()  # once the run has ended
    part: Passage = Passage()
    point: Passage = Passage()  # the selected one


@dataclass(frozen=True, eq=False)
class Frame:
    """Everything shown for one step. Marks and the RMSE are in the user's units."""

    progress: RunProgress
    request: FrameRequest
    step: int
    problem: str = ""  # why there is nothing to show
    details: str = ""  # the traceback, if the problem is a fault of ours
    refusal: str = ""  # why the user's last choice or starting values could not be used

    algorithm: Algorithm[State, Model] | None = None
    state: State | None = None  # at rest only
    model: Model | None = None
    scaling: Scaling = field(default_factory=lambda: Scaling.identity(2))  # of every column
    model_scaling: Scaling | None = None  # the same, as the library holds it
    held_out: str = "held out"  # what those points' scores may be called
    phase: str = ""
    status: Status = "running"
    message: str = ""
    ending: str = ""  # in place of the status's name
    flaw: str = ""  # in a few words, why the finished model is of no use
    notes: tuple[str, ...] = ()
    restart_note: str = ""  # says so when the model could not carry on into this step
    metrics: dict[str, float] = field(default_factory=dict)
    touched: tuple[int, ...] = ()  # ids
    choosable: int = 0

    marks: tuple[Mark, ...] = ()
    within: WithinStep | None = None  # a later step that is under way, whose marks these may be
    above: AboveLine | None = None
    explanation: Explanation | None = None
    upcoming: tuple[Working, ...] = ()  # the next step's working, to be typeset in advance
    pseudocode: tuple[str, ...] = ()
    code: tuple[Listing, ...] = ()
    summary: str = ""
    score: str = ""  # on the training points, if the presenter has its own words for it
    text: ModelText = ModelText()  # noqa: RUF009
    has_fractions: bool = False
    description: str = ""  # of the selected point
    verdict: str = ""  # on the user's choice of points
    units: str = ""  # says so when the numbers are standardised
    curves: tuple[Curve, ...] = ()
    columns: tuple[Column, ...] = ()
    insides: tuple[str, ...] = ()
    inside: str = ""
    view: View | None = None
    judgement: "Judgement | None" = None
    reading: tuple[str, str] = ("", "")  # of the request's `drawn`

    @property
    def viewport(self) -> Viewport:
        """As the presenter had it."""
        return in_learner_units(Viewport(self.request.box, plane=self.request.plane), self.scaling)

    def completed_from(self, earlier: "Frame | None") -> "Frame":
        """A frame made for the canvas alone leaves the panels showing what they did."""
        if self.explanation is not None or self.problem or earlier is None:
            return self
        kept = {name: getattr(earlier, name) for name in FOR_THE_PANELS}
        return replace(self, model=self.model or earlier.model, **kept)


FOR_THE_PANELS = (
    "explanation",
    "code",
    "text",
    "has_fractions",
    "description",
    "verdict",
    "touched",
    "columns",
    "insides",
    "inside",
    "view",
    "judgement",
)
