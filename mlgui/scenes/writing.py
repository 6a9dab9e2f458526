"""Writes a scene."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from algorithms.core.errors import InputError
from algorithms.programs.program import Program
from mlgui import __version__
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.saved import SavedScene
from mlgui.files import MOST_BYTES, write_whole
from mlgui.scenes import FORMAT, MOST_NUMBERS_IN_ALL, VERSION, edits, states
from mlgui.scenes.text import checksum, laid_out, plain


def write_scene(path: Path, saved: SavedScene) -> None:
    write_whole(path, scene_text(saved))


def scene_text(saved: SavedScene) -> str:
    """Never gives what could not be opened again: too large a scene goes without its states."""
    for with_states in (True, False):
        text = "".join(laid_out(_content(saved, with_states))) + "\n"
        if len(text) <= MOST_BYTES:
            return text
    raise _too_large()


def _content(saved: SavedScene, with_states: bool) -> dict[str, Any]:
    places: dict[Points, int] = {}
    runs = [_run(experiment, places, with_states) for experiment in saved.scene.experiments]
    if sum(points.numbers_held for points in places) > MOST_NUMBERS_IN_ALL:
        raise _too_large()
    points, recipe = list(edits.encoded(places)), saved.scene.recipe
    return {
        "format": FORMAT,
        "version": VERSION,
        "saved_by": __version__,
        "checksum": checksum(points + runs),
        "step": int(saved.step),
        "view": plain(asdict(saved.view_state)),
        "recipe": recipe and plain(asdict(recipe)),
        "points": points,
        "runs": runs,
    } | ({"draft": saved.draft._asdict()} if saved.draft else {})


def _run(experiment: Experiment, places: dict[Points, int], with_states: bool) -> dict[str, Any]:
    return {
        "setup": _setup(experiment.setup, places),
        "init": plain(experiment.init),
        "interventions": [
            {
                "at": int(change.at),
                "label": change.label,
                "setup": _setup(change.setup, places),
                "init": plain(change.init),
                "choice": plain(change.choice),
            }
            for change in experiment.interventions
        ],
        "states": [
            {
                "step": int(saved_step.step),
                "before": states.encoded(saved_step.before),
                "after": states.encoded(saved_step.after),
            }
            for saved_step in (experiment.saved_steps if with_states else ())
            if states.storable(saved_step.after)
        ],
    }


def _setup(setup: Setup, places: dict[Points, int]) -> dict[str, Any]:
    id = setup.algorithm
    code = {"code": id.source.text, "task": setup.task} if isinstance(id, Program) else {}
    return {
        "algorithm": str(id),
        **code,
        "parameters": plain(setup.parameters),
        "points": places.setdefault(setup.points, len(places)),
        "held_out": float(setup.held_out),
        "standardise": bool(setup.standardise),
    }


def _too_large() -> InputError:
    return InputError(
        "This scene has too many edits of too many points to be saved. Choose Run ▸ Restart "
        "without interventions, which keeps the latest points, and save again."
    )
