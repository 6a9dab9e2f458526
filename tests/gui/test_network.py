import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from algorithms.core.marks import Field
from mlgui.document.scene import Scene
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import FrameRequest, RunProgress
from mlgui.engine.scores import ending
from mlgui.engine.trace import Trace
from tests.support.user import Key


def test_the_best_epoch_keeps_its_place_on_the_timeline_after_a_change(launch):
    user = launch("mlp")
    user.bench.set_held_out(0.3)
    user.wait()
    user.bench.set_parameter("early_stopping", True)
    user.wait()
    user.key(Key.Key_Right, times=4)
    before = user.frame.metrics["best_step"]
    assert before > 0
    user.set("rate", "0.01")
    assert user.frame.phase == "start"
    assert user.frame.metrics["best_step"] == before
    user.key(Key.Key_Right, times=3)
    assert user.frame.explanation.text.endswith("the lowest yet.")
    assert user.frame.metrics["best_step"] == user.step


@pytest.mark.parametrize(
    ("preset", "limit", "words"),
    [
        ("separable", {"epochs": 40}, "Fits every training point"),
        ("overlapping", {"epochs": 3}, "Finished its epochs"),
        ("overlapping", {"max_steps": 3}, "Stopped at its limit"),
    ],
)
def test_how_a_network_is_said_to_end(preset, limit, words):
    trace = Trace(Scene.of_preset(preset, "mlp", **limit).experiments[0])
    while not trace.complete:
        trace.extend(seconds=1)
    frame = make_frame(trace, FrameRequest(trace.head, resolution=8), RunProgress(0, 0))
    assert (frame.status, ending(frame)) == ("limit", words)


def test_each_layers_buttons_stand_over_it_beside_long_class_names(launch, quick_type):
    user = launch(Scene.of_preset("iris", "mlp", hidden=(8, 8), epochs=1))
    bar, graph = user.window.inside.layer_bar, user.window.inside.viewer.graph
    for stepper, units in zip(bar.units, graph.layout_units()[0][1:-1], strict=True):
        assert stepper.geometry().center().x() == pytest.approx(units[0, 0], abs=3)


def test_buttons_shape_the_network_and_a_unit_takes_the_canvas(launch, quick_type):
    user = launch(Scene.of_preset("xor", "mlp", hidden=(2,), epochs=2))
    bar, graph = user.window.inside.layer_bar, user.window.inside.viewer.graph
    for button in (bar.layers.plus, bar.units[0].plus, bar.switches["products"]):
        user.press(button)
    user.press(bar.units[1].minus)
    assert [W.shape for W in user.frame.model.weights] == [(3, 3), (3, 1), (1, 1)]
    assert not bar.units[1].minus.isEnabled()
    user.undo()
    assert bar.units[1].number.text() == "2"

    QTest.mouseMove(graph, QPointF(*graph.layout_units()[0][1][2]).toPoint())
    shading = [mark for mark in user.canvas.stand_in if isinstance(mark, Field)]
    assert shading[0].box == user.canvas.box and "unit 3 of layer 1" in shading[0].legend
    model, (x, _, y, _) = user.frame.model, user.canvas.box
    z = np.tanh([x, y, x * y] @ model.weights[0][:, 2] + model.biases[0][2])
    assert max(mark.strengths[0, 0, 0] for mark in shading) == pytest.approx(abs(z))
    QTest.mouseMove(graph, QPoint(1, 1))
    assert user.canvas.stand_in == ()

    user.window.activateWindow()
    graph.setFocus()
    user.key(Key.Key_Down, times=2)
    assert "input 3" in user.canvas.stand_in[0].legend
    user.canvas.setFocus()
    assert user.canvas.stand_in == ()
    for _ in range(2):
        user.press(bar.layers.minus)
    assert len(user.frame.model.weights) == 1 and not bar.layers.minus.isEnabled()
