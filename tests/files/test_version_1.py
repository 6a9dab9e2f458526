"""Scenes that were handed out must open for ever, so the files in version_1/ never change.

If a state's class or field is renamed, or a field is added without a default, these tests fail.
Mend the code, not the files. A new algorithm adds a file of its own.
"""

from pathlib import Path

import pytest

from algorithms.core.marks import Box
from algorithms.core.state import State
from algorithms.registry import ALGORITHMS
from mlgui.document.experiment import END
from mlgui.document.saved import Outlook
from mlgui.engine.anchoring import usable
from mlgui.files.scene.reading import read_scene
from mlgui.files.scene.states import known_states
from tests.support.scenes import traced

FOLDER = Path(__file__).with_name("version_1")
FILES = sorted(FOLDER.glob("*.mlgui"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_opens_with_states_that_the_algorithm_can_use(path):
    saved = read_scene(path)
    assert saved.notes == ()
    for experiment in saved.scene.experiments:
        trace = traced(experiment, saved.step)
        assert experiment.anchors
        for anchor in experiment.anchors:
            assert usable(anchor, trace.at(anchor.step)[0].stage)


def test_every_algorithm_and_every_kind_of_state_has_a_file():
    experiments = [e for path in FILES for e in read_scene(path).scene.experiments]
    assert {experiment.setup.algorithm for experiment in experiments} == set(ALGORITHMS)
    stored = {type(anchor.after) for experiment in experiments for anchor in experiment.anchors}
    assert stored == set(known_states().values())


def test_no_two_states_share_a_name():
    def below(base):
        return [kind for child in base.__subclasses__() for kind in (child, *below(child))]

    ours = [kind for kind in below(State) if kind.__module__.startswith("algorithms.")]
    assert len(ours) == len(known_states())


def test_means_what_it_meant():
    saved = read_scene(FOLDER / "comparison.mlgui")
    svm, perceptron = saved.scene.experiments
    assert saved.outlook == Outlook(Box(-3, 5, -2, 2.5), False, 1, "Weight space", 4, False)
    assert (saved.step, perceptron.init) == (13, {"w": [1, -2], "b": 0.5})
    assert [(c.at, c.choice) for c in svm.interventions] == [(2, (0, 2)), (5, None), (8, None)]
    last = svm.setup_at(END)
    assert (last.parameters["C"], last.held_out, last.standardise) == (float("inf"), 0.2, True)
    assert (last.points.classes, last.points.axes) == (("<b>ü & é", "猫"), ("height (cm)", ""))
    assert last.points.ids.tolist() == [0, 1, 2, *range(4, 17)]
    assert last.points.xy[[0, 4, -1]].tolist() == [[-0.73, 1.8], [0.25, -1.5], [2, 2]]
    assert last.points.ids[last.points.held_out(0.2)].tolist() == [4, 9, 12]

    (run,) = read_scene(FOLDER / "perceptron.mlgui").scene.experiments
    fields = traced(run, 3).at(3)[2].model.fields()
    assert [*fields["w"], fields["b"]] == pytest.approx([1.56, 0.61, -1])
