"""Saves a model as JSON, and loads it again. docs/saved-models.md describes the format."""

import json
from collections.abc import Iterator
from os import PathLike
from typing import Any

from leafrule.files import write_whole
from leafrule.models import KINDS, model_class
from leafrule.models.base import Model, model_in
from leafrule.models.fields import counts, expect, field
from leafrule.reading.source import Source
from leafrule_engine.data.attribute import MAX_CLASSES, Kind
from leafrule_engine.data.saving import attribute_fields, attribute_from

FORMAT, VERSION = "leafrule", 2  # Version 2 only adds fields, so one reader takes both.


def save(model: Model, path: str | PathLike[str]) -> None:
    write_whole(path, [to_json(model_in(model))])


def load(path: str | PathLike[str]) -> Model:
    source = Source.of(path)
    with source.binary() as stream:
        start = stream.read(4096)
        content = start + stream.read() if b"{" in start[:64] else b""
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if f'"{FORMAT}"'.encode() in start and content:
            raise source.error(
                getattr(error, "lineno", None), "the saved model is damaged"
            ) from None
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise source.error(None, "this is not a model saved by leafrule")
    if type(version := document.get("version")) is int and version > VERSION:
        cause = f"this model has format version {version}, from a newer leafrule"
        raise source.error(None, f"{cause}; this one reads up to version {VERSION}")
    try:
        return _model(document)
    except KeyError as error:
        raise source.error(None, f"the saved model is damaged: {error} is missing") from None
    except (ValueError, OverflowError) as error:
        raise source.error(None, f"the saved model is damaged: {error}") from None


def to_json(model: Model) -> str:
    """One attribute, node or rule to a line."""
    encode, own = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode, model.fields()
    lists = {key: value for key, value in own.items() if isinstance(value, Iterator)}
    head = {"format": FORMAT, "version": VERSION, "model": model.kind}
    head |= {key: value for key, value in own.items() if key not in lists}
    head |= {"weighted": model.weighted, **({"costs": model.costs} if model.costs else {})}
    head["target"] = attribute_fields(model.target)
    lines = [f' "{key}": {encode(value)}' for key, value in head.items()]
    for key, items in ({"attributes": map(attribute_fields, model.attributes)} | lists).items():
        lines.append(f' "{key}": [\n  ' + ",\n  ".join(map(encode, items)) + "\n ]")
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _model(document: dict[str, Any]) -> Model:
    expect(field(document, "version", int) in (1, 2), "there is no such version")
    target = attribute_from(document["target"])
    has_classes = 0 < len(target.values) <= MAX_CLASSES
    expect(has_classes or target.kind is Kind.NUMERIC, "the target has no classes, or too many")
    attributes = tuple(map(attribute_from, field(document, "attributes", list)))
    expect(len({each.name for each in attributes}) == len(attributes), "a name is repeated")
    kind, weighted = field(document, "model", str), field(document, "weighted", bool)
    expect(kind in KINDS, f"there is no kind of model called {kind!r}")
    costs = counts(document, target, "costs") if "costs" in document else ()
    return model_class(kind).from_fields(document, attributes, target, weighted, costs)
