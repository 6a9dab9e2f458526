"""Checking an exercise from the window: in a process of its own, and then on the canvas."""

from collections.abc import Iterator

import numpy as np

from algorithms.exercises.checking import Difference, check, find_exercise
from algorithms.exercises.exercise import Case
from algorithms.programs.program import Program
from algorithms.programs.source import Source
from mlgui.document.exercises import exercises
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.scene import Scene
from mlgui.engine.worker import Service

SOLUTION = "The solution"


class Checker(Service):
    def answer(
        self, message: tuple[Source, str]
    ) -> Iterator[tuple[Source, str, Difference | None]]:
        yield *message, check(*message)


def passed(exercise: str) -> str:
    return f"It agrees with the textbook on all {len(find_exercise(exercise).cases)} cases."


def case_scene(source: Source, exercise: str, case: Case, step: int) -> Scene:
    """The student's run beside the solution's, on the case's points."""
    task, table = find_exercise(exercise).task, np.array(case.rows, dtype=float)
    labelled = task == "classify"
    points = Points.of(table[:, :-1], table[:, -1].astype(int)) if labelled else Points.of(table)
    programs = Program(source, task=task), Program(Source(SOLUTION, exercises()[exercise].solution))
    # A slip often trains for ever, which would squeeze the steps that matter off the curve.
    right = list(find_exercise(exercise).steps(case.data(task), "", **case.parameters))
    limit = {"max_steps": 2 * max(len(right), step, 20)}
    values = [
        case.parameters if "max_steps" in id.outline.defaults else {**limit, **case.parameters}
        for id in programs
    ]
    setups = (Setup.of(points, id, **own) for id, own in zip(programs, values, strict=True))
    return Scene(tuple(map(Experiment, setups)))
