"""The scorecard's hot loops, held against NumPy."""

from array import array

import numpy as np
import pytest

from leafrule_engine.lists.binning import BinnedRows
from leafrule_engine.scorecard.adding import Design
from leafrule_engine.scorecard.choosing import Scanner, Stepwise

ROWS = 150


@pytest.fixture
def made():
    """A design with a start, a rule and a straight effect, and the same as a matrix."""
    dice = np.random.default_rng(1)
    x, weights = dice.uniform(0, 4, ROWS), dice.uniform(0.5, 2, ROWS)
    bins, y = x.astype("H"), np.minimum(x, 2) + dice.normal(0, 0.1, ROWS)
    data = BinnedRows([(bins, 5, True)], np.zeros(ROWS, "H"), weights, 1)
    design = Design(data, y, False)
    design.load([design.rows_of([]), design.rows_of([(0, 0b1001)]), (x, 1.0, 2.0, 3.0)])
    design.fit([0.0] * 3)
    matrix = np.stack([np.ones(ROWS), np.isin(bins, (0, 3)), (x.clip(1, 3) - 2) / 2], 1)
    return design, matrix, x, y, weights


def least_squares(matrix, y, weights):
    roots = np.sqrt(weights)
    points, error, *_ = np.linalg.lstsq(matrix * roots[:, None], y * roots)
    return points, error[0]


def test_the_sweep_solves_weighted_least_squares(made):
    design, matrix, _, y, weights = made
    gram, slopes, _ = design.products()
    points = list(Stepwise(gram, slopes, [0.0] * 3, [0.0] * 3).points().values())
    expected, error = least_squares(matrix, y, weights)
    assert (points, design.fit(points)) == (pytest.approx(expected), pytest.approx(error))


@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_term_enters_if_it_gains_its_price_and_fee_after_refitting(made, share):
    design, matrix, _, y, weights = made
    gain = least_squares(matrix[:, ::2], y, weights)[1] - least_squares(matrix, y, weights)[1]
    stepwise, half = Stepwise(*design.products()[:2], [0.0], [0.0] * 3), share * gain / 2
    stepwise.choose(array("d", [0, half, 0]), [[], [0], []], array("d", [half]), 2)
    assert list(stepwise.points()) == ([0, 1, 2] if share < 1 else [0, 2])


def test_the_scanner_finds_the_best_cut_and_the_best_bounds(made):
    design, _, x, y, weights = made

    def gain(term):
        ones = np.ones((ROWS, 1))
        return least_squares(ones, y, weights)[1] - least_squares(np.c_[ones, term], y, weights)[1]

    scanner = Scanner(design, 0.0)
    scanner.focus(0, 0.0)
    ((found, _, _),) = scanner.best_tests(design.rows_of([]), True)
    assert found == pytest.approx(max(gain(x < cut) for cut in (1, 2, 3)))
    alone, _ = scanner.best_stretches(0, x, [0.0, 1.0, 2.0, 3.0, 4.0], 2.0, 1)
    assert alone == (pytest.approx(gain(x.clip(0, 2))), 0, 2)
