"""The Progress panel: a metric against the step, for every run and abandoned branch."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.drawing import box_around
from algorithms.core.marks import Box, ColourRole, Dots, Mark, Path, Role, Segments
from algorithms.core.metrics import VALIDATION, meaning
from algorithms.core.views import Curve
from mlgui.canvas.legend import Legend, entries_of
from mlgui.engine.messages import Frame
from mlgui.panels.dock import Panel
from mlgui.panels.small_plot import SmallPlot
from mlgui.panels.widgets import Chooser, column
from mlgui.session.run_client import RunClient
from mlgui.session.workbench import Workbench
from mlgui.theme import look

SIDE_NAMES = ("left", "right")
SIDE_ROLES: tuple[ColourRole, ColourRole] = (Role.ACCENT, Role.MODEL)
SIDE_WIDTHS = 1.8, 1.0
HELD_OUT_ROLE = 3
ROOMY = 160  # pixels
BLOW_UP = 1e3  # a curve that grows this many times over is diverging


class ProgressPanel(Panel):
    title = "Progress"
    throttle_interval = 100

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._metric = ""
        self.chooser = self.heading_extra = Chooser("Curve", self._choose, "What to plot.")
        self.plot = SmallPlot(bench.player)
        self.plot.axes["bottom"].whole = True
        self.plot.setAccessibleName("Progress curve")
        self.legend = Legend()
        self.setLayout(column(self.plot, self.legend, spacing=0, margin=4))
        bench.runs.progressed.connect(self.stale)
        bench.framed.connect(self.stale)
        bench.player.changed.connect(self.stale)

    def refresh(self) -> None:
        frame = self.bench.frame
        curves = {c.metric: c for c in frame.curves if c.metric in frame.metrics} if frame else {}
        # While comparing, the first choice is something that both sides measure.
        frames = [client.frame for client in self.bench.clients if client.frame]
        common = [c for c in curves.values() if all(_measures(f, c, frame) for f in frames)]
        curve = curves.get(self._metric) or next(iter(common or curves.values()), None)
        self.chooser.offer({m: c.label for m, c in curves.items()}, curve and curve.metric)
        self.chooser.setVisible(bool(curves))
        marks = (
            [mark for client in self.bench.clients for mark in self._client(client, curve)]
            if curve
            else []
        )
        entries = entries_of(marks)
        for name in sorted(entries.keys() & {shown.held_out for shown in frames}):
            entries[name] = entries.pop(name)  # it stands for both sides, so it follows them
        if curve is None or frame is None:
            self.plot.axes["left"].logarithmic = False
            self.plot.set_labels("step", "")
            self.plot.set_box(Box(0, 1, 0, 1))
        else:
            log = _suits_logarithms(marks, curve)
            marks = self._framed(list(map(_logarithm, marks)) if log else marks, curve, log)
            scaled = bool(frame.units) and not meaning(curve.metric).comparable
            scale = "standardised" if scaled else "log scale" if log else ""
            # A low panel has no room for both the legend and the word under the steps.
            cramped = len(entries) > 1 and self.height() < ROOMY * look.scale
            self.plot.set_labels("" if cramped else "step", scale)
        self.plot.set_marks(tuple(marks))
        self.legend.setVisible(len(entries) > 1)
        self.legend.show_entries(entries)

    def _choose(self, metric: str) -> None:
        self._metric = metric
        self.refresh()

    def _client(self, client: RunClient, curve: Curve) -> Iterator[Mark]:
        frame = client.frame
        if frame is None or not _measures(frame, curve, self.bench.frame):
            return
        alone = len(self.bench.clients) == 1
        past_only = client.request.hide_next_step or self.bench.player.future_hidden
        if client is self.bench.client and not past_only:
            for earlier in client.earlier_curves:
                xy = earlier.get(curve.metric, np.empty((0, 2)))
                yield Path(
                    xy, role=Role.GUIDE, width=1, opacity=0.55, dash="dotted", legend="earlier run"
                )
        for metric, name in (
            (curve.metric, "training"),
            (VALIDATION + curve.metric, frame.held_out),
        ):
            if metric not in frame.metrics:
                continue
            held_out = metric != curve.metric
            role = HELD_OUT_ROLE if held_out and alone else SIDE_ROLES[client.number]
            style: dict[str, Any] = {"role": role, "dash": "dashed" if held_out else "solid"}
            xy = client.curve(metric)
            if past_only:
                xy = xy[xy[:, 0] <= frame.step]
            now = np.array([[frame.step, frame.metrics[metric]]])
            width = SIDE_WIDTHS[client.number]
            legend = name if alone or held_out else SIDE_NAMES[client.number]
            yield Path(np.vstack([now, xy[xy[:, 0] > frame.step]]), width=1, opacity=0.3, **style)
            yield Path(
                np.vstack([xy[xy[:, 0] < frame.step], now]), width=width, legend=legend, **style
            )
            yield Dots(now, "diamond" if held_out else "disc", 7, role=role)
            for name, step in frame.metrics.items():
                if held_out and meaning(name).units == "step" and len(xy):
                    place = xy[[np.abs(xy[:, 0] - step).argmin()]]
                    yield Dots(place, "ring", 12, (meaning(name).label,), role=Role.ACTIVE)

    def _framed(self, marks: list[Mark], curve: Curve, log: bool) -> list[Mark]:
        """Fits the axes to the curves, and adds a line at this step and at each intervention."""
        xy = _places(marks)
        tame = xy[xy[:, 0] >= curve.wild_steps]
        around = box_around(tame if len(tame) else xy, 0.08) if len(xy) else Box(0, 1, 0, 1)
        last = max(1.0, xy[:, 0].max(initial=0))
        box = Box(-0.02 * last, 1.02 * last, around.bottom, around.top)
        axis = self.plot.axes["left"]
        axis.whole = bool(len(xy)) and not (xy[:, 1] % 1).any()
        if axis.logarithmic != log or box != self.plot.box:
            axis.logarithmic, axis.picture = log, None
            self.plot.set_box(box)

        def uprights(steps: list[int], **style: Any) -> Segments:
            ends = [np.reshape([(s, y) for s in steps], (-1, 2)) for y in (box.bottom, box.top)]
            return Segments(ends[0], ends[1], width=1, **style)

        changes = [change.at + 1 for change in self.bench.client.experiment.interventions]
        if self.bench.player.future_hidden:
            changes = [step for step in changes if step <= self.bench.player.step]
        return [
            uprights(changes, role=Role.GUIDE, dash="dashed", opacity=0.6),
            uprights([self.bench.player.step], role=Role.ACTIVE),
            *marks,
        ]


def _measures(frame: Frame, curve: Curve, focus: Frame | None) -> bool:
    """Two metrics of one name may differ: in their units, or as a squared loss and another do."""
    same_units = focus is None or bool(focus.units) == bool(frame.units)
    alike = same_units and curve.label in [own.label for own in frame.curves]
    same_thing = meaning(curve.metric).comparable or alike
    return same_thing and curve.metric in frame.metrics


def _places(marks: list[Mark]) -> Floats:
    return np.vstack([np.zeros((0, 2)), *(m.xy for m in marks if isinstance(m, Path))])


def _suits_logarithms(marks: list[Mark], curve: Curve) -> bool:
    steps, values = _places(marks).T
    positive = values[values > 0]
    if len(positive) < 2:
        return False
    if curve.log:
        return bool(positive.max() > 10 * positive.min())
    start = values[np.argsort(steps)[:2]].max()  # the very first may be 0 but for rounding
    return len(positive) == len(values) and values.max() > BLOW_UP * start


def _logarithm(mark: Mark) -> Mark:
    assert isinstance(mark, Path | Dots)
    xy = mark.xy[mark.xy[:, 1] > 0]
    return replace(mark, xy=np.column_stack([xy[:, 0], np.log10(xy[:, 1])]))
