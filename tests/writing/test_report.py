import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from leafrule.learners import ALGORITHMS
from leafrule.wording import percent


@pytest.fixture
def report(ok):
    """The figures and the page's text. Every chart must be sound XML, with finite places."""

    def report(*arguments):
        figures = json.loads(ok("evaluate", *arguments, "--json", "--output", "r.html"))
        page = Path("r.html").read_text(encoding="utf-8")
        for chart in re.findall(r"<svg.*?</svg>", page):
            places = (x for each in ElementTree.fromstring(chart) for x in each.attrib.values())
            assert not re.search(r"\b(nan|inf)\b", " ".join(places))
        assert not re.search(r"<script|<img|<link|https?:", page)
        return figures, " ".join(
            re.sub(r"<style>.*</style>|<.*?>", " ", page, flags=re.DOTALL).split()
        )

    return report


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_rule_shows_its_rate_on_the_rows_that_were_held_out(report, sample, algorithm):
    options = ("--algorithm", algorithm, "--holdout", 0.25, "--by-rule", "--cost", "bad=9")
    figures, text = report(sample("loans"), *options)
    assert (figures["rows"], figures["class"]) == (1000, "bad")
    largest = max(figures["rules"], key=lambda rule: rule["rows"])
    rate = largest["counts"][figures["classes"].index("bad")] / largest["rows"]
    assert f"{percent(rate)} of {largest['rows']:,.0f}" in text
    assert f"AUC {figures['auc']:.3f}" in text
    assert f"{figures['cost']:,.0f} at 10.0%" in text
    assert all(f"{name} held-out rows" in text for name in ("Gains", "ROC", "Calibration", "Cost"))


def test_a_scorecards_lines_count_every_held_out_row_that_they_fit(report, sample):
    options = ("--algorithm", "scorecard", "--holdout", 0.25, "--by-rule")
    figures, text = report(sample("loans"), *options)
    assert sum(rule["rows"] for rule in figures["rules"]) > figures["rows"]
    assert {rule["accuracy"] for rule in figures["rules"]} == {None}
    assert "Start at" in text


def test_under_cross_validation_a_rule_that_only_memorises_is_found_out(report, write):
    rows = (f"{row},{'ab'[row * 7919 % 101 % 2]}\n" for row in range(90))
    _, text = report(write("x,y\n" + "".join(rows)), "--algorithm", "id3", "--numeric", "x")
    assert "checked here on the other 30 rows, which it never saw" in text
    pairs = re.findall(r"([\d.]+)% of \d+ ([\d.]+)% of \d+", text)
    assert {training for training, _ in pairs} == {"0.0", "100.0"}
    assert any(training != held_out for training, held_out in pairs)


def test_many_classes_get_a_matrix_and_a_number_a_scatter(report, sample):
    assert "Actual \\ predicted" in report(sample("iris"))[1]
    figures, text = report(sample("homes"), "--target", "price", "--folds", 3)
    assert f"explains {figures['r_squared']:.0%} of the variation" in text
    assert "Predicted against actual held-out rows" in text


def test_training_rows_are_never_called_held_out(report, ok, sample):
    ok("learn", sample("homes"), "--target", "price", "--save", "m.json")
    for first in ("homes.csv", "m.json"):
        _, text = report(first, "--test", "homes.csv", "--target", "price")
        assert "held-out" not in text.lower()


@pytest.mark.parametrize(
    "rows",
    [
        "p,x\np,x\n",
        "p,x\nq,y\n",
        "p,1.5\nq,1.5\nq,1.5\n",
        "p,1e-9\nq,2.5e-9\nq,?\nq,0\n",
        "p,x\np,y\nq,?\n" * 4,
    ],
)
def test_tiny_and_flat_tables_make_a_page(report, write, rows):
    assert "How this was measured" in report(write("a,y\n" + rows))[1]


def test_a_tables_text_stays_text(report, write):
    _, text = report(write("<img>,<script>\n" + "<link>,<img a>\nq,<img b>\n" * 9))
    assert "&lt;img&gt; = &lt;link&gt;" in text
