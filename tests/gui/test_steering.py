import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms.core.marks import Handle
from algorithms.registry import find
from mlgui.app.launch import settle
from mlgui.document.comparisons import COMPARISONS
from mlgui.document.scene import Scene
from mlgui.engine.worker import Worker
from tests.support.runs import same
from tests.support.user import LEFT, RIGHT, Key, scene_of

EXAM = [[1, 2], [2, 0], [-1, -1], [0, -2], [-2, 1]], [1, 1, 0, 0, 0]


def test_edits_carry_on_are_marked_and_leave_a_ghost(launch):
    user = launch(Scene.of_preset("xor", "mlp"))
    user.key(Key.Key_Right, times=6)
    model = user.frame.model
    user.click((0, 0), RIGHT)
    user.click((0, 1))
    user.set("rate", "0.05")
    assert user.step == 7
    assert same(user.frame.model, model)
    assert [change.at for change in user.window.centre.transport.timeline.changes] == [6]
    assert len(user.bench.client.earlier_curves) == 1
    assert "earlier run" in user.window.progress.legend.entries

    user.key(Key.Key_Left, times=3)
    assert len(user.points) == 100
    assert user.window.algorithm.form.entries["rate"].field.text() != "0.05"
    user.key(Key.Key_Right, times=5)
    assert len(user.points) == 102
    user.set("hidden", "3")
    assert "starts afresh" in user.banner
    user.press(user.window.centre.transport.restart)
    assert (user.step, len(user.points), user.bench.setup.parameters["hidden"]) == (0, 102, (3,))


def test_a_point_added_while_playing_does_not_stop_the_run(launch, qtbot):
    user = launch("mlp")
    user.pick(user.window.centre.transport.speed, "30 steps/s")
    user.key(Key.Key_Space, wait=False)
    qtbot.waitUntil(lambda: user.step >= 3, timeout=10_000)
    user.click((0, 0), wait=False)
    (change,) = user.bench.scene.experiments[0].interventions
    qtbot.waitUntil(lambda: user.step > change.at + 3, timeout=10_000)
    assert user.bench.player.playing


@pytest.mark.parametrize(
    "id",
    [
        "perceptron",
        "logistic",
        "kmeans",
        "gmm",
        "gaussian-bayes",
        "fisher",
        "rbf-network",
        "linear-regression",
    ],
)
@pytest.mark.thorough
def test_the_score_follows_a_dragged_handle(launch, quick_type, id):
    user = launch(id)
    user.key(Key.Key_End)
    user.key(Key.Key_M)
    end, scores = user.step, [user.frame.metrics]
    xy = [mark.xy for mark in user.frame.marks if isinstance(mark, Handle)][-1]
    user.drag(
        xy, xy - 1.2, xy - np.array([2.5, 1.7]), between=lambda: scores.append(user.frame.metrics)
    )
    assert scores[0] != scores[1] != scores[2]
    assert user.step == end + 1
    assert not user.frame.restart_note
    user.undo()
    assert (user.step, user.frame.metrics) == (end, scores[0])


def test_typed_starting_values_follow_an_exercise(launch):
    user = launch(scene_of(*EXAM, order="cyclic", rate=0.5))
    user.press(user.window.algorithm.set_values)
    dialog = user.window.by_hand.dialog
    w = dialog.tables[0]
    for column, text in enumerate(["minus one", "2/2"]):
        w.item(0, column).setText(text)
    QTest.mouseClick(dialog.buttons.buttons()[0], LEFT)
    assert "“minus one” under w is not a usable number" in dialog.complaint.text()
    w.item(0, 0).setText("-1")
    QTest.mouseClick(dialog.buttons.buttons()[0], LEFT)
    user.command("forward")
    assert (*user.frame.model.w, user.frame.model.b) == (0, 1, 0.5)


def test_impossible_starting_values_are_refused_and_change_nothing(launch):
    user = launch("gmm")
    user.key(Key.Key_Right, times=3)
    scene = user.bench.scene
    user.command("set values")
    dialog = user.window.by_hand.dialog
    next(t for t in dialog.tables if t.block.title == "Weights").item(0, 0).setText("-4")
    QTest.mouseClick(dialog.buttons.buttons()[0], LEFT)
    user.wait()
    assert "weights" in user.banner
    assert (user.bench.scene, user.step) == (scene, 3)


def test_a_weight_is_edited_by_clicking_its_edge(launch):
    user = launch(Scene.of_preset("xor", "mlp", hidden=(2,)))
    graph = user.window.inside.viewer.graph
    (inputs, hidden, _), _ = graph.layout_units()
    x, y = 0.35 * inputs[0] + 0.65 * hidden[0]
    before = user.frame.model.weights
    QTest.mouseClick(graph, LEFT, pos=QPoint(round(x), round(y)))
    user.wait()
    assert user.window.step.part_title.text() == "This weight"
    user.press(user.window.step.change)
    dialog = user.window.by_hand.dialog
    QApplication.processEvents()
    QTest.keyClicks(dialog.focusWidget(), "2.5")
    QTest.mouseClick(dialog.buttons.buttons()[0], LEFT)
    user.wait()
    assert user.frame.model.weights[0][0, 0] == 2.5
    assert np.count_nonzero(user.frame.model.weights[0] != before[0]) == 1


def test_being_the_perceptron(launch):
    user = launch(scene_of(*EXAM, order="cyclic"))
    user.command("choose")
    user.click((0, -2))
    assert (*user.frame.model.w, user.frame.model.b) == (0, 2, -1)
    assert "from 5 to 2. The algorithm's own choice (1) would have given 1" in (
        user.window.step.aside.text()
    )
    user.click((1, 2))
    assert "Point 1 is already on its own side" in user.banner
    assert user.step == 1


def test_being_smo_and_sgd(launch):
    user = launch(scene_of(*EXAM, "svc", kernel="linear"))
    user.command("choose")
    user.click((1, 2))
    user.click((2, 0))  # the same class: neither multiplier can leave zero
    assert user.step == 0
    assert user.banner.startswith("Points 1 and 2")
    user.click((1, 2))
    user.click((0, -2))
    assert set(user.frame.touched) == {0, 3}
    assert "dual objective" in user.frame.verdict

    user.pick(user.window.algorithm.chooser, find("logistic").title)
    user.bench.set_parameter("solver", "sgd")
    user.wait()
    user.click((-2, 1))
    assert user.frame.touched == (4,)


def test_a_burst_of_edits_ends_on_the_newest(launch):
    user = launch("svc", Worker)
    user.key(Key.Key_K, wait=False)
    for x in np.linspace(-3, 3, 40):
        user.click((x, 2.5), wait=False)
    user.wait()
    names = np.array(user.points.classes)[user.points.labels]
    assert same(user.frame.model, find("svc")().fit(user.points.values, names.tolist()))


def test_comparing_shares_points_view_and_transport(launch):
    user = launch("perceptron")
    user.command("compare")
    left, right = user.window.centre.panes
    user.press(right.name)
    user.pick(user.window.algorithm.chooser, find("svc").title)
    user.key(Key.Key_Right, times=3)
    assert [pane.client.frame.step for pane in (left, right)] == [3, 3]
    user.click((4, -2), RIGHT)
    assert len(left.canvas.setup.points) == len(right.canvas.setup.points) == 41
    user.drag((-2, 3), (-1.5, 3), (-1, 3))
    assert left.canvas.box == pytest.approx(right.canvas.box, abs=0.05)
    user.key(Key.Key_End)
    assert all("0 of 41 wrong" in pane.score.text() for pane in (left, right))
    assert {"left", "right"} <= set(user.window.progress.legend.entries)
    user.command("compare")
    assert (len(user.window.centre.panes), user.bench.setup.algorithm) == (1, "svc")


@pytest.mark.thorough
def test_every_ready_made_comparison_runs(launch, quick_type):
    user = launch("perceptron")
    for comparison in COMPARISONS:
        user.command(f"compare {comparison.id}")
        user.key(Key.Key_End)
        left, right = (client.frame for client in user.bench.clients)
        assert {left.status, right.status} <= {"converged", "limit"}, comparison.id
        assert not same(left.model, right.model)


def test_a_refused_choice_leaves_no_trace(launch):
    user = launch(scene_of(*EXAM, order="cyclic"))
    user.key(Key.Key_End)
    user.key(Key.Key_Home)
    user.key(Key.Key_Right)
    user.command("choose")
    user.click((1, 2))
    assert "already on its own side" in user.banner
    assert user.bench.client.earlier_curves == []
    assert not user.window.commands["redo"].isEnabled()

    user.set("rate", "2")
    user.undo()
    user.click((1, 2))
    user.command("redo")
    assert user.bench.setup.parameters["rate"] == 2


def test_points_never_go_without_a_word(launch):
    user = launch(scene_of(*EXAM, order="cyclic"))
    user.key(Key.Key_End)
    user.click((1, 1), RIGHT)
    assert (user.window.step.heading.text(), user.banner) == ("After your edit", "")
    user.key(Key.Key_Left)
    assert len(user.points) == 5
    assert "comes later in this run" in user.banner
    user.key(Key.Key_Right)
    assert user.banner == ""
    user.key(Key.Key_Home)
    user.click((-1, 0))
    assert "Undo brings that back" in user.banner

    assert user.bench.client.earlier_curves
    user.command("clear")
    assert user.bench.client.earlier_curves == []
    assert user.window.progress.plot.box == (0, 1, 0, 1)


def test_comparing_keeps_ones_own_points_in_view(launch):
    user = launch(scene_of())
    box = user.canvas.box
    user.click((0.9 * box.left, 0))
    user.click((0.9 * box.right, 0), RIGHT)
    user.command("compare")
    for pane in user.window.centre.panes:
        assert pane.canvas.box.left < 0.9 * box.left < 0.9 * box.right < pane.canvas.box.right


def test_a_ghost_keeps_its_own_units(launch):
    user = launch("linear-regression")
    progress = user.window.progress
    user.key(Key.Key_K)
    user.command("standardise")
    assert user.bench.client.earlier_curves == []
    label = next(curve.label for curve in user.frame.curves if curve.metric == "rmse")
    user.pick(progress.chooser, label)
    rmse = user.frame.metrics["rmse"]
    user.bench.edit_points(lambda points: points.added([0, 100], 0), "Add point")
    user.wait()
    (earlier,) = (mark for mark in progress.plot.marks if mark.legend == "earlier run")
    assert earlier.xy[-1, 1] == pytest.approx(rmse)


def test_the_status_stops_waiting_when_the_other_side_arrives(launch):
    user = launch("perceptron")
    user.command("compare")
    user.bench.runs.slow.emit("Training…")
    user.bench.clients[0].want(selected=3)
    user.wait()
    assert user.window.status.state_line.text().startswith("Paused")


def test_a_side_that_finished_early_stays_level_until_an_edit(launch):
    user = launch(scene_of(*EXAM, order="cyclic"))
    user.command("compare")
    user.bench.set_algorithm("logistic")
    user.key(Key.Key_End)
    user.click((1.5, 1))
    steps, errors = user.bench.clients[0].curve("errors").T
    assert np.interp([user.step - 1, user.step], steps, errors).tolist() == [0, 1]
    assert user.bench.clients[0].series["errors"][:, 0].tolist().count(user.step - 1) == 0


def test_a_closed_side_cannot_disturb_the_one_that_replaces_it(launch):
    user = launch("perceptron")
    user.bench.toggle_comparing()
    closed = user.bench.clients[1]
    user.bench.toggle_comparing()
    user.bench.toggle_comparing()
    for _ in range(3):
        QApplication.processEvents()
    closed.start_again()  # as when its canvas, not yet deleted, still asks for a picture
    QApplication.processEvents()
    user.bench.player.forward()
    assert settle(user.window, 5)
    assert [client.frame.step for client in user.bench.clients] == [1, 1]


def test_an_edit_undone_before_the_worker_hears_of_it(launch):
    user = launch("perceptron")
    user.bench.edit_points(lambda points: points.added([0, 0], 0), "Add point")
    user.bench.undo()
    user.bench.player.forward()
    assert settle(user.window, 5)
    assert (user.frame.step, len(user.points)) == (1, 40)
