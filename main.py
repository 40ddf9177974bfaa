# main.py
"""The course program: learn the restaurant tree, and print each leaf's rule."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from attrs import frozen

from example_class import Example, ExampleArray, LeafruleError

DATA_FILE = Path(__file__).resolve().with_name("example_data.txt")


@frozen
class Course:
    """Reads the examples and learns the tree, with the classes in this folder."""

    options: Namespace
    path: Path

    def read(self) -> ExampleArray:
        examples = ExampleArray.read(self.path)
        print(f"{self.path.name}: the class is {examples.target.name}", file=sys.stderr)
        return examples

    def learn(self, examples: ExampleArray) -> Any:
        import decision_tree_class as trees  # Here, as milestones 1 to 3 come before that file.

        is_random, seed = self.options.split == "random", self.options.seed
        splitter = trees.RandomSplitter(seed) if is_random else trees.GainSplitter()
        return trees.DecisionTree.learn(examples, splitter)


def demonstrate(course: Course) -> None:
    """Print the rules, or give a graded demo. Milestone 6 is all the others together."""
    milestone = course.options.milestone
    if milestone in (1, 6):
        print("Milestone 1: an Example, made by the main program, prints itself.")
        Example({"Patrons": "Some", "Hungry": "Yes"}, "WillWait", "Yes").print_to(sys.stdout)
    if milestone == 1:
        return
    examples = course.read()
    if milestone in (2, 6):
        print(f"\nMilestone 2: the data, organised in the text file {course.path.name}.")
        print(course.path.read_text(encoding="utf-8-sig", errors="replace").rstrip(), end="\n\n")
        for attribute in (*examples.attributes, examples.target):
            print(f"{attribute.name}: {', '.join(attribute.values) or 'a quantity'}")
    if milestone in (3, 6):
        print("\nMilestone 3: the file read into an array of examples, each printed by its method.")
        for example in examples:
            example.print_to(sys.stdout)
    if milestone in (2, 3):
        return
    tree = course.learn(examples)
    if milestone in (4, 6):
        print(f"\nMilestone 4: the algorithm forms the tree, splitting by {course.options.split}.")
        print(*tree.outline(), sep="\n")
    if milestone in (5, 6):
        print("\nMilestone 5: a method of the tree outputs the rules, from the root to each leaf.")
        tree.print_rules(sys.stdout)
        print("\nFrom each leaf back to the root, as the traversal finds them:")
        tree.print_rules(sys.stdout, leaf_first=True)
    if milestone is None:
        tree.print_rules(sys.stdout, leaf_first=course.options.order == "leaf-first")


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
        demonstrate(Course(options, data_file))
    except ModuleNotFoundError as error:
        print(f"main.py: for that, {error.name} must stand beside this file", file=sys.stderr)
    except (LeafruleError, OSError) as error:
        print(f"main.py: {error}", file=sys.stderr)
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main())
