"""A sweep in progress: its plan, and the results so far."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from algorithms.core.arrays import Ints
from algorithms.core.marks import Box
from algorithms.core.viewport import Viewport
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import Setup
from mlgui.engine.messages import COARSE, FINE
from mlgui.engine.studies.fitting import Sample
from mlgui.engine.studies.grid import Grid, cells_of
from mlgui.engine.studies.sweep import assess_cell
from mlgui.session.batch import Batch


def same_but_for(names: Iterable[str], one: Setup, other: Setup) -> bool:
    """Whether two setups differ in nothing but these parameters."""

    def rest(setup: Setup) -> tuple[object, ...]:
        parameters = {**setup.parameters, **dict.fromkeys(names)}
        return setup.points, setup.algorithm, parameters, setup.held_out, setup.standardise

    return rest(one) == rest(other)


@dataclass(frozen=True, eq=False)
class SweepPlan:
    setup: Setup
    grid: Grid
    sample: Sample
    fold: Ints
    box: Box
    shown: CanvasView

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        return cells_of(self.grid)

    @property
    def view(self) -> Viewport:
        """Fewer pictures are larger, and need finer samples."""
        return Viewport(self.box, FINE if len(self.cells) <= 12 else COARSE, plane=self.shown.plane)


class Sweep(Batch[int]):
    plan: SweepPlan | None = None

    def replace(self, plan: SweepPlan | None) -> None:
        self.plan, self.jobs, self.results = plan, {}, {}
        if plan is not None:
            setup = plan.setup
            setups = (replace(setup, parameters={**setup.parameters, **c}) for c in plan.cells)
            self.jobs = {
                k: partial(assess_cell, own, plan.sample, plan.fold, plan.view)
                for k, own in enumerate(setups)
            }
        self.stop()
