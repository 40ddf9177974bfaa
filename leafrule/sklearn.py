"""A scikit-learn classifier over `DecisionTree` and the compact rule list."""

from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any, Self
from warnings import warn

from example_class import LeafruleError
from leafrule.extras import require
from leafrule.learners import learn
from leafrule.models.base import Model
from leafrule.models.rules import Rule
from leafrule.models.tree.model import DecisionTree
from leafrule.reading.columns import Interpreter
from leafrule.reading.formats.frames import (
    array_column,
    array_columns,
    frame_columns,
    is_frame,
    is_series,
    series_column,
)
from leafrule.reading.matching import conform
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Numbers, RawTable
from leafrule_engine.data.attribute import MAX_CLASSES, MISSING, Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.text import as_text
from leafrule_engine.predictions import Predictions
from leafrule_engine.runtime.buffers import codes

require("sklearn", "sklearn", "TreeClassifier")  # Before the imports that need it.
# ruff: noqa: E402

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

_AS_THEY_ARE = ReadOptions()


class TreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """C4.5, ID3 or compact rules, on text, category, boolean, date and number columns with gaps.

    The parameters are the command line's learner options; None is the algorithm's own default.
    After `fit`, `model_` is what was learned, `tree_` is the same if that is a tree, and `rules_`
    lists its rules.
    """

    def __init__(
        self,
        algorithm: str = "c45",
        *,
        split: Any = None,
        min_leaf: float | None = None,
        max_depth: int | None = None,
        confidence: float | None = None,
        unpruned: bool = False,
        max_rules: int | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.split = split
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.confidence = confidence
        self.unpruned = unpruned
        self.max_rules = max_rules
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A weight counts as so many repeats of its row. Weights that average under 1 are scaled up."""
        if y is None:
            raise ValueError("TreeClassifier requires y to be passed, but the target y is None")
        interpreter, rows = self._read(X, None)
        target, labels = self._read_classes(y, rows)
        read = [interpreter.column(raw) for raw in interpreter.table.columns]
        attributes, columns = zip(*read, strict=True)
        examples = ExampleSet(attributes, columns, target, labels, _weights(sample_weight, rows))
        self.model_: Model = learn(examples, **self._options(target))
        return self

    def _options(self, target: Attribute) -> dict[str, Any]:
        names = ("algorithm", "split", "min_leaf", "max_depth", "confidence", "max_rules", "n_jobs")
        options = {name: value for name in names if (value := getattr(self, name)) is not None}
        options |= {"unpruned": True} if self.unpruned else {}
        weight, seed = self.class_weight, self.random_state
        if isinstance(weight, Mapping):
            by_class = dict(
                zip(self.classes_[self._class_order].tolist(), target.values, strict=True)
            )
            if (unknown := weight.keys() - by_class.keys()) and by_class.keys() - weight.keys():
                raise LeafruleError(f"class_weight names {unknown}, which y does not hold")
            weight = {
                by_class[label]: value for label, value in weight.items() if label in by_class
            }
        seed = seed if isinstance(seed, Integral) else check_random_state(seed).randint(1 << 31)
        return options | {"class_weight": weight, "seed": int(seed), "weights_are_repeats": True}

    def _read(self, X: Any, only: Collection[int] | None) -> tuple[Interpreter, int]:
        """All of X's columns in `fit`, and afterwards only those that the model tests."""
        is_fitting = only is None
        if is_frame(X):
            validate_data(self, X, reset=is_fitting, skip_check_array=True)
            if is_fitting and 0 in X.shape:
                raise LeafruleError(f"X has shape {X.shape}, but needs a row and a column")
            columns = frame_columns(X, only)
        else:
            if isinstance(X, list | tuple) and any(
                isinstance(cell, str) for cell in np.array(X, object).flat
            ):
                X = np.array(X, object)  # Or NumPy would turn the numbers into text as well.
            X = validate_data(self, X, reset=is_fitting, dtype=None, ensure_all_finite=False)
            columns = array_columns(
                X, [f"x{place}" for place in range(X.shape[1])], only, self.n_jobs
            )
        return Interpreter(RawTable("X", columns), _AS_THEY_ARE, infers=False), X.shape[0]

    def _read_classes(self, y: Any, rows: int) -> tuple[Attribute, Any]:
        """Ties go to the class that is declared or seen first, or among numbers to the lowest."""
        classes, places = _coded(y)
        if len(places) != rows:
            raise LeafruleError(f"X has {rows:,} rows, but y has {len(places):,}")
        if classes.dtype.kind not in "iubU" and not all(isinstance(each, str) for each in classes):
            check_classification_targets(np.repeat(classes, 3))  # Repeated, or it warns of them.
        if len(classes) > MAX_CLASSES:
            raise LeafruleError(
                f"y has {len(classes):,} classes, over the limit of {MAX_CLASSES:,}"
            )
        self.classes_, self._class_order = np.unique(classes, return_inverse=True)
        name = str(getattr(y, "name", None) or "class")
        return Attribute(name, values=tuple(map(as_text, classes.tolist()))), places

    def _predictions(self, X: Any, distribution: bool = False) -> Predictions:
        check_is_fitted(self)
        model, attributes = self.model_, self.model_.tested_attributes()
        tested = {attribute.name for attribute in attributes}
        only = {place for place, each in enumerate(model.attributes) if each.name in tested}
        interpreter, rows = self._read(X, only)
        pairs = zip(interpreter.table.columns, attributes, strict=True)
        columns = tuple(conform(interpreter, raw, attribute) for raw, attribute in pairs)
        for note in interpreter.table.notes:
            warn(note, stacklevel=3)
        examples = ExampleSet(tuple(attributes), columns, model.target, codes(rows, MISSING))
        return model.predict(examples, distribution, self.n_jobs)

    def predict(self, X: Any) -> NDArray[Any]:
        labels = np.asarray(self._predictions(X).label)
        predicted: NDArray[Any] = self.classes_[self._class_order].take(labels)
        return predicted

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """One column for each of `classes_`. The predicted class's is always the first highest."""
        predictions = self._predictions(X, distribution=True)
        shares = np.asarray(predictions.distribution).reshape(-1, len(self.classes_))
        shares = shares[:, np.argsort(self._class_order)]
        winners = self._class_order[np.asarray(predictions.label)]
        tied = np.flatnonzero(shares.argmax(axis=1) != winners)
        shares[tied, winners[tied]] = np.nextafter(shares[tied].max(axis=1), 2)
        return shares

    def apply(self, X: Any) -> NDArray[np.intp]:
        """Each row's rule number, from 1. For a blended row, the rule that took most of it."""
        return np.asarray(self._predictions(X).rule, np.intp)

    @property
    def tree_(self) -> DecisionTree:
        check_is_fitted(self)
        if not isinstance(self.model_, DecisionTree):
            raise AttributeError("compact rules are a list, not a tree; see model_ and rules_")
        return self.model_

    @property
    def rules_(self) -> list[Rule]:
        check_is_fitted(self)
        return self.model_.rules()

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the information that the model's tests gain on the training rows."""
        check_is_fitted(self)
        gains = np.array(self.model_.importances())
        return gains / gains.sum() if gains.any() else gains


def _coded(y: Any) -> tuple[NDArray[Any], NDArray[np.uint16]]:
    """y's classes, in their own type and in the order that breaks ties, and each row's class."""
    if not is_series(y):
        y = column_or_1d(y, warn=True)
    raw = series_column("y", y) if is_series(y) else array_column("y", y)
    if isinstance(raw, Numbers):
        if not np.isfinite(raw.values).all():
            raise LeafruleError("y contains NaN or infinity; leave out the rows that have no class")
        classes, places = np.unique(np.asarray(y), return_inverse=True)
        return np.array(classes.tolist()) if classes.dtype == object else classes, places.astype(
            np.uint16
        )
    found = np.asarray(raw.codes).astype(np.intp)  # -1 picks the None at the end.
    a_row = np.full(len(raw.texts), -1)
    a_row[found] = np.arange(len(found))
    used = np.flatnonzero(a_row >= 0)
    if any(raw.texts[code] is None for code in used.tolist()):
        raise LeafruleError("y contains NaN or None; leave out the rows that have no class")
    classes = np.asarray(getattr(y, "array", y)[a_row[used]])
    if classes.dtype == object and not isinstance(classes[0], str):
        classes = np.array(classes.tolist())
    return classes, (np.cumsum(a_row >= 0) - 1).astype(np.uint16).take(found)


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
