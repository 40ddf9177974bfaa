"""`leafrule VERB ...`. Only the verb that is asked for is imported, to keep the start quick."""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module

from leafrule import __version__
from leafrule.cli import console
from leafrule_engine import IS_COMPILED

VERBS = {
    "learn": "learn from a table, and print the rules",
    "show": "print a saved model",
    "predict": "add a prediction to each row",
    "evaluate": "measure a model, by cross-validation or on a test table",
    "entropy": "work out an entropy",
    "gain": "show the sums behind a node's test, or the whole tree's",
    "explore": "watch a tree grow in a browser, and grow it yourself",
    "compare": "cross-validate several learners on the same folds",
    "curve": "show overfitting, bias and variance",
    "audit": "test whether a model treats groups differently",
    "sample": "list the samples, or write one into this folder",
}
_EXAMPLES = """examples:
  leafrule sample iris                          write iris.csv into this folder
  leafrule learn iris.csv --save iris.json      print the rules, and keep the tree
  leafrule predict iris.json iris.csv           add a prediction to each row
  leafrule evaluate iris.csv                    10-fold cross-validation
  leafrule learn --help                         a verb's options and examples
"""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in VERBS:
        parser = _top_parser()
        parser.parse_args(arguments)
        parser.print_help(sys.stderr)
        return 2
    name, *rest = arguments
    verb, purpose = import_module(f"leafrule.cli.verbs.{name}"), VERBS[name]
    parser = ArgumentParser(
        f"leafrule {name}",
        description=purpose[0].upper() + purpose[1:] + ".",
        epilog="examples:\n" + "".join(f"  leafrule {name} {each}\n" for each in verb.EXAMPLES),
        formatter_class=RawDescriptionHelpFormatter,
    )
    verb.add_arguments(parser)
    args = parser.parse_args(rest)
    return console.run("leafrule", lambda: verb.run(args))


def _top_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "leafrule",
        description="Turn a table into a decision tree and IF-THEN rules.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    form = "compiled" if IS_COMPILED else "plain"
    parser.add_argument(
        "--version", action="version", version=f"leafrule {__version__} ({form} engine)"
    )
    verbs = parser.add_subparsers(metavar="VERB")
    for name, purpose in VERBS.items():
        verbs.add_parser(name, help=purpose)
    return parser
