"""The verbs that make and use a model: learn, show, predict, evaluate and sample."""

import os
from argparse import Namespace
from pathlib import Path

from decision_tree_class import DecisionTree
from example_class import LeafruleError
from leafrule import model as learning
from leafrule.cli import console
from leafrule.cli.arguments import (
    TABLE_SUFFIXES,
    learner_options,
    output_format,
    protect,
    read_options,
)
from leafrule.cli.reporting import fold_count, folds_used, read_training, summarise, why_one_rule
from leafrule.model import ALGORITHMS, Model
from leafrule.reading import read_table
from leafrule.reading.roles import place_named
from leafrule.wording import aligned, counted, lines_of
from leafrule.writers import render


def learn(args: Namespace) -> None:
    name, style = output_format(args, is_tree=args.algorithm != "compact")
    protect([args.data], [args.output], args.save)
    model = _learned(args)
    if args.save:  # First, so that a format that fails does not cost the learning.
        console.put([render(model, "json")], args.save)
    console.put([render(model, name, **style)], args.output)


def _learned(args: Namespace) -> Model:
    options, examples = learner_options(args), read_training(args)
    model = learning.learn(examples, **options)
    is_tree = isinstance(model, DecisionTree)
    rules = model.flat.leaf_count if isinstance(model, DecisionTree) else len(model.rules())
    summarise(args.data, examples, f"{args.algorithm} learned {counted(rules, 'rule')}")
    if reason := why_one_rule(model, args):
        console.note(
            [f"{'the tree is a single leaf' if is_tree else 'there is one rule'}: {reason}"]
        )
    return model


def show(args: Namespace) -> None:
    from leafrule.saving import load

    protect([args.model], [args.output])
    model = load(args.model)
    name, style = output_format(args, isinstance(model, DecisionTree))
    console.put([render(model, name, **style)], args.output)


def predict(args: Namespace) -> None:
    from leafrule.reading.matching import examples_for
    from leafrule.saving import load
    from leafrule.writers import predictions as writing

    protect([args.model, args.data], [args.output])
    suffix = Path(args.output or "").suffix.lower()
    if suffix in TABLE_SUFFIXES and suffix != ".csv":
        raise LeafruleError(f"predict writes .csv or .json, not {suffix}")
    model, options = load(args.model), read_options(args)
    table = read_table(args.data, options, model)
    examples = examples_for(model, table, options, labelled=False)
    console.note(examples.notes)
    predictions = model.predict(examples)
    console.say(f"{table.origin}: {counted(len(table), 'row')}; predicted {model.target.name}")
    reasons = writing.explanations(model, examples, predictions) if args.explain else None
    as_json = args.json or suffix == ".json"
    write = writing.predictions_json if as_json else writing.predictions_csv
    console.put(write(table, predictions, reasons), args.output)


def evaluate(args: Namespace) -> None:
    if args.test is not None:
        _test(args)
        return
    from leafrule.evaluation import cross_validate
    from leafrule.writers.scores import evaluation_fields, evaluation_lines

    if args.by_rule or _is_model(args.data):
        raise LeafruleError(f"{'--by-rule' if args.by_rule else 'a saved model'} needs --test DATA")
    options, examples = learner_options(args), read_training(args)
    folds = fold_count(args, examples)
    result = cross_validate(examples, folds, **options)
    summarise(args.data, examples, f"cross-validated {args.algorithm}")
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
    from leafrule.saving import load

    harmless = {"algorithm": ALGORITHMS[0], "seed": args.seed, "n_jobs": args.n_jobs}
    for name, value in learner_options(args).items():
        if value != harmless.get(name):
            raise LeafruleError(f"--{name.replace('_', '-')} does not apply to a saved model")
    return load(args.data)


def _test(args: Namespace) -> None:
    from leafrule.evaluation import evaluate, evaluate_rules
    from leafrule.reading.matching import examples_for
    from leafrule.writers import scores

    is_saved = _is_model(args.data)
    model, options = _saved(args) if is_saved else _learned(args), read_options(args)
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
        lines += ["", *scores.rule_lines(rules, isinstance(model, DecisionTree))]
    console.put([lines_of(lines)])


def _have_the_same_content(one: str, other: str) -> bool:
    from filecmp import cmp

    return os.path.isfile(one) and os.path.isfile(other) and cmp(one, other, shallow=False)


def sample(args: Namespace) -> None:
    from leafrule.samples import SAMPLES, sample_files

    if args.name is None:
        console.put([lines_of(aligned(list(SAMPLES.items()), "<<"))])
        return
    files = sample_files(args.name)
    for name, text in files.items():
        if os.path.lexists(name) and not (
            Path(name).is_file() and Path(name).read_bytes() == text.encode()
        ):
            raise LeafruleError(
                f"{name} is already here and differs from the sample; move it first"
            )
    for name, text in files.items():
        console.put([text], name)
    console.say(f"wrote {', '.join(files)}")
