import os
import sys

import pytest
from made_up import table

from leafrule import LeafruleError, Pruner, cross_validate
from leafrule.judging import fits
from leafrule.judging.fits import run_fits

forks = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr(fits, "_SURELY_WORTH_IT", 0)


@forks
def test_results_come_in_order_from_workers_that_are_then_gone():
    found = run_fits(lambda item, threads: (item, threads, os.getpid()), range(7), "", n_jobs=2)
    items, threads, workers = zip(*found, strict=True)
    assert (items, set(threads), len({*workers} - {os.getpid()})) == (tuple(range(7)), {1}, 2)
    assert not any(os.path.exists(f"/proc/{worker}") for worker in workers)


@forks
def test_a_workers_error_or_death_is_one_message():
    def refuse(item, _):
        raise LeafruleError("no good")

    with pytest.raises(LeafruleError, match="no good"):
        run_fits(refuse, range(4), "", n_jobs=2)
    with pytest.raises(LeafruleError, match="a worker process died"):
        run_fits(lambda *_: os._exit(1), range(4), "", n_jobs=2)


@pytest.mark.parametrize("algorithm", ["c45", "cart"])
def test_the_figures_do_not_depend_on_the_workers(algorithm):
    examples = table(3, rows=120, missing=0.1, weighted=True)
    options = {"algorithm": algorithm, "positive": examples.target.values[0]}
    one, three = (cross_validate(examples, 5, n_jobs=jobs, **options) for jobs in (1, 3))
    assert one == three


def test_a_users_own_pruner_sees_every_fold():
    seen = []

    class Counting(Pruner):
        def prune(self, tree):
            seen.append(tree)

    cross_validate(table(3, rows=60), 4, pruner=Counting(), n_jobs=2)
    assert len(seen) == 4
