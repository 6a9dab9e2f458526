"""The worked solution of several two-class machines: each one's own, in turn."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.context import StepContext
from algorithms.core.equation import Equation
from algorithms.core.explanation import Passage, Working
from algorithms.core.solution import Block, Fractions, Solution, exact_step
from algorithms.core.tables import Table
from algorithms.core.value_tables import MOST_TABLES
from algorithms.learners.multiclass import BinaryProblem, Committee, CommitteeModel, CommitteeState
from algorithms.textbook.multiclass import REST

Context = StepContext[Committee, CommitteeState, CommitteeModel]
MOST_WRITTEN = 6  # machines


class CommitteeSolution(Solution[Committee, CommitteeState, CommitteeModel]):
    def __init__(self, machine: Solution[Any, Any, Any]) -> None:
        self.machine = machine

    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        known = list(before.get("machines", [{}] * len(ctx.after.machines)))
        for k in range(len(known)) if ctx.before is None else [ctx.after.current]:
            known[k] = exact_step(self.machine, machine_context(ctx, k), known[k])
        return {"machines": tuple(known)} if any(known) else {}

    def equation(self, ctx: Context, room: int) -> Equation:
        problems, ovr = ctx.algorithm.binary_problems(ctx.data), ctx.algorithm.scheme == "ovr"
        how = "the largest output wins" if ovr else "they vote"
        each = [
            self.machine.equation(machine_context(ctx, k), room // len(problems))
            for k in range(len(problems) if len(problems) <= 15 else 1)
        ]
        general = f"{len(problems)} machines, each with {each[0].general}; {how}"
        if len(each) < len(problems) or any(len(own.lines) != 1 for own in each):
            return Equation(general)
        lines = (
            replace(own.lines[0], name=f"y_{_subscript(problem)}(x)")
            for own, problem in zip(each, problems, strict=True)
        )
        return Equation(general, tuple(lines), "largest" if ovr else "votes", len(each))

    def problem(self, ctx: Context) -> Iterator[Block]:
        for k, problem in enumerate(ctx.algorithm.binary_problems(ctx.data)[:MOST_WRITTEN]):
            if blocks := list(self.machine.problem(machine_context(ctx, k))):
                yield from (f"Machine {k + 1}, {problem.name}:", *blocks)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        yield from self.machine.full_working(machine_context(ctx))

    def result(self, ctx: Context) -> Passage:
        problems = ctx.algorithm.binary_problems(ctx.data)
        if len(problems) > MOST_WRITTEN:
            return Passage()
        results = [self.machine.result(machine_context(ctx, k)) for k in range(len(problems))]
        said = [_sentences(own.text) for own in results]
        shared = [sentence for sentence in said[0] if all(sentence in own for own in said)]
        texts, lines = list[str](), list[Working]()
        for k, (problem, own) in enumerate(zip(problems, results, strict=True)):
            texts.append(f"Machine {k + 1} is {problem.name}.")
            texts += (sentence for sentence in said[k] if sentence not in shared)
            lines += (
                replace(line, name=f"{line.name}_{_subscript(problem)}")
                for line in own.working
                if line.name in ("w", "b")
            )
        texts += ["For every machine:", *shared] * bool(shared)
        return Passage(" ".join(texts), tuple(lines))

    def tables(self, ctx: Context) -> Iterator[Table]:
        problems = ctx.algorithm.binary_problems(ctx.data)
        if type(self.machine).tables is Solution.tables:
            yield from super().tables(ctx)
            return
        for k, problem in enumerate(problems[:MOST_TABLES]):
            for own in self.machine.tables(machine_context(ctx, k)):
                yield replace(own, title=f"{problem.name}: {own.title}")

    def iteration(self, ctx: Context) -> dict[str, str]:
        name = ctx.algorithm.binary_problems(ctx.data)[ctx.after.current].name
        return {"machine": name} | self.machine.iteration(machine_context(ctx))


def _sentences(text: str) -> list[str]:
    """Without one that leads into lines of working, since those come after every machine's text."""
    return [sentence for sentence in re.split(r"(?<=\.) ", text) if sentence.endswith(".")]


def _subscript(problem: BinaryProblem) -> str:
    return "{" + ",".join(str(c + 1) for c in problem.sides[::-1] if c != REST) + "}"


def machine_context(ctx: Context, k: int | None = None) -> StepContext[Any, Any, Any]:
    k = ctx.after.current if k is None else k
    problem = ctx.algorithm.binary_problems(ctx.data)[k]
    found = np.flatnonzero(problem.rows == ctx.selected)
    return StepContext(
        ctx.algorithm.machine,
        problem.data,
        None if ctx.before is None else ctx.before.machines[k],
        ctx.after.machines[k],
        ctx.view,
        lambda: ctx.trail[ctx.trail[:, 0] == k, 1:] if ctx.trail.size else ctx.trail,
        int(found[0]) if len(found) else None,
        exact=ctx.exact["machines"][k] if ctx.exact else {},
    )
