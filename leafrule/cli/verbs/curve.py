"""`leafrule curve`: overfitting, bias and variance, and the learning curve."""

from argparse import ArgumentParser, Namespace
from pathlib import PurePath

from attrs import asdict

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.cli.options.learning import add_learning, algorithm_of, learner_options
from leafrule.cli.options.paths import protect
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import read_training, summarise
from leafrule.extras import require
from leafrule.judging.curve import FOLDS, MOST_ROUNDS, sweep_curve
from leafrule.judging.sweeps import SWEEPS
from leafrule.wording import lines_of
from leafrule.writing import curves

EXAMPLES = (
    "iris.csv --algorithm id3 --output curve.png",
    "iris.csv --sweep max-depth --values 1 2 3 4",
    "iris.csv --algorithm id3 --sweep rows",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sweep", choices=SWEEPS, default="min-leaf", help="default: min-leaf")
    parser.add_argument("--values", nargs="+", type=int, metavar="N", help="the settings to try")
    parser.add_argument(
        "--rounds",
        type=int,
        metavar="N",
        help=f"of cross-validation (default: up to {MOST_ROUNDS})",
    )
    parser.add_argument(
        "--sample",
        type=int,
        metavar="N",
        help="the most rows to use (default: a few seconds' worth)",
    )
    parser.add_argument("--output", metavar="PATH", help="draw the curves: .png, .svg or .pdf")
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--folds", type=int, metavar="K", help=f"default: {FOLDS}")
    add_json(parser)
    add_reading(parser)
    add_learning(parser)


def run(args: Namespace) -> None:
    suffix = PurePath(args.output or "").suffix.lower()
    if args.output:
        if suffix not in curves.PICTURE_SUFFIXES:
            raise LeafruleError(f"--output must end in {', '.join(curves.PICTURE_SUFFIXES)}")
        require("matplotlib", "plot", "drawing a curve")
    protect([args.data], [args.output])
    options, examples = learner_options(args), read_training(args)
    options["algorithm"] = args.algorithm = algorithm_of(args, examples)
    asked = args.sweep, args.values, args.folds, args.rounds, args.sample
    result = sweep_curve(examples, *asked, **options)
    summarise(args.data, examples, f"swept {args.sweep} for {args.algorithm}")
    if args.algorithm != "id3" and not args.unpruned and args.sweep != "rows":
        other = " or --algorithm id3" * examples.target.is_nominal
        console.note([f"pruning hides most of the overfitting; --unpruned{other} shows it"])
    if result.rows < len(examples) and args.sample is None:
        console.note([f"a sample was used, to be quick; --sample {len(examples)} takes every row"])
    if args.output:
        title = f"{PurePath(args.data).name}: {examples.target.name} by {args.algorithm}"
        console.put([curves.draw(result, title, suffix)], args.output)
    if args.json:
        console.put_json({**asdict(result), "best": result.best.setting})
    else:
        console.put([lines_of(curves.curve_lines(result))])
