"""The verbs that run an experiment: compare, curve and audit."""

from argparse import Namespace
from pathlib import PurePath

from attrs import asdict, evolve

from example_class import LeafruleError
from leafrule.classroom import audit as auditing
from leafrule.classroom import audit_report, document
from leafrule.classroom import compare as comparing
from leafrule.classroom import curve as curves
from leafrule.cli import console
from leafrule.cli.arguments import learner_options, protect, read_options
from leafrule.cli.reporting import fold_count, folds_used, read_training, summarise
from leafrule.extras import require
from leafrule.reading import read_table
from leafrule.reading.matching import examples_for, other_column
from leafrule.reading.meaning import Interpreter
from leafrule.reading.roles import place_named, read_weights
from leafrule.saving import load
from leafrule.wording import counted, lines_of
from leafrule.writers.scores import evaluation_fields


def compare(args: Namespace) -> None:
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


def curve(args: Namespace) -> None:
    suffix = PurePath(args.output or "").suffix.lower()
    if args.output:
        if suffix not in curves.PICTURE_SUFFIXES:
            raise LeafruleError(f"--output must end in {', '.join(curves.PICTURE_SUFFIXES)}")
        require("matplotlib", "plot", "drawing a curve")
    protect([args.data], [args.output])
    options, examples = learner_options(args), read_training(args)
    folds = fold_count(args, examples)
    result = curves.sweep_curve(examples, args.sweep, args.values, folds, args.rounds, **options)
    summarise(args.data, examples, f"swept {args.sweep} for {args.algorithm}")
    if args.algorithm == "c45" and not args.unpruned:
        console.note(
            ["pruning hides most of the overfitting; --unpruned or --algorithm id3 shows it"]
        )
    method = f"{folds_used(folds, args.seed)}; {counted(args.rounds, 'bootstrap sample')}"
    if args.output:
        title = f"{PurePath(args.data).name}: {args.algorithm}, {folds}-fold cross-validation"
        console.put([curves.draw(result, title, suffix)], args.output)
    if args.json:
        console.put_json({"method": method, **asdict(result), "best": result.best.setting})
    else:
        console.put([lines_of([method, "", *curves.curve_lines(result)])])


def audit(args: Namespace) -> None:
    if args.output and PurePath(args.output).suffix.lower() not in (".html", ".htm"):
        raise LeafruleError("--output writes a web page, so it must end in .html")
    protect([args.model, args.data], [args.output])
    model, options = load(args.model), read_options(args)
    table = read_table(args.data, options, model)
    examples = examples_for(model, table, options, labelled=False)
    protected, column = other_column(model, table, options, "protected", args.protected)
    weight = place_named(table, "weight", options.weight)
    examples = evolve(examples, weights=read_weights(Interpreter(table, options), weight))
    console.note(table.notes)
    result = auditing.audit(model, examples, protected, column)
    console.say(
        f"{table.origin}: {counted(len(table), 'row')} in {len(result.groups)} groups; audited"
    )
    if args.output:
        console.put([audit_report.audit_page(result)], args.output)
    if args.json:
        console.put_json(audit_report.audit_fields(result))
    else:
        console.put(
            [document.plain([audit_report.verdict(result), *audit_report.audit_blocks(result)])]
        )
