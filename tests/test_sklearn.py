import pickle
from datetime import date
from functools import partial

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from leafrule import LeafruleError, evaluate, learn, read_examples, save
from leafrule.sklearn import TreeClassifier, TreeRegressor

X, Y = make_classification(400, 8, n_informative=6, random_state=0)
COLUMNS = {
    "text": ["a", "a", None, "b", "b", "a"],
    "flag": [True, True, None, False, False, True],
    "count": [1, 2, None, 8, 9, 2],
    "day": [
        date(2020, 1, 1),
        date(2020, 1, 2),
        None,
        date(2021, 1, 1),
        date(2021, 2, 1),
        date(2020, 1, 2),
    ],
}
LABELS = ["p", "p", "p", "q", "q", "p"]
RULES = {
    "text": "text = a",
    "flag": "flag = True",
    "count": "count <= 2",
    "day": "day <= 2020-01-02",
}
FRAMES = [
    *((name, lambda c: pd.DataFrame(c, dtype=object)) for name in COLUMNS),
    *((name, pl.DataFrame) for name in COLUMNS),
    *(
        (name, lambda c: pd.DataFrame(c).convert_dtypes(dtype_backend="pyarrow"))
        for name in COLUMNS
    ),
    ("text", lambda c: pd.DataFrame(c, dtype="category")),
    ("text", lambda c: pd.DataFrame(c, dtype="string")),
    ("flag", lambda c: pd.DataFrame(c, dtype="boolean")),
    ("count", lambda c: pd.DataFrame(c, dtype="Int64")),
    ("count", lambda c: pd.DataFrame(c, dtype="float32")),
    ("day", lambda c: pd.DataFrame(c, dtype="datetime64[ns]")),
    ("day", lambda c: pd.DataFrame({"day": pd.to_datetime(c["day"], utc=True)})),
    ("text", lambda c: pl.DataFrame(c, schema={"text": pl.Categorical})),
    ("text", lambda c: pl.DataFrame(c, schema={"text": pl.Enum(["a", "b"])})),
]


@parametrize_with_checks([TreeClassifier(), TreeClassifier("cart"), TreeRegressor()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("name", "make"), FRAMES)
def test_each_kind_of_column_is_taken_as_it_is(name, make):
    frame = make({name: COLUMNS[name]})
    model = TreeClassifier("id3").fit(frame, LABELS)
    assert str(model.rules_[0].conditions[0]) == RULES[name]
    assert model.rules_[0].rows == pytest.approx(3.6)
    assert list(model.predict(frame)) == LABELS
    assert list(model.apply(frame)) == [1, 1, 1, 2, 2, 1]


@pytest.mark.parametrize("algorithm", ["id3", "c45", "compact"])
def test_it_learns_the_command_lines_rules(sample, algorithm):
    for name in ("restaurant", "iris"):
        frame = pd.read_csv(sample(name), keep_default_na=False)
        model = TreeClassifier(algorithm).fit(frame.iloc[:, :-1], frame.iloc[:, -1])
        assert model.rules_ == learn(read_examples(f"{name}.csv"), algorithm).rules()
        assert pickle.loads(pickle.dumps(model)).rules_ == model.rules_


@pytest.mark.parametrize(
    "labels",
    [
        np.array([7, 7, 3, 3]),
        np.array([True, True, False, False]),
        np.array(["z", "z", "a", "a"]),
        [2.0, 2.0, 1.0, 1.0],
        pd.Series([5, 5, 4, 4], dtype="category"),
        pd.Series([5, 5, 4, 4], dtype="Int64"),
        pd.Series(pd.Categorical(["z", "z", "a", "a"], ["unused", "z", "a"])),
        pl.Series(["z", "z", "a", "a"]),
    ],
)
def test_labels_come_back_in_their_own_type(labels):
    rows = [[0], [1], [5], [6]]
    model = TreeClassifier().fit(rows, labels)
    assert list(map(repr, model.predict(rows).tolist())) == list(
        map(repr, np.asarray(list(labels)).tolist())
    )
    assert list(model.classes_) == sorted(set(labels))
    assert list(model.classes_[model.predict_proba(rows).argmax(axis=1)]) == list(labels)


def test_on_a_tie_predict_and_predict_proba_still_agree():
    model = TreeClassifier().fit([[0], [0]], ["z", "a"])
    assert model.predict([[0]])[0] == model.classes_[model.predict_proba([[0]]).argmax()] == "z"


def test_categories_match_by_text_not_by_code():
    model = TreeClassifier("id3").fit(pd.DataFrame({"c": pd.Categorical(["a", "b"])}), [0, 1])
    assert list(
        model.predict(pd.DataFrame({"c": pd.Categorical(["b", "a"], ["b", "x", "a"])}))
    ) == [1, 0]


def test_a_list_of_mixed_rows_keeps_its_numbers():
    model = TreeClassifier("id3").fit([["a", 1], ["a", 2], ["a", 10]], [0, 0, 1])
    assert str(model.rules_[0]) == "IF x1 <= 2 THEN class = 0"


@pytest.mark.parametrize("algorithm", ["c45", "compact"])
def test_importance_goes_to_the_column_that_decides(algorithm):
    model = TreeClassifier(algorithm).fit(X[:80], X[:80, 2] > 0)
    assert list(model.feature_importances_) == [0, 0, 1, 0, 0, 0, 0, 0]


def test_class_weight_changes_the_majority():
    rows, labels = [[0]] * 5, [1, 1, 1, 2, 2]
    assert TreeClassifier(class_weight={2: 3}).fit(rows, labels).predict([[0]])[0] == 2


def test_boosting_and_bagging_beat_one_tree():
    tree, boosted, bagged = (
        cross_val_score(model, X, Y).mean()
        for model in (
            TreeClassifier(),
            AdaBoostClassifier(TreeClassifier(), n_estimators=25, random_state=0),
            BaggingClassifier(TreeClassifier(), n_estimators=25, random_state=0),
        )
    )
    assert min(boosted, bagged) > tree + 0.02


def test_a_grid_search_over_a_pipeline_runs_on_a_dask_cluster():
    from dask.distributed import Client

    pipeline = make_pipeline(StandardScaler(), TreeClassifier())
    search = GridSearchCV(pipeline, {"treeclassifier__max_depth": [0, 3]}, cv=2, n_jobs=2)
    cluster = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(**cluster) as client, joblib.parallel_config("dask"):
        search.fit(X[:150], Y[:150])
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert search.best_params_ == {"treeclassifier__max_depth": 3}


@pytest.mark.parametrize(
    ("fitted", "new"),
    [([True, False], [1.0, 0.0]), ([" p", " q"], pd.Categorical([" p", " q"])), ([1, 9], [0, 10])],
)
def test_values_are_recognised_in_another_type(fitted, new):
    frame = pd.DataFrame({"x": pd.Series([*fitted * 3, "?"], dtype=object)})
    model = TreeClassifier().fit(frame, [*"abababa"])
    assert model.predict(pd.DataFrame({"x": new})).tolist() == ["a", "b"]


def test_an_unseen_value_gets_a_warning():
    model = TreeClassifier().fit(pd.DataFrame({"x": [*"ppqq"]}), [*"aabb"])
    with pytest.warns(UserWarning, match="never saw.*'r'"):
        model.predict(pd.DataFrame({"x": ["r"]}))


def test_frames_and_estimators_are_refused_where_examples_and_models_belong():
    frame = pd.DataFrame({"x": [*"ppqq"]})
    estimator = TreeClassifier().fit(frame, [*"aabb"])
    model = estimator.model_
    for use in (
        learn,
        partial(learn, algorithm="compact"),
        model.predict,
        partial(evaluate, model),
    ):
        with pytest.raises(LeafruleError, match="read_examples returns, not a DataFrame"):
            use(frame)
    save(estimator, "m.json")
    with pytest.raises(LeafruleError, match="fitted estimator, not a DataFrame"):
        save(frame, "m.json")
