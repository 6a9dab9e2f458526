"""The scene that a command line describes."""

from argparse import Namespace
from dataclasses import replace

from algorithms.core.data import Task
from algorithms.registry import find, first_for
from mlgui.cli import options
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.presets import find_preset
from mlgui.document.scene import Scene


def scene_from(args: Namespace, algorithm: str | None) -> Scene:
    """With no data named, the algorithm's suggested preset; with no algorithm, one that suits."""
    task: Task | None = find(algorithm).task if algorithm else None
    recipe = None
    if args.file is None:
        preset = find_preset(args.preset or find(algorithm or first_for("classify")).preset)
        recipe, task = preset.recipe(), task or preset.tasks[0]
        points = recipe.points()
    else:
        points = options.canvas_points(args, task)
        if task is None:
            task = "classify" if points.labels.any() else "cluster"
    setup = Setup.of(points, algorithm or first_for(task), **options.settings(args))
    return Scene((Experiment(replace(setup, standardise=args.standardize)),), recipe)
