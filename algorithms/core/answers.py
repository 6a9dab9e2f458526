"""What any learner's solution gives: its equation, its result, and a prediction worked out."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from algorithms.core import exact
from algorithms.core.arrays import Floats
from algorithms.core.boundary import boundary
from algorithms.core.context import StepContext
from algorithms.core.equation import Equation, Polynomial
from algorithms.core.explanation import Part, Passage, Working, more_figures
from algorithms.core.model import Classifier, Clusterer, Regressor
from algorithms.core.plain_text import plain
from algorithms.core.solution import Solution
from algorithms.core.tables import written
from algorithms.core.wording import shortened

Context = StepContext[Any, Any, Any]
AnySolution = Solution[Any, Any, Any]
# How many terms of an equation there is room for.
ONE_LINE, A_STEP, A_PANEL, A_DOCUMENT = 12, 36, 160, 1500


class WrittenEquation(NamedTuple):
    """In the user's units."""

    general: str
    lines: tuple[Working, ...] = ()
    rule: str = ""  # how it gives a prediction
    boundary_name: str = ""
    boundary: tuple[Working, ...] = ()
    facts: tuple[Working, ...] = ()

    def text(self) -> str:
        return "; ".join(plain(line.latex()) for line in self.lines) or self.general

    def boundary_text(self) -> str:
        return "; ".join(plain(line.latex()) for line in self.boundary)

    def passages(self) -> Iterator[Passage]:
        general = self.general and f"{self.general}."
        yield Passage(self.rule, self.lines) if self.lines else Passage(general)
        if self.boundary or self.facts:
            name = f"The {self.boundary_name}:" * bool(self.boundary)
            yield Passage(name, (*self.boundary, *self.facts))


@contextmanager
def on_paper(*known: Any) -> Iterator[None]:
    """Working within this has a solution's figures, and these fractions."""
    with exact.known([own for own in known if own]), more_figures(), np.errstate(all="ignore"):
        yield


def written_equation(ctx: Context, solution: AnySolution, room: int) -> WrittenEquation:
    equation = solution.equation(ctx, room).in_user_units(ctx.scaling)
    facts = () if ctx.scaling else equation.facts  # a margin has no meaning across unlike units
    if not equation.lines:
        return WrittenEquation(equation.general, facts=facts)
    X = ctx.for_user(ctx.data.X[:: 1 + ctx.data.N // 3])
    digits, last = equation.digits(X), equation.lines[-1]
    own = WrittenEquation(
        equation.general, equation.written(ctx.data.p, digits), _rule(ctx, equation), facts=facts
    )
    if equation.rule != "sign" or not isinstance(last, Polynomial):
        return own
    name, lines = boundary(last, ctx.data.p, digits)
    return own._replace(boundary_name=name, boundary=lines)


def result(ctx: Context, solution: AnySolution, room: int = A_PANEL) -> tuple[Passage, ...]:
    """How a finished run's answer follows, and the answer."""
    own = solution.result(ctx)
    if own.working and ctx.scaling is not None:
        own = own._replace(text=f"In standardised units. {own.text}")
    passages = own, *written_equation(ctx, solution, room).passages()
    return tuple(passage for passage in passages if any(passage))


def working_of(ctx: Context, solution: AnySolution, part: Part, room: int = A_PANEL) -> Passage:
    """A place is given in the user's units."""
    if part.kind == "place" and len(part.where) != ctx.data.p:
        return Passage()
    own, x = part, np.array(part.where, dtype=float)
    if part.kind == "point":
        x = ctx.for_user(ctx.data.X[part.where[0]])
    elif part.kind == "place" and ctx.scaling is not None:
        own = Part("place", tuple(ctx.scaling.apply(x).tolist()))
    if any(passage := solution.working_of(ctx, own)) or part.kind not in ("point", "place"):
        return passage
    return prediction(ctx, solution, x, room)


def prediction(ctx: Context, solution: AnySolution, x: Floats, room: int) -> Passage:
    if ctx.exact:
        with suppress(exact.NotExact):
            exact.remember(exact.as_typed(x))
    equation = solution.equation(ctx, room).in_user_units(ctx.scaling)
    lines = tuple(equation.worked_at(x))
    model = ctx.model.for_user(ctx.scaling, ())
    y, called = model.decision(x[None])[0], model.predict(x[None])[0]
    place = f"At x = {written(x)}" if len(x) <= 8 else "Here"
    if isinstance(model, Regressor):
        last = lines[-equation.outputs :]
        y = np.where([line.comes_to_zero for line in last], 0, y) if last else y
        text = f"{place} it predicts {written(y)}."
    elif isinstance(model, Classifier | Clusterer):
        if isinstance(model, Classifier):
            k, what = model.classes.index(called), f"class {shortened(called, 40)}"
        else:
            k, what = called, f"cluster {called + 1}" if called >= 0 else "no cluster"
        shares = getattr(model, "probabilities", None)
        how = f", with probability {written(shares(x[None])[0, k])}" if shares else ""
        if not lines and not np.ndim(y):
            how += f", as y = {written(y)}"
        text = f"{place} it gives {what}{how}."
        if isinstance(model, Classifier) and not np.ndim(y) and y == 0:
            text += " At y = 0 the two classes tie."
        if equation.rule == "votes":
            text += _votes(ctx, y)
    else:
        y = 0 if lines and lines[-1].comes_to_zero else y
        text = f"{place} y = {written(y)}: {'inside' if called > 0 else 'outside'}."
    finite = all(line.value is not None and np.isfinite(line.value) for line in lines)
    return Passage(text, lines if finite else ())


def _votes(ctx: Context, scores: Floats) -> str:
    """A class's score is its votes, and under a third of one more or less to break ties."""
    votes = np.rint(scores).astype(int)
    each = (f"{n} for {shortened(c, 24)}" for n, c in zip(votes, ctx.data.classes, strict=True))
    tie = " A tie goes to the class with the largest sum of outputs in its favour."
    return f" The votes are {', '.join(each)}." + tie * int(np.sum(votes == votes.max()) > 1)


def _rule(ctx: Context, equation: Equation) -> str:
    names = [shortened(name, 24) for name in ctx.data.classes]
    order = f" The classes are numbered in the order {', '.join(names)}." * bool(names)
    if equation.rule == "sign":
        at_zero = ctx.model.winners(np.zeros(1))[0]
        return f"{names[1] if names else 'Inside'} where y(x) {'≥' if at_zero else '>'} 0:"
    outputs = [plain(line.name) for line in equation.lines[-equation.outputs :]]
    among = ", ".join(outputs) if len(outputs) <= 4 else f"{outputs[0]} to {outputs[-1]}"
    return {
        "value": "The model:",
        "largest": f"The largest of {among} wins.{order}",
        "smallest": "The smallest wins:",
        "votes": f"yᵢ,ⱼ votes for class i if it is positive, and otherwise for j.{order}",
    }[equation.rule]
