"""A model as a Python module that needs nothing installed."""

import math
from collections.abc import Sequence

from attrs import asdict

from leafrule.models.base import Model
from leafrule.models.computation import Case, Expression, Lookup
from leafrule.writing import Style
from leafrule.writing.exports.embedding import reader_source
from leafrule.writing.exports.translating import Translator
from leafrule_engine.conditions import Bound
from leafrule_engine.data.attribute import Attribute, Kind

_MODULE = '''\
"""Rules learned by leafrule. A row is a dict, with None or no entry for a missing value."""

{imports}


def classify(row):
    return predict(row)["prediction"]


def predict(row):
    """A dict of the row's {outputs}."""
    values, steps = _values(row), {{}}
{steps}
    return {{{results}}}


{functions}

def _values(row):
    """A missing or unseen value is None, and a missing number or date is NaN."""
    cell = cell_reader(ATTRIBUTES, row)
    tested = ((ATTRIBUTES[place], cell(place)) for place in {tested})
    return {{each.name: each.decode(x) if each.is_nominal else x for each, x in tested}}


# ---- How leafrule reads a cell: its own code, and what it remembers of each column.

{reader}

ATTRIBUTES = [
{attributes}]
'''


def write_python(model: Model, style: Style) -> str:
    computation, python = model.computation(style.only_class), _Python()
    steps = {name: each for stage in computation.stages for name, each in stage.items()}
    functions = [python.definition(*each) for each in (steps | computation.outputs).items()]
    imports, reader = reader_source()
    tested = model.tested()
    return _MODULE.format(
        imports=imports,
        outputs=", ".join(computation.outputs),
        steps="\n".join(f"    {python.step(x)} = _step_{x}(values, steps)" for x in steps),
        results=", ".join(f"{x!r}: _step_{x}(values, steps)" for x in computation.outputs),
        functions="\n\n".join(functions),
        tested=tested,
        reader=reader,
        attributes="".join(
            f"    Attribute({_fields(each) if place in tested else f'name={each.name!r}'}),\n"
            for place, each in enumerate(model.attributes)
        ),
    )


def _fields(attribute: Attribute) -> str:
    fields = asdict(attribute, recurse=False)
    return ", ".join(f"{name}={_literal(value)}" for name, value in fields.items())


def _literal(value: object) -> str:
    if isinstance(value, Kind):
        return f"Kind.{value.name}"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    is_unspelled = isinstance(value, float) and not math.isfinite(value)
    return f'float("{value}")' if is_unspelled else repr(value)


class _Python(Translator):
    AND, OR, LINE_BREAK = "and", "or", "\n            "

    def definition(self, name: str, node: Expression) -> str:
        return "\n".join([f"def _step_{name}(values, steps):", *self._returning(node, 1), ""])

    def _returning(self, node: Expression, depth: int) -> list[str]:
        """Statements, as thousands of choices in one expression are too deep to compile."""
        indent, lines = "    " * depth, []
        if not isinstance(node, Case):
            return [f"{indent}return {self.expression(node)}"]
        for choice in node.choices:
            lines += [
                f"{indent}if {self.tests(choice)}:",
                *self._returning(choice.value, depth + 1),
            ]
            lines[-1] += f"  # rule {choice.rule}" if choice.rule else ""
        return lines + self._returning(node.otherwise, depth)

    def step(self, name: str) -> str:
        return f"steps[{name!r}]"

    def cell(self, attribute: Attribute) -> str:
        return f"values[{attribute.name!r}]"

    def constant(self, value: str | float | None) -> str:
        return _literal(value)

    def threshold(self, number: float) -> str:
        return _literal(number)

    def date(self, bound: Bound) -> str:
        moment = bound.attribute.decode(bound.threshold)
        text = f"milliseconds(datetime.fromisoformat({str(moment)!r}))"
        is_exact = bound.attribute.encode(moment) == bound.threshold
        return text if is_exact else self.threshold(bound.threshold)

    def is_missing(self, attribute: Attribute, wanted: bool) -> str:
        if attribute.is_nominal:
            return f"{self.cell(attribute)} is {'' if wanted else 'not '}None"
        return f"{'' if wanted else 'not '}math.isnan({self.cell(attribute)})"

    def is_among(self, attribute: Attribute, values: Sequence[str]) -> str:
        if len(values) == 1:
            return f"{self.cell(attribute)} == {values[0]!r}"
        return f"{self.cell(attribute)} in {{{', '.join(map(repr, values))}}}"

    def function(self, operator: str, operands: list[str]) -> str:
        forms = {
            "greatest": "max({})",
            "abs": "abs({})",
            "2^": "2.0 ** {}",
            "is none": "{} is None",
        }
        return forms[operator].format(", ".join(operands))

    def case(self, node: Case) -> str:
        choices = (f"{self.expression(x.value)} if {self.tests(x)} else " for x in node.choices)
        return f"({''.join(choices)}{self.expression(node.otherwise)})"

    def lookup(self, node: Lookup) -> str:
        lines = "".join(f"        {key}: {_literal(x)},\n" for key, x in node.values.items())
        return f"{{\n{lines}    }}[{self.expression(node.key)}]"
