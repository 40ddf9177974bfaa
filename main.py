# main.py
"""The course program: learn the restaurant tree, and print each leaf's rule.

Run `python main.py --milestone N` for one of the six graded demos.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import leafrule
from decision_tree_class import DecisionTree
from example_class import Example, ExampleSet
from leafrule.cli import console
from leafrule_engine.settings import SPLITTERS

DATA_FILE = Path(__file__).resolve().with_name("example_data.txt")


def read(options: Namespace) -> ExampleSet:
    """Read the data file into an array of examples."""
    examples = leafrule.read_examples(options.file)
    console.note(examples.notes)
    return examples


def learn(examples: ExampleSet, options: Namespace) -> DecisionTree:
    return DecisionTree.learn(examples, split=options.split, seed=options.seed)


def print_rules(options: Namespace) -> None:
    """The program itself: read the examples, build the tree, print the rules."""
    tree = learn(read(options), options)
    tree.print_rules(sys.stdout, leaf_first=options.order == "leaf-first")


def milestone_1(_: Namespace) -> None:
    print("Milestone 1: the Example class, and a main program that uses it.\n")
    example = Example({"Patrons": "Some", "Hungry": "Yes"}, target="WillWait", label="Yes")
    print("A record made in the program prints itself:")
    example.print_to(sys.stdout)
    print(f"Its value of Patrons is {example['Patrons']}, and its class is {example.label}.")


def milestone_2(options: Namespace) -> None:
    examples = read(options)
    print("Milestone 2: the data, organised in a text file.\n")
    print(f"{Path(options.file).name} names the attributes, then has one example to a line:")
    print(Path(options.file).read_text(encoding="utf-8-sig", errors="replace").rstrip(), end="\n\n")
    for attribute in (*examples.attributes, examples.target):
        print(f"{attribute.name}: {', '.join(attribute.values) or attribute.kind}")


def milestone_3(options: Namespace) -> None:
    examples = read(options)
    print("Milestone 3: the file read into an array of examples, each printed by its own method.\n")
    for number, example in enumerate(examples, start=1):
        print(f"{number:2}. ", end="")
        example.print_to(sys.stdout)


def milestone_4(options: Namespace) -> None:
    tree = learn(read(options), options)
    print(f"Milestone 4: the algorithm forms the tree, splitting by {options.split}.\n")
    print(leafrule.render(tree, "outline"), end="")


def milestone_5(options: Namespace) -> None:
    tree = learn(read(options), options)
    print("Milestone 5: a method of the tree class outputs the IF-THEN rules.\n")
    print("From the root to each leaf:")
    tree.print_rules(sys.stdout)
    print("\nFrom each leaf back to the root, as the traversal finds them:")
    tree.print_rules(sys.stdout, leaf_first=True)


def milestone_6(options: Namespace) -> None:
    print("Milestone 6: all of it together. README.md and report/paper.md document it.\n")
    for milestone in (milestone_3, milestone_4, milestone_5):
        milestone(options)
        print()
    examples = read(options)
    tree = learn(examples, options)
    right = sum(tree.classify(example) == example.label for example in examples)
    print(f"The tree gives {right} of its {len(examples)} training examples their own class.")


MILESTONES = (milestone_1, milestone_2, milestone_3, milestone_4, milestone_5, milestone_6)


def main(arguments: list[str] | None = None, data_file: Path = DATA_FILE) -> int:
    parser = ArgumentParser("main.py", description="Learn a tree, and print each leaf's rule.")
    parser.add_argument("file", nargs="?", default=data_file, help="default: example_data.txt")
    parser.add_argument("--split", choices=SPLITTERS, default="gain", help="default: gain")
    parser.add_argument("--seed", type=int, default=1, help="for --split random (default: 1)")
    parser.add_argument("--order", choices=("root-first", "leaf-first"), default="root-first")
    parser.add_argument("--milestone", type=int, choices=range(1, 7), help="run a graded demo")
    options = parser.parse_args(arguments)
    program = MILESTONES[options.milestone - 1] if options.milestone else print_rules
    return console.run("main.py", lambda: program(options))


if __name__ == "__main__":
    sys.exit(main())
