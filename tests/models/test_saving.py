import json
import math
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, quickly, table

from leafrule import LeafruleError, learn, load, render, save
from leafrule.files import write_whole

FIXTURES = Path(__file__).parents[1] / "fixtures"


@quickly(40)
@given(SEEDS, st.sampled_from(["id3", "c45", "compact"]))
def test_saving_and_loading_changes_nothing(folder, seed, algorithm):
    examples = table(seed, missing=0.2, weighted=seed % 2)
    model = learn(examples, algorithm)
    save(model, "m.json")
    loaded = load("m.json")
    assert loaded.predict(examples, True).distribution == model.predict(examples, True).distribution
    assert loaded.rules() == model.rules()
    assert render(loaded, "json") == Path("m.json").read_text()


@pytest.mark.parametrize("kind", ["tree", "rule-list"])
def test_version_1_files_still_open_whole(kind):
    model = load(FIXTURES / f"version-1-{kind}.json")
    assert render(model) == (FIXTURES / f"version-1-{kind}.txt").read_text()
    assert model.classify({"plan": "basic", "spend": -999, "joined": "2021-06-01"}) == "yes"


@pytest.mark.parametrize(
    "kind", ["tree", "number-tree", "rule-list", "scorecard", "number-scorecard"]
)
def test_version_2_files_still_open_whole(kind):
    path = FIXTURES / f"version-2-{kind}.json"
    model = load(path)
    assert render(model) == path.with_suffix(".txt").read_text()
    assert json.loads(render(model, "json")) == json.loads(path.read_text())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:300], "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "from a newer leafrule"),
        (lambda text: text.replace('"attribute": ', '"attribute": 9'), "out of range"),
        (lambda _: '{"nodes": []}', "not a model saved by leafrule"),
        (lambda _: "a,b\n1,2\n", "not a model saved by leafrule"),
        (lambda _: "{" + '"a":[' * 100_000, "not a model saved by leafrule"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_refused(write, change, message):
    with pytest.raises(LeafruleError, match=message):
        load(write(change((FIXTURES / "version-1-tree.json").read_text()), "m.json"))


def spoil(value, dice):
    if not isinstance(value, dict | list) or not value or dice.random() < 0.1:
        return dice.choice([None, -1, 0, 2, 10**400, 1e308, float("nan"), "inf", "x", [], {}, True])
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if dice.random() < 0.15:
        del value[key]
    else:
        value[key] = spoil(value[key], dice)
    return value


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("version-*.json")), ids=lambda x: x.stem)
def test_a_spoilt_file_is_refused_or_still_works(write, path):
    text, refusals = path.read_text(), 0
    for seed in range(600):
        try:
            model = load(write(json.dumps(spoil(json.loads(text), random.Random(seed))), "m.json"))
        except LeafruleError:
            refusals += 1
        else:
            answer = model.classify({})
            assert (
                answer in model.target.values if model.target.is_nominal else math.isfinite(answer)
            )
            assert all(render(model, name) for name in ("rules", "csv", "sql", "python", "html"))
    assert refusals > 300


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(folder, write):
    def parts():
        yield "half"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_whole(write("old", "m.json"), parts())
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("m.json", "old")]
