import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.metrics import confusion_matrix

from mlgui.course.lessons.reading import course_lessons
from mlgui.document.judging import Judging
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.engine.studies.assessment import Result
from mlgui.engine.studies.jobs import JobRequest, JobService
from mlgui.scenes.reading import read_scene
from mlgui.scenes.writing import write_scene
from tests.support.user import LEFT, Key, Modifier


def open_judge(launch, algorithm="logistic"):
    user = launch(Scene.of_preset("unbalanced", algorithm).holding_out(0.3))
    user.key(Key.Key_End)
    user.command("judge")
    return user, user.window.studies.judge.panel


def test_the_threshold_moves_the_boundary_and_both_matrices(launch, quick_type, tmp_path):
    user, panel = open_judge(launch)
    page, setup, scene = panel.classifier, user.bench.setup, user.bench.scene
    p = user.frame.model.probabilities(setup.X)[:, 1]

    def check(threshold):
        for view, rows in zip(page.matrices.views, (setup.training, setup.held), strict=True):
            counts = confusion_matrix(setup.y[rows] == "B", p[rows] >= threshold)
            assert view.matrix.values.tolist() == counts.tolist()

    check(0.5)
    assert page.positive.currentText() == "B" and not user.window.inside.isVisible()
    places = [page.plot.pixel_of(xy).toPoint() for xy in ((0, 0.1), (0.2, 1), (0.5, 1))]
    user.drag_pixels(page.plot.viewport(), places)
    dragged = user.bench.judging.threshold
    assert dragged < 0.05 and float(page.threshold.text()) == dragged
    check(dragged)
    [edge] = [mark for mark in user.canvas.marks if mark.legend == "boundary at the threshold"]
    corner = user.frame.model.decision([[edge.box.left, edge.box.bottom]])[0]
    assert edge.values[0, 0] == pytest.approx(corner - np.log(dragged / (1 - dragged)))

    before = np.sum(p[setup.training] >= dragged)
    page.plot.setFocus()
    user.key(Key.Key_Right, times=2)
    assert user.frame.judgement.parts[0].counts.precision.whole == before + 2

    user.type(page.threshold, "1/4")
    check(0.25)
    user.type(page.threshold, "7")
    assert "from 0 to 1" in user.banner and page.threshold.text() == "0.25"
    counts = user.frame.judgement.parts[0].counts
    assert f"· {counts.fp + counts.fn} of 84 wrong" in user.window.status.state_line.text()
    page.table.setFocus()
    user.key(Key.Key_C, Modifier.ControlModifier)
    assert f"\nrecall\t{counts.tp}/{counts.tp + counts.fn} = " in QApplication.clipboard().text()
    for title in ("Precision–recall curve", "Scores by class", "Calibration", "Each class"):
        user.pick(panel.chooser, title)
        assert not panel.grab().isNull()
        check(0.25)
    assert user.bench.scene is scene and not user.bench.history.past

    write_scene(tmp_path / "a.mlgui", SavedScene(scene, 0, user.window.view.state()))
    kept = Judging("Each class", "B", 0.25)
    assert read_scene(tmp_path / "a.mlgui").view_state.judging == kept
    user.window.course.start(course_lessons()["unbalanced"], 2)
    user.wait()
    assert user.bench.judging == Judging() and panel.isVisible()
    user.type(page.threshold, "0.1")
    assert user.window.course.panel.runner.met
    user.window.course.panel.runner.leave()
    user.wait()
    assert user.bench.judging == kept

    user.bench.set_algorithm("fisher")
    user.wait()
    assert user.bench.judging.threshold is None
    user.command("judge")
    assert user.window.inside.isVisible() and user.frame.judgement is None


def test_the_table_and_the_learning_curve_follow_the_scene(launch, quick_type):
    user, panel = open_judge(launch, "fisher")
    user.pick(panel.chooser, "Cross-validation")
    page = panel.comparison
    assert list(page.results) == ["fisher"]
    row = page.table.visualItemRect(page.table.item(page.offered.index("logistic"), 0))
    QTest.mouseClick(page.table.viewport(), LEFT, pos=QPoint(8, row.center().y()))
    user.wait()
    results = page.results
    assert f"\t{results['logistic'].validation:.1%}\t" in page.table.text()
    assert "commonest class" in page.notes.text()

    user.window.activateWindow()
    page.table.setFocus()
    user.key(Key.Key_Return)
    assert user.bench.setup.algorithm == "logistic" and page.results == results
    assert user.frame.metrics["accuracy"] == pytest.approx(results["logistic"].train)
    user.click((3, -2), wait=False)
    assert not page.results
    user.wait()
    assert page.results["logistic"] is not results["logistic"]
    whole = page.results["logistic"].validation

    user.type(page.folds, "500")
    assert "at most" in page.complaint.text() and not page.results
    user.pick(panel.chooser, "Learning curve")
    assert len(panel.learning.results) == 8 and page.batch.link.runner is None
    assert [*panel.learning.results.values()][-1].validation == pytest.approx(whole)
    user.bench.set_task("regress")
    user.wait()
    assert (
        panel.chooser.count() == 2 and "RMSE" in panel.learning.viewer.plot.axes["left"].labelText
    )


def test_a_slow_algorithm_waits_for_the_quick_ones():
    def slow(tick=None):
        while tick is not None:
            tick()
        return Result(note="slow")

    jobs = {"slow": slow, "quick": lambda tick: Result(note="quick")}
    replies = [(key, r and r.note) for key, r in JobService().answer(JobRequest(jobs, 0.001))]
    assert replies == [("slow", None), ("quick", "quick"), ("slow", "slow")]
