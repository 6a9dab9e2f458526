import pytest

from algorithms.programs import process
from tests.support.programs import HostHere


@pytest.fixture
def host_here(monkeypatch):
    """For tests of what is made of the steps, whose code neither prints nor runs away."""
    monkeypatch.setattr(process, "Process", HostHere)
    monkeypatch.setattr(process, "_processes", {})
