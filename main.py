# main.py
"""The course program: learn the restaurant tree, and print each leaf's rule."""

import csv
import os
import sys
from argparse import ArgumentParser, Namespace
from io import StringIO, TextIOWrapper
from pathlib import Path
from typing import Any

from example_class import Example, ExampleArray, LeafruleError

DATA_FILE = Path(__file__).resolve().with_name("example_data.txt")


def learn(examples: ExampleArray, options: Namespace) -> Any:
    import decision_tree_class as trees  # Here, as milestones 1 to 3 come before that file.

    splitter = trees.RandomSplitter(options.seed) if options.split == "random" else None
    return trees.DecisionTree.learn(examples, splitter)


def demonstrate(options: Namespace, path: Path, read: Any, learn: Any) -> None:
    """Print the rules, or give a graded demo. Milestone 6 is all the others together."""
    if options.milestone in (1, 6):
        print("Milestone 1: an Example, made by the main program, prints itself.")
        Example({"Patrons": "Some", "Hungry": "Yes"}, "WillWait", "Yes").print_to(sys.stdout)
    if options.milestone == 1:
        return
    examples = read(path)
    print(f"{path.name}: the class is {examples.target.name}", file=sys.stderr)
    if options.milestone in (2, 6):
        print(f"\nMilestone 2: the data, organised in the text file {path.name}.")
        print(path.read_text(encoding="utf-8-sig", errors="replace").rstrip(), end="\n\n")
        for attribute in (*examples.attributes, examples.target):
            print(f"{attribute.name}: {', '.join(attribute.values) or 'a quantity'}")
    if options.milestone in (3, 6):
        print("\nMilestone 3: the file read into an array of examples, each printed by its method.")
        for example in examples:
            example.print_to(sys.stdout)
    if options.milestone in (4, 6):
        print("\nMilestone 4: the algorithm forms the tree.")
        print(*learn(examples, options).outline(), sep="\n")
    if options.milestone in (5, 6):
        for leaf_first, way in ((False, "the root to each leaf"), (True, "each leaf to the root")):
            print(f"\nMilestone 5: a method of the tree outputs the rules, from {way}.")
            learn(examples, options).print_rules(sys.stdout, leaf_first)
    if options.milestone is None:
        learn(examples, options).print_rules(sys.stdout, options.order == "leaf-first")


def main(arguments: list[str] | None = None, data_file: Path = DATA_FILE) -> int:
    parser = ArgumentParser("main.py", description=__doc__, allow_abbrev=False)
    parser.add_argument("file", nargs="?", help="any table; it takes `leafrule learn`'s options")
    parser.add_argument("--split", default="gain", help="gain (the default) or random")
    parser.add_argument("--seed", type=int, default=1, help="for --split random (default: 1)")
    parser.add_argument("--order", choices=("root-first", "leaf-first"), default="root-first")
    parser.add_argument("--milestone", type=int, choices=range(1, 7), help="run a graded demo")
    options, others = parser.parse_known_args(arguments)
    try:
        if options.file or others or options.split not in ("gain", "random"):
            from leafrule.cli.named_table import take_over

            return take_over(parser, arguments, data_file, demonstrate)
        sys.stdout = sys.stdout or StringIO()  # A program without a console has none.
        if isinstance(sys.stdout, TextIOWrapper):  # Any name prints, and a failure shows at once.
            sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
        demonstrate(options, data_file, ExampleArray.read, learn)
        return 0
    except BrokenPipeError:  # As after `| head`. An ordinary exit would try to write again.
        os._exit(141)
    except ModuleNotFoundError as error:
        print(f"main.py: for that, {error.name} must stand beside this file", file=sys.stderr)
    except (LeafruleError, OSError, csv.Error) as error:
        print(f"main.py: {error}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
