"""A person's changes to a tree, and the listener that makes them while it grows."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from math import isfinite

from attrs import define, evolve, field, frozen
from attrs.validators import deep_iterable, instance_of, optional

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule.teaching.explorer.subject import Subject
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.events import Divided, Event, Reached, Scored
from leafrule_engine.tree.attribute_tests import AttributeTest, GroupTest, ThresholdTest

Branches = tuple[int, ...]  # Those that lead from the root to a node.


@frozen
class Edit:
    """A leaf; or with an attribute, its best test; or with a threshold as well, that test."""

    at: Branches = field(converter=tuple, validator=deep_iterable(instance_of(int)))
    attribute: str | None = field(default=None, validator=optional(instance_of(str)))
    threshold: str | None = field(default=None, validator=optional(instance_of(str)))


def read_edits(given: object) -> tuple[Edit, ...]:
    """From the page's JSON. An edit sweeps away the earlier ones at its node and below."""
    kept: list[Edit] = []
    try:
        for edit in (Edit(**fields) for fields in given):  # type: ignore[attr-defined]
            kept = [*(each for each in kept if each.at[: len(edit.at)] != edit.at), edit]
    except TypeError:
        form = '{"at": [BRANCH, ...], "attribute": NAME, "threshold": TEXT}'
        raise LeafruleError(f"the edits must be a list of {form}") from None
    return tuple(kept)


@define(eq=False)
class Steerer:
    """A listener. `done` has the edits that could be made.

    In a fold, `route` has the tests of the tree that was edited. An edit is then made only where
    the learner takes a like way by itself: to impose tests that were learned from all the rows
    would show the fold the rows that it is tested on.
    """

    subject: Subject
    edits: Sequence[Edit]
    route: Mapping[Branches, AttributeTest] = field(factory=dict)
    done: list[Edit] = field(factory=list, init=False)
    _waiting: dict[Branches, Edit] = field(init=False)
    _at: Branches = field(default=(), init=False)

    def __attrs_post_init__(self) -> None:
        self._waiting = {edit.at: edit for edit in self.edits}

    def __call__(self, event: Event) -> None:
        if isinstance(event, Reached):
            self._at = event.branches
            if edit := self._waiting.pop(event.branches, None):
                self._make(edit, event)
        elif isinstance(event, Divided) and not _are_alike(event.test, self.route.get(self._at)):
            depth, waiting = len(self._at), self._waiting.items()
            self._waiting = {at: edit for at, edit in waiting if at[:depth] != self._at}

    def _make(self, edit: Edit, node: Reached) -> None:
        test = None
        if edit.attribute is not None:
            if self.subject.rows_in(node.figures) < EPSILON:
                return
            if (test := self._test(edit, node.score())) is None:
                return
        node.choose(test)
        self.done.append(edit)

    def _test(self, edit: Edit, scored: Scored) -> AttributeTest | None:
        if edit.threshold is None:
            return next((x.test for x in scored.scores if x.attribute.name == edit.attribute), None)
        test = self._threshold_test(edit)
        below, above = map(self.subject.rows_in, scored.table_of(test))
        if min(below, above) < EPSILON:
            return None
        if not self.subject.algorithm.limits.two_way:
            return test
        training = self.subject.training
        number = training.examples.position_of(test.attribute.name)
        typical = training.typical(number, training.sample(self.subject.options.class_weight))
        is_above = above > below if typical is None else typical > test.threshold
        return evolve(test, missing=int(is_above))

    def _threshold_test(self, edit: Edit) -> ThresholdTest:
        training = self.subject.training
        number = training.examples.position_of(edit.attribute or "")
        attribute = training.examples.attributes[number]
        if attribute.is_nominal:
            raise LeafruleError(f"{attribute.name!r} is nominal, and has no threshold")
        if not isfinite(threshold := _read_threshold(attribute, edit.threshold or "")):
            raise LeafruleError(f"{edit.threshold!r} is not a value of {attribute.name!r}")
        ranking = training.rankings[number]
        levels = ranking.view("levels")[: ranking.level_count]
        above = bisect_right(levels, threshold)
        return ThresholdTest(attribute, threshold, levels[above] if levels[above:] else threshold)


def _read_threshold(attribute: Attribute, text: str) -> float:
    """The page writes 1.250 with a decimal point, whatever the file did."""
    return evolve(attribute, spelling=attribute.spelling.replace(",", ".")).encode(text)


def _are_alike(test: AttributeTest, other: AttributeTest | None) -> bool:
    """Whether each branch means much the same in both. A threshold may have moved."""
    if other is None:
        return True
    if isinstance(test, GroupTest) and isinstance(other, GroupTest) and test.values != other.values:
        return False
    return type(test) is type(other) and test.attribute.name == other.attribute.name
