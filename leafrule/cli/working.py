"""The verbs that show the sums: entropy and gain."""

from argparse import Namespace
from collections.abc import Iterable

from example_class import LeafruleError
from leafrule.classroom import document, sums
from leafrule.classroom.trace import trace_node, trace_tree
from leafrule.classroom.working import Narrator, decision_fields
from leafrule.cli import console
from leafrule.cli.arguments import learner_options
from leafrule.cli.reporting import read_training, summarise
from leafrule_engine.settings import Settings
from leafrule_engine.splitters import GainRatioSplitter


def _put(args: Namespace, blocks: Iterable[document.Block], fields: object) -> None:
    if args.json:
        console.put_json(fields)
    else:
        console.put([(document.markdown if args.markdown else document.plain)(blocks)])


def entropy(args: Namespace) -> None:
    criterion = Settings(split=args.split).splitter().criterion
    written, shares = sums.distribution(args.numbers)
    fields = {
        "criterion": criterion.name,
        "probabilities": shares,
        "terms": sums.impurity_terms(criterion, shares),
        "impurity": criterion.impurity(shares),
    }
    _put(args, sums.impurity_blocks(criterion, written, shares), fields)


def gain(args: Namespace) -> None:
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
        _put(args, narrator.step(step), narrator.step_fields(step))
        return
    steps, decisions, tree = trace_tree(examples, settings)
    fields = args.json and {
        "nodes": list(map(narrator.step_fields, steps)),
        "pruning": list(map(decision_fields, decisions)),
    }
    _put(args, narrator.tree(steps, decisions, tree), fields)


def _gain_of_counts(args: Namespace, settings: Settings) -> None:
    if args.steps or args.where:
        raise LeafruleError("--steps and --where need a table, not --counts")
    splitter, table = settings.splitter(), sums.read_count_table(args.counts)
    asked = (splitter.criterion, table, isinstance(splitter, GainRatioSplitter))
    _put(args, sums.count_table_blocks(*asked), sums.count_table_fields(*asked))
