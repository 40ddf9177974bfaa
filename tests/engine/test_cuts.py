import math
import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, events_of, quickly

from leafrule import DecisionTree, Example, ExampleSet, render
from leafrule_engine.criteria import Entropy
from leafrule_engine.events import Scored


def obvious_cut(rows, classes):
    """C4.5's best cut and its gain, trying every one."""
    total = sum(row.weight for row in rows)
    known = sorted((row for row in rows if row["x"] is not None), key=lambda row: row["x"])
    weight = sum(row.weight for row in known)
    side = max(2, min(0.1 * weight / len(classes), 25))
    best, cut, cuts = 0, None, 0
    for place, (a, b) in enumerate(pairwise(row["x"] for row in known), 1):
        counts = [
            [sum(row.weight for row in part if row.label == label) for label in classes]
            for part in (known[:place], known[place:])
        ]
        if a + 1e-5 * min(1, max(abs(a), abs(b))) < b and min(map(sum, counts)) > side - 1e-6:
            cuts += 1
            if (gain := Entropy().gain(counts) * weight / total) > best + 1e-6:
                best, cut = gain, a
    best -= math.log2(cuts or 1) / total
    return (cut, best) if best > 1e-6 and len(known) >= 2 * side else None


@quickly(80)
@given(
    SEEDS,
    st.sampled_from([1e-5, 3e-6, 1.0]),
    st.sampled_from([0, 1, -7]),
    st.sampled_from([9, 400]),
    st.sampled_from([0, 0.6]),
    st.sampled_from([2, 3]),
)
def test_the_scan_finds_the_cut_that_trying_all_finds(seed, step, origin, levels, lowest, classes):
    dice, rows = random.Random(seed), []
    for _ in range(dice.randint(20, 420)):
        level = dice.randrange(levels) * (dice.random() >= lowest)
        label = "abc"[int(level / levels * 2 + dice.random() * 1.9) % classes]
        value = None if dice.random() < 0.1 else origin + level * step
        rows.append(Example({"x": value}, "y", label, dice.choice([1, 1, 0.3, 2.5])))
    examples = ExampleSet.from_examples(rows)
    scored = events_of(examples, Scored, "c45", max_depth=1)
    found = [(each.test.threshold, each.gain) for event in scored for each in event.scores]
    expected = obvious_cut(list(examples), examples.target.values)
    assert found == [pytest.approx(expected, abs=1e-10)] * bool(expected)


def test_tiny_values_are_cut_and_printed_in_full(read):
    examples = read("leak,y\n0.0000011,a\n0.0000013,a\n0.0000032,b\n0.0000035,b\n")
    assert "leak <= 0.0000013: a (2.0)" in render(
        DecisionTree.learn(examples, algorithm="c45"), "tree"
    )


@pytest.mark.parametrize(
    "pair", [(-math.inf, math.inf), (1.0, math.nextafter(1, 2)), (-1.7e308, -1.6e308)]
)
def test_extreme_neighbours_are_told_apart(pair):
    rows = [Example({"x": value}, "y", label) for value, label in zip(pair, "ab", strict=True)]
    examples = ExampleSet.from_examples(rows)
    assert DecisionTree.learn(examples).predict(examples).labels() == ["a", "b"]
