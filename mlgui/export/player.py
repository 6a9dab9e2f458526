"""A run recorded for the HTML player: each step's picture, words and working.

Pictures are SVG from the canvas's own painters, cut into pieces so that what does not change from
step to step is stored once. Formulas are MathML, which browsers typeset themselves.
"""

import base64
import gzip
import json
import re
from collections.abc import Generator
from dataclasses import dataclass
from html import escape, unescape
from typing import Any
from xml.etree import ElementTree

import numpy as np

from algorithms.core.explanation import Working
from algorithms.core.metrics import VALIDATION, in_user_units
from algorithms.programs.model import ProgramModel
from algorithms.registry import find
from mlgui.engine.messages import COARSE, Frame
from mlgui.engine.scores import side_name, side_scores
from mlgui.engine.typeset import SIGN
from mlgui.export.animation import steps_shown
from mlgui.export.pictures import svg
from mlgui.export.run_picture import FramePlot, RunPicture
from mlgui.panels.working import pieces

MOST_STEPS = 100
MOST_BYTES = 2_800_000  # of one run in the page; a larger one keeps fewer steps
CURVE_POINTS = 600
Step = dict[str, Any]


@dataclass(frozen=True)
class RecordedRun:
    title: str
    packed: str  # JSON, gzipped and in base 64


def recorded(
    picture: RunPicture, start: int = 0
) -> Generator[tuple[str, float | None], None, RecordedRun]:
    """From step 0 to the step that the picture shows. The player opens at `start`."""
    last, numbers = picture.step, steps_shown(picture.step, MOST_STEPS)
    start = min(start, last)
    numbers = sorted({*numbers, start})
    for plot in picture.plots:
        plot.resolution = COARSE
    for number in numbers[:3]:  # a legend grows to fit, and would jolt the canvas later
        picture.show(number)
    steps = []
    for done, number in enumerate(numbers):
        yield f"Drawing step {number:,} of {last:,}", done / len(numbers)
        picture.show(number)
        sides = [_side(*pair) for pair in zip(picture.plots, picture.frames, strict=True)]
        steps.append({"number": number, "svg": svg(picture.figure()).decode(), "sides": sides})
    setups = [plot.setup for plot in picture.plots]
    names = [side_name(*pair) for pair in zip(setups, reversed(setups), strict=True)]
    run = {"start": start, "names": names, "curves": _curves(picture, names)}
    while len(packed := _packed(run, steps)) > MOST_BYTES and len(steps) > 2:
        steps = [*steps[:-1:2], steps[-1]]
    titles = dict.fromkeys(find(setup.algorithm).title for setup in setups)
    return RecordedRun(" and ".join(titles), packed)


def mathml(latex: str) -> str:
    from latex2mathml.converter import convert_to_element

    try:
        formula = convert_to_element(SIGN.sub(r"\1\\text{−}", latex))
    except Exception:  # the parser has no one kind of error
        return f"<code>{escape(latex)}</code>"
    tall = any(part.tag in ("mfrac", "mtable") for part in formula.iter())
    for part in formula.iter():
        if part.get("stretchy") and not tall:
            part.set("stretchy", "false")
        part.text = part.text and unescape(part.text)
        part.attrib.pop("href", None)
        _bracket_matrices(part)
    formula.set("displaystyle", "true")
    return ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)


def _bracket_matrices(row: ElementTree.Element) -> None:
    """Brackets stretch only with a font for mathematics, so the style sheet draws a matrix's."""
    for left, table, right in zip(row[:], row[1:], row[2:], strict=False):
        if table.tag == "mtable" and [unescape(e.text or "") for e in (left, right)] == ["(", ")"]:
            table.set("class", "matrix")
            row.remove(left)
            row.remove(right)


def _side(plot: FramePlot, frame: Frame) -> Step:
    said = frame.explanation
    if said is None:
        return {"title": "Nothing to train yet", "text": frame.problem}
    own: Step = {}
    if isinstance(model := frame.model, ProgramModel):
        own = {"variables": model.variables, "printed": model.printed}
    return own | {
        "title": said.title,
        "text": said.text,
        "notes": list(filter(None, (frame.message, *frame.notes, frame.units))),
        "scores": side_scores(frame, plot.setup),
        "pseudocode": frame.pseudocode,
        "line": said.line,
        "working": [_line(line) for line in said.working],
    }


def _line(line: Working) -> list[str]:
    """In pieces, between which the line may break."""
    return ["".join(map(mathml, filter(None, piece.parts))) for piece in pieces(line, True)]


def _curves(picture: RunPicture, names: list[str]) -> list[Step]:
    curves: dict[str, list[Step]] = {}
    for side, (plot, frame) in enumerate(zip(picture.plots, picture.frames, strict=True)):
        series = plot.trace.record.series()
        for curve in frame.curves:
            for metric, kind in ((curve.metric, ""), (VALIDATION + curve.metric, frame.held_out)):
                steps, values = series.get(metric, np.empty((0, 2))).T
                values = in_user_units({metric: values}, frame.model_scaling)[metric]
                xy = np.column_stack([steps, values])[np.isfinite(values) & (steps <= picture.step)]
                if len(xy):
                    rows = np.unique(np.linspace(0, len(xy) - 1, CURVE_POINTS).round().astype(int))
                    name = ", ".join(filter(None, (names[side] * (len(names) > 1), kind)))
                    line = {"name": name or "training", "side": side, "dashed": bool(kind)}
                    curves.setdefault(curve.label, []).append(line | {"xy": xy[rows].tolist()})
    return [{"label": label, "lines": lines} for label, lines in curves.items()]


def _packed(run: Step, steps: list[Step]) -> str:
    pool: dict[str, int] = {}
    cut = []
    for step in steps:
        parts = re.split("(?=<g )", step["svg"])
        cut.append(step | {"svg": [pool.setdefault(part, len(pool)) for part in parts]})
    text = json.dumps(run | {"steps": cut, "pool": list(pool)}, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
