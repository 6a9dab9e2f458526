"""A run's whole worked solution, as sections of paragraphs, working and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.core import answers
from algorithms.core.errors import InputError
from algorithms.core.explanation import Part, Passage, Working
from algorithms.core.metrics import in_user_units
from algorithms.core.parameters import Choice, Layers, Parameter
from algorithms.core.solution import Block, by_point
from algorithms.core.tables import Table, cells, in_one_notation, numbered
from algorithms.core.wording import count
from algorithms.registry import find, presenter_for
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import Setup, form_parameters
from mlgui.engine.contexts import Context, context_at, with_fractions
from mlgui.engine.messages import FrameRequest
from mlgui.engine.model_text import WITH_AN_ANSWER
from mlgui.engine.trace import Trace
from mlgui.engine.units import standardised_note

MOST_STEPS, MOST_BLOCKS = 14, 150  # written out in full, before it skips to the last
MOST_ITERATIONS = 40  # rows of their table


class Section(NamedTuple):
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Document:
    title: str
    sections: tuple[Section, ...]
    picture: bytes = b""  # PNG
    drawing: str = ""  # the same in TikZ

    @property
    def working(self) -> list[Working]:
        return [b for section in self.sections for b in section.blocks if isinstance(b, Working)]


class SolutionWriter:
    """Of a trace that has been trained to its end."""

    def __init__(self, trace: Trace, fractions: bool = True) -> None:
        self.trace, self.fractions = trace, fractions
        self.setup: Setup = trace.experiment.setup_at(trace.head)

    def document(self, places: Sequence[Sequence[float]] = ()) -> Document:
        answer = self._answer(places)  # first, since it refuses a run that has no model
        sections = [self._problem(), *self._steps()]
        if self.trace.head > 1:
            sections.append(Section("The iterations", (self._iterations(),)))
        return Document(find(self.setup.algorithm).title, (*sections, answer))

    def at(self, step: int) -> tuple[Context, Any]:
        """The context, and the fractions of the step before."""
        plane = CanvasView.of(self.trace.experiment.setup_at(step)).plane
        segment, ctx = context_at(self.trace, step, FrameRequest(step, plane=plane, resolution=8))
        if ctx is None:
            raise InputError(segment.refusal or segment.problem)
        return with_fractions(self.trace, step, ctx) if self.fractions else (ctx, {})

    def _has_model(self, step: int) -> bool:
        return self.trace.at(step)[2] is not None

    def _problem(self) -> Section:
        first = next(step for step in range(self.trace.head + 1) if self._has_model(step))
        ctx, _ = self.at(first)
        setup, blocks = self.trace.experiment.setup_at(first), list[Block]()
        usual, solution = find(setup.algorithm)().values(), presenter_for(ctx.algorithm).solution
        used = [
            _setting(own, value)
            for name, own in form_parameters(setup.algorithm).items()
            if own.applies(setup.parameters)
            and name not in solution.unused(ctx)
            and ((value := setup.parameters[name]) != usual[name] or not own.rare)
            and (value is not False or usual[name] is not False)
        ]
        blocks += [f"Settings: {'; '.join(used)}."] * bool(used)
        if ctx.scaling is not None:
            blocks.append(_points_as_given(ctx, setup))
            blocks.append(standardised_note(ctx.scaling.target_as_last(), setup.names))
        if setup.held.any():
            blocks.append(f"{count(setup.held.sum(), 'point is', 'points are')} held out.")
        with answers.on_paper(ctx.exact):
            if ctx.data.N:
                blocks.append(_points(ctx))
            blocks += solution.problem(ctx)
        return Section("The problem", tuple(blocks))

    def _steps(self) -> Iterator[Section]:
        last, written = self.trace.head, 0
        for step in range(last + 1):
            if step + 1 < last and (
                written > MOST_BLOCKS or (last > MOST_STEPS and step >= MOST_STEPS // 2)
            ):
                left_out = f"Steps {step:,} to {last - 1:,} go the same way, and are left out."
                yield Section("The steps between", (f"This is a long run. {left_out}",))
                yield self._step(last)
                return
            if self._has_model(step):
                section = self._step(step)
                written += len(section.blocks)
                yield section

    def _step(self, step: int) -> Section:
        ctx, earlier = self.at(step)
        presenter = presenter_for(ctx.algorithm)
        done = (c.label for c in self.trace.experiment.interventions if c.at == step - 1)
        with answers.on_paper(earlier, ctx.exact):
            own = list(presenter.solution.full_working(ctx))
            explanation = presenter.explain(ctx)
        if not any(isinstance(block, Working) for block in own):
            own += explanation.working
        text = "".join(f"By hand: {label.lower()}. " for label in done)
        text += explanation.text.removesuffix(explanation.hint)
        return Section(f"Step {step:,}: {explanation.title}", (text, *own))

    def _iterations(self) -> Table:
        last, half = self.trace.head, MOST_ITERATIONS // 2
        steps = list(range(last + 1))
        if last >= MOST_ITERATIONS:
            steps = sorted(
                {*range(half), *np.geomspace(half, last, half).round().astype(int).tolist()}
            )
        rows = in_one_notation(lambda: [self._iteration(s) for s in steps if self._has_model(s)])
        headings = tuple(dict.fromkeys(name for row in reversed(rows) for name in row))
        note = f"Only {len(steps)} of the {last + 1:,} steps." * (len(steps) <= last)
        return Table(
            "", headings, tuple(tuple(row.get(name, "") for name in headings) for row in rows), note
        )

    def _iteration(self, step: int) -> dict[str, str]:
        ctx, earlier = self.at(step)
        presenter, metrics = presenter_for(ctx.algorithm), in_user_units(ctx.metrics, ctx.scaling)
        curves = [curve for curve in presenter.plotted(ctx) if curve.metric in metrics]
        with answers.on_paper(earlier, ctx.exact):
            scores = {c.label: cells([metrics[c.metric]])[0] for c in (curves[:1] + curves[-1:])}
            return {
                "step": f"{step:,}",
                "phase": ctx.after.phase,
                **presenter.solution.iteration(ctx),
                **scores,
            }

    def _answer(self, places: Sequence[Sequence[float]]) -> Section:
        ctx, earlier = self.at(self.trace.head)
        solution = presenter_for(ctx.algorithm).solution
        blocks: list[Block] = [ctx.step.message, *ctx.after.notes]
        with answers.on_paper(earlier, ctx.exact):
            if ctx.after.status in WITH_AN_ANSWER:
                blocks += _flat(answers.result(ctx, solution, answers.A_DOCUMENT))
                units = " (standardised)" * (ctx.scaling is not None)
                blocks += (replace(own, title=own.title + units) for own in solution.tables(ctx))
            blocks += _flat(
                [answers.working_of(ctx, solution, Part("place", tuple(x))) for x in places]
            )
        return Section("The answer", tuple(blocks))


def _setting(parameter: Parameter, value: Any) -> str:
    name = f"{parameter.label[0].lower()}{parameter.label[1:]} {parameter.symbol}".strip()
    if isinstance(parameter, Choice) and not isinstance(value, tuple):
        return f"{name}: {parameter.options[value]}"
    if isinstance(parameter, Layers) and value:  # a bare 3 would read as three layers
        return f"{name}: {len(value)}, of {' and '.join(count(size, 'unit') for size in value)}"
    if isinstance(value, bool):
        return f"{name}: {'yes' if value else 'no'}"
    return f"{name} = {parameter.text(value).replace('inf', '∞')}"


def _flat(passages: Sequence[Passage]) -> Iterator[Block]:
    for text, lines in passages:
        yield from [text] * bool(text)
        yield from lines


def _points_as_given(ctx: Context, setup: Setup) -> Table:
    rows = setup.points.rows(ctx.data.ids)
    with answers.on_paper():
        columns = dict(zip(setup.names, setup.table[rows].T, strict=False))
        return by_point(ctx, "The points as given", columns)


def _points(ctx: Context) -> Table:
    data = ctx.data
    columns: dict[str, Any] = dict(zip(data.column_names, data.X.T, strict=True))
    if data.names:  # subscripts go by number, as in a₂
        columns = {"n " if "n" in columns else "n": data.numbers, **columns}
    if data.task == "classify":
        columns["class"] = np.array(list(map(str, data.classes)))[data.labels]
    if data.targets is not None:
        columns |= numbered("t", data.targets.T)
    elif data.task == "regress" or len(data.classes) == 2:
        columns["t " if "t" in columns else "t"] = data.t
    return by_point(ctx, "The points", columns)
