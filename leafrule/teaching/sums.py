"""An impurity and a gain, written out as a student would write them."""

from collections.abc import Sequence
from fractions import Fraction
from math import log2

from example_class import LeafruleError
from leafrule.wording import amount, counted
from leafrule.writing.document import Block, Sums, Table
from leafrule_engine.criteria import CountTable, Criterion, Entropy, Gini, Pairwise, Variance

_SUM_SLACK = 0.011  # Probabilities may be rounded, as 0.33 0.33 0.33 are.
_MOST_LINES = 30  # Of a branch table.
_NAMES: dict[type, str] = {Gini: "Gini", Pairwise: "pairwise impurity", Variance: "variance"}


def name_of(criterion: Criterion) -> str:
    return _NAMES.get(type(criterion), "entropy")


def four(number: float) -> str:
    return f"{round(number, 4) + 0.0:.4f}"  # Adding turns -0.0 into 0.0.


def figure(criterion: Criterion, number: float) -> str:
    """A variance has the target's own scale, on which four places may show nothing."""
    is_small = isinstance(criterion, Variance) and 0 < abs(number) < 0.1
    return f"{number:.4g}" if is_small else four(number)


def rows_in(criterion: Criterion, figures: Sequence[float]) -> float:
    """Figures are class counts; or a number's weight, mean and squared errors."""
    return figures[0] if isinstance(criterion, Variance) else sum(figures)


def impurity_of(criterion: Criterion, figures: Sequence[float]) -> float:
    if isinstance(criterion, Variance):  # Measured from the mean, the sum is 0.
        figures = figures[0], 0.0, figures[2]
    return criterion.impurity(figures)


def remainder_of(criterion: Criterion, table: CountTable) -> float:
    if isinstance(criterion, Variance):
        table = [(weight, 0.0, squares) for weight, _, squares in table]
    return criterion.remainder(table)


def read_amounts(text: str) -> list[float]:
    """Numbers or fractions, between commas."""
    amounts = []
    for part in text.replace(",", " ").split():
        try:
            share = float(Fraction(part)) if "/" in part else float(part.removesuffix("%"))
        except (ValueError, ZeroDivisionError, OverflowError):
            raise LeafruleError(f"{part!r} is not a number or a fraction") from None
        if not 0 <= share < 1e100:
            raise LeafruleError(f"{part!r} is not a count or a probability")
        amounts.append(share / 100 if part.endswith("%") else share)
    return amounts


def distribution(texts: Sequence[str]) -> tuple[list[str], list[float]]:
    """Each outcome's probability, as written and as a number, from probabilities or from counts."""
    parts = " ".join(texts).replace(",", " ").split()
    amounts = read_amounts(" ".join(parts))
    total = sum(amounts)
    if total == 0:
        raise LeafruleError("the numbers add up to 0")
    shares = [each / total for each in amounts]
    if max(amounts) > 1 or all(each % 1 == 0 for each in amounts):
        return [_fraction(each, total) for each in amounts], shares
    if abs(total - 1) > _SUM_SLACK:
        raise LeafruleError(f"the probabilities add up to {total:.4g}, not 1")
    return parts if abs(total - 1) < 1e-9 else list(map(four, shares)), shares


def _fraction(part: float, whole: float) -> str:
    return f"{amount(part)}/{amount(whole)}".replace(",", "")


def impurity_terms(criterion: Criterion, shares: Sequence[float]) -> list[float]:
    if isinstance(criterion, Entropy):
        return [-share * log2(share) + 0.0 if share else 0.0 for share in shares]
    return [share * share for share in shares]


def impurity_blocks(
    criterion: Criterion, written: Sequence[str], shares: Sequence[float]
) -> list[Block]:
    terms = list(map(four, impurity_terms(criterion, shares)))
    header = ("p", "-p log2(p)" if isinstance(criterion, Entropy) else "p^2")
    total = f"{_combined(criterion, terms)} = {four(criterion.impurity(shares))}"
    unit = " bits" * (isinstance(criterion, Entropy))
    return [
        Table([header, *zip(written, terms, strict=True)]),
        f"{name_of(criterion)} = {total}{unit}",
    ]


def _combined(criterion: Criterion, terms: Sequence[str]) -> str:
    if isinstance(criterion, Entropy):
        return " + ".join(terms)
    gini = f"1 - ({' + '.join(terms)})"
    return gini if not isinstance(criterion, Pairwise) else f"({gini}) / 2"


def impurity_line(criterion: Criterion, counts: Sequence[float]) -> str:
    """Such as: entropy = -(6/12) log2(6/12) - (6/12) log2(6/12) = 1.0000"""
    if isinstance(criterion, Variance):
        squares, variance = (
            figure(criterion, x) for x in (counts[2], impurity_of(criterion, counts))
        )
        return f"variance = squared errors / rows = {squares} / {amount(counts[0])} = {variance}"
    shares = [_fraction(count, sum(counts)) for count in counts if count]
    if isinstance(criterion, Entropy):
        formula = "-" + " - ".join(f"({share}) log2({share})" for share in shares)
    else:
        formula = _combined(criterion, [f"({share})^2" for share in shares])
    return f"{name_of(criterion)} = {formula} = {four(criterion.impurity(counts))}"


def branch_table(
    criterion: Criterion, classes: Sequence[str], names: Sequence[str], table: CountTable
) -> Table:
    """A long one keeps its heaviest branches."""

    def line(place: int) -> tuple[str, ...]:
        figures = table[place]
        own = map(amount, figures) if classes else [figure(criterion, figures[1])]
        impurity = figure(criterion, impurity_of(criterion, figures))
        return names[place], *own, amount(rows_in(criterion, figures)), impurity

    header = ("branch", *(classes or ["mean"]), "rows", name_of(criterion))
    lines = list(map(line, _heaviest(criterion, table)))
    if more := len(table) - len(lines):
        lines.append((counted(more, "more branch"), *[""] * (len(header) - 1)))
    return Table([header, *lines])


def _heaviest(criterion: Criterion, table: CountTable) -> list[int]:
    by_weight = sorted(range(len(table)), key=lambda place: -rows_in(criterion, table[place]))
    return sorted(by_weight[:_MOST_LINES])


def remainder_line(criterion: Criterion, table: CountTable) -> str:
    rows = [rows_in(criterion, figures) for figures in table]
    total = sum(rows)
    terms = [
        f"{_fraction(rows[n], total)} x {figure(criterion, impurity_of(criterion, table[n]))}"
        for n in _heaviest(criterion, table)
        if rows[n]
    ]
    terms += ["..."] * (sum(map(bool, rows)) > len(terms))
    return f"remainder = {' + '.join(terms)} = {figure(criterion, remainder_of(criterion, table))}"


def class_totals(table: CountTable) -> list[float]:
    return [sum(counts) for counts in zip(*table, strict=True)]


def read_count_table(texts: Sequence[str]) -> list[list[float]]:
    table = list(map(read_amounts, texts))
    if len(table) < 2 or len({len(counts) for counts in table}) > 1 or len(table[0]) < 2:
        raise LeafruleError(
            "--counts takes two or more branches, each with one count for each class: 63,6 7,24"
        )
    if not sum(map(sum, table)):
        raise LeafruleError("the counts add up to 0")
    return table


def count_table_fields(
    criterion: Criterion, table: CountTable, with_ratio: bool
) -> dict[str, float]:
    fields = {
        "impurity": criterion.impurity(class_totals(table)),
        "remainder": criterion.remainder(table),
        "gain": criterion.gain(table),
    }
    if with_ratio:
        fields["split_info"] = split_info = criterion.impurity(list(map(sum, table)))
        fields["ratio"] = fields["gain"] / split_info if split_info else 0.0
    return fields


def count_table_blocks(criterion: Criterion, table: CountTable, with_ratio: bool) -> list[Block]:
    classes = [f"class {number}" for number in range(1, len(table[0]) + 1)]
    figures = count_table_fields(criterion, table, with_ratio)
    before, remainder, gain = map(four, list(figures.values())[:3])
    lines = [
        f"before the split, {impurity_line(criterion, class_totals(table))}",
        remainder_line(criterion, table),
        f"gain = {before} - {remainder} = {gain}",
    ]
    if with_ratio:
        lines.append(ratio_line(figures["gain"], figures["split_info"], figures["ratio"]))
    names = [str(number) for number in range(1, len(table) + 1)]
    return [branch_table(criterion, classes, names, table), Sums(lines)]


def ratio_line(gain: float, split_info: float, ratio: float) -> str:
    return f"ratio = gain / split information = {four(gain)} / {four(split_info)} = {four(ratio)}"
