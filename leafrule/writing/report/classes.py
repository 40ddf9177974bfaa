"""What the report says of classes: its opening, and the decisions."""

from leafrule.judging.held_out import weight_and_size
from leafrule.judging.metrics import Evaluation
from leafrule.judging.ranking import TOP_SHARE, ClassRanking
from leafrule.judging.rule_records import rate_interval
from leafrule.judging.trials import Trial
from leafrule.wording import amount, percent
from leafrule.writing import markup
from leafrule.writing.report.charts import Axis, interval_strip, strip_scale
from leafrule.writing.report.layout import Layout, paragraph, scrolling, words
from leafrule.writing.report.ranking import ranking_section
from leafrule.writing.scores import fixed

_MOST_IN_MATRIX = 20  # Classes.
_MOST_NAMED = 60  # Characters of column heads. Past this, columns go by number.
_MOST_LISTED = 25


def opening(trial: Trial, result: Evaluation, layout: Layout) -> str:
    ranking, baseline = result.ranking, percent(result.baseline / result.total)
    tiles = [("Accuracy", percent(result.accuracy), f"baseline: {baseline}")]
    if result.costs:
        label, least = result.cheapest_class
        tiles.append(("Cost of errors", amount(result.cost), f"always {label}: {amount(least)}"))
    if ranking and ranking.auc is not None:
        sentences = [*_on_ranking(trial, ranking, layout), _on_decisions(result, "the rows")]
        tiles[:0] = [
            ("Top-tenth lift", f"{ranking.lift:.1f}\u00d7", "chance: 1\u00d7"),
            ("Ranking (AUC)", fixed(ranking.auc, 2), "chance: 0.50"),
            (
                "Average precision",
                percent(ranking.average_precision),
                f"chance: {percent(ranking.rate)}",
            ),
        ]
    else:
        sentences = [
            _on_decisions(result, f"{amount(result.total)} {layout.rows}"),
            _on_errors(result),
        ]
        tiles += [
            ("Kappa", fixed(result.kappa, 2), "chance: 0; best: 1"),
            ("Errors", amount(result.total - result.correct), f"of {amount(result.total)} rows"),
        ]
    return paragraph(" ".join(sentences), "lead") + layout.tiles(tiles)


def _on_ranking(trial: Trial, ranking: ClassRanking, layout: Layout) -> list[str]:
    found = ranking.hits_in_top(TOP_SHARE)
    first = (
        f"Of {amount(ranking.total)} {layout.rows}, {amount(ranking.positives)} "
        f"({percent(ranking.rate)}) have {trial.held_out.target.name} = {ranking.label}."
    )
    if (ranking.auc or 0.0) - 2 * ranking.auc_error(_rows_per_weight(trial)) <= 0.5:
        return [first, "The model does not clearly rank them better than chance would."]
    return [
        first,
        f"The tenth of the rows that the model ranks highest holds {percent(found / ranking.positives, 0)} "
        f"of those, at a rate of {percent(found / TOP_SHARE / ranking.total)}: "
        f"{ranking.lift:.1f} times the average.",
    ]


def _on_decisions(result: Evaluation, rows: str) -> str:
    named = [label for label, count in zip(result.classes, result.predicted, strict=True) if count]
    if len(named) == 1:
        use = ", so any use lies in its ranking" * (result.ranking is not None)
        return f"Made to decide, the model answers {named[0]} for all of {rows}{use}."
    if result.costs:
        label, least = result.cheapest_class
        return (
            f"The errors that the model makes on {rows} cost {amount(result.cost)}, against "
            f"{amount(least)} for always answering {label}."
        )
    return (
        f"The model names the right class for {percent(result.accuracy)} of {rows}, against "
        f"{percent(result.baseline / result.total)} for always naming the commonest class."
    )


def _mistakes(result: Evaluation) -> list[tuple[float, str, str]]:
    """Rows, their class, and the class that they were given; the commonest first."""
    found = [
        (count, actual, given)
        for actual, row in zip(result.classes, result.matrix, strict=True)
        for given, count in zip(result.classes, row, strict=True)
        if count and given != actual
    ]
    return sorted(found, key=lambda mistake: -mistake[0])


def _on_errors(result: Evaluation) -> str:
    if not (mistakes := _mistakes(result)):
        return "It makes no mistake on them."
    count, actual, given = mistakes[0]
    return (
        f"Its commonest mistake is to take {actual} for {given}, which accounts for "
        f"{amount(count)} of its {amount(result.total - result.correct)} errors."
    )


def _rows_per_weight(trial: Trial) -> float:
    """Intervals go by the rows, however heavy they are."""
    held_out = trial.held_out
    weight, size = weight_and_size(held_out.actual, held_out.weights, held_out.target)
    return size / weight


def details(trial: Trial, result: Evaluation, layout: Layout) -> str:
    scale, ranking = _rows_per_weight(trial), result.ranking
    has_curves = ranking is not None and ranking.auc is not None
    curves = ranking_section(result, ranking, scale, layout) if ranking and has_curves else ""
    is_small = len(result.classes) <= _MOST_IN_MATRIX
    return (
        f'{curves}<div class="whole">{layout.heading("The decisions")}'
        + _by_class(result, scale)
        + '</div><div class="whole">'
        + (_matrix if is_small else _commonest_mistakes)(result, layout)
        + "</div>"
    )


def _by_class(result: Evaluation, scale: float) -> str:
    axis = Axis.of_shares("")
    each = zip(result.classes, result.actual, result.precision, result.recall, strict=True)
    present = [figures for figures in each if figures[1]]
    listed = (
        present
        if len(present) <= _MOST_LISTED
        else sorted(present, key=lambda x: -x[1])[:_MOST_LISTED]
    )
    rows = []
    for label, count, precision, recall in listed:
        interval = rate_interval(recall or 0.0, count * scale)
        ends, strip = " to ".join(map(percent, interval)), interval_strip(axis, recall, interval)
        rows.append([words(label), amount(count), percent(precision), percent(recall), ends, strip])
    about = (
        "Precision is how often the model is right when it names a class. Recall is how many of "
        "that class's rows it finds."
        + f" The {len(listed)} largest of {len(present):,} classes are shown."
        * (listed != present)
    )
    header = ["Class", "Rows", "Precision", "Recall", "Recall's interval", strip_scale(axis)]
    return paragraph(about) + scrolling(markup.table(header, rows, "<>>>><"), "rules")


def _matrix(result: Evaluation, layout: Layout) -> str:
    heads = sides = list(result.classes)
    if sum(len(label) + 2 for label in heads) > _MOST_NAMED:
        heads = [str(number) for number in range(1, len(heads) + 1)]
        sides = [f"{number}. {label}" for number, label in zip(heads, sides, strict=True)]

    def cell(count: float, total: float, is_right: bool) -> str:
        if not count:
            return '<span class="quiet">\u00b7</span>'
        tint = f"{'11,92,146' if is_right else '214,110,20'},{0.1 + 0.35 * count / total:.2f}"
        return f'<span style="background:rgba({tint})">{amount(count)}</span>'

    rows = [
        [words(side), *(cell(count, sum(row), actual == given) for given, count in enumerate(row))]
        for actual, (side, row) in enumerate(zip(sides, result.matrix, strict=True))
    ]
    header = ["Actual \\ predicted", *map(markup.escaped, heads)]
    about = f"Each line has one class's {layout.rows}, by the class that they were given. Errors are orange."
    return paragraph(about) + scrolling(
        markup.table(header, rows, "<" + ">" * len(heads)), "matrix"
    )


def _commonest_mistakes(result: Evaluation, layout: Layout) -> str:
    rows = [
        [words(actual), words(given), amount(count)]
        for count, actual, given in _mistakes(result)[: _MOST_LISTED // 2]
    ]
    table = scrolling(markup.table(["Actual", "Predicted", "Rows"], rows, "<<>"))
    return paragraph(f"The commonest mistakes on {layout.rows}:") + table if rows else ""
