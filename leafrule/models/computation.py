"""What a model computes for a row, in terms that any language can express.

Each kind of model describes itself in its own `export.py`, and the exports translate that.
"""

from collections.abc import Sequence
from typing import Literal

from attrs import define, field, frozen

from leafrule.models.rules import Rule
from leafrule_engine.conditions import Condition
from leafrule_engine.data.attribute import Attribute

# All but "sum", "product" and "greatest" take a fixed number of operands. "2^" is a power of two.
Operator = Literal["sum", "product", "greatest", "-", "/", ">", ">=", "abs", "2^", "is none"]


@frozen
class Name:
    """The result of an earlier step."""

    name: str


@frozen
class Cell:
    """The row's number, or its date's milliseconds. It must be known."""

    attribute: Attribute


@frozen
class Apply:
    operator: Operator
    operands: Sequence["Expression"]


@frozen
class When:
    tests: Sequence["Condition | Apply"]  # All must hold.
    value: "Expression"
    rule: int | None = None  # Its number, for the reader.


@frozen
class Case:
    """The first that holds. Only its value is computed."""

    choices: Sequence[When]
    otherwise: "Expression"


@frozen
class Lookup:
    key: Name
    values: dict[int, str | float]


# A str is a class, an int is a rule's number, and None is no result.
Expression = Name | Cell | Apply | Case | Lookup | str | int | float | None


def apply(operator: Operator, *operands: Expression) -> Expression:
    is_idle = len(operands) == 1 and operator in ("sum", "product", "greatest")
    return operands[0] if is_idle else Apply(operator, operands)


def first_of(choices: Sequence[When], otherwise: Expression) -> Expression:
    return Case(choices, otherwise) if choices else otherwise


def first_within(
    slack: float, best: Expression, scores: Sequence[Expression], values: Sequence[Expression]
) -> Expression:
    """The value of the first score that ties with the best."""
    least = apply("-", best, slack)
    choices = [When([Apply(">=", (x, least))], y) for x, y in zip(scores, values, strict=True)]
    return first_of(choices[:-1], values[-1])


@define
class Computation:
    """Stages of named steps, each of which may use those of earlier stages, and then the outputs."""

    stages: list[dict[str, Expression]] = field(factory=list)
    outputs: dict[str, Expression] = field(factory=dict)  # prediction; probability and rule.

    def stage(self, **steps: Expression) -> list[Name]:
        self.stages += [steps] * bool(steps)
        return list(map(Name, steps))


def by_rules(
    computation: Computation,
    rules: Sequence[Rule],
    answers: Sequence[str | float],
    chances: Sequence[float] | None,
) -> dict[str, Expression]:
    """The outputs of the first rule that fits, which are None if none does."""

    def first_fitting(values: Sequence[Expression]) -> Expression:
        choices = [When(x.conditions, y, x.number) for x, y in zip(rules, values, strict=True)]
        if choices[-1].tests:
            return Case(choices, None)
        return first_of(choices[:-1], values[-1])

    if chances is None:
        return {"prediction": computation.stage(answer=first_fitting(answers))[0]}
    numbers = [rule.number for rule in rules]
    (fitting,) = computation.stage(fitting=first_fitting(numbers))
    return {
        "prediction": Lookup(fitting, dict(zip(numbers, answers, strict=True))),
        "probability": Lookup(fitting, dict(zip(numbers, chances, strict=True))),
        "rule": fitting,
    }
