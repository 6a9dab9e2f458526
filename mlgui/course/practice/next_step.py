"""The questions about a run's next step, made from its marks and its working. Any algorithm's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arithmetic import latex, rounded
from algorithms.core.arrays import Floats
from algorithms.core.drawing import chosen_points
from algorithms.core.errors import InputError
from algorithms.core.explanation import Explanation, Working
from algorithms.core.marks import Dots, Mark, Role
from algorithms.core.presenter import StepContext
from algorithms.core.state import State
from algorithms.core.viewport import Viewport
from algorithms.registry import marks_for, presenter_for
from mlgui.engine.canvas_marks import for_canvas
from mlgui.engine.contexts import Context
from mlgui.engine.prepared import PreparedRun

MOST_TYPED = 6  # numbers in one answer
SPARE = 6  # figures
LEAST_MOVE, LEAST_REACH, MOST_REACH = 24, 16, 45  # pixels
NUMBER = re.compile(r"(\d+\.?\d*)(?: \\times 10\^\{(-?\d+)\})?")


@dataclass(frozen=True, eq=False)
class Pick:
    """Click the point, or the pair."""

    prompt: str
    ids: tuple[int, ...]  # the algorithm's own


@dataclass(frozen=True, eq=False)
class Place:
    """Click where something will be."""

    name: str
    xy: Floats
    reach: Floats  # how far off a click may be, along each axis
    sideways: bool  # whether its height means nothing
    ringed: bool  # whether the step's points may be shown first

    def judged(self, click: Floats) -> tuple[Floats, bool]:
        """The click as it counts, and whether that is near enough."""
        guess = np.array([click[0], self.xy[1]]) if self.sideways else click
        return guess, bool(np.hypot(*((guess - self.xy) / self.reach)) <= 1)


@dataclass(frozen=True, eq=False)
class Compute:
    """Type the result of a line of working."""

    line: Working
    value: Floats

    def posed(self, hinted: bool, formula: bool = True) -> Working:
        """The bare formula, if its values are given apart and no hint has been asked for."""
        numbers = () if self.line.given and not hinted else self.line.numbers
        shown = self.line.formula * (formula or hinted)
        return replace(self.line, formula=shown, numbers=numbers, result="?", value=None)

    def givens(self) -> tuple[Working, ...]:
        """As one line, which may break between them."""
        equations = [f"{name} = {self._written(value)}" for name, value in self.line.given.items()]
        pieces = [rf"{equation},\;\;" for equation in equations[:-1]] + equations[-1:]
        return (Working("", "", tuple(pieces), relation=""),) if pieces else ()

    def _written(self, value: ArrayLike) -> str:
        """As in the line's own numbers; if it is not among them, to figures enough and to spare."""
        shown, size = _sizes(" ".join(self.line.numbers)), np.abs(value)
        found = [d for d in range(3, 16) if np.isin(rounded(size, d), shown).all()]
        digits = min(found, key=lambda d: np.abs(rounded(size, d) - size).sum(), default=SPARE)
        return latex(np.squeeze(value), digits)


Prompt = Pick | Place | Compute


@dataclass(frozen=True, eq=False)
class HiddenStep:
    asks: tuple[Prompt, ...]
    explanation: Explanation
    rings: tuple[Mark, ...]  # round the points that it uses


class QuestionMaker:
    """Takes the step after `state` out of sight."""

    def __init__(self, prepared: PreparedRun, state: State, shown: Viewport, scale: Floats) -> None:
        """`shown` is the canvas's, and `scale` its pixels for each unit."""
        self._prepared, self._box, self._scale = prepared, shown.box, np.abs(scale)
        self._presenter = presenter_for(prepared.algorithm)
        view = prepared.viewport(replace(shown, resolution=8))
        after = prepared.algorithm.next(prepared.data, state)
        self._next: Context = StepContext(prepared.algorithm, prepared.data, state, after, view)
        self._now = replace(self._next, before=None, after=state)

    def hidden_step(self) -> HiddenStep:
        ctx, presenter = self._next, self._presenter
        explanation, touched = presenter.explain(ctx), ctx.after.touched
        choosable = ctx.algorithm.choosable(ctx.data, ctx.before)
        asks: list[Prompt] = []
        if (prompt := presenter.quiz(ctx).pick) and 0 < choosable == len(touched):
            asks.append(Pick(prompt, tuple(ctx.data.ids[list(touched)].tolist())))
        if not (choosable and touched):  # or it may simply go to a point drawn at random
            asks += self._farthest_move()
        asks += _unspoilt(_computations(explanation.working, ctx.metrics.values()))
        numbers = tuple(str(ctx.number(row)) for row in touched[:2])
        ring = replace(
            chosen_points(ctx), legend="next step", role=Role.ACCENT, width=3, labels=numbers
        )
        rings = [for_canvas(ring, self._prepared)] if 0 < len(touched) <= 2 else []
        return HiddenStep(tuple(asks), explanation, tuple(rings))

    def objection(self, ids: tuple[int, ...]) -> str:
        """Why these points are a wrong pick; empty if they are a right one."""
        own = self._next
        if set(ids) == set(own.data.ids[list(own.after.touched)].tolist()):
            return ""  # even where its gain is so small that a user's choice would be refused
        try:
            after = own.algorithm.next(own.data, own.before, self._prepared.rows(ids))
        except InputError as error:
            return str(error).rsplit(". ", 1)[0].rstrip(".") + "."  # without "Choose another"
        return self._presenter.objection(replace(own, after=after), own)

    def _farthest_move(self) -> list[Place]:
        before, after = self._landmarks(self._now), self._landmarks(self._next)
        ctx, box, found = self._next, self._box, []
        on_a_point = for_canvas(chosen_points(ctx), self._prepared)
        assert isinstance(on_a_point, Dots)
        for key, mark in after.items():
            (x, y), old = (xy := mark.xy[0]), before.get(key)
            move = 100.0 if old is None else np.hypot(*((xy - old.xy[0]) * self._scale))
            in_view = box.left < x < box.right and box.bottom < y < box.top
            if move >= LEAST_MOVE and in_view and (mark.labels or mark.legend):
                place = Place(
                    self._name(mark, after.values()),
                    xy,
                    np.clip(0.45 * move, LEAST_REACH, MOST_REACH) / self._scale,
                    sideways=ctx.view.is_line
                    or (ctx.data.task == "regress" and old is not None and old.xy[0, 1] == y),
                    ringed=not np.isclose(on_a_point.xy[:, 0], x, rtol=1e-12, atol=0).any(),
                )
                found.append((move, place))
        return [max(found, key=lambda pair: pair[0])[1]] if found else []

    def _landmarks(self, ctx: Context) -> dict[str, Dots]:
        """The single dots that keep their identity from step to step: centres and means."""
        return {
            mark.key: placed
            for mark in marks_for(ctx)
            if isinstance(mark, Dots) and mark.key and len(mark.xy) == 1 and mark.shape != "ring"
            if isinstance(placed := for_canvas(mark, self._prepared), Dots)
        }

    def _name(self, mark: Dots, marks: Iterable[Dots]) -> str:
        """With its class, if a dot in a class's colour shares its place."""
        name, setup = mark.labels[0] if mark.labels else f"the {mark.legend}", self._prepared.setup
        for other in marks if setup.task == "classify" else ():
            if isinstance(other.role, int) and np.array_equal(other.xy, mark.xy):
                return f"{name} (class {setup.points.classes[other.role]})"
        return name


def _computations(working: Sequence[Working], scores: Iterable[float]) -> list[Compute]:
    """The lines that have numbers to work from."""
    waiting = [
        Compute(line, _as_shown(line, line.value))
        for line in working
        if line.numbers and line.value is not None and not line.in_full
        if line.value.size <= MOST_TYPED and np.isfinite(line.value).all()
    ]
    # A closing line that only adds up the score is not the step itself.
    last = waiting[-1] if len(waiting) > 1 else None
    if last and last.line.relation == "=" and any(np.array_equal(last.value, s) for s in scores):
        waiting.pop()
    return waiting


def _unspoilt(waiting: list[Compute]) -> Iterator[Compute]:
    """Each line before any that is given its result."""
    while waiting:
        ready = (a for a in waiting if not any(_shows(a, b) for b in waiting))
        ask = next(ready, waiting[0])
        waiting.remove(ask)
        yield ask


def _as_shown(line: Working, value: Floats) -> Floats:
    """With a zero wherever the working shows one in place of what cancellation left."""
    return np.where(np.reshape(_sizes(line.result), value.shape) == 0, 0.0, value)


def _sizes(latex: str) -> Floats:
    return np.array([float(f"{digits}e{power or 0}") for digits, power in NUMBER.findall(latex)])


def _shows(ask: Compute, other: Compute) -> bool:
    """Whether the result of the other line is among what this one is given."""
    given = {re.sub("[{}]", "", name) for name in ask.line.given}
    return other.line.relation == "=" and re.sub("[{}]", "", other.line.name) in given
