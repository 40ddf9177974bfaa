"""The estimator for classes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from example_class import LeafruleError
from leafrule.estimators.base import RuleEstimator
from leafrule.reading.formats.frames import array_column, is_series, series_column
from leafrule.reading.raw import Numbers
from leafrule_engine.data.attribute import MAX_CLASSES, Attribute
from leafrule_engine.data.text import as_text


class TreeClassifier(ClassifierMixin, RuleEstimator):  # type: ignore[misc]
    """Rules for classes, from text, category, boolean, date and number columns with missing values.

    `algorithm` is c45, id3, cart, compact or scorecard.
    """

    def __init__(
        self,
        algorithm: str = "c45",
        *,
        split: Any = None,
        criterion: Any = None,
        pruner: Any = None,
        min_leaf: float | None = None,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        confidence: float | None = None,
        unpruned: bool = False,
        max_rules: int | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        cost: Mapping[Any, float] | None = None,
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
        self.confidence = confidence
        self.unpruned = unpruned
        self.max_rules = max_rules
        self.class_weight = class_weight
        self.cost = cost
        self.nominal = nominal
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.algorithm != "scorecard"
        return tags

    def _options(self, target: Attribute, rows: float) -> dict[str, Any]:
        options = super()._options(target, rows)
        texts = dict(zip(self.classes_[self._class_order].tolist(), target.values, strict=True))
        for name in ("class_weight", "cost"):
            if isinstance(amounts := options.get(name), Mapping):
                # If it names all of y's classes and more, y is likelier a fold than the name a slip.
                if (unknown := amounts.keys() - texts.keys()) and texts.keys() - amounts.keys():
                    raise LeafruleError(f"{name} names {unknown}, which y does not hold")
                options[name] = {
                    texts[key]: amount for key, amount in amounts.items() if key in texts
                }
        return options

    def _read_target(self, y: Any) -> tuple[Attribute, Any]:
        """Ties go to the class that is declared or seen first, or among numbers to the lowest."""
        classes, places = _coded(y)
        if classes.dtype.kind not in "iubU" and not all(isinstance(each, str) for each in classes):
            check_classification_targets(np.repeat(classes, 3))  # Repeated, or it warns of them.
        if len(classes) > MAX_CLASSES:
            raise LeafruleError(
                f"y has {len(classes):,} classes, over the limit of {MAX_CLASSES:,}"
            )
        if len(classes) > 2 and not self.__sklearn_tags__().classifier_tags.multi_class:
            raise LeafruleError(
                f"Only binary classification is supported by a scorecard, and y has {len(classes)} "
                "classes; use algorithm='compact', 'cart' or 'c45'"
            )
        self.classes_, self._class_order = np.unique(classes, return_inverse=True)
        name = str(getattr(y, "name", None) or "class")
        return Attribute(name, values=tuple(map(as_text, classes.tolist()))), places

    def predict(self, X: Any) -> NDArray[Any]:
        labels = np.asarray(self._predictions(X).label)
        predicted: NDArray[Any] = self.classes_[self._class_order].take(labels)
        return predicted

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """One column for each of `classes_`. Without costs, the predicted class's is the first highest."""
        predictions = self._predictions(X, distribution=True)
        shares = np.asarray(predictions.distribution).reshape(-1, len(self.classes_))
        shares = shares[:, np.argsort(self._class_order)]
        if self.model_.costs:
            return shares
        winners = self._class_order[np.asarray(predictions.label)]
        tied = np.flatnonzero(shares.argmax(axis=1) != winners)
        shares[tied, winners[tied]] = np.nextafter(shares[tied].max(axis=1), 2)
        return shares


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
