"""Runs a student's code beside the textbook's, and finds the first number that differs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError, unknown
from algorithms.core.wording import count, show
from algorithms.exercises import clusters, gaussians, kernels, linear, network
from algorithms.exercises.exercise import Case, Exercise, Fields, Probe
from algorithms.programs.fields import as_array, fitted, named_values
from algorithms.programs.learner import learner_of
from algorithms.programs.process import Ending, call
from algorithms.programs.program import Program
from algorithms.programs.source import CodeError, Source

EXERCISES = {
    "least-squares": linear.LEAST_SQUARES,
    "gaussian-bayes": gaussians.GAUSSIAN_BAYES,
    "fisher": gaussians.FISHER,
    "perceptron": linear.PERCEPTRON,
    "logistic": linear.LOGISTIC,
    "backpropagation": network.BACKPROPAGATION,
    "kernel": kernels.KERNEL,
    "smo": kernels.SMO,
    "kmeans": clusters.KMEANS,
    "em": clusters.EM,
}
TOLERANCE = 1e-5  # of the largest number in a field: room for rounding, or an ε against 0/0
MOST_STEPS = 1000  # on the way to a formula's answer
NO_KNOWN_SLIP = "Work this step on paper, from the one before, and compare it with your variables."


@dataclass(frozen=True)
class Difference:
    hint: str
    case: Case | None = None  # none for a file that cannot be run at all
    step: int | None = None  # none in a call of another function than train
    field: str | None = None
    expected: Any = None  # none for a step too many
    got: Any = None  # none for a step or a field that is missing
    index: tuple[int, ...] | None = None  # of the first number in the field that differs
    line: int = 0

    @property
    def finding(self) -> str:
        """Where it is, and the two numbers."""
        where = [f"Case “{self.case.name}”"] if self.case else []
        where += [f"step {self.step:,}"] if self.step else []
        numbers = f": {self.numbers}" if self.numbers else ""
        return f"{', '.join(where)}{numbers}." if where else ""

    @property
    def numbers(self) -> str:
        if self.index is None:
            return ""
        place = f"[{', '.join(map(str, self.index))}]" if self.index else ""
        yours, right = (show(np.asarray(v)[self.index], 6) for v in (self.got, self.expected))
        return f"{self.field}{place} is {yours.replace('undefined', 'NaN')}, but should be {right}"


def find_exercise(name: str) -> Exercise:
    if name not in EXERCISES:
        raise unknown("exercise", name, EXERCISES)
    return EXERCISES[name]


def check(source: Source, name: str) -> Difference | None:
    """None if the code passes."""
    exercise = find_exercise(name)
    try:
        program = Program(source, task=exercise.task)
    except CodeError as error:
        return Difference(str(error), line=error.line)
    if program.outline.task != exercise.task:
        return Difference(f'This exercise needs task = "{exercise.task}".')
    wanted = exercise.cases[0].parameters
    if missing := [name for name in wanted if name not in program.outline.parameters]:
        example = f"{missing[0]}={wanted[missing[0]]}"
        return Difference(f"train needs an argument {missing[0]} with a default, as in {example}.")
    with np.errstate(all="ignore"):
        return next(filter(None, (_on(case, program, exercise) for case in exercise.cases)), None)


def _on(case: Case, program: Program, exercise: Exercise) -> Difference | None:
    data = case.data(exercise.task)
    found = _in_steps(program, exercise, case)
    probe = exercise.probe(data, **case.parameters) if exercise.probe else None
    if probe and probe.function in program.outline.names and (found is None or found.numbers):
        wrong = _in_call(program.source, probe)
        if found is None:
            found = wrong
        elif wrong is None:
            verdict = f"Your {probe.function} agrees with {probe.authority}, so look in train."
            found = replace(found, hint=f"{found.hint} {verdict}")
        elif wrong.numbers:
            found = replace(found, hint=f"{found.hint} By {probe.authority}, {wrong.numbers}.")
    return found and replace(found, case=case)


def _in_call(source: Source, probe: Probe) -> Difference | None:
    try:
        value = call(source, probe.function, probe.arguments)
    except CodeError as error:
        return Difference(str(error), line=error.line)
    values = [value] if len(probe.expected) == 1 else value
    if not isinstance(values, list) or len(values) != len(probe.expected):
        return Difference(f"{probe.function} should return {' and '.join(probe.expected)}.")
    found = _between(probe.expected, dict(zip(probe.expected, map(as_array, values), strict=True)))
    verdict = (
        f"Your {probe.function} disagrees with {probe.authority}, though these steps are right."
    )
    return found and replace(found, hint=found.hint or verdict)


class Attempt(NamedTuple):
    """The student's steps on one case."""

    steps: list[Fields]  # of a formula, only the last
    lines: list[int]  # that yielded, for every step
    ending: Ending | None  # none if it goes on for longer than there is any need to look


def _attempt(program: Program, exercise: Exercise, case: Case, wanted: int) -> Attempt:
    recording = learner_of(program)(**case.parameters).record(
        case.data(exercise.task), checked=False
    )
    most = MOST_STEPS if exercise.only_last else wanted + 2
    steps, lines, ending = [], [], None
    for number in range(1, most + 1):
        if not recording.has(number):
            ending = recording.ending
            break
        record = recording[number]
        try:
            steps.append(named_values(record))
        except InputError as error:
            ending = Ending("failed", program.source.at(record.line, str(error)), record.line)
            break
        lines.append(record.line)
    return Attempt(steps[-1:] if exercise.only_last else steps, lines, ending)


def _in_steps(program: Program, exercise: Exercise, case: Case) -> Difference | None:
    right = list(exercise.steps(case.data(exercise.task), "", **case.parameters))
    steps, lines, ending = _attempt(program, exercise, case, len(right))
    skipped, one_more = len(lines) - len(steps), len(steps) == len(right) + 1
    if exercise.may_repeat_last and one_more and not _between(right[-1], steps[-1]):
        steps.pop()
    agreed = _agreement(right, steps, exercise)
    if ending and ending.problem and (agreed >= len(steps) or exercise.only_last):
        return Difference(ending.problem, step=len(lines) + 1, line=ending.line)
    if agreed > len(right):
        return None if ending else Difference("train never ends. Yield the answer once.")
    found = _at(agreed, right, steps, exercise)
    hint = _slip(program, exercise, case, steps, agreed) or _timing(agreed, right, steps, exercise)
    if found.numbers and np.isnan(found.got).any():
        found = replace(found, hint="Look for 0/0, or the mean of no points.")
    number = skipped + agreed + 1
    line = lines[number - 1] if number <= len(lines) else 0
    return replace(found, step=number, line=line, hint=hint or found.hint or NO_KNOWN_SLIP)


def _agreement(right: list[Fields], steps: list[Fields], exercise: Exercise) -> int:
    """How many steps agree from the start. Ending together counts as one more."""
    for k, (expected, got) in enumerate(zip(right, steps, strict=False)):
        if _between(expected, got, exercise):
            return k
    return min(len(right), len(steps)) + (len(right) == len(steps))


def _at(k: int, right: list[Fields], steps: list[Fields], exercise: Exercise) -> Difference:
    name = next(iter(right[0]))
    if k >= len(steps):
        hint = f"train ends after {count(k, 'step')}, but should take {len(right):,}."
        return Difference(hint, field=name, expected=right[k][name])
    if k >= len(right):
        hint = f"train should have ended after {count(k, 'step')}, but goes on."
        return Difference(hint, field=name, got=steps[k].get(name))
    found = _between(right[k], steps[k], exercise)
    assert found is not None
    return found


def _slip(
    program: Program, exercise: Exercise, case: Case, steps: list[Fields], agreed: int
) -> str:
    """The slip that gives the student's own numbers, past the difference and for longest."""

    def likeliest(slips: list[str], case: Case, steps: list[Fields], least: int) -> list[str]:
        reach = {}
        for slip in slips:
            theirs: list[Fields] = []
            made = exercise.steps(case.data(exercise.task), slip, **case.parameters)
            with suppress(np.linalg.LinAlgError):  # a slip may well wreck a covariance
                theirs.extend(islice(made, len(steps) + 1))
            reach[slip] = _agreement(theirs, steps, exercise)
        return [slip for slip in slips if reach[slip] == max(least, *reach.values())]

    slips = likeliest(list(exercise.slips), case, steps, agreed + 1)
    # Two slips can look alike on one case, as halving and a mean of two do.
    for other in exercise.cases:
        if len(slips) > 1 and other is not case:
            slips = likeliest(slips, other, _attempt(program, exercise, other, 10).steps, 0)
    return exercise.slips[slips[0]] if slips else ""


def _timing(k: int, right: list[Fields], steps: list[Fields], exercise: Exercise) -> str:
    """Right numbers, yielded at the wrong moment."""
    if k >= min(len(right), len(steps)) or exercise.only_last:
        return ""
    if k and not _between(right[k - 1], steps[k]):
        return "This step repeats the one before. Yield only after an update."
    if not k and len(steps) > 1 and not _between(right[0], steps[1]):
        return "The first yield comes before the first update. Yield after each update."
    if any(not _between(later, steps[k]) for later in right[k + 1 :]):
        return "These are the numbers of a later step. Yield after every update, inside the loop."
    return ""


def _between(expected: Fields, got: Fields, exercise: Exercise | None = None) -> Difference | None:
    """Other fields than those expected are the student's own business."""
    right: dict[str, Floats] = {}
    yours: dict[str, Floats] = {}
    for name, wanted, given in _parts(expected, got):
        right[name] = np.asarray(wanted, dtype=float)
        try:
            if given is None:
                raise InputError(f"There is no {name}. The step should hold {', '.join(expected)}.")
            yours[name] = fitted(name, given, right[name].shape, "the shape in the statement")
        except InputError as error:
            return Difference(str(error), field=name, expected=wanted, got=given)
    if exercise is not None:
        right, yours = exercise.canonical(right), exercise.canonical(yours)
    for name, wanted in right.items():
        room = TOLERANCE * np.abs(wanted[np.isfinite(wanted)]).max(initial=0) + 1e-8
        close = np.isclose(yours[name], wanted, rtol=0, atol=room, equal_nan=True)
        if not close.all():
            index = tuple(map(int, np.unravel_index(np.argmin(close), wanted.shape)))
            return Difference("", field=name, expected=wanted, got=yours[name], index=index)
    return None


def _parts(expected: Fields, got: Fields) -> Iterator[tuple[str, Any, Any]]:
    """A network's layers are compared one by one."""
    for name, wanted in expected.items():
        given: Any = got.get(name)
        if not isinstance(wanted, tuple):
            yield name, wanted, given
            continue
        layers = list(given) if isinstance(given, tuple) or np.ndim(given) else []
        for k, layer in enumerate(wanted):
            yield f"{name}[{k}]", layer, layers[k] if k < len(layers) else None
