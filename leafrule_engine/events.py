"""The steps that growing and pruning report. A node is known by its place in the growing table."""

from collections.abc import Callable, Sequence
from enum import Enum, IntEnum, auto

from attrs import frozen

from leafrule_engine.conditions import Condition
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.pruning import KEPT, MADE_LEAF, RAISED
from leafrule_engine.tree.attribute_tests import AttributeTest

Figures = tuple[float, ...]  # Each class's weight; or a number's weight, mean and squared errors.


@frozen
class Reached:
    """The recursion has come to a node. `Stopped` or `Divided` follows, maybe after `Scored`.

    What can be called must be called at once, or never.
    """

    node: int
    path: tuple[Condition, ...]
    figures: Figures
    label: int
    rows: Callable[[], list[tuple[int, float]]]  # Numbers and weights.
    branches: tuple[int, ...]  # Those that lead here.
    score: Callable[[], "Scored"]  # Even where the learner would stop, if there are examples.
    choose: Callable[[AttributeTest | None], None]  # Impose a test, or with None a leaf.


@frozen
class Score:
    """One attribute's best test at a node. The gain, split information and ratio are the learner's."""

    test: AttributeTest
    table: list[Figures]  # By branch, without the rows that are `lacking`.
    lacking: float  # The weight of the rows that take every branch, for want of a value.
    is_allowed: bool  # Whether its branches are big enough.
    is_many_valued: bool
    gain: float
    luck: float  # What so many values would gain by chance, where the splitter deducts that.
    split_info: float
    ratio: float

    @property
    def attribute(self) -> Attribute:
        return self.test.attribute


@frozen
class Scored:
    node: int
    scores: Sequence[Score]  # Of the attributes that divide the rows, in the order of the columns.
    average_gain: float
    cuts: Callable[[str], list[tuple[float, float, float]]]  # See `Reporter.cuts`. Ask at once.
    table_of: Callable[[AttributeTest], list[Figures]]  # Any test's, as in a `Score`. Likewise.


class Stop(Enum):
    NO_EXAMPLES = auto()
    PURE = auto()
    NEARLY_PURE = auto()  # Only fragments of rows differ, or too little of the error is here.
    TOO_LIGHT = auto()
    TOO_DEEP = auto()
    NO_TEST = auto()
    BY_HAND = auto()


@frozen
class Stopped:
    node: int
    reason: Stop


@frozen
class Divided:
    node: int
    test: AttributeTest
    children: range
    is_by_hand: bool


class Verdict(IntEnum):
    KEEP = KEPT
    MAKE_LEAF = MADE_LEAF
    RAISE = RAISED


@frozen
class Pruned:
    """What a pruner did at one node, and the errors that it compared, if it says."""

    node: int
    path: tuple[Condition, ...]
    stage: str
    verdict: Verdict
    as_leaf: float | None = None
    as_subtree: float | None = None
    as_branch: float | None = None  # With the heaviest branch in the node's place.


@frozen
class Sized:
    """Cross-validation has priced a leaf. Errors are mean squared ones."""

    sizes: Sequence[tuple[int, float, float]]  # Leaves, training error and cross-validated error.
    leaves: int
    folds: int


Event = Reached | Scored | Stopped | Divided | Pruned | Sized
Listener = Callable[[Event], None]


@frozen
class Unscored:
    """A listener that is spared `Scored`, which takes most of a watched tree's time."""

    listener: Listener

    def __call__(self, event: Event) -> None:
        self.listener(event)
