import json

import pytest

from leafrule import learn
from leafrule.samples import sample_files


def test_a_seed_draws_another_table_under_its_own_name(ok, refused, folder):
    for seed in (7, 7, 8):
        ok("sample", "homes", "--seed", seed)
    assert (folder / "homes-7.csv").read_text() != (folder / "homes-8.csv").read_text()
    assert "iris is a fixed table" in refused("sample", "iris", "--seed", 2)


def test_drawn_visits_teach_the_rule_behind_the_twelve_examples(ok, write, sample):
    tables = [
        text.splitlines()
        for seed in range(10)
        for text in sample_files("restaurant-drawn", seed).values()
    ]
    drawn = write("\n".join([tables[0][0], *(row for table in tables for row in table[1:])]))
    tested = ok("evaluate", drawn, "--algorithm", "id3", "--test", sample("restaurant"))
    assert "100.00%" in tested


@pytest.mark.parametrize("seed", range(5))
def test_an_exercise_has_no_ties_and_no_empty_branch(ok, read, seed):
    model = learn(read(*sample_files("exercise", seed).values()), "id3")
    assert all(rule.rows for rule in model.rules())
    best, second, *_ = json.loads(ok("gain", "t.csv", "--json"))["attributes"]
    assert best["gain"] - second["gain"] >= 0.03


def test_loans_are_rarely_bad_and_only_cart_finds_their_segments(read):
    (text,) = sample_files("loans").values()
    assert text.count(",bad\n") / text.count("\n") == pytest.approx(0.05, abs=0.015)
    assert len(learn(read(text)).rules()) == 1
    assert len(learn(read(text), "cart").rules()) > 3
