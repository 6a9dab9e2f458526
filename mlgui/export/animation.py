"""A run as an animated GIF."""

import re
from collections.abc import Callable, Iterator
from io import BytesIO

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from mlgui.app.launch import settle
from mlgui.app.window import Window
from mlgui.canvas.glide import between
from mlgui.export.figure import Figure
from mlgui.export.palette import paletted
from mlgui.export.studio import go_to
from mlgui.export.work import Work

MOST_STEPS = 60
MOST_GLIDING_STEPS = 24  # in a run this short, the marks move smoothly from step to step
GLIDE = (0.15, 0.5, 0.85)
GLIDE_MS, FIRST_MS, LAST_MS, WHOLE_MS = 60, 1000, 2500, 9000


def steps_shown(last: int) -> list[int]:
    """Every step of a short run. Of a long one, most from early on, when most changes."""
    if last < MOST_STEPS:
        return list(range(last + 1))
    k = np.arange(MOST_STEPS)
    skipped = (last - k[-1]) * (k / k[-1]) ** 3
    return [int(step) for step in k + np.round(skipped)]


def animation(window: Window, figure: Callable[[], Figure], last: int) -> Work:
    """From step 0 to `last`. `figure` is asked for again at every step."""
    steps = steps_shown(last)
    pause = int(np.clip(round(WHOLE_MS / len(steps), -1), 100, 700))
    for step in steps[:3]:  # a legend grows to fit, and would jolt the canvas if it did so later
        window.bench.player.seek(step)
        settle(window)
    frames: list[Image.Image] = []
    times: list[int] = []
    for done, step in enumerate(steps):
        yield f"Drawing step {step:,} of {last:,}", done / len(steps)
        for _ in _arriving(window, step, gliding=0 < step <= last <= MOST_GLIDING_STEPS):
            frames.append(as_pillow(figure().image()))
            times.append(GLIDE_MS)
        times[-1] = LAST_MS if step == last else pause if step else FIRST_MS
    yield "Packing the pictures", 1
    return packed(frames, times)


def captioned(figure: Figure, window: Window) -> Figure:
    bench, title = window.bench, ""
    if len(bench.lanes) == 1 and bench.frame and bench.frame.explanation:
        title = re.sub(r"^Step [\d,]+\W*", "", bench.frame.explanation.title)
    return figure.titled(" · ".join(filter(None, (f"Step {bench.player.step:,}", title))))


def _arriving(window: Window, step: int, gliding: bool) -> Iterator[None]:
    """Pauses at each picture on the way to a step, and at the step itself."""
    canvases = [pane.canvas for pane in window.centre.panes]
    before = [canvas.marks for canvas in canvases]
    window.bench.player.seek(step)
    settle(window)
    if any(lane.frame and lane.frame.details for lane in window.bench.lanes):
        go_to(window, step)  # raises: a fault of ours, unlike a stretch with too few points
    after = [canvas.marks for canvas in canvases]
    if gliding:
        for share in GLIDE:
            for canvas, old, new in zip(canvases, before, after, strict=True):
                canvas.set_marks(between(old, new, share))
            yield
        for canvas, new in zip(canvases, after, strict=True):
            canvas.set_marks(new)
    yield


def as_pillow(drawn: QImage) -> Image.Image:
    size = drawn.width(), drawn.height()
    return Image.frombytes("RGB", size, bytes(drawn.constBits()), "raw", "BGRX")


def packed(frames: list[Image.Image], times: list[int]) -> bytes:
    first, *rest = paletted(frames)
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
    return file.getvalue()
