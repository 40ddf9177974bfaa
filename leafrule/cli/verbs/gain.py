"""`leafrule gain`: the sums behind a node's test, or the whole tree's."""

from argparse import ArgumentParser, Namespace

from example_class import LeafruleError
from leafrule.cli.options.learning import add_learning, learner_options
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import read_training, summarise
from leafrule.cli.verbs.entropy import add_layouts, put_working
from leafrule.teaching import sums
from leafrule.teaching.trace import trace_node, trace_tree
from leafrule.teaching.working import Narrator, decision_fields
from leafrule_engine.settings import Settings
from leafrule_engine.splitters import GainRatioSplitter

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
    if args.algorithm == "compact":
        raise LeafruleError("gain works through a tree, so it does not apply to a rule list")
    settings = Settings(**learner_options(args))
    if args.counts:
        _gain_of_counts(args, settings)
        return
    examples = read_training(args)
    narrator = Narrator(examples.target.values, settings)
    summarise(args.data, examples, f"the working of {settings.algorithm}")
    if not args.steps:
        step = trace_node(examples, settings, args.where or [])
        put_working(args, narrator.step(step), narrator.step_fields(step))
        return
    steps, decisions, tree = trace_tree(examples, settings)
    fields = args.json and {
        "nodes": list(map(narrator.step_fields, steps)),
        "pruning": list(map(decision_fields, decisions)),
    }
    put_working(args, narrator.tree(steps, decisions, tree), fields)


def _gain_of_counts(args: Namespace, settings: Settings) -> None:
    if args.steps or args.where:
        raise LeafruleError("--steps and --where need a table, not --counts")
    splitter, table = settings.splitter(), sums.read_count_table(args.counts)
    asked = (splitter.criterion, table, isinstance(splitter, GainRatioSplitter))
    put_working(args, sums.count_table_blocks(*asked), sums.count_table_fields(*asked))
