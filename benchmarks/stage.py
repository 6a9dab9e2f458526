"""The real window with its real worker, and a log of when its canvas was painted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from mlgui.app.window import Window
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.presets import Recipe
from mlgui.document.scene import Scene
from mlgui.engine.messages import Frame
from mlgui.qt import application

# Name -> algorithm, preset, noise, and parameters that make the run long enough to measure.
LEARNERS: dict[str, tuple[str, str, float, dict[str, Any]]] = {
    "perceptron": ("perceptron", "overlapping", 0.3, {"patience": 10**9, "max_steps": 10**6}),
    "network": ("mlp", "moons", 0.2, {"epochs": 10**5, "tol": 0}),
    "EM": ("gmm", "overlapping", 0.3, {"k": 3, "tol": 0, "max_steps": 10**5}),
    "RBF SVM": ("svc", "moons", 0.3, {"kernel": "rbf", "C": 10}),
}


def scene_for(learner: str, size: int, **changes: Any) -> Scene:
    algorithm, preset, noise, parameters = LEARNERS[learner]
    recipe = Recipe(preset, size, noise)
    setup = Setup.of(recipe.points(), algorithm, **(parameters | changes))
    return Scene((Experiment(setup),), recipe)


@dataclass(frozen=True)
class Paint:
    at: float
    frame: Frame | None
    setup: Setup


def wait_until(done: Callable[[], bool], seconds: float = 300) -> None:
    """Sleeps between events, as the app does, so that the worker has the other core."""
    deadline, heartbeat = perf_counter() + seconds, QTimer(interval=50)
    heartbeat.start()
    while not done():
        if perf_counter() > deadline:
            raise TimeoutError("the window did not get there")
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def pause(seconds: float) -> None:
    end = perf_counter() + seconds
    wait_until(lambda: perf_counter() > end)


def come_to_rest(window: Window) -> None:
    """Until the worker has also finished looking ahead."""
    head = -1
    while head != window.bench.player.head or not window.settled:
        head = window.bench.player.head
        pause(0.4)


@contextmanager
def opened(scene: Scene, log: bool = True) -> Iterator[tuple[Window, list[Paint]]]:
    """The log keeps every frame alive, so it must be off where memory is measured."""
    application()
    window, paints = Window(scene), []
    canvas = window.centre.canvas
    draw = canvas.draw

    def logged(plot: PlotPainter) -> None:
        draw(plot)
        paints.append(Paint(perf_counter(), canvas.client.frame, canvas.setup))

    if log:
        canvas.draw = logged  # type: ignore[method-assign]
    window.show()
    try:
        come_to_rest(window)
        yield window, paints
    finally:
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
