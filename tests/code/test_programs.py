"""A student's file as a learner, and each mistake that a student makes in one."""

import pickle
import sys

import numpy as np
import pytest

import algorithms
from algorithms import InputError
from algorithms.programs import process
from algorithms.programs.program import Program
from algorithms.programs.source import Source
from algorithms.registry import create, find
from mlgui.document.scene import Scene
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import FrameRequest, RunProgress
from mlgui.engine.trace import Trace
from tests.support.programs import TEN_LINES, T, X, after_two_steps, program


def steps(text, X=X, y=T, **parameters):
    return list(create(program(text), **parameters).steps(X, y))


def test_each_yield_is_a_step_copied_as_it_was_yielded():
    names = {}
    exec(TEN_LINES, names)
    own = [
        (step["w"].tolist(), step["b"], (step["touched"],))
        for step in names["train"](np.array(X), np.array(T), rate=0.5)
    ]
    run = steps(TEN_LINES, rate=0.5)
    assert [(s.model.w.tolist(), s.model.b, s.touched) for s in run[1:]] == own
    assert [s.index for s in run] == list(range(len(own) + 1))
    assert [s.status for s in run[-2:]] == ["running", "converged"]
    assert run[-1].model.predict(X).tolist() == T
    line = TEN_LINES.splitlines()[run[1].model.line - 1]
    assert "yield" in line and ("X", "(6, 2)", "2, 1, −1, 1, 1, 3, …") in run[1].model.variables


def test_keyword_defaults_are_parameters_whatever_they_are_called():
    text = """
        import numpy as np
        RATE = 1 / 4
        def train(X, t, steps=2, start=1, rate=RATE, on=True, kind="a", h=np.tanh, *, id=(2, 3)):
            for k in range(steps):
                print(k, kind, id)
                yield {"w": [start, rate], "b": on, "loss": 1 / (k + 1), "errors": 99}
    """
    learner = create(program(text), steps="3", start="0.5", kind="b", id="4x5")
    assert list(learner.parameters())[:6] == ["steps", "start", "rate", "on", "kind", "id"]
    *_, last = pickle.loads(pickle.dumps(learner)).steps(X, T, validation=(X[:2], T[:2]))
    assert (last.index, last.model.w.tolist(), last.model.printed) == (
        3,
        [0.5, 0.25],
        "2 b (4, 5)\n",
    )
    assert (last.metrics["loss"], last.metrics["your_errors"], last.metrics["errors"]) == (
        1 / 3,
        99,
        3,
    )
    assert last.metrics["validation_errors"] == 1
    with pytest.raises(InputError, match="Did you mean 'rate'"):
        create(program(text), rat=1)


@pytest.mark.parametrize(
    ("id", "parameters", "names"),
    [
        ("logistic", {}, "w b"),
        ("gaussian-bayes", {}, "priors means covariances"),
        ("mlp", {"epochs": 3, "activation": "relu"}, "weights biases activation"),
        ("linear-regression", {}, "coefficients"),
        ("kmeans", {}, "centres"),
        ("gmm", {"max_steps": 4}, "weights means covariances"),
    ],
)
def test_fields_named_like_a_built_in_models_are_scored_as_its_are(
    host_here, id, parameters, names
):
    from mlgui.export.source import literal

    random = np.random.default_rng(0)
    y = np.arange(30) % 3
    points = random.normal(size=(30, 2)) + y[:, None]
    algorithm = algorithms.create(id, standardize=False, **parameters)
    y = None if algorithm.task == "cluster" else y
    *_, theirs = algorithm.steps(points, y)
    fields = {name: theirs.model.fields()[name] for name in names.split()}
    inputs = "X" if y is None else "X, t"
    text = f"task = {algorithm.task!r}\ndef train({inputs}):\n    yield {literal(fields)}"
    ours = steps(text, points, y)[-1]
    assert ours.model.decision(points + 0.1) == pytest.approx(theirs.model.decision(points + 0.1))
    assert ours.metrics == pytest.approx({name: theirs.metrics[name] for name in ours.metrics})
    assert ours.metrics


def test_decision_gets_the_step_as_it_was_yielded_even_with_the_students_own_classes():
    text = """
        import numpy as np
        class Memory:
            def __init__(self):
                self.rows = []
        def remember(memory, X, t):
            for x, label in zip(X, t):
                memory.rows.append((x, label))
                yield {"memory": memory}
        def train(X, t):
            yield from remember(Memory(), X, t)
        def decision(X, step):
            return [min(step["memory"].rows, key=lambda r: sum((r[0] - x) ** 2))[1] for x in X]
    """
    run = steps(text, y=list("abcabc"))
    assert run[1].model.predict(X).tolist() == ["a"] * 6
    assert run[-1].model.predict(X).tolist() == list("abcabc")
    assert run[1].model.line == 9


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("w[5] = 1", "failed", "IndexError: index 5"),
        ("while True: pass", "failed", "without a yield"),
        ("exit()", "failed", "Use return"),
        ("input('rate?')", "failed", "no keyboard"),
        ("while True: print('x' * 500)", "failed", "printed over 1,000,000"),
        ("yield {'w': np.ones(3)}", "failed", "w has shape (3,), but should have shape (2,)"),
        ("yield w, 0", "failed", "yielded a tuple"),
        ("yield {'weight': w}", "failed", "define decision(X, step)"),
        ("yield {'w': w, 'touched': 6}", "failed", "from 0 to 5"),
        ("yield {'w': w * np.nan}", "diverged", "w holds NaN"),
        ("yield {'w': w * np.inf}", "diverged", "w has grown"),
        ("row = X[0]; row += 1", "failed", "changes X"),
        pytest.param(
            "kept = [np.empty(10**8) for _ in range(10**4)]",
            "failed",
            "1 GB of memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="untouched pages are free"),
        ),
    ],
)
def test_a_mistake_is_told_at_its_line_and_the_steps_before_it_stay(
    monkeypatch, line, status, words
):
    if "pass" in line:
        monkeypatch.setattr(process, "PATIENCE", 1.0)
    *_, last = run = steps(after_two_steps(line))
    assert [step.model.w[0] for step in run[1:]] == [1, 2]
    assert (last.status, last.model.line) == (status, 7)
    assert last.message.startswith("mine.py, line 7: ") and words in last.message
    assert last.data.X.tolist() == X
    if "pass" not in line and "kept" not in line:
        assert ("depth", "int", "41") in last.model.variables


def test_decision_sees_the_globals_as_they_were_at_that_step_in_any_process(host_here):
    text = """
        kept = {}
        def train(X, t):
            global b
            b = 0
            for k in range(300):
                b, kept["w"] = b + 1, 2 * k
                yield {}
        def value(x):
            return kept["w"] * x + b
        def decision(X, step):
            return [value(x) for x in X[:, 0]]
    """
    models = [step.model for step in steps(text) if step.model.decision(X) is not None]
    for _ in range(2):
        assert [models[k].decision([[1, 0]])[0] for k in (2, 300)] == [4, 898]
        process.close_processes()


@pytest.mark.parametrize(
    ("result", "y", "words"),
    [
        ("(2 * abs(X[:, 0])).astype(int)", [4, 2, 2, 2, 1, 6], "finished"),  # votes
        ("1.0 * (X[:, 0] > 0.7)", [1, -1, 1, 1, -1, 1], "finished"),
        ("(X[:, 0] + 1) / 4", [0.75, 0, 0.5, 0.5, 0.375, 1], "subtract 0.5"),
    ],
)
def test_what_decision_returns_for_two_classes(host_here, result, y, words):
    text = f"import numpy as np\ndef train(X, t): yield {{}}\ndecision = lambda X, s: {result}"
    last = steps(text)[-1]
    assert last.model.decision(X).tolist() == y and words in last.message


def test_decision_may_come_from_another_file_whose_mistakes_are_named(tmp_path):
    text = "from other import decision\ndef train(X, t): yield {}"
    learner = create(Program(Source("mine.py", text, str(tmp_path))))
    (tmp_path / "other.py").write_text("def decision(X, step): return X[:, 1] - 2")
    assert list(learner.steps(X, T))[-1].model.decision([[0, 5]]).tolist() == [3]
    (tmp_path / "other.py").write_text("\ndef decision(:")
    assert "SyntaxError: invalid syntax (other.py, line 2)" in next(learner.steps(X, T)).message


def test_the_model_panel_names_only_the_numbers_whose_meaning_it_knows(host_here):
    text = """
        import numpy as np
        def train(X, t):
            yield {"w": [2, 1], "b": -3, "theta": np.ones((2, 2)), "a": np.arange(50),
                   "parts": [np.ones(2), np.ones((1, 1, 1, 1))], "tree": object()}
    """
    trace = Trace(Scene.of_preset("separable", program(text)).experiments[0])
    trace.extend()
    frame = make_frame(trace, FrameRequest(1, model=True), RunProgress(0, 0))
    headings = {table.title: table.headings[1:] for table in frame.text.tables}
    assert list(headings) == ["w", "b", "theta", "a", "parts[0]", "parts[1][0][0]"]
    assert (headings["w"], headings["theta"]) == (("x₁", "x₂"), ("[0]", "[1]"))
    assert frame.text.line.replace(" ", "").startswith("y(x)=2x₁+x₂−3")
    assert frame.model.tree == "<object>"


def test_a_process_that_ends_itself_is_replaced():
    for _ in range(2):
        last = steps(after_two_steps("os._exit(3)"))[-1]
        assert (last.index, last.status) == (2, "failed") and "exit code 3" in last.message


def test_the_recorded_steps_are_bounded(monkeypatch):
    monkeypatch.setattr(process, "MOST_RECORDED", 10**6)
    text = "import numpy\ndef train(X, t):\n while True: yield {'w': X[0], 'z': numpy.ones(12_000)}"
    last = steps(text)[-1]
    assert (last.index, last.status) == (10, "limit") and "fill 1 MB" in last.message
    assert steps(text, max_steps=3)[-1].index == 3


def test_runs_that_take_turns_or_lose_their_process_still_give_the_same_steps():
    text = (
        "import numpy as np\ndef train(X, t):\n for _ in range(300): yield {'w': np.random.rand(2)}"
    )
    alone = [step.model.w[0] for step in steps(text)[1:]]
    together = zip(
        *(
            create(
                program(text),
            ).steps(X, T)
            for _ in range(2)
        ),
        strict=True,
    )
    for one, other in together:
        if one.index == 100:
            process.close_processes()
        assert not one.index or one.model.w[0] == other.model.w[0] == alone[one.index - 1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def train(X, t):\n    x = (\n", "line 2: SyntaxError"),
        ("def fit(X, t): pass", "no function called train"),
        ("task = 'regression'\ndef train(X, t): pass", '"regress"'),
        ("task = 'cluster'\ndef train(X, k): pass", "needs a default"),
        ("def train(X, t):\n    return X[0], 0", "train has no yield"),
        ("def train(X, t):\n    return object()", "train has no yield"),
        ("def train(X, t):\n    while X[0, 0] < 0: yield {}", "without reaching a yield"),
        ("def train(X, t): yield {'w': X[0], 'bias': -3}", "there is bias but no b"),
        (
            "def train(X, t):\n    w = X[0].astype(int)\n    w += X[1]",
            "line 3: this line puts decimals",
        ),
        ("import nowhere\ndef train(X, t): yield {}", "line 1: ModuleNotFoundError"),
        ("def train(X, t): yield {'t': t}\ndef decision(X, s): return s['t']", "each row of the X"),
    ],
)
def test_a_file_with_no_good_step_says_why(host_here, text, words):
    try:
        (only,) = steps(text)
        message = only.message
    except InputError as error:
        message = str(error)
    assert words in message


def test_no_plain_name_finds_a_program_and_one_that_is_not_allowed_does_not_run(tmp_path):
    sign = tmp_path / "ran"
    mine = program(f"open({str(sign)!r}, 'w')\ndef train(X, t): yield {{}}")
    with pytest.raises(InputError, match="no algorithm"):
        find(str(mine))
    with pytest.raises(InputError, match="press Run"):
        create(pickle.loads(pickle.dumps(mine.allowing(False)))).steps(X, T)
    assert not sign.exists()
    list(create(mine).steps(X, T))
    assert sign.exists()
