"""`leafrule gain`: the sums behind a node's test, or the whole tree's."""

from argparse import ArgumentParser, Namespace

from example_class import LeafruleError
from leafrule.cli.options.learning import add_learning, algorithm_of, learner_options
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import read_training, summarise
from leafrule.cli.verbs.entropy import add_layouts, put_working
from leafrule.teaching import sums
from leafrule.teaching.pruning import decision_fields, size_fields
from leafrule.teaching.trace import MOST_NODES, trace_node, trace_steps
from leafrule.teaching.working import Narrator
from leafrule_engine.algorithms import ALGORITHMS, TreeOptions, algorithm_for
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.options import require
from leafrule_engine.splitters import SPLITTERS, GainRatioSplitter

EXAMPLES = (
    "credit.csv",
    "restaurant.csv --where Patrons=Full",
    "iris.csv --steps --algorithm c45 --markdown",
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
    add_reading(parser)
    add_learning(parser, "id3")
    add_layouts(parser)


def run(args: Namespace) -> None:
    if args.algorithm not in (None, *ALGORITHMS):
        raise LeafruleError(f"gain works through a tree, so it does not apply to {args.algorithm}")
    require(args.nodes is None or args.nodes > 0, "nodes", args.nodes, "1 or more")
    if args.nodes and not args.steps:
        raise LeafruleError("--nodes goes with --steps")
    options = TreeOptions.of({k: v for k, v in learner_options(args).items() if k != "algorithm"})
    if args.counts:
        _gain_of_counts(args, options)
        return
    examples = read_training(args)
    name, training = algorithm_of(args, examples), TrainingSet.of(examples, options.n_jobs)
    algorithm = algorithm_for(name, options, training)
    narrator = Narrator(examples.target.values, algorithm)
    summarise(args.data, examples, f"the working of {name}")
    if not args.steps:
        step = trace_node(training, algorithm, args.where or [])
        put_working(args, narrator.step(step), narrator.step_fields(step))
        return
    trace, tree = trace_steps(training, algorithm, args.where or [], args.nodes)
    fields = args.json and {
        "nodes": list(map(narrator.step_fields, trace.steps)),
        "pruning": list(map(decision_fields, trace.decisions)),
        "size": trace.sized and size_fields(trace.sized),
        "next": trace.next_path and [each.in_full() for each in trace.next_path],
    }
    put_working(args, narrator.tree(trace, tree), fields)


def _gain_of_counts(args: Namespace, options: TreeOptions) -> None:
    if args.steps or args.where:
        raise LeafruleError("--steps and --where need a table, not --counts")
    split = {"c45": "gain-ratio", "cart": "gini"}.get(args.algorithm, "gain")
    splitter, table = options.splitter(SPLITTERS[split](0)), sums.read_count_table(args.counts)
    asked = (splitter.criterion, table, isinstance(splitter, GainRatioSplitter))
    put_working(args, sums.count_table_blocks(*asked), sums.count_table_fields(*asked))
