"""A sweep in progress: its plan, the results so far, and the process that lives only for it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from PySide6.QtCore import QObject, Signal

from algorithms.core.arrays import Ints
from algorithms.core.marks import Box
from algorithms.core.viewport import Viewport
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import Setup
from mlgui.engine.messages import COARSE, FINE
from mlgui.engine.studies.grid import Grid, cells_of
from mlgui.engine.studies.sweep import Result, Sweeper, SweepRequest
from mlgui.engine.worker import Runner
from mlgui.session.link import ServiceLink

ENDED = (
    "The system ended this fit, perhaps for lack of memory. Try fewer points or a smaller model."
)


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


class Sweep(QObject):
    changed = Signal()

    def __init__(self, runner: type[Runner], parent: QObject) -> None:
        super().__init__(parent)
        self.plan: SweepPlan | None = None
        self.results: dict[int, Result] = {}
        self.running = False
        self.link = ServiceLink(Sweeper, runner, self)
        self.link.replied.connect(self._receive)
        self.link.lost.connect(self._skip)

    @property
    def waiting(self) -> dict[int, dict[str, Any]]:
        cells = self.plan.cells if self.plan else []
        return {k: cell for k, cell in enumerate(cells) if k not in self.results}

    def replace(self, plan: SweepPlan | None) -> None:
        self.plan, self.results = plan, {}
        self.stop()

    def go_on(self) -> None:
        """Works out whichever cells have no result yet."""
        self.link.reset()
        self.running = bool(self.waiting)
        if self.plan is not None and self.running:
            self.link.send(
                SweepRequest(self.plan.setup, self.waiting, self.plan.fold, self.plan.view)
            )
        self.changed.emit()

    def stop(self) -> None:
        self.link.reset()
        self.running = False
        self.changed.emit()

    def _receive(self, reply: tuple[int, Result]) -> None:
        self.results[reply[0]] = reply[1]
        self.changed.emit() if self.waiting else self.stop()

    def _skip(self) -> None:
        self.results[min(self.waiting)] = Result(error=ENDED)
        self.go_on()
