"""A classifier's calls and boundary, when one class is called by a threshold on its score."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.marks import Contour, Field, Hatch, Mark, Role, Stroke
from algorithms.core.model import Classifier, Model
from algorithms.core.presenter import StepContext
from mlgui.document.judging import Judging

Context = StepContext[Any, Any, Any]
TINY = 1e-15


def usual_positive(data: Data) -> int:
    """The last class, which has t = +1, unless another is under half as common."""
    sizes = np.bincount(data.labels)
    return int(sizes.argmin()) if 2 * sizes.min() < sizes[-1] else len(sizes) - 1


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """A point whose score falls short of the threshold goes to the best of the other classes."""

    model: Model
    positive: int
    threshold: float | None  # None for the model's own rule

    @classmethod
    def of(cls, ctx: Context, judging: Judging | None) -> Self | None:
        if judging is None or not isinstance(ctx.model, Classifier):
            return None
        names = [str(name) for name in ctx.data.classes]
        if judging.positive in names:
            return cls(ctx.model, names.index(judging.positive), judging.threshold)
        # A threshold meant for a class that has gone says nothing about another.
        threshold = None if judging.positive else judging.threshold
        return cls(ctx.model, usual_positive(ctx.data), threshold)

    @property
    def probabilistic(self) -> bool:
        return callable(getattr(self.model, "probabilities", None))

    def scores(self, X: Floats, y: Floats) -> Floats:
        """The positive class's probability, or else its share of the outputs `y`."""
        if callable(probabilities := getattr(self.model, "probabilities", None)):
            y = probabilities(X)
        scores = y[:, self.positive] if y.ndim == 2 else y if self.positive else -y
        return np.asarray(np.nan_to_num(scores, posinf=1e300, neginf=-1e300), dtype=float)

    def calls(self, X: Floats, y: Floats) -> Ints:
        return self.model.winners(self.outputs(X, y))

    def outputs(self, X: Floats, y: Floats) -> Floats:
        """In place of `y`, such that the largest wins as usual."""
        return y if self.threshold is None else self._moved(self.scores(X, y), y)

    def _moved(self, scores: Floats, y: Floats) -> Floats:
        threshold = np.float64(self.threshold)
        # Log odds are far straighter than probabilities between the samples of a picture.
        lead = (
            _log_odds(scores) - _log_odds(threshold) if self.probabilistic else scores - threshold
        )
        lead = np.where(scores >= threshold, np.maximum(lead, TINY), np.minimum(lead, -TINY))
        if y.ndim == 1:
            return lead if self.positive else -lead
        moved: Floats = y - np.delete(y, self.positive, axis=1).max(axis=1, keepdims=True)
        moved[:, self.positive] = lead
        return moved

    def redrawn(self, marks: Iterable[Mark], ctx: Context) -> Iterator[Mark]:
        """The canvas with the threshold's regions, and the model's own boundary dotted."""
        if self.threshold is None:
            yield from marks
            return
        view, (scores, y) = ctx.view, self._over_view(ctx)
        moved = self._moved(scores, y.reshape(-1, *y.shape[2:])).reshape(y.shape)
        at_points = self.outputs(ctx.data.X, ctx.outputs)
        lead = at_points if y.ndim == 2 else drawing.leads(at_points).max(axis=1)
        scale = float(np.median(np.abs(lead)))
        shading, *edges = drawing.regions(view, moved, scale if scale > TINY else 1.0)
        yield shading
        for mark in marks:
            if isinstance(mark, Stroke) and mark.legend == "boundary":
                legend = "the model's own boundary"
                yield replace(mark, role=Role.GUIDE, width=1.2, dash="dotted", legend=legend)
            elif not isinstance(mark, Field | Hatch):
                yield mark
        for edge in edges:
            assert isinstance(edge, Contour)
            yield replace(edge, legend="boundary at the threshold", key=f"moved {edge.key}")

    def _over_view(self, ctx: Context) -> tuple[Floats, Floats]:
        """The scores and the outputs all over the canvas. Moving the threshold changes neither."""
        view = ctx.view
        kept: dict[object, tuple[Floats, Floats]] = ctx.data.latest(
            "scores in view", (ctx.after,), dict
        )
        if (key := (view, self.positive)) not in kept:
            y = view.grid(self.model)
            places = np.stack(np.meshgrid(view.xs, view.ys), axis=-1).reshape(-1, 2)
            kept.clear()
            kept[key] = self.scores(view.lift(places), y.reshape(-1, *y.shape[2:])), y
        return kept[key]


def _log_odds(p: Any) -> Any:
    p = np.clip(p, 1e-300, 1 - TINY)
    return np.log(p) - np.log1p(-p)
