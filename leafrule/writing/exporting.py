"""What the SQL and Python exports share."""

from example_class import LeafruleError
from leafrule.models.base import Model
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.data.attribute import Attribute, Kind
from leafrule_engine.data.spelling import read_number

MAX_EXPORT_DEPTH = 200
MAX_EXPORT_LEAVES = 20_000


def check_export(model: Model, name: str) -> None:
    if not isinstance(model, DecisionTree):
        return
    leaves = model.rule_count
    if leaves > MAX_EXPORT_LEAVES or max(n.depth for n in model.nodes()) > MAX_EXPORT_DEPTH:
        raise LeafruleError(
            f"the {name} format takes trees of up to {MAX_EXPORT_LEAVES:,} leaves and "
            f"{MAX_EXPORT_DEPTH} levels; learn a smaller one with --min-leaf or --max-depth"
        )


def numeric_marks(attribute: Attribute) -> list[float]:
    """The numbers, such as -999, that stand for a missing value in a numeric column."""
    marks = attribute.missing if attribute.kind is Kind.NUMERIC else ()
    numbers = {found[0] for mark in marks if (found := read_number(mark, "."))}
    return sorted(number for number in numbers if number == number)
