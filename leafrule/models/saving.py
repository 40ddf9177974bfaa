"""Saves a model as JSON, and loads it again. docs/saved-models.md describes the format."""

import json
import math
from array import array
from collections.abc import Iterator
from os import PathLike
from typing import Any, TypeVar

from example_class import LeafruleError
from leafrule.files import write_whole
from leafrule.models.base import Model
from leafrule.models.rule_list.model import ListedRule, RuleList
from leafrule.models.tree.model import DecisionTree
from leafrule.reading.source import Source
from leafrule_engine.conditions import Above, AtMost, Bound, Condition, Equals, IsMissing, OneOf
from leafrule_engine.criteria import EPSILON
from leafrule_engine.data.attribute import MAX_CLASSES, MAX_VALUES, MISSING, Attribute, Kind
from leafrule_engine.data.text import normal_form
from leafrule_engine.flat import MAX_DEPTH, ROOT, FlatTree, compacted, new_tree, pre_order

FORMAT, VERSION = "leafrule", 1
T = TypeVar("T")


def save(model: Model, path: str | PathLike[str]) -> None:
    write_whole(path, [to_json(model)])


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


# ---- Writing


def to_json(model: Model) -> str:
    """One attribute, node or rule to a line."""
    if not isinstance(model, DecisionTree | RuleList):
        wanted = "a tree or a rule list, such as an estimator's model_"
        raise LeafruleError(f"expected {wanted}, not a {type(model).__name__}")
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    head: dict[str, object] = {"format": FORMAT, "version": VERSION}
    lists: dict[str, Iterator[object]] = {"attributes": map(_attribute_fields, model.attributes)}
    if isinstance(model, DecisionTree):
        head |= {"model": "tree", "pruned": model.pruned}
        lists["nodes"] = (_node_fields(model, node) for node in pre_order(model.flat))
    else:
        head |= {"model": "rule-list"}
        places = {attribute.name: place for place, attribute in enumerate(model.attributes)}
        lists["rules"] = (_rule_fields(rule, places) for rule in model.listed)
    head |= {"weighted": model.weighted, "target": _attribute_fields(model.target)}
    fields = [f' "{key}": {encode(value)}' for key, value in head.items()]
    for key, items in lists.items():
        fields.append(f' "{key}": [\n  ' + ",\n  ".join(map(encode, items)) + "\n ]")
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _attribute_fields(attribute: Attribute) -> dict[str, object]:
    fields: dict[str, object] = {"name": attribute.name, "kind": attribute.kind}
    if attribute.is_nominal:
        fields["values"] = attribute.values
    if attribute.missing:
        fields["missing"] = attribute.missing
    if attribute.spelling:
        fields["spelling"] = attribute.spelling
    return fields


def _node_fields(tree: DecisionTree, node: int) -> dict[str, object]:
    flat = tree.flat
    fields: dict[str, object] = {"counts": flat.counts_at(node)}
    if flat.branches[node]:
        fields["attribute"] = flat.attribute[node]
        if not tree.attributes[flat.attribute[node]].is_nominal:
            fields["threshold"] = _written(flat.threshold[node])
            fields["next_value"] = _written(flat.next_value[node])
    return fields


def _rule_fields(rule: ListedRule, places: dict[str, int]) -> dict[str, object]:
    def fields(condition: Condition) -> dict[str, object]:
        common = {"attribute": places[condition.attribute.name], "operator": condition.operator}
        if isinstance(condition, Bound):
            return common | {"threshold": _written(condition.threshold)}
        if isinstance(condition, Equals):
            return common | {"value": condition.value}
        return common | ({"values": condition.values} if isinstance(condition, OneOf) else {})

    return {
        "conditions": list(map(fields, rule.conditions)),
        "class": rule.label,
        "counts": rule.counts,
    }


def _written(number: float) -> float | str:
    """JSON has no infinite numbers."""
    return number if math.isfinite(number) else str(number)


# ---- Reading. Kernels trust a model's arrays, so everything is checked here.


def _expect(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _field(fields: object, key: str, kind: type[T]) -> T:
    _expect(isinstance(fields, dict), f"expected an object with {key!r}")
    value: T = fields[key]  # type: ignore[index]
    _expect(type(value) is kind, f"{key!r} has the wrong type")
    return value


def _place(fields: object, key: str, count: int) -> int:
    place = _field(fields, key, int)
    _expect(0 <= place < count, f"{key!r} is out of range")
    return place


def _texts(fields: object, key: str) -> tuple[str, ...]:
    texts = _field(fields, key, list)
    _expect(all(isinstance(text, str) for text in texts), f"{key!r} must hold text")
    _expect(
        len(set(map(normal_form, texts))) == len(texts) <= MAX_VALUES, f"{key!r} repeats itself"
    )
    return tuple(texts)


def _threshold(fields: dict[str, Any], key: str, attribute: Attribute) -> float:
    value = fields[key]
    _expect(type(value) in (int, float) or value in ("inf", "-inf"), f"{key!r} is not a number")
    _expect(attribute.decode(float(value)) is not None, f"{key!r} is not a number")
    return float(value)


def _counts(fields: object, target: Attribute) -> list[float]:
    counts = _field(fields, "counts", list)
    _expect(len(counts) == len(target.values), "'counts' needs one number for each class")
    _expect({*map(type, counts)} <= {int, float}, "'counts' must hold numbers")
    _expect(min(counts) >= 0 and sum(counts) < 1e101, "'counts' must be 0 or more")
    return counts


def _attribute(fields: Any) -> Attribute:
    name, kind = _field(fields, "name", str), Kind(_field(fields, "kind", str))
    values = _texts(fields, "values") if kind is Kind.NOMINAL else ()
    marks = _texts(fields, "missing") if "missing" in fields else ()
    spelling = fields.get("spelling", "")
    _expect(spelling in ("", ",", "dmy", "mdy"), "there is no such 'spelling'")
    return Attribute(name, kind, values, marks, spelling)


def _model(document: dict[str, Any]) -> Model:
    _expect(_field(document, "version", int) == VERSION, "there is no such version")
    target = _attribute(document["target"])
    _expect(0 < len(target.values) <= MAX_CLASSES, "the target has no classes, or too many")
    attributes = tuple(map(_attribute, _field(document, "attributes", list)))
    _expect(len({each.name for each in attributes}) == len(attributes), "a name is repeated")
    kind, weighted = _field(document, "model", str), _field(document, "weighted", bool)
    if kind == "tree":
        flat = _flat_tree(_field(document, "nodes", list), attributes, target)
        return DecisionTree(attributes, target, flat, _field(document, "pruned", bool), weighted)
    _expect(kind == "rule-list", f"there is no kind of model called {kind!r}")
    rules = tuple(_listed_rules(_field(document, "rules", list), attributes, target))
    _expect(rules and not rules[-1].conditions, "the rules do not end in a default")
    _expect(sum(sum(rule.counts) for rule in rules) > 0, "the rules cover no rows")
    return RuleList(attributes, target, rules, weighted)


def _flat_tree(nodes: list[Any], attributes: tuple[Attribute, ...], target: Attribute) -> FlatTree:
    classes = len(target.values)
    _expect(nodes, "there are no nodes")
    for fields in nodes:  # Before room is made for them.
        _counts(fields, target)
    tree, waiting, used = new_tree(classes, len(nodes)), [(ROOT, 0)], 1
    for fields in nodes:
        _expect(waiting, "there are nodes after the tree's end")
        node, depth = waiting.pop()
        tree.counts[node * classes : (node + 1) * classes] = array("d", fields["counts"])
        if "attribute" in fields or node == ROOT:
            _expect(sum(fields["counts"]) >= EPSILON, "a test has no training rows")
        if "attribute" in fields:
            tree.attribute[node] = number = _place(fields, "attribute", len(attributes))
            attribute = attributes[number]
            tree.branches[node] = branches = len(attribute.values) if attribute.is_nominal else 2
            _expect(branches > 1 and used + branches <= len(nodes), "some nodes are missing")
            _expect(depth < MAX_DEPTH, f"the tree is over {MAX_DEPTH:,} levels deep")
            if not attribute.is_nominal:
                tree.threshold[node] = _threshold(fields, "threshold", attribute)
                tree.next_value[node] = _threshold(fields, "next_value", attribute)
            tree.first_child[node], used = used, used + branches
            waiting += [(child, depth + 1) for child in range(used - 1, used - branches - 1, -1)]
    tree = compacted(tree)
    for node in range(tree.size):
        if tree.branches[node]:
            first = tree.first_child[node]
            below = sum(tree.weight[first : first + tree.branches[node]])
            _expect(
                math.isclose(below, tree.weight[node], rel_tol=0.05), "the counts do not add up"
            )
    return tree


def _listed_rules(
    rules: list[Any], attributes: tuple[Attribute, ...], target: Attribute
) -> Iterator[ListedRule]:
    for fields in rules:
        conditions = (_condition(each, attributes) for each in _field(fields, "conditions", list))
        label, counts = _place(fields, "class", len(target.values)), _counts(fields, target)
        yield ListedRule(tuple(conditions), label, tuple(map(float, counts)))


def _condition(fields: Any, attributes: tuple[Attribute, ...]) -> Condition:
    attribute = attributes[_place(fields, "attribute", len(attributes))]
    operator = _field(fields, "operator", str)
    if operator == IsMissing.operator:
        return IsMissing(attribute)
    if not attribute.is_nominal:
        _expect(operator in ("<=", ">"), f"{operator!r} does not apply to a number")
        return (AtMost if operator == "<=" else Above)(
            attribute, _threshold(fields, "threshold", attribute)
        )
    _expect(operator in ("=", "in"), f"{operator!r} does not apply to a nominal attribute")
    values = (_field(fields, "value", str),) if operator == "=" else _texts(fields, "values")
    _expect(values and MISSING not in map(attribute.code_of, values), "a value is not declared")
    return Equals(attribute, values[0]) if operator == "=" else OneOf(attribute, values)
