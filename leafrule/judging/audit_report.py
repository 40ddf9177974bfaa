"""An audit in plain words: as text, as one web page with a chart, or as values for JSON."""

from collections.abc import Iterator

from leafrule.judging.audit import FEW_ROWS, LEVEL, Audit
from leafrule.wording import counted, percent, score
from leafrule.writing import markup
from leafrule.writing.document import Block, Heading, Table
from leafrule.writing.markup import colour, escaped
from leafrule.writing.scores import rule_fields

_STYLE = """
body { max-width: 52rem; }
.verdict { font-size: 1.15rem; padding: .8rem 1rem; border-left: .4rem solid #555; background: #f3f3f3; }
.alarm { border-color: #D55E00; background: #fbeee4; }
svg { max-width: 100%; font-size: 14px; }
"""
_WIDTH, _LABEL_WIDTH, _BAR_WIDTH, _LINE = 730, 190, 480, 36


def _outcome(audit: Audit, outcome: int) -> str:
    return f"{audit.target.name} = {audit.target.values[outcome]}"


def _group(audit: Audit, group: int) -> str:
    return f"{audit.protected} = {audit.groups[group].name}"


def verdict(audit: Audit) -> str:
    disparity, rate = (
        audit.disparity,
        audit.groups[audit.disparity.group].rate(audit.disparity.outcome),
    )
    if audit.differs:
        return (
            f"The model treats the groups differently. It decides {_outcome(audit, disparity.outcome)} for "
            f"{percent(rate)} of the rows with {_group(audit, disparity.group)}, and for "
            f"{percent(disparity.others_rate)} of the others."
        )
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
    yield Heading("Each group's decisions")
    yield Table([(audit.protected, "decision", "rows", "95% interval"), *_rates(audit)], "<<>>")
    for outcome in range(len(audit.target.values)):
        if (ratio := audit.ratio(outcome)) is not None:
            yield f"For {_outcome(audit, outcome)}, the ratio of lowest rate to highest is {ratio:.2f}."
    yield Heading("Could it be chance?")
    p = "p < 0.0001" if audit.disparity.p < 0.0001 else f"p = {audit.disparity.p:.4f}"
    yield (
        f"{'That is unlikely' if audit.differs else 'It could'}: {p} by Fisher's exact test, corrected "
        f"for the number of comparisons. The alarm is raised below {LEVEL}, so an even-handed model "
        f"sets it off in at most {percent(LEVEL, 0)} of audits."
    )
    if small := audit.small_groups:
        yield f"Groups of under {FEW_ROWS} rows show only a glaring difference: {', '.join(small)}."
    yield from _causes(audit)
    yield "This measures how decisions differ. Whether a difference is justified is for people to judge."


def _rates(audit: Audit) -> Iterator[tuple[str, ...]]:
    for outcome, label in enumerate(audit.target.values):
        for group in audit.groups if any(each.outcomes[outcome] for each in audit.groups) else ():
            interval = " to ".join(map(percent, group.interval(outcome)))
            yield group.name, label, score(group.outcomes[outcome], group.rows), interval


def _causes(audit: Audit) -> Iterator[Block]:
    name = audit.protected
    yield Heading(f"What if only {name} changed?")
    if audit.is_tested:
        yield f"The model tests {name}. Changing it alone flips {score(audit.flips, audit.rows)} decisions."
    else:
        yield f"The model never tests {name}, so changing it alone flips 0 decisions."
    yield Heading(f"Columns that stand in for {name}")
    if audit.proxies:
        yield f"The model tests these columns, which go with {name} and so can act as a proxy for it."
        rows = [(column, f"{strength:.2f}") for column, strength in audit.proxies]
        yield Table([("column", "strength (0 to 1)"), *rows], "<>")
    else:
        yield f"No other column that the model tests goes clearly with {name}."
    if audit.culprits:
        yield Heading("The rules responsible")
        yield f"How much of each side gets {_outcome(audit, audit.disparity.outcome)} from each rule:"
        header = ("rule", _group(audit, audit.disparity.group), "others", "")
        shares = [
            (
                str(each.rule.number),
                percent(each.group_share),
                percent(each.others_share),
                str(each.rule),
            )
            for each in audit.culprits
        ]
        yield Table([header, *shares], ">>><")


def audit_page(audit: Audit) -> str:
    def element(block: Block) -> str:
        if isinstance(block, Heading):
            return f"<h2>{escaped(block.text)}</h2>\n"
        if isinstance(block, Table):
            header, *rows = (list(map(escaped, row)) for row in block.rows)
            return markup.table(header, rows, block.sides)
        return f"<p>{escaped(str(block))}</p>\n"

    summary = f'<p class="verdict{" alarm" * audit.differs}">{escaped(verdict(audit))}</p>\n'
    body = summary + _chart(audit) + "".join(map(element, audit_blocks(audit)))
    return markup.page(f"Do decisions depend on {audit.protected}?", _STYLE, body)


def _chart(audit: Audit) -> str:
    """One bar for each group, with its interval."""
    outcome, height = audit.disparity.outcome, _LINE * len(audit.groups)

    def x(share: float) -> str:
        return f"{_LABEL_WIDTH + _BAR_WIDTH * share:.1f}"

    marks = [
        f'<path d="M{x(tick / 4)} 0V{height}" stroke="#ddd"/>'
        f'<text x="{x(tick / 4)}" y="{height + 18}" text-anchor="middle" fill="#555">{25 * tick}%</text>'
        for tick in range(5)
    ]
    for place, group in enumerate(audit.groups):
        y, rate, (low, high) = (
            _LINE * place + _LINE // 2,
            group.rate(outcome),
            group.interval(outcome),
        )
        fill = colour(1 if audit.differs and place == audit.disparity.group else 4)
        name = _group(audit, place) if len(_group(audit, place)) <= 24 else group.name[:24]
        marks.append(
            f'<text x="{_LABEL_WIDTH - 10}" y="{y + 5}" text-anchor="end">{escaped(name)}</text>'
            f'<rect x="{x(0)}" y="{y - 12}" width="{_BAR_WIDTH * rate:.1f}" height="24" fill="{fill}"/>'
            f'<path d="M{x(low)} {y - 5}v10m0 -5H{x(high)}m0 -5v10" stroke="#222" fill="none"/>'
            f'<text x="{x(high)}" dx="8" y="{y + 5}">{percent(rate, 0)}</text>'
        )
    caption = escaped(f"How often the model decides {_outcome(audit, outcome)}")
    size = f'width="{_WIDTH}" viewBox="0 0 {_WIDTH} {height + 26}"'
    return (
        f'<h2>{caption}</h2>\n<svg role="img" aria-label="{caption}" {size}>\n'
        + "\n".join(marks)
        + "\n</svg>\n"
        '<p class="quiet">The thin lines show where each true rate probably lies (95% intervals).</p>\n'
    )


def audit_fields(audit: Audit) -> dict[str, object]:
    outcomes = list(enumerate(audit.target.values))
    groups = [
        {
            "group": group.name,
            "rows": group.rows,
            "outcomes": {
                label: {
                    "rows": group.outcomes[n],
                    "rate": group.rate(n),
                    "interval": group.interval(n),
                }
                for n, label in outcomes
            },
        }
        for group in audit.groups
    ]
    return {
        "protected": audit.protected,
        "verdict": verdict(audit),
        "differs": audit.differs,
        "p": audit.disparity.p,
        "level": LEVEL,
        "too_few_rows": audit.small_groups,
        "groups": groups,
        "ratios": {label: audit.ratio(n) for n, label in outcomes},
        "flips": audit.flips,
        "rules": [
            rule_fields(each.rule)
            | {"group_share": each.group_share, "others_share": each.others_share}
            for each in audit.culprits
        ],
        "proxies": dict(audit.proxies),
    }
