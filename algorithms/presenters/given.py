"""Shows a model that was given by its values, with the help of its learner's own presenter."""

from collections.abc import Iterator
from typing import Any

from algorithms.core import drawing
from algorithms.core.context import StepContext
from algorithms.core.equation import Equation
from algorithms.core.explanation import Explanation
from algorithms.core.given import GivenModel
from algorithms.core.marks import Contour, Dots, Ellipse, Field, Mark
from algorithms.core.presenter import Code, InsideViews, LineViews, Presenter
from algorithms.core.solution import Fractions, Solution
from algorithms.core.views import Curve
from algorithms.core.wording import count
from algorithms.learners.multiclass import Committee

Context = StepContext[GivenModel, Any, Any]


class GivenSolution(Solution[GivenModel, Any, Any]):
    def __init__(self, presenter: "GivenPresenter") -> None:
        self.presenter = presenter

    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        presenter, own = self.presenter.inner(ctx)
        return presenter.solution.exact(own, before)

    def unused(self, ctx: Context) -> tuple[str, ...]:
        presenter, own = self.presenter.inner(ctx)
        return presenter.solution.unused(own)

    def equation(self, ctx: Context, room: int) -> Equation:
        presenter, own = self.presenter.inner(ctx)
        return presenter.solution.equation(own, room)


class GivenPresenter(Presenter[GivenModel, Any, Any]):
    any_columns = True

    def __init__(
        self, single: Presenter[Any, Any, Any], committee: Presenter[Any, Any, Any]
    ) -> None:
        self._single, self._committee = single, committee
        self.solution = GivenSolution(self)

    def inner(self, ctx: Context) -> tuple[Presenter[Any, Any, Any], StepContext[Any, Any, Any]]:
        """On the made-up points, so only what is about the model may be taken from it."""
        learner, data = ctx.algorithm.stand_in(ctx.data)
        own: StepContext[Any, Any, Any] = StepContext(
            learner, data, None, ctx.after, ctx.view, exact=ctx.exact
        )
        return self._committee if isinstance(learner, Committee) else self._single, own

    def pseudocode(self, algorithm: GivenModel) -> tuple[str, ...]:
        return ("take the values as given",)

    def curves(self, algorithm: GivenModel) -> tuple[Curve, ...]:
        return ()

    def explain(self, ctx: Context) -> Explanation:
        scored = (
            f"It is scored on {count(ctx.data.N, 'point')}"
            if ctx.data.N
            else "Points that you add are only scored"
        )
        own = Explanation("Your model", f"{scored}.", 0, ())
        return own.with_hint("Restart (R) trains it afresh.")

    def code(self, ctx: Context) -> Code:
        presenter, own = self.inner(ctx)
        return presenter.code(own)

    def marks(self, ctx: Context) -> Iterator[Mark]:
        presenter, own = self.inner(ctx)
        if ctx.data.task == "regress":
            yield from drawing.regression(ctx if ctx.data.N else own, with_points=ctx.data.N > 0)
            return
        if ctx.data.task == "classify":
            yield from drawing.regions(ctx.view, ctx.view.grid(ctx.model), 2.0)
        kinds = (Ellipse,) if ctx.data.task == "classify" else (Ellipse, Field, Contour)
        for mark in presenter.marks(own):
            landmark = isinstance(mark, Dots) and mark.shape == "diamond"
            if landmark or isinstance(mark, kinds):
                yield mark

    def above_line(self, ctx: Context) -> LineViews:
        presenter, own = self.inner(ctx)
        return presenter.above_line(own)

    def insides(self, ctx: Context) -> InsideViews:
        presenter, own = self.inner(ctx)
        of_the_model = {
            title: view
            for title, view in presenter.insides(own).items()
            if title in presenter.model_insides
        }
        return of_the_model | (super().insides(ctx) if ctx.data.N else {})
