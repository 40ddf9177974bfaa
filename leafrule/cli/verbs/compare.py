"""`leafrule compare`: several learners on the same folds."""

from argparse import ArgumentParser, Namespace
from typing import Any

from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.cli.options.learning import add_learning, learner_options
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import add_class, fold_count, read_training, summarise
from leafrule.judging.comparing import Result, compare
from leafrule.judging.comparing.contender import LeftOut
from leafrule.judging.comparing.sampling import affordable_folds, affordable_rows
from leafrule.judging.comparing.verdict import verdict_on
from leafrule.judging.evaluation import positive_class
from leafrule.judging.folds import Folds
from leafrule.wording import lines_of
from leafrule.writing import comparison as writing
from leafrule_engine.algorithms import TreeOptions
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.options import is_count, require

EXAMPLES = ("iris.csv --folds 3 --models",)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA")
    add("--folds", type=int, metavar="K", help="default: 10, or fewer for a large table")
    add(
        "--all-rows", action="store_true", help="do not sample a large table, however long it takes"
    )
    add_class(parser, "the class whose AUC is given (default: the rarer of two)")
    add("--models", action="store_true", help="also print what each learner learned")
    add_json(parser)
    add_reading(parser)
    add_learning(parser, None)


def run(args: Namespace) -> None:
    options, examples = _checked(learner_options(args)), read_training(args)
    compared = examples if args.all_rows else affordable_rows(examples, args.seed)
    is_told = args.all_rows or args.folds is not None
    count = fold_count(args, compared) if is_told else affordable_folds(compared)
    training, folds = TrainingSet.of(compared, args.n_jobs), Folds.dealt(compared, count, args.seed)
    positive = positive_class(examples.target, training.sample().counts, args.positive)
    entries, remarks = compare(training, folds, positive, options, args.models)
    results = [each for each in entries if isinstance(each, Result)]
    summarise(args.data, examples, f"compared {len(results)} learners")
    method, verdict = folds.method, verdict_on(results)
    if compared is not examples:
        method += f", on {len(compared):,} of {len(examples):,} rows, drawn at random"
        remarks.append(
            "With more rows, most learners do better and say more; --all-rows takes them all."
        )
    if args.json:
        fields = {
            "method": method,
            "learners": [writing.result_fields(each, args.models) for each in results],
            "left_out": {each.name: each.why for each in entries if isinstance(each, LeftOut)},
            "remarks": remarks,
            "recommended": writing.verdict_fields(verdict),
        }
        console.put_json(fields)
        return
    if positive is not None:
        method += f"; AUC is for {examples.target.values[positive]}"
    models = writing.model_lines(results) if args.models else []
    table = writing.table_lines(entries)
    console.put(
        [lines_of([*models, method, "", *table, *remarks, "", *writing.verdict_lines(verdict)])]
    )


def _checked(options: dict[str, Any]) -> dict[str, Any]:
    """A bad option is the user's to mend, and no reason to leave a learner out."""
    TreeOptions.of({name: value for name, value in options.items() if name != "max_rules"})
    most = options.get("max_rules", 1)
    require(is_count(most, 1), "max-rules", most, "1 or more")
    return options
