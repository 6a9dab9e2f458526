"""The Algorithm panel: which learner, and its parameters."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel

from algorithms.registry import families, find
from mlgui.document.experiment import Setup, form_parameters
from mlgui.document.presets import find_preset, suggestions
from mlgui.panels.dock import Panel
from mlgui.panels.form import Form
from mlgui.panels.widgets import Button, Chooser, Text, column, row, scrolling
from mlgui.session.workbench import Workbench
from mlgui.theme import font

FEW = 4  # controls, above which the summary makes way for them


def offer_algorithms(chooser: Chooser, setup: Setup, own: str | None = None) -> None:
    """Each family under a heading, which cannot be chosen. `own` is the user's code, if any."""
    options: dict[Any, str] = {}
    for family, titles in families(setup.task, *filter(None, [own, setup.algorithm])).items():
        options |= {(family,): family} | titles
    chooser.offer(options, setup.algorithm)
    items = chooser.model()
    assert isinstance(items, QStandardItemModel)
    for place, key in enumerate(options):
        if isinstance(key, tuple):
            items.item(place).setFlags(Qt.ItemFlag.NoItemFlags)
            items.item(place).setFont(font(10, bold=True))


class AlgorithmPanel(Panel):
    title = "Algorithm"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.chooser = Chooser("Algorithm", bench.set_algorithm)
        self.summary = Text(style="quiet")
        self.suggestion = Button(
            "",
            self._use_suggestion,
            style="link",
            help="Use the points that show this algorithm best.",
        )
        self.set_values = Button(
            "Set its values…", style="link", help="Type exact starting values, as in an exercise."
        )
        self.settings = Button(
            "Use the suggested settings",
            lambda: bench.restart_with(self._suggested(), "Use the suggested settings"),
            style="link",
            help="Parameters that suit these points better than the defaults do.",
        )
        self.convention = Button(
            "",
            lambda: bench.use_convention(self.convention.text()),
            style="link",
            help="Set the parameters as textbooks have them.",
        )
        self.form = Form({})
        self._shown = ""
        self._own: str | None = None  # the user's latest code, which stays on offer
        self._page = column(
            self.chooser,
            self.summary,
            row(self.suggestion, None),
            row(self.settings, None),
            self.form,
            row(self.convention, None),
            row(self.set_values, None),
            None,
            margin=9,
        )
        self.setLayout(column(scrolling(self._page)))
        bench.changed.connect(self.refresh)
        self.refresh()  # before there is a style sheet to slow the form down

    def refresh(self) -> None:
        setup, recipe = self.bench.setup, self.bench.scene.recipe
        algorithm = find(setup.algorithm)
        if algorithm.id != self._shown:
            self._shown = algorithm.id
            self._own = next(iter(self.bench.scene.programs), self._own)
            offer_algorithms(self.chooser, setup, self._own)
            self.set_values.setVisible(bool(algorithm.starts_from))
            self.summary.say(algorithm.summary)
            self.suggestion.setText(f"Try it on: {find_preset(algorithm.preset).title}")
            self.suggestion.setAccessibleName(self.suggestion.text())
            self._use_form(Form(form_parameters(algorithm.id)))
        self.suggestion.setVisible(recipe is None or recipe.preset != algorithm.preset)
        self.form.show_values(setup.parameters)
        self.settings.setVisible(self._suggested() != setup.parameters)
        self._offer_convention()

    def _offer_convention(self) -> None:
        """Under More, or as soon as the first of its values has been chosen."""
        setup = self.bench.setup
        for title, values in find(setup.algorithm).conventions.items():
            met = [setup.parameters[name] == value for name, value in values.items()]
            if (met[0] or self.form.more.isChecked()) and (setup.standardise or not all(met)):
                self.convention.setText(title)
                self.convention.setAccessibleName(title)
                self.convention.show()
                return
        self.convention.hide()

    def _suggested(self) -> Mapping[str, Any]:
        setup, recipe = self.bench.setup, self.bench.scene.recipe
        own = suggestions(recipe.preset).get(setup.algorithm) if recipe else None
        return (
            setup.with_parameters({**setup.parameters, **own}).parameters
            if own
            else setup.parameters
        )

    def _use_form(self, form: Form) -> None:
        self._page.replaceWidget(self.form, form)
        self.form.hide()
        self.form.deleteLater()
        self.form = form
        crowded = sum(not entry.parameter.rare for entry in form.entries.values()) > FEW
        self._page.removeWidget(self.summary)
        self._page.insertWidget(self._page.count() - 1 if crowded else 1, self.summary)
        form.edited.connect(self.bench.set_parameter)
        form.held.connect(self.bench.hold)
        form.more.clicked.connect(self._offer_convention)

    def _use_suggestion(self) -> None:
        self.bench.use_recipe(find_preset(find(self._shown).preset).recipe())
