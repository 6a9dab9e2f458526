"""What the export dialog can draw of the step on screen, at any size and in any theme."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from typing import Protocol

from PySide6.QtCore import QSize

from algorithms.core.marks import Box
from algorithms.core.views import Plot, View
from mlgui.canvas.canvas import Canvas
from mlgui.document.axes import CanvasView
from mlgui.engine.messages import Frame
from mlgui.export import layers
from mlgui.export.animation import LARGEST, AnimationJob, captioned
from mlgui.export.canvas_picture import CanvasPicture, LayeredPlot
from mlgui.export.figure import Figure, title_room
from mlgui.export.side_figures import view_figure, view_layers
from mlgui.panels.centre import Centre
from mlgui.panels.inside.panel import InsidePanel
from mlgui.panels.inside.viewer import Viewer
from mlgui.panels.progress import ProgressPanel
from mlgui.theme import Theme, look


@dataclass(frozen=True)
class FigureStyle:
    size: tuple[int, int]
    scale: float  # of type and marks
    theme: Theme
    hidden: frozenset[str] = frozenset()  # layers


class Subject(Protocol):
    def as_on_screen(self) -> FigureStyle: ...
    def layers(self) -> list[str]: ...
    def figure(self, style: FigureStyle) -> AbstractContextManager[Figure]: ...
    def release(self) -> None: ...


class CopiedPlot(LayeredPlot):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.canvas = canvas

    @property
    def shown(self) -> CanvasView:
        return self.canvas.shown

    @property
    def selection(self) -> frozenset[int]:
        return self.canvas.selection

    def copy_frame(self) -> Frame:
        """Shading reaches only as far as it was asked for, so the run is asked for this box."""
        client = self.canvas.client
        assert client.frame is not None
        if client.request.box != self.box:
            client.want(box=self.box)
        self.show_frame(client.frame, self.canvas.overlay)
        return client.frame


class CanvasSubject:
    def __init__(self, centre: Centre, animated: bool = False) -> None:
        self._centre, self._animated = centre, animated
        self._canvases = [pane.canvas for pane in centre.panes]

    def as_on_screen(self) -> FigureStyle:
        size, hidden = Figure.of_canvases(self._centre).size, {layers.TITLE}
        if self._animated:
            size, hidden = (size + title_room()).boundedTo(LARGEST), set()
        hidden |= {layers.SCORES} if len(self._canvases) == 1 else set()
        return FigureStyle((size.width(), size.height()), look.scale, look.theme, frozenset(hidden))

    def layers(self) -> list[str]:
        names = [layers.POINTS]
        for canvas in self._canvases:
            frame = canvas.client.frame
            names += layers.layers_of(
                layers.drawn((*(frame.marks if frame else ()), *canvas.overlay))
            )
        return [*dict.fromkeys(names), layers.AXES, layers.LEGEND, layers.SCORES, layers.TITLE]

    @contextmanager
    def figure(self, style: FigureStyle) -> Iterator[Figure]:
        titled, view = layers.TITLE not in style.hidden, self._view(style)
        with look.borrowed(style.theme, style.scale):
            size = QSize(*style.size) - title_room() * titled
            plots = list(map(CopiedPlot, self._canvases))
            with closing(CanvasPicture(plots, size, style.hidden)) as picture:
                picture.view = view
                picture.fill(CopiedPlot.copy_frame)
                figure, step = picture.figure(), self._centre.bench.player.step
                yield captioned(figure, step, picture.frames) if titled else figure

    def job(self, style: FigureStyle) -> AnimationJob:
        job = replace(AnimationJob.of(self._centre), view=self._view(style))
        return replace(
            job, size=style.size, theme=style.theme, scale=style.scale, hidden=style.hidden
        )

    def release(self) -> None:
        for canvas in self._canvases:
            canvas.client.want(box=canvas.box)

    def _view(self, style: FigureStyle) -> tuple[Box, bool] | None:
        """In a picture of another shape, a view of all the points is fitted afresh."""
        canvas, reshaped = self._centre.canvas, style.size != self.as_on_screen().size
        return None if reshaped and self._centre.shows_all else (canvas.box, canvas.square)


class PanelSubject:
    """The Inside view, or the Progress curve."""

    def __init__(self, panel: InsidePanel | ProgressPanel) -> None:
        self._panel = panel

    def as_on_screen(self) -> FigureStyle:
        size = self._panel.size() + title_room()
        return FigureStyle((size.width(), size.height()), look.scale, look.theme)

    def layers(self) -> list[str]:
        return view_layers(self._view())

    @contextmanager
    def figure(self, style: FigureStyle) -> Iterator[Figure]:
        title, size = self._panel.chooser.currentText(), QSize(*style.size)
        with (
            look.borrowed(style.theme, style.scale),
            view_figure(self._view(), title, size, style.hidden, self._match) as figure,
        ):
            yield figure

    def release(self) -> None:
        pass

    def _view(self) -> View:
        panel, frame = self._panel, self._panel.bench.frame
        if isinstance(panel, ProgressPanel):
            plot = panel.plot
            return Plot(plot.marks, plot.box, x_label="step", y_label=plot.labels[1], whole_x=True)
        assert frame is not None and frame.view is not None
        return frame.view

    def _match(self, viewer: Viewer) -> None:
        if isinstance(panel := self._panel, ProgressPanel):
            own, axis = panel.plot.axes["left"], viewer.plot.axes["left"]
            axis.logarithmic, axis.whole = own.logarithmic, own.whole
        else:
            turned = panel.viewer.surface
            viewer.surface.azimuth, viewer.surface.elevation = turned.azimuth, turned.elevation
            viewer.tree.copy_for_figure(panel.viewer.tree)
