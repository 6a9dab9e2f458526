"""The code in the manual runs, and does what it says."""

import re
from pathlib import Path

import pytest

from algorithms.core.drawing import box_around
from algorithms.core.presenter import StepContext
from algorithms.core.viewport import Viewport
from tests.support.by_hand import check_working

ROOT = Path(__file__).parents[1]


def run_examples(page):
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S))
    names = {"__name__": "__main__"}
    exec(code, names)
    return names


def test_the_readme_example():
    model = run_examples("README.md")["step"].model
    assert [*model.w, model.b] == pytest.approx([0.5, 0, -1])


def test_the_library_example(capsys):
    run_examples("docs/library.md")
    assert capsys.readouterr().out.endswith("['B']\n")


def test_the_example_of_a_new_algorithm():
    names = run_examples("docs/adding-an-algorithm.md")
    steps = list(names["FindLevel"]().steps([0, 1, 2], [1, 2, 6]))
    assert steps[-1].model.b == pytest.approx(3, abs=1e-5)
    view = Viewport(box_around(steps[0].data.augmented))
    m = StepContext(steps[0].algorithm, steps[0].data, steps[1].state, steps[2].state, view)
    presenter = names["LevelPresenter"]()
    (line,) = presenter.explain(m).working
    check_working(line)
    assert (line.result, next(presenter.marks(m)).xy[0, 1]) == ("2.25", 2.25)
