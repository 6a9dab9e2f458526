"""One attempt at a derivation, at one of its levels."""

from collections.abc import Sequence
from random import Random

from mlgui.course.algebra.tree import Node
from mlgui.course.answers import Verdict
from mlgui.course.derivations.derivation import Derivation, Line
from mlgui.course.derivations.marking import judge

LEVELS = {
    "read": "Read it",
    "gaps": "Fill in the gaps",
    "order": "Put the lines in order",
    "write": "Write each line",
    "slip": "Find the slip",
}


def levels_of(has_slips: bool) -> dict[str, str]:
    return {id: title for id, title in LEVELS.items() if has_slips or id != "slip"}


class Exercise:
    def __init__(self, derivation: Derivation, level: str, seed: int = 0) -> None:
        self.derivation, self.level = derivation, level
        self.number = len(derivation.lines) if level == "read" else 0  # the line in hand
        self.written: dict[int, Node] = {}  # the student's own forms of the lines
        self.misses = 0  # at the line in hand
        self.first_time = self.shown = 0  # how many lines were right at once, and were given away
        chance = Random(seed)
        self._shuffled = list(range(len(derivation.lines)))
        while len(self._shuffled) > 1 and self._shuffled == sorted(self._shuffled):
            chance.shuffle(self._shuffled)
        self.hunting = level == "slip"  # whether the slip is still to be found
        self.diagnosis = ""
        if self.hunting:
            slips = [
                (k, *slip) for k, line in enumerate(derivation.lines) for slip in line.slips.items()
            ]
            self.number, self.diagnosis, slipped = slips[seed % len(slips)]
            self.written[self.number] = slipped

    @property
    def finished(self) -> bool:
        return self.number == len(self.derivation.lines)

    @property
    def line(self) -> Line:
        return self.derivation.lines[self.number]

    @property
    def choices(self) -> Sequence[int]:
        """The lines to pick from, if one is to be picked."""
        if self.hunting:
            return range(len(self.derivation.lines))
        return [k for k in self._shuffled if k >= self.number and self.level == "order"]

    def type_in(self, text: str) -> Verdict:
        verdict = judge(self.derivation, self.number, text, self.level == "gaps")
        if verdict.outcome == "right":
            self.written.pop(self.number, None)
            if self.level != "gaps":
                self.written[self.number] = self.derivation.read(self.number, text)
            self._go_on(earned=True)
        self.misses += verdict.outcome == "wrong"
        return verdict

    def pick(self, number: int) -> Verdict:
        if number != self.number:
            self.misses += 1
            if self.hunting:
                return Verdict("wrong", f"Line {number + 1} is sound. Look again.")
            return Verdict("wrong", "That line comes later. Which one does what the reason says?")
        if self.hunting:
            self.hunting = False
            return Verdict("right", "That is the line. Now write it correctly.")
        self._go_on(earned=True)
        return Verdict("right")

    def give_away(self) -> None:
        self.written.pop(self.number, None)
        self.hunting = False
        self.shown += 1
        self._go_on(earned=False)

    def _go_on(self, earned: bool) -> None:
        self.first_time += earned and not self.misses
        self.number = len(self.derivation.lines) if self.level == "slip" else self.number + 1
        self.misses = 0
