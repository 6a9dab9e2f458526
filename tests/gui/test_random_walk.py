"""Thousands of user actions, after which the screen must be what a fresh replay gives."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms.core.marks import Handle
from algorithms.core.parameters import Choice, Flag
from algorithms.core.wording import unbroken
from algorithms.registry import ALGORITHMS, find
from mlgui.canvas.tools import TOOLS
from mlgui.document.presets import PRESETS, Recipe
from mlgui.engine.frames import make_frame
from mlgui.engine.trace import Trace
from mlgui.engine.worker import Worker
from tests.support.runs import same
from tests.support.tiers import thorough
from tests.support.user import LEFT, RIGHT, Key, Modifier


class Walker:
    def __init__(self, user, seed):
        self.user, self.bench, self.rng = user, user.bench, np.random.default_rng(seed)

    def one_of(self, options):
        options = list(options)
        return options[self.rng.integers(len(options))]

    def somewhere(self):
        """A handle, a point or the background."""
        places = [mark.xy for mark in self.user.canvas.marks if isinstance(mark, Handle)]
        places += list(self.rng.permutation(self.bench.view.xy)[:6])
        box = self.user.canvas.box
        places += list(self.rng.uniform(box[::2], box[1::2], (4, 2)))
        pixel = np.clip(self.user.canvas.mapping.pixels(self.one_of(places)), -2000, 2000)
        return QPoint(*pixel.round().astype(int).tolist())

    def click(self):
        QTest.mouseClick(
            self.user.canvas.viewport(), self.one_of([LEFT, RIGHT]), pos=self.somewhere()
        )

    def drag(self):
        viewport, at = self.user.canvas.viewport(), self.somewhere()
        QTest.mousePress(viewport, LEFT, pos=at)
        for _ in range(2):
            at += QPoint(*self.rng.integers(-40, 40, 2).tolist())
            QTest.mouseMove(viewport, at)
        QTest.mouseRelease(viewport, LEFT, pos=at)

    def tool(self):
        self.user.window.commands[self.one_of(TOOLS)].trigger()

    def transport(self):
        keys = [Key.Key_Right] * 4 + [Key.Key_Left, Key.Key_Space, Key.Key_Home, Key.Key_End]
        QTest.keyClick(self.user.canvas, self.one_of(keys))

    def scrub(self):
        timeline = self.user.window.centre.transport.timeline
        QTest.mouseClick(timeline, LEFT, pos=QPoint(int(self.rng.integers(timeline.width())), 15))

    def undo(self):
        QTest.keyClick(
            self.user.canvas,
            self.one_of([Key.Key_Z, Key.Key_Z, Key.Key_Y]),
            Modifier.ControlModifier,
        )

    def parameter(self):
        form = self.user.window.algorithm.form
        entry = self.one_of(
            [entry for entry in form.entries.values() if entry.isVisible()] or [None]
        )
        if entry is None:
            return
        if isinstance(entry.parameter, Flag):
            entry.box.click()
        elif isinstance(entry.parameter, Choice):
            QTest.keyClick(entry.chooser, self.one_of([Key.Key_Up, Key.Key_Down]))
        elif entry.slider is not None:
            QTest.keyClick(entry.slider, self.one_of([Key.Key_PageUp, Key.Key_Left, Key.Key_Right]))

    def algorithm(self):
        self.bench.set_algorithm(self.one_of(ALGORITHMS))

    def data(self):
        task = find(self.bench.setup.algorithm).task
        preset = self.one_of(id for id, p in PRESETS.items() if task in p.tasks and not p.credit)
        self.bench.use_recipe(Recipe(preset, int(self.rng.integers(2, 30)), 0.3))
        self.bench.set_held_out(self.one_of([0, 0, 0.3]))

    def command(self):
        ids = ["compare", "keep fitted", "standardise", "restart", "fit", "snap", "select all"]
        ids += ["erase selection", "add class", "remove class", "class 2", "faster", "zoom out"]
        self.user.window.commands[self.one_of(ids)].trigger()

    def columns(self):
        setup, bar = self.bench.setup, self.user.window.centre.axes_bar
        inputs = [k for k in range(len(setup.points.columns)) if k not in setup.columns[setup.p :]]
        self.one_of(
            [
                self.bench.add_column,
                lambda: self.bench.use_inputs([k for k in inputs if self.rng.random() < 0.6]),
                lambda: bar.isVisible() and QTest.keyClick(bar.up, Key.Key_Down),
                lambda: bar.across.isVisible() and QTest.keyClick(bar.across, Key.Key_Up),
            ]
        )()

    def focus(self):
        self.one_of(self.user.window.centre.panes).name.click()

    def act(self):
        often = [self.click, self.transport] * 4 + [self.drag, self.undo, self.parameter] * 2
        rare = [self.tool, self.scrub, self.algorithm, self.data, self.command, self.focus]
        self.one_of([*often, *rare, self.columns])()
        QApplication.processEvents()


def check_against_a_fresh_replay(user):
    user.bench.player.pause()
    user.wait()
    for pane, experiment in zip(
        user.window.centre.panes, user.bench.scene.experiments, strict=True
    ):
        shown, trace = pane.client.frame, Trace(experiment)
        assert not shown.details, shown.details
        trace.extend(user.step)
        with np.errstate(all="ignore"):
            fresh = make_frame(
                trace, replace(shown.request, step=user.step, box=pane.canvas.box), shown.progress
            )
        assert shown.step == fresh.step
        assert same(pane.canvas.marks, fresh.marks)
        assert same([shown.explanation, shown.problem], [fresh.explanation, fresh.problem])
        assert pane.canvas.setup is experiment.setup_at(user.step)
    if user.frame.explanation is not None:
        assert user.window.step.sentence.text() == unbroken(user.frame.explanation.text)
    assert user.window.points.model.points is user.points


@pytest.mark.parametrize(("seed", "rounds"), [(2, 5), thorough(0, 20), thorough(1, 20)])
def test_a_random_walk_raises_nothing_and_ends_on_a_true_picture(launch, seed, rounds):
    user = launch("perceptron", Worker)
    faults = []
    user.bench.runs.framed.connect(
        lambda client: client.frame and faults.append(client.frame.details)
    )
    walker = Walker(user, seed)
    for _ in range(rounds):
        for _ in range(50):
            walker.act()
        check_against_a_fresh_replay(user)
    assert not "".join(faults)
