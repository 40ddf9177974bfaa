from itertools import permutations
from pathlib import Path

import pytest

from leafrule.cli.course import dt_create, dt_predict

TENNIS = """\
Outlook
 =Rain
    Wind
      =Weak
         Class=Yes
      =Strong
         Class=No
 =Overcast
    Class=Yes
 =Sunny
    Humidity
      =Normal
         Class=Yes
      =High
         Class=No
"""


def test_dt_create_prints_the_courses_tree_and_dt_predict_has_predicted_rows(ok, sample, write):
    assert ok("tennis.names", sample("tennis"), "tree", program=dt_create) == TENNIS
    test = write("Overcast,Hot,High,Weak,No\n" + "Overcast,Hot,High,Weak,Yes\n" * 15, "other.data")
    assert ok("tennis.names", test, "tree", program=dt_predict).splitlines()[1:] == [
        "predicted \\ actual  Yes  No",
        "Yes                  15   1",
        "No                    0   0",
        "",
        "Accuracy =  93.75%",
    ]


@pytest.mark.parametrize("names", [("t.names", "t.data", "t.tree"), ("one", "two", "three")])
def test_arguments_in_the_wrong_order_destroy_nothing(run, sample, folder, names):
    Path(sample("tennis")).rename(names[1])
    Path("tennis.names").rename(names[0])
    assert run(*names, program=dt_create).status == 0
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for order in set(permutations(names)) - {names}:
        assert run(*order, program=dt_create).status == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_pairs_are_stratified_quarters(sample):
    whole = Path(sample("promoters")).read_text().splitlines()
    tests = [Path(f"promoters.test-{n}.data").read_text().splitlines() for n in range(4)]
    assert sorted(line for test in tests for line in test) == sorted(whole)
    for n, test in enumerate(tests):
        assert sum(line.endswith("+") for line in test) in (13, 14)
        assert sorted(test + Path(f"promoters.train-{n}.data").read_text().splitlines()) == sorted(
            whole
        )
