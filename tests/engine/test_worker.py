import subprocess
import sys
import time
from pathlib import Path
from queue import Queue

import pytest

from mlgui.engine.typeset import Compositor
from mlgui.engine.worker import Lost, Worker


def test_a_worker_answers_and_reports_its_own_death():
    replies = Queue()
    worker = Worker(Compositor, replies.put)
    worker.send("x^2")
    latex, shape = replies.get(timeout=60)
    assert latex == "x^2"
    assert shape.width > 0
    worker.process.kill()
    assert isinstance(replies.get(timeout=60), Lost)
    worker.close()


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_worker_ends_when_the_window_is_killed():
    script = (
        "from mlgui.engine.typeset import Compositor; from mlgui.engine.worker import Worker\n"
        "w = Worker(Compositor, lambda _: print(w.process.pid, flush=True)); w.send('x'); input()"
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
