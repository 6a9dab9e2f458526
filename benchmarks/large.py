"""100,000 points against 10,000: ten times the points should cost at most ten times as much."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from benchmarks.latency import LEFT, delay
from benchmarks.report import Row
from benchmarks.stage import Paint, come_to_rest, opened, scene_for
from mlgui.app.window import Window


def cost(
    window: Window, paints: list[Paint], act: Callable[[], object], shows: Callable[[Paint], bool]
) -> float:
    """In ms, until the whole window has been painted with the result: the panels too."""
    began = perf_counter()
    delay(paints, act, shows)
    took = perf_counter() - began
    come_to_rest(window)
    return 1000 * took


def session(learner: str, size: int) -> Iterator[tuple[str, float]]:
    # One short of the size, since the canvas holds no more than 100,000.
    with opened(scene_for(learner, size - 1, max_steps=8)) as (window, paints):
        bench, canvas = window.bench, window.centre.canvas
        window.centre.set_animated(False)
        timed = partial(cost, window, paints)

        def stepped(paint: Paint) -> bool:
            return paint.frame is not None and paint.frame.step == bench.player.target

        def holds(count: int) -> Callable[[Paint], bool]:
            return lambda paint: len(paint.setup.points) == count

        for _ in range(5):
            yield f"One step: {learner}", timed(bench.player.forward, stepped)
        click = partial(QTest.mouseClick, canvas.viewport(), LEFT, pos=QPoint(200, 60))
        yield "Placing a point", timed(click, holds(size))
        yield "Undo", timed(bench.undo, holds(size - 1))
        yield "Panning", timed(partial(canvas.pan, np.array([5.0, 0])), lambda _: True)
        select_all = window.commands["select all"].trigger
        yield "Selecting all", timed(select_all, lambda _: len(bench.selection) == size - 1)


def costs(size: int) -> dict[str, float]:
    found = defaultdict(list)
    for learner in ("perceptron", "network", "EM"):
        for name, took in session(learner, size):
            found[name].append(took)
    return {name: float(np.median(times)) for name, times in found.items()}


def ten_times() -> Iterator[Row]:
    usual, large = costs(10_000), costs(100_000)
    for name in sorted(large, key=lambda name: not name.startswith("One step")):
        yield Row(f"{name}, 100,000 points against 10,000", large[name], usual[name], 10)
