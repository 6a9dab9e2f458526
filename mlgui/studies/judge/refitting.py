"""What the learning curve and the table of algorithms share: folds, and fits kept up to date."""

from collections.abc import Hashable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout, QWidget

from algorithms.core.arrays import Ints
from algorithms.core.errors import InputError
from mlgui.document.experiment import Setup
from mlgui.engine.studies.fitting import Sample
from mlgui.engine.studies.jobs import Job
from mlgui.engine.studies.validation import FOLDS, USUAL_FOLDS, folds_of
from mlgui.panels.widgets import Button, ElidedLabel, Text, TextField, describe, row
from mlgui.session.batch import Batch
from mlgui.session.workbench import Workbench
from mlgui.theme import look

CALM_MS = 300  # after the last edit, before the fits are redone
Jobs = dict[Hashable, Job]


def model_key(setup: Setup) -> Hashable:
    """Equal for setups that fit the same points in the same way."""
    return setup.algorithm, tuple(setup.parameters.items()), setup.standardise


class RefittingPage(QWidget):
    """Results are kept for as long as the points and the folds stay the same."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.batch: Batch[Hashable] = Batch(bench.runner, self)
        self.folded: tuple[Sample, Ints] | None = None
        self.folds = TextField(str(USUAL_FOLDS))
        describe(self.folds, FOLDS.label, FOLDS.help)
        self.state_line, self.complaint = ElidedLabel(), Text(style="alert")
        self.switch = Button("Cancel", self._switch, style="link")
        self._on_show = self._cancelled = False
        self._folds_text = self.folds.text()
        self._data: object = None
        self._wanted: object = None
        self._soon = QTimer(self, singleShot=True, interval=CALM_MS)
        self._soon.timeout.connect(self._when_calm)
        self.folds.editingFinished.connect(self._typed)
        self.batch.changed.connect(self._show)
        bench.changed.connect(self.follow)
        look.changed.connect(self._show)

    def wanted(self) -> object:
        """Whatever the jobs depend on, besides the points and the folds."""
        raise NotImplementedError

    def jobs(self, sample: Sample, fold: Ints) -> Jobs:
        raise NotImplementedError

    def show_results(self) -> None:
        raise NotImplementedError

    @property
    def idle(self) -> bool:
        return not (self._soon.isActive() or self.batch.running)

    def top_row(self, *more: QWidget) -> QBoxLayout:
        label = Text(FOLDS.label, wrap=False)
        layout = row(label, self.folds, self.state_line, self.switch, *more, spacing=8)
        layout.setStretch(2, 1)
        return layout

    def put_on_show(self, on: bool) -> None:
        """It has a process only while it is on show."""
        self.setVisible(on)
        if on != self._on_show:
            self._on_show, self._wanted = on, None
            self._soon.stop()
            self.follow() if on else self.batch.stop()

    def follow(self) -> None:
        if not self._on_show:
            return
        setup = self.bench.setup
        data = setup.points, setup.task, setup.held_out, self._folds_text
        if (data, wanted := self.wanted()) == (self._data, self._wanted):
            return
        if data != self._data:
            if self.batch.running:
                self.batch.stop()
            self.batch.jobs, self.batch.results, self.folded = {}, {}, None
        self._data, self._wanted, self._cancelled = data, wanted, False
        self._soon.start()
        self._show()

    def _when_calm(self) -> None:
        if self.bench.player.held:
            self._soon.start()
            return
        try:
            if self.folded is None:
                sample = Sample.on_canvas(self.bench.setup)
                self.folded = sample, folds_of(sample, FOLDS.clean("folds", self._folds_text))
        except InputError as error:
            self.complaint.say(str(error))
            self._show()
            return
        self.complaint.say("")
        self.batch.jobs = self.jobs(*self.folded)
        self.batch.go_on()

    def _typed(self) -> None:
        self._folds_text = self.folds.text()
        self.follow()

    def _switch(self) -> None:
        self._cancelled = self.batch.running
        self.batch.stop() if self._cancelled else self.batch.go_on()

    def _show(self) -> None:
        if not self._on_show:
            return
        batch = self.batch
        done = f"{len(batch.jobs) - len(batch.waiting)} of {len(batch.jobs)} done"
        state = f"Fitting… {done}" if batch.running else "Fitting…" * self._soon.isActive()
        self.state_line.say(f"Cancelled, {done}" if self._cancelled else state)
        self.switch.setVisible(batch.running or self._cancelled)
        self.switch.setText("Cancel" if batch.running else "Go on")
        describe(self.switch, self.switch.text())
        self.folds.setFixedWidth(round(48 * look.scale))
        self.show_results()
