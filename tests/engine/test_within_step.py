from itertools import count

import pytest

from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.presets import Recipe
from mlgui.document.scene import Scene
from mlgui.engine import within_step
from mlgui.engine.messages import COARSE, CloseRun, FrameRequest, Preparing, RunMessage, WithinStep
from mlgui.engine.trainer import Trainer


@pytest.fixture
def trainer(monkeypatch):
    """Its clock jumps ahead, so that every step seems long."""
    ticks = count()
    monkeypatch.setattr(within_step, "perf_counter", lambda: 2.0 ** (30 + next(ticks)))
    monkeypatch.setattr(within_step, "AT_REST", 0)
    trainer = Trainer()
    trainer.news = []
    trainer.post = trainer.news.append
    return trainer


def ask(trainer, step, algorithm="mlp", **parameters):
    points = Recipe("moons", 64, 0.2).points()
    experiment = Experiment(Setup.of(points, algorithm, **parameters))
    (frame,) = trainer.answer(RunMessage(0, 1, FrameRequest(step, patience=END), experiment))
    return frame


def test_a_long_epoch_shows_the_model_so_far_and_ends_the_same(trainer):
    frame = ask(trainer, 1, batch=1)
    first = trainer.news[0]
    assert (first.step, first.words) == (1, "23% done") and first.marks
    assert frame.state.w.tolist() == ask(Trainer(), 1, batch=1).state.w.tolist()


def test_a_re_estimate_says_how_far_it_is(trainer):
    ask(trainer, 1, "rvm")
    first = next(news for news in trainer.news if isinstance(news, WithinStep))
    assert first.words.startswith("round 1 of Newton's method")


def test_a_long_start_says_how_far_it_is(trainer):
    experiment = Scene.of_preset("iris", "rvm").experiments[0]
    list(trainer.answer(RunMessage(0, 1, FrameRequest(0), experiment)))
    assert all(isinstance(news, Preparing) for news in trainer.news)
    assert trainer.news[0].words.startswith("machine 1 of 3, round 1 of Newton's method")
    assert trainer.news[-1].words.startswith("machine 3 of 3")


def test_training_ahead_of_a_paused_run_says_nothing(trainer):
    ask(trainer, 0, batch=1, epochs=2)
    while trainer.busy():
        list(trainer.work())
    assert trainer.news == []


@pytest.fixture
def ahead(trainer):
    """It has shown step 1, and is about to begin step 2 in advance."""
    ask(trainer, 1, batch=1, epochs=3)
    trainer.news.clear()
    trainer.inbox = inbox = []
    trainer.peek, trainer.take = lambda: next(iter(inbox), None), inbox.pop
    return trainer


def test_a_recorded_step_is_shown_from_the_middle_of_a_later_one(ahead):
    ahead.inbox.append(RunMessage(0, 1, FrameRequest(0), None))
    list(ahead.work())
    (frame,) = ahead.news
    assert (frame.step, frame.progress.head, ahead.inbox) == (0, 1, [])
    (later,) = ahead.answer(RunMessage(0, 1, FrameRequest(3, patience=END), None))
    assert later.state.w.tolist() == ask(Trainer(), 3, batch=1, epochs=3).state.w.tolist()


def test_a_step_begun_in_advance_shows_its_progress_once_it_is_wanted(ahead):
    ahead.inbox.append(RunMessage(0, 1, FrameRequest(2), None))
    list(ahead.work())
    assert ahead.news[0].step == 2 and ahead.news[0].marks and len(ahead.inbox) == 1


def test_a_change_does_not_wait_for_a_step_begun_in_advance(ahead):
    ahead.inbox.append(CloseRun(1))
    assert list(ahead.work()) == [] and ahead.news == []
    (frame,) = ahead.answer(RunMessage(0, 1, FrameRequest(1), None))
    assert frame.progress.head == 1
    ahead.inbox.clear()
    (later,) = ahead.answer(RunMessage(0, 1, FrameRequest(3, patience=END), None))
    assert later.state.w.tolist() == ask(Trainer(), 3, batch=1, epochs=3).state.w.tolist()


@pytest.mark.parametrize(("patience", "pictures"), [(0.0, True), (0.01, False)])
def test_in_fast_play_a_step_is_shown_as_often_as_the_window_takes_frames(
    monkeypatch, patience, pictures
):
    ticks = count()
    monkeypatch.setattr(within_step, "perf_counter", lambda: 1e-3 * next(ticks))
    monkeypatch.setattr("mlgui.engine.trainer.perf_counter", lambda: 0.0)
    trainer, news = Trainer(), []
    trainer.post = news.append
    experiment = Experiment(Setup.of(Recipe("moons", 64, 0.2).points(), "mlp", batch=1))
    request = FrameRequest(1, resolution=COARSE, patience=patience)
    list(trainer.answer(RunMessage(0, 1, request, experiment)))
    assert bool(news) == pictures
