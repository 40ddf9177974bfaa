"""Shares a node's columns among threads, for nodes too small to repay waking one.

While a tree grows, each helper thread watches a flag. Whoever comes to a posted part first does it,
so a helper that is asleep, or has lost its core, delays nothing.
"""

from leafrule_engine.growing import SCORE
from leafrule_engine.growing.scorer import Scorer
from leafrule_engine.runtime import native, threads
from leafrule_engine.runtime.buffers import Buffers
from leafrule_engine.runtime.task import Task

_IDLE, _POSTED, _TAKEN, _DISMISSED = range(4)
_PATIENCE = 20_000  # Looks at the flag, about half a millisecond's worth, before a helper sleeps.


class Part(Task):
    """One scorer's work on the node in hand. Run, it is the helper that watches for more."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self._buffers, self._is_watched = scorer, Buffers(), False
        self._state = native.ints(self._buffers, "state", threads.PADDING)

    def prepare(self, job: int, node: int) -> None:
        self._job, self.scorer.node, self.scorer.lists.job, self.scorer.lists.node = (
            job,
            node,
            job,
            node,
        )

    def perform(self) -> None:
        if self._job == SCORE:
            self.scorer._work()
        else:
            self.scorer.lists._work()

    def post(self) -> bool:
        """Offer the part. Returns whether a helper has to be woken for it."""
        native.swap_if(self._state, _IDLE, _POSTED)
        is_asleep, self._is_watched = not self._is_watched, True
        return is_asleep

    def finish(self) -> None:
        """Do the part, unless the helper has begun; then wait for it."""
        if native.swap_if(self._state, _POSTED, _IDLE):
            self.perform()
        while native.peek(self._state) == _TAKEN:
            native.pause()

    def dismiss(self) -> None:
        while not native.swap_if(self._state, _IDLE, _DISMISSED):
            if native.peek(self._state) == _DISMISSED:
                return
            self.finish()

    def _work(self) -> None:
        looks = 0
        while looks < _PATIENCE and native.peek(self._state) != _DISMISSED:
            if native.peek(self._state) == _POSTED and native.swap_if(self._state, _POSTED, _TAKEN):
                self.perform()
                native.swap_if(self._state, _TAKEN, _IDLE)
                looks = 0
            looks += 1
            native.pause()
        self._is_watched = False


class OwnPart(Task):
    """The growing thread's turn, during which it lets go of the GIL so that helpers can start."""

    def __init__(self, part: Part) -> None:
        self._part = part

    def _work(self) -> None:
        self._part.perform()


class Crew:
    def __init__(self, scorers: list[Scorer]) -> None:
        self._parts = [Part(scorer) for scorer in scorers]
        self._own = OwnPart(self._parts[0])

    def work(self, job: int, node: int, is_large: bool) -> None:
        for part in self._parts:
            part.prepare(job, node)
            if not is_large:
                part.perform()
        if is_large:
            for part in self._parts[1:]:
                if part.post():
                    threads.start(part.run)
            self._own.run()
            for part in self._parts[1:]:
                part.finish()

    def dismiss(self) -> None:
        for part in self._parts:
            part.dismiss()
