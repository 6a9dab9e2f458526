"""Plays every page of every lesson that comes with mlgui."""

import re
import tomllib

import numpy as np
import pytest
from latex2mathml.converter import convert

from algorithms.registry import ALGORITHMS, create
from mlgui.course.lessons.lesson import BenchScene
from mlgui.course.lessons.prose import as_text, formulas_in
from mlgui.course.lessons.reading import PROSE, course_lessons
from mlgui.course.topics import TOPICS
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import FrameRequest, RunProgress
from mlgui.engine.typeset import typeset
from tests.support.rehearsal import rehearse

LESSONS = course_lessons()
PAGES = [
    pytest.param(page, id=f"{id}-{number}")
    for id, lesson in LESSONS.items()
    for number, page in enumerate(lesson.pages, 1)
]
SUMS = [
    param
    for param in PAGES
    if (page := param.values[0]).asks_for_a_number and isinstance(page.scene, BenchScene)
    if param.id != "perceptron-2"  # whose new weight happens to equal an output
]
WIDEST = 370  # pixels: a formula any wider would be shrunk too far to read in the panel


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.thorough
def test_a_task_is_met_by_its_solution_and_not_before(page):
    assert page.task and page.hint and page.done and page.solution and page.wrong
    attempt = rehearse(page)
    for condition in page.conditions:
        condition.check_names(attempt.facts)
    if isinstance(page.scene, BenchScene):
        frame = attempt.frame
        assert not frame.problem and not frame.refusal
        assert page.scene.inside in ("", *frame.insides)
    assert not attempt.met and not page.remark(attempt.facts)

    assert attempt.play(page.solution) == []
    assert attempt.met, [attempt.objection] + [goal.wording(attempt.facts) for goal in page.goals]
    assert not page.remark(attempt.facts)

    attempt = rehearse(page)
    assert attempt.play(page.wrong) == []
    assert not attempt.met
    assert not page.remarks or page.remark(attempt.facts)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
@pytest.mark.thorough
def test_every_formula_typesets_and_fits(lesson):
    for page in lesson.pages:
        for latex in formulas_in(sum((getattr(page, key) for key in PROSE), ())):
            shape = typeset(latex)
            assert 0 < shape.width < WIDEST, latex
            # An unknown command is not an error to the typesetter, which draws its name.
            assert "\\" not in convert(latex), latex


@pytest.mark.parametrize("page", SUMS)
def test_an_answer_cannot_be_read_from_what_the_model_says_of_the_points(page):
    attempt, answer = rehearse(page), page.goals[0].conditions[0].other
    frame = make_frame(
        attempt.trace, FrameRequest(attempt.frame.step, columns=True), RunProgress(0, 0)
    )
    columns = [column for column in frame.columns if column.title != "t" and not column.words]
    assert [c.title for c in columns if np.isclose(c.values, answer, atol=5e-4).any()] == []


def test_the_steeper_line_of_the_hinge_lesson():
    page = LESSONS["hinge-loss"].pages[0]
    points = page.scene.setup.points
    agreement = (2 * points.labels - 1) * (points.values[:, 0] - 2)
    assert page.met({"answer": np.maximum(1 - agreement, 0).sum()})
    assert "perceptron" in page.remark({"answer": np.maximum(-agreement, 0).sum()})


def decimals(text):
    return {float(number) for number in re.findall(r"\d+\.\d+", text)}


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
def test_every_decimal_in_the_prose_is_one_that_is_played(lesson):
    """It must be in the page's scene, goals or scripts, which the test above holds to account."""
    table = tomllib.loads(lesson.path.read_text("utf-8"))
    for page in table["page"]:
        prose = " ".join(page.pop(key, "") for key in PROSE)
        assert decimals(prose) <= decimals(f"{table.get('scene')} {page}"), page["title"]


def test_the_lessons_cover_every_topic_and_algorithm():
    assert len(LESSONS) >= 24
    assert {lesson.topic for lesson in LESSONS.values()} == set(TOPICS)
    scenes = [page.scene for lesson in LESSONS.values() for page in lesson.pages]
    taught = {scene.setup.algorithm for scene in scenes if isinstance(scene, BenchScene)}
    assert taught == set(ALGORITHMS)


def test_the_svm_that_the_rvm_lesson_quotes():
    page = LESSONS["rvm"].pages[-1]
    points = page.scene.setup.points
    model = create("svc").fit(points.values, points.labels)
    assert (model.predict(points.values) != points.labels).sum() == 1
    assert f"keeps {len(model.support)} of these points and makes one error" in as_text(page.text)
