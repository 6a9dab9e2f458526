"""Right answers pass however they are written, and wrong ones are told where and why."""

import numpy as np
import pytest

from algorithms.exercises.checking import EXERCISES, check
from algorithms.exercises.exercise import finite_differences
from algorithms.programs.source import Source
from mlgui.course.topics import TOPICS
from mlgui.document.exercises import exercise_in, exercises
from mlgui.document.scene import Scene
from mlgui.engine.trace import Trace
from tests.support.answers import RIGHT, WRONG
from tests.support.programs import program

pytestmark = pytest.mark.usefixtures("host_here")
each_exercise = pytest.mark.parametrize("id", EXERCISES)


def checked(text, id):
    return check(Source("mine.py", text), id)


def test_every_exercise_has_its_words_and_its_place_in_the_course():
    assert exercises().keys() == EXERCISES.keys()
    for id, exercise in exercises().items():
        assert exercise.topic in TOPICS and exercise.hints and len(WRONG[id]) >= 3
        assert exercise_in(exercise.file(exercise.starter)) == id


@each_exercise
def test_two_right_answers_pass_and_the_solution_learns_its_preset(id):
    exercise = exercises()[id]
    assert checked("import numpy as np" + RIGHT[id], id) is None
    assert checked(exercise.solution, id) is None
    trace = Trace(Scene.of_preset(exercise.preset, program(exercise.solution)).experiments[0])
    trace.extend(300)
    last = trace.at(trace.head)[2]
    assert last.status in ("converged", "running") and last.index
    assert last.metrics.get("accuracy", 1) > 0.75 and last.metrics.get("rmse", 0) < 0.6


@each_exercise
def test_the_starter_runs_and_fails_on_a_number(id):
    exercise = exercises()[id]
    assert checked(exercise.file(exercise.starter), id).numbers


@pytest.mark.parametrize(
    ("id", "wrong"), [(id, wrong) for id, each in WRONG.items() for wrong in each]
)
def test_a_wrong_answer_fails_at_its_step_with_its_hint(id, wrong):
    old, new, step, field, words = wrong
    assert old in exercises()[id].solution
    difference = checked(exercises()[id].solution.replace(old, new, 1), id)
    assert (difference.step, difference.field) == (step, field)
    assert words in difference.hint


@each_exercise
def test_the_cases_expose_every_known_slip(id):
    exercise = EXERCISES[id]

    def numbers(slip, case):
        steps = exercise.steps(case.data(exercise.task), slip, **case.parameters)
        found = []
        try:
            for step, _ in zip(steps, range(60), strict=False):
                for value in exercise.canonical(step).values():
                    found += map(np.ravel, value if isinstance(value, tuple) else [value])
        except np.linalg.LinAlgError:
            assert slip
        return np.concatenate([[], *found]).round(3).tolist()

    with np.errstate(all="ignore"):
        for slip in exercise.slips:
            assert any(numbers(slip, case) != numbers("", case) for case in exercise.cases), slip


def test_a_wrong_gradient_fails_even_where_train_does_not_use_it():
    text = f"import numpy as np{RIGHT['least-squares']}def gradient(X, t, w, b): return 0 * w, 0"
    difference = checked(text, "least-squares")
    assert (difference.step, difference.field) == (None, "∂E/∂w")
    assert "finite differences" in difference.hint
    slopes = finite_differences(lambda w, b: w @ w * b, [1, 2], 3)
    assert [*slopes[0], slopes[1]] == pytest.approx([6, 12, 5])


def test_an_exception_or_an_endless_run_fails_at_the_step_it_spoils():
    solution = exercises()["perceptron"].solution
    broken = checked(
        solution.replace("b = b + rate * t[n]", "b += t[n] / (1 - n) * (1 - n); 1 / (1 - n)"),
        "perceptron",
    )
    assert (broken.step, broken.line) == (2, 14) and "ZeroDivisionError" in broken.hint
    endless = checked(solution + '    while True: yield {"w": w, "b": b}\n', "perceptron")
    assert "should have ended" in endless.hint and endless.expected is None
    assert "rate=1.0" in checked("def train(X, t): yield {}", "perceptron").hint
