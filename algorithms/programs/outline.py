"""What a file says about itself, read without running it: its task and its parameters."""

import ast
import math
import operator
import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args

from algorithms.core.data import Task
from algorithms.core.errors import InputError
from algorithms.core.parameters import Flag, Layers, Parameter, Real, Whole
from algorithms.programs.source import MOST_CHARACTERS, CodeError

ARITHMETIC: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


@dataclass(frozen=True, kw_only=True)
class WholeOrNot(Whole):
    """`epochs=10` must stay an int for `range`, but `rate=1` may well be set to 0.5."""

    def convert(self, value: object) -> Any:
        number = Real("", help="", most=1e100).convert(value)
        return int(number) if number.is_integer() else number

    def allowed(self) -> str:
        return "a number"


@dataclass(frozen=True, kw_only=True)
class Word(Parameter):
    def convert(self, value: object) -> str:
        return str(value)

    def allowed(self) -> str:
        return "text"


@dataclass(frozen=True)
class Outline:
    task: Task
    summary: str
    defaults: dict[str, Any]
    parameters: dict[str, Parameter]
    names: frozenset[str]  # of the functions and variables at the top level


def outline(name: str, text: str, task: Task | None = None) -> Outline:
    """`task` is for a file that does not give its own."""
    tree = _parsed(name, text)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    if "train" not in functions:
        raise CodeError(f"{name} has no function called train. Begin it with: def train(X, t):")
    train, constants = functions["train"], _constants(tree)
    positional = [*train.args.posonlyargs, *train.args.args]
    required = len(positional) - len(train.args.defaults)
    task = constants.get("task", task or ("cluster" if required == 1 else "classify"))
    if task not in get_args(Task):
        raise CodeError(f'{name} says task = {task!r}. Write "classify", "regress" or "cluster".')
    inputs = ["X"] if task == "cluster" else ["X", "t"]
    if not required <= len(inputs) <= len(positional) or None in train.args.kw_defaults:
        raise CodeError(
            f'{name}, line {train.lineno}: for task = "{task}", train is given '
            f"{' and '.join(inputs)}, and any other argument needs a default, as in "
            f"train({', '.join(inputs)}, rate=1.0).",
            train.lineno,
        )
    optional = [*zip(positional[required:], train.args.defaults, strict=True)]
    optional += zip(train.args.kwonlyargs, train.args.kw_defaults, strict=True)  # type: ignore[arg-type]
    defaults, parameters = {}, {}
    for argument, node in optional[len(inputs) - required :]:
        value = _value(node, constants)
        parameter = _declared(argument.arg, value)
        if parameter is not None and argument.arg != "standardize":
            with suppress(InputError):  # such as tol=1e200, which then simply stays as it is
                defaults[argument.arg] = parameter.clean(argument.arg, value)
                parameters[argument.arg] = parameter
    about = (ast.get_docstring(tree) or ast.get_docstring(train) or "").split("\n")[0][:200]
    imports = (node for node in tree.body if isinstance(node, ast.ImportFrom))
    imported = [alias.asname or alias.name for node in imports for alias in node.names]
    names = frozenset([*functions, *constants, *imported])
    assert task is not None
    return Outline(task, about or "Your own code.", defaults, parameters, names)


def _parsed(name: str, text: str) -> ast.Module:
    if len(text) > MOST_CHARACTERS:
        raise CodeError(f"{name} has more than {MOST_CHARACTERS:,} characters. Leave any data out.")
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, name, "exec", dont_inherit=True)  # finds more than parsing does
            return ast.parse(text, name)
    except SyntaxError as error:
        where = f", line {error.lineno}" if error.lineno else ""
        raise CodeError(
            f"{name}{where}: {type(error).__name__}: {error.msg}.", error.lineno or 0
        ) from None
    except (ValueError, RecursionError, MemoryError):
        raise CodeError(f"{name} cannot be read as Python. Save it as plain text.") from None


def _constants(tree: ast.Module) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value is not None:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):
                    found[target.id] = _value(node.value, found)
    return found


def _value(node: ast.expr, constants: dict[str, Any]) -> Any:
    """A literal, a named one, or simple arithmetic on them; otherwise None."""
    if isinstance(node, ast.Name):
        return constants.get(node.id)
    with suppress(ValueError, TypeError, ArithmeticError, KeyError, RecursionError):
        if not isinstance(node, ast.BinOp):
            return ast.literal_eval(node)
        sides = _value(node.left, constants), _value(node.right, constants)
        value = ARITHMETIC[type(node.op)](*map(float, sides))
        whole = all(isinstance(side, int) for side in sides) and not isinstance(node.op, ast.Div)
        return int(value) if whole and value.is_integer() else value
    return None


def _declared(name: str, default: Any) -> Parameter | None:
    """A slider reaches well to either side of the default."""
    help = f"The argument {name} of your train function."
    if isinstance(default, bool):
        return Flag(name, help=help)
    if isinstance(default, int):
        slider = min(1, 2 * default), max(10, 4 * default)
        return WholeOrNot(name, help=help, slider=slider, log=default >= 50)
    if isinstance(default, float):
        reach = max(1.0, -2 * default)
        ends = (default / 100, default * 100) if default > 0 else (-reach * (default < 0), reach)
        return Real(name, help=help, most=1e100, slider=ends, log=default > 1e-300)
    if isinstance(default, str):
        return Word(name, help=help)
    if isinstance(default, tuple) and all(type(size) is int for size in default):
        return Layers(name, help=help)
    return None
