"""The median frame on digits, and of the learners whose runs are short."""

from collections.abc import Iterator

import numpy as np

from benchmarks.frames import FRAMES, TURNS, bare_frames, play
from benchmarks.report import Row, middle_turn
from benchmarks.stage import Paint, come_to_rest, opened, wait_until
from mlgui.app.window import Window
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.presets import Recipe
from mlgui.document.scene import Scene

OTHERS: dict[str, tuple[str, dict[str, object]]] = {
    "knn": ("moons", {}),
    "tree": ("moons", {}),
    "forest": ("moons", {}),
    "adaboost": ("moons", {}),
    "lasso": ("sine", {"degree": 5}),
    "gp-regression": ("sine", {}),
    "pca": ("moons", {}),
    "dbscan": ("moons", {}),
    "hierarchical": ("moons", {}),
}


def short_run(window: Window, paints: list[Paint]) -> list[float]:
    """Frames while playing a finished run, again and again, one step to a frame."""
    found: list[float] = []
    player = window.bench.player
    while len(found) < FRAMES:
        player.seek(0)
        wait_until(lambda: window.settled)
        found += play(window, paints, 100, player.head - 1, FRAMES)
    return found


def median_frame(name: str, scene: Scene) -> Row:
    with opened(scene) as (window, paints):
        points, medians = window.bench.points, []
        shown = Points.of(window.bench.view.on(window.bench.setup).xy, points.labels % 2)
        for _ in range(TURNS):
            ours = short_run(window, paints)
            come_to_rest(window)
            bare = bare_frames(shown, window.centre.canvas.size())
            medians.append([float(np.median(times)) for times in (ours, bare)])
    return Row(f"Median frame: {name}", *middle_turn(medians), 2)


def one_by_one() -> Iterator[Row]:
    yield median_frame("network, digits", Scene.of_preset("digits", "mlp"))
    yield median_frame("SVM, digits", Scene.of_preset("digits", "svc"))
    for id, (preset, parameters) in OTHERS.items():
        setup = Setup.of(Recipe(preset, 2000, 0.2).points(), id, **parameters)
        yield median_frame(f"{id}, 2,000 points", Scene((Experiment(setup),)))
