"""Putting a user's own code on the bench, and stopping it."""

from contextlib import suppress
from dataclasses import replace

from algorithms.core.errors import InputError
from algorithms.programs.program import Program
from mlgui.document.experiment import END, Setup
from mlgui.session.workbench import Workbench


def run_program(bench: Workbench, program: Program) -> None:
    """In place of its earlier version, or else of the algorithm in focus. Shows the result."""
    bench.player.pause()

    def is_earlier(id: str) -> bool:
        same = isinstance(id, Program) and id.outline.task == program.outline.task
        return same and str(id) == str(program)

    ids = [run.setup.algorithm for run in bench.scene.experiments]
    earlier = [id for id in ids if isinstance(id, Program) and is_earlier(id)]
    scene = bench.scene.restarted(
        lambda setup: _updated(setup, program) if is_earlier(setup.algorithm) else setup
    )
    step = END
    if not earlier:
        bench.set_algorithm(program)
    elif all(id.source.text == program.source.text for id in earlier):
        step = END if earlier[0].allowed else bench.player.target or END  # as the scene was saved
        bench.rerun(scene)
    else:
        bench.restart_as(scene, "Run the code")
    bench.player.seek(step)


def stop_programs(bench: Workbench) -> bool:
    """Ends the worker, and with it the code, which then waits for Run. False if there is none."""
    if not bench.scene.programs:
        return False
    bench.rerun(bench.scene.allowing_code(False))
    bench.runs.restart()
    return True


def _updated(setup: Setup, program: Program) -> Setup:
    """A value that the user set stays, unless the file now gives another default."""
    assert isinstance(setup.algorithm, Program)
    old, new = setup.algorithm.outline.defaults, program.outline.defaults
    kept = {
        name: value for name, value in setup.parameters.items() if old.get(name) == new.get(name)
    }
    setup = replace(setup, algorithm=program)
    with suppress(InputError):
        return setup.with_parameters(kept)
    return setup.with_parameters({})
