"""How a table is read."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from attrs import fields

from leafrule.cli.options import given
from leafrule.reading.options import ReadOptions


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading a table ('-' is standard input)").add_argument
    several: dict[str, Any] = {"action": "append", "metavar": "NAME"}
    add(
        "--target",
        metavar="NAME",
        help="the column to predict, by name or position from 1 (default: the last)",
    )
    add("--ignore", **several, help="leave a column out; repeat it, or list names between commas")
    add("--nominal", **several, help="read a column as categories")
    add("--numeric", **several, help="read a column as numbers")
    add("--ordered", action="append", metavar="NAME=A,B,C", help="categories, from low to high")
    add("--missing", action="append", metavar="TEXT", help="another mark for a missing value")
    add("--encoding", metavar="NAME", help="the text's encoding (default: utf-8)")
    add("--skip", type=int, metavar="N", help="pass over the first N lines")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds the names")
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first visible one)")
    add(
        "--decimal", choices=(".", ","), metavar="MARK", help="'.' or ',', where 1,234 is ambiguous"
    )
    add("--dates", choices=("dmy", "mdy"), help="the order, where 01/02/2024 is ambiguous")
    add("--allow-blank", action="store_true", help="go on if a tested column is blank throughout")


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions(**given(args, (each.name for each in fields(ReadOptions))))
