"""A model as one SQL query: layers that read the tested columns, and then the model's stages."""

from collections.abc import Sequence

from example_class import LeafruleError
from leafrule.models.base import Model
from leafrule.models.computation import Case, Expression, Lookup
from leafrule.writing import Style
from leafrule.writing.exports.cells import LINE, CellReader
from leafrule.writing.exports.dialects import CELLS, DIALECTS, Dialect, Layers, Step, Type
from leafrule.writing.exports.translating import Translator
from leafrule_engine.conditions import Bound
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.text import as_text

_MOST_STEPS = 1_600  # Each is a column on the way, and PostgreSQL allows 1,664.


def write_sql(model: Model, style: Style) -> str:
    computation, attributes = model.computation(style.only_class), model.tested_attributes()
    _check_names(model.target, attributes)
    sql = _Sql(DIALECTS[style.dialect], _free_prefix(attributes))
    layers = _reading(sql, attributes)
    for number, stage in enumerate(computation.stages, 1):
        layers[f"stage_{number}"] = {sql.step(name): sql.typed(x) for name, x in stage.items()}
    if (steps := sum(map(len, layers.values()))) > _MOST_STEPS:
        raise LeafruleError(
            f"this model needs {steps:,} working columns, and SQL allows {_MOST_STEPS:,}; "
            "learn one that tests fewer columns, or use the python format"
        )
    outputs = {name: sql.typed(each) for name, each in computation.outputs.items()}
    table = ".".join(map(sql.dialect.name, style.table.split(".")))
    return sql.dialect.query(table, layers, outputs) + ";\n"


def _check_names(target: Attribute, attributes: list[Attribute]) -> None:
    seen: dict[str, str] = {}
    for attribute in attributes:
        if (other := seen.setdefault(attribute.name.lower(), attribute.name)) != attribute.name:
            raise LeafruleError(
                f"SQL cannot tell the columns {other!r} and {attribute.name!r} apart"
            )
    if any("\0" in x.name + "".join(x.values + x.missing) for x in (target, *attributes)):
        raise LeafruleError("a name or a value holds a NUL character, which SQL cannot express")


def _free_prefix(attributes: list[Attribute]) -> str:
    """For the names of steps, which stand beside those of the columns."""
    return "_" * max((len(x.name) - len(x.name.lstrip("_")) for x in attributes), default=0) + "_"


def _reading(sql: "_Sql", attributes: list[Attribute]) -> Layers:
    layers: Layers = {}
    cells = {}
    for number, attribute in enumerate(attributes, 1):
        reader = CellReader(sql.dialect, attribute, sql.step(f"{{}}_{number}"))
        cells[sql.dialect.name(attribute.name)] = reader.value()
        for place, steps in enumerate(reader.layers, 1):
            layers.setdefault(f"reading_{place}", {}).update(steps)
    return layers | {CELLS: cells} if cells else {}


class _Sql(Translator):
    AND, OR, LINE_BREAK = "AND", "OR", LINE + "  "

    def __init__(self, dialect: Dialect, prefix: str) -> None:
        self.dialect, self._prefix = dialect, prefix

    def typed(self, node: Expression) -> Step:
        value = node
        while isinstance(value, Case):
            value = value.choices[0].value
        type = {str: Type.TEXT, int: Type.INTEGER}.get(value.__class__, Type.DOUBLE)
        return Step(self.dialect.step(self.expression(node)), type)

    def step(self, name: str) -> str:
        return self._prefix + name

    def cell(self, attribute: Attribute) -> str:
        return self.dialect.cell(attribute.name)

    def constant(self, value: str | float | None) -> str:
        if isinstance(value, str):
            return self.dialect.text(value)
        if isinstance(value, float):
            return self.dialect.double(value)
        return "NULL" if value is None else str(value)

    def threshold(self, number: float) -> str:
        return self.dialect.threshold(number)

    def date(self, bound: Bound) -> str:
        moment = as_text(bound.attribute.decode(bound.threshold))
        return f"{self.threshold(bound.threshold)} /* {moment} */"

    def is_missing(self, attribute: Attribute, wanted: bool) -> str:
        return f"{self.cell(attribute)} IS {'' if wanted else 'NOT '}NULL"

    def is_among(self, attribute: Attribute, values: Sequence[str]) -> str:
        if len(values) == 1:
            return f"{self.cell(attribute)} = {self.dialect.text(values[0])}"
        return f"{self.cell(attribute)} IN {self.dialect.texts(values)}" if values else "1 = 0"

    def function(self, operator: str, operands: list[str]) -> str:
        if operator == "greatest":
            return self.dialect.greatest(operands)
        power = f"power({self.dialect.double(2.0)}, {{}})"
        return {"abs": "abs({})", "2^": power, "is none": "{} IS NULL"}[operator].format(*operands)

    def case(self, node: Case) -> str:
        choices = [(self.tests(each), self.expression(each.value)) for each in node.choices]
        otherwise = self.expression(node.otherwise)
        if len(choices) <= 2 and not node.choices[0].rule:
            return self.dialect.short_case(choices, otherwise)
        notes = (f"  -- rule {each.rule}" if each.rule else "" for each in node.choices)
        lines = (f"WHEN {x} THEN {y}{note}" for (x, y), note in zip(choices, notes, strict=True))
        return LINE.join(["CASE", *lines, f"ELSE {otherwise} END"])

    def lookup(self, node: Lookup) -> str:
        lines = (f"{LINE}WHEN {key} THEN {self.constant(x)}" for key, x in node.values.items())
        return f"CASE {self.expression(node.key)}{''.join(lines)} END"
