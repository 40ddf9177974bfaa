"""Keeps an output from destroying an input."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from example_class import LeafruleError

TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".tab",
    ".dat",
    ".arff",
    ".data",
    ".test",
    ".names",
    ".xls",
    ".xlsx",
    ".parquet",
    ".gz",
)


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
