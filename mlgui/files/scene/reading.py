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
from algorithms.registry import create
from mlgui import __version__
from mlgui.document.experiment import HELD_OUT, Anchor, Experiment, Intervention, Setup, form_values
from mlgui.document.points import Points
from mlgui.document.presets import NOISE, SIZE, Recipe, find_preset
from mlgui.document.saved import Outlook, Saved
from mlgui.document.scene import Scene
from mlgui.files.reading import load
from mlgui.files.scene import FORMAT, MOST_STEPS, VERSION, digest, edits, states
from mlgui.files.scene.node import Damaged, Node
from mlgui.files.scene.text import checksum

REPLAYED = "The run was replayed from its points and settings, and may differ from the one saved."


def read_scene(path: Path) -> Saved:
    try:
        content = load(path)
    except InputError as error:
        raise InputError(f"{path.name or path}: {error}") from None
    return replace(scene_from_text(content, path.name), digest=digest(content))


def scene_from_text(content: bytes | str, name: str) -> Saved:
    try:
        root = Node(_parsed(content))
        if not isinstance(root.value, dict) or root.value.get("format") != FORMAT:
            raise InputError(
                f"{name} is not an mlgui scene. If it holds data, give it another ending, such "
                "as .json, and open it again."
            )
        if (version := root["version"].whole(1)) > VERSION:
            raise InputError(
                f"{name} was saved by a newer mlgui, in scene format {version}, and mlgui "
                f"{__version__} reads up to format {VERSION}. Update mlgui to open it."
            )
        root.shallow()
        try:
            return _saved(root)
        except Damaged as error:
            # A later mlgui may add an algorithm or a parameter without changing the format.
            if (writer := _release(root.get("saved_by").value)) <= _release(__version__):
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
    raise Damaged(f"it {fault}")


def _saved(root: Node) -> Saved:
    stages, runs = edits.decoded(root["points"]), root["runs"].items()
    if len(runs) not in (1, 2):
        root["runs"].refuse("should hold one run, or two to compare")
    experiments = [_experiment(run, stages) for run in runs]
    if len({experiment.setup.task for experiment in experiments}) > 1:
        root["runs"].refuse("should be two algorithms for the same task")
    intact = root.get("checksum").value == checksum(root["points"].value + root["runs"].value)
    notes = []
    if intact:
        for k, run in enumerate(runs):
            try:
                experiments[k] = experiments[k].anchored(_anchors(run.get("states", [])))
            except Damaged as error:
                notes = [f"A saved state cannot be used, as {error}. {REPLAYED}"]
    elif any(run.get("states").value for run in runs):
        notes = [f"The file has been changed since it was saved. {REPLAYED}"]
    scene = Scene(tuple(experiments), _recipe(root.get("recipe")) if intact else None)
    outlook = _outlook(root.get("view", {}), len(runs))
    return Saved(scene, root["step"].whole(0, MOST_STEPS), outlook, tuple(notes))


def _experiment(run: Node, stages: list[Points]) -> Experiment:
    first = _setup(run["setup"], stages)
    changes: list[Intervention] = []
    for node in run.get("interventions", []).items():
        at = node["at"].whole(changes[-1].at + 1 if changes else 0, MOST_STEPS)
        setup, choice = _setup(node["setup"], stages), node.get("choice")
        if (setup.task, setup.standardise) != (first.task, first.standardise):
            node["setup"].refuse("should keep the run's task and standardising")
        ids = None if choice.value is None else tuple(choice.wholes(0).tolist())
        changes.append(Intervention(at, setup, node["label"].text(), _init(node), ids))
    return Experiment(first, _init(run), tuple(changes))


def _setup(node: Node, stages: list[Points]) -> Setup:
    points = stages[node["points"].whole(0, len(stages) - 1)]
    algorithm, parameters = node["algorithm"].text(), node["parameters"].keys()
    held_out = node.get("held_out", 0).number()
    if not 0 <= held_out <= HELD_OUT.most / 100:
        node["held_out"].refuse(f"should be from 0 to {HELD_OUT.most / 100:g}")
    try:
        values = form_values(create(algorithm, **parameters))
    except InputError as error:
        node.refuse(f"cannot be used. {str(error).rstrip('.?')}")
    standardise = node.get("standardise", False).flag()
    return Setup(points, algorithm, values, held_out).standardised_as(standardise)


def _init(node: Node) -> dict[str, Any] | None:
    """The algorithm checks the values themselves, as it does whatever a user types."""
    return None if node.get("init").value is None else node["init"].keys()


def _anchors(node: Node) -> tuple[Anchor, ...]:
    anchors: list[Anchor] = []
    for item in node.items():
        step = item["step"].whole(anchors[-1].step + 1 if anchors else 0, MOST_STEPS)
        before = states.decoded(item["before"], State | None)
        anchors.append(Anchor(step, before, states.decoded(item["after"])))
    return tuple(anchors)


def _recipe(node: Node) -> Recipe | None:
    """The points are in the file, so they open even if their preset is no longer known."""
    with suppress(InputError):
        return Recipe(
            find_preset(node["preset"].text()).id,
            SIZE.clean("size", node["size"].value),
            NOISE.clean("noise", node["noise"].value),
            SEED.clean("seed", node["seed"].value),
        )
    return None


def _outlook(node: Node, runs: int) -> Outlook:
    return Outlook(
        box=None if node.get("box").value is None else _box(node["box"]),
        equal_scales=node.get("equal_scales", True).flag(),
        focus=node.get("focus", 0).whole(0, runs - 1),
        inside=node.get("inside", "").text(),
        speed=node.get("speed", 0).number(),
        keep_fitted=node.get("keep_fitted", False).flag(),
    )


def _box(node: Node) -> Box | None:
    """A view too wide or too fine to draw gives way to one that fits the points."""
    sides = node.numbers(finite=False).tolist()
    if len(sides) != 4:
        node.refuse("should be four numbers")
    for low, high in (sides[:2], sides[2:]):
        size = math.hypot(low, high)
        if not (size < 1e102 and high - low > max(1e-13 * size, 1e-201)):
            return None
    return Box(*sides)
