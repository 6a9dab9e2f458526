"""`mlgui.show`: a run as a player in a notebook cell.

Another process draws it, so the notebook's own never loads Qt or starts an event loop.
"""

import inspect
import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import column_names
from algorithms.core.data import Task, prepare
from algorithms.core.errors import InputError
from algorithms.core.step import as_init
from algorithms.programs.program import Program
from algorithms.registry import find, is_built_in
from mlgui.code.cells import source_of
from mlgui.code.files import algorithm_named
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points, check_size
from mlgui.document.scene import Scene
from mlgui.files import write_whole

ENDINGS = (".html", ".png", ".svg", ".pdf", ".gif")
HEIGHT = 620  # pixels of the cell's output


class Player:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._made = scene, _drawn(scene, ".html", ".png")

    def save(self, path: str | os.PathLike[str]) -> None:
        """The player as .html, the run as .gif, or its last step as .png, .svg or .pdf."""
        ending = Path(path).suffix.lower()
        if ending not in ENDINGS:
            raise InputError(f"Cannot tell a format from {path}. End it in {', '.join(ENDINGS)}.")
        if ending not in self._made:
            self._made |= _drawn(self._scene, ending)
        write_whole(Path(path), self._made[ending])

    def _repr_html_(self) -> str:
        """In a frame, which keeps its keys and styles apart from the notebook's."""
        return (
            f'<iframe srcdoc="{escape(self._made[".html"])}" title="mlgui player" '
            f'sandbox="allow-scripts" style="width: 100%; height: {HEIGHT}px; border: 0"></iframe>'
        )

    def _repr_png_(self) -> Any:
        """For viewers that run no scripts."""
        return self._made[".png"]

    def __repr__(self) -> str:
        title = find(self._scene.experiments[0].setup.algorithm).title
        return f"<mlgui player: {title}. Outside a notebook, use .save('run.html')>"


def show(
    algorithm: Any, X: Any, y: Any = None, /, *, init: Any = None, **parameters: Any
) -> Player:
    """Trains, and gives a player of the run.

    `algorithm` is one from `algorithms`, an id, a .py file, or a `train` function from a cell.
    """
    id, given = _identified(algorithm, y)
    data = prepare(find(id).task, X, y)
    names = [str(name) for name in column_names(X)]
    check_size(data.N, data.p + (data.task == "regress"))
    if data.task == "regress":
        target = [str(getattr(y, "name", None) or "")] * bool(names)
        points = Points.of(np.column_stack([data.X, data.t]), names=names + target)
    else:
        points = Points.of(data.X, data.labels, tuple(map(str, data.classes)) or None, names)
    setup = Setup.of(points, id, **{**given, **parameters})
    if (start := as_init(init)) is not None:
        scaling = {"scaling": start.scaling.fields()} if start.scaling else {}
        init = {**start.fields, **scaling}
        first = next(find(id)(**{**given, **parameters}).steps(X, y, init=init))  # or is refused
        setup = setup.standardised_as(first.model.scaling is not None)
    return Player(Scene((Experiment(setup, init),)))


def _identified(algorithm: Any, y: Any) -> tuple[str, Mapping[str, Any]]:
    if isinstance(algorithm, str | os.PathLike):
        return algorithm_named(os.fspath(algorithm)), {}
    if isinstance(algorithm, Algorithm) and is_built_in(algorithm):
        return algorithm.id, algorithm.given()
    if inspect.isfunction(algorithm):
        return Program(source_of(algorithm), task=_task_for(y)), {}
    raise InputError(
        "show takes an algorithm from algorithms.create, its id, a .py file or a train function, "
        f"not {type(algorithm).__name__}."
    )


def _task_for(y: Any) -> Task:
    """For a notebook that names none."""
    if y is None:
        return "cluster"
    targets = np.asarray(y)
    return "regress" if targets.dtype.kind == "f" and (targets % 1).any() else "classify"


def _drawn(scene: Scene, *endings: str) -> dict[str, Any]:
    here = os.pathsep.join(os.path.abspath(folder) for folder in sys.path)  # noqa: PTH100
    done = subprocess.run(
        [sys.executable, "-P", "-m", "mlgui.code.drawing"],
        input=pickle.dumps((scene, endings)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": here, "OPENBLAS_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if done.returncode:
        raise RuntimeError(f"mlgui could not draw the run:\n{done.stderr.decode(errors='replace')}")
    made: dict[str, Any] | str = pickle.loads(done.stdout)
    if isinstance(made, str):
        raise InputError(made)
    return made
