"""The working as one page to hand out: the table, the sums and the tree."""

from collections.abc import Iterable

from leafrule.models.tree.model import DecisionTree
from leafrule.teaching.sums import name_of
from leafrule.writing import DETAILS, document, markup, render
from leafrule.writing.document import Block, Heading, Table
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.text import as_text
from leafrule_engine.growth import Algorithm
from leafrule_engine.runtime.buffers import is_installed

_MOST_LISTED = 50  # A larger table is not worked by hand.
_STYLE = """
body { max-width: 56rem; }
h2 { border-top: 1px solid #bbb; padding-top: 1rem; break-after: avoid; }
table { display: block; overflow-x: auto; break-inside: avoid; }
svg { max-width: 100%; height: auto; }
"""


def solution_page(
    title: str,
    examples: ExampleSet,
    working: Iterable[Block],
    tree: DecisionTree | None,
    algorithm: Algorithm,
) -> str:
    """With the `plot` extra, a whole tree is drawn too."""
    is_small = len(examples) <= _MOST_LISTED
    body = document.html([*(_listing(examples) if is_small else ()), *working])
    if tree and is_installed("pygraphviz"):
        measure = name_of(algorithm.splitter.criterion).lower()
        details = ["counts"] * examples.target.is_nominal
        # A picture's figures are of real rows, so with class weights they would not be the sums'.
        details += [measure, "gain"] * (measure in DETAILS and not algorithm.class_weight)
        listed, limit = examples if is_small else None, algorithm.limits.max_depth
        svg = str(render(tree, "svg", details=details, examples=listed, max_depth=limit))
        body += document.html([Heading("The tree")]) + svg[svg.index("<svg") :]
    return markup.page(title, _STYLE, body)


def _listing(examples: ExampleSet) -> list[Block]:
    header = ("", *(each.name for each in examples.attributes), examples.target.name)
    rows = [
        (
            str(number),
            *("?" if x is None else as_text(x) for x in (*row.values.values(), row.label)),
        )
        for number, row in enumerate(examples, 1)
    ]
    return [Heading("The examples"), Table([header, *rows], ">".ljust(len(header), "<"))]
