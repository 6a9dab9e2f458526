"""The model that a yielded step stands for."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.core.arrays import LARGEST, Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.model import Classifier, Clusterer, Model, Regressor, winners
from algorithms.core.wording import show
from algorithms.learners import perceptron
from algorithms.numerics.gaussian import log_joint
from algorithms.programs.fields import Reading, as_array, fitted
from algorithms.programs.host import FEW
from algorithms.programs.process import Ending, Record, Variable, call
from algorithms.programs.source import CodeError, Source
from algorithms.textbook import backprop, bayes, em, kmeans

MOST_ROWS = 4096  # in one call of `decision`, which may well make an array of rows × N × p
MOST_CLUSTERS = 16  # that `decision` can give by number


@dataclass(frozen=True, eq=False, kw_only=True)
class ProgramModel(Model):
    """Before the first yield there is no record, and every output is 0."""

    source: Source = field(repr=False)
    run: int = field(repr=False)  # whose globals `decision` sees
    reading: Reading
    record: Record | None = field(repr=False)
    ending: Ending | None = field(repr=False)  # at the last step

    @property
    def runs_code(self) -> bool:
        """Whether `output` calls the user's `decision`, which may take any time."""
        return self.reading.kind == "decision"

    def gives_probabilities(self, X: Floats) -> bool:
        """Whether `decision` seems to, where a value that changes sign is wanted."""
        y = self.output(X) if self.runs_code and isinstance(self, Classifier) else np.zeros(1)
        return y.ndim == 1 and 0 <= y.min() < 0.5 < y.max() <= 1

    def __getattr__(self, name: str) -> Any:
        if "reading" in vars(self) and name in self.reading.fields:
            return self.reading.fields[name]
        raise AttributeError(name)

    def fields(self) -> dict[str, Any]:
        shown = {name: v for name, v in self.reading.fields.items() if not _is_complex(v)}
        return shown | ({"scaling": self.scaling.fields()} if self.scaling else {})

    def output(self, X: Floats) -> Floats:
        kind, f = self.reading[:2]
        y: Floats = np.zeros(len(X))
        if kind == "decision":
            y = self._decided(X)
        elif kind == "linear":
            y = perceptron.outputs(X, f["w"].T, f["b"])
        elif kind == "polynomial":
            c = f["coefficients"]
            y = np.polyval(c[::-1], X[:, 0]) if self.p == 1 else c[0] + X @ c[1:]
        elif kind == "network":
            h = backprop.ACTIVATIONS[f.get("activation", "tanh")]
            y = backprop.forward(X, f["weights"], f["biases"], h)[-1]
            y = y[:, 0] if y.shape[1] == 1 else y
        elif kind == "bayes":
            y = log_joint(X, f["priors"], f["means"], f["covariances"], bayes.discriminants)
        elif kind == "mixture":
            y = log_joint(X, f["weights"], f["means"], f["covariances"])
        elif kind == "centres":
            y = -kmeans.squared_distances(X, f["centres"])
        two = isinstance(self, Classifier) and y.shape[1:] == (2,)
        return y[:, 1] - y[:, 0] if two else y

    def _decided(self, X: Floats) -> Floats:
        assert self.record is not None
        if len(X) > MOST_ROWS:
            return np.concatenate([*map(self._decided, np.array_split(X, len(X) // MOST_ROWS + 1))])
        value = as_array(call(self.source, "decision", [X], self.record.whole, self.run))
        try:
            y = self._scores_in(value, len(X))
            if np.isnan(y).any():
                raise InputError("the result holds NaN. Look for 0/0 far from the training points.")
        except InputError as error:
            raise CodeError(self.source.at(0, f"in decision(X, step), {error}")) from None
        return y.clip(-LARGEST, LARGEST)

    def _scores_in(self, value: Any, N: int) -> Floats:
        """Classes or clusters may be given by their numbers in place of scores."""
        K = len(self.classes) if isinstance(self, Classifier) else 0
        table = isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] > 1
        if (table and K != 2 and not isinstance(self, Regressor)) or (
            table and value.shape[1] == K
        ):
            return fitted("the result", value, (N, K or value.shape[1]), "a row for each row of X")
        y = fitted("the result", value, (N,), "one number for each row of the X that it is given")
        if isinstance(self, Regressor):
            return y
        if K == 2:
            whole = np.asarray(value).dtype.kind in "biu"
            return 2 * y - 1 if np.isin(y, (0, 1)).all() and (whole or y.any()) else y
        K = K or MOST_CLUSTERS
        if not ((y % 1 == 0) & (y >= 0) & (y < K)).all():
            raise InputError(f"the result should be N × K scores, or numbers from 0 to {K - 1}.")
        return np.asarray(np.eye(K)[y.astype(int)])

    # What the step shows of the code. After a mistake, that is the moment of the mistake.

    @property
    def _moment(self) -> Record | Ending | None:
        return self.ending if self.ending and self.ending.line else self.record

    @property
    def line(self) -> int:
        return self._moment.line if self._moment else 0

    @property
    def variables(self) -> list[tuple[str, str, str]]:
        return [_described(*each) for each in self._moment.variables] if self._moment else []

    @property
    def printed(self) -> str:
        return "".join(part.printed for part in (self.record, self.ending) if part)


@dataclass(frozen=True, eq=False, kw_only=True)
class ProgramClassifier(ProgramModel, Classifier):
    pass


@dataclass(frozen=True, eq=False, kw_only=True)
class ProgramRegressor(ProgramModel, Regressor):
    pass


@dataclass(frozen=True, eq=False, kw_only=True)
class ProgramClusterer(ProgramModel, Clusterer):
    def scores(self, data: Data) -> dict[str, float]:
        if self.reading.kind == "mixture":
            return {"log_likelihood": float(em.log_mixture(self.output(data.X)).sum())}
        centres = self.reading.fields.get("centres")
        if not isinstance(centres, np.ndarray) or centres.shape[1:] != (self.p,):
            return {}
        clusters = np.minimum(winners(self.output(data.X)), len(centres) - 1)
        return {"sse": float(kmeans.squared_errors(data.X, centres, clusters).sum())}


def _is_complex(value: Any) -> bool:
    return isinstance(value, complex | np.ndarray) and np.iscomplexobj(value)


def _described(name: str, shape: Any, value: Any) -> Variable:
    def brief(item: Any) -> str:
        if isinstance(item, tuple):
            return f"array {item}"
        huge = isinstance(item, int) and item.bit_length() > 200
        return show(item, 4) if isinstance(item, float) else "huge" if huge else str(item)[:60]

    if not isinstance(value, list):
        return name, shape, brief(value)
    more = np.prod(shape) > FEW if isinstance(shape, tuple) else len(value) > FEW
    return name, str(shape), ", ".join([*map(brief, value[:FEW]), *["…"] * bool(more)])
