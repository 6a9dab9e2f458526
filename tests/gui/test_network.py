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
