"""`leafrule curve`: overfitting, bias and variance."""

from argparse import ArgumentParser, Namespace
from pathlib import PurePath

from attrs import asdict

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.cli.options.learning import add_learning, algorithm_of, learner_options
from leafrule.cli.options.paths import protect
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import fold_count, folds_used, read_training, summarise
from leafrule.extras import require
from leafrule.judging import curve as curves
from leafrule.wording import counted, lines_of

EXAMPLES = (
    "iris.csv --algorithm id3 --output curve.png",
    "iris.csv --sweep max-depth --values 1 2 3 4",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--sweep", choices=("min-leaf", "max-depth"), default="min-leaf", help="default: min-leaf"
    )
    parser.add_argument("--values", nargs="+", type=int, metavar="N", help="the settings to try")
    parser.add_argument(
        "--rounds", type=int, default=20, metavar="N", help="bootstrap samples (default: 20)"
    )
    parser.add_argument("--output", metavar="PATH", help="draw the curves: .png, .svg or .pdf")
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--folds", type=int, metavar="K", help="default: 10")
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
    folds = fold_count(args, examples)
    result = curves.sweep_curve(examples, args.sweep, args.values, folds, args.rounds, **options)
    summarise(args.data, examples, f"swept {args.sweep} for {args.algorithm}")
    if args.algorithm == "c45" and not args.unpruned:
        console.note(
            ["pruning hides most of the overfitting; --unpruned or --algorithm id3 shows it"]
        )
    method = f"{folds_used(folds, args.seed)}; {counted(args.rounds, 'bootstrap sample')}"
    if args.output:
        title = f"{PurePath(args.data).name}: {args.algorithm}, {folds}-fold cross-validation"
        console.put([curves.draw(result, title, suffix)], args.output)
    if args.json:
        console.put_json({"method": method, **asdict(result), "best": result.best.setting})
    else:
        console.put([lines_of([method, "", *curves.curve_lines(result)])])
