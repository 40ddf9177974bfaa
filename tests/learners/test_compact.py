import random
from array import array
from itertools import product

import pytest
from hypothesis import given
from made_up import SEEDS, quickly, table

from leafrule import (
    Example,
    ExampleSet,
    LeafruleError,
    cross_validate,
    evaluate,
    learn,
    read_examples,
    render,
)
from leafrule.learners import compact
from leafrule.learners.bins import roundest_between
from leafrule.learners.compact.bins import binned, condition_of
from leafrule.learners.compact.grouping import groups_by_class
from leafrule.learners.compact.search import ListSearch


def first_that_fits(rules, example):
    return next(r for r in rules if all(c.holds(example[c.attribute.name]) for c in r.conditions))


@quickly(30)
@given(SEEDS)
def test_the_printed_rules_are_the_whole_model(seed):
    examples = table(seed, missing=0.2, weighted=seed % 2)
    model = learn(examples, "compact")
    rules = model.rules()
    deciding = [first_that_fits(rules, example) for example in examples]
    assert model.predict(examples).labels() == [rule.label for rule in deciding]
    assert [model.classify(example) for example in examples] == [rule.label for rule in deciding]
    for rule in rules:
        own = [each for each, by in zip(examples, deciding, strict=True) if by is rule]
        assert rule.rows == pytest.approx(sum(each.weight for each in own))
        assert rule.errors == pytest.approx(
            sum(each.weight for each in own if each.label != rule.label)
        )
    assert not rules[-1].conditions


@quickly(15)
@given(SEEDS)
def test_the_searchs_running_count_of_errors_is_the_true_one(seed):
    examples, dice = table(seed, rows=150, missing=0.1, weighted=True), random.Random(seed)
    rows = array("i", range(len(examples)))
    bins, data = binned(examples, rows, examples.weights, {}, dice)
    search = ListSearch(bins, data, 0.8, 20, 0, dice)
    search.cover(1e9)
    search.improve(1.0, 1e9)
    search.settle_default()
    rules = [
        ([condition_of(bins[a], mask) for a, mask in tests], label)
        for tests, label in search.found()
    ]

    def decided(example):
        return next(
            n for tests, n in rules if all(c.holds(example[c.attribute.name]) for c in tests)
        )

    wrong = [each for each in examples if examples.target.values[decided(each)] != each.label]
    assert search.errors == pytest.approx(sum(each.weight for each in wrong))


def test_it_finds_a_short_concept_that_a_tree_must_repeat():
    rows = [
        Example(
            dict(zip("abcde", cells, strict=True)),
            "y",
            str(cells[:2] == ("p", "p") or cells[2:4] == ("q", "q")),
        )
        for cells in product("pqr", repeat=5)
    ]
    rules = learn(ExampleSet.from_examples(rows), "compact").rules()
    assert sorted(map(str, rules)) == [
        "IF TRUE THEN y = False",
        "IF a = p AND b = p THEN y = True",
        "IF c = q AND d = q THEN y = True",
    ]


def test_a_condition_may_ask_for_a_set_or_a_missing_value(read):
    rows = "a,1,keep\nb,2,keep\nc,1,drop\nd,2,drop\ne,1,keep\ne,,odd\na,,odd\n" * 6
    text = render(learn(read("kind,size,y\n" + rows), "compact"))
    assert "size is missing" in text
    assert "kind in {c, d}" in text


@pytest.mark.parametrize("missing", [3, 7])
def test_a_large_table_on_which_c45_grows_no_tree_gets_its_rule(read, monkeypatch, missing):
    monkeypatch.setattr(compact, "_LARGE_ROWS", 100)
    rows = (",gone\n" if n % 10 < missing else f"{n % 7},here\n" for n in range(300))
    examples = read("size,y\n" + "".join(rows))
    assert len(learn(examples, "c45").rules()) == 1
    assert list(map(str, learn(examples, "compact").rules())) == [
        "IF size is missing THEN y = gone",
        "IF TRUE THEN y = here",
    ]


@pytest.mark.parametrize(("codes", "classes"), [(300, 2), (300, 7), (70, 70)])
def test_codes_that_determine_the_class_get_one_rule_a_class(monkeypatch, codes, classes):
    monkeypatch.setattr(compact, "_LARGE_ROWS", 100)
    rows = [Example({"code": f"c{n}"}, "y", f"k{n % classes}") for n in range(codes)] * 4
    examples = ExampleSet.from_examples(rows)
    model = learn(examples, "compact")
    assert model.predict(examples).labels() == [row.label for row in rows]
    assert [len(rule.conditions) for rule in model.rules()] == [1] * (classes - 1) + [0]


@pytest.mark.parametrize("shares", [(1, 1), (19, 1), (1,) * 12])
@pytest.mark.parametrize("codes", [100, 1000])
def test_a_column_of_noise_is_not_grouped(codes, shares):
    for dice in map(random.Random, range(5)):
        labels = dice.choices(range(len(shares)), shares, k=1500)
        assert groups_by_class(dice.choices(range(codes), k=1500), labels) == []


def test_a_weak_many_valued_column_does_not_beat_a_real_one_by_luck():
    """Grouped by class, the codes get more training rows right than the size does."""
    dice, rows = random.Random(1), []
    for _ in range(4000):
        code, size = dice.randrange(1000), dice.choice("sl")
        chance = 0.05 + 0.5 * (size == "l") + 0.4 * (code % 2)
        rows.append(Example({"code": f"c{code}", "size": size}, "y", str(dice.random() < chance)))
    examples = ExampleSet.from_examples(rows)
    training, unseen = examples[:2000], examples[2000:]
    assert groups_by_class(training.columns[0], training.labels)
    by_size = sum((each["size"] == "l") == (each.label == "True") for each in unseen) / len(unseen)
    assert evaluate(learn(training, "compact"), unseen).accuracy > by_size - 0.02


def test_on_soybean_it_matches_c45_with_far_fewer_conditions(sample):
    examples = read_examples(sample("soybean"))
    accuracy = {
        name: cross_validate(examples, 5, algorithm=name).accuracy for name in ("compact", "c45")
    }
    size = {
        name: sum(len(r.conditions) for r in learn(examples, name).rules()) for name in accuracy
    }
    assert accuracy["compact"] > accuracy["c45"] - 0.01
    assert size["compact"] < size["c45"] / 4


def test_the_same_seed_gives_the_same_rules_and_max_rules_caps_them():
    examples = table(3, rows=200, noise=0.05, names=list("abc"))
    assert learn(examples, "compact", seed=3).rules() == learn(examples, "compact", seed=3).rules()
    assert len(learn(examples, "compact").rules()) > 3
    assert [len(learn(examples, "compact", max_rules=most).rules()) for most in (1, 2, 3)] == [
        1,
        2,
        3,
    ]


def test_class_weights_win_a_rare_class_its_rule(read):
    examples = read("a,y\n" + "p,common\n" * 40 + "q,common\n" * 6 + "q,rare\n" * 4)
    assert learn(examples, "compact").classify({"a": "q"}) == "common"
    assert learn(examples, "compact", class_weight="balanced").classify({"a": "q"}) == "rare"


def test_tree_options_and_formats_say_that_they_do_not_apply():
    with pytest.raises(LeafruleError, match="--min-leaf does not apply"):
        learn(table(1), "compact", min_leaf=3)
    with pytest.raises(LeafruleError, match="does not apply to a rule list"):
        render(learn(table(1), "compact"), "tree")


@pytest.mark.parametrize(
    ("low", "high", "round_"),
    [(1.9, 3.0, 2.5), (3, 4, 3), (0.0123, 0.0187, 0.015), (170, 420, 300)],
)
def test_thresholds_are_round_numbers_between_training_values(low, high, round_):
    assert roundest_between(low, high) == pytest.approx(round_, abs=(high - low) / 9)
    assert len(f"{roundest_between(low, high):g}".strip("0.")) <= 3
