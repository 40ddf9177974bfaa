"""`leafrule learn`: learn from a table, and print the rules."""

from argparse import ArgumentParser, Namespace

from leafrule import learners as learning
from leafrule.cli import console
from leafrule.cli.options.learning import add_learning, algorithm_of, learner_options
from leafrule.cli.options.paths import protect
from leafrule.cli.options.reading import add_reading
from leafrule.cli.options.writing import add_writing, output_format
from leafrule.cli.reporting import advice_on, read_training, summarise
from leafrule.learners import LEARNERS
from leafrule.models import model_class
from leafrule.models.base import Model
from leafrule.wording import counted
from leafrule.writing import render

EXAMPLES = (
    "iris.csv --save iris.json",
    "iris.csv --format tree",
    "iris.csv --algorithm compact",
    "iris.csv --output iris.svg",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--save", metavar="MODEL", help="keep the model, as JSON")
    for add in (add_reading, add_learning, add_writing):
        add(parser)


def run(args: Namespace) -> None:
    name, style = output_format(args, model_class(LEARNERS[args.algorithm or "c45"].model))
    protect([args.data], [args.output], args.save)
    model = learned(args)
    if args.save:  # First, so that a format that fails does not cost the learning.
        console.put([render(model, "json")], args.save)
    console.put([render(model, name, **style)], args.output)


def learned(args: Namespace) -> Model:
    options, examples = learner_options(args), read_training(args)
    model = learning.learn(examples, **options)
    done = f"{algorithm_of(args, examples)} learned {counted(model.rule_count, 'rule')}"
    summarise(args.data, examples, done)
    console.note(advice_on(model, args))
    return model
