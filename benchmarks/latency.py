"""From a gesture to its result on screen, counted in frames of a 60 Hz display."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from benchmarks.report import Row
from benchmarks.stage import Paint, come_to_rest, opened, pause, scene_for, wait_until
from mlgui.document.axes import Axis
from mlgui.document.exercises import find_exercise
from mlgui.document.experiment import END
from mlgui.document.scene import Scene
from mlgui.session.player import FLAT_OUT

FRAME = 1000 / 60
LEFT = Qt.MouseButton.LeftButton


def delay(paints: list[Paint], act: Callable[[], object], shows: Callable[[Paint], bool]) -> float:
    paints.clear()
    began = perf_counter()
    act()
    wait_until(lambda: any(map(shows, paints)))
    return 1000 * (next(filter(shows, paints)).at - began)


def click_during_training() -> Row:
    with opened(scene_for("network", 2000)) as (window, paints):
        window.bench.player.set_speed(FLAT_OUT)
        window.bench.player.play()
        viewport, times = window.centre.canvas.viewport(), []
        for k in range(30):
            pause(0.1)
            click = partial(QTest.mouseClick, viewport, LEFT, pos=QPoint(100 + 10 * k, 60))
            times.append(delay(paints, click, lambda p: len(p.setup.points) == 2001 + k))  # noqa: B023
    return Row("Click to the new point, during training", float(np.median(times)), FRAME, 2)


def drag_with_keep_fitted() -> Row:
    with opened(scene_for("RBF SVM", 200, C=1)) as (window, paints):
        window.bench.set_keep_fitted(True)
        come_to_rest(window)
        canvas, client = window.centre.canvas, window.bench.client
        start = canvas.pixel_of(window.bench.points.values[0]).toPoint()

        def refitted(paint: Paint) -> bool:
            frame = paint.frame
            return bool(
                frame and frame.progress.serial == client.serial and frame.status != "running"
            )

        QTest.mousePress(canvas.viewport(), LEFT, pos=start)
        moves = [
            partial(QTest.mouseMove, canvas.viewport(), start + QPoint(10 + 2 * k, k))
            for k in range(40)
        ]
        times = [delay(paints, move, refitted) for move in moves]
        QTest.mouseRelease(canvas.viewport(), LEFT, pos=start)
    return Row(
        "Drag to the refitted boundary: RBF SVM, 200 points", float(np.median(times)), FRAME, 3
    )


def scrub_a_long_run() -> Row:
    with opened(scene_for("perceptron", 2000, max_steps=100_000)) as (window, paints):
        player = window.bench.player
        player.seek(END)
        come_to_rest(window)
        timeline = window.centre.transport.timeline

        def there(paint: Paint) -> bool:
            return paint.frame is not None and paint.frame.step == timeline.value()

        QTest.mousePress(timeline, LEFT, pos=QPoint(10, 15))
        places = np.random.default_rng(0).permutation(np.arange(12, timeline.width() - 12))[:40]
        times = [
            delay(paints, partial(QTest.mouseMove, timeline, QPoint(x, 15)), there)
            for x in places.tolist()
        ]
        QTest.mouseRelease(timeline, LEFT)
    return Row("Scrub to any of 100,000 steps, the slowest of 40", max(times), FRAME, 6)


def change_the_axes() -> Row:
    with opened(Scene.of_preset("digits", "svc")) as (window, paints):
        bench, times = window.bench, []
        bench.player.seek(END)

        def turned(paint: Paint) -> bool:
            return paint.frame is not None and paint.frame.request.plane == bench.view.plane

        pairs: list[tuple[Axis, Axis]] = [(20, 43), ("pc1", "pc2"), ("fisher1", "fisher2")]
        for axes in pairs * 3:
            come_to_rest(window)
            times.append(delay(paints, partial(bench.set_axes, axes), turned))
    return Row("Changing the axes: SVM, digits", float(np.median(times)), FRAME, 6)


def save_a_students_file() -> Row:
    exercise, times = find_exercise("perceptron"), []
    scene = Scene.of_preset("separable", "perceptron")
    with TemporaryDirectory() as folder, opened(scene) as (window, paints):
        path, text = Path(folder, "mine.py"), exercise.file(exercise.solution)
        path.write_text(text, "utf-8")
        window.files.open(path)

        def stepped(before: int, paint: Paint) -> bool:
            return bool(paint.frame and paint.frame.progress.serial > before and paint.frame.step)

        for k in range(7):
            come_to_rest(window)
            save = partial(path.write_text, f"{text}# {k}\n", "utf-8")
            times.append(delay(paints, save, partial(stepped, window.bench.client.serial)))
    return Row("Saving a student's file, to its first new step", float(np.median(times)), FRAME, 60)


def reactions() -> Iterator[Row]:
    yield click_during_training()
    yield drag_with_keep_fitted()
    yield scrub_a_long_run()
    yield change_the_axes()
    yield save_a_students_file()
