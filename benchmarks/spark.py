"""Scores ten million rows with the exported query on Spark, in local mode.

python -m benchmarks.spark [ROWS]
"""

import os
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import seconds, show
from leafrule import learn, read_examples, render
from leafrule.samples import sample_files

_RUNS = 2
_LOOPBACK = "127.0.0.1"


def _seconds(spark: Any, query: str) -> float:
    """The best of some runs, each of which computes every column and then drops it."""
    times = []
    for _ in range(_RUNS):
        began = time.perf_counter()
        spark.sql(query).write.format("noop").mode("overwrite").save()
        times.append(time.perf_counter() - began)
    return min(times)


def measure(spark: Any, folder: Path, rows: int) -> None:
    table = folder / "loans.csv"
    table.write_text(sample_files("loans")["loans.csv"])
    examples = read_examples(table)
    copies = rows // len(examples)
    loans = spark.read.csv(str(table), header=True, inferSchema=True)
    spark.range(copies).crossJoin(loans).drop("id").write.parquet(str(folder / "big"))
    spark.read.parquet(str(folder / "big")).createOrReplaceTempView("examples")
    model = learn(examples, "cart")
    query = str(render(model, "sql", dialect="spark", only_class="bad"))
    found = dict(spark.sql(query).groupBy("rule").count().collect())
    expected = Counter(model.predict(examples).rule)
    assert found == {rule: count * copies for rule, count in expected.items()}
    queries = {"reading alone": "TABLE examples", f"scoring by {model.rule_count} rules": query}
    lines = [("", "seconds"), *((x, seconds(_seconds(spark, y))) for x, y in queries.items())]
    show(f"{copies * len(examples):,} rows, Spark {spark.version}, {os.cpu_count()} cores", lines)


def main() -> None:
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = _LOOPBACK
    settings = {"spark.driver.host": _LOOPBACK, "spark.ui.enabled": "false"}
    builder = SparkSession.builder.master("local[*]").config(map=settings)
    with TemporaryDirectory() as folder, builder.getOrCreate() as spark:
        measure(spark, Path(folder), int(sys.argv[1]) if sys.argv[1:] else 10_000_000)


if __name__ == "__main__":
    main()
