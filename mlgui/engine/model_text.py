"""The model of a frame in words and working: its equation, its result, and a chosen part."""

from algorithms.core import answers
from algorithms.core.explanation import Part
from algorithms.core.plain_text import plain
from algorithms.core.solution import Fractions
from algorithms.registry import presenter_for
from mlgui.engine.contexts import Context
from mlgui.engine.messages import FINE, FrameRequest, ModelText

WITH_AN_ANSWER = ("converged", "limit", "stopped_early")


def model_text(ctx: Context, earlier: Fractions, request: FrameRequest) -> ModelText:
    solution = presenter_for(ctx.algorithm).solution
    with answers.on_paper(earlier, ctx.exact):
        short = answers.written_equation(ctx, solution, answers.ONE_LINE)
        boundary = short.boundary and f"{short.boundary_name}: {short.boundary_text()}"
        facts = (f"{plain(fact.name)} {plain(fact.result)}" for fact in short.facts if fact.result)
        text = ModelText("  ·  ".join(filter(None, [short.text(), boundary or "", *facts])))
        if request.model:
            passages = answers.written_equation(ctx, solution, answers.A_PANEL).passages()
            text = text._replace(equation=tuple(passages), tables=tuple(solution.tables(ctx)))
        if request.part is not None:
            text = text._replace(part=answers.working_of(ctx, solution, request.part))
        if request.resolution < FINE:  # too long to be read, or typeset, on the move
            return text
        if ctx.selected is not None:
            point = Part("point", (ctx.selected,))
            text = text._replace(point=answers.working_of(ctx, solution, point, answers.A_STEP))
        if ctx.after.status in WITH_AN_ANSWER:
            text = text._replace(result=answers.result(ctx, solution, answers.A_STEP))
    return text
