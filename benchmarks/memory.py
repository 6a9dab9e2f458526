"""Memory over a long run and over many switches, and processor time at rest. Linux only."""

import gc
import multiprocessing
import os
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from algorithms.registry import ALGORITHMS
from benchmarks.report import Row
from benchmarks.stage import come_to_rest, opened, scene_for, wait_until
from mlgui.app.window import Window
from mlgui.document.scene import Scene


def _statistics() -> list[list[str]]:
    pids = [os.getpid(), *(child.pid for child in multiprocessing.active_children())]
    return [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]


def megabytes() -> float:
    """Resident in the window and its workers together."""
    gc.collect()
    return sum(int(fields[21]) for fields in _statistics()) * os.sysconf("SC_PAGE_SIZE") / 1e6


def processor_ms() -> float:
    ticks = sum(int(fields[11]) + int(fields[12]) for fields in _statistics())
    return 1000 * ticks / os.sysconf("SC_CLK_TCK")


def run_loop(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def switch(window: Window, times: int) -> None:
    for id in islice(cycle(ALGORITHMS), times):
        window.bench.set_algorithm(id)
        window.bench.player.forward()
        wait_until(lambda: window.settled)
        run_loop(0)  # in which Qt deletes what it was asked to


def a_long_run() -> Iterator[Row]:
    with opened(scene_for("perceptron", 2000, max_steps=1000), log=False) as (window, _):
        player, sizes = window.bench.player, []
        for step in (1000, 500_000, 1_000_000):
            player.seek(step)
            wait_until(lambda: window.settled)
            assert player.step >= step - 1
            sizes.append(megabytes())
            window.bench.set_parameter("max_steps", 10**6)
        yield Row(
            "Memory after a million steps, against a thousand", sizes[2], sizes[0], 300, "MB", True
        )
        yield Row(
            "Memory after a million steps, against half as many",
            sizes[2],
            sizes[1],
            None,
            "MB",
            True,
        )


def many_switches() -> Iterator[Row]:
    with opened(Scene.of_preset("moons", "svc"), log=False) as (window, _):
        switch(window, 6 * len(ALGORITHMS))
        before = megabytes()
        switch(window, 500)
        yield Row(
            "Memory after 500 more switches of algorithm", megabytes(), before, None, "MB", True
        )
        come_to_rest(window)
        before = processor_ms()
        run_loop(5000)
        yield Row("Processor time in 5 s while paused", processor_ms() - before, 0, 0, "ms", True)


def over_time() -> Iterator[Row]:
    yield from a_long_run()
    yield from many_switches()
