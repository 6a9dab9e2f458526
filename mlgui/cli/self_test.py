"""`mlgui self-test`: tries this copy of mlgui, in the real window with the real workers."""

import os
import platform
import sys
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mlgui import __version__
from mlgui.cli.interrupts import ending_at_once
from mlgui.cli.output import Failure

FAILED = 1


class CheckLog:
    def __init__(self) -> None:
        self.passed = self.failed = 0

    def check(self, title: str, check: Callable[[], object]) -> bool:
        with _errors_in_slots() as errors:
            try:
                check()
            except Exception as error:
                errors.append(error)
        print(f"{'FAILED' if errors else 'ok':<8}{title}", flush=True)
        if not errors:
            self.passed += 1
            return True
        self.failed += 1
        first = errors[0]
        why = (
            str(first) if isinstance(first, Failure) else "".join(traceback.format_exception(first))
        )
        print(*(" " * 8 + line for line in why.splitlines()), sep="\n", flush=True)
        return False


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> int:
    system = f"{platform.system()} {platform.machine()}"
    print(f"mlgui {__version__}, Python {platform.python_version()}, {system}")
    report = CheckLog()
    scratch = TemporaryDirectory(prefix="mlgui-", ignore_cleanup_errors=True)
    with scratch as folder, ending_at_once(scratch.cleanup):
        if report.check("import every module", _import_everything):
            _try_the_window(report, Path(folder))
    total = report.passed + report.failed
    if report.failed:
        print(f"{report.failed} of {total} checks failed. Install mlgui again, or report this.")
        return FAILED
    print(f"All {total} checks passed.")
    return 0


def _import_everything() -> None:
    """Much is imported only when first used, so a missing part would otherwise show late."""
    from importlib import import_module
    from pkgutil import walk_packages

    for package in ("algorithms", "mlgui"):
        for module in walk_packages(import_module(package).__path__, f"{package}."):
            if module.name != "algorithms.estimators":  # which needs scikit-learn, an extra
                import_module(module.name)


def _try_the_window(report: CheckLog, folder: Path) -> None:
    from mlgui.cli.self_test_checks import SelfTest
    from mlgui.qt import application, has_display

    app = application(offscreen=not has_display() or os.getenv("QT_QPA_PLATFORM") == "offscreen")
    test = SelfTest(folder)
    try:
        if report.check(f"open the window ({app.platformName()})", test.open):
            for title, check in test.checks():
                report.check(title, check)
                if test.stuck:  # every later check would wait as long
                    break
    finally:
        report.check("close, leaving no process behind", test.close)


@contextmanager
def _errors_in_slots() -> Iterator[list[BaseException]]:
    """Qt prints an exception raised in a slot and carries on, which must not pass for success."""
    errors: list[BaseException] = []
    usual, sys.excepthook = sys.excepthook, lambda _kind, error, _where: errors.append(error)
    try:
        yield errors
    finally:
        sys.excepthook = usual
