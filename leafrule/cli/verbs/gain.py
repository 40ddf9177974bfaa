"""`leafrule gain`: the sums behind a node's test, or the whole tree's."""

from argparse import ArgumentParser, Namespace
from pathlib import PurePath

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options.learning import add_learning, algorithm_of, learner_options
from leafrule.cli.options.paths import protect
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import read_training, summarise
from leafrule.cli.verbs.entropy import add_layouts, put_working
from leafrule.learners import LEARNERS
from leafrule.teaching import sums
from leafrule.teaching.pruning import decision_fields, size_fields
from leafrule.teaching.solution import solution_page
from leafrule.teaching.trace import MOST_NODES, Trace, trace_node, trace_steps
from leafrule.teaching.working import Narrator
from leafrule_engine.algorithms import ALGORITHMS, TreeOptions, algorithm_for
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.options import require
from leafrule_engine.splitters import SPLITTERS, GainRatioSplitter

EXAMPLES = (
    "credit.csv",
    "restaurant.csv --where Patrons=Full",
    "iris.csv --steps --algorithm c45 --markdown",
    "restaurant.csv --steps --output solution.html",
    "--counts 63,6 7,24",
)


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("data", nargs="?", metavar="DATA")
    source.add_argument("--counts", nargs="+", metavar="N,N", help="each branch's class counts")
    parser.add_argument(
        "--where",
        nargs="+",
        action="extend",
        metavar="TEST",
        help="the way to a node: NAME=VALUE, NAME<=X, NAME>X, or any condition of a rule",
    )
    parser.add_argument("--steps", action="store_true", help="go on through the nodes below it")
    parser.add_argument(
        "--nodes",
        type=int,
        metavar="N",
        help=f"with --steps: how many (default: up to {MOST_NODES})",
    )
    parser.add_argument("--output", metavar="PAGE.html", help="write the working as a web page")
    add_reading(parser)
    add_learning(parser, "id3")
    add_layouts(parser)


def run(args: Namespace) -> None:
    _check(args)
    options = TreeOptions.of({k: v for k, v in learner_options(args).items() if k != "algorithm"})
    if args.counts:
        _gain_of_counts(args, options)
        return
    examples = read_training(args)
    name, training = algorithm_of(args, examples), TrainingSet.of(examples, options.n_jobs)
    algorithm = algorithm_for(name, options, training)
    narrator, where = Narrator(examples.target.values, algorithm), args.where or []
    summarise(args.data, examples, f"the working of {name}")
    if args.steps:
        trace, tree = trace_steps(training, algorithm, where, args.nodes)
        blocks, fields = narrator.tree(trace, tree), args.json and _fields(narrator, trace)
    else:
        step, tree = trace_node(training, algorithm, where), None
        blocks, fields = narrator.step(step), args.json and narrator.step_fields(step)
    if args.output:
        title = f"{LEARNERS[name].title}, worked for {examples.target.name}"
        console.put([solution_page(title, examples, blocks, tree, algorithm)], args.output)
    else:
        put_working(args, blocks, fields)


def _check(args: Namespace) -> None:
    if args.algorithm not in (None, *ALGORITHMS):
        raise LeafruleError(f"gain works through a tree, so it does not apply to {args.algorithm}")
    require(args.nodes is None or args.nodes > 0, "nodes", args.nodes, "1 or more")
    if args.nodes and not args.steps:
        raise LeafruleError("--nodes goes with --steps")
    if args.counts and (args.steps or args.where or args.output):
        raise LeafruleError("--steps, --where and --output need a table, not --counts")
    if args.output:
        if (
            args.json
            or args.markdown
            or PurePath(args.output).suffix.lower() not in (".html", ".htm")
        ):
            raise LeafruleError(
                "--output writes a web page, so it must end in .html, without --json or --markdown"
            )
        protect([args.data], [args.output])


def _fields(narrator: Narrator, trace: Trace) -> dict[str, object]:
    return {
        "nodes": list(map(narrator.step_fields, trace.steps)),
        "pruning": list(map(decision_fields, trace.decisions)),
        "size": trace.sized and size_fields(trace.sized),
        "next": trace.next_path and [each.in_full() for each in trace.next_path],
    }


def _gain_of_counts(args: Namespace, options: TreeOptions) -> None:
    split = {"c45": "gain-ratio", "cart": "gini"}.get(args.algorithm, "gain")
    splitter, table = options.splitter(SPLITTERS[split](0)), sums.read_count_table(args.counts)
    asked = (splitter.criterion, table, isinstance(splitter, GainRatioSplitter))
    put_working(args, sums.count_table_blocks(*asked), sums.count_table_fields(*asked))
