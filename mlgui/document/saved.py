"""A scene as it is saved: with the step on screen, and how it was being looked at."""

from dataclasses import dataclass, field
from typing import NamedTuple

from algorithms.core.marks import Box
from mlgui.document.judging import Judging
from mlgui.document.scene import Scene


@dataclass(frozen=True)
class ViewState:
    """How a scene was being looked at."""

    box: Box | None = None  # None while the view simply fits the points
    equal_scales: bool = True
    focus: int = 0  # the run that the panels show
    inside: str = ""  # the title of an Inside view; "" for the first
    speed: float = 0.0  # steps a second; 0 for automatic
    keep_fitted: bool = False
    axes: tuple[int | str, ...] = ()  # see `document.axes`; none for the usual ones
    judging: Judging | None = None


class Draft(NamedTuple):
    """Code in the editor that is in no file of its own."""

    name: str
    text: str


@dataclass(frozen=True)
class SavedScene:
    """All that a scene file holds."""

    scene: Scene
    step: int = 0
    view_state: ViewState = field(default_factory=ViewState)
    notes: tuple[str, ...] = ()  # what the user should be told on opening it
    digest: str = field(default="", compare=False)  # of the file that it was read from
    draft: Draft | None = None
