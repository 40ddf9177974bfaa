"""`leafrule entropy`: work out an impurity."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.teaching import sums
from leafrule.writing import document
from leafrule_engine.splitters import SPLITTERS

EXAMPLES = ("1/2 1/4 1/4", "5 5 --split gini")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "numbers", nargs="+", metavar="N", help="probabilities, fractions or counts"
    )
    parser.add_argument(
        "--split", choices=("gain", "gini", "pairwise"), default="gain", help="whose impurity"
    )
    add_layouts(parser)


def run(args: Namespace) -> None:
    criterion = SPLITTERS[args.split](0).criterion
    written, shares = sums.distribution(args.numbers)
    fields = {
        "criterion": sums.name_of(criterion),
        "probabilities": shares,
        "terms": sums.impurity_terms(criterion, shares),
        "impurity": criterion.impurity(shares),
    }
    put_working(args, sums.impurity_blocks(criterion, written, shares), fields)


def put_working(args: Namespace, blocks: Iterable[document.Block], fields: object) -> None:
    if args.json:
        console.put_json(fields)
    else:
        console.put([(document.markdown if args.markdown else document.plain)(blocks)])


def add_layouts(parser: ArgumentParser) -> None:
    parser.add_argument("--markdown", action="store_true", help="print Markdown")
    add_json(parser)
