"""Loads Qt and pyqtgraph without two chores that take a sixth of the launch and serve nothing."""

import builtins
import sys
from functools import partial
from importlib import import_module
from types import ModuleType


def load_pyqtgraph() -> None:
    parts = {name: import_module(f"PySide6.{name}") for name in ("QtCore", "QtGui", "QtWidgets")}

    # PySide hooks `import`, to search each later module's source for features that we never use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)

    # PySide makes a class when it is first named, and pyqtgraph names them all, to copy them into
    # modules of its own. So it is shown none, and its modules fetch each one on demand.
    for name, part in parts.items():
        mirror = ModuleType(f"pyqtgraph.Qt.{name}")
        vars(mirror)["__getattr__"] = partial(getattr, part)
        sys.modules.setdefault(mirror.__name__, mirror)
        vars(part)["__dir__"] = list
    try:
        import pyqtgraph  # noqa: F401
    finally:
        for part in parts.values():
            del vars(part)["__dir__"]
