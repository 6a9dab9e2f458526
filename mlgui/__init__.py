"""The mlgui application. Only `show` is public here; `algorithms` is the library."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """`show` is loaded when first used, so that the commands start quickly."""
    if name == "show":
        return import_module("mlgui.code.notebook").show
    raise AttributeError(f"module 'mlgui' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), "show"]
