import csv
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up import staircase, table

from leafrule import Example, ExampleSet, learn, picture, read_examples, render, rules_frame
from leafrule.sklearn import TreeRegressor

HOSTILE = ["<script>x</script>", "a&amp;b", "q\"uote'", "\\N\\G\\", "]]>", "{a|b}", "%s"]


def texts(svg):
    return [each.text.strip() for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def hostile_tree():
    rows = [Example({"<i>\\N": word}, "&\\G", word) for word in HOSTILE]
    return learn(ExampleSet.from_examples(rows), "id3")


def test_a_picture_has_tests_values_and_leaves(sample):
    tree = learn(read_examples(sample("iris")))
    shown = texts(picture(tree)._repr_svg_())
    assert {"petalwidth", "<= 0.6", "Iris-setosa", "rule 2, 48 rows", "98% Iris-versicolor"} <= set(
        shown
    )
    assert render(tree, "png").startswith(b"\x89PNG")


def test_names_stay_text_in_a_picture():
    shown = texts(render(hostile_tree(), "svg"))
    assert all(shown.count(word) == 2 for word in HOSTILE)
    assert "<i>\\N" in shown


@pytest.mark.parametrize("word", ["", " ", "two\nlines", "\0\x1b", "x" * 30_000, "\uffff"])
def test_awkward_values_still_draw(word):
    rows = [Example({word: word}, "y", word), Example({word: "b"}, "y", "b")]
    assert "b" in texts(render(learn(ExampleSet.from_examples(rows), "id3"), "svg"))


def test_a_big_tree_is_cut_and_says_what_is_hidden():
    shown = texts(render(learn(staircase(10), "id3"), "svg", depth=3))
    assert "8 rules hidden" in shown
    assert any(text.startswith("Cut at depth 3") for text in shown)
    wide = ExampleSet.from_examples([Example({"a": f"v{n}"}, "y", "pq"[n % 2]) for n in range(100)])
    assert "76 smaller branches hidden" in texts(render(learn(wide, "id3"), "svg"))


def shown_by(ok, *arguments):
    return texts(ok(*arguments, "--format", "svg"))


def test_a_picture_can_show_the_working_and_marks_what_needs_more_tests(ok, refused, sample):
    command = ("learn", sample("restaurant"), "--algorithm", "id3", "--max-depth", 1)
    details = ("--details", "counts", "entropy", "gain", "--examples", "restaurant.csv")
    shown = shown_by(ok, *command, *details)
    assert {"Yes 6, No 6", "entropy 1.0000", "gain 0.5409", "entropy 0.9183"} <= set(shown)
    assert {"examples 7, 11", "examples 2, 4, 5, 9, 10, 12"} <= set(shown)
    assert shown.count("still mixed at the depth limit") == 1
    assert "has no variance" in refused(*command, "--format", "svg", "--details", "variance")
    compact = ("learn", "restaurant.csv", "--algorithm", "compact")
    assert "applies to a tree's picture" in refused(*compact, "--details", "gain")
    assert "at most 100" in refused("learn", sample("iris"), "--format=svg", "--examples=iris.csv")


def test_carts_conditions_rates_and_footnotes_reach_every_reader(ok, write):
    rows = [f"v{n % 20},{'bad' if n % 20 < 10 and n % 3 == 0 else 'good'}" for n in range(1200)]
    ok("learn", write("\n".join(["code,y", *rows])), "--algorithm", "cart", "--save", "m.json")
    picture_text = " ".join(shown_by(ok, "show", "m.json"))
    assert "and 4 more}" in picture_text
    assert "bad 33.3%, lift 2.00" in picture_text
    table = list(csv.DictReader(ok("show", "m.json", "--format", "csv").splitlines()))
    assert [each["conditions"].count("v") for each in table] == [10, 10]
    assert sorted(each["rare_lift"] for each in table) == ["0.0000", "2.0000"]
    assert "Rate of bad" in ok("show", "m.json", "--format", "html")
    for name in ("rules", "leaves", "tree", "outline", "csv", "dot", "html"):
        assert "counts as the typical one" in ok("show", "m.json", "--format", name), name


def test_a_number_has_its_mean_and_spread_everywhere():
    fitted = TreeRegressor().fit([[0], [1]] * 20, [1, 11, 3, 13] * 10)
    assert {"12", "spread 1", "mean 7", "rule 2, 20 rows"} <= set(texts(picture(fitted).svg))
    assert rules_frame(fitted)[["mean", "spread", "rows"]].values.tolist() == [
        [2, 1, 20],
        [12, 1, 20],
    ]
    assert render(fitted, "csv").splitlines()[2].split(",")[2:5] == ["12", "1", "20"]
    assert "MeanSpreadRows" in Page(fitted.model_._repr_html_()).text


def test_class_weights_leave_the_rows_real(ok, write):
    write("x,y\n" + "p,bad\n" * 20 + "p,good\n" * 80 + "q,good\n" * 900)
    command = ("learn", "t.csv", "--class-weight", "balanced")
    assert {"rule 1, 100 rows", "20% bad", "1,000 rows"} <= set(shown_by(ok, *command))
    assert "bad10020.0%" in Page(ok(*command, "--format", "html")).text


def test_a_name_is_not_broken_inside_a_word():
    name = "days_since_the_last-payment_was_received"
    rows = [Example({name: word}, "y", word) for word in "ab"]
    assert name in texts(render(learn(ExampleSet.from_examples(rows), "id3"), "svg"))


@pytest.mark.parametrize(("word", "lacks_font"), [("a", False), ("\U00018cd5", True)])
def test_a_png_says_what_has_no_font_and_nothing_else(word, lacks_font, caplog, capfd):
    rows = [Example({"x": each}, "y", each) for each in (word, "b")]
    render(learn(ExampleSet.from_examples(rows), "id3"), "png")
    assert ("no font here has" in caplog.text, capfd.readouterr().err) == (lacks_font, "")


def test_a_small_trees_page_opens_in_full(ok, sample):
    page = ok("learn", sample("restaurant"), "--algorithm", "id3", "--format", "html")
    assert (page.count("<details open>"), page.count("<details>")) == (4, 0)


def test_a_solution_is_one_page_with_the_table_the_sums_and_the_tree(ok, refused, write):
    ok("gain", write("<i>,y\n<b>,n\nq,m\n"), "--steps", "--output", "s.html")
    page = Page(Path("s.html").read_text())
    assert all(text in page.text for text in ("Winner: <i>", "examples 1, 2", "gain 1.0000"))
    assert ("svg" in page.tags, {"i", "b"} & set(page.tags)) == (True, set())
    assert "must end in .html" in refused("gain", "t.csv", "--output", "t.csv")


def test_a_notebook_shows_a_large_models_widest_rules_and_says_so():
    page = Page(learn(staircase(100), "id3")._repr_html_())
    assert (page.tags.count("tr"), "Only the 60 with most rows" in page.text) == (61, True)


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, _):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_names_stay_text_in_a_page():
    page = Page(render(hostile_tree(), "html"))
    assert not {"script", "i"} & set(page.tags)
    assert all(word in page.text for word in HOSTILE)


@pytest.mark.parametrize("algorithm", ["c45", "compact"])
def test_a_page_has_every_rule_and_fetches_nothing(algorithm):
    model = learn(table(7, rows=120), algorithm)
    markup = render(model, "html")
    assert Page(markup).tags.count("tr") == len(model.rules()) + 1
    assert markup.count("<details") == markup.count("</details>")
    assert not re.search(r"src=|url\(|https?:|<link", markup)
