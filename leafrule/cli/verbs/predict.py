"""`leafrule predict`: add a prediction to each row."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.cli.options import add_json
from leafrule.cli.options.paths import TABLE_SUFFIXES, protect
from leafrule.cli.options.reading import add_reading, read_options
from leafrule.cli.reporting import add_class
from leafrule.extras import require
from leafrule.models.base import Model
from leafrule.reading import read_table
from leafrule.reading.raw import RawTable
from leafrule.wording import counted
from leafrule.writing import predictions as writing
from leafrule_engine.data.example_set import ExampleSet

EXAMPLES = ("iris.json iris.csv --explain", "iris.json iris.csv --class Iris-virginica")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("data", metavar="DATA")
    add_class(parser, "give this class's probability, not the predicted one's")
    parser.add_argument("--explain", action="store_true", help="tell each row's path in words")
    parser.add_argument("--output", metavar="PATH", help="write to a .csv, .json or .parquet file")
    add_json(parser)
    add_reading(parser)


def run(args: Namespace) -> None:
    from leafrule.models.saving import load
    from leafrule.reading.matching import examples_for

    protect([args.model, args.data], [args.output])
    form = _form(args)
    model, options = load(args.model), read_options(args)
    table = read_table(args.data, options, model)
    examples = examples_for(model, table, options, labelled=False)
    console.note(examples.notes)
    scored = _scored(model, table, examples, args)
    console.say(f"{table.origin}: {counted(len(table), 'row')}; predicted {model.target.name}")
    if form == "parquet":
        from leafrule.writing.parquet import predictions_parquet

        console.put(predictions_parquet(scored, args.data, options), args.output)
    else:
        write = writing.predictions_json if form == "json" else writing.predictions_csv
        console.put(write(scored), args.output)


def _form(args: Namespace) -> str:
    suffix = Path(args.output or "").suffix.lower()
    if suffix in writing.PARQUET_SUFFIXES:
        if args.json:
            raise LeafruleError(f"--json cannot be written to a {suffix} file")
        require("pyarrow.parquet", "fast", "writing Parquet")
        return "parquet"
    if suffix in TABLE_SUFFIXES and suffix != ".csv":
        raise LeafruleError(f"predict writes .csv, .json or .parquet, not {suffix}")
    return "json" if args.json or suffix == ".json" else "csv"


def _scored(model: Model, table: RawTable, examples: ExampleSet, args: Namespace) -> writing.Scored:
    found = model.predict(examples)
    reasons = model.explain(examples, found) if args.explain else None
    predicted, probability = (
        (found.label, found.probability) if found.classes else (found.value, None)
    )
    if args.positive is not None:
        from leafrule.judging.evaluation import positive_class
        from leafrule.judging.held_out import all_rows, answers_of

        label = positive_class(model.target, model.class_counts, args.positive)
        probability = answers_of(model, examples, all_rows(examples), label).chance
    return writing.Scored(table, found.classes, predicted, probability, found.rule, reasons)
