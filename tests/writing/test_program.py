"""The exported Python module equals the model, and needs nothing but the standard library."""

import math
import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from exported import MODELS, predicted, rankings, with_holes
from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, quickly, records, staircase

from leafrule import ExampleSet, LeafruleError, learn, read_examples, render


def module_of(model, ranked=None):
    exec(render(model, "python", only_class=ranked), module := {})
    return module


def assert_agrees(model, rows, ranked=None):
    module = module_of(model, ranked)
    expected = predicted(model, rows, ranked)
    assert [tuple(module["predict"](row).values()) for row in rows] == expected
    assert list(map(module["classify"], rows)) == [each[0] for each in expected]


@pytest.mark.parametrize("kind", MODELS)
def test_every_kind_of_model_agrees_whatever_its_names(kind):
    model, rows = MODELS[kind](5)
    for ranked in rankings(model):
        assert_agrees(model, rows, ranked)


@quickly(30)
@given(SEEDS, st.sampled_from(["id3", "c45", "compact", "cart"]))
def test_any_small_model_agrees(seed, algorithm):
    examples = records(seed, missing=0.1 * (seed % 3), weighted=seed % 2)
    model, rows = learn(ExampleSet.from_examples(examples), algorithm), [x.values for x in examples]
    assert_agrees(model, rows + with_holes(rows, seed), model.target.values[0])


CELLS = [
    *("NA", "12%", "3", "1,5", "1.234", "1,234", "$2", "2 €", "(2)", "-9", "-9.0", "x", " 2 ", ""),
    *("01/02/2024", "13/01/2024", "2 Feb 2024", "2024-02-01T01:00+02:00", "1/2/45", "TRUE"),
    *(None, math.nan, math.inf, 0.1, 3, -9, True, Decimal("1.5"), [1]),
    *(date(2024, 2, 1), datetime(2024, 1, 2, tzinfo=UTC)),
]


@pytest.mark.parametrize(
    "column",
    [
        ["1", "2", "1200"],
        ["0,5", "1,5", "1.200,5"],
        ["5%", "12%", "40%"],
        ["$1", "$2", "$1,200.50"],
        ["01/02/2024", "02/02/2024", "13/01/2024"],
        ["x", "3", "true"],
    ],
)
def test_a_cell_is_read_or_refused_as_the_model_does_it(read, column):
    text = "x;y\n" + "".join(f"{cell};c{n}\n" for n, cell in enumerate(column))
    model = learn(read(text, missing="-9"), "id3")

    def answers(classify):
        for row in [*({"x": cell} for cell in CELLS), {"X": column[2]}, {}]:
            try:
                yield classify(row)
            except ValueError as error:
                yield f"refused: {error}"

    found = list(answers(module_of(model)["classify"]))
    assert found == list(answers(model.classify))
    assert {"c0", "c2"} <= set(found)


def test_a_misspelt_name_is_refused():
    model = learn(read_examples([{"income": 1, "y": "a"}, {"income": 2, "y": "b"}]), "id3")
    with pytest.raises(ValueError, match="the model tests 'income'"):
        module_of(model)["classify"]({"incomes": 2})


def test_it_runs_with_the_standard_library_alone(ok, sample):
    ok("learn", sample("iris"), "--class", "Iris-setosa", "--output", "flowers.py")
    script = "import flowers; print(flowers.predict({'petalwidth': '0,2'}))"
    ran = subprocess.run([sys.executable, "-SE", "-c", script], capture_output=True, text=True)
    assert ran.stdout == "{'prediction': 'Iris-setosa', 'probability': 1.0, 'rule': 1}\n"


def test_it_works_at_depth_200_and_both_exports_refuse_beyond():
    assert_agrees(learn(staircase(200), "id3"), [{"x": x} for x in (None, 0, 57, 200)], "a")
    for name in ("sql", "python"):
        with pytest.raises(LeafruleError, match="200 levels"):
            render(learn(staircase(201), "id3"), name)
