"""The report's charts of one class's probability: gains, ROC, calibration and cost."""

from collections.abc import Iterator

from leafrule.judging.metrics import Evaluation
from leafrule.judging.ranking import TOP_SHARE, ClassRanking
from leafrule.judging.rule_records import rate_interval
from leafrule.wording import amount, percent, score
from leafrule.writing import markup
from leafrule.writing.report.charts import Axis, Chart, Point
from leafrule.writing.report.layout import Layout, paragraph, scrolling, side_by_side
from leafrule.writing.scores import fixed

_BINS = 10
_COSTS_IN_VIEW = 2  # Times that of doing without the model. Far higher ones would flatten the rest.
_LISTED_SHARES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0)
_DIAGONAL = ((0.0, 0.0), (1.0, 1.0))


def ranking_section(result: Evaluation, ranking: ClassRanking, scale: float, layout: Layout) -> str:
    """`scale` turns weights into rows, for intervals."""
    label = result.classes.index(ranking.label)
    is_pair = len(result.classes) == 2
    prices = result.cost_of(label), result.cost_of(1 - label) if is_pair else 1.0
    return (
        f"<h2>{markup.escaped(f'Finding {ranking.label}')}</h2>\n"
        + side_by_side([_gains(ranking, layout), _roc(ranking, layout)])
        + side_by_side([_calibration(ranking, scale, layout), _costs(ranking, prices, layout)])
        + f'<div class="whole">{layout.heading("Where to draw the line")}'
        + _thresholds(ranking, prices)
        + "</div>"
    )


def _gains(ranking: ClassRanking, layout: Layout) -> str:
    total, positives = ranking.total, ranking.positives
    axes = Axis.of_shares("Rows taken, likeliest first"), Axis.of_shares("Share of the class found")
    chart = Chart("Gains curve", *axes)
    chart.line(_DIAGONAL, "guide")
    chart.line([(0, 0), (ranking.rate, 1), (1, 1)], "ideal")
    curve = (((hits + others) / total, hits / positives) for _, hits, others in ranking.flagged())
    chart.line([(0, 0), *curve], "model")
    top = TOP_SHARE, ranking.hits_in_top(TOP_SHARE) / positives
    chart.dots([top], "mark")
    chart.label(top, f"the top tenth finds {percent(top[1], 0)}")
    caption = (
        f"Work down the ranked list, and this much of {ranking.label} is found. The dashed line is "
        "a random order, and the grey one a perfect order."
    )
    return layout.figure("Gains", chart, caption)


def _roc(ranking: ClassRanking, layout: Layout) -> str:
    axes = (
        Axis.of_shares("Other rows flagged by mistake"),
        Axis.of_shares("Share of the class found"),
    )
    chart, positives, negatives = Chart("ROC curve", *axes), ranking.positives, ranking.negatives
    curve = [(0.0, 0.0), *((no / negatives, yes / positives) for _, yes, no in ranking.flagged())]
    chart.line([*curve, (1, 0)], "area")
    chart.line(_DIAGONAL, "guide")
    chart.line(curve, "model")
    chart.label((1, 0.1), f"AUC {fixed(ranking.auc, 3)}")
    caption = (
        f"Of one row that is {ranking.label} and one that is not, the model ranks the right one "
        f"higher {percent(ranking.auc, 0)} of the time. That is the shaded area."
    )
    return layout.figure("ROC", chart, caption)


def _bins(ranking: ClassRanking) -> Iterator[tuple[float, float, float]]:
    """Runs of about a tenth of the rows: their mean probability, their rate, and their weight."""
    expected = found = rows = 0.0
    least = ranking.total / _BINS
    for chance, hits, others in zip(ranking.chances, ranking.hits, ranking.others, strict=True):
        expected, found, rows = (
            expected + chance * (hits + others),
            found + hits,
            rows + hits + others,
        )
        if rows >= least * (1 - 1e-9) or chance == ranking.chances[-1]:
            yield expected / rows, found / rows, rows
            expected = found = rows = 0.0


def _calibration(ranking: ClassRanking, scale: float, layout: Layout) -> str:
    bins = [(x, y, rate_interval(y, rows * scale)) for x, y, rows in _bins(ranking)]
    most = max(max(x, high) for x, _, (_, high) in bins)
    axes = Axis.of_shares("Probability given", most), Axis.of_shares("Actual rate", most)
    chart = Chart("Calibration", *axes)
    chart.line(_DIAGONAL, "guide")
    for x, _, (low, high) in bins:
        chart.line([(x, low), (x, high)], "interval")
    chart.dots((x, y) for x, y, _ in bins)
    caption = (
        "Each dot is a group of rows with like probabilities. Where its band meets the dashed line, "
        f"they can be taken at face value. The Brier score is {fixed(ranking.brier)}; giving "
        f"every row the average scores {fixed(ranking.rate * (1 - ranking.rate))}, and less is better."
    )
    return layout.figure("Calibration", chart, caption)


def _costs(ranking: ClassRanking, prices: Point, layout: Layout) -> str:
    (miss, alarm), positives = prices, ranking.positives
    even, of_none = alarm / (miss + alarm), positives * miss
    costs = [
        (p, (positives - hits) * miss + others * alarm) for p, hits, others in ranking.flagged()
    ]
    at_even = next((cost for chance, cost in reversed(costs) if chance > even), of_none)
    of_all = costs[-1][1]
    top = max(of_none, *(cost for _, cost in costs))
    top = min(top, _COSTS_IN_VIEW * max(min(of_none, of_all), at_even))
    x = Axis.of_shares(
        "Threshold: flag rows with at least this probability",
        min(1.0, max(even * 1.2, costs[0][0])),
    )
    y = Axis.over("Errors" if prices == (1, 1) else "Cost of errors", 0, top)
    steps, before = [(1.0, of_none)], of_none
    for chance, cost in costs:
        steps += [(chance, before), (chance, cost)]
        before = cost
    chart = Chart("Cost at each threshold", x, y)
    chart.line([(0, min(of_none, of_all)), (1, min(of_none, of_all))], "guide")
    chart.line([*steps, (0, of_all)], "model")
    chart.dots([(even, at_even)], "mark")
    chart.label((even, at_even), f"{amount(at_even)} at {percent(even)}", down=20)
    beyond = " The curve is cut off at the top." * any(cost > y.ticks[-1] for _, cost in steps)
    caption = (
        f"A missed {ranking.label} costs {amount(miss)}, and a false alarm {amount(alarm)}. The dot "
        "is the threshold at which those balance. The dashed line is the cost of flagging "
        f"{'no row' if of_none <= of_all else 'every row'}.{beyond}"
    )
    return layout.figure("Cost", chart, caption)


def _thresholds(ranking: ClassRanking, prices: Point) -> str:
    rows, wanted, total, positives = [], list(_LISTED_SHARES), ranking.total, ranking.positives
    for chance, hits, others in ranking.flagged():
        if wanted and (share := (hits + others) / total + 1e-9) >= wanted[0]:
            wanted = [each for each in wanted if each > share]
            cost = (positives - hits) * prices[0] + others * prices[1]
            flagged, found = score(hits + others, total), score(hits, positives)
            rows.append(
                [percent(chance, 2), flagged, found, percent(hits / (hits + others)), amount(cost)]
            )
    last = "Errors" if prices == (1, 1) else "Cost"
    header = [
        "Threshold",
        "Rows flagged",
        markup.escaped(f"{ranking.label} found"),
        "Rate among flagged",
        last,
    ]
    about = "What happens if every row with at least this probability is flagged."
    return paragraph(about) + scrolling(markup.table(header, rows, ">>>>>"))
