import pytest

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
