"""From starting Python to a painted window that takes clicks."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from benchmarks.report import Row, middle_turn

TURNS = 25  # one turn can be out by a quarter

# Each script prints a line when its plot has first been painted and the event loop is free again.
WATCH = """
import os
def report():
    print(flush=True)
    os._exit(0)
def watch_for_paint():
    import pyqtgraph as pg
    paint = pg.GraphicsView.paintEvent
    pg.GraphicsView.paintEvent = lambda *a: (paint(*a), pg.QtCore.QTimer.singleShot(0, report))[0]
def watch_for_rest():
    from PySide6.QtWidgets import QApplication
    from mlgui.app.launch import Window, settle
    settle(next(w for w in QApplication.topLevelWidgets() if isinstance(w, Window)))
    report()
"""
EMPTY = """
import pyqtgraph as pg
watch_for_paint()
app, plot = pg.mkQApp(), pg.PlotWidget()
plot.resize(1440, 900)
plot.show()
app.exec()
"""
# The watch begins once the window is built, so that the app loads things in its own order.
OURS = """
from mlgui.cli.main import main
from mlgui import startup
import contextlib
usual = startup.starting_up
@contextlib.contextmanager
def watched():
    with usual():
        yield
    {watch}()
startup.starting_up = watched
main([])
"""


def launch(script: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began, environment = perf_counter(), os.environ | {"XDG_CONFIG_HOME": folder}
        with subprocess.Popen(
            [sys.executable, "-c", WATCH + script], stdout=subprocess.PIPE, env=environment
        ) as app:
            assert app.stdout is not None and app.stdout.readline()
            took = perf_counter() - began
            app.stdout.read()  # until its workers have gone too
    return 1000 * took


def to_a_usable_window() -> Iterator[Row]:
    scripts = EMPTY, OURS.format(watch="watch_for_paint"), OURS.format(watch="watch_for_rest")
    times = np.array([list(map(launch, scripts)) for _ in range(TURNS)])
    yield Row("Launch to a usable window", *middle_turn(times[:, [1, 0]]), 1.7)
    yield Row("Launch to the first step, typeset", *middle_turn(times[:, [2, 0]]), None)
