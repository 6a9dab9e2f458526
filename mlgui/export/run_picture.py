"""A scene's runs drawn straight from their frames, with no window."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize

from algorithms.core.errors import InputError
from mlgui.document.axes import Axis, CanvasAxes, CanvasView
from mlgui.document.experiment import END, Experiment
from mlgui.document.scene import Scene
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import FINE, Frame, FrameRequest, RunProgress
from mlgui.engine.trace import Trace
from mlgui.export.canvas_picture import CanvasPicture, LayeredPlot
from mlgui.qt import application
from mlgui.theme import look


class FramePlot(LayeredPlot):
    """One run, at the step last asked for."""

    def __init__(self, experiment: Experiment, axes: CanvasAxes) -> None:
        super().__init__()
        self.trace, self.step, self.canvas_axes = Trace(experiment), 0, axes
        self.selected: frozenset[int] = frozenset()
        self.resolution = FINE

    @property
    def shown(self) -> CanvasView:
        setup = self.trace.experiment.setup_at(self.step)
        return CanvasView.selecting(self.canvas_axes, setup, self.selected)

    @property
    def selection(self) -> frozenset[int]:
        return self.selected & set(self.setup.points.ids.tolist())

    def make_frame(self) -> Frame:
        shown = self.shown
        request = FrameRequest(
            self.step, self.box, shown.plane, shown.slice_name, shown.above, self.resolution
        )
        if len(self.selection) == 1:
            request = replace(request, selected=min(self.selection))
        with np.errstate(all="ignore"):
            frame = make_frame(self.trace, request, RunProgress(0, 0))
        self.show_frame(frame)
        return frame


class RunPicture(CanvasPicture[FramePlot]):
    def __init__(
        self,
        scene: Scene,
        size: QSize,
        axes: tuple[Axis, ...] = (),
        hidden: frozenset[str] | None = None,
    ) -> None:
        application(offscreen=True)
        look.prepare()
        fitted = CanvasAxes.of(scene.experiments[0].setup_at(END), axes or scene.usual_axes)
        super().__init__([FramePlot(run, fitted) for run in scene.experiments], size, hidden)
        self.step = 0

    def select(self, ids: frozenset[int]) -> None:
        for plot in self.plots:
            plot.selected = ids

    def train(self, step: int) -> Iterator[int]:
        """Up to a step, or to the last there is. Yields the step reached, now and then."""
        for trace in (plot.trace for plot in self.plots):
            while trace.head < step and not trace.complete:
                with np.errstate(all="ignore"):
                    trace.extend(step, seconds=0.1)
                yield trace.head
        self.step = min(step, max(plot.trace.head for plot in self.plots))
        for plot in self.plots:
            plot.step = self.step

    def show_end(self) -> Iterator[tuple[str, None]]:
        """Yields what an export says meanwhile."""
        for step in self.train(END):
            yield f"Training step {step:,}", None
        self.show(END)

    def show(self, step: int) -> None:
        for _ in self.train(step):
            pass
        self.fill(FramePlot.make_frame)

    def inside(self, side: int, title: str) -> Frame:
        """The frame on show, with this Inside view."""
        request = replace(self.frames[side].request, inside=title, inside_aspect=1.8)
        with np.errstate(all="ignore"):
            return make_frame(self.plots[side].trace, request, RunProgress(0, 0))

    def require_models(self) -> None:
        for frame in self.frames:
            if frame.problem:
                raise InputError(frame.problem)
            if frame.status == "failed" and not frame.step:
                raise InputError(frame.message)
