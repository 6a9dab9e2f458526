"""Reads a scene, trusting nothing in it."""

import json
import math
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from algorithms.core.errors import InputError
from algorithms.core.marks import Box
from algorithms.core.parameters import SEED
from algorithms.core.state import State
from algorithms.programs.program import Program
from algorithms.programs.source import Source
from mlgui import __version__
from mlgui.document.experiment import Experiment, Intervention, SavedStep, Setup
from mlgui.document.judging import TITLES, Judging
from mlgui.document.points import Points
from mlgui.document.presets import NOISE, SIZE, Recipe, find_preset
from mlgui.document.saved import Draft, SavedScene, ViewState
from mlgui.document.scene import Scene
from mlgui.files import MOST_NESTING, load
from mlgui.scenes import FORMAT, VERSION, digest, edits, schema, states, version_1
from mlgui.scenes.text import checksum
from mlgui.schema import Damaged, checked

REPLAYED = "The run was replayed from its points and settings, and may differ from the one saved."


def read_scene(path: Path) -> SavedScene:
    try:
        content = load(path)
    except InputError as error:
        raise InputError(f"{path.name or path}: {error}") from None
    return replace(scene_from_text(content, path.name), digest=digest(content))


def scene_from_text(content: bytes | str, name: str) -> SavedScene:
    try:
        root = _parsed(content)
        if not isinstance(root, dict) or root.get("format") != FORMAT:
            raise InputError(
                f"{name} is not an mlgui scene. If it holds data, give it another ending, such "
                "as .json, and open it again."
            )
        header = checked(root, schema.Header)
        if (version := header.version) > VERSION:
            raise InputError(
                f"{name} was saved by a newer mlgui, in scene format {version}, and mlgui "
                f"{__version__} reads up to format {VERSION}. Update mlgui to open it."
            )
        _check_nesting(root)
        try:
            return _saved(root, version)
        except Damaged as error:
            # A later mlgui may add an algorithm or a parameter without changing the format.
            if (writer := _release(header.saved_by)) <= _release(__version__):
                raise
            raise InputError(
                f"{name} was saved by a newer mlgui, {'.'.join(map(str, writer))}. Update mlgui "
                f"to open it. In mlgui {__version__}, {error}."
            ) from None
    except Damaged as error:
        raise InputError(
            f"{name} is damaged: {error}. It has been left as it is; try another copy of it."
        ) from None


def _release(version: object) -> tuple[int, ...]:
    found = isinstance(version, str) and re.match(r"(\d{1,6})\.(\d{1,6})\.(\d{1,6})", version)
    return tuple(map(int, found.groups())) if found else ()


def _parsed(content: bytes | str) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        fault = f"is cut short or garbled at line {error.lineno:,}" if content else "is empty"
    except RecursionError:
        fault = "is nested too deeply"
    except ValueError:
        fault = "is not JSON text"
    raise Damaged("", fault)


def _check_nesting(root: dict[str, Any]) -> None:
    level: list[Any] = [root]
    for _ in range(MOST_NESTING):
        groups = (x.values() if isinstance(x, dict) else x for x in level)
        level = [x for group in groups for x in group if isinstance(x, dict | list)]
    if level:
        raise Damaged("", f"is nested more than {MOST_NESTING} deep")


def _saved(root: dict[str, Any], version: int) -> SavedScene:
    stored = checked(version_1.with_tables(root) if version == 1 else root, schema.Scene)
    point_sets = edits.decoded(stored.points)
    experiments = [_experiment(run, point_sets, f"runs[{k}]") for k, run in enumerate(stored.runs)]
    if len({experiment.setup.task == "regress" for experiment in experiments}) > 1:
        raise Damaged("runs", "must both be for regression, or neither")
    if len({experiment.setup.points.layout for experiment in experiments}) > 1:
        raise Damaged("runs", "must both use the same columns")
    intact = stored.checksum == checksum(root["points"] + root["runs"])
    notes = []
    if intact:
        for k, run in enumerate(stored.runs):
            try:
                saved_steps = _saved_steps(run.states, version, f"runs[{k}].states")
                experiments[k] = experiments[k].with_saved_steps(saved_steps)
            except Damaged as error:
                notes = [f"A saved state cannot be used, as {error}. {REPLAYED}"]
    elif any(run.states for run in stored.runs):
        notes = [f"The file has been changed since it was saved. {REPLAYED}"]
    scene = Scene(tuple(experiments), _recipe(stored.recipe) if intact else None)
    draft = Draft(stored.draft.name, stored.draft.text) if stored.draft else None
    view = _view_state(stored.view, len(experiments))
    return SavedScene(scene, stored.step, view, tuple(notes), draft=draft)


def _experiment(run: schema.Run, point_sets: list[Points], place: str) -> Experiment:
    first = _setup(run.setup, point_sets, f"{place}.setup")
    changes: list[Intervention] = []
    for k, change in enumerate(run.interventions):
        here = f"{place}.interventions[{k}]"
        if changes and change.at <= changes[-1].at:
            raise Damaged(f"{here}.at", "must be later than the one before")
        setup = _setup(change.setup, point_sets, f"{here}.setup")
        if (setup.task, setup.standardise) != (first.task, first.standardise):
            raise Damaged(f"{here}.setup", "must keep the run's task and standardising")
        if setup.points.layout != first.points.layout:
            raise Damaged(f"{here}.setup", "must keep the run's columns")
        changes.append(Intervention(change.at, setup, change.label, change.init, change.choice))
    return Experiment(first, run.init, tuple(changes))


def _setup(stored: schema.Setup, point_sets: list[Points], place: str) -> Setup:
    if stored.points >= len(point_sets):
        raise Damaged(f"{place}.points", f"must be below {len(point_sets):,}")
    setup = Setup(point_sets[stored.points], stored.algorithm, {}, stored.held_out)
    try:
        if stored.code is not None:
            source = Source(stored.algorithm, stored.code)
            setup = replace(setup, algorithm=Program(source, allowed=False, task=stored.task))
        setup = setup.with_parameters(stored.parameters)
    except InputError as error:
        raise Damaged(place, f"cannot be used. {str(error).rstrip('.?')}") from None
    return setup.standardised_as(stored.standardise)


def _saved_steps(stored: Any, version: int, place: str) -> tuple[SavedStep, ...]:
    saved_steps: list[SavedStep] = []
    for k, item in enumerate(checked(stored, list[schema.SavedStep], place)):
        here, before, after = f"{place}[{k}]", item.before, item.after
        if saved_steps and item.step <= saved_steps[-1].step:
            raise Damaged(f"{here}.step", "must be later than the one before")
        if version == 1:
            before, after = version_1.converted(before), version_1.converted(after)
        earlier = states.decoded(before, State | None, f"{here}.before")
        saved_steps.append(
            SavedStep(item.step, earlier, states.decoded(after, State, f"{here}.after"))
        )
    return tuple(saved_steps)


def _recipe(stored: Any) -> Recipe | None:
    """The points are in the file, so they open even if their preset is no longer known."""
    with suppress(InputError):
        recipe = checked(stored, schema.Recipe)
        return Recipe(
            find_preset(recipe.preset).id,
            SIZE.clean("size", recipe.size),
            NOISE.clean("noise", recipe.noise),
            SEED.clean("seed", recipe.seed),
        )
    return None


def _view_state(view: schema.View, runs: int) -> ViewState:
    if view.focus >= runs:
        raise Damaged("view.focus", f"must be below {runs}")
    own = view.judging
    box = view.box and _drawable(Box(*map(float, view.box)))
    return ViewState(
        box,
        view.equal_scales,
        view.focus,
        view.inside,
        float(view.speed),
        view.keep_fitted,
        view.axes if len(view.axes) == 2 else (),
        Judging(own.view, own.positive, own.threshold) if own and own.view in TITLES else None,
    )


def _drawable(box: Box) -> Box | None:
    """A view too wide or too fine to draw gives way to one that fits the points."""
    for low, high in (box[:2], box[2:]):
        size = math.hypot(low, high)
        if not (size < 1e102 and high - low > max(1e-13 * size, 1e-201)):
            return None
    return box
