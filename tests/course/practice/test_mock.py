import json
from datetime import date, timedelta

from PySide6.QtTest import QTest

from mlgui.course.practice import exam
from mlgui.course.practice.catalogue import KINDS, examined_topics, question
from mlgui.course.practice.mock import Paper
from mlgui.course.practice.question import AlgebraPart
from mlgui.course.progress import CourseProgress
from mlgui.panels.widgets import Chooser
from tests.support.naming import unnamed

TODAY = date.today()


def test_a_paper_fills_its_time_with_the_chosen_topics():
    for topics, minutes in ((examined_topics(), 120), (["em", "fisher"], 60), (["rvm"], 15)):
        paper = Paper.on(topics, minutes, 3)
        assert minutes - 6 < sum(kind.minutes for kind in paper.kinds) <= minutes
        assert {kind.topic for kind in paper.kinds} <= set(topics)
        once = [kind.id for kind in paper.kinds if not kind.repeats]
        assert once and len(once) == len(set(once))
        assert paper.kinds == Paper.on(topics, minutes, 3).kinds


def test_a_missed_topic_comes_back_at_growing_gaps_until_it_is_known(tmp_path):
    progress, day, gaps = CourseProgress(tmp_path / "progress.json"), TODAY, []
    progress.schedule("em", True, day)
    assert progress.reviews() == {}
    progress.schedule("em", False, day)
    while due := CourseProgress(progress.path).reviews().get("em"):
        progress.schedule("em", True, due - timedelta(1))  # too soon to count
        assert progress.due(due - timedelta(1)) == [] and progress.due(due) == ["em"]
        gaps.append((due - day).days)
        progress.schedule("em", True, day := due)
    assert gaps == [1, 3, 7, 14, 30]
    assert json.loads(progress.path.read_text())["version"] == 1


def test_review_asks_only_what_is_due():
    progress = CourseProgress()
    for topic in ("kkt", "svr"):
        progress.mark(topic, True)
        progress.schedule(topic, False, TODAY - timedelta(2))
    queue, asked = exam.QuestionQueue(progress), []
    queue.wanted = exam.REVIEW
    for _ in range(4):
        queue.ask(*queue.following())
        asked.append(queue.topic)
    assert asked == ["kkt", "svr", "kkt", "svr"] and exam.weakest_first(progress)[0] == "kkt"


def test_a_paper_is_sat_handed_in_by_the_clock_and_leads_to_a_lesson(launch, qtbot, quick_type):
    user = launch()
    user.command("mock")
    page, progress, now = user.window.practice.panel.mock, user.window.course.progress, [0.0]
    user.press(page.topics.none)
    assert not page.main.isEnabled()
    page.start(paper := Paper.on(["projection", "em"], 30, 5, clock=lambda: now[0]))
    assert page.clock.text() == "30:00 left" and unnamed(page) == []
    assert any(kind.id == "derive-projection" for kind in paper.kinds)
    for kind, view in zip(paper.kinds, page.views, strict=True):
        assert view.isVisible()
        for part, entry in zip(view.form.parts, view.form.entries, strict=True):
            if kind.topic == "em":
                continue
            if isinstance(part, AlgebraPart):
                QTest.keyClicks(entry.box, part.answer_in_full)
            elif part.options:
                user.press(entry.boxes[int(part.value)])
            else:
                for box, value in zip(entry.boxes, part.value.ravel(), strict=True):
                    QTest.keyClicks(box, f"{value:.2f}")
        user.press(page.next)
    user.press(page.main)
    assert "blank" in page.note.text() and not paper.handed_in
    now[0] = 1800
    qtbot.waitUntil(lambda: paper.handed_in)
    em, projection = paper.scores()
    assert (em.topic, em.earned, projection.earned) == ("em", 0, projection.marks)
    assert progress.reviews() == {"em": date.today() + timedelta(1)}
    assert "time is up" in page.note.text() and set(page.report.links) == {"em", "collapse"}
    user.press(page.report.links["em"])
    assert user.window.course.panel.runner.lesson.id == "em"
    user.command("mock")
    user.press(page.next)
    assert page.views[0].solution[0].isVisible()


def test_a_paper_outlives_quitting_with_its_answers_and_its_time(launch, tmp_path, quick_type):
    def sitting():
        user = launch()
        user.window.course.progress.path = tmp_path / "progress.json"
        user.window.course.progress.sync()
        user.command("mock")
        return user, user.window.practice.panel.mock

    listed = next(id for id in KINDS if any(p.options for p in question(id, 1).parts[1:]))
    questions, now = [("why-em", 1), (listed, 1), ("derive-projection", 1)], [0.0]
    user, page = sitting()
    page.start(Paper(questions, 900, lambda: now[0]))
    user.press(page.views[0].form.fields[2])
    user.press(page.next)
    for field in (*page.views[1].form.fields, page.views[2].form.fields[0]):
        field.setCurrentIndex(1) if isinstance(field, Chooser) else QTest.keyClicks(field, "1/(")
    typed, now[0] = [view.form.typed for view in page.views], 300
    assert all(typed[1]) and typed[0][2]
    user.window.close()

    user, page = sitting()
    assert (page.paper.questions, page.number) == (questions, 1)
    assert [view.form.typed for view in page.views] == typed
    assert 500 < page.paper.seconds_left <= 600
    user.press(page.main)
    user.press(page.main)
    assert page.paper.handed_in and CourseProgress(tmp_path / "progress.json").paper is None
