import pytest

from algorithms.registry import ALGORITHMS
from tests.support.tiers import thorough
from tests.support.user import Key


@pytest.mark.parametrize("id", [thorough(id, unless=k % 4 == 0) for k, id in enumerate(ALGORITHMS)])
def test_every_algorithm_is_drawn_and_explained_from_start_to_end(launch, quick_type, id):
    user = launch(id)
    for key in (Key.Key_Right, Key.Key_End):
        before = user.step
        user.key(key)
        assert user.step > before
        panel, title = user.window.step, user.frame.explanation.title
        headings = panel.heading.text(), panel.last_step.text()
        running = user.frame.status == "running"
        assert headings == ((title, "") if running else ("Result", f"The last step: {title}"))
        assert user.window.step.working.shown == (user.frame.explanation.working, True)
    assert user.frame.status != "running"
    assert user.canvas.marks
    for title in user.frame.insides:
        user.pick(user.window.inside.chooser, title)
        assert user.frame.inside == title
        assert not user.window.inside.grab().isNull()
