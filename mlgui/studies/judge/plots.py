"""The plots of a judgement, and the threshold that each place on them stands for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.drawing import box_around
from algorithms.core.marks import Bars, Box, ColourRole, Dots, Mark, Path, Role, Segments
from algorithms.core.views import Plot
from algorithms.core.wording import shortened
from mlgui.document.judging import CALIBRATION, PRECISION_RECALL, ROC, SCORES
from mlgui.engine.evaluation import Ranking
from mlgui.engine.judgement import JudgedPoints, Judgement
from mlgui.panels.progress import HELD_OUT_ROLE

UNIT = Box(-0.04, 1.04, -0.04, 1.04)
ROLES: tuple[ColourRole, ColourRole] = Role.ACCENT, HELD_OUT_ROLE
BARS = 20
DRAG = "Drag along a curve to move the threshold."


@dataclass(frozen=True, eq=False)
class Track:
    """The places that a drag can stop at. The first is with the `first` top scores called."""

    ranking: Ranking
    xy: Floats
    first: int = 0


@dataclass(frozen=True, eq=False)
class Picture:
    plot: Plot
    tracks: list[Track] = field(default_factory=list)
    along_x: bool = False  # whether x is the score itself


@dataclass(frozen=True, eq=False)
class Subject:
    judgement: Judgement
    roles: tuple[ColourRole, ColourRole]  # of the rest, and of the positive class
    rival: Judgement | None = None  # the other side's, while two are being compared

    def curves(self) -> Iterator[tuple[JudgedPoints, dict[str, Any]]]:
        if self.rival is not None and self.rival.positive == self.judgement.positive:
            part = self.rival.parts[-1]
            yield part, {"role": Role.GUIDE, "width": 1, "legend": f"other side, {part.name}"}
        for k, part in enumerate(self.judgement.parts):
            dash = "dashed" if k else "solid"
            yield part, {"role": ROLES[k], "width": 1.8, "dash": dash, "legend": part.name}


def roc(subject: Subject) -> Picture:
    marks: list[Mark] = [_diagonal("guessing")]
    for part, style in subject.curves():
        if part.ranking.has_both:
            marks.append(Path(part.ranking.roc(), **style))
    parts = subject.judgement.parts
    marks += _in_use([(p.counts.false_positive_rate.value, p.counts.recall.value) for p in parts])
    plot = Plot(tuple(marks), UNIT, "false positive rate", "recall", caption=DRAG)
    return Picture(plot, [Track(p.ranking, p.ranking.roc()) for p in parts if p.ranking.has_both])


def precision_recall(subject: Subject) -> Picture:
    parts, marks = subject.judgement.parts, list[Mark]()
    level = np.array([[0, 1], [parts[0].ranking.prevalence] * 2]).T
    marks.append(Path(level, role=Role.GUIDE, width=1, dash="dotted", legend="guessing"))
    for part, style in subject.curves():
        if part.ranking.positives.any():
            # In steps, whose area is the average precision. A sloping line would flatter.
            recall, precision = part.ranking.precision_recall().T
            steps = np.column_stack([np.r_[0, recall.repeat(2)[:-1]], precision.repeat(2)])
            marks.append(Path(steps, **style))
    marks += _in_use([(p.counts.recall.value, p.counts.precision.value) for p in parts])
    rankings = [part.ranking for part in parts if part.ranking.positives.any()]
    plot = Plot(tuple(marks), UNIT, "recall", "precision", caption=DRAG)
    return Picture(plot, [Track(each, each.precision_recall(), first=1) for each in rankings])


def scores_by_class(subject: Subject) -> Picture:
    judged = subject.judgement
    ranking, rule = judged.parts[0].ranking, judged.rule
    low, high = box_around(np.column_stack([ranking.scores] * 2), 0.02)[:2]
    edges = np.linspace(0, 1, BARS + 1) if rule.probabilistic else np.linspace(low, high, BARS + 1)
    middles, breadth = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    marks: list[Mark] = []
    tallest = 0.0
    for side, name, points, role in (
        (1, judged.positive, ranking.positives, subject.roles[1]),
        (-1, judged.negative, ranking.negatives, subject.roles[0]),
    ):
        shares = np.histogram(ranking.scores.clip(*edges[[0, -1]]), edges, weights=points)[0]
        shares = shares / points.sum()
        legend, tallest = shortened(name, 18) + " ", max(tallest, 1.1 * shares.max())
        marks.append(
            Bars(middles + 0.22 * side * breadth, shares, 0.44 * breadth, role=role, legend=legend)
        )
    own = None if judged.known > 2 else 0.5 * rule.probabilistic
    if (x := own if rule.threshold is None else rule.threshold) is not None:
        ends = np.array([[x, 0]]), np.array([[x, tallest]])
        marks.append(Segments(*ends, role=Role.ACTIVE, width=2, legend="threshold"))
    box = Box(edges[0] - breadth, edges[-1] + breadth, 0, tallest)
    caption = "The training points. Drag sideways to move the threshold."
    plot = Plot(tuple(marks), box, judged.score_name, "share of its class", caption=caption)
    return Picture(plot, along_x=True)


def calibration(subject: Subject) -> Picture:
    judged, marks = subject.judgement, list[Mark]()
    name = shortened(judged.positive, 18)
    caption = "This model gives scores but no probabilities, so there is nothing to calibrate."
    if judged.rule.probabilistic:
        training = judged.parts[0].counts
        bins = 10 if min(training.recall.whole, training.false_positive_rate.whole) >= 100 else 5
        marks.append(_diagonal("calibrated"))
        for k, part in enumerate(judged.parts):
            xy, points = part.ranking.calibration(bins)
            sizes = 5 + 7 * np.sqrt(points / points.sum())
            dash: Any = "dashed" if k else "solid"
            marks.append(Path(xy, role=ROLES[k], dash=dash, legend=part.name))
            marks.append(Dots(xy, "diamond" if k else "disc", sizes, role=ROLES[k]))
        caption = (
            f"Points go into {bins} equal bins by their probability. A larger dot has more of "
            "them; a small one says little."
        )
    labels = f"mean probability of {name}", f"share that are {name}"
    return Picture(Plot(tuple(marks), UNIT, *labels, caption=caption))


def _diagonal(legend: str) -> Path:
    ends = np.array([[0.0, 0.0], [1.0, 1.0]])
    return Path(ends, role=Role.GUIDE, width=1, dash="dotted", legend=legend)


def _in_use(places: list[tuple[float, float]]) -> Iterator[Mark]:
    xy = np.array(places)
    for k in np.flatnonzero(np.isfinite(xy).all(axis=1)).tolist():
        yield Dots(xy[[k]], "diamond" if k else "disc", 9, role=ROLES[k])
        yield Dots(xy[[k]], "ring", 18, role=Role.ACTIVE, width=2, legend="in use")


PICTURES: dict[str, Callable[[Subject], Picture]] = {
    ROC: roc,
    PRECISION_RECALL: precision_recall,
    SCORES: scores_by_class,
    CALIBRATION: calibration,
}
