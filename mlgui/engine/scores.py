"""A frame's scores, values and ending in words."""

from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.rounding import snap_to_zero
from algorithms.core.wording import show
from algorithms.programs.program import Program
from algorithms.registry import find, presenter_for
from mlgui.document.experiment import Setup, form_parameters
from mlgui.engine.messages import Frame

if TYPE_CHECKING:
    from algorithms.programs.model import ProgramModel

ENDINGS = {
    "converged": "Converged",
    "limit": "Stopped at its limit",
    "stopped_early": "Stopped early",
    "diverged": "Diverged",
    "infeasible": "No solution",
    "failed": "Stopped by a mistake",
}


class Score(NamedTuple):
    points: str  # which they are, unless they are the training points
    before: str
    value: str
    after: str = ""
    share: str = ""

    def __str__(self) -> str:
        return f"{self.points}: " * bool(self.points) + self.before + self.value + self.after


def scores(frame: Frame, setup: Setup) -> list[str]:
    moved = ["at the threshold"] * bool(_errors_at_threshold(frame))
    return [*map(str, score_parts(frame, setup)), *moved]


def _errors_at_threshold(frame: Frame) -> dict[str, float]:
    """In place of the model's own, so that the scores count what the canvas shows."""
    if (judged := frame.judgement) is None or judged.rule.threshold is None:
        return {}
    errors = (int(part.confusion.sum() - part.confusion.trace()) for part in judged.parts)
    return dict(zip(("errors", "validation_errors"), errors, strict=False))


def share_right(wrong: int, size: int) -> str:
    """Rounded as on paper, except that 100% means all of them."""
    tenths = (2000 * (size - wrong) + size) // max(2 * size, 1)
    return f"{min(tenths, 999 if wrong else 1000) / 10:g}% right"


def score_parts(frame: Frame, setup: Setup) -> list[Score]:
    """The training score, then the held-out one."""
    held = np.count_nonzero(setup.held)
    sets = [
        ("", "", np.count_nonzero(setup.training)),
        ("validation_", frame.held_out, held),
    ]
    words = []
    for prefix, name, size in sets:
        metrics = {
            key.removeprefix(prefix): v
            for key, v in (frame.metrics | _errors_at_threshold(frame)).items()
            if key.startswith(prefix)
        }
        curve = next((curve for curve in frame.curves if curve.metric in metrics), None)
        if frame.score and not prefix:
            value, _, after = frame.score.partition(" ")
            words.append(Score(name, "", value, f" {after}"))
        elif "errors" in metrics:
            wrong = int(metrics["errors"])
            words.append(
                Score(name, "", f"{wrong:,}", f" of {size:,} wrong", share_right(wrong, int(size)))
            )
        elif "rmse" in metrics:
            rmse = float(
                snap_to_zero(
                    metrics["rmse"], np.abs(setup.table[setup.complete, -1]).max(initial=0)
                )
            )
            words.append(Score(name, "RMSE ", show(rmse)))
        elif curve is not None:
            units = " (standardised)" if setup.standardise else ""
            words.append(Score(name, f"{curve.label} ", show(metrics[curve.metric], 5), units))
    return words


def readout(frame: Frame, setup: Setup, xy: Floats) -> str:
    """The model's value at a place on the canvas."""
    if frame.model is None or frame.algorithm is None or frame.request.hide_next_step:
        return ""
    if (own := _users_model(frame)) and (own.runs_code or not own.record):
        return ""  # the window's own process never waits on the user's code
    plane = frame.request.plane
    point = frame.scaling.apply(xy if plane is None else plane.lift(xy))
    x = point[None, : frame.model.p]
    with np.errstate(all="ignore"):
        if frame.algorithm.task != "regress":
            text = presenter_for(frame.algorithm).readout(frame.model, x)
            text += " (standardised)" if setup.standardise and "=" in text else ""
            if (judged := frame.judgement) is not None and judged.rule.threshold is not None:
                called = judged.rule.calls(x, judged.rule.model.output(x))[0]
                text += f"; {judged.classes[called]} at the threshold"
            return text
        y = frame.scaling.undo(np.append(x, frame.model.output(x)))[-1]
    return f"y(x) = {show(y)}"


def ending(frame: Frame) -> str:
    """How the run ended, if it has."""
    if _users_model(frame) and frame.status == "converged":
        return frame.flaw or "Finished"  # its loop may have merely run out
    return frame.flaw or frame.ending or ENDINGS.get(frame.status, "")


def _users_model(frame: Frame) -> "ProgramModel | None":
    own = isinstance(getattr(frame.algorithm, "id", None), Program)  # a committee has no id
    return cast("ProgramModel | None", frame.model) if own else None


def side_name(setup: Setup, other: Setup) -> str:
    """The algorithm's title, or where both sides run the same one, what differs."""
    algorithm = find(setup.algorithm)
    differing = [
        f"{parameter.symbol or parameter.label}: "
        + getattr(parameter, "options", {}).get(value, parameter.text(value))
        for name, parameter in form_parameters(algorithm.id).items()
        if setup.algorithm == other.algorithm
        and (value := setup.parameters[name]) != other.parameters[name]
    ]
    name = ", ".join(differing[:2]) or algorithm.title
    return name + ", standardised" * (setup.standardise and not other.standardise)


def side_scores(frame: Frame, setup: Setup) -> str:
    """The line under a side's name, while two are being compared."""
    return " · ".join(filter(None, [*scores(frame, setup), ending(frame).lower()]))
