"""`leafrule evaluate`: measure a model on rows that it did not learn from."""

import os
from argparse import ArgumentParser, Namespace

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.cli.options.learning import add_learning, algorithm_of, learner_options
from leafrule.cli.options.reading import add_reading, read_options
from leafrule.cli.reporting import fold_count, folds_used, read_training, summarise
from leafrule.cli.verbs.learn import learned
from leafrule.models.base import Model
from leafrule.reading import read_table
from leafrule.reading.roles import place_named
from leafrule.wording import lines_of

EXAMPLES = ("iris.csv --folds 5", "soybean.train-0.data --test soybean.test-0.data --by-rule")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a table or, with --test, a saved model")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--test", metavar="DATA", help="test on this table")
    how.add_argument("--folds", type=int, metavar="K", help="default: 10")
    parser.add_argument("--by-rule", action="store_true", help="with --test: each rule's record")
    for add in (add_json, add_reading, add_learning):
        add(parser)


def run(args: Namespace) -> None:
    if args.test is not None:
        _test(args)
        return
    from leafrule.judging.evaluation import cross_validate
    from leafrule.writing.scores import evaluation_fields, evaluation_lines

    if args.by_rule or _is_model(args.data):
        raise LeafruleError(f"{'--by-rule' if args.by_rule else 'a saved model'} needs --test DATA")
    options, examples = learner_options(args), read_training(args)
    folds = fold_count(args, examples)
    result = cross_validate(examples, folds, **options)
    summarise(args.data, examples, f"cross-validated {algorithm_of(args, examples)}")
    method = folds_used(folds, args.seed)
    if args.json:
        console.put_json({"method": method, **evaluation_fields(result)})
    else:
        console.put([lines_of([method, "", *evaluation_lines(result)])])


def _is_model(name: str) -> bool:
    """Whether a file begins as JSON does."""
    if not (os.path.isfile(name) and os.access(name, os.R_OK)):
        return False
    with open(name, "rb") as stream:
        return stream.read(64).lstrip().startswith(b"{")


def _saved(args: Namespace) -> Model:
    from leafrule.models.saving import load

    harmless = {"seed": args.seed, "n_jobs": args.n_jobs}
    for name, value in learner_options(args).items():
        if value != harmless.get(name):
            raise LeafruleError(f"--{name.replace('_', '-')} does not apply to a saved model")
    return load(args.data)


def _test(args: Namespace) -> None:
    from leafrule.judging.evaluation import evaluate, evaluate_rules
    from leafrule.reading.matching import examples_for
    from leafrule.writing import scores

    is_saved = _is_model(args.data)
    model, options = _saved(args) if is_saved else learned(args), read_options(args)
    table = read_table(args.test, options, model)
    if is_saved:  # The option can only mean a column of the test rows, so it must be there.
        place_named(table, "weight", options.weight)
    examples = examples_for(model, table, options, labelled=True)
    console.note(examples.notes)
    result = evaluate(model, examples)
    rules = evaluate_rules(model, examples) if args.by_rule else []
    method = f"Tested on {table.origin}"
    if _have_the_same_content(args.data, args.test):
        method += ": these are the training rows, so expect less on new ones"
    elif result.actual[: len(model.class_counts)] == list(model.class_counts):
        method += ", whose class counts equal the training rows': if they are those, expect less on new ones"
    if args.json:
        by_rule = {"rules": list(map(scores.rule_fields, rules))} if rules else {}
        console.put_json({"method": method, **scores.evaluation_fields(result), **by_rule})
        return
    lines = [method, "", *scores.evaluation_lines(result)]
    if rules:
        lines += ["", *scores.rule_lines(rules, model)]
    console.put([lines_of(lines)])


def _have_the_same_content(one: str, other: str) -> bool:
    from filecmp import cmp

    return os.path.isfile(one) and os.path.isfile(other) and cmp(one, other, shallow=False)
