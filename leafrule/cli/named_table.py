"""Where `python main.py FILE` leads: the course's demos, on any table that the library reads."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from leafrule import DecisionTree, ExampleSet
from leafrule.cli import console
from leafrule.cli.options.learning import add_learning, learner_options
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import read_training
from leafrule_engine.algorithms import ALGORITHMS


def take_over(
    course_parser: ArgumentParser,
    arguments: Sequence[str] | None,
    data_file: Path,
    demonstrate: Callable[..., None],
) -> int:
    """Run main.py's `demonstrate` with the library's reader and learner.

    The arguments are parsed again, with every option that the library's messages may advise.
    """
    parser = ArgumentParser("main.py", parents=[course_parser], conflict_handler="resolve")
    add_reading(parser)
    add_learning(parser, "id3")
    options = parser.parse_args(arguments)
    if options.algorithm not in (None, *ALGORITHMS) or options.max_rules is not None:
        parser.error("only a tree has leaves to print; use `leafrule learn` for it")
    options.data = options.file or str(data_file)
    path = Path(options.data)
    return console.run(
        "main.py", lambda: demonstrate(options, path, lambda _: read_training(options), _learn)
    )


def _learn(examples: ExampleSet, options: Namespace) -> DecisionTree:
    return DecisionTree.learn(examples, **learner_options(options))
