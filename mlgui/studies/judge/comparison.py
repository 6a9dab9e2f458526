"""The Cross-validation page: a table of algorithms, all scored on the same folds."""

from collections.abc import Hashable, Mapping
from functools import partial

import numpy as np

from algorithms.core.arrays import Ints
from algorithms.core.drawing import box_around
from algorithms.core.marks import Box, Dots, Mark, Path, Role
from algorithms.core.views import Plot
from algorithms.registry import ALGORITHMS, create, find
from mlgui.document.experiment import END, Setup, form_parameters, form_values
from mlgui.engine.studies.assessment import Result, leaders, score_in, standings, verdict
from mlgui.engine.studies.comparison import assess_setup, comparison_notes
from mlgui.engine.studies.fitting import Sample
from mlgui.engine.studies.validation import percent, score_text
from mlgui.panels.inside.viewer import Viewer
from mlgui.panels.widgets import Button, Text, column
from mlgui.session.workbench import Workbench
from mlgui.studies.judge.refitting import Jobs, RefittingPage, model_key
from mlgui.studies.judge.table import FigureTable, Row
from mlgui.studies.scores import score_texts
from mlgui.theme import look

PATIENCE = 0.5  # seconds, after which an algorithm waits for the quicker ones


class ComparisonPage(RefittingPage):
    """Each row is what choosing that algorithm would give. Those on screen are always ticked."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.batch.patience = PATIENCE
        self.ticked: set[str] = set()
        self.tick_all = Button("Tick all", self._tick_all, style="link")
        self.table, self.viewer = FigureTable("Algorithms"), Viewer()
        self.key, self.notes = Text(style="small"), Text()
        top = self.top_row(self.tick_all)
        layout = column(top, self.complaint, self.table, self.key, self.notes, self.viewer, None)
        layout.setStretch(5, 1000)
        self.setLayout(layout)
        self._setups: dict[str, Setup] = {}
        self.table.toggled.connect(self._toggle)
        self.table.chosen.connect(self._use)

    @property
    def offered(self) -> list[str]:
        ids = dict.fromkeys([*ALGORITHMS, *self.bench.scene.programs])
        return [id for id in ids if find(id).task == self.bench.setup.task]

    @property
    def results(self) -> dict[str, Result]:
        found = {id: self.batch.results.get(model_key(setup)) for id, setup in self._setups.items()}
        return {id: result for id, result in found.items() if result is not None}

    def wanted(self) -> Hashable:
        bench = self.bench
        sides = [*map(bench.setup_of, range(len(bench.scene.experiments))), bench.setup]
        shown = {setup.algorithm: setup for setup in sides}
        self._setups = {
            id: shown.get(id) or bench.setup_for(id)
            for id in self.offered
            if id in shown or id in self.ticked
        }
        return tuple(map(model_key, self._setups.values()))

    def jobs(self, sample: Sample, fold: Ints) -> Jobs:
        setups = self.bench.setup, *self._setups.values()
        return {model_key(setup): partial(assess_setup, setup, sample, fold) for setup in setups}

    def show_results(self) -> None:
        results, titles = self.results, {id: find(id).title for id in self.offered}
        score, best = score_in(results.values()), leaders(results)
        ranked = sum(result.score is not None for result in results.values()) > 1
        colours = standings(results) if ranked else {}
        classify, rows = self.bench.setup.task == "classify", []
        for id, title in titles.items():
            result, setup = results.get(id), self._setups.get(id)
            figures = _figures(result, "…" * (setup is not None and not self.idle))
            remark = verdict(id, best).split(" ")[0] if ranked else ""
            help = " ".join(
                filter(None, [title + (_settings(setup) if setup else "."), _account(result)])
            )
            standing = (2, colours[id]) if id in colours else None
            cells = [title, *figures[: 2 + classify], remark]
            rows.append(
                Row(cells, help, setup is not None, id == self.bench.setup.algorithm, standing)
            )
        self.table.show_rows(["", "train", "validation", *["balanced"] * classify, ""], rows)
        self.tick_all.setText("Untick all" if self.ticked >= titles.keys() else "Tick all")
        key = [f"The score is the {score.label}; {score.better} is better." if score else ""]
        key += ["Balanced is the mean recall of the classes, cross-validated."] * classify
        key += ["Held-out points are in no fold."] * bool(self.bench.setup.held_out)
        self.key.say(" ".join(filter(None, [*key, "Double-click a row to use it."])))
        notes = comparison_notes(*self.folded, results, titles) if self.folded and results else []
        notes += [
            f"{titles[id]}: {r.error or r.note}" for id, r in results.items() if r.error or r.note
        ][:2]
        self.notes.say("\n".join(notes))
        self.viewer.setMinimumHeight(round(170 * look.scale))
        plot = fold_plot(results, titles, self.bench.setup.algorithm)
        self.viewer.setVisible(plot is not None)
        self.viewer.show_view(plot)

    def _toggle(self, row: int) -> None:
        id = self.offered[row]
        self.ticked.discard(id) if id in self._setups else self.ticked.add(id)
        self.follow()
        self.show_results()

    def _tick_all(self) -> None:
        offered = set(self.offered)
        self.ticked = self.ticked - offered if self.ticked >= offered else self.ticked | offered
        self.follow()
        self.show_results()

    def _use(self, row: int) -> None:
        self.ticked |= self._setups.keys()
        self.bench.set_algorithm(self.offered[row])
        self.bench.player.seek(END)


def _figures(result: Result | None, waiting: str) -> list[str]:
    if result is None or (scores := score_texts(result)) is None:
        return ["", "failed" if result else waiting, ""]
    return [*scores, "" if result.balanced is None else percent(result.balanced)]


def _settings(setup: Setup) -> str:
    usual = form_values(create(setup.algorithm), setup.p)
    own = [
        f"{name} = {parameter.text(setup.parameters[name])}"
        for name, parameter in form_parameters(setup.algorithm).items()
        if setup.parameters[name] != usual[name]
    ]
    return f", with {', '.join(own) or 'its defaults'}{', standardised' * setup.standardise}."


def _account(result: Result | None) -> str:
    if result is None or result.score is None:
        return result.error if result else ""
    folds = ", ".join(score_text(result.score, value) for value in result.by_fold[:10])
    more = ", …" * (len(result.by_fold) > 10)
    return f"Its {result.score.label} by fold: {folds}{more}. {result.note}".strip()


def fold_plot(results: Mapping[str, Result], titles: Mapping[str, str], own: str) -> Plot | None:
    """The algorithm on screen beside the best of the others."""
    if own not in results or (score := results[own].score) is None:
        return None
    others = {id: r for id, r in results.items() if id != own and r.score == score}
    marks: list[Mark] = []
    places = []
    for id in (own, *leaders(others)[:1]):
        by_fold, role = results[id].by_fold, Role.ACCENT if id == own else Role.GUIDE
        places.append(xy := np.column_stack([np.arange(len(by_fold)) + 1.0, by_fold]))
        marks.append(Path(xy, role=role, width=1, dash="dotted"))
        marks.append(Dots(xy, "disc" if id == own else "ring", 8, role=role, legend=titles[id]))
    box = box_around(np.vstack(places))
    if score.units == "share":
        box = Box(*box[:2], max(box.bottom, -0.04), min(box.top, 1.04))
    caption = "A lead smaller than the change from fold to fold may be luck."
    return Plot(tuple(marks), box, "fold", score.label, caption=caption, whole_x=True)
