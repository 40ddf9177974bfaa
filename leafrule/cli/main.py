"""`leafrule VERB ...`: the parser. Each verb's work is imported only when it is asked for."""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from importlib import import_module

from leafrule import __version__
from leafrule.cli import console
from leafrule.cli.arguments import add_json, add_learning, add_reading, add_writing
from leafrule.model import ALGORITHMS

Verb = Callable[..., ArgumentParser]  # Adds a verb: its name, module, purpose and examples.

_EXAMPLES = """examples:
  leafrule sample iris                          write iris.csv into this folder
  leafrule learn iris.csv --save iris.json      print the rules, and keep the tree
  leafrule predict iris.json iris.csv           add a prediction to each row
  leafrule evaluate iris.csv                    10-fold cross-validation
  leafrule learn --help                         a verb's options and examples
"""


def main(arguments: Sequence[str] | None = None) -> int:
    parser = build_parser()
    args = parser.parse_args(arguments)
    if args.verb is None:
        parser.print_help(sys.stderr)
        return 2
    return console.run(
        "leafrule", lambda: getattr(import_module(f"leafrule.cli.{args.module}"), args.verb)(args)
    )


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "leafrule",
        description="Turn a table into a decision tree and IF-THEN rules.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"leafrule {__version__}")
    verbs = parser.add_subparsers(dest="verb", metavar="VERB")

    def verb(name: str, module: str, purpose: str, *examples: str) -> ArgumentParser:
        added = verbs.add_parser(
            name,
            help=purpose,
            description=purpose[0].upper() + purpose[1:] + ".",
            epilog="examples:\n" + "".join(f"  leafrule {name} {each}\n" for each in examples),
            formatter_class=RawDescriptionHelpFormatter,
        )
        added.set_defaults(module=module)
        return added

    _add_model_verbs(verb)
    _add_classroom_verbs(verb)
    sample = verb("sample", "models", "list the samples, or write one into this folder", "", "iris")
    sample.add_argument("name", nargs="?", metavar="NAME")
    return parser


def _add_model_verbs(verb: Verb) -> None:
    learn = verb(
        "learn",
        "models",
        "learn from a table, and print the rules",
        "iris.csv --save iris.json",
        "iris.csv --format tree",
        "iris.csv --algorithm compact",
        "iris.csv --output iris.svg",
    )
    learn.add_argument("data", metavar="DATA")
    learn.add_argument("--save", metavar="MODEL", help="keep the model, as JSON")
    for add in (add_reading, add_learning, add_writing):
        add(learn)

    show = verb(
        "show", "models", "print a saved model", "iris.json --top 3", "iris.json --format sql"
    )
    show.add_argument("model", metavar="MODEL")
    add_writing(show)

    predict = verb(
        "predict", "models", "add a prediction to each row", "iris.json iris.csv --explain"
    )
    predict.add_argument("model", metavar="MODEL")
    predict.add_argument("data", metavar="DATA")
    predict.add_argument("--explain", action="store_true", help="tell each row's path in words")
    predict.add_argument("--output", metavar="PATH", help="write to a file")
    add_json(predict)
    add_reading(predict)

    evaluate = verb(
        "evaluate",
        "models",
        "measure accuracy, by cross-validation or on a test table",
        "iris.csv --folds 5",
        "soybean.train-0.data --test soybean.test-0.data --by-rule",
    )
    evaluate.add_argument("data", metavar="DATA", help="a table or, with --test, a saved model")
    how = evaluate.add_mutually_exclusive_group()
    how.add_argument("--test", metavar="DATA", help="test on this table")
    how.add_argument("--folds", type=int, metavar="K", help="default: 10")
    evaluate.add_argument("--by-rule", action="store_true", help="with --test: each rule's record")
    for add in (add_json, add_reading, add_learning):
        add(evaluate)


def _add_classroom_verbs(verb: Verb) -> None:
    entropy = verb("entropy", "working", "work out an entropy", "1/2 1/4 1/4", "5 5 --split gini")
    entropy.add_argument(
        "numbers", nargs="+", metavar="N", help="probabilities, fractions or counts"
    )
    entropy.add_argument(
        "--split", choices=("gain", "gini", "pairwise"), default="gain", help="whose impurity"
    )

    gain = verb(
        "gain",
        "working",
        "show the sums behind a node's test, or the whole tree's",
        "credit.csv",
        "restaurant.csv --where Patrons=Full",
        "iris.csv --steps --algorithm c45 --markdown",
        "--counts 63,6 7,24",
    )
    source = gain.add_mutually_exclusive_group(required=True)
    source.add_argument("data", nargs="?", metavar="DATA")
    source.add_argument("--counts", nargs="+", metavar="N,N", help="each branch's class counts")
    where = gain.add_mutually_exclusive_group()
    where.add_argument(
        "--where", nargs="+", action="extend", metavar="TEST", help="NAME=VALUE, NAME<=X or NAME>X"
    )
    where.add_argument("--steps", action="store_true", help="work through every node")
    add_reading(gain)
    add_learning(gain, "id3")
    for parser in (entropy, gain):
        parser.add_argument("--markdown", action="store_true", help="print Markdown")
        add_json(parser)

    compare = verb(
        "compare", "experiments", "cross-validate several learners on the same folds", "iris.csv"
    )
    curve = verb(
        "curve",
        "experiments",
        "show overfitting, bias and variance as the tree gets smaller",
        "iris.csv --algorithm id3 --output curve.png",
        "iris.csv --sweep max-depth --values 1 2 3 4",
    )
    curve.add_argument(
        "--sweep", choices=("min-leaf", "max-depth"), default="min-leaf", help="default: min-leaf"
    )
    curve.add_argument("--values", nargs="+", type=int, metavar="N", help="the settings to try")
    curve.add_argument(
        "--rounds", type=int, default=20, metavar="N", help="bootstrap samples (default: 20)"
    )
    curve.add_argument("--output", metavar="PATH", help="draw the curves: .png, .svg or .pdf")
    for parser, algorithm in ((compare, None), (curve, ALGORITHMS[0])):
        parser.add_argument("data", metavar="DATA")
        parser.add_argument("--folds", type=int, metavar="K", help="default: 10")
        add_json(parser)
        add_reading(parser)
        add_learning(parser, algorithm)

    audit = verb(
        "audit",
        "experiments",
        "test whether a model treats groups differently",
        "hiring.json hiring-biased.csv --protected gender --output audit.html",
    )
    audit.add_argument("model", metavar="MODEL")
    audit.add_argument("data", metavar="DATA")
    audit.add_argument("--protected", required=True, metavar="NAME", help="the column of groups")
    audit.add_argument(
        "--weight", metavar="NAME", help="the column of people that a row stands for"
    )
    audit.add_argument("--output", metavar="PATH", help="also write a web page")
    add_json(audit)
    add_reading(audit)
