"""dt_create and dt_predict, which both take NAMES DATA TREE."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options.paths import protect
from leafrule.cli.options.reading import add_reading, read_options
from leafrule.cli.reporting import read_training, summarise
from leafrule.models.tree.model import DecisionTree
from leafrule.wording import lines_of, score
from leafrule.writing import render


def dt_create(arguments: Sequence[str] | None = None) -> int:
    purpose = "Learn an unpruned tree by pairwise gain, save it as TREE, and print it."
    return _run("dt_create", purpose, _create, arguments)


def dt_predict(arguments: Sequence[str] | None = None) -> int:
    purpose = "Test the saved TREE on DATA, and print a confusion matrix and the accuracy."
    return _run("dt_predict", purpose, _predict, arguments)


def _run(
    program: str, purpose: str, work: Callable[[Namespace], None], arguments: Sequence[str] | None
) -> int:
    example = f"example: {program} tennis.names tennis.data tennis.tree"
    parser = ArgumentParser(program, description=purpose, epilog=example)
    parser.add_argument("names", metavar="NAMES", help="the columns, in C4.5's format")
    parser.add_argument("data", metavar="DATA", help="the rows, in C4.5's format")
    parser.add_argument("tree", metavar="TREE", help="the saved tree")
    add_reading(parser)
    args = parser.parse_args(arguments)

    def checked_work() -> None:
        if args.data.lower().endswith(".names") or args.tree.lower().endswith(".names"):
            raise LeafruleError("the names file comes first: the order is NAMES DATA TREE")
        work(args)

    return console.run(program, checked_work)


def _create(args: Namespace) -> None:
    protect([args.names, args.data], [], args.tree)
    examples = read_training(args)
    tree = DecisionTree.learn(examples, "id3", split="pairwise")
    summarise(args.data, examples, "id3 with pairwise gain")
    console.put([render(tree, "json")], args.tree)
    console.put([render(tree, "outline")])


def _predict(args: Namespace) -> None:
    from leafrule.judging.evaluation import evaluate
    from leafrule.models.saving import load
    from leafrule.reading import read_table
    from leafrule.reading.matching import examples_for
    from leafrule.writing.scores import matrix_lines

    model, options = load(args.tree), read_options(args)
    if not model.target.is_nominal:
        raise LeafruleError(
            f"{args.tree} predicts a number, so it has no confusion matrix; "
            f"run: leafrule evaluate {args.tree} --test {args.data}"
        )
    examples = examples_for(model, read_table(args.data, options), options, labelled=True)
    console.note(examples.notes)
    result = evaluate(model, examples)
    console.say(f"{args.data}: {score(result.correct, result.total, 2)} right")
    turned = list(zip(*result.matrix, strict=True))
    lines = matrix_lines(result.classes, turned, "predicted", "actual")
    console.put([lines_of([*lines, "", f"Accuracy = {100 * result.accuracy:6.2f}%"])])
