"""`leafrule audit`: test whether a model treats groups differently."""

from argparse import ArgumentParser, Namespace
from pathlib import PurePath

from attrs import evolve

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.cli.options.paths import protect
from leafrule.cli.options.reading import add_reading, read_options
from leafrule.judging import audit as auditing
from leafrule.judging import audit_report
from leafrule.models.saving import load
from leafrule.reading import read_table
from leafrule.reading.columns import Interpreter
from leafrule.reading.matching import examples_for, other_column
from leafrule.reading.roles import place_named, read_weights
from leafrule.wording import counted
from leafrule.writing import document

EXAMPLES = ("hiring.json hiring-biased.csv --protected gender --output audit.html",)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--protected", required=True, metavar="NAME", help="the column of groups")
    parser.add_argument(
        "--weight", metavar="NAME", help="the column of people that a row stands for"
    )
    parser.add_argument("--output", metavar="PATH", help="also write a web page")
    add_json(parser)
    add_reading(parser)


def run(args: Namespace) -> None:
    if args.output and PurePath(args.output).suffix.lower() not in (".html", ".htm"):
        raise LeafruleError("--output writes a web page, so it must end in .html")
    protect([args.model, args.data], [args.output])
    model, options = load(args.model), read_options(args)
    table = read_table(args.data, options, model)
    examples = examples_for(model, table, options, labelled=None)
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
