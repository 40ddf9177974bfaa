"""What is learned, and how."""

from argparse import ArgumentParser, Namespace
from typing import Any

from example_class import LeafruleError
from leafrule.cli.options import given
from leafrule.learners import ALGORITHMS
from leafrule_engine.settings import SPLITTERS

_LEARNER_OPTIONS = (
    "algorithm split seed min_leaf max_depth confidence unpruned class_weight max_rules n_jobs"
)


def add_learning(parser: ArgumentParser, algorithm: str | None = "c45") -> None:
    """With no default algorithm, there is no --algorithm."""
    add = parser.add_argument_group("learning").add_argument
    if algorithm:
        add("--algorithm", choices=ALGORITHMS, default=algorithm, help="default: %(default)s")
        add("--split", choices=SPLITTERS, help="default: gain-ratio for c45, gain for id3")
    add(
        "--seed", type=int, default=1, metavar="N", help="for random choices and folds (default: 1)"
    )
    add(
        "--min-leaf", type=float, metavar="N", help="rows that two branches need (c45's default: 2)"
    )
    add("--max-depth", type=int, metavar="N", help="the most tests on a path")
    add("--confidence", type=float, metavar="C", help="less prunes harder (default: 0.25)")
    add("--unpruned", action="store_true", default=None, help="c45 without pruning")
    add("--weight", metavar="NAME", help="the column of row weights")
    add("--class-weight", choices=["balanced"], help="give each class the same total weight")
    add("--max-rules", type=int, metavar="N", help="for compact: the most rules, with the default")
    add("--jobs", type=int, dest="n_jobs", metavar="N", help="threads; the result is the same")


def learner_options(args: Namespace) -> dict[str, Any]:
    options = given(args, _LEARNER_OPTIONS.split())
    if "max_rules" in options and options.get("algorithm", "compact") != "compact":
        raise LeafruleError("--max-rules applies only to --algorithm compact")
    return options
