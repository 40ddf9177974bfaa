"""An evaluation as one page that a manager can read and print."""

from leafrule.judging.metrics import Evaluation
from leafrule.judging.trials import Trial
from leafrule.wording import counted
from leafrule.writing import markup
from leafrule.writing.report import classes, numbers
from leafrule.writing.report.layout import STYLE, Layout, paragraph
from leafrule.writing.report.rules import rules_section


def report_page(trial: Trial) -> str:
    result = trial.evaluation
    layout = Layout(trial.is_held_out)
    if isinstance(result, Evaluation):
        opening = classes.opening(trial, result, layout)
        details = classes.details(trial, result, layout)
    else:
        opening = numbers.opening(trial, result, layout)
        details = numbers.details(trial, result, layout)
    body = [
        paragraph(_source(trial), "quiet"),
        "" if trial.is_held_out else paragraph(f"{trial.method}.", "warning"),
        opening,
        rules_section(trial, layout),
        details,
        '<div class="whole"><h2>How this was measured</h2>\n',
        paragraph(_method(trial)),
        "</div>\n",
    ]
    title = f"How well the rules predict {trial.held_out.target.name}"
    return markup.page(title, STYLE, "".join(body))


def _source(trial: Trial) -> str:
    is_named = trial.origin in trial.method
    return trial.origin if is_named else f"{trial.origin}: {trial.method}"


def _method(trial: Trial) -> str:
    if trial.folds > 1:
        how = (
            f"The rows were dealt into {counted(trial.folds, 'fold')}. Each fold was held out in "
            "turn, and predicted by a model that had learned only from the others."
        )
    elif trial.is_held_out:
        how = (
            "The model learned from its training rows alone, and then predicted the held-out rows."
        )
    else:
        how = (
            "The model may have learned from the very rows that it is tested on, which flatters it."
        )
    is_weighted = any(weight != 1 for weight in trial.held_out.weights)
    return (
        f"{how}{' Rows count by their weights.' * is_weighted} A 95% interval shows "
        "how far a figure could be off through the luck of the draw. All of this holds for new "
        "rows only as far as they are like these."
    )
