"""The learners that have no rules: naive Bayes, and scikit-learn's neighbours and ensembles."""

import warnings
from array import array
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import ensemble, neighbors
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from example_class import LeafruleError
from leafrule.judging.comparing import naive_bayes
from leafrule.judging.comparing.contender import Contender, Learned, LeftOut
from leafrule.judging.held_out import Answers, Fold, Predictor
from leafrule.wording import counted
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import MISSING

_NEIGHBOURS = 3
_MOST_NEIGHBOUR_ROWS = 50_000  # Its time grows with the square of the rows.
_MOST_DENSE_CELLS = 20_000_000
_TREES, _LEARNING_RATE = 50, 0.2  # Half of scikit-learn's trees, with steps twice as long.
_ROWS_FOR_LARGE_LEAVES = 1_000
_ROWS_PER_BOOSTED_LEAF = 500  # Its usual 31 leaves overfit a small table.
_MOST_BOOSTED_CLASSES = 10  # Each round grows a tree for each.
_MOST_BOOSTED_COLUMNS = 500
_MOST_CATEGORIES = 255  # That boosting takes in a column.

Guess = Callable[[TrainingSet, Any], Any]  # For some rows: each class's probability, or the number.


def contenders(
    training: TrainingSet, costs: tuple[float, ...], seed: int
) -> Iterator[Contender | LeftOut]:
    examples = training.examples
    classes, stored = len(examples.target.values), counted(len(examples), "stored row")

    def contender(name: str, guess: Guess, reason: str, is_ceiling: bool = False) -> Contender:
        return Contender(
            name, _predictor(guess, costs), lambda *_: Learned(reason), None, is_ceiling
        )

    if classes:
        yield Contender(
            "naive Bayes", _predictor(naive_bayes.probabilities, costs), naive_bayes.describe
        )
    else:
        yield LeftOut("naive Bayes", "needs classes")
    if len(examples) > _MOST_NEIGHBOUR_ROWS:
        yield LeftOut("3-NN", f"too slow above {_MOST_NEIGHBOUR_ROWS:,} rows")
    else:
        yield contender("3-NN", _neighbours, f"three similar rows: {stored}, no rules")
    yield contender(
        "random forest", partial(_forest, seed), f"nothing to read: {_TREES} trees", True
    )
    if classes > _MOST_BOOSTED_CLASSES:
        yield LeftOut("boosting", f"too slow above {_MOST_BOOSTED_CLASSES} classes")
    elif len(examples.attributes) > _MOST_BOOSTED_COLUMNS:
        yield LeftOut("boosting", f"too slow above {_MOST_BOOSTED_COLUMNS} attributes")
    else:
        trees = _TREES * (classes if classes > 2 else 1)
        yield contender(
            "boosting", partial(_boosting, seed), f"nothing to read: {trees:,} trees", True
        )


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _predictor(guess: Guess, costs: tuple[float, ...]) -> Predictor:
    pools = _thread_pools()

    def predictor(fold: Fold) -> Answers:
        # The folds are what runs side by side. And OpenMP's threads hang in a forked process.
        with pools.limit(limits=1), warnings.catch_warnings(action="ignore"):
            try:
                found = guess(fold.training, np.asarray(fold.rows))
            except ValueError as error:
                raise LeafruleError(str(error).partition("\n")[0]) from None
        if found.ndim == 1:
            return Answers(array("d", found.tolist()), array("d"))
        chance = [] if fold.positive is None else found[:, fold.positive].tolist()
        decided = (found * (costs or 1)).argmax(axis=1)
        return Answers(array("H", decided.tolist()), array("d", chance))

    return predictor


def _fitted_guess(
    model: Any, points: Any, training: TrainingSet, rows: Any, weigh: bool = True
) -> Any:
    examples, sample = training.examples, training.sample()
    kept, classes = np.asarray(sample.rows), len(examples.target.values)
    targets = np.asarray(examples.labels)[kept]
    found = np.zeros((len(rows), classes))
    if classes and np.ptp(targets) == 0:
        found[:, targets[0]] = 1
        return found
    is_weighted = weigh and examples.weights is not None
    model.fit(points[kept], targets, *[np.asarray(sample.weights)[kept]] * is_weighted)
    if not classes:
        return model.predict(points[rows])
    found[:, model.classes_] = model.predict_proba(points[rows])
    return found


def _neighbours(training: TrainingSet, rows: Any) -> Any:
    """Numbers are scaled from 0 to 1, and two different nominal values are 1 apart."""
    examples, kept = training.examples, np.asarray(training.sample().rows)
    places, sizes, width = [np.zeros(len(examples), int)], [np.zeros(len(examples))], 1
    for attribute, cells in zip(
        examples.attributes, map(np.asarray, examples.columns), strict=True
    ):
        if attribute.is_nominal:
            places.append(width + np.where(cells == MISSING, 0, cells).astype(int))
            sizes.append((cells != MISSING) * 0.5**0.5)
            width += max(1, len(attribute.values))
        elif len(seen := cells[kept][np.isfinite(cells[kept])]) and np.ptp(seen):
            places.append(places[0] + width)
            sizes.append(
                (np.where(np.isfinite(cells), cells, seen.mean()) - seen.min()) / np.ptp(seen)
            )
            width += 1
    starts = np.arange(len(examples) + 1) * len(places)
    parts = np.array(sizes).T.ravel(), np.array(places).T.ravel(), starts
    points = sparse.csr_matrix(parts, (len(examples), width))
    is_dense = width < 10 * len(places) and width * len(examples) <= _MOST_DENSE_CELLS
    kind = (
        neighbors.KNeighborsClassifier
        if examples.target.is_nominal
        else neighbors.KNeighborsRegressor
    )
    model = kind(min(_NEIGHBOURS, len(kept)), algorithm="brute")
    return _fitted_guess(model, points.toarray() if is_dense else points, training, rows, False)


def _matrix(training: TrainingSet) -> Any:
    """A nominal value is its code, and a missing one is NaN."""
    examples = training.examples
    columns = [
        np.where(cells != MISSING if attribute.is_nominal else np.isfinite(cells), cells, np.nan)
        for attribute, cells in zip(
            examples.attributes, map(np.asarray, examples.columns), strict=True
        )
    ]
    return np.array(columns or [np.zeros(len(examples))]).T


def _forest(seed: int, training: TrainingSet, rows: Any) -> Any:
    """As Breiman has it for a number: a third of the columns at a node, and five rows in a leaf.

    Two classes get such leaves too, as their probabilities are judged.
    """
    examples = training.examples
    is_averaged = len(examples.target.values) <= 2 and len(examples) >= _ROWS_FOR_LARGE_LEAVES
    shared = {"min_samples_leaf": 5 if is_averaged else 1, "random_state": seed % 2**32}
    if examples.target.is_nominal:
        model = ensemble.RandomForestClassifier(_TREES, **shared)
    else:
        model = ensemble.RandomForestRegressor(_TREES, max_features=1 / 3, **shared)
    return _fitted_guess(model, _matrix(training), training, rows)


def _boosting(seed: int, training: TrainingSet, rows: Any) -> Any:
    examples, points = training.examples, _matrix(training)
    is_category = [
        each.is_nominal and not each.is_ordered and len(each.values) <= _MOST_CATEGORIES
        for each in examples.attributes
    ]
    is_empty = np.isnan(points[np.asarray(training.sample().rows)]).all(axis=0)
    points[:, is_empty] = 0  # It cannot bin a column that has no value.
    kind = (
        ensemble.HistGradientBoostingClassifier
        if examples.target.is_nominal
        else ensemble.HistGradientBoostingRegressor
    )
    model = kind(
        max_iter=_TREES,
        learning_rate=_LEARNING_RATE,
        max_leaf_nodes=min(31, max(6, len(examples) // _ROWS_PER_BOOSTED_LEAF)),
        min_samples_leaf=min(20, 1 + len(examples) // 30),
        categorical_features=is_category or None,
        early_stopping=False,
        random_state=seed % 2**32,
    )
    return _fitted_guess(model, points, training, rows)
