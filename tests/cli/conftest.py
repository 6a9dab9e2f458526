import json
from typing import NamedTuple

import pytest

from mlgui.cli.main import main


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert (self.code, self.err) == (0, "")
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def refusal(self):
        assert (self.code, self.out) == (2, "")
        assert self.err.count("\n") == 1
        return self.err


@pytest.fixture
def mlgui(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, which is `tmp_path`."""
    monkeypatch.chdir(tmp_path)

    def call(*words):
        code = main([str(word) for word in words])
        return Result(code, *capsys.readouterr())

    return call
