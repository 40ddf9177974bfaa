"""Two small lessons: one row's way down the tree, and the impurity of a coin."""

from leafrule.models.rules import Rule
from leafrule.teaching.explorer.recording import Recording
from leafrule.teaching.explorer.scales import amounts_axis
from leafrule.teaching.explorer.subject import Fields
from leafrule.teaching.sums import four, impurity_line
from leafrule.wording import branch_label, percent
from leafrule_engine.conditions import Condition
from leafrule_engine.criteria import Entropy, Gini
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.tree.nodes import rounded

_TOSSES = 100


def row_story(recording: Recording, row: int) -> Fields:
    subject, model = recording.subject, recording.model
    examples, target = subject.examples, subject.examples.target
    found = model.predict(examples.take([row]))
    number = found.rule[0]
    leaf = model.tree.node(model.tree.arrays["rule"].tolist().index(number))
    names = [each.name for each in (*examples.attributes, target)]
    *_, actual = cells = subject.cells(row)
    if target.is_nominal:
        colour, said = found.label[0], f"{found.labels()[0]} ({percent(found.probability[0])})"
    else:
        colour, said = (
            subject.colouring.place(found.value[0]),
            rounded(leaf.mean, model.root.spread),
        )
    rule = Rule(number, tuple(leaf.path()), target.name, leaf.label, leaf.rows, leaf.errors)
    return {
        "leaf": recording.leaves[number - 1],
        "turns": [_turn(examples, way, row, cells) for way in leaf.path()],
        "colour": colour,
        "outcome": f"The tree says {target.name} is {said}. The table has {actual}.",
        "rule": rule.as_leaf(),
        "cells": [("column", "value"), *zip(names, cells, strict=True)],
    }


def _turn(examples: ExampleSet, way: Condition, row: int, cells: list[str]) -> tuple[str, str]:
    """The row's value, and the branch that it takes unless that goes without saying."""
    column = examples.position_of(way.attribute.name)
    value = f"{way.attribute.name} is {cells[column]}"
    if not way.passes(examples.columns[column][row]):
        return value, f"every branch, but most to {branch_label(way)}"
    return value, "" if way.operand == cells[column] and way.operator == "=" else branch_label(way)


def coin() -> Fields:
    criteria, (top, up) = (Entropy(), Gini()), amounts_axis("impurity", 1.0)

    def fields(heads: int) -> Fields:
        counts = heads, _TOSSES - heads
        impurities = [criterion.impurity(counts) for criterion in criteria]
        return {
            "p": heads / _TOSSES,
            "heights": [round(each / top, 4) for each in impurities],
            "figures": [f"{heads / _TOSSES:.2f}", *map(four, impurities)],
            "lines": [impurity_line(criterion, counts) for criterion in criteria],
        }

    across = {"name": "chance of heads", "ticks": [(n / 4, f"{n / 4:g}") for n in range(5)]}
    return {"across": across, "up": up, "coins": list(map(fields, range(_TOSSES + 1)))}
