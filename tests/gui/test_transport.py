import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from algorithms.core.marks import Contour
from algorithms.registry import find
from mlgui.engine.messages import WithinStep
from mlgui.engine.worker import Worker
from tests.support.runs import same
from tests.support.user import RIGHT, Key, scene_of


def scrub(user, *steps):
    timeline = user.window.centre.transport.timeline
    user.drag_pixels(timeline, [QPoint(round(timeline.x_of(step)), 15) for step in steps])


@pytest.mark.thorough
def test_clicked_points_train_under_four_learners_in_the_real_worker(launch, qtbot):
    user = launch(scene_of(), Worker)
    for xy in [(-3, 0), (-2, 1), (-2, -1.5), (-1, 2), (0.5, 2.5)]:
        user.click(xy, wait=False)
        user.click((xy[0] + 2.5, xy[1] - 1.5), RIGHT, wait=False)
    transport = user.window.centre.transport
    user.pick(transport.speed, "Flat out")
    for id in ("perceptron", "mlp", "svc", "gmm"):
        user.command(find(id).task)
        user.pick(user.window.algorithm.chooser, find(id).title)
        user.key(Key.Key_Right)
        first = user.canvas.viewport().grab().toImage(), user.window.step.sentence.text()
        user.key(Key.Key_Space)
        assert user.frame.status != "running"
        assert user.frame.metrics.get("errors", 0) == 0
        end = user.step
        scrub(user, end, end // 2)
        assert abs(user.step - end // 2) <= end / 200
        user.key(Key.Key_Home)
        user.press(transport.forward)
        assert (user.canvas.viewport().grab().toImage(), user.window.step.sentence.text()) == first
    assert len(user.points) == 10


def test_a_killed_worker_is_replaced_and_none_is_left_behind(launch):
    user = launch("svc", Worker)
    user.key(Key.Key_Right, times=5)
    shown = user.frame.marks
    user.bench.runs.link.runner.process.kill()
    user.key(Key.Key_Right)
    user.key(Key.Key_Left)
    assert user.step == 5
    assert same(user.frame.marks, shown)
    processes = [
        link.runner.process for link in (user.bench.runs.link, user.window.typesetter.link)
    ]
    user.key(Key.Key_Space, wait=False)
    user.window.close()
    assert not any(process.is_alive() for process in processes)


def test_play_pause_and_the_buttons(launch, qtbot):
    user = launch("svc")
    transport, player = user.window.centre.transport, user.bench.player
    user.pick(transport.speed, "10 steps/s")
    user.key(Key.Key_Space, wait=False)
    qtbot.waitUntil(lambda: user.step >= 3, timeout=10_000)
    user.key(Key.Key_Space)
    paused = user.step
    assert not player.playing
    user.press(transport.back)
    assert user.step == paused - 1
    user.press(transport.to_end)
    assert transport.counter.text() == f"step {player.head} of {player.head}"
    user.key(Key.Key_Right, times=3)
    user.key(Key.Key_Left)
    assert user.step == player.head - 1
    user.press(transport.to_start)
    user.key(Key.Key_Left)
    assert user.step == 0


def test_the_picture_glides_between_slow_steps(launch, qtbot):
    user = launch("perceptron")
    user.key(Key.Key_Right)
    user.window.centre.set_animated(True)

    def corner(marks):
        return next(m for m in marks if isinstance(m, Contour) and m.key == "boundary").values[0, 0]

    before = corner(user.canvas.marks)
    user.key(Key.Key_Right, wait=False)
    qtbot.waitUntil(lambda: user.step == 2)
    user.canvas.transition.pause()
    user.canvas.transition.setCurrentTime(user.canvas.transition.duration() // 2)
    assert corner(user.canvas.marks) == pytest.approx((before + corner(user.frame.marks)) / 2)
    user.canvas.transition.resume()
    user.wait()
    assert user.canvas.marks is user.frame.marks


def test_keep_fitted_follows_a_dragged_point(launch):
    user = launch(
        scene_of([[0, 0], [0, 2], [4, 0], [6, 2]], [0, 0, 1, 1], "svc", kernel="linear", C="inf")
    )
    user.press(user.window.centre.transport.keep_fitted)
    gaps = []

    def check():
        assert user.frame.status == "converged"
        gaps.append(2 / user.frame.model.w[0])

    user.drag((4, 0), (3, 1), (2, 1), (1, 1), between=check)
    assert gaps == pytest.approx([3, 2, 1], abs=0.03)
    assert not user.bench.scene.experiments[0].interventions


def test_the_picture_comes_to_rest_when_the_side_awaited_is_closed(launch):
    user = launch("perceptron")
    bench = user.bench
    user.command("compare")
    bench.set_focus(0)
    user.wait()
    bench.player.begin_interaction()
    user.qtbot.waitUntil(lambda: all(client.settled for client in bench.clients))
    bench.clients[1].serial += 1000  # as if its frame were still on the way
    user.qtbot.wait(400)
    assert bench.player.draft_quality
    bench.runs.follow(bench.scene.experiments[:1])
    user.qtbot.waitUntil(lambda: not bench.player.draft_quality, timeout=3000)


def test_at_ten_steps_a_second_the_panels_show_the_step_that_the_canvas_does(launch, qtbot):
    user = launch("svc")
    window, seen = user.window, []

    def note():
        rings = next((m for m in user.frame.marks if m.legend == "this step"), None)
        if rings is not None:
            pair = ", ".join(label.split()[-1] for label in rings.labels)
            seen.append(f"({pair})" in window.step.heading.text())

    user.bench.framed.connect(note)
    user.pick(window.centre.transport.speed, "10 steps/s")
    user.key(Key.Key_Space, wait=False)
    qtbot.waitUntil(lambda: len(seen) >= 6, timeout=30_000)
    assert all(seen)


def test_a_frame_on_its_way_at_a_pause_is_not_shown(launch):
    user = launch("svc")
    client, shown = user.bench.client, []
    client.framed.connect(lambda: shown.append(client.frame.step))
    user.bench.player.play()
    QApplication.sendPostedEvents(client)  # the request has gone, and its reply is waiting
    user.bench.player.pause()
    user.wait()
    assert user.step == 0 and set(shown) <= {0}


def test_a_long_way_to_the_end_says_so_and_can_be_stopped(launch, qtbot):
    xor = [[0, 0], [2, 2], [0, 2], [2, 0]], [0, 0, 1, 1]
    user = launch(scene_of(*xor, patience=10**9, max_steps=10**7), Worker)
    user.key(Key.Key_End, wait=False)
    status = user.window.status.state_line
    qtbot.waitUntil(lambda: status.text().startswith("Going to the end"), timeout=30_000)
    user.key(Key.Key_Space)
    assert status.text().startswith("Paused") and user.frame.step == user.step < 10**7


def test_no_formula_of_an_earlier_step_stands_in_for_one_being_typeset(launch, monkeypatch):
    user = launch("svc")
    user.key(Key.Key_Right)
    working = user.window.step.working
    monkeypatch.setattr(user.window.typesetter, "want", lambda *_: None)
    user.bench.player.seek(18)
    user.wait()
    assert 0 < len(working.shown[0]) < len(user.frame.explanation.working)
    assert set(working.shown[0]) < set(user.frame.explanation.working)


def test_news_of_a_long_step_is_shown_until_a_real_frame_replaces_it(launch):
    user = launch("mlp")
    client, marks = user.bench.client, user.frame.marks
    client.show_within(WithinStep(0, client.serial, 1, "40% done", marks[:1]))
    assert user.frame.within is None  # nobody is waiting for that step
    user.bench.player.forward()
    client.show_within(WithinStep(0, client.serial, 1, "40% done", marks[:1]))
    user.window.status.refresh()
    assert user.window.status.state_line.text().startswith("Working on step 1: 40% done")
    user.bench.player.seek(0)
    user.wait()
    assert user.frame.within is None and len(user.frame.marks) == len(marks)
