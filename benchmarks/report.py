"""One line of the results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


def middle_turn(turns: Iterable[Sequence[float]]) -> tuple[float, float]:
    """Ours and the baseline in the turn whose ratio is the median.

    A machine's speed can change between turns, so two separate medians might not belong together.
    """
    ordered = sorted(turns, key=lambda turn: turn[0] / turn[1])
    ours, baseline = ordered[len(ordered) // 2]
    return ours, baseline


@dataclass(frozen=True)
class Row:
    measure: str
    ours: float
    baseline: float
    target: float | None  # the largest ratio, or difference, that meets it
    unit: str = "ms"
    difference: bool = False

    def __str__(self) -> str:
        figure = self.ours - self.baseline if self.difference else self.ours / self.baseline
        form = f"{{:+.0f}} {self.unit}" if self.difference else "{:.2f}×"
        cells = [self.measure, *(f"{v:.1f} {self.unit}" for v in (self.ours, self.baseline))]
        cells.append(form.format(figure))
        if self.target is None:
            cells += ["", ""]
        else:
            cells += [f"≤ {form.format(self.target)}", "met" if figure <= self.target else "missed"]
        return "| " + " | ".join(cells) + " |"
