"""The Data panel: presets, the held-out share, and standardising."""

from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import Signal

from algorithms.core.wording import count
from mlgui.document.experiment import HELD_OUT
from mlgui.document.presets import NOISE, PRESETS, SIZE, find_preset
from mlgui.panels.columns import ColumnsForm, has_choices
from mlgui.panels.dock import Panel
from mlgui.panels.form import Form, check_box
from mlgui.panels.widgets import Button, Chooser, Text, column, row, scrolling
from mlgui.session.workbench import Workbench


class DataPanel(Panel):
    title = "Data"
    pad_wanted = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.chooser = Chooser(
            "Preset", lambda id: bench.use_recipe(find_preset(id).recipe()), "Ready-made points."
        )
        self.redraw = Button(
            "Draw again", self._reseed, "dice-5-outline", help="The same shape from the next seed."
        )
        self.credit = Text(style="quiet")
        self.recipe = Form({"size": SIZE, "noise": NOISE})
        self.split = Form({"held_out": HELD_OUT})
        self.standardise = check_box(
            "Standardise",
            "Train on each column minus its mean, divided by its deviation. The axes and the "
            "boundary stay in your units.",
        )
        self.advice = Text(style="warning")
        self._page = column(
            row(self.chooser, self.redraw, spacing=2),
            *(self.recipe, self.split, self.standardise, self.advice),
            *(self.credit, None),
            margin=9,
        )
        self.setLayout(column(scrolling(self._page)))

        self.recipe.edited.connect(self._change_recipe)
        self.split.edited.connect(lambda _, percent: bench.set_held_out(percent / 100))
        self.standardise.clicked.connect(bench.set_standardise)
        for form in (self.recipe, self.split):
            form.held.connect(bench.hold)
        bench.changed.connect(self.stale)

    @cached_property
    def columns(self) -> ColumnsForm:
        form = ColumnsForm(self.bench)
        form.draw.clicked.connect(self.pad_wanted)
        self._page.insertWidget(1, form)
        form.show_setup(self.bench.setup)
        return form

    def refresh(self) -> None:
        setup, recipe = self.bench.setup, self.bench.scene.recipe
        offered = {id: preset.title for id, preset in PRESETS.items() if setup.task in preset.tasks}
        size = len(setup.points)
        own = f"Your {count(size, 'point')}" if size else "Pick some points…"
        if own != self.chooser.placeholderText():
            self.chooser.setPlaceholderText(own)
            self.chooser.update()
        self.chooser.offer(offered, recipe and recipe.preset)
        credit = getattr(find_preset(recipe.preset), "credit", "") if recipe else ""
        self.credit.say(credit)
        for widget in (self.recipe, self.redraw):
            widget.setVisible(recipe is not None and not credit)
        if recipe is not None:
            self.recipe.show_values({"size": recipe.size, "noise": recipe.noise})
        self.split.show_values({"held_out": round(100 * setup.held_out, 9)})
        self.standardise.setChecked(setup.standardise)
        if "columns" in vars(self) or has_choices(setup):
            self.columns.show_setup(setup)
        # Advice is for a run whose own values have kept "auto" from helping.
        unwieldy = not setup.standardise and size > 3 and bool(setup.reason)
        self.advice.say(
            "These points are far from unit size. Standardising should help." * unwieldy
        )

    def _change_recipe(self, name: str, value: float) -> None:
        if recipe := self.bench.scene.recipe:
            changed = (
                replace(recipe, size=int(value)) if name == "size" else replace(recipe, noise=value)
            )
            if changed != recipe:
                self.bench.use_recipe(changed)

    def _reseed(self) -> None:
        if recipe := self.bench.scene.recipe:
            self.bench.use_recipe(replace(recipe, seed=recipe.seed + 1))
