"""What is learned, and how."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import Any

from example_class import LeafruleError
from leafrule.cli.options import given
from leafrule.learners import ALGORITHMS, check_options
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.splitters import SPLITTERS

_LEARNER_OPTIONS = (
    "algorithm split seed min_leaf max_depth max_leaves confidence unpruned class_weight cost "
    "max_rules n_jobs"
)


def add_learning(parser: ArgumentParser, for_classes: str | None = "c45") -> None:
    """`for_classes` is the default algorithm, which for a number is cart. None has no --algorithm."""
    add = parser.add_argument_group("learning").add_argument
    if for_classes:
        parser.set_defaults(for_classes=for_classes)
        add("--algorithm", choices=ALGORITHMS, help=f"default: {for_classes}, or cart for a number")
        add(
            "--split",
            choices=SPLITTERS,
            help="default: gain-ratio for c45, gain for id3, gini for cart",
        )
    add(
        "--seed", type=int, default=1, metavar="N", help="for random choices and folds (default: 1)"
    )
    add(
        "--min-leaf", type=float, metavar="N", help="rows that two branches need (c45's default: 2)"
    )
    add("--max-depth", type=int, metavar="N", help="the most tests on a path")
    add("--max-leaves", type=int, metavar="N", help="keep the best subtree of at most N leaves")
    add("--confidence", type=float, metavar="C", help="less prunes harder (default: 0.25)")
    add("--unpruned", action="store_true", default=None, help="do not prune")
    add("--weight", metavar="NAME", help="the column of row weights")
    add("--class-weight", choices=["balanced"], help="give each class the same total weight")
    add(
        "--cost",
        action="append",
        metavar="CLASS=N",
        help="a wrong row of that class costs N, not 1",
    )
    add("--max-rules", type=int, metavar="N", help="the most rules of a list or a scorecard")
    add("--jobs", type=int, dest="n_jobs", metavar="N", help="threads; the result is the same")


def learner_options(args: Namespace) -> dict[str, Any]:
    options = given(args, _LEARNER_OPTIONS.split())
    if "cost" in options:
        options["cost"] = dict(map(_cost, options["cost"]))
    if algorithm := options.get("algorithm"):
        check_options(algorithm, {name: x for name, x in options.items() if name != "algorithm"})
    return options


def _cost(text: str) -> tuple[str, float]:
    label, _, amount = text.rpartition("=")
    with suppress(ValueError):
        if label:
            return label, float(amount)
    raise LeafruleError(f"--cost takes CLASS=N, such as bad=5, not {text!r}")


def algorithm_of(args: Namespace, examples: ExampleSet) -> str:
    """The one that was named, or the verb's default for this target."""
    return str(args.algorithm or (args.for_classes if examples.target.is_nominal else "cart"))
