"""The options that several verbs share, and what they turn into."""

import os
import stat
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrs import fields

from example_class import LeafruleError
from leafrule.model import ALGORITHMS
from leafrule.reading.options import ReadOptions
from leafrule.writers import FORMATS, Style, check_format, format_for
from leafrule_engine.settings import SPLITTERS

_LEARNER_OPTIONS = (
    "algorithm split seed min_leaf max_depth confidence unpruned class_weight max_rules n_jobs"
)
TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".arff",
    ".data",
    ".test",
    ".names",
    ".xls",
    ".xlsx",
    ".parquet",
    ".gz",
)


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading a table ('-' is standard input)").add_argument
    several: dict[str, Any] = {"action": "append", "metavar": "NAME"}
    add("--target", metavar="NAME", help="the class column (default: the last)")
    add("--ignore", **several, help="leave a column out; repeat it, or list names between commas")
    add("--nominal", **several, help="read a column as categories")
    add("--numeric", **several, help="read a column as numbers")
    add("--missing", action="append", metavar="TEXT", help="another mark for a missing value")
    add("--encoding", metavar="NAME", help="the text's encoding (default: utf-8)")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds the names")
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first)")
    add(
        "--decimal", choices=(".", ","), metavar="MARK", help="'.' or ',', where 1,234 is ambiguous"
    )
    add("--dates", choices=("dmy", "mdy"), help="the order, where 01/02/2024 is ambiguous")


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


def add_writing(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("writing").add_argument
    add("--format", choices=FORMATS, metavar="F", help=", ".join(FORMATS) + " (default: rules)")
    add("--output", metavar="PATH", help="write to a file, whose suffix gives the format")
    add("--class", dest="only_class", metavar="LABEL", help="only the rules for this outcome")
    add("--top", type=int, metavar="N", help="only the N rules with most rows")
    add("--order", choices=("root-first", "leaf-first"), help="for the leaves format")
    add("--table", metavar="NAME", help="for sql: the table to score (default: examples)")
    add("--depth", type=int, metavar="N", help="for pictures: the levels to draw")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def _given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions(**_given(args, (each.name for each in fields(ReadOptions))))


def learner_options(args: Namespace) -> dict[str, Any]:
    options = _given(args, _LEARNER_OPTIONS.split())
    if "max_rules" in options and options.get("algorithm", "compact") != "compact":
        raise LeafruleError("--max-rules applies only to --algorithm compact")
    return options


def output_format(args: Namespace, is_tree: bool) -> tuple[str, dict[str, Any]]:
    """The format and its options, checked."""
    name = args.format or (format_for(args.output) if args.output else "rules")
    options = _given(args, (each.name for each in fields(Style)))
    if args.order:
        options["leaf_first"] = args.order == "leaf-first"
    check_format(name, is_tree, options)
    return name, options


def protect(
    inputs: Iterable[str | None], outputs: Iterable[str | None], model: str | None = None
) -> None:
    """Before any work, refuse an output that would destroy something. `model` is one more output."""
    from leafrule.reading.formats.c45 import sibling

    read = [name for name in inputs if name]
    read += [
        str(names) for name in read if Path(name).name and (names := sibling(Path(name), ".names"))
    ]
    written = [name for name in (*outputs, model) if name and name != "-"]
    if len(set(map(os.path.realpath, written))) < len(written):
        raise LeafruleError(f"{written[0]} is named for two outputs")
    for output in written:
        if not os.path.isdir(os.path.dirname(output) or "."):
            raise LeafruleError(f"cannot write {output}: there is no such folder")
        if _identity(output) in {_identity(name) for name in read} - {None}:
            raise LeafruleError(f"{output} is an input, and will not be overwritten")
    if model and model.lower().endswith(TABLE_SUFFIXES) and os.path.isfile(model):
        raise LeafruleError(f"{model} is a table, and will not be overwritten by a model")


def _identity(name: str) -> tuple[int, int] | None:
    """What tells a file from all others, whatever links lead to it."""
    try:
        found = os.stat(0 if name == "-" else name)
    except OSError:
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None
