import json
import random
import statistics
from pathlib import Path

import pytest
from scipy import stats

from leafrule import learn, read_examples, save
from leafrule.judging.audit import LEVEL, audit
from leafrule.judging.significance import association, fisher_p, permutation_p, wilson_interval
from leafrule.models.scorecard.lines import Line, StraightEffect
from leafrule.models.scorecard.model import Scorecard
from leafrule.samples import sample_files
from leafrule_engine.conditions import Equals


def hiring_with_gender(rows=600):
    return "".join(sample_files("hiring-biased")["hiring-biased.csv"].splitlines(True)[: rows + 1])


def fair_hiring(seed):
    dice, (header, *rows) = random.Random(seed), sample_files("hiring")["hiring.csv"].splitlines()
    drawn = [f"{dice.randrange(3)},{dice.choice(rows)}" for _ in range(200)]
    return "\n".join([f"gender,{header}", *drawn])


@pytest.fixture
def audited(ok, write):
    def audited(text, *learning, protected="gender"):
        ok("learn", write(text), "--save", "m.json", *learning)
        return json.loads(
            ok("audit", "m.json", "t.csv", "--protected", protected, "--json", "--output", "a.html")
        )

    return audited


def test_two_thirds_of_the_samples_third_gender_are_flagged():
    flags = [line.endswith("True") for line in hiring_with_gender().splitlines() if ",2," in line]
    assert sum(flags) / len(flags) == pytest.approx(2 / 3, abs=0.005)


@pytest.mark.parametrize("algorithm", ["c45", "compact"])
def test_the_biased_sample_is_flagged(audited, algorithm):
    result = audited(hiring_with_gender(), "--algorithm", algorithm)
    assert result["differs"]
    assert "ignore = True" in result["verdict"]
    assert "gender = 2" in result["verdict"]
    assert result["flips"] > 200
    assert "The table's own labels have 66.7% and" in result["verdict"]
    assert "gender = 2" in result["rules"][0]["conditions"]
    assert "<svg" in Path("a.html").read_text()


def test_a_tree_that_never_saw_the_column_is_caught_by_its_proxy(audited):
    dice, (header, *rows) = random.Random(1), hiring_with_gender().splitlines()
    clubs = ["rowing" if (",2," in row) == (dice.random() < 0.9) else "chess" for row in rows]
    text = "\n".join(map(",".join, zip(["club", *clubs], [header, *rows], strict=True)))
    result = audited(text, "--ignore", "gender")
    assert (result["differs"], result["flips"], list(result["proxies"])) == (True, 0, ["club"])


@pytest.mark.parametrize("algorithm", ["c45", "id3"])
def test_a_fair_table_raises_false_alarms_no_more_often_than_stated(write, algorithm):
    alarms = []
    for seed in range(200):
        examples = read_examples(write(fair_hiring(seed)))
        alarms.append(
            audit(
                learn(examples, algorithm), examples, examples.attributes[0], examples.columns[0]
            ).differs
        )
    assert sum(alarms) <= LEVEL * len(alarms) + 2 * (LEVEL * len(alarms)) ** 0.5  # Two deviations.


def test_too_few_rows_are_said_to_be_too_few(audited):
    assert "too few rows to tell" in audited(hiring_with_gender(14))["verdict"]


def test_one_stray_row_does_not_spoil_the_verdict_on_large_groups(audited):
    result = audited("gender,x,y\n" + "F,p,a\nF,q,b\nM,p,a\nM,q,b\n" * 20 + ",p,a\n")
    assert result["verdict"].endswith("chance. There are too few rows to tell for (not given).")
    assert result["ratios"] == {"a": 1, "b": 1}


def test_flips_are_found_at_a_threshold_inside_a_band(audited):
    rows = "".join(f"{age},{'no' if age > 97 else 'yes'}\n" for age in range(101))
    assert audited("age,y\n" + rows, protected="age")["flips"] == 101


def test_a_rows_weight_counts_as_so_many_people(ok, refused, write):
    write("sex,x,n,half,y\n" + "F,p,1,.5,a\nF,q,20,.5,b\nM,p,20,.5,a\nM,q,1,.5,b\n" * 2)
    ok("learn", "t.csv", "--ignore", "n", "--save", "m.json")
    command = ("audit", "m.json", "t.csv", "--protected", "sex", "--json", "--weight")
    assert json.loads(ok(*command, "n"))["ratios"] == pytest.approx({"a": 0.05, "b": 0.05})
    assert "whole numbers" in refused(*command, "half")


def test_a_number_is_banded_and_names_stay_text(audited):
    text = "<i>age,y\n" + "".join(
        f"{age},{'<b>old' if age > 60 else 'young'}\n" for age in range(1, 81)
    )
    result = audited(text + ",young\n", protected="<i>age")
    assert [group["group"] for group in result["groups"]] == [
        "1 to 20",
        "21 to 40",
        "41 to 60",
        "61 to 80",
        "(not given)",
    ]
    assert not any(tag in Path("a.html").read_text() for tag in ("<b>", "<i>"))


def test_a_table_without_labels_is_audited_all_the_same(ok, write, sample):
    ok("learn", sample("hiring-biased"), "--save", "m.json")
    write("".join(line.rpartition(",")[0] + "\n" for line in hiring_with_gender().splitlines()))
    text = ok("audit", "m.json", "t.csv", "--protected", "gender")
    assert ("treats the groups differently" in text, "labels" in text) == (True, False)


def test_a_number_is_audited_by_its_means(audited):
    def pay(extra):
        rows = (
            f"{sex},{n % 2},{100.5 + 20 * (n % 2) + extra * (sex == 'M')}"
            for sex in "FM"
            for n in range(60)
        )
        return "\n".join(["gender,senior,pay", *rows])

    result = audited(pay(9))
    assert [(x["mean"], x["label_mean"]) for x in result["groups"]] == [
        (110.5, 110.5),
        (119.5, 119.5),
    ]
    assert (result["differs"], result["flips"]) == (True, 120)
    assert "pay = 119.5 for the rows with gender = M, and 110.5" in result["verdict"]
    assert not audited(pay(0))["differs"]


def test_a_scorecards_lines_are_compared_by_their_points(ok, read):
    examples = read("age,job,y\n" + "20,a,no\n20,b,no\n60,a,yes\n60,a,yes\n" * 20)
    age, job = examples.attributes
    straight = StraightEffect(attribute=age, value=20.0, low=20.0, high=60.0, step=10.0)
    lines = (
        Line(points=5, effect=straight, counts=(0, 40), importance=10),
        Line(points=4, conditions=(Equals(job, "a"),), counts=(20, 40), importance=2),
    )
    parts = {"attributes": examples.attributes, "target": examples.target, "counts": (40, 40)}
    save(Scorecard(start=-10, lines=lines, positive=1, doubling=10, **parts), "m.json")
    command = ("audit", "m.json", "t.csv", "--protected", "age")
    result = json.loads(ok(*command, "--json"))
    apart = [abs(each["group_points"] - each["others_points"]) for each in result["rules"]]
    assert (apart, result["flips"]) == ([20, 2], 80)
    assert "FOR EACH 10 of age above 20" in ok(*command)


def test_the_test_of_means_agrees_with_shuffling():
    numbers, dice = [n % 17 for n in range(120)], random.Random(1)
    mean = statistics.fmean(numbers)
    shuffled = [abs(statistics.fmean(dice.sample(numbers, 40)) - mean) > 1 for _ in range(4000)]
    expected = pytest.approx(statistics.fmean(shuffled), abs=0.015)
    assert permutation_p(1, 40, statistics.pvariance(numbers), 120) == expected


def test_the_statistics_equal_scipys():
    for table in ([[8, 2], [1, 5]], [[300, 700], [340, 660]], [[0, 9], [4, 4]]):
        (hits, misses), (others, _) = table
        one_sided = min(stats.fisher_exact(table, side).pvalue for side in ("less", "greater"))
        assert fisher_p(hits, hits + misses, hits + others, sum(map(sum, table))) == pytest.approx(
            2 * one_sided
        )
    assert wilson_interval(3, 20) == pytest.approx(
        stats.binomtest(3, 20).proportion_ci(method="wilson")
    )
    table = [[30, 10, 20], [15, 25, 20], [20, 20, 21]]
    assert association(table)[1] == pytest.approx(stats.chi2_contingency(table).pvalue, rel=0.05)
