"""Checks of the options that a user can set."""

from collections.abc import Mapping
from math import isfinite
from numbers import Integral, Real

from example_class import LeafruleError


def require(holds: bool, option: str, value: object, wanted: str) -> None:
    if not holds:
        raise LeafruleError(f"{option} must be {wanted}, not {value!r}")


def is_count(value: object, least: int = 0) -> bool:
    return isinstance(value, Integral) and int(value) >= least


def is_amount(value: object) -> bool:
    return isinstance(value, Real) and isfinite(value) and not value < 0


def check_shared(class_weight: object, cost: object, n_jobs: object) -> None:
    """The options that every learner takes."""
    is_weight = class_weight in (None, "balanced") or _are_amounts(class_weight)
    require(is_weight, "class-weight", class_weight, "'balanced', or a weight for each class")
    is_cost = cost is None or (
        isinstance(cost, Mapping) and _are_amounts(cost) and all(cost.values())
    )
    require(is_cost, "cost", cost, "a number above 0 for each class that it names")
    is_jobs = n_jobs is None or (isinstance(n_jobs, Integral) and n_jobs != 0)
    require(is_jobs, "n_jobs", n_jobs, "a whole number other than 0")


def _are_amounts(given: object) -> bool:
    return isinstance(given, Mapping) and all(map(is_amount, given.values()))
