import os
import subprocess
import sys
import time
from multiprocessing.context import SpawnProcess
from pathlib import Path
from queue import Queue
from threading import Thread

import pytest

from mlgui.engine.typeset import TypesetService
from mlgui.engine.worker import Lost, Worker


def test_a_worker_answers_and_reports_its_own_death():
    replies = Queue()
    worker = Worker(TypesetService, replies.put)
    worker.send("x^2")
    latex, shape = replies.get(timeout=60)
    assert latex == "x^2"
    assert shape.width > 0
    worker.process.kill()
    assert isinstance(replies.get(timeout=60), Lost)
    worker.close()


def running(pid):
    if sys.platform == "win32":
        import _winapi

        try:
            process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except OSError:
            return False
        waited = _winapi.WaitForSingleObject(process, 0)
        _winapi.CloseHandle(process)
        return waited == _winapi.WAIT_TIMEOUT
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform == "darwin", reason="reads /proc")
def test_the_worker_ends_when_the_window_is_killed():
    script = (
        "from mlgui.engine.typeset import TypesetService; from mlgui.engine.worker import Worker\n"
        "w = Worker(TypesetService, lambda _: print(w.process.pid, flush=True)); w.send('x'); "
        "input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        pid = int(parent.stdout.readline())
        assert running(pid)
        parent.kill()
    deadline = time.monotonic() + 30
    while running(pid) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not running(pid)


@pytest.fixture
def unloaded(monkeypatch):
    """Makes workers whose far end stays open here, as on Windows until the process has loaded."""
    if sys.platform == "win32":
        yield
        return
    kept, start = [], SpawnProcess.start

    def start_and_keep(process):
        kept.append(os.dup(process._args[1].fileno()))
        start(process)

    monkeypatch.setattr(SpawnProcess, "start", start_and_keep)
    yield
    for end in kept:
        os.close(end)


def closes(worker):
    closing = Thread(target=worker.close, daemon=True)
    closing.start()
    closing.join(30)
    return not closing.is_alive()


@pytest.mark.parametrize("message", ["x", "x" * 10_000_000], ids=["small", "fills the pipe"])
def test_a_worker_can_be_ended_while_it_loads(unloaded, message):
    replies = Queue()
    worker = Worker(TypesetService, replies.put)
    worker.send(message)
    assert closes(worker)
    assert replies.empty()


def test_a_worker_that_dies_while_it_loads_is_lost(unloaded):
    replies = Queue()
    worker = Worker(TypesetService, replies.put)
    worker.process.kill()
    assert isinstance(replies.get(timeout=30), Lost)
    assert closes(worker)
