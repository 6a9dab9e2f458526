"""The time from one new step on screen to the next."""

from collections.abc import Iterator
from itertools import pairwise
from time import perf_counter

import numpy as np
import pyqtgraph as pg
from contourpy import contour_generator
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPaintEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.report import Row, middle_turn
from benchmarks.stage import LEARNERS, Paint, come_to_rest, opened, scene_for, wait_until
from mlgui.app.window import Window
from mlgui.document.points import Points
from mlgui.session.player import FLAT_OUT

TURNS, FRAMES = 5, 60  # frames in each turn
OVERSHOOT = 25  # steps that a replay may run on past where it is told to stop


class Bare(pg.PlotWidget):
    def __init__(self) -> None:
        self.painted: list[float] = []
        super().__init__(background="w")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.append(perf_counter())


def bare_frames(points: Points, size: QSize) -> list[float]:
    """The frames, in ms, of a plain pyqtgraph canvas with a field and a contour."""
    plot, image = Bare(), pg.ImageItem(axisOrder="row-major")
    contour = pg.PlotCurveItem(pen=pg.mkPen("k", width=2), antialias=True)
    plot.addItem(image)
    plot.addItem(contour)
    for label, symbol in enumerate("ot"):
        xy = points.values[points.labels == label]
        plot.addItem(pg.ScatterPlotItem(pos=xy, symbol=symbol, size=8, brush=pg.mkBrush(label)))
    plot.setRange(xRange=(-5, 5), yRange=(-4, 4))
    plot.resize(size)
    plot.show()
    QTest.qWaitForWindowExposed(plot)
    xs, ys = np.linspace(-5, 5, 128), np.linspace(-4, 4, 128)
    colours = pg.colormap.get("CET-D1").getLookupTable()
    for k in range(FRAMES):
        painted, field = len(plot.painted), np.sin(xs + k / 20) - ys[:, None]
        image.setImage(field, levels=(-4, 4), lut=colours)
        image.setRect(QRectF(-5, -4, 10, 8))
        line = np.asarray(contour_generator(xs, ys, field).lines(0)[0])
        contour.setData(*line.T)
        while len(plot.painted) <= painted:
            QApplication.processEvents()
    plot.close()
    return [1000 * (after - before) for before, after in pairwise(plot.painted[10:])]


def gaps(paints: list[Paint]) -> list[float]:
    """In ms, between paints that showed a later model than the one before, even within a step."""
    shown = [(paint.at, paint.frame) for paint in paints if paint.frame]
    times = [
        at
        for (_, before), (at, now) in pairwise(shown)
        if now.step > before.step or (now.within and now.marks is not before.marks)
    ]
    return [1000 * (after - before) for before, after in pairwise(times)]


def play(window: Window, paints: list[Paint], speed: float, until: int, most: int) -> list[float]:
    player = window.bench.player
    player.frame_ms = 0  # the baseline is not held to 60 frames a second either
    player.set_speed(speed)
    paints.clear()
    player.play()
    wait_until(lambda: not player.playing or player.step >= until or len(paints) > most)
    player.pause()
    return gaps(paints)


def replayed(window: Window, paints: list[Paint]) -> list[float]:
    """Frames while playing through the steps that the worker has already recorded."""
    found: list[float] = []
    player = window.bench.player
    if player.head < 3 * OVERSHOOT:
        player.seek(3 * OVERSHOOT)
        come_to_rest(window)
    head = player.head
    while len(found) < FRAMES:
        player.seek(0)
        wait_until(lambda: window.settled)
        found += play(window, paints, 100, min(int(0.8 * head), head - OVERSHOOT), FRAMES)
    assert player.head == head, "the worker trained during the replay"
    return found


def flat_out(window: Window, paints: list[Paint]) -> list[float]:
    """Frames while the steps are being worked out: each pass is a run not seen before."""
    found: list[float] = []
    while len(found) < FRAMES:
        come_to_rest(window)
        window.bench.set_parameter("seed", window.bench.setup.parameters["seed"] + 1)
        found += play(window, paints, FLAT_OUT, 10**9, FRAMES)
    return found


def measure(learner: str, size: int) -> Iterator[Row]:
    """Ours and the baselines take turns, so that a slow spell of the machine slows them all."""
    medians, slowest = [], []
    with opened(scene_for(learner, size)) as (window, paints):
        for _ in range(TURNS):
            bare = bare_frames(window.bench.points, window.centre.canvas.size())
            replay = replayed(window, paints)
            live = flat_out(window, paints)
            come_to_rest(window)
            medians.append([float(np.median(times)) for times in (replay, bare)])
            slowest.append([float(np.percentile(times, 95)) for times in (live, replay)])
    name, target = f"{learner}, {size:,} points", 1.5 if size == 2000 else 0.75
    yield Row(f"Median frame: {name}", *middle_turn(medians), target)
    yield Row(f"95th percentile flat out: {name}", *middle_turn(slowest), 1.5)


def playing() -> Iterator[Row]:
    for size in (2000, 20_000):
        for learner in LEARNERS:
            yield from measure(learner, size)
