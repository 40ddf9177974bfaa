"""Scorecards beside gradient boosting: score, size, calibration and the time of one fit.

Each table is a CSV file whose last column is the target: a number, or one of two classes. Row i is
tested in fold i mod 5. Set RSCRIPT to time Cubist too. Without tables, a made-up one is timed.
"""

import math
import statistics
import warnings
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import r2_score, roc_auc_score

from benchmarks import outside, tables
from benchmarks.timing import best_seconds, seconds, show
from leafrule.sklearn import TreeClassifier, TreeRegressor

FOLDS = FIFTHS = 5
LARGE_ROWS = 1_000_000


def _card(y: Any) -> Any:
    return (TreeClassifier if y.dtype == bool else TreeRegressor)(algorithm="scorecard")


def _boosting(y: Any) -> Any:
    kind = HistGradientBoostingClassifier if y.dtype == bool else HistGradientBoostingRegressor
    return kind(random_state=0)


def _held_out(make: Any, x: Any, y: Any) -> tuple[float, Any, list[Any]]:
    """The folds' mean R squared or AUC, each row's answer, and the models."""
    scores, answers, models = [], np.zeros(len(y)), []
    for fold in range(FOLDS):
        test = x.index % FOLDS == fold
        models.append(model := make(y).fit(x[~test], y[~test]))
        is_class = y.dtype == bool
        answers[test] = model.predict_proba(x[test])[:, 1] if is_class else model.predict(x[test])
        scores.append((roc_auc_score if is_class else r2_score)(y[test], answers[test]))
    return statistics.mean(scores), answers, models


def _calibration(y: Any, chances: Any) -> float:
    """The largest difference between the predicted rate and the true one, in a fifth of the rows."""
    fifths = np.array_split((chances - y.to_numpy())[chances.argsort(kind="stable")], FIFTHS)
    return max(abs(float(each.mean())) for each in fifths)


def _measured(path: Path) -> tuple[list[float], list[str]]:
    x = pd.read_csv(path, keep_default_na=False, na_values=[""])
    y = x.pop(x.columns[-1])
    y = y == y.value_counts().idxmin() if (is_class := y.nunique() == 2) else y
    score, answers, models = _held_out(_card, x, y)
    size = statistics.mean(sum(len(rule.conditions) for rule in each.rules_) for each in models)
    boosting = _held_out(_boosting, pd.get_dummies(x), y)[0]
    time = seconds(best_seconds(lambda: _card(y).fit(x, y)))
    last = (
        f"{_calibration(y, answers):.1%}" if is_class else seconds(outside.regress("Cubist", path))
    )
    return [score, boosting, size], [time, last]


def compare(paths: list[Path]) -> None:
    """The tables are all of one kind. The mean size is geometric, shifted by one."""
    found = {path.name.partition(".")[0]: _measured(path) for path in paths}
    scores, boosting, sizes = zip(*(figures for figures, _ in found.values()), strict=True)
    size = math.expm1(statistics.mean(map(math.log1p, sizes)))
    found["mean"] = [statistics.mean(scores), statistics.mean(boosting), size], ["", ""]
    header = ["table", "scorecard", "boosting", "size", "seconds", "Cubist's, or calibration"]
    rows = [
        [name, f"{ours:.3f}", f"{theirs:.3f}", f"{size:.1f}", *more]
        for name, ((ours, theirs, size), more) in found.items()
    ]
    show("R squared or AUC", [header, *rows])


def time_large() -> None:
    frame = tables.generated(LARGE_ROWS, numeric=14, nominal=6, classes=2)
    x, is_first = tables.features(frame), frame[tables.TARGET] == "c0"
    amount = tables.amounts(x) + is_first
    rows = [
        [name, seconds(best_seconds(partial(_card(y).fit, x, y)))]
        for name, y in (("two classes", is_first), ("a number", amount))
    ]
    show(f"{LARGE_ROWS:,} rows of 20 columns", [["target", "seconds"], *rows])


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path)
    warnings.simplefilter("ignore", UserWarning)  # A fold has values that the others lack.
    if paths := parser.parse_args().tables:
        compare(paths)
    else:
        time_large()
