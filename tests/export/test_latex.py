import shutil
import subprocess

import pytest

from algorithms.core.arithmetic import total
from algorithms.core.explanation import Explanation, Working, work
from algorithms.registry import ALGORITHMS, find, presenter_for
from mlgui.document.scene import Scene
from mlgui.engine.contexts import context_at
from mlgui.engine.messages import FrameRequest
from mlgui.engine.trace import Trace
from mlgui.export.latex import as_document, working_latex


def test_words_stay_in_comments():
    line = Working("b", "b + t", ("1", "+ 2"), "3", relation=r"\leftarrow")
    text = working_latex(Explanation("Class $\n\\input{x}", "γ\r}", 0, (line,)), 7)
    assert text.splitlines() == [
        r"% Step 7: Class $ \input{x}",
        "% γ }",
        r"\begin{align*}",
        r"  b &\leftarrow b + t = 1 + 2 = 3",
        r"\end{align*}",
    ]


def test_a_bracket_cut_across_rows_is_closed_in_each():
    line = work("s", "f", 2 * total([1.2345678] * 30), 74.074068)
    rows = working_latex(Explanation("", "", 0, (line,)), 1).splitlines()
    assert sum(r"\left" in row for row in rows) > 1
    assert all(row.count(r"\left") == row.count(r"\right") for row in rows)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_working_of_every_algorithm_compiles(tmp_path):
    blocks = []
    for id in ALGORITHMS:
        trace = Trace(Scene.of_preset(find(id).preset, id).experiments[0])
        trace.extend(6)
        for step in range(trace.head + 1):
            m = context_at(trace, step, FrameRequest())[1]
            blocks.append(working_latex(presenter_for(m.algorithm).explain(m), step))
    (tmp_path / "all.tex").write_text(as_document("\n".join(blocks)), "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "all.tex"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert ran.returncode == 0, ran.stdout
