"""Fitting, predicting and reading inside one warm process, beside the peers."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks import outside, tables
from benchmarks.tables import TARGET, features
from benchmarks.timing import best_seconds, ratio, seconds, show
from leafrule import read_examples
from leafrule.sklearn import TreeClassifier, TreeRegressor

MILLION = 1_000_000
FIT_TABLES: dict[str, Callable[[], Any]] = {  # A fifth of each is held out.
    "mushroom": lambda: tables.real("mushroom"),
    "splice": lambda: tables.real("splice"),
    "spambase": lambda: tables.real("spambase"),
    "satimage": lambda: tables.real("satimage"),
    "penbased": lambda: tables.real("penbased"),
    "letter": lambda: tables.real("letter"),
    "magic": lambda: tables.real("magic"),
    "200k numeric": lambda: tables.generated(250_000, numeric=20),
    "200k mixed, missing": lambda: tables.generated(250_000, numeric=10, nominal=10, missing=0.05),
    "200k nominal, 2 classes": lambda: tables.generated(250_000, nominal=20, classes=2),
    "1M nominal": lambda: tables.generated(1_250_000, nominal=20),
}
Result = tuple[float, float] | None  # Seconds and held-out accuracy; None if the peer is absent.


def _estimator(model: Any, encode: Callable[[Any], Any], train: Any, test: Any) -> Result:
    rows, labels = encode(features(train)), train[TARGET]
    best_seconds(lambda: model.fit(rows[:2000], labels[:2000]))  # To warm up.
    return best_seconds(lambda: model.fit(rows, labels)), model.score(
        encode(features(test)), test[TARGET]
    )


def _scikit_learn(train: Any, test: Any, _: Path) -> Result:
    """Its columns and classes are encoded beforehand, outside the timing."""
    train, test = (part.assign(**{TARGET: part[TARGET].cat.codes}) for part in (train, test))
    model = DecisionTreeClassifier(criterion="entropy", random_state=0)
    return _estimator(model, lambda frame: pd.get_dummies(frame).to_numpy("float32"), train, test)


def _scikit_learn_categories(train: Any, test: Any, _: Path) -> Result:
    """From 1.10 it splits categories itself, where there are two classes."""
    model = DecisionTreeClassifier(criterion="entropy", random_state=0)
    applies = train[TARGET].nunique() == 2 and not features(train).select_dtypes("category").empty
    if not applies or "categorical_features" not in model.get_params():
        return None
    model.set_params(categorical_features="from_dtype")
    return _estimator(model, lambda rows: rows, train, test)


def _ydf(train: Any, test: Any, _: Path) -> Result:
    if not find_spec("ydf"):
        return None
    import ydf

    ydf.verbose(0)
    learner, models = ydf.CartLearner(label=TARGET, max_depth=-1, min_examples=2, num_threads=2), []
    return best_seconds(lambda: models.append(learner.train(train))), models[-1].evaluate(
        test
    ).accuracy


def _repeats(rows: int) -> int:
    """Java needs many runs to warm up on a small table."""
    return max(1, 250_000 // rows)


def _outside(run: Any, learner: str, write: Any, suffix: str) -> Callable[[Any, Any, Path], Result]:
    def result(train: Any, test: Any, folder: Path) -> Result:
        files = [write(part, folder / f"{n}{suffix}") for n, part in enumerate((train, test))]
        figures = run(learner, *files, _repeats(len(train)))
        return figures and (figures[0], figures[1] / len(test))

    return result


FITTERS: dict[str, Callable[[Any, Any, Path], Result]] = {
    "leafrule": lambda train, test, _: _estimator(TreeClassifier(), lambda rows: rows, train, test),
    "scikit-learn": _scikit_learn,
    "its categories": _scikit_learn_categories,
    "YDF": _ydf,
    "Weka": _outside(outside.weka, "trees.J48", tables.write_arff, ".arff"),
    "C5.0": _outside(outside.c50, "tree", tables.write_csv, ".csv"),
}


def fit(folder: Path) -> None:
    rows, ratios = [["table", *FITTERS, "ratio"]], []
    for name, make in FIT_TABLES.items():
        frame = make()
        held_out = frame.index % 5 == 0
        results = [fitter(frame[~held_out], frame[held_out], folder) for fitter in FITTERS.values()]
        ours, *peers = (result[0] for result in results if result)
        ratios.append(min(peers) / ours)
        cells = [f"{seconds(each[0])} ({each[1]:.1%})" if each else "-" for each in results]
        rows.append([name, *cells, f"{ratios[-1]:.1f}x"])
    show("Fit: seconds (held-out accuracy), and the fastest peer's time over ours", rows, ratios)


def predict(_: Path) -> None:
    mixed = tables.generated(MILLION, numeric=10, nominal=10, missing=0.05)
    numeric = tables.generated(MILLION, numeric=20)
    matrix = features(numeric).to_numpy().copy(order="C")
    text = make_column_selector(dtype_include="category")
    encoder = make_column_transformer(
        (OneHotEncoder(sparse_output=False), text), remainder="passthrough"
    )
    tree = DecisionTreeClassifier(criterion="entropy")

    def race(name: str, data: Any, labels: Any, *models: Any) -> list[str]:
        fitted = [model.fit(data[:100_000], labels[:100_000]) for model in models]
        return _row(name, *(best_seconds(partial(model.predict, data)) for model in fitted))

    classes, amounts = numeric[TARGET], tables.amounts(numeric)
    pipeline = make_pipeline(encoder, tree)
    rows = [
        race(
            "1M rows of a mixed frame", features(mixed), mixed[TARGET], TreeClassifier(), pipeline
        ),
        race("1M rows of a float32 array", matrix.astype("f"), classes, TreeClassifier(), tree),
        race("1M rows of a float64 array", matrix, classes, TreeClassifier(), tree),
        race(
            "the same, by CART", matrix, classes, TreeClassifier("cart"), DecisionTreeClassifier()
        ),
        race("the same, for a number", matrix, amounts, TreeRegressor(), DecisionTreeRegressor()),
    ]
    ours = TreeClassifier().fit(features(numeric)[:100_000], numeric[TARGET][:100_000]).tree_
    records = features(numeric)[:1000].to_dict("records")
    each = (
        best_seconds(lambda: list(map(ours.classify, records))),
        best_seconds(lambda: [tree.predict(matrix[row : row + 1]) for row in range(1000)]),
    )
    rows.append(_row("1,000 single rows", *each))
    show("Predict: seconds", [["", "leafrule", "scikit-learn", "ratio"], *rows])


def read(folder: Path) -> None:
    def race(name: str, frame: Any) -> list[str]:
        path = tables.write_csv(frame, folder / "read.csv")
        return _row(
            name, best_seconds(lambda: read_examples(path)), best_seconds(lambda: pd.read_csv(path))
        )

    rows = [
        race("nominal", tables.generated(MILLION, nominal=20)),
        race("numeric", tables.generated(MILLION, numeric=20)),
        race("mixed, missing", tables.generated(MILLION, numeric=10, nominal=10, missing=0.05)),
    ]
    show(
        "Read a CSV file of 1M rows and 21 columns: seconds",
        [["", "leafrule", "pandas", "ratio"], *rows],
    )


def compact(_: Path) -> None:
    def race(name: str, frame: Any) -> list[str]:
        models = (TreeClassifier(), TreeClassifier("compact"))
        rows, labels = features(frame), frame[TARGET]
        return _row(name, *(best_seconds(partial(model.fit, rows, labels)) for model in models))

    frames = {name: tables.real(name) for name in ("penbased", "letter", "magic")}
    frames["10k nominal"] = tables.generated(10_000, nominal=20)
    frames["200k mixed, missing"] = tables.generated(200_000, numeric=10, nominal=10, missing=0.05)
    rows = [race(name, frame) for name, frame in frames.items()]
    show("Compact rules beside our own C4.5: seconds", [["", "C4.5", "compact", "ratio"], *rows])


def _row(name: str, first: float, second: float) -> list[str]:
    return [name, seconds(first), seconds(second), ratio(first, second)]
