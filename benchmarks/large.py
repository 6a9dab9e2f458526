"""100,000 points against 10,000: ten times the points should cost at most ten times as much."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from benchmarks.latency import LEFT, delay
from benchmarks.report import Row
from benchmarks.stage import Paint, come_to_rest, opened, scene_for


def costs(size: int) -> dict[str, float]:
    found: dict[str, list[float]] = {}
    for learner in ("perceptron", "network", "EM"):
        with opened(scene_for(learner, size, max_steps=8)) as (window, paints):
            bench = window.bench
            window.centre.set_gliding(False)

            def stepped(paint: Paint) -> bool:
                return paint.frame is not None and paint.frame.step == bench.player.target  # noqa: B023

            for _ in range(5):
                found.setdefault(f"One step: {learner}", []).append(
                    delay(paints, bench.player.forward, stepped)
                )
                come_to_rest(window)
            edits: dict[str, Callable[[], object]] = {
                "Placing a point": partial(
                    QTest.mouseClick, window.centre.canvas.viewport(), LEFT, pos=QPoint(200, 60)
                ),
                "Undo": bench.undo,
                "Selecting all": window.commands["select all"].trigger,
            }
            for name, act in edits.items():
                found.setdefault(name, []).append(delay(paints, act, lambda _: True))
                come_to_rest(window)
    return {name: float(np.median(times)) for name, times in found.items()}


def ten_times() -> Iterator[Row]:
    usual, large = costs(10_000), costs(100_000)
    for name, cost in large.items():
        yield Row(f"{name}, 100,000 points against 10,000", cost, usual[name], 10)
