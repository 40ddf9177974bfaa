import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from made_up import staircase, table

from leafrule import Example, ExampleSet, learn, picture, read_examples, render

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
