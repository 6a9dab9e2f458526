"""Students' files."""

import re
import textwrap
from pathlib import Path

from algorithms.programs.learner import Program
from algorithms.programs.process import Source

MANUAL = Path(__file__).parents[2] / "docs" / "your-code.md"
TEN_LINES = re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
X, T = [[2, 1], [-1, 1], [1, 3], [1, -1], [0.5, 0.5], [3, 0]], [1, -1, 1, -1, -1, 1]


def program(text, name="mine.py"):
    return Program(Source(name, textwrap.dedent(text)))


def after_two_steps(line):
    """A file with this as its line 7."""
    return (
        "import numpy as np, os\n"
        "def train(X, t):\n"
        "    w = np.ones(2)\n"
        "    for k in range(2):\n"
        "        yield {'w': w * (k + 1), 'b': -2}\n"
        "    depth = 41\n"
        f"    {line}\n"
        "    yield {'w': w, 'b': 0}\n"
    )
