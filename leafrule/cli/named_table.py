"""Where `python main.py FILE` leads: the course's demos, on any table that the library reads."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from leafrule.cli import console
from leafrule.cli.options.learning import add_learning, learner_options
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import read_training
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.data.example_set import ExampleSet


@frozen
class NamedTable:
    """Stands in for main.py's `Course`."""

    options: Namespace
    path: Path

    def read(self) -> ExampleSet:
        examples = read_training(self.options)
        console.say(f"{self.path.name}: the class is {examples.target.name}")
        return examples

    def learn(self, examples: ExampleSet) -> DecisionTree:
        return DecisionTree.learn(examples, **learner_options(self.options))


def take_over(
    course_parser: ArgumentParser,
    arguments: Sequence[str] | None,
    data_file: Path,
    demonstrate: Callable[[Any], None],
) -> int:
    """Parse the arguments again, with every option that the library's messages may advise."""
    parser = ArgumentParser("main.py", parents=[course_parser], conflict_handler="resolve")
    add_reading(parser)
    add_learning(parser, "id3")
    options = parser.parse_args(arguments)
    options.data = options.file or str(data_file)
    return console.run("main.py", lambda: demonstrate(NamedTable(options, Path(options.data))))
