"""One line of the results."""

from dataclasses import dataclass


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
