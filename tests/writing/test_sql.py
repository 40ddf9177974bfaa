"""Each dialect's query equals `predict`, on the real engine."""

import csv
import io
import math
import random
import sqlite3
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from databases import ENGINES
from exported import MODELS, predicted, rankings, with_holes
from made_up import records, staircase

from leafrule import Example, ExampleSet, Kind, LeafruleError, learn, render

USUAL = {Kind.NOMINAL: "text", Kind.NUMERIC: "double", Kind.DATE: "time"}


@pytest.fixture(scope="module", params=ENGINES)
def database(request):
    engine, dialect = request.param
    with engine(dialect) as started:
        yield started


def scored(database, model, rows, ranked=None, **types):
    """The query's own columns. Those of the table must come first, and its rows in order."""
    usual = {each.name: USUAL[each.kind] for each in model.attributes}
    types = {"line": "int"} | usual | types
    if not set(types.values()) <= set(database.types):
        pytest.skip("the engine has no such type")
    database.load(types, [[n, *map(row.get, usual)] for n, row in enumerate(rows)])
    names, found = database.run(query(database, model, ranked))
    assert names == [*types, "prediction", *["probability", "rule"] * (ranked is not None)]
    assert [row[0] for row in found] == list(range(len(rows)))
    return [row[len(types) :] for row in found]


def query(database, model, ranked=None):
    return render(model, "sql", dialect=database.dialect, only_class=ranked)


def assert_agrees(database, model, rows, ranked=None, **types):
    expected = predicted(model, rows, ranked)
    assert scored(database, model, rows, ranked, **types) == expected


@pytest.fixture
def ladder(read):
    """A model that tells each of some cells from the next, and all of them from a missing one."""

    def ladder(cells, **options):
        rows = [*((x, f"c{n}") for n, x in enumerate(cells)), ("", "blank")]
        csv.writer(text := io.StringIO()).writerows(
            [("x", "z", "y"), *((x, 1, y) for x, y in rows * 9)]
        )
        model = learn(read(text.getvalue(), **options), "cart", unpruned=True)
        assert model.rule_count == len(rows)
        return model

    return ladder


def cells(*values):
    return [{"x": value} for value in values]


@pytest.mark.parametrize("kind", MODELS)
def test_every_kind_of_model_agrees_whatever_its_names(database, kind):
    model, rows = MODELS[kind](5)
    for ranked in rankings(model):
        assert_agrees(database, model, rows, ranked)


def test_the_query_can_be_a_view(database):
    model, rows = MODELS["c45"](7)
    expected = scored(database, model, rows, ranked := model.target.values[0])
    view = "TEMPORARY VIEW" if database.dialect == "spark" else "VIEW"
    database.run(f"CREATE {view} scores AS {query(database, model, ranked)}")
    try:
        found = database.run("SELECT prediction, probability, rule FROM scores ORDER BY line")[1]
    finally:
        database.run("DROP VIEW scores")
    assert found == expected


def test_a_table_that_is_all_text_gives_the_same(database):
    model, rows = MODELS["c45"](7)
    assert {each.kind for each in model.tested_attributes()} == {Kind.NOMINAL, Kind.NUMERIC}
    texts = [{name: "" if x is None else f" {x}\t" for name, x in row.items()} for row in rows]
    types = dict.fromkeys(rows[0], "text")
    assert scored(database, model, texts, **types) == predicted(model, rows)


@pytest.mark.parametrize(
    ("trained", "new", "options"),
    [
        (
            ["-2", "0.5", "10", "1e3"],
            ["+10", ".5", "1E3", "5e-1", "NA", "#DIV/0!", "?", "-inf"],
            {},
        ),
        (["1", "5", "9"], ["-999", "-999.0", "none", "\xa05 "], {"missing": ["-999", "none"]}),
        (["-1,5", "0,125", "2,5", "1.234,5", "2.000"], ["1 234,5", "2.5", "0.125", "-2.000"], {}),
        (["$-4.50", "$95.00", "$1,200.50"], ["($4.50)", "1,200", "95", "$12,34,567", "$ 95"], {}),
        (["1,5 €", "20 €", "1.000,25 €"], ["20", "1.001 €"], {}),
        (["1%", "7%", "12.5%", "80%"], ["0.07", "12.5 %", "0", "-3%"], {}),
    ],
)
def test_text_is_read_as_numbers_were_in_training(database, ladder, trained, new, options):
    rows = cells(*trained, *new, "", None)
    assert_agrees(database, ladder(trained, **options), rows, x="text")


@pytest.mark.parametrize(
    ("trained", "cell"),
    [
        (["1", "2"], "heavy"),
        (["1", "2"], "12 kg"),
        (["1", "2"], "1.2.3"),
        (["1", "2"], "12%"),
        (["$1", "$2"], "€2"),
        (["1%", "2%"], "3"),
        (["2021-01-01", "2021-01-02"], "soon"),
        (["2021-01-01", "2021-01-02"], "01/02/2021"),
        (["2021-01-01", "2021-01-02"], "2021-13-01"),
        (["2021-01-01", "2021-01-02"], "2021-01-01 noon"),
    ],
)
def test_a_cell_that_the_model_refuses_is_an_error(database, ladder, trained, cell):
    model = ladder(trained)
    with pytest.raises(LeafruleError):
        model.classify({"x": cell})
    with pytest.raises(database.error, match=r"leafrule: in x, |Could not convert"):
        scored(database, model, cells(trained[0], cell), x="text")


@pytest.mark.parametrize("stored", ["float", "decimal"])
def test_a_number_is_the_decimal_that_it_prints_as(database, read, stored):
    tenths = [n / 10 for n in range(1, 13)] + [1.234]
    text = "".join(f"{str(x).replace('.', ',')};{'ab'[n % 2]}\n" for n, x in enumerate(tenths))
    assert_agrees(database, learn(read("x;y\n" + text), "id3"), cells(*tenths), x=stored)


def test_nan_and_a_users_marks_are_missing(database, ladder):
    others = [] if database.dialect == "mysql" else [math.nan, math.inf, -math.inf]
    assert_agrees(database, ladder("123", missing="-9"), cells(1, 3, -9, None, *others))


def test_thresholds_survive_to_the_last_bit(database):
    dice = random.Random(1)
    values = sorted([-math.inf, *(dice.random() * 10 ** dice.randint(-9, 20) for _ in range(30))])
    rows = [Example({"x": value}, "y", "ab"[n % 2]) for n, value in enumerate(values)]
    probes = cells(*(x for value in values[1:] for x in (value, math.nextafter(value, math.inf))))
    assert_agrees(database, learn(ExampleSet.from_examples(rows), "id3"), probes)


MOMENTS = [
    datetime(1900, 2, 28, 23, 59, 59),
    *(datetime(2024, 2, 28, 20) + timedelta(hours=4 * n) for n in range(9)),
    *(datetime(2024, month, 13, 8, 30, 15, 250_000) for month in range(3, 13)),
    datetime(2025, 1, 1),
]
SPELLINGS = {
    "time": lambda x: x,
    "date": datetime.date,
    "zoned": lambda x: x.replace(tzinfo=UTC),
}


@pytest.mark.parametrize("stored", [*SPELLINGS, "text"])
def test_times_are_compared_in_utc_whatever_the_session(database, stored):
    rows = [Example({"x": x}, "y", "ab"[n % 2]) for n, x in enumerate(MOMENTS)]
    probes = [x + timedelta(microseconds=more) for x in MOMENTS for more in (0, 1)]
    if stored == "text":
        zones = [timezone(timedelta(hours=hours)) for hours in (-5, 0, 5.5)]
        zoned = [x.replace(tzinfo=UTC).astimezone(zone) for x in probes for zone in zones]
        probes = [*map(datetime.isoformat, probes + zoned), *(f" {x}Z" for x in probes)]
        probes += ["2024-02-29", "2024/02/29 4:00", "29.2.2024 08:00 UTC", "NaT", ""]
    else:
        probes = list(map(SPELLINGS[stored], probes))
    model = learn(ExampleSet.from_examples(rows), "id3")
    assert_agrees(database, model, cells(*probes, None), x=stored)


@pytest.mark.parametrize("order", ["dmy", "mdy"])
def test_days_and_months_come_in_trainings_order(database, ladder, order):
    trained = ["1/2/2024", "02/01/2024", "2/2/2024 12:10 AM", "2/2/2024 2:30 PM", "11/3/2024"]
    rows = cells(*trained, "3-11-2024", "2/2/2024 12:10 PM", str(date(2024, 2, 1)))
    assert_agrees(database, ladder(trained, dates=order), rows, x="text")


@pytest.mark.parametrize(
    ("trained", "stored", "new"),
    [
        (["1", "0", "07"], "int", [1, 0, 7, 2]),
        (["1", "0", "2.5"], "double", [1.0, 0.0, 2.5, 2.0]),
        (["TRUE", "FALSE"], "bool", [True, False]),
        (["yes", "1", "10-19"], "text", ["1.0", "True", "Yes", "20-29", " 10-19"]),
        (["é", "E", "a b", "😀"], "text", ["e\u0301", "e", "É", "a\xa0b", " E\r\n", "😀", "😁"]),
    ],
)
def test_categories_match_as_in_predict(database, ladder, trained, stored, new):
    assert_agrees(database, ladder(trained, nominal="x"), cells(*new, None), x=stored)


def test_many_classes_blend(database):
    rows = [Example({"x": f"v{n}", "z": n % 3}, "y", f"c{n % 45}") for n in range(50)]
    model = learn(ExampleSet.from_examples(rows), "id3")
    assert_agrees(database, model, with_holes([row.values for row in rows], 1), "c3")


def test_a_large_tables_rows_stay_in_order(database):
    model, rows = MODELS["c45"](7)
    scored(database, model, rows)
    if database.dialect == "spark":
        pytest.skip("its tables have no order")
    database.run("DROP TABLE IF EXISTS few")
    database.run("ALTER TABLE examples RENAME TO few")
    copies = 1_000 if database.error.__module__.startswith(("_duckdb", "duckdb", "psycopg")) else 20
    numbers = " UNION ALL ".join(f"SELECT {n} AS n" for n in range(20))
    names = ", ".join(map(database.name, rows[0]))
    database.run(
        f"CREATE TABLE examples AS SELECT (a.n * 400 + b.n * 20 + c.n) * 1000 + line AS line, {names}"
        f" FROM few, ({numbers}) a, ({numbers}) b, ({numbers}) c"
        f" WHERE a.n * 400 + b.n * 20 + c.n < {copies} ORDER BY 1"
    )
    lines = [row[0] for row in database.run(query(database, model))[1]]
    assert len(lines) == copies * len(rows)
    assert lines == sorted(lines)


@pytest.fixture(scope="module")
def large():
    rows = records(3, rows=2400, noise=1, names=list("abcdefgh"))
    model = learn(ExampleSet.from_examples(rows), "id3")
    assert model.rule_count > 1000
    return model, with_holes([row.values for row in rows[:60]], 1)


@pytest.mark.peer
def test_a_thousand_leaves(database, large):
    if database.dialect == "spark":
        pytest.skip("it takes minutes to parse so long a blend")
    assert_agrees(database, *large, "a")


@pytest.mark.peer
def test_two_hundred_levels(database):
    assert_agrees(database, learn(staircase(200), "id3"), cells(None, 0, 57, 200), "a")


@pytest.mark.peer
def test_postgres_compiles_nothing_however_many_rows_it_expects(database, large):
    if database.dialect != "postgres":
        pytest.skip("only PostgreSQL has a JIT")
    scored(database, *large)
    database.run("ANALYZE examples")
    database.run("UPDATE pg_class SET reltuples = 1e9 WHERE relname = 'examples'")

    def plan(sql):
        return database.run(f"EXPLAIN (FORMAT JSON) {sql}")[1][0][0][0]

    assert "JIT" in plan("SELECT line + 1 FROM examples")
    assert "JIT" not in plan(query(database, large[0], "a"))


def test_the_query_grows_with_the_rules(large):
    rows = records(3, rows=240, noise=1, names=list("abcdefgh"))
    small = learn(ExampleSet.from_examples(rows), "id3")
    ratios = [len(render(model, "sql")) / len(render(model)) for model in (small, large[0])]
    assert ratios[1] < 1.25 * ratios[0]


def test_columns_that_sql_cannot_tell_apart_are_refused(read):
    with pytest.raises(LeafruleError, match="cannot tell"):
        render(learn(read("a,A,y\np,p,n\np,q,m\nq,p,m\nq,q,n\n"), "id3"), "sql")


def test_a_table_without_the_column_is_an_error(read):
    connection = sqlite3.connect(":memory:")
    connection.execute('CREATE TABLE "my rows" (other TEXT)')
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        connection.execute(render(learn(read("a,y\np,n\nq,m\n"), "id3"), "sql", table="my rows"))


def test_options_that_do_not_apply_are_refused(sample, refused):
    assert "no class 'rose'" in refused("learn", sample("iris"), "--format=sql", "--class=rose")
    assert "only to these formats: sql" in refused("learn", "iris.csv", "--dialect=spark")
    with pytest.raises(LeafruleError, match="needs classes"):
        render(MODELS["cart for a number"](5)[0], "sql", only_class="1")
    with pytest.raises(LeafruleError, match="one of sqlite, duckdb"):
        render(MODELS["cart"](5)[0], "sql", dialect="oracle")
