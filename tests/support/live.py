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
WINDOWS = sys.platform == "win32"
KILL = signal.SIGTERM if WINDOWS else signal.SIGKILL  # on Windows, this too cannot be caught
KILLED = 1 if WINDOWS else -KILL  # the exit code after Popen.kill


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
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            creationflags=subprocess.CREATE_NO_WINDOW if WINDOWS else 0,  # a console of its own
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

    def press_ctrl_c(self):
        """As a terminal sends it: to the workers too."""
        if WINDOWS:  # where it can be sent only from inside the console
            self.tell("os.kill(0, signal.CTRL_C_EVENT)")
        else:
            os.killpg(self.process.pid, signal.SIGINT)

    def ending(self):
        """The exit code, once every process that shares its standard error has gone."""
        errors = self.process.communicate(timeout=60)[1]
        assert "Traceback" not in errors, errors
        return self.process.returncode

    def end(self):
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                self.process.kill() if WINDOWS else os.killpg(self.process.pid, KILL)
            self.process.communicate(timeout=60)


def _lines():
    """On Windows a thread that waits on standard input stops the others from loading libraries."""
    with os.fdopen(os.dup(0), "rb", buffering=0) as pipe, suppress(BrokenPipeError):
        while True:
            if WINDOWS:
                import _winapi
                import msvcrt

                while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]:
                    time.sleep(0.01)
            if not (line := pipe.readline()):
                return
            yield line.decode()


def _obey():
    import multiprocessing

    from PySide6.QtCore import QSettings, QTimer

    from mlgui.app import launch
    from mlgui.cli.main import main

    orders, run = queue.SimpleQueue(), launch.run_until_closed
    if WINDOWS:  # where Qt asks the system for this folder, whatever the environment says
        folder = str(Path(os.environ["HOME"], ".config"))
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    threading.Thread(target=lambda: [orders.put(line) for line in _lines()], daemon=True).start()

    def listening(app, window):
        names = {
            "window": window,
            "bench": window.bench,
            "banner": window.centre.pane.banner.text,
            "draw": lambda: window.bench.edit_points(lambda p: p.added([[1, 2]], 0), "Add"),
            "workers": lambda: [child.pid for child in multiprocessing.active_children()],
            "Path": Path,
            "os": os,
            "signal": signal,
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
