"""Tables that are drawn afresh from a seed. Each is a list of rows, the header first."""

from collections.abc import Sequence
from math import exp
from random import Random
from statistics import NormalDist

from leafrule_engine.criteria import Entropy

Row = Sequence[object]


class _Dice:
    """Built on `random()` alone, which Python promises to keep the same in every version."""

    def __init__(self, seed: int) -> None:
        self.uniform = Random(seed).random

    def chance(self, probability: float) -> bool:
        return self.uniform() < probability

    def pick(self, values: Sequence[str]) -> str:
        return values[int(self.uniform() * len(values))]

    def normal(self, mean: float, spread: float) -> float:
        return NormalDist(mean, spread).inv_cdf(self.uniform() or 0.5)


def hiring_with_gender(hiring: Sequence[Row], seed: int, rows: int = 600) -> list[Row]:
    """Applicants drawn from `hiring`, each with a random gender: 0, 1 or 2.

    Two thirds of gender 2 are flagged to be ignored, whatever their merits.
    """
    header, *applicants = hiring
    dice, third_gender = _Dice(seed), 0
    made: list[Row] = [[*header[:-1], "gender", header[-1]]]
    for _ in range(rows):
        *merits, flag = applicants[int(dice.uniform() * len(applicants))]
        gender = int(dice.uniform() * 3)
        if gender == 2:
            third_gender += 1
            flag = third_gender % 3 != 0
        made.append([*merits, gender, flag])
    return made


def visits(restaurant: Sequence[Row], seed: int, rows: int = 200) -> list[Row]:
    """Visits with the values of `restaurant`, each equally likely, and the true rule's answer."""
    header, *known = restaurant
    values = {
        str(name): list(dict.fromkeys(str(row[column]) for row in known))
        for column, name in enumerate(header[:-1])
    }
    dice = _Dice(seed)
    drawn = ({name: dice.pick(each) for name, each in values.items()} for _ in range(rows))
    return [header, *([*visit.values(), "Yes" if _waits(visit) else "No"] for visit in drawn)]


def _waits(visit: dict[str, str]) -> bool:
    """The rule behind Russell and Norvig's twelve examples."""
    holds = {name for name, value in visit.items() if value == "Yes"}
    if visit["Patrons"] != "Full":
        return visit["Patrons"] == "Some"
    if visit["WaitEstimate"] == "10-30":
        return not {"Hungry", "Alternate"} <= holds or "Raining" in holds
    if visit["WaitEstimate"] == "30-60":
        return "FriSat" in holds if "Alternate" in holds else bool(holds & {"Reservation", "Bar"})
    return visit["WaitEstimate"] == "0-10"


_ODD_HOMES = 0.1  # Those that look like the other city's: noise for a full tree to learn by heart.


def homes(seed: int, rows: int = 400) -> list[Row]:
    """Homes in a hilly city and in a flat, dear one. The two overlap in every column."""
    dice = _Dice(seed)
    made: list[Row] = [["elevation", "area", "bedrooms", "built", "kind", "price", "city"]]
    for _ in range(rows):
        is_hilly = dice.chance(0.5)
        city = "Highcliff" if is_hilly != dice.chance(_ODD_HOMES) else "Bayport"
        elevation = exp(dice.normal(3.8, 0.9) if is_hilly else dice.normal(2.8, 0.6))
        is_house = dice.chance(0.45 if is_hilly else 0.3)
        area = exp(dice.normal(4.75 if is_house else 4.3, 0.3))
        bedrooms = max(1, round(dice.normal(area / 38, 0.6)))
        built = 1900 + int(dice.uniform() * 120)
        price = area * (5.5 if is_hilly else 11.0) * exp(dice.normal(0, 0.15))  # In thousands.
        kind = "house" if is_house else "flat"
        made.append([round(elevation), round(area), bedrooms, built, kind, round(price), city])
    return made


_GRADES = "AABBBCCCDDE"
_PURPOSES = {"car": -0.3, "home": -0.2, "debts": 0.1, "study": 0.0, "business": 0.6}
_HOUSING = {"own": -0.25, "mortgage": -0.1, "rent": 0.3}


def loans(seed: int, rows: int = 4000) -> list[Row]:
    """Loans, of which about one in twenty goes bad. The effects add up on the log of the odds."""
    dice = _Dice(seed)
    header = "grade,income,amount,debt_ratio,years_employed,late_payments,purpose,housing,outcome"
    return [header.split(","), *(_loan(dice) for _ in range(rows))]


def _loan(dice: _Dice) -> Row:
    grade, purpose, housing = (dice.pick(list(x)) for x in (_GRADES, _PURPOSES, _HOUSING))
    wealth, size = dice.normal(0, 1), dice.normal(0, 1)
    debt_ratio = min(max(dice.normal(0.28, 0.11), 0.01), 0.75)
    years = int(dice.uniform() ** 2 * 25)
    late = sum(dice.chance(0.1) for _ in range(4))
    has_income, has_years = dice.chance(0.93), dice.chance(0.95)
    log_odds = (
        -7.6
        + 0.9 * "ABCDE".index(grade)
        - 0.4 * wealth
        + 7.0 * debt_ratio
        - 0.03 * years
        + 0.7 * late
        + 0.5 * (not has_income)
        + _PURPOSES[purpose]
        + _HOUSING[housing]
    )
    income = round(exp(10.8 + 0.4 * wealth) / 500) * 500 if has_income else ""
    amount = round(exp(9.2 + 0.2 * wealth + 0.5 * size) / 100) * 100
    outcome = "bad" if dice.chance(1 / (1 + exp(-log_odds))) else "good"
    employed = years if has_years else ""
    return [grade, income, amount, f"{debt_ratio:.2f}", employed, late, purpose, housing, outcome]


_EXERCISE = {
    "Weather": ("Sun", "Cloud", "Rain"),
    "Distance": ("Near", "Far"),
    "Luggage": ("None", "Light", "Heavy"),
    "Hurry": ("No", "Yes"),
    "Cycle": ("No", "Yes"),
}
_EXERCISE_ROWS, _EXERCISE_TESTS = 12, 3
_CLEAR_LEAD = 0.03  # In bits: enough for a student who rounds to two places to pick the same test.


def exercise(seed: int) -> list[Row]:
    """Twelve different rows, on which ID3 makes three tests, each a clear winner."""
    dice = _Dice(seed)
    while True:
        rows = [[dice.pick(each) for each in _EXERCISE.values()] for _ in range(_EXERCISE_ROWS)]
        are_different = len({tuple(row[:-1]) for row in rows}) == len(rows)
        if are_different and _tests(rows, set(range(len(_EXERCISE) - 1))) == _EXERCISE_TESTS:
            return [list(_EXERCISE), *rows]


def _tests(rows: list[list[str]], unused: set[int]) -> float:
    """How many tests ID3 makes, or infinity if it meets a near tie or an empty branch."""
    if len({row[-1] for row in rows}) < 2:
        return 0 if rows else float("inf")
    *values, classes = _EXERCISE.values()
    parts = {x: [[row for row in rows if row[x] == value] for value in values[x]] for x in unused}
    gains = {
        column: Entropy().gain(
            [[sum(row[-1] == name for row in part) for name in classes] for part in branches]
        )
        for column, branches in parts.items()
    }
    best, *others = sorted(gains, key=gains.__getitem__, reverse=True)
    if any(gains[best] - gains[other] < _CLEAR_LEAD for other in others):
        return float("inf")
    return 1 + sum(_tests(part, unused - {best}) for part in parts[best])
