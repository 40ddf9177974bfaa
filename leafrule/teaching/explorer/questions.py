"""What the page can ask, such as node/3, of the tree that some edits make."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import permutations
from pathlib import PurePath

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule.learners import LEARNERS
from leafrule.teaching.explorer import asides, errors, nodes
from leafrule.teaching.explorer.page import as_json
from leafrule.teaching.explorer.recording import GrownNode, Recording
from leafrule.teaching.explorer.regions import regions
from leafrule.teaching.explorer.steering import Edit, read_edits
from leafrule.teaching.explorer.subject import MOST_DOTS, Fields, Subject
from leafrule.wording import counted
from leafrule.writing import render

_TREES_KEPT = 8  # So that Undo is quick.
_PAIRED_NUMBERS = 6  # A file has the regions of each pair of the most telling ones.
_FILE_BYTES = 12_000_000  # For the nodes' working, heaviest node first.
_FILE_CELLS = 300_000_000  # Likewise, as each answer has to go through the table again.


class Explorer:
    """It keeps nothing that a page relies on: each question comes with all the edits."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self._learners = subject, Recording(subject, ())
        self._edited = lru_cache(_TREES_KEPT)(lambda edits: Recording(subject, edits))
        self._record = lru_cache(_TREES_KEPT)(errors.record)
        self._questions: dict[str, Callable[..., Fields]] = {
            "about": lambda _: self._about(),
            "lesson": Recording.fields,
            "node/N": lambda tree, node: nodes.working(tree, _node(tree, node)),
            "cuts/N/N": self._cuts,
            "scores": self._scores,
            "sizes": lru_cache(_TREES_KEPT)(errors.sizes),
            "regions/N/N": lambda _, x, y: regions(subject, self._number(x), self._number(y)),
            "row/N": self._row,
            "coin": lambda _: asides.coin(),
            "model": self._model,
        }

    def answer(self, question: str, edits: object = ()) -> Fields:
        number = r"(?<=/)[0-9]{1,9}(?=/|$)"
        if "N" in question or not (ask := self._questions.get(re.sub(number, "N", question))):
            raise LeafruleError(f"there is no question {question[:40]!r}")
        made: tuple[Edit, ...] = read_edits(edits)
        tree = self._edited(made) if made else self._learners
        return ask(tree, *map(int, re.findall(number, question)))

    def _about(self) -> Fields:
        subject, examples = self.subject, self.subject.examples
        worths = self._learners.model.importances()
        numbers = sorted(subject.training.rankings, key=lambda column: -worths[column])
        rows = subject.shown_rows if len(examples) <= MOST_DOTS else ()
        sizes = counted(len(examples), "row"), counted(len(examples.attributes), "attribute")
        weighted = ["nodes count rows by their class's weight"] * bool(subject.options.class_weight)
        return {
            "summary": " · ".join((LEARNERS[subject.algorithm_name].title, *sizes, *weighted)),
            "target": examples.target.name,
            "hasClasses": examples.target.is_nominal,
            "names": subject.colouring.names,
            "colours": subject.colouring.colours,
            "dots": sorted(((row, subject.colour_of(row)) for row in rows), key=lambda x: x[1]),
            "numbers": [{"column": x, "name": examples.attributes[x].name} for x in numbers],
            "rowsToFollow": len(examples),
        }

    def _number(self, column: int) -> int:
        if column not in self.subject.training.rankings:
            raise LeafruleError(f"column {column} is not a number")
        return column

    def _cuts(self, tree: Recording, place: int, column: int) -> Fields:
        if self.subject.rows_in((node := _node(tree, place)).figures) < EPSILON:
            raise LeafruleError("no rows come to that node")
        return nodes.cuts(tree, node, self._number(column))

    def _scores(self, tree: Recording) -> Fields:
        own = self._record(tree) if tree.edits else None
        return errors.scoreboard(self.subject, self._record(self._learners)[0], own)

    def _row(self, tree: Recording, number: int) -> Fields:
        if not 1 <= number <= len(self.subject.examples):
            raise LeafruleError(f"there is no row {number}")
        return asides.row_story(tree, number - 1)

    def _model(self, tree: Recording) -> Fields:
        name = f"{PurePath(self.subject.title).stem}.json"
        return {"name": name, "text": render(tree.model, "json")}

    # ---- For a file, which must hold its answers beforehand

    def all_answers(self) -> dict[str, Fields]:
        about, examples = self._about(), self.subject.examples
        about["numbers"] = about["numbers"][:_PAIRED_NUMBERS]
        about["rowsToFollow"] = rows = min(len(examples), MOST_DOTS)
        held = "all " if rows == len(examples) else "some of the "
        about["notice"] = (
            f"This file holds {held}{counted(len(examples), 'row')} of {self.subject.title}. "
            "Share it only with those who may see them."
        )
        pairs = permutations((each["column"] for each in about["numbers"]), 2)
        questions = ["lesson", "scores", "sizes", "coin"]
        questions += [f"regions/{x}/{y}" for x, y in pairs] + [f"row/{n + 1}" for n in range(rows)]
        answers = {"about": about, **{each: self.answer(each) for each in questions}}
        size = cells = 0
        for question, answer in self._workings():
            answers[question] = answer
            size += len(as_json(answer))
            cells += len(examples) * len(examples.attributes)
            if size > _FILE_BYTES or cells > _FILE_CELLS:
                break
        return answers

    def _workings(self) -> Iterator[tuple[str, Fields]]:
        grown = self._learners.nodes
        for node in sorted(grown, key=lambda node: -self.subject.rows_in(grown[node].figures)):
            yield f"node/{node}", (working := self.answer(f"node/{node}"))
            for option in working["options"]:
                if option["isNumber"] and option["hasTest"]:
                    question = f"cuts/{node}/{option['column']}"
                    yield question, self.answer(question)


def _node(tree: Recording, place: int) -> GrownNode:
    if place not in tree.nodes:
        raise LeafruleError(f"the tree has no node {place}")
    return tree.nodes[place]
