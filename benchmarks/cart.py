"""Times regression trees beside rpart's and scikit-learn's. Set RSCRIPT to include rpart.

Each table is a CSV file whose last column is a number. Without tables, made-up ones are timed.
"""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from benchmarks import outside, tables
from benchmarks.timing import best_seconds, ratio, seconds, show
from leafrule.sklearn import TreeRegressor


def _times(path: Path) -> list[str]:
    x = pd.read_csv(path, keep_default_na=False, na_values=[""])
    y = x.pop(x.columns[-1])
    x = x.astype(dict.fromkeys(x.select_dtypes(exclude="number"), "category"))
    encoded = pd.get_dummies(x).to_numpy("float32")
    pruned = best_seconds(lambda: TreeRegressor().fit(x, y)), outside.regress("rpart", path)
    unpruned = (
        best_seconds(lambda: TreeRegressor(unpruned=True).fit(x, y)),
        best_seconds(lambda: DecisionTreeRegressor().fit(encoded, y)),
    )
    return [cell for pair in (pruned, unpruned) for cell in (*map(seconds, pair), ratio(*pair))]


def compare(paths: list[Path]) -> None:
    header = ["table", "pruned", "rpart", "ratio", "unpruned", "scikit-learn", "ratio"]
    show("Fit: seconds", [header, *([each.name, *_times(each)] for each in paths)])


def scale() -> None:
    rows = [["rows", "seconds"]]
    for size in (100_000, 1_000_000):
        x = tables.features(tables.generated(size, numeric=10, nominal=10, missing=0.05))
        y = tables.amounts(x)
        rows.append([f"{size:,}", seconds(best_seconds(partial(TreeRegressor().fit, x, y)))])
    show("A pruned fit on 20 columns", rows)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path)
    if paths := parser.parse_args().tables:
        compare(paths)
    else:
        scale()
