"""The Sweep dialog. It stays open beside the canvas, and follows the scene."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontMetrics, QHideEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from algorithms.core.errors import InputError
from algorithms.registry import find
from mlgui.document.experiment import END, Setup
from mlgui.engine.studies.assessment import leaders, score_in, standings, verdict
from mlgui.engine.studies.fitting import Sample
from mlgui.engine.studies.grid import idle_notes
from mlgui.engine.studies.validation import fold_notes, folds_of
from mlgui.panels.widgets import (
    Button,
    ElidedLabel,
    Text,
    column,
    describe,
    keep_room,
    row,
    scrolling,
)
from mlgui.session.sweep import Sweep, SweepPlan, same_but_for
from mlgui.session.workbench import Workbench
from mlgui.studies.sweep.board import TileGrid
from mlgui.studies.sweep.choices import GridForm
from mlgui.studies.sweep.tile import TALLEST, WIDEST, Tile, framing
from mlgui.theme import font, look

CALM_MS = 400  # after the last edit, before the sweep is redone


class SweepDialog(QDialog):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self.bench = bench
        self.sweep = Sweep(bench.runner, self)
        self.choices, self.board = GridForm(), TileGrid()
        self.complaint, self.key = Text(style="alert"), Text(style="quiet")
        self.account = Text(" ")
        self.account_page = scrolling(column(self.account, None, spacing=0, margin=3))
        self.state_line, self.bar = ElidedLabel(), QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedSize(140, 6)
        describe(self.bar, "Progress of the sweep")
        self.switch = Button("Cancel", self._switch, style="link")
        keep_room(self.switch)
        foot = row(self.state_line, self.bar, self.switch, spacing=10)
        results = self.key, self.board, self.account_page
        self.setLayout(column(self.choices, self.complaint, *results, foot, margin=10))
        self._setup: Setup | None = None  # what the board is about
        self._notes: list[str] = []
        self._noticed: Tile | None = None
        self._cancelled = False
        self._soon = QTimer(self, singleShot=True, interval=CALM_MS)
        self._soon.timeout.connect(self._when_calm)
        self.choices.edited.connect(self._start_afresh)
        self.board.picked.connect(self._adopt)
        self.board.noticed.connect(self._notice)
        self.sweep.changed.connect(self._refresh)
        bench.changed.connect(self._on_change)
        look.changed.connect(self._restyle)
        self._restyle()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._cancelled = False
            self._on_change()
            self._when_calm()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._soon.stop()
            self.sweep.stop()

    def _restyle(self) -> None:
        self.account_page.setFixedHeight(3 * QFontMetrics(font()).lineSpacing() + 8)

    def _on_change(self) -> None:
        if self.isHidden():
            return
        plan, setup = self.sweep.plan, self.bench.setup
        if self._setup is None or not same_but_for(plan.grid if plan else (), self._setup, setup):
            self._setup = setup
            self._use(None)
            self.choices.follow(setup.learner())
            self.setWindowTitle(f"Sweep: {find(setup.algorithm).title}")
            self._soon.start()
        self._refresh()

    def _when_calm(self) -> None:
        self._soon.stop()
        if self.isHidden():  # a field reports what was typed as the dialog closes
            return
        if self.bench.player.held:
            self._soon.start()
            return
        if self.sweep.plan is None:
            self._use(self._plan())
        self._refresh() if self._cancelled else self.sweep.go_on()

    def _start_afresh(self) -> None:
        self._cancelled = False
        self._use(None)
        self._when_calm()

    def _plan(self) -> SweepPlan | None:
        setup = self._setup = self.bench.setup
        try:
            grid, folds = self.choices.grid(), self.choices.fold_count()
            sample = Sample.on_canvas(setup)
            fold = folds_of(sample, folds)
        except InputError as error:
            self.complaint.say(str(error))
            return None
        self.complaint.say("")
        algorithm = setup.learner()
        self._notes = [*idle_notes(algorithm, grid), *fold_notes(sample, folds)]
        if sample.watched is not None and not setup.watches_held_out:
            self._notes.append("The held-out points are in no fold, so they can still test it.")
        shown = replace(self.bench.view, row=None)
        if shown.is_slice:
            self._notes.append(f"Each picture is a {shown.slice_name}.")
        return SweepPlan(setup, grid, sample, fold, framing(shown, TALLEST, WIDEST), shown)

    def _use(self, plan: SweepPlan | None) -> None:
        if plan is not self.sweep.plan:
            self._noticed = None
            self.board.lay_out(plan)
            self.sweep.replace(plan)

    def _switch(self) -> None:
        self._cancelled = self.sweep.running
        self.sweep.stop() if self._cancelled else self._when_calm()

    def _adopt(self, number: int) -> None:
        plan, result = self.sweep.plan, self.sweep.results.get(number)
        if plan is None or result is None or result.error:
            return
        parameters = plan.setup.with_parameters(
            {**plan.setup.parameters, **plan.cells[number]}
        ).parameters
        run = self.bench.scene.experiments[self.bench.focus]
        if run.init or run.interventions or run.setup.parameters != parameters:
            self.bench.adopt(parameters, "Adopt a cell of the sweep")
        else:
            self.bench.player.seek(END)

    def _notice(self, tile: Tile | None) -> None:
        self._noticed = tile
        self._refresh()

    def _refresh(self) -> None:
        sweep, tiles = self.sweep, self.board.tiles
        best, current = leaders(sweep.results), self.bench.setup.parameters
        colours = standings(sweep.results)
        for k, cell in enumerate(sweep.plan.cells if sweep.plan else ()):
            in_use = all(current.get(name) == value for name, value in cell.items())
            tiles[k].show_state(sweep.results.get(k), verdict(k, best), in_use, colours.get(k, 0))

        score = score_in(sweep.results.values())
        scores = f"{score.label} ({score.better} is better)" if score else "score"
        key = f"Under each picture, the {scores} in training, then cross-validated in bold."
        key += " The deeper the colour, the better the bold score."
        self.key.say(key if tiles else "")
        if self._noticed is not None:
            self.account.setText(self._noticed.account)
        else:
            lead = "Best so far" if sweep.waiting else "Best"
            words = [f"{lead} · {tiles[k].account}" for k in best[:1]]
            if len(best) > 1:
                words.append(f"It ties with {len(best) - 1} more, so prefer the simplest.")
            words += [*self._notes, score.caution if score else ""] if tiles else []
            self.account.setText(" ".join(filter(None, words)))
        self._show_progress()

    def _show_progress(self) -> None:
        sweep, total = self.sweep, len(self.board.tiles)
        done, failed = len(sweep.results), sum(bool(r.error) for r in sweep.results.values())
        words = [f"{done} of {total} done" + (", cancelled" if self._cancelled else "")]
        words += [f"{failed} failed"] * (failed > 0)
        words += ["Click a picture to use it"] * (done > failed)
        self.state_line.say(" · ".join(words) if total else "")
        self.bar.setRange(0, max(total, 1))
        self.bar.setValue(done)
        self.bar.setVisible(bool(sweep.waiting))
        self.switch.setVisible(bool(sweep.waiting))
        self.switch.setText("Cancel" if sweep.running else "Go on")
        describe(self.switch, self.switch.text())
