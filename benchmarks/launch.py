"""From starting Python to a painted window that takes clicks."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from benchmarks.report import Row

# Each prints a line when its plot has first been painted and the event loop is free again.
ON_PAINT = """
import os, sys
from PySide6.QtCore import QTimer
import pyqtgraph as pg
paint = pg.GraphicsView.paintEvent
def first(self, event):
    paint(self, event)
    QTimer.singleShot(0, lambda: (print(flush=True), os._exit(0)))
pg.GraphicsView.paintEvent = first
"""
EMPTY = (
    ON_PAINT + "app = pg.mkQApp(); w = pg.PlotWidget(); w.resize(1440, 900); w.show(); app.exec()"
)
OURS = ON_PAINT + "from mlgui.cli.main import main; main([])"


def launch(script: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began, environment = perf_counter(), os.environ | {"XDG_CONFIG_HOME": folder}
        with subprocess.Popen(
            [sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment
        ) as app:
            assert app.stdout is not None and app.stdout.readline()
            took = perf_counter() - began
            app.stdout.read()  # until its workers have gone too
    return 1000 * took


def to_a_usable_window() -> Iterator[Row]:
    ours, empty = np.median([(launch(OURS), launch(EMPTY)) for _ in range(7)], axis=0)
    yield Row("Launch to a usable window", ours, empty, 1.5)
