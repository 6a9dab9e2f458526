"""The whole document: one experiment, or two being compared on the same points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from algorithms.programs.program import Program
from mlgui.document.experiment import END, Experiment, Intervention, Setup
from mlgui.document.presets import Recipe, find_preset

Change = Callable[[Setup], Setup]


@dataclass(frozen=True, eq=False)
class Scene:
    """One run, or two side by side."""

    experiments: tuple[Experiment, ...]
    recipe: Recipe | None = None  # while the points are still exactly a preset's

    @classmethod
    def of_preset(cls, preset: str, algorithm: str, /, **parameters: Any) -> Self:
        recipe = find_preset(preset).recipe()
        setup = Setup.of(recipe.points(), algorithm, **parameters)
        return cls((Experiment(replace(setup, held_out=find_preset(preset).held_out)),), recipe)

    @property
    def usual_axes(self) -> tuple[int | str, ...]:
        return find_preset(self.recipe.preset).axes if self.recipe else ()

    @property
    def programs(self) -> list[Program]:
        """The user's own code that it runs."""
        return [id for run in self.experiments if isinstance(id := run.setup.algorithm, Program)]

    def allowing_code(self, allowed: bool) -> Self:
        def changed(run: Experiment) -> Experiment:
            setup = run.setup_at(END)
            if not isinstance(setup.algorithm, Program):
                return run
            return Experiment(replace(setup, algorithm=setup.algorithm.allowing(allowed)))

        return replace(self, experiments=tuple(map(changed, self.experiments)))

    def restarted(
        self,
        change: Change,
        side: int | None = None,
        init: Mapping[str, Any] | None = None,
        step: int = END,
    ) -> Self:
        """Fresh runs from the setups at `step`. `change` is for one side, or for all."""
        fresh = []
        for k, old in enumerate(self.experiments):
            before = old.setup_at(step)
            mine = side in (None, k)
            setup = change(before) if mine else before
            kept = old.init if setup.algorithm == old.setup.algorithm else None
            start = init if mine and init is not None else kept
            untouched = setup is old.setup and start is old.init and not old.interventions
            fresh.append(old if untouched else Experiment(setup, start or None))
        return self._with(fresh, step)

    def reconsidered(self) -> Self:
        """With each fresh run standardised or not, as its points and algorithm need."""
        return replace(self, experiments=tuple(run.reconsidered() for run in self.experiments))

    def holding_out(self, fraction: float) -> Self:
        points = self.experiments[0].setup_at(END).points.refitted(fraction)
        return self.restarted(lambda setup: replace(setup, points=points, held_out=fraction))

    def intervened(
        self,
        step: int,
        change: Change,
        label: str,
        side: int | None = None,
        init: Mapping[str, Any] | None = None,
        choice: tuple[int, ...] | None = None,
    ) -> tuple[Self, int]:
        """Carries on from `step`, dropping later interventions. Also gives the step to show."""
        sides = range(len(self.experiments)) if side is None else [side]
        experiments = [experiment.until(step) for experiment in self.experiments]
        fold = choice is None and all(experiments[k].just_changed(step) for k in sides)
        for k in sides:
            setup = change(experiments[k].setup_at(step))
            experiments[k] = (
                experiments[k].amended(step, setup, init)
                if fold
                else experiments[k].extended(Intervention(step, setup, label, init, choice))
            )
        return self._with(experiments, END), step if fold else step + 1

    def _with(self, experiments: list[Experiment], step: int) -> Self:
        same_points = (
            experiments[0].setup_at(step).points is self.experiments[0].setup_at(END).points
        )
        recipe = self.recipe if same_points else None
        return replace(self, experiments=tuple(experiments), recipe=recipe)
