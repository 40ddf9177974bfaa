"""An audit in plain words: as text, as one web page with a chart, or as values for JSON."""

from collections.abc import Iterator

from leafrule.judging.audit import LEVEL, Audit
from leafrule.judging.groups import FEW_ROWS, Group, others_rate
from leafrule.wording import counted, percent, score, three_digits
from leafrule.writing import document, markup
from leafrule.writing.document import Block, Heading, Sums, Table
from leafrule.writing.markup import colour, escaped
from leafrule.writing.scores import rule_fields
from leafrule_engine.tree.nodes import rounded

_STYLE = """
body { max-width: 52rem; }
.verdict { font-size: 1.15rem; padding: .8rem 1rem; border-left: .4rem solid #555; background: #f3f3f3; }
.alarm { border-color: #D55E00; background: #fbeee4; }
svg { max-width: 100%; font-size: 14px; }
"""
_WIDTH, _LABEL_WIDTH, _BAR_WIDTH, _LINE = 730, 190, 470, 36


def _outcome(audit: Audit, outcome: int) -> str:
    return f"{audit.target.name} = {audit.target.values[outcome]}"


def _group(audit: Audit, group: int) -> str:
    return f"{audit.protected} = {audit.groups[group].name}"


def _figure(audit: Audit, rate: float, digits: int = 1) -> str:
    """A rate, or a number's mean."""
    return percent(rate, digits) if audit.target.is_nominal else rounded(rate, 0)


def _label_rate(audit: Audit, group: int, outcome: int) -> float | None:
    known = audit.labelled[group] if audit.labelled else None
    return known.rate(outcome) if known and known.rows else None


def _difference(audit: Audit) -> str:
    group, outcome = audit.disparity.group, audit.disparity.outcome
    own, others = audit.groups[group].rate(outcome), audit.disparity.others_rate
    if audit.target.is_nominal:
        text = (
            f"It decides {_outcome(audit, outcome)} for {percent(own)} of the rows with "
            f"{_group(audit, group)}, and for {percent(others)} of the others."
        )
    else:
        text = (
            f"On average it predicts {audit.target.name} = {_figure(audit, own)} for the rows with "
            f"{_group(audit, group)}, and {_figure(audit, others)} for the others."
        )
    given = _label_rate(audit, group, outcome)
    if given is not None and (rest := others_rate(audit.labelled, group, outcome)) is not None:
        text += f" The table's own labels have {_figure(audit, given)} and {_figure(audit, rest)}."
    return text


def verdict(audit: Audit) -> str:
    if audit.differs:
        return f"The model treats the groups differently. {_difference(audit)}"
    if not audit.judged:
        finding = f"There are too few rows to tell whether decisions differ by {audit.protected}."
    else:
        finding = f"No difference between the groups of {audit.protected} stands out from chance."
        if small := audit.small_groups:
            finding += f" There are too few rows to tell for {', '.join(small)}."
    if audit.flips:
        finding += f" But {audit.protected} alone settles {counted(audit.flips, 'decision')}."
    return finding


def audit_blocks(audit: Audit) -> Iterator[Block]:
    """What follows the verdict."""
    yield from _decisions(audit) if audit.target.is_nominal else _predictions(audit)
    yield Heading("Could it be chance?")
    p = "p < 0.0001" if audit.disparity.p < 0.0001 else f"p = {audit.disparity.p:.4f}"
    test = "Fisher's exact test" if audit.target.is_nominal else "a test of the means"
    yield (
        f"{'That is unlikely' if audit.differs else 'It could'}: {p} by {test}, corrected "
        f"for the number of comparisons. The alarm is raised below {LEVEL}, so an even-handed model "
        f"sets it off in {'at most' if audit.target.is_nominal else 'about'} {percent(LEVEL, 0)} of audits."
    )
    if small := audit.small_groups:
        yield f"Groups of under {FEW_ROWS} rows show only a glaring difference: {', '.join(small)}."
    yield from _causes(audit)
    yield "This measures how decisions differ. Whether a difference is justified is for people to judge."


def _beside(audit: Audit, place: int, group: Group, outcome: int) -> list[str]:
    """A group's interval, and what its labels say."""
    given = _label_rate(audit, place, outcome)
    interval = " to ".join(_figure(audit, end) for end in group.interval(outcome))
    return [interval, *["-" if given is None else _figure(audit, given)] * bool(audit.labelled)]


def _decisions(audit: Audit) -> Iterator[Block]:
    yield Heading("Each group's decisions")
    given = [n for n in range(len(audit.target.values)) if any(x.rate(n) for x in audit.groups)]
    rows = [
        (x.name, audit.target.values[n], score(x.sums[n], x.rows), *_beside(audit, place, x, n))
        for n in given
        for place, x in enumerate(audit.groups)
    ]
    header = (audit.protected, "decision", "rows", "95% interval", "in the labels")
    yield Table([header[: len(rows[0])], *rows], "<<")
    for outcome in given:
        if (ratio := audit.ratio(outcome)) is not None:
            yield f"For {_outcome(audit, outcome)}, the ratio of lowest rate to highest is {ratio:.2f}."


def _predictions(audit: Audit) -> Iterator[Block]:
    yield Heading("Each group's predictions")
    rows = [
        (x.name, f"{x.rows:,}", _figure(audit, x.rate(0)), *_beside(audit, place, x, 0))
        for place, x in enumerate(audit.groups)
    ]
    header = (audit.protected, "rows", f"mean {audit.target.name}", "95% interval", "in the labels")
    yield Table([header[: len(rows[0])], *rows])


def _causes(audit: Audit) -> Iterator[Block]:
    name = audit.protected
    yield Heading(f"What if only {name} changed?")
    verb, noun = ("flips", "decisions") if audit.target.is_nominal else ("moves", "predictions")
    if audit.is_tested:
        yield f"The model tests {name}. Changing it alone {verb} {score(audit.flips, audit.rows)} {noun}."
    else:
        yield f"The model never tests {name}, so changing it alone {verb} 0 {noun}."
    yield Heading(f"Columns that stand in for {name}")
    if audit.proxies:
        yield f"The model tests these columns, which go with {name} and so can act as a proxy for it."
        rows = [(column, f"{strength:.2f}") for column, strength in audit.proxies]
        yield Table([("column", "strength (0 to 1)"), *rows], "<>")
    else:
        yield f"No other column that the model tests goes clearly with {name}."
    if audit.culprits:
        yield from _culprits(audit)


def _culprits(audit: Audit) -> Iterator[Block]:
    def figure(share: float) -> str:
        return three_digits(share) if audit.adds_points else percent(share)

    yield Heading("The rules responsible")
    if audit.adds_points:
        yield "The points that each line gives to each side, on average:"
    elif audit.target.is_nominal:
        yield f"How much of each side gets {_outcome(audit, audit.disparity.outcome)} from each rule:"
    else:
        yield "How much of each side each rule covers:"
    header = ("rule", _group(audit, audit.disparity.group), "others", "")
    shares = [
        (str(x.rule.number), figure(x.group_share), figure(x.others_share), str(x.rule))
        for x in audit.culprits
    ]
    yield Table([header, *shares], ">>><")
    # A scorecard's footnotes end in a table, which must keep its layout.
    yield from [Sums(audit.footnotes)] if audit.adds_points and audit.footnotes else audit.footnotes


def audit_page(audit: Audit) -> str:
    summary = f'<p class="verdict{" alarm" * audit.differs}">{escaped(verdict(audit))}</p>\n'
    body = summary + _chart(audit) + document.html(audit_blocks(audit))
    return markup.page(f"Do decisions depend on {audit.protected}?", _STYLE, body)


def _chart(audit: Audit) -> str:
    """One bar for each group, with its interval and a mark for its labels."""
    outcome, height = audit.disparity.outcome, _LINE * len(audit.groups)
    given = [_label_rate(audit, place, outcome) for place in range(len(audit.groups))]
    ends = [end for group in audit.groups for end in group.interval(outcome)]
    ends += [0.0, float(audit.target.is_nominal), *filter(None, given)]
    least, span = min(ends), max(ends) - min(ends) or 1.0

    def x(rate: float) -> float:
        return round(_LABEL_WIDTH + _BAR_WIDTH * (rate - least) / span, 1)

    marks = [
        f'<path d="M{x(tick)} 0V{height}" stroke="#ddd"/><text x="{x(tick)}" y="{height + 18}" '
        f'text-anchor="middle" fill="#555">{_figure(audit, tick, 0)}</text>'
        for tick in ((0, 0.25, 0.5, 0.75, 1) if audit.target.is_nominal else (0,))
    ]
    for place, (group, label) in enumerate(zip(audit.groups, given, strict=True)):
        y, rate, (low, high) = (
            _LINE * place + _LINE // 2,
            group.rate(outcome),
            group.interval(outcome),
        )
        fill = colour(1 if audit.differs and place == audit.disparity.group else 4)
        name = _group(audit, place) if len(_group(audit, place)) <= 24 else group.name[:24]
        marks.append(
            f'<text x="{_LABEL_WIDTH - 10}" y="{y + 5}" text-anchor="end">{escaped(name)}</text>'
            f'<path d="M{x(0)} {y}H{x(rate)}" stroke-width="24" stroke="{fill}"/>'
            f'<path d="M{x(low)} {y - 5}v10m0 -5H{x(high)}m0 -5v10" stroke="#222" fill="none"/>'
            f'<text x="{x(max(high, label or 0))}" dx="10" y="{y + 5}">{_figure(audit, rate, 0)}</text>'
        )
        if label is not None:
            marks.append(
                f'<path d="M{x(label)} {y - 7}l7 7l-7 7l-7 -7z" fill="#fff" stroke="#222"/>'
            )
    return _framed(audit, marks, height)


def _framed(audit: Audit, marks: list[str], height: int) -> str:
    if audit.target.is_nominal:
        caption = f"How often the model decides {_outcome(audit, audit.disparity.outcome)}"
    else:
        caption = f"The mean {audit.target.name} that the model predicts"
    key = "The thin lines show where each true figure probably lies (95% intervals)."
    key += " The diamonds show the table's own labels." * bool(audit.labelled)
    size = f'width="{_WIDTH}" viewBox="0 0 {_WIDTH} {height + 26}"'
    opening = (
        f'<h2>{escaped(caption)}</h2>\n<svg role="img" aria-label="{escaped(caption)}" {size}>'
    )
    return "\n".join([opening, *marks, "</svg>", f'<p class="quiet">{key}</p>\n'])


def _group_fields(audit: Audit, place: int) -> dict[str, object]:
    group = audit.groups[place]
    found: dict[str, object] = {"group": group.name, "rows": group.rows}
    if not audit.target.is_nominal:
        given = _label_rate(audit, place, 0)
        return found | {"mean": group.rate(0), "interval": group.interval(0), "label_mean": given}
    found["outcomes"] = {
        label: {
            "rows": group.sums[n],
            "rate": group.rate(n),
            "interval": group.interval(n),
            "label_rate": _label_rate(audit, place, n),
        }
        for n, label in enumerate(audit.target.values)
    }
    return found


def audit_fields(audit: Audit) -> dict[str, object]:
    figure = "points" if audit.adds_points else "share"
    return {
        "protected": audit.protected,
        "verdict": verdict(audit),
        "differs": audit.differs,
        "p": audit.disparity.p,
        "level": LEVEL,
        "too_few_rows": audit.small_groups,
        "groups": [_group_fields(audit, place) for place in range(len(audit.groups))],
        "ratios": {label: audit.ratio(n) for n, label in enumerate(audit.target.values)},
        "flips": audit.flips,
        "rules": [
            rule_fields(each.rule)
            | {f"group_{figure}": each.group_share, f"others_{figure}": each.others_share}
            for each in audit.culprits
        ],
        "proxies": dict(audit.proxies),
    }
