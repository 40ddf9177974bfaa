"""`leafrule evaluate`: measure a model on rows that it did not learn from."""

import os
from argparse import ArgumentParser, Namespace
from typing import Any

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.cli.options.learning import add_learning, algorithm_of, learner_options
from leafrule.cli.options.paths import protect
from leafrule.cli.options.reading import add_reading, read_options
from leafrule.cli.reporting import add_class, fold_count, read_training, summarise
from leafrule.judging.evaluation import held_out_from, positive_class, validated
from leafrule.judging.folds import Folds
from leafrule.judging.trials import ModelTrial, Trial
from leafrule.learners import learn
from leafrule.models.base import Model
from leafrule.reading import read_table
from leafrule.reading.roles import place_named
from leafrule.wording import counted, lines_of
from leafrule.writing import render, scores
from leafrule_engine.columns.training import TrainingSet

EXAMPLES = (
    "iris.csv --folds 5",
    "iris.csv --holdout 0.3 --class Iris-virginica --output report.html",
    "soybean.train-0.data --test soybean.test-0.data --by-rule",
)
_RULE_FOLDS = 3  # A page's rules are checked on one of so many folds.


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a table or, with --test, a saved model")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--test", metavar="DATA", help="test on this table")
    how.add_argument("--folds", type=int, metavar="K", help="default: 10")
    how.add_argument(
        "--holdout", type=float, metavar="SHARE", help="test on this share of the rows"
    )
    add_class(parser, "judge how this class is ranked (default: the rarer of two)")
    add("--by-rule", action="store_true", help="with --test or --holdout: each rule's record")
    add("--save", metavar="MODEL", help="with --test or --holdout: keep the model that was tested")
    add("--output", metavar="PAGE.html", help="also write a report page")
    for add_more in (add_json, add_reading, add_learning):
        add_more(parser)


def run(args: Namespace) -> None:
    _check(args)
    trial = _validate(args) if args.test is None else _test(args)
    result, single = trial.evaluation, trial.single
    if args.save and single:
        console.put([render(single.model, "json")], args.save)
    if args.output:
        from leafrule.writing.report import report_page

        console.put([report_page(trial)], args.output)
    fields, lines = scores.evaluation_fields(result), scores.evaluation_lines(result)
    if args.by_rule and single:
        fields["rules"] = [scores.record_fields(each, single.model) for each in single.records]
        lines += ["", *scores.rule_lines(single.records, single.model, trial.held_out.positive)]
    if args.json:
        console.put_json({"method": trial.method, **fields})
    else:
        console.put([lines_of([trial.method, "", *lines])])


def _check(args: Namespace) -> None:
    if args.test is None and _is_model(args.data):
        raise LeafruleError("a saved model needs --test DATA")
    if args.test is None and args.holdout is None and (args.by_rule or args.save):
        raise LeafruleError(
            f"{'--by-rule' if args.by_rule else '--save'} needs --test DATA or --holdout SHARE, "
            "as each fold has rules of its own"
        )
    if args.output and not args.output.lower().endswith((".html", ".htm")):
        raise LeafruleError(f"--output writes a page, so it must end in .html, not {args.output}")
    protect([args.data, args.test], [args.output], args.save)


def _validate(args: Namespace) -> Trial:
    options, examples = learner_options(args), read_training(args)
    training, algorithm = TrainingSet.of(examples, args.n_jobs), algorithm_of(args, examples)
    label = positive_class(examples.target, training.sample().counts, args.positive)
    positive = None if label is None else examples.target.values[label]
    origin = "standard input" if args.data == "-" else args.data
    if args.holdout is not None:
        folds = Folds.holdout(examples, args.holdout, args.seed)
        single = _first_fold(training, folds, positive, options)
        summarise(
            args.data, examples, f"{algorithm} learned {counted(single.model.rule_count, 'rule')}"
        )
        return Trial(origin, folds.method, single.held_out, single.model.costs, single)
    folds = Folds.dealt(examples, fold_count(args, examples), args.seed)
    held_out = validated(training, folds, positive, options)
    thirds = (
        Folds.dealt(examples, min(_RULE_FOLDS, len(examples)), args.seed) if args.output else None
    )
    shown = _first_fold(training, thirds, positive, options) if thirds else None
    summarise(args.data, examples, f"cross-validated {algorithm}")
    return Trial(
        origin, folds.method, held_out, training.costs(options.get("cost")), shown, folds.count
    )


def _first_fold(
    training: TrainingSet, folds: Folds, positive: str | None, options: dict[str, Any]
) -> ModelTrial:
    part, rows = folds.split(training, 0)
    model = learn(part, **options)
    return ModelTrial(model, part.examples, held_out_from(model, part.examples, positive, rows))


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


def _test(args: Namespace) -> Trial:
    from leafrule.cli.verbs.learn import learned
    from leafrule.reading.matching import examples_for

    is_saved = _is_model(args.data)
    model, options = _saved(args) if is_saved else learned(args), read_options(args)
    table = read_table(args.test, options, model)
    if is_saved:  # The option can only mean a column of the test rows, so it must be there.
        place_named(table, "weight", options.weight)
    examples = examples_for(model, table, options, labelled=True)
    console.note(examples.notes)
    single = ModelTrial(model, examples, held_out_from(model, examples, args.positive))
    method, is_held_out = f"Tested on {table.origin}", False
    if _have_the_same_content(args.data, args.test):
        method += ": these are the training rows, so expect less on new ones"
    elif alike := single.likeness_to_training():
        method += f", whose {alike} the training rows': if they are those, expect less on new ones"
    else:
        is_held_out = True
    return Trial(
        table.origin, method, single.held_out, model.costs, single, is_held_out=is_held_out
    )


def _have_the_same_content(one: str, other: str) -> bool:
    from filecmp import cmp

    return os.path.isfile(one) and os.path.isfile(other) and cmp(one, other, shallow=False)
