"""The edits that a user can make. Every gesture comes here and leaves as a new scene."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec

from PySide6.QtCore import QObject, Signal

from algorithms.core.data import Task
from algorithms.core.errors import InputError
from algorithms.core.parameters import Choice
from algorithms.registry import find, first_for
from mlgui.document.comparisons import ComparisonPreset
from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.history import Snapshot
from mlgui.document.points import Points
from mlgui.document.presets import Recipe, find_preset
from mlgui.document.scene import Change, Scene
from mlgui.engine.metric_log import Series
from mlgui.engine.worker import Runner, Worker
from mlgui.session.live_scene import LiveScene
from mlgui.session.run_client import RunClient

P = ParamSpec("P")
BRANCHED = "This replaces what you did later in the run. Undo brings that back."


class Attempt(NamedTuple):
    """Something done by hand that the worker may refuse, and what must then be put back."""

    scene: Scene
    init: Mapping[str, Any] | None
    future: list[Snapshot]
    earlier_curves: list[list[Series]]


def reported(
    method: Callable[Concatenate["Workbench", P], None],
) -> Callable[Concatenate["Workbench", P], None]:
    """Refused input becomes a message in the window, and the scene stays as it was."""

    @wraps(method)
    def guarded(bench: "Workbench", /, *args: P.args, **kwargs: P.kwargs) -> None:
        try:
            method(bench, *args, **kwargs)
        except InputError as error:
            bench.said.emit(str(error), True)

    return guarded


class Workbench(LiveScene):
    refused = Signal(object, str)  # values that were set by hand, and why they cannot be used

    def __init__(
        self, scene: Scene, runner: type[Runner] = Worker, parent: QObject | None = None
    ) -> None:
        super().__init__(scene, runner, parent)
        self._remembered: dict[str, Mapping[str, Any]] = {}  # each algorithm's last parameters
        self._attempt: Attempt | None = None

    # Edits that carry on from the model on screen.

    @reported
    def edit_points(self, edit: Callable[[Points], Points], label: str) -> None:
        points = edit(self.points)
        if points is not self.points:
            if len(self.points) > 1 and not len(points):
                self.replacing.emit()
            self._carry_on(lambda setup: replace(setup, points=points), label, reconsider=True)

    @reported
    def set_parameter(self, name: str, value: Any) -> None:
        setup = self.setup
        values = setup.with_parameters({**setup.parameters, name: value}).parameters
        if values == setup.parameters:
            return
        parameter = find(setup.algorithm).parameters()[name]
        label = f"Change {parameter.label.lower()}"
        change: Change = partial(replace, parameters=values)
        # Another kernel or solver may need other units, but moving a slider never changes them.
        if isinstance(parameter, Choice) and not self.client.experiment.init:
            suited = change(setup).reconsidered()
            if suited.standardise != setup.standardise:
                scene = self.scene.restarted(lambda _: suited, self.focus, step=self.player.step)
                self._branch(scene, 0, label, self.keep_fitted)
                return
        # A seed that changed only the rest of a run would not give the same run next time.
        apply = self._restart if name == "seed" else self._carry_on
        apply(change, label, self.focus)

    def set_model(self, init: Mapping[str, Any], label: str = "Set the model by hand") -> None:
        with self._attempting(init):
            self._carry_on(lambda setup: setup, label, self.focus, init)

    def start_from(self, init: Mapping[str, Any], standardise: bool) -> None:
        """A fresh run, for values that are in other units than the model's or are to be kept."""

        def change(setup: Setup) -> Setup:
            same = setup.standardise == standardise
            return setup if same else replace(setup, standardise=standardise, automatic=False)

        self.player.pause()
        scene = self.scene.restarted(change, self.focus, init)
        with self._attempting(init):
            self._commit(scene, 0, "Set the model by hand")

    def choose(self, ids: tuple[int, ...]) -> None:
        """Takes the next step with these points."""
        self.player.pause()
        label = "Choose the next step"
        scene, step = self.scene.intervened(
            self.player.step, lambda s: s, label, self.focus, choice=ids
        )
        with self._attempting(None):
            self._branch(scene, step, label)

    # Edits that start afresh.

    @reported
    def rename_class(self, label: int, name: str) -> None:
        """The names decide which class is the positive one, so the model cannot carry on."""
        latest = self.scene.experiments[self.focus].setup_at(END).points
        points = latest.with_class_named(min(label, len(latest.classes) - 1), name)
        if points is not latest:
            scene = self.scene.restarted(lambda setup: replace(setup, points=points), init={})
            self._commit(scene, 0, "Rename class", self.keep_fitted)

    @reported
    def edit_columns(self, edit: Callable[[Points], Points], label: str) -> None:
        """A model of other inputs cannot carry on."""
        latest = self.scene.experiments[self.focus].setup_at(END).points
        if (points := edit(latest)) is latest:
            return
        scene = self.scene.restarted(lambda setup: setup.with_points(points), init={})
        recipe = self.scene.recipe if points.values is latest.values else None
        self._commit(replace(scene.reconsidered(), recipe=recipe), 0, label, self.keep_fitted)

    def use_inputs(self, inputs: Collection[int]) -> None:
        self.edit_columns(
            lambda points: replace(self.setup, points=points).using(inputs), "Choose columns"
        )

    def add_column(self) -> None:
        """An input, so it goes before a target."""
        before = self.setup.columns[-1] if self.setup.task == "regress" else None
        self.edit_columns(lambda points: points.with_new_column(before), "Add a column")

    def add_target(self) -> None:
        self.edit_columns(Points.with_new_target, "Add a target")

    def restart(self) -> None:
        """From the beginning, with the latest points and parameters and nothing set by hand."""
        scene = self.scene.restarted(lambda setup: setup, init={})
        if scene.experiments == self.scene.experiments:
            self.player.seek(0)
        else:
            self._commit(scene.reconsidered(), 0, "Restart", self.keep_fitted)

    def adopt(self, parameters: Mapping[str, Any], label: str) -> None:
        """Trains with these parameters from the start, and shows the finished model."""
        self.player.pause()
        scene = self.scene.restarted(
            lambda setup: replace(setup, parameters=parameters), self.focus, {}, self.player.step
        )
        self._branch(scene, 0, label, True)

    def restart_with(self, parameters: Mapping[str, Any], label: str) -> None:
        self.player.pause()
        self._restart(partial(replace, parameters=parameters), label, self.focus)

    def use_convention(self, title: str) -> None:
        """Its numbers are meant for the points as they are, so standardising stops."""
        values = {**self.setup.parameters, **find(self.setup.algorithm).conventions[title]}

        def change(setup: Setup) -> Setup:
            by_hand = setup.standardise and not setup.automatic
            return replace(setup.with_parameters(values), standardise=by_hand)

        self.player.pause()
        self._commit(self.scene.restarted(change, self.focus, {}), 0, title, self.keep_fitted)

    def setup_for(self, id: str) -> Setup:
        """What choosing this other algorithm would train."""
        values = self._remembered.get(id, {})
        return replace(self.setup, algorithm=id).with_parameters(values).reconsidered()

    def set_algorithm(self, id: str) -> None:
        if id == self.setup.algorithm:
            return
        self._remembered[self.setup.algorithm] = self.setup.chosen_parameters
        values = self._remembered.get(id, {})
        scene = self.scene.restarted(
            lambda s: replace(s, algorithm=id).with_parameters(values), self.focus
        )
        if find(id).task != self.setup.task:
            scene = replace(scene, experiments=(scene.experiments[self.focus],))
        # Untouched preset points are nobody's work, so they may make way for suitable ones.
        preset = scene.recipe and find_preset(scene.recipe.preset)
        # Real data were chosen for their own sake, and stay for any task that they suit.
        swap = preset and find(id).task not in preset.tasks[: 1 if preset.shape else None]
        if swap and find(id).task != self.setup.task:
            recipe = find_preset(find(id).preset).recipe()
            self.open(_with_points(scene, recipe.points(), recipe), "Change mode")
        else:
            self._commit(scene.reconsidered(), 0, "Change algorithm", self.keep_fitted)

    def set_task(self, task: Task) -> None:
        if task != self.setup.task:
            self.set_algorithm(first_for(task))

    @reported
    def use_recipe(self, recipe: Recipe) -> None:
        old, points = self.scene.recipe, recipe.points()
        if old is not None and old.preset == recipe.preset:
            if len(points.columns) == len(self.points.columns):  # the ticked columns stay
                points = replace(points, columns=self.points.columns, target=self.points.target)
            scene = self.scene.restarted(lambda setup: setup.with_points(points), init={})
            self.replacing.emit()
            self._commit(replace(scene, recipe=recipe), 0, "Change the points", self.keep_fitted)
        else:
            self.open(_with_points(self.scene, points, recipe), "Choose a preset")

    def use_points(self, points: Points, label: str) -> None:
        self.open(_with_points(self.scene, points, None), label)

    def clear(self) -> None:
        self.player.pause()
        empty = replace(self.points.erased(self.points.ids), projection=None)
        self.replacing.emit()
        self._commit(_with_points(self.scene, empty, None), 0, "Clear")
        self._forget_earlier_curves()

    def set_held_out(self, fraction: float) -> None:
        if fraction != self.setup.held_out:
            scene = self._origin().scene.holding_out(fraction)
            self._commit(scene, 0, "Change held out", self.keep_fitted)

    def set_standardise(self, on: bool) -> None:
        scene = self.scene.restarted(partial(replace, standardise=on, automatic=False), init={})
        self._commit(scene, 0, "Standardise", self.keep_fitted)

    def toggle_comparing(self) -> None:
        """Puts a twin beside the run in focus, or keeps only that run."""
        mine = self.scene.experiments[self.focus]
        if len(self.clients) > 1:
            alone = replace(self.scene, experiments=(mine,))
            self._commit(alone, self.player.step, "Stop comparing")
            return
        twins = tuple(Experiment(mine.setup_at(END), mine.init) for _ in range(2))
        self._commit(replace(self.scene, experiments=twins), 0, "Compare", self.keep_fitted)
        self.set_focus(1)
        self.said.emit("Now give this side another algorithm, or other parameters.", False)

    def open_comparison(self, comparison: ComparisonPreset) -> None:
        """On the user's own points if there are any, and otherwise on ones that suit the pair."""
        latest = self.scene.experiments[self.focus].setup_at(END)
        own = self.scene.recipe is None and len(latest.points) > 0
        kept: dict[str, Any] = {"held_out": latest.held_out}
        if not latest.automatic and (own or latest.standardise):
            kept |= {"standardise": latest.standardise, "automatic": False}
        scene = comparison.scene(latest.points if own else None).restarted(partial(replace, **kept))
        self.open(scene, "Compare")

    # What the edits share.

    def _restart(self, change: Change, label: str, side: int | None = None) -> None:
        self._commit(self.scene.restarted(change, side), 0, label, self.keep_fitted)

    def _carry_on(
        self,
        change: Change,
        label: str,
        side: int | None = None,
        init: Any = None,
        reconsider: bool = False,
    ) -> None:
        origin = self._origin()
        runs = origin.scene.experiments if side is None else [origin.scene.experiments[side]]
        afresh = not all(find(run.setup.algorithm).carries_on for run in runs)
        if self.keep_fitted or afresh:
            scene, step = origin.scene.restarted(change, side, init, origin.step), 0
        else:
            scene, step = origin.scene.intervened(origin.step, change, label, side, init)
        to_end = self.keep_fitted or (afresh and (origin.step > 0 or self.player.target > 0))
        self._branch(scene.reconsidered() if reconsider else scene, step, label, to_end)

    def _branch(self, scene: Scene, step: int, label: str, to_end: bool = False) -> None:
        """Commits an edit made at the step on screen, and says so if later ones are lost."""
        origin = self._origin()
        first = origin.scene.experiments[0]
        drawn_later = first.setup_at(END).points is not first.setup_at(origin.step).points
        if drawn_later and origin.scene is self.scene:
            self.replacing.emit()
        self._commit(scene, step, label, to_end)
        if any(run.until(origin.step) is not run for run in origin.scene.experiments):
            self.said.emit(BRANCHED, False)

    @contextmanager
    def _attempting(self, init: Mapping[str, Any] | None) -> Iterator[None]:
        future = [*self.history.future]
        earlier_curves = [client.earlier_curves for client in self.clients]
        yield
        if self._gesture is None:
            self._attempt = Attempt(self.scene, init, future, earlier_curves)
            if self.player.target == END:  # only the step itself tells of a refusal
                self.player.jump(self.player.step)

    def _judge(self, attempt: Attempt, refusal: str) -> None:
        if refusal and self._gesture is None:
            before, self.history.future = self.history.past.pop(), attempt.future
            for client, earlier_curves in zip(self.clients, attempt.earlier_curves, strict=True):
                client.earlier_curves = earlier_curves
            self.player.pause()
            self._show(before.scene, before.step, self.keep_fitted)
        elif self.keep_fitted and attempt.init is not None:
            self.player.seek(END)
        if refusal:
            self.said.emit(refusal, True)
            self.refused.emit(attempt.init, refusal)

    def _on_frame(self, client: RunClient) -> None:
        super()._on_frame(client)
        if client is self.client and client.frame and client.current and (attempt := self._attempt):
            self._attempt = None
            if attempt.scene is self.scene:
                self._judge(attempt, client.frame.refusal)


def _with_points(scene: Scene, points: Points, recipe: Recipe | None) -> Scene:
    """A preset that holds points out does so only for as long as it is on the canvas."""
    old, new = (find_preset(r.preset).held_out if r else 0.0 for r in (scene.recipe, recipe))

    def change(setup: Setup) -> Setup:
        held_out = new if setup.held_out == old else setup.held_out
        return replace(setup, held_out=held_out).with_data(points)

    fresh = scene.restarted(change, init={})
    return replace(fresh.reconsidered(), recipe=recipe)
