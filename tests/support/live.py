"""The real app in a process of its own, with its real workers, told what to do line by line."""

import os
import queue
import signal
import subprocess
import sys
import threading
import time
from ast import literal_eval
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Without these capabilities, root too must obey a folder's permissions.
AS_ANYONE = "setpriv", "--bounding-set=-dac_override,-fowner", "--inh-caps=-all"


class Live:
    def __init__(self, home, *words, prefix=()):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("XDG_")}
        self.process = subprocess.Popen(
            [*prefix, sys.executable, "-m", "tests.support.live", *words],
            cwd=ROOT,
            env=environment | {"HOME": str(home), "XDG_CACHE_HOME": str(home.parent / "cache")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def tell(self, expression):
        print(expression, file=self.process.stdin, flush=True)

    def ask(self, expression):
        """The value of an expression, worked out in a slot of the window."""
        self.tell(expression)
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        return literal_eval(line)

    def until(self, expression):
        deadline = time.monotonic() + 90
        while not (value := self.ask(expression)):
            assert time.monotonic() < deadline, expression
            time.sleep(0.1)
        return value

    def signal_all(self, number):
        """As a terminal sends Ctrl+C: to the workers too."""
        os.killpg(self.process.pid, number)

    def ending(self):
        """The exit code, once every process that shares its standard error has gone."""
        errors = self.process.communicate(timeout=60)[1]
        assert "Traceback" not in errors, errors
        return self.process.returncode

    def end(self):
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                self.signal_all(signal.SIGKILL)
            self.process.communicate()


def _obey():
    import multiprocessing

    from PySide6.QtCore import QTimer

    from mlgui.app import launch
    from mlgui.cli.main import main

    orders, run = queue.SimpleQueue(), launch.run_until_closed
    lines = open(os.dup(0), buffering=1)  # noqa: PTH123, SIM115
    threading.Thread(target=lambda: [orders.put(line) for line in lines], daemon=True).start()

    def listening(app, window):
        names = {
            "window": window,
            "bench": window.bench,
            "banner": window.centre.pane.banner.text,
            "draw": lambda: window.bench.edit_points(lambda p: p.added([[1, 2]], 0), "Add"),
            "workers": lambda: [child.pid for child in multiprocessing.active_children()],
            "Path": Path,
        }

        def answer():
            if not orders.empty():
                value = None
                try:
                    value = eval(orders.get(), names)
                finally:
                    print(repr(value), flush=True)

        timer = QTimer(window, interval=10)
        timer.timeout.connect(answer)
        timer.start()
        return run(app, window)

    launch.run_until_closed = listening
    return main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(_obey())
