"""A lesson, its pages, and the marking of their tasks."""

from dataclasses import dataclass
from pathlib import Path

from algorithms.core.marks import Box
from algorithms.core.wording import count, show
from algorithms.registry import find
from mlgui.course.labs.lab import Lab
from mlgui.course.lessons.conditions import Condition, Facts
from mlgui.course.lessons.facts import points_changed
from mlgui.course.lessons.prose import Prose
from mlgui.course.lessons.script import Action
from mlgui.document.axes import Axis
from mlgui.document.experiment import Setup, form_parameters
from mlgui.document.judging import Judging
from mlgui.document.scene import Scene


@dataclass(frozen=True, eq=False)
class BenchScene:
    """A page's points and algorithm, and how the window is set to show them."""

    scene: Scene
    step: int = 0
    keep_fitted: bool = False
    inside: str = ""
    judging: Judging | None = None
    tool: str = "move"
    snap: bool = False
    view: Box | None = None  # by default it fits the points
    axes: tuple[Axis, ...] = ()
    controls: tuple[str, ...] = ()  # the parameters that the student may change
    edits: int = 0  # how many points the student may change

    @property
    def setup(self) -> Setup:
        return self.scene.experiments[0].setup

    def objection(self, now: Setup) -> str:
        """Why what is on screen is no longer an attempt at the task, if it is not."""
        given = self.setup
        if now.algorithm != given.algorithm:
            return f"This task is for another algorithm: {find(given.algorithm).title}."
        if points_changed(given.points, now.points) > self.edits:
            if not self.edits:
                return "This task is for the points as they were given."
            return f"This task lets you change {count(self.edits, 'point')} at most."
        changed = [
            parameter.label
            for name, parameter in form_parameters(given.algorithm).items()
            if now.chosen_parameters[name] != given.chosen_parameters[name]
            and name not in self.controls
        ]
        changed += ["Held out"] * (now.held_out != given.held_out)
        changed += ["Columns"] * (now.columns != given.columns and "columns" not in self.controls)
        if "standardise" not in self.controls:
            changed += ["Standardise"] * (now.standardise != given.standardise)
        return f"This task keeps “{changed[0]}” as it was given." if changed else ""


@dataclass(frozen=True, eq=False)
class LabScene:
    lab: Lab  # with the page's values
    controls: tuple[str, ...] = ()  # the values that the student may change
    free: tuple[str, ...] = ()  # others that may be dragged about, since the task ignores them

    def objection(self, now: Lab) -> str:
        for name, parameter in self.lab.parameters().items():
            fixed = name not in (*self.controls, *self.free, self.lab.clock)
            if fixed and getattr(now, name) != getattr(self.lab, name):
                title = f"{parameter.label} {parameter.symbol}".strip()
                return f"This task keeps “{title}” as it was given."
        return ""


@dataclass(frozen=True)
class Goal:
    """Words for the student, and the conditions that they stand for."""

    words: str
    conditions: tuple[Condition, ...]

    def holds(self, facts: Facts) -> bool:
        return all(condition.holds(facts) for condition in self.conditions)

    def wording(self, facts: Facts) -> str:
        """With the first condition's present value in place of {}."""
        value = self.conditions[0].quantity.read(facts)
        shown = "–" if value is None else value if isinstance(value, str) else show(value)
        return self.words.replace("{}", shown)


@dataclass(frozen=True, eq=False)
class Page:
    title: str
    scene: BenchScene | LabScene
    text: Prose
    slip: Prose = ()
    task: Prose = ()
    hint: Prose = ()
    done: Prose = ()  # what to make of the result, shown once the task is met
    goals: tuple[Goal, ...] = ()
    remarks: tuple[Goal, ...] = ()  # on particular wrong attempts
    solution: tuple[Action, ...] = ()
    wrong: tuple[Action, ...] = ()

    @property
    def conditions(self) -> list[Condition]:
        return [condition for goal in self.goals + self.remarks for condition in goal.conditions]

    @property
    def asks_for_a_number(self) -> bool:
        return any(condition.quantity.name == "answer" for condition in self.conditions)

    @property
    def on_paper(self) -> bool:
        """Whether only the answer counts, so that the scene is free to be played with."""
        return all(c.quantity.name == "answer" for goal in self.goals for c in goal.conditions)

    def met(self, facts: Facts) -> bool:
        return all(goal.holds(facts) for goal in self.goals) and not self.too_soon(facts)

    def too_soon(self, facts: Facts) -> bool:
        """A page that keeps its model fitted asks about the fit, unless it asks about steps."""
        fitted = isinstance(self.scene, BenchScene) and self.scene.keep_fitted
        names = {condition.quantity.name for goal in self.goals for condition in goal.conditions}
        return (
            fitted and not (self.on_paper or "step" in names) and facts.get("status") == "running"
        )

    def remark(self, facts: Facts) -> str:
        return next((goal.wording(facts) for goal in self.remarks if goal.holds(facts)), "")


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    path: Path
    title: str
    summary: str
    topic: str
    order: int  # within the topic
    pages: tuple[Page, ...]

    def place(self, page: Page) -> str:
        return f"{self.path.name}, page {self.pages.index(page) + 1}"
