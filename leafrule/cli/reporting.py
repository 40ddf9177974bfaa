"""What the verbs say on standard error about what they read and did."""

from argparse import Namespace
from collections import Counter

from leafrule.cli import console
from leafrule.cli.options.reading import read_options
from leafrule.models.base import Model
from leafrule.models.tree.model import DecisionTree
from leafrule.reading import read_table
from leafrule.reading.roles import training_examples
from leafrule.wording import amount, counted
from leafrule_engine.criteria import EPSILON
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.settings import C45_MIN_LEAF

DEFAULT_FOLDS = 10


def read_training(args: Namespace) -> ExampleSet:
    options = read_options(args)
    examples = training_examples(read_table(args.data, options), options)
    console.note(examples.notes)
    return examples


def summarise(name: str, examples: ExampleSet, done: str) -> None:
    kinds = Counter(attribute.kind for attribute in examples.attributes)
    attributes = counted(len(examples.attributes), "attribute")
    if kinds:
        attributes += f" ({', '.join(f'{count:,} {kind}' for kind, count in kinds.items())})"
    target = f"target {examples.target.name} ({counted(len(examples.target.values), 'class')})"
    origin = "standard input" if name == "-" else name
    console.say(f"{origin}: {counted(len(examples), 'row')}, {attributes}, {target}; {done}")


def fold_count(args: Namespace, examples: ExampleSet) -> int:
    """Ten unless told, or one for each row of a smaller table."""
    folds: int = min(DEFAULT_FOLDS, len(examples)) if args.folds is None else args.folds
    return folds


def folds_used(folds: int, seed: int) -> str:
    return f"{folds}-fold stratified cross-validation, seed {seed}"


def why_one_rule(model: Model, args: Namespace) -> str | None:
    """If the model tests nothing: why, and what would change that."""
    if model.tested_attributes():
        return None
    counts = model.class_counts
    balance = "" if args.class_weight else "--class-weight balanced, "
    if sum(count >= EPSILON for count in counts) == 1:
        return "every row has the same class; --target chooses another column"
    if not model.attributes:
        return "no attribute is left to test; --nominal keeps a column that was left out"
    if not isinstance(model, DecisionTree):
        if args.max_rules == 1:
            return "--max-rules 1 allows only the default"
        return f"no other rule pays for its conditions; try {balance}--algorithm id3"
    if args.max_depth == 0:
        return "--max-depth 0 allows no test"
    if model.pruned and model.had_tests[1]:
        return f"pruning removed every test, as none is likely to help on new rows; try {balance}--unpruned"
    if model.had_tests[0]:
        return f"no test lowers the training errors; try {balance}--algorithm id3"
    least = C45_MIN_LEAF * (args.algorithm == "c45") if args.min_leaf is None else args.min_leaf
    if sum(counts) < 2 * least:
        return f"{counted(sum(counts), 'row')} cannot fill two branches of {amount(least)}; lower --min-leaf"
    if least or args.algorithm == "c45":
        options = (
            "a lower --min-leaf, or --algorithm id3"
            if args.algorithm == "c45"
            else "a lower --min-leaf"
        )
        return f"no test with {counted(least, 'row')} in two branches gains enough; try {options}"
    return "no attribute tells the rows apart, so no option would change that"
