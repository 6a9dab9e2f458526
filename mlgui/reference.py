"""The parameter reference, made from the declarations. The manual and F1 both show it."""

import sys
from pathlib import Path
from typing import Any

from algorithms.core.algorithm import Algorithm
from algorithms.core.parameters import Parameter
from algorithms.registry import ALGORITHMS
from mlgui.document.presets import find_preset

Kind = type[Algorithm[Any, Any]]
HEADER = """\
# Parameters

Made from the algorithms' declarations by `python dev.py reference`. The names are the same in
Python, in `--set` and in scene files.
"""


def meaning(parameter: Parameter) -> str:
    conditions = [
        f"{name} is {_either([str(value).lower() for value in values])}"
        for name, values in parameter.when.items()
    ]
    return parameter.help + (f" Used when {' and '.join(conditions)}." if conditions else "")


def _either(words: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def section(algorithm: Kind) -> str:
    facts = f"`{algorithm.id}`, or `algorithms.{algorithm.__name__}`. {algorithm.summary}"
    facts += f" Suggested preset: `{find_preset(algorithm.preset).id}`."
    if algorithm.starts_from:
        facts += f" Starting values: {', '.join(f'`{name}`' for name in algorithm.starts_from)}."
    rows = [("Name", "In the window", "Default", "Values", "Meaning"), ("---",) * 5]
    for name, parameter in algorithm.parameters().items():
        label = f"{parameter.label} {parameter.symbol}".strip()
        default = parameter.text(getattr(algorithm(), name))
        rows.append((f"`{name}`", label, f"`{default}`", parameter.allowed(), meaning(parameter)))
    table = ("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)
    return "\n".join([f"## {algorithm.title}", "", facts, "", *table, ""])


def page() -> str:
    return "\n".join([HEADER, *map(section, ALGORITHMS.values())])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(page(), encoding="utf-8")
