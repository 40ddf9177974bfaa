"""The estimator for a number."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.utils.validation import column_or_1d

from example_class import LeafruleError
from leafrule.estimators.base import RuleEstimator
from leafrule.reading.formats.frames import array_column
from leafrule.reading.raw import Numbers
from leafrule_engine.data.attribute import Attribute, Kind


class TreeRegressor(RegressorMixin, RuleEstimator):  # type: ignore[misc]
    """Rules for a number, from the same kinds of column. `algorithm` is cart or scorecard."""

    def __init__(
        self,
        algorithm: str = "cart",
        *,
        split: Any = None,
        criterion: Any = None,
        pruner: Any = None,
        min_leaf: float | None = None,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        unpruned: bool = False,
        max_rules: int | None = None,
        nominal: Any = None,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.split = split
        self.criterion = criterion
        self.pruner = pruner
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.max_leaves = max_leaves
        self.unpruned = unpruned
        self.max_rules = max_rules
        self.nominal = nominal
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _read_target(self, y: Any) -> tuple[Attribute, Any]:
        vector = column_or_1d(y, warn=True)
        raw = array_column("y", vector.astype(np.uint8) if vector.dtype == bool else vector)
        if not isinstance(raw, Numbers) or raw.kind is not Kind.NUMERIC:
            raise LeafruleError("y must hold numbers; for classes, use TreeClassifier")
        if not np.isfinite(raw.values).all():
            raise LeafruleError(
                "y contains NaN or infinity; leave out the rows that have no number"
            )
        return Attribute(str(getattr(y, "name", None) or "value"), Kind.NUMERIC), raw.values

    def predict(self, X: Any) -> NDArray[np.float64]:
        return np.asarray(self._predictions(X).value)
