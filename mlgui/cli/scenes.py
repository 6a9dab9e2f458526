"""The scene that a command line describes, or names."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from algorithms.core.data import Task
from algorithms.core.errors import InputError
from algorithms.registry import ALGORITHMS, find, first_for
from mlgui.cli import options
from mlgui.code.files import algorithm_named
from mlgui.decks import is_deck
from mlgui.decks.deck import Deck
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.presets import find_preset
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.scenes import is_scene


def suggested(algorithm: str | None = None) -> Scene:
    """An algorithm, or else the first classifier, on the preset that it suggests."""
    algorithm = algorithm or first_for("classify")
    return Scene.of_preset(find(algorithm).preset, algorithm)


def described(args: Namespace, algorithm: str | None) -> SavedScene:
    """With no data named, the algorithm's suggested preset; with no algorithm, one that suits."""
    algorithm = algorithm and algorithm_named(algorithm)
    task: Task | None = find(algorithm).task if algorithm else None
    recipe, notes = None, tuple[str, ...]()
    chosen = (args.columns, args.label, args.target, args.sample, args.no_label, args.components)
    if args.file is None and not any(chosen):
        preset = find_preset(args.preset or find(algorithm or first_for("classify")).preset)
        recipe, task = preset.recipe(), task or preset.tasks[0]
        points = recipe.points()
    else:
        from mlgui.cli.reading import canvas_points

        points, task, notes = canvas_points(args, task)
    setup = Setup.of(points, algorithm or first_for(task), **options.settings(args))
    if recipe is not None:
        setup = replace(setup, held_out=preset.held_out)
    scene = Scene((Experiment(setup),), recipe)
    return SavedScene(scene, notes=notes)


def refuse_beside(args: Namespace, word: str, *unwanted: str) -> None:
    """The flags for data, --set and these, beside a scene or a deck."""
    for name in (*options.data_defaults(), "set", *unwanted):
        if getattr(args, name) not in (None, False, [], word):
            what = args.file if name == "file" else "--" + name.replace("_", "-")
            raise InputError(f"{word} holds its own points and settings. Leave out {what}.")


def named_scene(
    args: Namespace, word: str | None, *unwanted: str, waits: bool = False
) -> SavedScene | None:
    """The scene in the file `word`, if it is one. `unwanted` flags are refused beside it.

    Its code is refused without --trust-code, unless there is a window in which it `waits` for Run.
    """
    if word is None or word in ALGORITHMS or not is_scene(Path(word)):
        return None
    refuse_beside(args, word, *unwanted)

    from mlgui.scenes.reading import read_scene

    return _trusted(args, word, read_scene(Path(word)), waits)


def named_deck(
    args: Namespace, word: str | None, *unwanted: str, waits: bool = False
) -> tuple[Deck, bytes] | None:
    """The same for a deck, with the file's content."""
    if word is None or not is_deck(word):
        return None
    refuse_beside(args, word, *unwanted)

    from mlgui.decks.file import read_deck

    deck, content = read_deck(Path(word))
    return tuple(replace(p, saved=_trusted(args, word, p.saved, waits)) for p in deck), content


def _trusted(args: Namespace, word: str, saved: SavedScene, waits: bool) -> SavedScene:
    if getattr(args, "trust_code", False):
        return replace(saved, scene=saved.scene.allowing_code(True))
    if saved.scene.programs and not waits:
        raise InputError(
            f"{word} holds code ({saved.scene.programs[0]}), which would run with your own rights. "
            "Open it in the window to read it, and if you trust it add --trust-code."
        )
    return saved
