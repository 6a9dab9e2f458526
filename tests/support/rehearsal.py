"""Plays a lesson's page through the real engine, without a window."""

from dataclasses import replace

import numpy as np

from mlgui.course.answers import number_in
from mlgui.course.lessons.conditions import parse_conditions
from mlgui.course.lessons.facts import facts_of, facts_of_lab
from mlgui.course.lessons.lesson import LabScene
from mlgui.document.experiment import END
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import FrameRequest, RunProgress
from mlgui.engine.trace import Trace


def rehearse(page):
    return LabRehearsal(page) if isinstance(page.scene, LabScene) else BenchRehearsal(page)


class Rehearsal:
    typed = None
    objection = ""
    bench = player = property(lambda self: self)  # it stands in for both

    @property
    def facts(self):
        return self.readings() | {"answer": self.typed}

    @property
    def met(self):
        return (self.page.on_paper or not self.objection) and self.page.met(self.facts)

    def answer(self, text):
        self.typed = number_in(text)

    def play(self, script):
        """Gives the expectations that were not true."""
        untrue = []
        for action in script:
            action.perform(self)
            if action.verb == "expect":
                facts = self.facts
                untrue += [
                    f"{condition.text}, but it is {condition.quantity.read(facts)}"
                    for condition in parse_conditions(action.words[0])
                    if not condition.holds(facts)
                ]
        return untrue


class BenchRehearsal(Rehearsal):
    """Edits the scene as the workbench does."""

    def __init__(self, page):
        self.page, self.given, self.trace = page, page.scene, None
        self.judging = page.scene.judging
        self._show(self.given.scene, self.given.step)

    @property
    def setup(self):
        return self.scene.experiments[0].setup_at(self.step)

    @property
    def points(self):
        return self.setup.points

    @property
    def objection(self):
        return self.given.objection(self.setup)

    @property
    def frame(self):
        self.seek(self.target)
        with np.errstate(all="ignore"):
            request = FrameRequest(self.step, resolution=8, judging=self.judging)
            return make_frame(self.trace, request, RunProgress(0, 0))

    def readings(self):
        return facts_of(self.frame, self.scene.experiments[0], self.given.setup.points)

    def seek(self, step):
        with np.errstate(all="ignore"):
            self.trace.extend(step)
        self.target = self.step = min(step, self.trace.head)

    def restart(self):
        self._show(self.scene.restarted(lambda setup: setup, init={}), 0)

    def set(self, name, value):
        if name == "standardise":
            self._show(self.scene.restarted(lambda s: replace(s, standardise=value), init={}), 0)
            return
        values = self.setup.with_parameters({**self.setup.parameters, name: value}).parameters
        if name == "seed":
            self._show(self.scene.restarted(lambda s: replace(s, parameters=values)), 0)
        else:
            self._carry_on(lambda s: replace(s, parameters=values))

    def set_judging(self, judging):
        self.judging = judging

    def set_model(self, init):
        self._carry_on(lambda setup: setup, init)

    def edit_points(self, edit, label):
        self._carry_on(lambda setup: replace(setup, points=edit(setup.points)))

    def use_inputs(self, inputs):
        points = self.setup.using(inputs)
        self._show(self.scene.restarted(lambda setup: setup.with_points(points), init={}), 0)

    def choose(self, ids):
        self._show(*self.scene.intervened(self.step, lambda s: s, "", choice=ids), fitted=False)
        self.seek(self.target)
        assert not self.frame.refusal, self.frame.refusal

    def _carry_on(self, change, init=None):
        if self.given.keep_fitted:
            self._show(self.scene.restarted(change, init=init, step=self.step), 0)
        else:
            self._show(*self.scene.intervened(self.step, change, "", init=init))

    def _show(self, scene, step, fitted=True):
        """Training waits until a frame is wanted, so two edits in a row cost one run."""
        experiment = scene.experiments[0]
        shared = experiment.shared_steps(self.trace and self.trace.experiment)
        if shared < 0:
            self.trace = Trace(experiment)
        else:
            self.trace.follow(experiment, shared)
        self.scene, self.step = scene, step
        self.target = END if fitted and self.given.keep_fitted else step


class LabRehearsal(Rehearsal):
    def __init__(self, page):
        self.page, self.lab = page, page.scene.lab

    @property
    def objection(self):
        return self.page.scene.objection(self.lab)

    def readings(self):
        return facts_of_lab(self.lab)

    def set(self, name, value):
        self.lab = self.lab.with_values({name: value})
