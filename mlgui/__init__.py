"""The mlgui application. Its modules are internal; `algorithms` is the public library."""

__version__ = "0.1.0"
