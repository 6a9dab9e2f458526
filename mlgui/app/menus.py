"""The workbench's own commands."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from algorithms.core.data import Task
from algorithms.core.wording import shortened
from mlgui.app.class_bar import ClassBar
from mlgui.canvas.tools import TOOLS, ToolState
from mlgui.document.comparisons import COMPARISONS
from mlgui.document.experiment import END
from mlgui.document.history import Snapshot
from mlgui.panels.centre import Centre
from mlgui.panels.commands import Command
from mlgui.panels.dock import Dock
from mlgui.panels.layouts import Layouts
from mlgui.session.player import SPEEDS
from mlgui.session.workbench import Workbench

MODES: dict[Task, str] = {
    "classify": "Learn which class a point belongs to.",
    "regress": "Learn the height t from x.",
    "cluster": "Find groups without labels.",
}


def edit_commands(bench: Workbench, tool_state: ToolState) -> Iterator[Command]:
    def selected() -> bool:
        return bool(bench.selection)

    def erase() -> None:
        bench.edit_points(lambda points: points.erased(list(bench.selection)), "Erase")

    def relabel() -> None:
        bench.edit_points(
            lambda points: points.relabelled(list(bench.selection), tool_state.label), "Relabel"
        )

    def holding(tool: str) -> bool:
        return tool_state.tool == tool

    def latest(edits: list[Snapshot]) -> str:
        return edits[-1].label.lower() if edits else ""

    row = partial(Command, menu="Edit")
    yield row(
        "undo",
        text="Undo",
        act=bench.undo,
        keys="Ctrl+Z",
        icon="undo",
        enabled=lambda: bool(bench.history.past),
        detail=lambda: latest(bench.history.past),
        anywhere=True,
    )
    yield row(
        "redo",
        text="Redo",
        act=bench.redo,
        keys="Ctrl+Shift+Z Ctrl+Y",
        icon="redo",
        enabled=lambda: bool(bench.history.future),
        detail=lambda: latest(bench.history.future),
        anywhere=True,
    )
    yield row(
        "select all",
        text="Select all",
        act=lambda: bench.select(bench.points.ids),
        keys="Ctrl+A",
        apart=True,
    )
    yield row(
        "select none",
        text="Select none",
        act=lambda: bench.select(()),
        keys="Ctrl+Shift+A",
        enabled=selected,
    )
    yield row(
        "erase selection",
        text="Erase the selection",
        act=erase,
        keys="Delete Backspace",
        enabled=selected,
    )
    yield row(
        "relabel selection",
        text="Give the selection the current class",
        act=relabel,
        enabled=lambda: selected() and bench.setup.task == "classify",
    )
    yield row(
        "clear",
        text="Clear all points",
        act=bench.clear,
        keys="Ctrl+Delete",
        icon="trash-can-outline",
        enabled=lambda: len(bench.points) > 0,
    )
    for id, tool in TOOLS.items():
        yield Command(
            id,
            "Edit",
            tool.title,
            partial(tool_state.set, tool=id),
            tool.key,
            tool.icon,
            tool.help,
            checked=partial(holding, id),
            group="tool",
            apart=id == "point",
        )
    yield row(
        "snap",
        text="Snap to grid",
        act=lambda: tool_state.set(snap=not tool_state.snap),
        keys="G",
        icon="grid",
        help="Put points at round numbers.",
        checked=lambda: tool_state.snap,
        apart=True,
    )


def data_commands(classes: ClassBar, type_point: Callable[[], None]) -> Iterator[Command]:
    bench = classes.bench

    def doing(task: Task) -> bool:
        return bench.setup.task == task

    def name_of(label: int) -> str:
        return shortened(bench.points.classes[label], 40) if exists(label) else ""

    def exists(label: int) -> bool:
        return label < len(bench.points.classes)

    def in_hand(label: int) -> bool:
        return classes.tool_state.label == label

    for number, (task, help) in enumerate(MODES.items(), 1):
        act = partial(bench.set_task, task)
        yield Command(
            task,
            "Data",
            task.title(),
            act,
            f"Ctrl+{number}",
            help=help,
            checked=partial(doing, task),
            group="task",
        )
    yield Command("type point", "Data", "Type a point", type_point, "T", apart=True)
    yield Command("add column", "Data", "Add a column", bench.add_column)
    yield Command(
        "standardise",
        "Data",
        "Standardise",
        lambda: bench.set_standardise(not bench.setup.standardise),
        checked=lambda: bench.setup.standardise,
    )
    row = partial(Command, menu="Data", enabled=partial(doing, "classify"))
    yield row("add class", text="Add a class", act=classes.add, apart=True)
    yield row("rename class", text="Rename the current class…", act=classes.rename, keys="F2")
    yield row("remove class", text="Remove the current class", act=classes.remove)
    for k in range(9):
        yield Command(
            f"class {k + 1}",
            "Data/Current class",
            f"Class {k + 1}",
            partial(classes.pick, k),
            str(k + 1),
            checked=partial(in_hand, k),
            enabled=partial(doing, "classify"),
            shown=partial(exists, k),
            group="class",
            detail=partial(name_of, k),
        )


def run_commands(bench: Workbench) -> Iterator[Command]:
    player = bench.player

    def change_speed(by: int) -> None:
        speeds = list(SPEEDS)[1:]
        nearest = min(speeds, key=lambda speed: abs(min(speed, 1e9) - min(player.rate, 1e9)))
        player.set_speed(speeds[min(max(speeds.index(nearest) + by, 0), len(speeds) - 1)])

    def comparing() -> bool:
        return len(bench.clients) > 1

    yield Command("play", "Run", "Play or pause", player.toggle, "Space")
    yield Command("forward", "Run", "Step forward", player.forward, "Right PgDown")
    yield Command("back", "Run", "Step back", player.back, "Left PgUp")
    yield Command("to start", "Run", "To the start", lambda: player.seek(0), "Home")
    yield Command("to end", "Run", "To the end", lambda: player.seek(END), "End")
    yield Command("faster", "Run", "Faster", lambda: change_speed(1), "]", apart=True)
    yield Command("slower", "Run", "Slower", lambda: change_speed(-1), "[")
    yield Command(
        "keep fitted",
        "Run",
        "Keep fitted",
        lambda: bench.set_keep_fitted(not bench.keep_fitted),
        "K",
        checked=lambda: bench.keep_fitted,
        apart=True,
    )
    yield Command("restart", "Run", "Restart without interventions", bench.restart, "R")
    yield Command(
        "compare",
        "Run",
        "Compare",
        bench.toggle_comparing,
        "Ctrl+D",
        "compare",
        "Race two algorithms, or two settings, on the same points.",
        checked=comparing,
        featured=True,
        apart=True,
    )
    for comparison in COMPARISONS:
        yield Command(
            f"compare {comparison.id}",
            "Run/Ready-made comparisons",
            comparison.title,
            partial(bench.open_comparison, comparison),
        )


def view_commands(centre: Centre, docks: Mapping[str, Dock], layouts: Layouts) -> Iterator[Command]:
    for name, dock in docks.items():
        toggle = dock.toggleViewAction()
        yield Command(f"dock {name}", "View/Panels", name, toggle.trigger, checked=toggle.isChecked)
    for name, dock in docks.items():
        for id, menu, alone in (
            ("swap", "Swap with the canvas", False),
            ("enlarge", "Enlarge", True),
        ):
            yield Command(
                f"{id} {name}",
                f"View/Panels/{menu}",
                name,
                partial(layouts.toggle_enlarged, dock, alone),
                "I" * (name == "Inside" and not alone),
            )
        yield Command(
            f"dock {name} afloat",
            "View/Panels/Float",
            name,
            dock.toggle_floating,
            checked=dock.isFloating,
        )
    yield Command("reset layout", "View", "Put the panels back", layouts.reset)
    yield Command(
        "fit", "View", "Fit the points", centre.fit, "F Ctrl+0", "fit-to-screen-outline", apart=True
    )
    yield Command("zoom in", "View", "Zoom in", lambda: centre.canvas.zoom(0.8), "+ = Ctrl++")
    yield Command("zoom out", "View", "Zoom out", lambda: centre.canvas.zoom(1.25), "- Ctrl+-")
