"""Writes a model in any of the formats. Each writer returns its result; none prints."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath
from typing import Any

from attrs import frozen

from example_class import LeafruleError
from leafrule.models.base import Model, model_in
from leafrule_engine.options import is_count, require

DIALECT_NAMES = ("sqlite", "duckdb", "postgres", "mysql", "spark")
DETAILS = ("counts", "entropy", "gini", "variance", "gain")
_OF_PICTURES = ("depth", "details", "examples", "max_depth")


@frozen(kw_only=True)
class Style:
    """The formats' options."""

    only_class: str | None = None  # rules and csv: keep its rules. sql and python: rank by it.
    top: int | None = None  # rules and csv: keep the widest.
    leaf_first: bool = False  # leaves
    table: str = "examples"  # sql
    dialect: str | None = None  # sql. None is what SQLite and DuckDB both run.
    depth: int | None = None  # dot, svg and png: how many levels to draw.
    details: Sequence[str] = ()  # Pictures: which of `DETAILS` each node shows.
    examples: Any = None  # Pictures: examples, or their file, whose numbers each node lists.
    max_depth: int | None = None  # Pictures: the learner's limit, at which a mixed leaf is marked.

    def __attrs_post_init__(self) -> None:
        require(self.top is None or is_count(self.top, 1), "top", self.top, "1 or more")
        require(self.depth is None or is_count(self.depth, 1), "depth", self.depth, "1 or more")
        are_known = not isinstance(self.details, str) and set(self.details) <= set(DETAILS)
        require(are_known, "details", self.details, "a list of some of " + ", ".join(DETAILS))
        dialects = "one of " + ", ".join(DIALECT_NAMES)
        require(self.dialect in (None, *DIALECT_NAMES), "dialect", self.dialect, dialects)


@frozen
class _Format:
    module: str  # It has a function write_NAME(model, style).
    suffixes: tuple[str, ...]
    options: tuple[str, ...] = ()
    needs_tree: bool = False


FORMATS = {
    "rules": _Format("text", (".txt", ".rules"), ("only_class", "top")),
    "leaves": _Format("text", (), ("leaf_first",), needs_tree=True),
    "tree": _Format("text", (".j48",), needs_tree=True),
    "outline": _Format("text", (), needs_tree=True),
    "csv": _Format("spreadsheet", (".csv",), ("only_class", "top")),
    "json": _Format("text", (".json",)),
    "sql": _Format("exports.sql", (".sql",), ("table", "dialect", "only_class")),
    "python": _Format("exports.program", (".py",), ("only_class",)),
    "dot": _Format("graph", (".dot", ".gv"), _OF_PICTURES, needs_tree=True),
    "svg": _Format("graph", (".svg",), _OF_PICTURES, needs_tree=True),
    "png": _Format("graph", (".png",), _OF_PICTURES, needs_tree=True),
    "html": _Format("page", (".html", ".htm")),
}


def format_for(path: str) -> str:
    suffix = PurePath(path).suffix.lower() or ".txt"
    for name, each in FORMATS.items():
        if suffix in each.suffixes:
            return name
    raise LeafruleError(f"{path}: no format ends in {suffix}; name one with --format")


def check_format(name: str, kind: type[Model], options: dict[str, object]) -> None:
    """Refuse what `render` would refuse, before any long work."""
    require(name in FORMATS, "format", name, "one of " + ", ".join(FORMATS))
    fitting = [
        other
        for other, each in FORMATS.items()
        if kind.has_tree or other in kind.own_formats or not each.needs_tree
    ]
    if name not in fitting:
        others = ", ".join(fitting)
        raise LeafruleError(f"the {name} format does not apply to a {kind.noun}; use {others}")
    Style(**options)  # type: ignore[arg-type]
    for option in () if kind.has_tree else filter(options.get, _OF_PICTURES):
        flag = option.replace("_", "-")
        raise LeafruleError(f"--{flag} applies to a tree's picture, not to a {kind.noun}")
    for option in options.keys() - FORMATS[name].options:
        formats = ", ".join(other for other, each in FORMATS.items() if option in each.options)
        flag = {"only_class": "class", "leaf_first": "order"}.get(option, option)
        raise LeafruleError(f"--{flag} applies only to these formats: {formats}")


def render(model: Model, format: str = "rules", **options: object) -> str | bytes:
    """The model as text, or for png as bytes. `Style` lists the options."""
    model = model_in(model)
    check_format(format, type(model), options)
    module = model.own_formats.get(format, f"{__name__}.{FORMATS[format].module}")
    write = getattr(import_module(module), f"write_{format}")
    result: str | bytes = write(model, Style(**options))  # type: ignore[arg-type]
    return result
