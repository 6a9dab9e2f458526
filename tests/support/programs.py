"""Students' files."""

import builtins
import io
import pickle
import re
import sys
import textwrap
import warnings
from pathlib import Path
from unittest.mock import patch

from algorithms.programs import host
from algorithms.programs.program import Program
from algorithms.programs.source import Source

MANUAL = Path(__file__).parents[2] / "docs" / "your-code.md"
TEN_LINES = re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
X, T = [[2, 1], [-1, 1], [1, 3], [1, -1], [0.5, 0.5], [3, 0]], [1, -1, 1, -1, -1, 1]


def program(text, name="mine.py"):
    return Program(Source(name, textwrap.dedent(text)))


class HostHere:
    """The real host and its pickled replies, without the cost of starting a Python for it."""

    alive = True

    def __init__(self, source):
        changed = "stdin", "stdout", "stderr", "argv", "dont_write_bytecode"
        with (
            patch.multiple(sys, path=[], **{name: getattr(sys, name) for name in changed}),
            patch.multiple(builtins, exit=None, quit=None, create=True),
        ):
            self.server = host.Server(None, *source)

    def ask(self, *request):
        replies = self.server.replies = io.BytesIO()
        with warnings.catch_warnings(action="ignore"):
            self.server.serve(*pickle.loads(pickle.dumps(request)))
        end, _ = replies.tell(), replies.seek(0)
        while replies.tell() < end:
            yield pickle.load(replies)

    def close(self):
        pass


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
