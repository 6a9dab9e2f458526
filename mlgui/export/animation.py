"""A run as an animated GIF."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from typing import Self

import numpy as np
from PIL import Image
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from algorithms.core.marks import Box
from mlgui.canvas.plot import MarkPlot
from mlgui.canvas.transition import between
from mlgui.document.axes import Axis
from mlgui.document.scene import Scene
from mlgui.engine.messages import Frame
from mlgui.export.figure import Figure, title_room
from mlgui.export.layers import TITLE
from mlgui.export.palette import ever_coarser, paletted
from mlgui.export.run_picture import RunPicture
from mlgui.export.work import ExportTask
from mlgui.panels.centre import Centre
from mlgui.qt import application
from mlgui.theme import Theme, look

MOST_STEPS = 60
MOST_GLIDING_STEPS = 24  # in a run this short, the marks move smoothly from step to step
GLIDE = (0.15, 0.5, 0.85)
GLIDE_MS, FIRST_MS, LAST_MS, WHOLE_MS = 60, 1000, 2500, 9000
LARGEST = QSize(1280, 800)  # of all the canvases together, when exported from the window
AIMED_AT, TOLERANCES = 3_000_000, (0, 6, 9, 13, 18)  # bytes; distances between colours, of 255


def steps_shown(last: int, most: int = MOST_STEPS) -> list[int]:
    """Every step of a short run. Of a long one, most from early on, when most changes."""
    if last < most:
        return list(range(last + 1))
    k = np.arange(most)
    skipped = (last - k[-1]) * (k / k[-1]) ** 3
    return [int(step) for step in k + np.round(skipped)]


@dataclass(frozen=True)
class AnimationJob:
    """Everything that another process needs, to animate what the user sees."""

    scene: Scene
    size: tuple[int, int]
    view: tuple[Box, bool] | None
    selection: frozenset[int]
    theme: Theme
    scale: float
    axes: tuple[Axis, ...]
    hidden: frozenset[str] | None = None  # layers; if given, `size` includes any title

    @classmethod
    def of(cls, centre: Centre) -> Self:
        size = centre.panes[0].geometry().united(centre.panes[-1].geometry()).size()
        size = size.scaled(size.boundedTo(LARGEST), Qt.AspectRatioMode.KeepAspectRatio)
        bench, view = centre.bench, (centre.canvas.box, centre.canvas.square)
        pixels = size.width(), size.height()
        return cls(
            bench.scene, pixels, view, bench.selection, look.theme, look.scale, bench.view.axes.keys
        )

    def make(self, export: Callable[[RunPicture], ExportTask] | None = None) -> ExportTask:
        """A GIF, unless `export` makes something else of the finished run."""
        application(offscreen=True)
        look.apply(self.theme, self.scale)
        titled = self.hidden is not None and TITLE not in self.hidden
        size = QSize(*self.size) - title_room() * titled
        with closing(RunPicture(self.scene, size, self.axes, self.hidden)) as picture:
            picture.view = self.view
            picture.select(self.selection)
            yield from picture.show_end()
            picture.require_models()
            return (yield from (export or animation_of)(picture))


def animation_of(picture: RunPicture) -> ExportTask:
    """Up to the step that it shows."""

    def figure() -> Figure:
        if TITLE in picture.hidden:
            return picture.figure()
        return captioned(picture.figure(), picture.step, picture.frames)

    return animation(picture.plots, picture.show, figure, picture.step)


def animation(
    plots: Sequence[MarkPlot],
    show: Callable[[int], object],
    figure: Callable[[], Figure],
    last: int,
) -> ExportTask:
    """From step 0 to `last`. `show` puts a step on the plots, and `figure` is what is drawn."""
    steps = steps_shown(last)
    pause = int(np.clip(round(WHOLE_MS / len(steps), -1), 100, 700))
    for step in steps[:3]:  # a legend grows to fit, and would jolt the canvas if it did so later
        show(step)
    frames: list[Image.Image] = []
    times: list[int] = []
    for done, step in enumerate(steps):
        yield f"Drawing step {step:,} of {last:,}", done / len(steps)
        for _ in _arriving(plots, show, step, animated=0 < step <= last <= MOST_GLIDING_STEPS):
            frames.append(as_pillow(figure().image()))
            times.append(GLIDE_MS)
        times[-1] = LAST_MS if step == last else pause if step else FIRST_MS
    yield "Packing the pictures", 1
    return packed(frames, times)


def captioned(figure: Figure, step: int, frames: Sequence[Frame | None]) -> Figure:
    frame, title = frames[0], ""
    if len(frames) == 1 and frame and frame.explanation:
        title = re.sub(r"^Step [\d,]+\W*", "", frame.explanation.title)
    return figure.titled(" · ".join(filter(None, (f"Step {step:,}", title))))


def _arriving(
    plots: Sequence[MarkPlot], show: Callable[[int], object], step: int, animated: bool
) -> Iterator[None]:
    """Pauses at each picture on the way to a step, and at the step itself."""
    before = [plot.marks for plot in plots]
    show(step)
    after = [plot.marks for plot in plots]
    for share in (*GLIDE, 1) if animated else (1,):
        for plot, old, new in zip(plots, before, after, strict=True):
            plot.set_marks(between(old, new, share) if share < 1 else new)
        yield


def as_pillow(drawn: QImage) -> Image.Image:
    size = drawn.width(), drawn.height()
    return Image.frombytes("RGB", size, bytes(drawn.constBits()), "raw", "BGRX")


def packed(frames: list[Image.Image], times: list[int]) -> bytes:
    """Shading is most of a GIF's size, so it is banded if need be, but not in the last picture."""
    smooth = paletted(frames[-1:])
    for tolerance, reduced in zip(TOLERANCES, ever_coarser(frames, TOLERANCES), strict=True):
        first, *rest = reduced[:-1] + smooth if tolerance else reduced
        file = BytesIO()
        first.save(file, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
        if file.tell() <= AIMED_AT:
            break
    return file.getvalue()
