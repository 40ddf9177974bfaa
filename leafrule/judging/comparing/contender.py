"""A learner as `compare` sees it."""

from collections.abc import Callable, Sequence

from attrs import frozen

from leafrule.judging.held_out import Predictor
from leafrule_engine.columns.training import TrainingSet


@frozen
class Learned:
    """What a learner makes of all the rows."""

    reason: str  # What it can show as the reason for an answer.
    conditions: int | None = None  # None if it has no rules to read.
    lines: Sequence[str] = ()  # The model itself, if that was asked for.


@frozen
class Contender:
    name: str
    predictor: Predictor
    describe: Callable[[TrainingSet, bool], Learned]  # With the model's lines, or without.
    algorithm: str | None = None  # Its name for `learn`, if it is one of ours.
    is_ceiling: bool = False  # It is there to show what giving up on reading would gain.


@frozen
class LeftOut:
    name: str
    why: str
