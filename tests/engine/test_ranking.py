import math
import random
from array import array

from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, quickly

from leafrule_engine.columns.ranking import Ranking, Sorter

DRAWS = [
    lambda dice: dice.randrange(9),
    lambda dice: dice.gauss(0, 1),
    lambda dice: dice.expovariate(1) * (dice.random() < 0.2),
    lambda dice: 1.7e12 + dice.randrange(10 ** dice.randint(1, 9)),
    lambda dice: dice.choice([1, -1e300]) * (1 + dice.randrange(500) * 2**-52),
    lambda dice: dice.choice([math.inf, -math.inf, 0.0, -0.0, 5e-324, dice.random()]),
]


@quickly(60)
@given(SEEDS, st.sampled_from(DRAWS), st.sampled_from([1, 30, 400, 2500]))
def test_rows_come_by_value_then_by_number_with_the_missing_last(seed, draw, rows):
    dice = random.Random(seed)
    values = array("d", [math.nan if dice.random() < 0.1 else draw(dice) for _ in range(rows)])
    ranking = Ranking(values)
    ranking.rank(Sorter(rows))
    known = sorted(
        (row for row in range(rows) if values[row] == values[row]), key=values.__getitem__
    )
    assert list(ranking.order()) == known + [row for row in range(rows) if math.isnan(values[row])]
    levels = sorted({values[row] for row in known})
    assert list(ranking.view("levels")[: ranking.level_count]) == levels
