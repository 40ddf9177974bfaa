"""What the verbs say on standard error about what they read and did."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from decision_tree_class import EPSILON
from leafrule.cli import console
from leafrule.cli.options.reading import read_options
from leafrule.models.base import Model
from leafrule.reading import read_table
from leafrule.reading.roles import training_examples
from leafrule.wording import counted
from leafrule_engine.data.example_set import ExampleSet

DEFAULT_FOLDS = 10
_RARE = 0.35  # Of the rows. Such a class is seldom the commonest anywhere.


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
    classes = counted(len(examples.target.values), "class")
    target = (
        f"target {examples.target.name} ({classes if examples.target.is_nominal else 'a number'})"
    )
    origin = "standard input" if name == "-" else name
    console.say(f"{origin}: {counted(len(examples), 'row')}, {attributes}, {target}; {done}")


def add_class(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument("--class", dest="positive", metavar="NAME", help=purpose)


def fold_count(args: Namespace, examples: ExampleSet) -> int:
    """Ten unless told, or one for each row of a smaller table."""
    folds: int = min(DEFAULT_FOLDS, len(examples)) if args.folds is None else args.folds
    return folds


def advice_on(model: Model, args: Namespace) -> list[str]:
    """If the model tests nothing: why, and what would change that."""
    if model.tested():
        return []
    counts, reason = [count for count in model.class_counts if count >= EPSILON], model.why_one_rule
    if len(counts) == 1:
        reason = "every row has the same class"
    elif not model.attributes:
        reason = "no attribute is left to test; --nominal keeps a column that was left out"
    notes = [f"there is {'one' if model.rule_count else 'no'} rule: {reason}"]
    if len(counts) > 1 and min(counts) < _RARE * sum(counts) and args.algorithm != "cart":
        notes.append(
            "one class is rare; --algorithm cart finds the segments in which it is less so"
        )
    if args.target is None:
        notes.append(
            f"the target is the last column, {model.target.name!r}; --target names another"
        )
    return notes
