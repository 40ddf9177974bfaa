"""A model as a Python module that needs nothing installed."""

import math

from decision_tree_class import EPSILON
from leafrule.models.base import Model
from leafrule.models.tree.model import DecisionTree
from leafrule.writing import Style
from leafrule.writing.exporting import check_export, numeric_marks
from leafrule_engine.conditions import Bound, Condition, Equals, OneOf
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.text import normal_form

_HEAD = '''"""Rules learned by leafrule. classify(row) takes a dict, with None for a missing value."""
'''

_READERS = {
    Kind.NOMINAL: '''
def _text(value, seen):
    """The value as training spelled it, or None if training never saw it."""
    if value is None or value != value:
        return None
    text = value if isinstance(value, str) else str(value).removesuffix(".0")
    text = normalize("NFC", text).replace("\\xa0", " ")
    if text in seen:
        return text
    alike = [each for each in seen if _canonical(each) == _canonical(text)]
    return alike[0] if len(alike) == 1 else None


def _canonical(text):
    """Programs respell 1 as 1.0, and True as TRUE or 1."""
    text = text.strip()
    try:
        return float({"true": 1, "false": 0}.get(text.lower(), text)) if len(text) < 16 else text
    except ValueError:
        return text
''',
    Kind.NUMERIC: '''
def _number(value, missing=()):
    """A missing number is NaN, which passes no comparison."""
    if value in (None, "", "?") or value in missing or float(value) in missing:
        return float("nan")
    return float(value)
''',
    Kind.DATE: '''
def _date(value, missing=()):
    """A date or its ISO text, as seconds. A missing one is NaN, which passes no comparison."""
    if value in (None, "", "?") or value != value or value in missing:
        return float("nan")
    moment = datetime.fromisoformat(str(value))
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
''',
}
_IMPORTS = {
    Kind.DATE: "from datetime import datetime, timezone\n",
    Kind.NOMINAL: "from unicodedata import normalize\n",
}

_BLEND = f'''
def _blend(values):
    """Where a value is missing, follow every branch, weighted by its share of the training rows."""
    chances = [0.0] * len(CLASSES)
    waiting = [(0, 1.0)]
    while waiting:
        node, weight = waiting.pop()
        rows, name, threshold, contents = NODES[node]
        if name is None:
            for place, share in contents.items():
                chances[place] += weight * share
        elif values[name] is None or values[name] != values[name]:
            waiting += [(child, weight * NODES[child][0] / rows) for child in contents.values()]
        elif threshold is None:
            waiting.append((contents[values[name]], weight))
        else:
            waiting.append((contents["<=" if values[name] <= threshold else ">"], weight))
    best = 0
    for place, chance in enumerate(chances):
        if chance > chances[best] + {EPSILON}:
            best = place
    return CLASSES[best]
'''


def write_python(model: Model, _: Style) -> str:
    check_export(model, "python")
    attributes = model.tested_attributes()
    kinds = {attribute.kind for attribute in attributes}
    imports = "".join(line for kind, line in _IMPORTS.items() if kind in kinds)
    parts = [_HEAD + (imports and f"\n{imports}"), _classify(model), _read(attributes)]
    parts += [reader for kind, reader in _READERS.items() if kind in kinds]
    if seen := [each for each in attributes if each.is_nominal]:
        lines = (f"    {each.name!r}: {_set(each.values)},\n" for each in seen)
        parts.append(f"\nSEEN = {{\n{''.join(lines)}}}\n")
    if isinstance(model, DecisionTree) and attributes:
        parts += [_BLEND, _nodes(model)]
    return "\n".join(parts)


def _classify(model: Model) -> str:
    lines = ["", "def classify(row):", "    values = _read(row)"]
    for rule in model.rules():
        if not rule.conditions:
            return "\n".join([*lines, f"    return {rule.label!r}  # rule {rule.number}\n"])
        lines.append(f"    if {' and '.join(map(_test, rule.conditions))}:")
        lines.append(f"        return {rule.label!r}  # rule {rule.number}")
    return "\n".join(
        [*lines, "    return _blend(values)  # A value on the row's path is missing.\n"]
    )


def _read(attributes: list[Attribute]) -> str:
    def reading(attribute: Attribute) -> str:
        cell = f"row.get({attribute.name!r})"
        if attribute.is_nominal:
            return f"_text({cell}, SEEN[{attribute.name!r}])"
        marks = [*map(repr, attribute.missing), *map(_number, numeric_marks(attribute))]
        reader = "_date" if attribute.kind is Kind.DATE else "_number"
        return f"{reader}({cell}, [{', '.join(marks)}])" if marks else f"{reader}({cell})"

    lines = "".join(f"        {each.name!r}: {reading(each)},\n" for each in attributes)
    return f"\ndef _read(row):\n    return {{\n{lines}    }}\n"


def _set(values: tuple[str, ...]) -> str:
    return "{" + ", ".join(repr(normal_form(value)) for value in values) + "}"


def _number(number: float) -> str:
    return repr(number) if math.isfinite(number) else f'float("{number}")'


def _limit(bound: Bound) -> str:
    is_date = bound.attribute.kind is Kind.DATE
    return f"_date({bound.operand!r})" if is_date else _number(bound.threshold)


def _test(condition: Condition) -> str:
    value = f"values[{condition.attribute.name!r}]"
    if isinstance(condition, Equals):
        return f"{value} == {normal_form(condition.value)!r}"
    if isinstance(condition, OneOf):
        return f"{value} in {_set(condition.values)}"
    if isinstance(condition, Bound):
        return f"{value} {condition.operator} {_limit(condition)}"
    return f"{value} is None" if condition.attribute.is_nominal else f"{value} != {value}"


def _nodes(tree: DecisionTree) -> str:
    lines = []
    for node in tree.nodes():
        name, limit = None, "None"
        contents: dict[object, float] = {}
        for child in node.children():
            assert child.condition is not None
            name = child.condition.attribute.name
            if isinstance(child.condition, Bound):
                contents[child.condition.operator], limit = child.index, _limit(child.condition)
            else:
                contents[normal_form(child.condition.operand)] = child.index
        if node.is_leaf:
            contents = {place: share for place, share in enumerate(node.shares) if share}
        rows = node.rows if node.rows >= EPSILON else 0.0
        lines.append(f"    {node.index}: ({rows!r}, {name!r}, {limit}, {contents!r}),\n")
    return (
        f"\nCLASSES = {list(tree.target.values)!r}\n\n"
        "# Training rows, tested column, threshold, and a test's children or a leaf's class shares.\n"
        f"NODES = {{\n{''.join(lines)}}}\n"
    )
