"""How a model is written."""

from argparse import ArgumentParser, Namespace
from typing import Any

from attrs import fields

from leafrule.cli.options import given
from leafrule.cli.options.paths import protect
from leafrule.models.base import Model
from leafrule.writing import DETAILS, DIALECT_NAMES, FORMATS, Style, check_format, format_for


def add_writing(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("writing").add_argument
    add("--format", choices=FORMATS, metavar="F", help=", ".join(FORMATS) + " (default: rules)")
    add("--output", metavar="PATH", help="write to a file, whose suffix gives the format")
    add(
        "--class",
        dest="only_class",
        metavar="LABEL",
        help="only the rules for this outcome; for sql and python, add its probability and the rule",
    )
    add("--top", type=int, metavar="N", help="only the N rules with most rows")
    add("--order", choices=("root-first", "leaf-first"), help="for the leaves format")
    add("--table", metavar="NAME", help="for sql: the table to score (default: examples)")
    dialects = f"for sql: {', '.join(DIALECT_NAMES)} (default: what SQLite and DuckDB both run)"
    add("--dialect", choices=DIALECT_NAMES, metavar="NAME", help=dialects)
    add("--depth", type=int, metavar="N", help="for pictures: the levels to draw")
    details = f"for pictures: what each node shows, of {', '.join(DETAILS)}"
    add("--details", nargs="+", choices=DETAILS, metavar="NAME", help=details)
    add("--examples", metavar="DATA", help="for pictures: list a small table's rows at each node")


def output_format(args: Namespace, kind: type[Model]) -> tuple[str, dict[str, Any]]:
    """The format and its options, checked."""
    name = args.format or (format_for(args.output) if args.output else "rules")
    options = given(args, (each.name for each in fields(Style)))
    if "max_depth" not in FORMATS[name].options:  # It is the learner's option too.
        options.pop("max_depth", None)
    if args.examples:
        protect([args.examples], [args.output])
    if args.order:
        options["leaf_first"] = args.order == "leaf-first"
    check_format(name, kind, options)
    return name, options
