"""`leafrule compare`: several learners on the same folds."""

from argparse import ArgumentParser, Namespace

from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.cli.options.learning import add_learning, learner_options
from leafrule.cli.options.reading import add_reading
from leafrule.cli.reporting import fold_count, folds_used, read_training, summarise
from leafrule.judging import compare as comparing
from leafrule.wording import lines_of
from leafrule.writing.scores import evaluation_fields

EXAMPLES = ("iris.csv",)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--folds", type=int, metavar="K", help="default: 10")
    add_json(parser)
    add_reading(parser)
    add_learning(parser, None)


def run(args: Namespace) -> None:
    options, examples = learner_options(args), read_training(args)
    folds = fold_count(args, examples)
    results, remarks = comparing.compare(examples, folds, **options)
    summarise(args.data, examples, f"compared {len(results)} learners")
    method = folds_used(folds, args.seed)
    if args.json:
        learners = [
            {"learner": each.learner, "spread": each.spread, "reason": each.reason}
            | evaluation_fields(each.evaluation)
            for each in results
        ]
        console.put_json({"method": method, "learners": learners, "remarks": remarks})
    else:
        console.put([lines_of([method, "", *comparing.comparison_lines(results), *remarks])])
