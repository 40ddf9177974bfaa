"""Which branch a row takes at a test."""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import Column
from leafrule_engine.flat import FlatTree
from leafrule_engine.runtime.buffers import (
    BufferList,
    Codes,
    CodesList,
    Doubles,
    DoublesList,
    Ints,
    codes,
    doubles,
    view,
)
from leafrule_engine.runtime.switch import helper


class Columns(NamedTuple):
    """Examples as kernels see them. An attribute has a column in one of the two lists."""

    is_nominal: Ints
    codes: CodesList
    numbers: DoublesList


def columns_of(attributes: Sequence[Attribute], columns: Sequence[Column | None]) -> Columns:
    none = codes(0)
    views: list[Any] = [none if column is None else view(column) for column in columns]
    is_nominal = array("i", [attribute.is_nominal for attribute in attributes])
    pairs = list(zip(views, is_nominal, strict=True))
    return Columns(
        is_nominal,
        BufferList(column if nominal else none for column, nominal in pairs),
        BufferList(doubles(0) if nominal else column for column, nominal in pairs),
    )


class Test(NamedTuple):
    """A node's test with its column, fetched once for a loop over rows."""

    is_nominal: bool
    branches: int
    threshold: float
    codes: Codes
    numbers: Doubles


@helper
def test_at(tree: FlatTree, node: int, columns: Columns) -> Test:
    attribute = tree.attribute[node]
    return Test(
        columns.is_nominal[attribute] != 0,
        tree.branches[node],
        tree.threshold[node],
        columns.codes[attribute],
        columns.numbers[attribute],
    )


@helper
def branch_of(test: Test, row: int) -> int:
    """The branch that a row takes, or one past the last if its value is missing."""
    if test.is_nominal:
        return min(test.codes[row], test.branches)
    value = test.numbers[row]
    return (value > test.threshold) + 2 * (value != value)


@helper
def branch_for(tree: FlatTree, node: int, columns: Columns, row: int) -> int:
    return branch_of(test_at(tree, node, columns), row)
