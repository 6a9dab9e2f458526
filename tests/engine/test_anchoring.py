"""Another machine is stood in for by another seed or pair rule: the same problem, another path."""

from dataclasses import replace

import pytest

from mlgui.document.experiment import END, Experiment, SavedStep
from mlgui.document.scene import Scene
from mlgui.engine.checkpoints import Checkpoints
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import FrameRequest, RunProgress
from mlgui.engine.trace import Trace
from tests.support.runs import same
from tests.support.scenes import small_scene, state_at, traced


def perceptron(seed):
    return small_scene("perceptron", "separable", 40, seed=seed).experiments[0]


@pytest.fixture(scope="module")
def runs():
    """A short run and a long one."""
    found = sorted(map(perceptron, range(12)), key=lambda run: traced(run, END).head)
    assert traced(found[0], END).head + 3 < traced(found[-1], END).head
    return found[0], found[-1]


def saved_elsewhere(here, there, step):
    return here.with_saved_steps(traced(there, step).saved_steps(step))


def frame(trace, step):
    return make_frame(trace, FrameRequest(step, resolution=8), RunProgress(0, 0))


def test_a_run_that_replays_exactly_says_nothing(runs):
    trace = traced(saved_elsewhere(runs[1], runs[1], 3), END)
    assert not trace.guard.adopted and frame(trace, 3).restart_note == ""


def test_rounding_is_corrected_without_a_word(runs):
    (anchor,) = traced(runs[1], 3).saved_steps(3)
    after = anchor.after.replace(weights=anchor.after.weights * (1 + 1e-14))
    trace = traced(runs[1].with_saved_steps((replace(anchor, after=after),)), 3)
    assert trace.at(3)[2].state is after and trace.guard.caveats == []


@pytest.mark.parametrize("budget", [10**8, 3000])
def test_the_saved_step_is_shown_and_the_run_goes_on_from_it(budget):
    here, there = (
        small_scene("svc", "moons", 40, selection=rule).experiments[0]
        for rule in ("second-order", "most-violating")
    )
    trace, theirs = Trace(saved_elsewhere(here, there, 18), Checkpoints(budget)), traced(there, 18)
    trace.extend()
    assert same(trace.at(18)[1], theirs.at(18)[1])
    assert frame(trace, 18).touched == frame(theirs, 18).touched
    assert "replay differently" in frame(trace, 18).restart_note
    assert same(trace.at(17)[2].state, state_at(here, 17))
    step = trace.at(18)[2]
    assert same(trace.at(19)[2].state, step.algorithm.next(step.data, state_at(there, 18)))
    assert frame(trace, 25).restart_note == ""


def test_a_replay_that_ends_too_soon_still_reaches_the_saved_step(runs):
    short, long = runs
    end, step = traced(short, END).head, traced(long, END).head - 1
    trace = traced(saved_elsewhere(short, long, step), END)
    assert same(trace.at(step)[2].state, state_at(long, step))
    assert same(trace.at(end + 1)[2].state, state_at(short, end))
    assert trace.head > step and "replay differently" in frame(trace, step).restart_note


def test_saving_again_keeps_the_steps_that_the_run_depends_on(runs):
    reopened = saved_elsewhere(runs[0], runs[1], 2)
    assert [anchor.step for anchor in traced(reopened, 3).saved_steps(3)] == [2, 3]
    exact = saved_elsewhere(runs[1], runs[1], 2)
    assert [anchor.step for anchor in traced(exact, 3).saved_steps(3)] == [3]


def test_an_edit_frees_the_steps_after_it_and_undo_holds_them_again(runs):
    reopened = saved_elsewhere(runs[0], runs[1], 4)
    earlier, later = (
        Scene((reopened,)).intervened(at, lambda s: s, "Edit")[0].experiments[0] for at in (2, 4)
    )
    assert (earlier.saved_steps, later.saved_steps) == ((), reopened.saved_steps)
    assert replace(reopened, setup=runs[1].setup).saved_steps == ()
    trace = traced(reopened, END)
    for now, before in ((earlier, reopened), (reopened, earlier)):
        trace.follow(now, now.shared_steps(before))
        trace.extend()
        assert same(trace.at(4)[2].state, state_at(now, 4))
        assert bool(trace.guard.caveats) == (now is reopened)


@pytest.mark.parametrize("step", [2, 5000])
def test_a_state_that_does_not_fit_is_set_aside(runs, step):
    state = state_at(runs[1], 2)
    broken = state.replace(weights=state.weights[:1])
    trace = traced(
        Experiment(runs[1].setup).with_saved_steps((SavedStep(step, state, broken),)), END
    )
    assert "does not fit" in trace.guard.caveats[0]
    assert same(trace.at(trace.head)[2].state, state_at(runs[1], END))
