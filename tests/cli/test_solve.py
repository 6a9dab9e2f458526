import json
import shutil
import subprocess
from pathlib import Path

import pytest

MARGIN = "svc", "margin.csv", "--set", "kernel=linear", "--set", "C=inf"


@pytest.fixture(autouse=True)
def files(mlgui):
    Path("margin.csv").write_text("x1,x2,class\n3,1,B\n5,3,B\n0,2,A\n1,-1,A\n")
    odd = "<b>&_$%\\x{ж"
    Path("odd.csv").write_text(f"{odd},class\n1,{odd}\n2,{odd}\n5,<i>#~\n", encoding="utf-8")


def test_json_adds_the_equation_the_fractions_and_the_predictions(mlgui):
    found = mlgui("solve", *MARGIN, "--at", "2,2", "--at=-1,1/2", "--json").json
    assert found.keys() == mlgui("run", *MARGIN, "--json").json.keys() | {"equation", "exact", "at"}
    assert found["exact"] == {"a": ["5/16", "1/8", "3/16"], "w": ["3/4", "1/4"], "b": "-3/2"}
    assert found["model"]["a"] == pytest.approx([5 / 16, 1 / 8, 3 / 16], abs=1e-15)
    assert found["equation"] == "y(x) = (3/4) x₁ + (1/4) x₂ − 3/2" and found["at"] == ["B", "A"]


def test_nothing_is_called_exact_that_is_not(mlgui):
    assert mlgui("solve", "svc", "margin.csv", "--json").json["exact"] == {}


def test_a_saved_scene_gives_the_same_solution(mlgui):
    mlgui("run", *MARGIN, "--save", "margin.mlgui")
    text = mlgui("solve", "margin.mlgui").out
    assert "The Gram matrix" in text and "3 x₁ + x₂ = 6" in text
    assert mlgui("solve", *MARGIN).out.startswith(text)


def test_a_model_needs_no_file(mlgui):
    init = {"priors": [0.5, 0.5], "means": [[0], [4]], "covariances": [[[1]], [[1]]]}
    asked = "solve", "gaussian-bayes", "--at", "1.9", "--at", "2.1", "--json", "--init"
    found = mlgui(*asked, json.dumps(init)).json
    assert (found["equation"], found["at"], found["steps"]) == ("y(x) = 4 x − 8", ["A", "B"], 0)
    assert "whole model" in mlgui(*asked, '{"means": [[0], [4]]}').refusal


def test_a_long_run_says_what_it_leaves_out(mlgui):
    text = mlgui("solve", "linear-regression", "--preset", "faithful", "--set", "solver=gd").out
    assert "This is a long run. Steps 7 to" in text and "Only the first 30 of" in text


@pytest.mark.parametrize(
    ("words", "cause"),
    [(("--at", "1"), "2 numbers"), (("--at", "1,nan"), "2 numbers"), (("-o", "a.doc"), ".tex")],
)
def test_refusals(mlgui, words, cause):
    assert cause in mlgui("solve", *MARGIN, *words).refusal


def test_documents_keep_the_users_text_as_text(mlgui, qapp, quick_type):
    for ending in ("pdf", "html", "tex"):
        assert mlgui("solve", "perceptron", "odd.csv", "-o", f"odd.{ending}").code == 0
    page, latex = (Path(f"odd.{end}").read_text(encoding="utf-8") for end in ("html", "tex"))
    assert "&lt;b&gt;&amp;_$%" in page and "<b>&" not in page and "<i>#" not in page
    assert "<math" in page and "data:image/png" in page and "The iterations" in page
    assert r"\&\_\$\%\textbackslash{}x\{" in latex and "tikzpicture" in latex
    assert Path("odd.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(mlgui, qapp):
    mlgui("solve", "svc", "odd.csv", "--set", "kernel=linear", "-o", "odd.tex")
    done = subprocess.run(["pdflatex", "-halt-on-error", "odd.tex"], input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-600:]
