"""The options that several verbs share, and what they turn into."""

import os
import stat
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrs import fields

from example_class import LeafruleError
from leafrule.learners import ALGORITHMS
from leafrule.reading.options import ReadOptions
from leafrule.writing import FORMATS, Style, check_format, format_for
from leafrule_engine.settings import SPLITTERS


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}
