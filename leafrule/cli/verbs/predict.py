"""`leafrule predict`: add a prediction to each row."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.cli.options.paths import TABLE_SUFFIXES, protect
from leafrule.cli.options.reading import add_reading, read_options
from leafrule.reading import read_table
from leafrule.wording import counted

EXAMPLES = ("iris.json iris.csv --explain",)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--explain", action="store_true", help="tell each row's path in words")
    parser.add_argument("--output", metavar="PATH", help="write to a file")
    add_json(parser)
    add_reading(parser)


def run(args: Namespace) -> None:
    from leafrule.models.saving import load
    from leafrule.reading.matching import examples_for
    from leafrule.writing import predictions as writing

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
    reasons = model.explain(examples, predictions) if args.explain else None
    as_json = args.json or suffix == ".json"
    write = writing.predictions_json if as_json else writing.predictions_csv
    console.put(write(table, predictions, reasons), args.output)
