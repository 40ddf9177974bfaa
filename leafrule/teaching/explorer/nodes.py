"""One node's working. It is worked out when it is asked for, by growing only the way to it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from heapq import nsmallest
from itertools import accumulate, pairwise
from typing import Any, TypeVar

from attrs import asdict

from decision_tree_class import EPSILON
from leafrule.teaching.explorer.recording import GrownNode, Recording
from leafrule.teaching.explorer.scales import Axis, amounts_axis
from leafrule.teaching.explorer.subject import Fields, Subject
from leafrule.teaching.pruning import place
from leafrule.teaching.sums import figure
from leafrule.teaching.trace import Step, Trace
from leafrule.teaching.working import Narrator
from leafrule.wording import amount, counted
from leafrule.writing.document import Block, Table
from leafrule_engine.events import Divided, Event, Reached, Stop
from leafrule_engine.tree.attribute_tests import ThresholdTest

T = TypeVar("T")
Cut = tuple[float, float, float]  # The values beside it, and its gain.

_MOST_EXAMPLES = 50
_MOST_CUTS = 400  # About one for each pixel. Of more, the best of each run is kept.
_MOST_OWN_BARS, _BINS = 60, 30  # With few different values, each has its own bar.


class _ArrivedError(Exception):
    """Spares the learner the rest of the tree."""


def _visit(recording: Recording, node: GrownNode, look: Callable[[Reached], T]) -> T:
    seen = []

    def listen(event: Event) -> None:
        if isinstance(event, Reached):
            if event.branches == node.branches:
                seen.append(look(event))
                raise _ArrivedError
            is_on_the_way = event.branches == node.branches[: len(event.branches)]
            event.choose(recording.tests[event.branches] if is_on_the_way else None)

    with suppress(_ArrivedError):
        recording.subject.learn(listen)
    return seen[0]


def working(recording: Recording, node: GrownNode) -> Fields:
    subject = recording.subject
    trace = Trace(subject.examples.attributes, subject.costs)

    def look(event: Reached) -> list[tuple[int, float]]:
        trace(event)
        if subject.rows_in(event.figures) < EPSILON:
            return []
        trace(event.score())
        return event.rows()

    rows = _visit(recording, node, look)
    trace(node.outcome)
    step = trace.steps[0]
    sheets, words = _narrated(subject, step)
    return {
        "at": node.branches,
        "place": f"At {place(step.path)}",
        **words,
        **_verdict_by_hand(node),
        "options": _options(subject, step, sheets),
        "examples": _examples(subject, rows),
    }


def _narrated(subject: Subject, step: Step) -> tuple[dict[str, Fields], Fields]:
    """The blocks of `leafrule gain`, dealt out: each attribute's, by name, and the node's own."""
    narrator = Narrator(subject.examples.target.values, subject.algorithm)
    _, *blocks, verdict = narrator.step(step)
    words = {"opening": blocks[:1], "measures": [], "remarks": [], "verdict": verdict}
    if not step.scored:
        return {}, words
    *tables, last = (n for n, block in enumerate(blocks) if isinstance(block, Table))
    header, *lines = asdict(blocks[last])["rows"]  # type: ignore[arg-type]
    measures = [name for name in header[1:] if name]
    sheets = {
        name: {
            "figures": cells[: len(measures)],
            "remark": "".join(cells[len(measures) :]),
            "blocks": _as_fields(blocks[first : first + 2]),
        }
        for (name, *cells), first in zip(lines, tables, strict=True)
    }
    opening, remarks = _as_fields(blocks[: tables[0] - 1]), blocks[last + 1 :]
    return sheets, words | {"opening": opening, "measures": measures, "remarks": remarks}


def _as_fields(blocks: Sequence[Block]) -> list[object]:
    return [block if isinstance(block, str) else asdict(block) for block in blocks]


def _verdict_by_hand(node: GrownNode) -> Fields:
    if not isinstance(event := node.outcome, Divided):
        return {"verdict": "You made this a leaf."} if event.reason is Stop.BY_HAND else {}
    is_cut = isinstance(event.test, ThresholdTest)
    test = event.test.conditions()[0] if is_cut else event.test.attribute.name
    return {"verdict": f"You chose {test}."} if event.is_by_hand else {}


def _options(subject: Subject, step: Step, sheets: dict[str, Fields]) -> list[Fields]:
    """The ranked attributes; then the other numbers, as a person may yet cut one."""
    gains = {each.attribute.name: max(0.0, each.gain - each.luck) for each in step.scored}
    most, examples = max(gains.values(), default=0.0) or 1.0, subject.examples
    columns = {each.name: column for column, each in enumerate(examples.attributes)}
    others = [name for name in step.unusable if columns[name] in subject.training.rankings]
    return [
        {
            "name": name,
            "column": columns[name],
            "isNumber": columns[name] in subject.training.rankings,
            "isChosen": name == step.winner,
            "hasTest": name in gains,
            "length": round(gains.get(name, 0.0) / most, 3),
            **sheets.get(name, {}),
        }
        for name in (*gains, *others)
    ]


def _examples(subject: Subject, rows: list[tuple[int, float]]) -> Fields:
    examples, shown = subject.examples, nsmallest(_MOST_EXAMPLES, rows)
    is_weighted = any(weight != 1 for _, weight in shown)
    names = [each.name for each in (*examples.attributes, examples.target)]
    lines = [
        [subject.colour_of(row), row + 1, *[amount(weight)] * is_weighted, *subject.cells(row)]
        for row, weight in shown
    ]
    first = f"first {len(shown)} of " * (len(shown) < len(rows))
    title = f"The {first}{counted(len(rows), 'row')} here"
    return {"title": title, "header": ["row", *["weight"] * is_weighted, *names], "rows": lines}


def cuts(recording: Recording, node: GrownNode, column: int) -> Fields:
    """A number's histogram at a node, and the gain of each cut."""
    subject = recording.subject
    attribute, cells = subject.examples.attributes[column], subject.examples.columns[column]
    rows, found = _visit(recording, node, lambda x: (x.rows(), x.score().cuts(attribute.name)))
    known = [(cells[row], subject.colour_of(row), weight) for row, weight in rows]
    known = [each for each in known if each[0] == each[0]]
    axis, algorithm = Axis.around(attribute, (each[0] for each in known)), subject.algorithm
    test = recording.tests.get(node.branches)
    own = (
        test.threshold
        if isinstance(test, ThresholdTest) and test.attribute.name == attribute.name
        else None
    )

    def merit(cut: Cut) -> tuple[bool, float]:
        return own is not None and cut[0] <= own < cut[1], cut[2]

    run = len(found) // _MOST_CUTS + 1
    found = [max(found[first : first + run], key=merit) for first in range(0, len(found), run)]
    name = "gain" + ", before the charge for choosing a cut" * algorithm.limits.charges_for_cuts
    top, gains = amounts_axis(name, max((gain for _, _, gain in found), default=0.0))

    def fields(cut: Cut) -> Fields:
        low, high, gain = cut
        threshold = axis.text(own if own is not None and merit(cut)[0] else low)
        gained = figure(algorithm.splitter.criterion, gain)
        return {
            "place": (axis.place(low) + axis.place(high)) / 2,
            "height": round(max(0.0, gain) / top, 4),
            "threshold": threshold,
            "text": f"{attribute.name} ≤ {threshold} gains {gained}",
        }

    start = found.index(max(found, key=merit)) if found else None
    plots = {"axis": axis.fields(), "gains": gains, **_histogram(axis, known)}
    return plots | {"cuts": list(map(fields, found)), "start": start}


def _histogram(axis: Axis, known: list[tuple[float, int, float]]) -> Fields:
    """`known` has each row's value, colour and weight."""
    places = {cell: axis.place(cell) for cell in {each[0] for each in known}}
    width = min([1 / _BINS, *(b - a for a, b in pairwise(sorted(places.values())))])
    if len(places) > _MOST_OWN_BARS or width < 1 / (3 * _MOST_OWN_BARS):
        width = 1 / _BINS
        places = {cell: (min(x // width, _BINS - 1) + 0.5) * width for cell, x in places.items()}
    stacks: dict[float, Any] = defaultdict(Counter)
    for cell, colour, weight in known:
        stacks[places[cell]][colour] += weight
    top, counts = amounts_axis("rows", max((x.total() for x in stacks.values()), default=0.0))

    def parts(stack: Any) -> list[tuple[int, float, float]]:
        colours = sorted(stack)
        heights = [round(x / top, 4) for x in accumulate(map(stack.get, colours), initial=0)]
        return [(colour, *ends) for colour, ends in zip(colours, pairwise(heights), strict=True)]

    bars = [
        (round(middle - width / 2, 4), round(middle + width / 2, 4), parts(stack))
        for middle, stack in stacks.items()
    ]
    return {"bars": bars, "counts": counts}
