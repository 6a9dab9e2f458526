"""A student's answers about one hidden step, and how each was marked."""

from dataclasses import dataclass, field

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Dots, Ellipse, Mark, Role
from mlgui.course.answers import near_enough, written
from mlgui.course.practice.next_step import Compute, HiddenStep, Pick, Place, Prompt
from mlgui.document.axes import CanvasView


@dataclass
class Prediction:
    hidden: HiddenStep | None = None  # None until there is a step to predict
    results: list[bool] = field(default_factory=list)
    verdict: str = ""  # on the latest answer
    revealed: bool = False
    missed: bool = False  # whether the number in hand has had its first try
    picked: list[int] = field(default_factory=list)  # ids, until there are enough to mark
    guesses: list[Mark] = field(default_factory=list)

    @property
    def ask(self) -> Prompt | None:
        waiting = self.hidden.asks[len(self.results) :] if self.hidden else ()
        return waiting[0] if waiting and not self.revealed else None

    def toggle_pick(self, id: int) -> None:
        self.picked = [p for p in self.picked if p != id] + [id] * (id not in self.picked)

    def mark_numbers(self, ask: Compute, typed: Floats) -> bool:
        """False if there is to be a second try. Only a first try counts as right."""
        right, answer = near_enough(typed, ask.value), written(ask.value, fractions=False)
        yours = written(typed.reshape(ask.value.shape), 6, fractions=False)
        second, self.missed = self.missed, not (right or self.missed)
        if self.missed:
            self.verdict = f"✗ It is not {yours}. Try once more."
        elif right and second:
            self.results.append(False)
            self.verdict = f"✓ Right, at the second try. It is {answer}."
        else:
            self._mark(right, f"It is {answer}." if right else f"It is {answer}, not {yours}.")
        return not self.missed

    def mark_pick(self, ask: Pick, objection: str, shown: CanvasView) -> None:
        same = set(self.picked) == set(ask.ids)
        own = " and ".join(str(shown.setup.points.rows([id])[0] + 1) for id in ask.ids)
        own = f"point{'s' * (len(ask.ids) > 1)} {own}"
        if not same:
            self.guesses.append(self._picks(shown))
        self.picked = []
        other = f"{objection or 'That would do.'} This run takes {own}."
        self._mark(not objection, f"It takes {own}." if same else other)

    def mark_place(self, ask: Place, click: Floats) -> None:
        guess, right = ask.judged(click)
        near = Ellipse(
            ask.xy, np.diag(ask.reach), role=Role.ACTIVE, dash="dashed", legend="near enough"
        )
        self.guesses += [near, _crosses(guess[None], "your click")]
        # No coordinates, since they may be the next thing asked for.
        self._mark(right, f"The step puts {ask.name} at the middle of the dashed ring.")

    def marks(self, shown: CanvasView) -> tuple[Mark, ...]:
        """What the canvas shows of the question and the answers so far."""
        marks, ask = [*self.guesses, *([self._picks(shown)] if self.picked else [])], self.ask
        if self.hidden and (isinstance(ask, Compute) or (isinstance(ask, Place) and ask.ringed)):
            marks += self.hidden.rings
        return tuple(marks)

    def _picks(self, shown: CanvasView) -> Mark:
        return _crosses(shown.xy[shown.setup.points.rows(self.picked)], "your pick")

    def _mark(self, right: bool, words: str) -> None:
        self.results.append(right)
        self.verdict = f"{'✓ Right.' if right else '✗ Not quite.'} {words}"


def _crosses(xy: Floats, legend: str) -> Mark:
    return Dots(xy, "cross", 14, width=2.5, legend=legend)
