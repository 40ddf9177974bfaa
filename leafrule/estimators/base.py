"""What the classifier and the regressor share: reading X, the options, and the learned model."""

import math
import re
from collections.abc import Collection
from functools import cache
from numbers import Integral, Real
from typing import Any, Self
from warnings import warn

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from example_class import LeafruleError
from leafrule.learners import learn
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule.reading.columns import Interpreter
from leafrule.reading.formats.frames import array_columns, frame_columns, is_frame
from leafrule.reading.matching import conform
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import RawTable
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.names import find_name
from leafrule_engine.predictions import Predictions
from leafrule_engine.tree.routing import Columns

_AS_THEY_ARE = ReadOptions()
_OPTION = r"(?:--)?\b(min-leaf|max-\w+|class-weight)\b|--(\w+)"


class RuleEstimator(BaseEstimator):  # type: ignore[misc]
    """The parameters are the command line's learner options; None is the algorithm's own default.

    After `fit`, `model_` is what was learned, `tree_` is the same if that is a tree, and `rules_`
    lists its rules.
    """

    nominal: Any
    random_state: Any
    n_jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A weight counts as so many repeats of its row. Weights that average under 1 are scaled up."""
        if y is None:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None")
        X = self._checked(X, reset=True)
        interpreter, rows = self._interpreter(X, None), X.shape[0]
        target, labels = self._read_target(y)
        if len(labels) != rows:
            raise LeafruleError(f"X has {rows:,} rows, but y has {len(labels):,}")
        nominal = self._nominal_places(interpreter.table.names, is_frame(X))
        read = [
            interpreter.column(raw, Kind.NOMINAL if place in nominal else None)
            for place, raw in enumerate(interpreter.table.columns)
        ]
        attributes, columns = zip(*read, strict=True)
        weights = _weights(sample_weight, rows)
        options = self._options(target, rows if weights is None else weights.sum())
        try:
            self.model_: Model = learn(
                ExampleSet(attributes, columns, target, labels, weights), **options
            )
        except LeafruleError as error:
            raise LeafruleError(_with_parameter_names(str(error))) from None
        return self

    def _read_target(self, y: Any) -> tuple[Attribute, Any]:
        raise NotImplementedError

    def _options(self, target: Attribute, rows: float) -> dict[str, Any]:
        kind: Any = type(self)
        given = {name: getattr(self, name) for name in _parameters(kind)}
        options = {
            name: value for name, value in given.items() if value is not None and value is not False
        }
        seed = options.pop("random_state", None)
        seed = seed if isinstance(seed, Integral) else check_random_state(seed).randint(1 << 31)
        if isinstance(least := options.get("min_leaf"), Real) and 0 < float(least) < 1:
            options["min_leaf"] = math.ceil(float(least) * rows)  # A share, as in scikit-learn.
        options.pop("nominal", None)
        return options | {"seed": int(seed), "weights_are_repeats": True}

    def _nominal_places(self, names: list[str], has_names: bool) -> set[int]:
        given = [] if self.nominal is None else np.array(self.nominal, object, ndmin=1).tolist()
        places = set()
        for each in given:
            if isinstance(each, str) and not has_names:
                raise LeafruleError(
                    f"nominal names {each!r}, but X is an array, as it is inside an ensemble; "
                    "give the column's position"
                )
            if not isinstance(each, str) and (type(each) is bool or each not in range(len(names))):
                raise LeafruleError(
                    f"nominal takes names or positions below {len(names)}, not {each!r}"
                )
            places.add(find_name(each, names) if isinstance(each, str) else int(each))
        return places

    def _checked(self, X: Any, reset: bool) -> Any:
        if is_frame(X):
            validate_data(self, X, reset=reset, skip_check_array=True)
            if reset and 0 in X.shape:
                raise LeafruleError(f"X has shape {X.shape}, but needs a row and a column")
            return X
        if isinstance(X, list | tuple) and any(
            isinstance(x, str) for x in np.array(X, object).flat
        ):
            X = np.array(X, object)  # Or NumPy would turn the numbers into text as well.
        return validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)

    def _interpreter(self, X: Any, only: Collection[int] | None) -> Interpreter:
        """Of all of X's columns, or only of those at some places."""
        if is_frame(X):
            columns = frame_columns(X, only)
        else:
            names = [f"x{place}" for place in range(X.shape[1])]
            columns = array_columns(X, names, only, self.n_jobs)
        return Interpreter(RawTable("X", columns), _AS_THEY_ARE, infers=False)

    def _predictions(self, X: Any, distribution: bool = False) -> Predictions:
        check_is_fitted(self)
        model, X = self.model_, self._checked(X, reset=False)
        tested, (rows, width) = model.tested(), X.shape
        kinds, found = [each.is_nominal for each in model.attributes], dict[int, Any]()
        are_numbers = all(model.attributes[place].kind is Kind.NUMERIC for place in tested)
        if are_numbers and isinstance(X, np.ndarray) and X.dtype == np.float64 and X.flags.carray:
            cells = X.reshape(-1)  # Read where it lies: a row's numbers share a line of the cache.
            found, stride = {n: cells[n : n + (rows - 1) * width + 1] for n in tested}, width
        else:
            interpreter, stride = self._interpreter(X, tested), 1
            for place, raw in zip(tested, interpreter.table.columns, strict=True):
                found[place] = conform(interpreter, raw, model.attributes[place])
            for note in interpreter.table.notes:
                warn(note, stacklevel=3)
        columns = Columns(rows, kinds, list(map(found.get, range(width))), stride)
        return model.predict_columns(columns, distribution, self.n_jobs)

    def apply(self, X: Any) -> NDArray[np.intp]:
        """Each row's rule number, from 1. For a blended row, the rule that took most of it."""
        return np.asarray(self._predictions(X).rule, np.intp)

    @property
    def tree_(self) -> Any:
        check_is_fitted(self)
        if not self.model_.has_tree:
            raise AttributeError(f"a {self.model_.noun} is not a tree; see model_ and rules_")
        return self.model_

    @property
    def rules_(self) -> list[Rule]:
        check_is_fitted(self)
        return self.model_.rules()

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of what the model's tests gain on the training rows."""
        check_is_fitted(self)
        gains = np.array(self.model_.importances())
        return gains / gains.sum() if gains.any() else gains


@cache
def _parameters(estimator: Any) -> list[str]:
    """scikit-learn reads the signature anew each time, which takes as long as a small fit."""
    return list(estimator._get_param_names())


def _with_parameter_names(message: str) -> str:
    """The engine words its messages for the command line."""
    message = re.sub(r"; pass --algorithm cart to predict it.*", "; use algorithm='cart'", message)
    message = message.replace(" with --ignore", "")
    return re.sub(_OPTION, lambda found: (found[1] or found[2]).replace("-", "_"), message)


def _weights(sample_weight: Any, rows: int) -> Any:
    """Boosting passes weights that sum to 1, which is too light for even one C4.5 leaf."""
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(rows, sample_weight)
    weights = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (rows,) or weights.min() < 0 or not weights.any():
        raise LeafruleError(
            f"sample_weight needs {rows:,} weights, none negative, and not all weights can be zero"
        )
    return np.ascontiguousarray(weights / min(1.0, weights[weights > 0].mean()))
