"""`leafrule explore`: watch a tree grow in a browser, and grow it yourself."""

import signal
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from threading import Thread

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options.learning import add_learning, algorithm_of, learner_options
from leafrule.cli.options.paths import protect
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import fold_count, read_training, summarise
from leafrule.judging.folds import Folds
from leafrule.teaching.explorer.page import page
from leafrule.teaching.explorer.questions import Explorer
from leafrule.teaching.explorer.subject import Subject
from leafrule_engine.algorithms import ALGORITHMS, TreeOptions
from leafrule_engine.columns.training import TrainingSet

EXAMPLES = (
    "restaurant.csv",
    "iris.csv --algorithm c45",
    "restaurant.csv --output lesson.html",
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA")
    add("--output", metavar="PATH", help="write one HTML file, which needs no Python")
    add("--port", type=int, metavar="N", help="where to listen (default: any free port)")
    add("--no-browser", action="store_true", help="print the address, but do not open it")
    add("--folds", type=int, metavar="K", help="for the held-out figures (default: 10)")
    add_reading(parser)
    add_learning(parser, "id3")


def run(args: Namespace) -> None:
    if args.algorithm not in (None, *ALGORITHMS):
        raise LeafruleError(f"explore grows a tree, so it does not apply to {args.algorithm}")
    if args.output and args.port is not None:
        raise LeafruleError("--port does not go with --output, which starts no server")
    protect([args.data], [args.output])
    if args.output not in (None, "-") and Path(args.output).suffix.lower() not in (".html", ".htm"):
        raise LeafruleError(f"explore writes a web page, so {args.output!r} must end in .html")
    explorer = Explorer(subject_of(args))
    if not args.output:
        _serve(explorer, args)
        return
    console.put([page(explorer.subject.title, explorer.all_answers())], args.output)
    console.note(["the page holds the table's rows; share it only with those who may see them"])


def subject_of(args: Namespace) -> Subject:
    options = TreeOptions.of({k: v for k, v in learner_options(args).items() if k != "algorithm"})
    examples = read_training(args)
    if len(examples) < 2:
        raise LeafruleError("explore needs at least 2 rows, so that one can be held out")
    name, training = algorithm_of(args, examples), TrainingSet.of(examples, options.n_jobs)
    folds = Folds.dealt(examples, fold_count(args, examples), args.seed)
    summarise(args.data, examples, f"exploring {name}")
    title = "standard input" if args.data == "-" else Path(args.data).name
    return Subject(title, training, name, options, folds)


def _serve(explorer: Explorer, args: Namespace) -> None:
    import webbrowser

    from leafrule.teaching.explorer.server import Server

    with (
        Server(explorer, args.port or 0) as server,
        console.on_interrupt(signal.default_int_handler),
        suppress(KeyboardInterrupt),
    ):
        print(server.address, flush=True)
        console.say("Open that address in a browser on this computer. Ctrl-C stops the server.")
        if not args.no_browser:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
