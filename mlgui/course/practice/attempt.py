"""Marking one question: part by part, with follow-through marks and a second try."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Floats
from mlgui.course.answers import Verdict
from mlgui.course.practice.question import AlgebraPart, Part, Question

Answer = Floats | str | None  # numbers, a line of algebra, or nothing that can be read
SECOND_TRY = 0.5  # of a part's marks


def verdicts(question: Question, answers: Sequence[Answer]) -> list[Verdict]:
    found: list[Verdict] = []
    earlier: list[Floats] = []  # where nothing was typed, the right answer stands in
    for part, typed in zip(question.parts, answers, strict=True):
        if isinstance(part, AlgebraPart):
            found.append(part.judge(typed) if isinstance(typed, str) else Verdict("wrong"))
        elif typed is None or isinstance(typed, str):
            found.append(Verdict("wrong"))
            earlier.append(part.value)
        else:
            slipped = any(verdict.outcome != "right" for verdict in found)
            found.append(_verdict(part, typed, earlier if slipped else None))
            earlier.append(np.reshape(typed, part.value.shape))
    return found


def _verdict(part: Part, typed: Floats, earlier: Sequence[Floats] | None) -> Verdict:
    if part.accepts(typed):
        return Verdict("right")
    if earlier is not None and part.follows_from(typed, earlier):
        return Verdict("follows", "This follows from your earlier answer, so it earns its marks.")
    return Verdict("wrong", part.diagnosis(typed))


class Attempt:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.tries = 0
        self.finished = False
        self.verdicts: list[Verdict] = []  # on the latest try
        self.earned = [0.0] * len(question.parts)

    @property
    def right(self) -> bool:
        return bool(self.verdicts) and all(v.outcome == "right" for v in self.verdicts)

    @property
    def score(self) -> str:
        return (
            f"{sum(self.earned):g} of {self.question.marks} mark{'s' * (self.question.marks > 1)}"
        )

    def submit(self, answers: Sequence[Answer], last: bool = False) -> None:
        """A part keeps the best marks that it has earned."""
        self.verdicts = verdicts(self.question, answers)
        share = SECOND_TRY if self.tries else 1
        for k, (part, verdict) in enumerate(zip(self.question.parts, self.verdicts, strict=True)):
            if verdict.outcome in ("right", "follows"):
                self.earned[k] = max(self.earned[k], share * part.marks)
        self.tries += 1
        self.finished = last or self.right or self.tries == 2
