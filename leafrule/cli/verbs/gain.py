"""`leafrule gain`: the sums behind a node's test, or the whole tree's."""

from argparse import ArgumentParser, Namespace

from example_class import LeafruleError
from leafrule.cli.options.learning import add_learning, algorithm_of, learner_options
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import read_training, summarise
from leafrule.cli.verbs.entropy import add_layouts, put_working
from leafrule.teaching import sums
from leafrule.teaching.trace import trace_node, trace_tree
from leafrule.teaching.working import Narrator, decision_fields
from leafrule_engine.algorithms import ALGORITHMS, TreeOptions, algorithm_for
from leafrule_engine.columns.training import TrainingSet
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
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--where", nargs="+", action="extend", metavar="TEST", help="NAME=VALUE, NAME<=X or NAME>X"
    )
    where.add_argument("--steps", action="store_true", help="work through every node")
    add_reading(parser)
    add_learning(parser, "id3")
    add_layouts(parser)


def run(args: Namespace) -> None:
    if args.algorithm not in (None, *ALGORITHMS):
        raise LeafruleError(f"gain works through a tree, so it does not apply to {args.algorithm}")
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
    trace, tree = trace_tree(training, algorithm)
    fields = args.json and {
        "nodes": list(map(narrator.step_fields, trace.steps)),
        "pruning": list(map(decision_fields, trace.decisions)),
    }
    put_working(args, narrator.tree(trace.steps, trace.decisions, tree), fields)


def _gain_of_counts(args: Namespace, options: TreeOptions) -> None:
    if args.steps or args.where:
        raise LeafruleError("--steps and --where need a table, not --counts")
    split = {"c45": "gain-ratio", "cart": "gini"}.get(args.algorithm, "gain")
    splitter, table = options.splitter(SPLITTERS[split](0)), sums.read_count_table(args.counts)
    asked = (splitter.criterion, table, isinstance(splitter, GainRatioSplitter))
    put_working(args, sums.count_table_blocks(*asked), sums.count_table_fields(*asked))
