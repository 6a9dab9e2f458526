"""Lessons and worksheets are handed out, and progress is kept, so version_1/ never changes.

If one of these tests fails, mend the code and not the files.
"""

import json
import shutil
from pathlib import Path

import pytest

from algorithms.core.marks import Box
from mlgui.course.labs.catalogue import LABS
from mlgui.course.lessons.reading import course_lessons, read_lesson
from mlgui.course.practice import catalogue
from mlgui.course.progress import CourseProgress, Record
from tests.support.rehearsal import rehearse

FOLDER = Path(__file__).with_name("version_1")


def stored(name):
    return json.loads((FOLDER / name).read_text("utf-8"))


def test_a_lesson_means_what_it_meant():
    lesson = read_lesson(FOLDER / "lesson.toml")
    *tasks, words = lesson.pages
    for page in tasks:
        right, wrong = rehearse(page), rehearse(page)
        for condition in page.conditions:
            condition.check_names(right.facts)
        assert not right.met, page.title
        assert right.play(page.solution) == wrong.play(page.wrong) == []
        assert right.met and not wrong.met, page.title
    assert rehearse(words).met
    first, _, other, preset, _ = (page.scene for page in tasks)
    assert (first.tool, first.snap, first.view) == ("point", True, Box(-2, 6, -1, 4))
    assert first.inside in rehearse(tasks[0]).frame.insides
    assert (other.controls, other.inside, other.tool) == ((), "", "move")
    assert preset.setup.held_out == 0.25


def test_a_student_who_had_finished_keeps_every_tick(tmp_path):
    progress = CourseProgress(Path(shutil.copy(FOLDER / "progress.json", tmp_path)), pytest.fail)
    before = stored("progress.json")
    for id, titles in before["pages"].items():
        assert progress.pages_done(id) == set(titles)
        assert set(titles) <= {page.title for page in course_lessons()[id].pages}
    assert all(id in LABS and progress.visited(id) for id in before["labs"])
    assert before["practice"].keys() <= set(catalogue.examined_topics())
    assert progress.record("em") == Record(1, 1, (True, False))
    progress.mark("em", True)
    before["practice"]["em"] = {"right": 2, "wrong": 1, "recent": [True, False, True]}
    assert json.loads(progress.path.read_text("utf-8")) == before


def test_labs_keep_the_defaults_and_readings_that_lessons_rely_on():
    for id, then in stored("labs.json").items():
        assert LABS[id].with_values(then["values"]) == LABS[id]
        assert set(then["readings"]) <= LABS[id].readings().keys()


def test_the_number_on_a_printed_question_still_gives_that_question():
    for topic, answers in stored("answers.json").items():
        assert [part.answer_text for part in catalogue.question(topic, 7).parts] == answers
