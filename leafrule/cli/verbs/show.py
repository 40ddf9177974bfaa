"""`leafrule show`: print a saved model."""

from argparse import ArgumentParser, Namespace

from leafrule.cli import console
from leafrule.cli.options.paths import protect
from leafrule.cli.options.writing import add_writing, output_format
from leafrule.writing import render

EXAMPLES = ("iris.json --top 3", "iris.json --format sql --dialect postgres --class Iris-setosa")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    add_writing(parser)


def run(args: Namespace) -> None:
    from leafrule.models.saving import load

    protect([args.model], [args.output])
    model = load(args.model)
    name, style = output_format(args, type(model))
    console.put([render(model, name, **style)], args.output)
