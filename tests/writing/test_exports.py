import csv
import io
import math
import random
import sqlite3
from datetime import datetime, timedelta

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, quickly, records, staircase

from leafrule import Example, ExampleSet, Kind, LeafruleError, learn, render
from leafrule.writing.spreadsheet import csv_parts, defused

HOSTILE = [
    "it's",
    'say "hi"',
    "a\\b",
    "<b>&amp;",
    "two\nlines",
    "select",
    "class",
    "-- ;",
    "é\r",
    "{0}",
    "e",
    "v1",
    "place",
]
TYPES = {Kind.NOMINAL: "TEXT", Kind.NUMERIC: "DOUBLE", Kind.DATE: "TIMESTAMP"}


def by_sql(engine, model, rows):
    columns = [
        '"{}" {}'.format(each.name.replace('"', '""'), TYPES[each.kind])
        for each in model.attributes
    ]
    connection = engine.connect(":memory:")
    connection.execute(f"CREATE TABLE examples (line_number INTEGER, {', '.join(columns)})")
    cells = [
        [n, *(str(x) if isinstance(x, datetime) else x for x in row.values())]
        for n, row in enumerate(rows)
    ]
    connection.executemany(f"INSERT INTO examples VALUES (?{', ?' * len(columns)})", cells)
    result = connection.execute(render(model, "sql"))
    assert result.description[-1][0] == "prediction"
    return [row[-1] for row in sorted(result.fetchall(), key=lambda row: row[0])]


def by_python(model, rows):
    module = {}
    exec(render(model, "python"), module)
    return list(map(module["classify"], rows))


def assert_exports_agree(model, rows):
    expected = list(map(model.classify, rows))
    assert by_python(model, rows) == expected
    assert by_sql(sqlite3, model, rows) == expected
    assert by_sql(duckdb, model, rows) == expected


def with_gaps(rows, seed):
    dice = random.Random(seed)

    def spoilt(value):
        if dice.random() < 0.75:
            return value
        return "never seen" if isinstance(value, str) and dice.random() < 0.5 else None

    return [{name: spoilt(value) for name, value in row.values.items()} for row in rows]


@quickly(60)
@given(SEEDS, st.permutations(HOSTILE), st.sampled_from(["id3", "c45", "compact"]))
def test_exports_agree_with_predict_whatever_the_names(seed, words, algorithm):
    rows = records(seed, gaps=0.1 * (seed % 3), names=words[: 1 + seed % 5], texts=words[4:])
    examples = ExampleSet.from_examples(rows)
    model = learn(examples, algorithm)
    assert model.predict(examples).labels() == list(map(model.classify, rows))
    assert_exports_agree(model, [row.values for row in rows] + with_gaps(rows, seed))


@pytest.mark.parametrize(
    ("one", "zero", "kind"), [("1", "0", "INTEGER"), ("TRUE", "FALSE", "BOOL")]
)
def test_codes_and_booleans_may_be_stored_as_numbers(read, monkeypatch, one, zero, kind):
    text = f"x,z,y\n{one},1,a\n{zero},1,b\n{zero},1,b\n" + f"{one},2,b\n{zero},2,c\n"
    model = learn(read(text, nominal="x"), "id3")
    monkeypatch.setitem(TYPES, Kind.NOMINAL, kind)
    rows = [{"x": x, "z": z} for x in (1, 0) for z in (1, 2, None)]
    assert list(map(model.classify, rows)) == [*"ababcb"]
    assert_exports_agree(model, rows)


def test_a_one_leaf_tree_exports():
    model = learn(ExampleSet.from_examples([Example({"a": "p"}, "y", "it's")]))
    assert by_sql(sqlite3, model, [{"a": None}]) == by_python(model, [{}]) == ["it's"]


def test_thresholds_survive_to_the_last_bit():
    dice = random.Random(1)
    values = sorted([-math.inf, *(dice.random() * 10 ** dice.randint(-9, 20) for _ in range(50))])
    rows = [Example({"x": value}, "y", "ab"[n % 2]) for n, value in enumerate(values)]
    probes = [{"x": x} for value in values for x in (value, math.nextafter(value, math.inf))]
    assert_exports_agree(learn(ExampleSet.from_examples(rows), "id3"), probes)


def test_dates_and_a_users_marks_carry_over(read):
    days = [datetime(2021, 1, 1) + timedelta(hours=36 * n) for n in range(6)]
    text = "day,n,y\n" + "".join(
        f"{day},{n % 3},{'ab'[n in (1, 3, 4)]}\n" for n, day in enumerate(days)
    )
    model = learn(read(text, missing="-9"), "id3")
    assert len(model.tested_attributes()) == 2
    assert_exports_agree(
        model, [{"day": day, "n": n} for day in (*days, None) for n in (0, 1, 2, -9)]
    )


def test_exports_work_at_depth_200_and_refuse_beyond():
    assert_exports_agree(learn(staircase(200), "id3"), [{"x": x} for x in (None, 0, 57, 200)])
    for name in ("sql", "python"):
        with pytest.raises(LeafruleError, match="200 levels"):
            render(learn(staircase(201), "id3"), name)


def test_exports_work_at_1000_leaves_and_grow_with_the_rules():
    rows = records(3, rows=2400, noise=1, names=list("abcdefgh"))
    small, large = (learn(ExampleSet.from_examples(rows[:n]), "id3") for n in (240, 2400))
    assert large.rule_count > 1000
    assert_exports_agree(large, with_gaps(rows[:60], 1))
    for name in ("sql", "python"):
        ratios = [len(render(model, name)) / len(render(model)) for model in (small, large)]
        assert ratios[1] < 1.25 * ratios[0]


def test_sql_refuses_columns_that_it_cannot_tell_apart(read):
    with pytest.raises(LeafruleError, match="cannot tell"):
        render(learn(read("a,A,y\np,p,n\np,q,m\nq,p,m\nq,q,n\n"), "id3"), "sql")


def test_sql_fails_on_a_table_without_the_column(read):
    connection = sqlite3.connect(":memory:")
    connection.execute('CREATE TABLE "my rows" (other TEXT)')
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        connection.execute(render(learn(read("a,y\np,n\nq,m\n"), "id3"), "sql", table="my rows"))


@pytest.mark.parametrize("cell", ["=1+1", "@SUM(A1)", "+x", "-2+3", " =1", "\t=1", "-inf"])
def test_a_formula_gets_an_apostrophe(cell):
    assert defused(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["+", "-", "-5", "+3.5e2", "-1,5", "a=b", ""])
def test_numbers_and_lone_signs_do_not(cell):
    assert defused(cell) == cell


def test_csv_keeps_line_breaks_inside_their_cells():
    for row in (HOSTILE, *(["a", f"b{mark}c"] for mark in ',\n\r" ')):
        assert list(csv.reader(io.StringIO("".join(csv_parts([row])), newline=""))) == [row]


def test_the_rule_table_has_rows_accuracy_and_lift(read):
    model = learn(read("=a,y\np,=n\np,=n\np,m\nq,m\n"), "id3")
    assert render(model, "csv").splitlines() == [
        "rule,conditions,class,rows,accuracy,lift",
        "1,'=a = p,'=n,3,0.6667,1.3333",
        "2,'=a = q,m,1,1.0000,2.0000",
    ]
