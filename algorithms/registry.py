"""Every algorithm, with its presenter: ours, and any that `register` adds."""

from collections import UserDict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from algorithms.built_in import BUILT_IN, FAMILIES, BuiltIn
from algorithms.core.algorithm import Algorithm
from algorithms.core.data import Task
from algorithms.core.errors import InputError, unknown
from algorithms.core.given import GivenModel
from algorithms.core.learner import Learner
from algorithms.learners.multiclass import Committee
from algorithms.programs.program import Program

if TYPE_CHECKING:  # training needs no presenter, so they are loaded when one is first asked for
    from algorithms.core.marks import Mark
    from algorithms.core.presenter import Presenter, StepContext


class Algorithms(UserDict[str, Any]):
    """The classes by their ids. Ours are loaded as they are asked for."""

    def __getitem__(self, id: str) -> type[Algorithm[Any, Any]]:
        entry = self.data[id]
        kind: type[Algorithm[Any, Any]] = entry.learner() if isinstance(entry, BuiltIn) else entry
        return kind


ALGORITHMS = Algorithms(BUILT_IN)
_PRESENTERS: dict[str, "Presenter[Any, Any, Any] | None"] = {}


def register(
    algorithm: type[Algorithm[Any, Any]], presenter: "Presenter[Any, Any, Any] | None" = None
) -> None:
    """Adds a learner in this process, in place of any earlier one of the user's with its id."""
    if algorithm.id in BUILT_IN:
        raise InputError(f"{algorithm.id!r} is a built-in algorithm. Give yours another id.")
    ALGORITHMS[algorithm.id] = algorithm
    _PRESENTERS[algorithm.id] = presenter


def find(id: str) -> type[Algorithm[Any, Any]]:
    if isinstance(id, Program):
        from algorithms.programs.learner import learner_of

        return learner_of(id)
    if id not in ALGORITHMS:
        raise unknown("algorithm", id, ALGORITHMS)
    return ALGORITHMS[id]


def is_built_in(algorithm: Algorithm[Any, Any]) -> bool:
    return algorithm.id in BUILT_IN and type(algorithm) is find(algorithm.id)


def first_for(task: Task) -> str:
    """The id of the algorithm that a mode starts with."""
    return next(id for id, entry in BUILT_IN.items() if entry.task == task)


def families(task: Task, *others: str) -> dict[str, dict[str, str]]:
    """The ids and titles of a mode's algorithms, under their families. The user's own come last."""
    family = {id: title for title, ids in FAMILIES.items() for id in ids}
    found: dict[str, dict[str, str]] = {}
    for id in dict.fromkeys([*family, *ALGORITHMS, *others]):
        entry = BUILT_IN.get(id) or find(id)
        if entry.task == task:
            found.setdefault(family.get(id, "Your own"), {})[id] = entry.title
    return found


def create(id: str, /, **parameters: Any) -> Algorithm[Any, Any]:
    """The algorithm with this id. Parameters left out keep their defaults."""
    return find(id)(**parameters)


def as_given(algorithm: Algorithm[Any, Any]) -> GivenModel:
    """What stands in for the algorithm when its starting values are to be kept as they are."""
    return GivenModel(learner=algorithm)


def presenter_for(algorithm: Learner[Any, Any]) -> "Presenter[Any, Any, Any]":
    from algorithms.presenters.default import DefaultPresenter
    from algorithms.presenters.given import GivenPresenter
    from algorithms.presenters.multiclass import CommitteePresenter

    if isinstance(algorithm, Committee):
        return CommitteePresenter(presenter_for(algorithm.machine))
    if isinstance(algorithm, GivenModel):
        own = presenter_for(algorithm.learner)
        return GivenPresenter(own, CommitteePresenter(own))
    if isinstance(algorithm.id, Program):
        from algorithms.programs.presenter import ProgramPresenter

        return ProgramPresenter()
    if algorithm.id in BUILT_IN and algorithm.id not in _PRESENTERS:
        _PRESENTERS[algorithm.id] = BUILT_IN[algorithm.id].presenter()
    return _PRESENTERS.get(algorithm.id) or DefaultPresenter()


def marks_for(ctx: "StepContext[Any, Any, Any]") -> Iterable["Mark"]:
    """A presenter that was written for two columns gives way to the default one for others."""
    from algorithms.presenters.default import DefaultPresenter

    presenter = presenter_for(ctx.algorithm)
    able = presenter.any_columns or ctx.view.plane is None
    return (presenter if able else DefaultPresenter()).marks(ctx)
