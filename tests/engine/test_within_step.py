from itertools import count

import pytest

from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.presets import Recipe
from mlgui.engine import within_step
from mlgui.engine.messages import FrameRequest, RunMessage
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
    assert trainer.news[0].words.startswith("round 1 of Newton's method")


def test_training_ahead_of_a_paused_run_says_nothing(trainer):
    ask(trainer, 0, batch=1, epochs=2)
    while trainer.busy():
        list(trainer.work())
    assert trainer.news == []
