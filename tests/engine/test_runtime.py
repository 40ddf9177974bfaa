import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, quickly, table

from leafrule import cross_validate, learn, render
from leafrule_engine.runtime import switch, threads
from leafrule_engine.runtime.switch import forced

TOP = Path(__file__).resolve().parents[2]
LEARNERS = [{"algorithm": "id3"}, {"algorithm": "id3", "split": "gini"}, {"algorithm": "c45"}]


def outcome(examples, **options):
    model = learn(examples, **options)
    predictions = model.predict(examples, distribution=True)
    return render(model, "json"), predictions.distribution, predictions.rule


@quickly(40)
@given(SEEDS, st.sampled_from(LEARNERS), st.sampled_from([0, 0.2]), st.booleans())
def test_compiled_and_uncompiled_agree_bit_for_bit(seed, options, gaps, weighted):
    examples = table(seed, rows=seed % 700 + 1, gaps=gaps, weighted=weighted)
    plain = outcome(examples, **options)
    with forced(True):
        assert outcome(examples, **options) == plain


@pytest.mark.parametrize("seed", range(3))
def test_compiled_rule_lists_and_folds_agree_too(seed):
    examples = table(seed, rows=90, gaps=0.1, weighted=bool(seed))
    plain = outcome(examples, algorithm="compact"), cross_validate(examples, 3)
    with forced(True):
        assert (outcome(examples, algorithm="compact"), cross_validate(examples, 3)) == plain


def test_any_number_of_threads_gives_the_same_tree(monkeypatch):
    monkeypatch.setattr(threads, "WORTH_SHARING", 200)
    examples = table(3, rows=3000, gaps=0.1, names=list("abcdefghi"))
    with forced(True):
        assert (
            outcome(examples, n_jobs=1)
            == outcome(examples, n_jobs=2)
            == outcome(examples, n_jobs=5)
        )


def test_small_jobs_stay_uncompiled_until_they_add_up(monkeypatch):
    monkeypatch.setattr(switch, "_is_cached", lambda: False)
    with forced(None):
        learn(table(1))
        switch.expect(switch.QUICK_SECONDS / 2)
        assert not switch.is_compiled()
        switch._switch.spent = switch.QUICK_SECONDS
        learn(table(1))
        assert switch.is_compiled()


def test_without_numba_a_large_job_gets_one_hint(monkeypatch, caplog):
    monkeypatch.setattr(switch, "is_installed", lambda _: False)
    with forced(None):
        switch.expect(100)
        switch.expect(100)
        assert not switch.is_compiled()
    assert [".[fast]" in message for message in caplog.messages] == [True]


def test_the_cache_is_announced_once_and_never_serves_stale_code(tmp_path):
    shutil.copytree(TOP / "leafrule_engine", tmp_path / "leafrule_engine")
    shutil.copy(TOP / "example_class.py", tmp_path)
    script = (
        "from array import array; from leafrule_engine.training import fill_logs;"
        "logs = array('d', [0] * 5); fill_logs.run(logs, 5); print(logs[4])"
    )

    def run(cache):
        settings = {
            "LEAFRULE_COMPILE": "always",
            "NUMBA_CACHE_DIR": str(cache),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        ran = subprocess.run(
            [sys.executable, "-c", script],
            cwd=tmp_path,
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        return ran.stdout.strip(), "happens once" in ran.stderr

    assert [run(tmp_path / "cache"), run(tmp_path / "cache")] == [("8.0", True), ("8.0", False)]
    helper = tmp_path / "leafrule_engine" / "criteria.py"  # Not the kernel's own file.
    helper.write_text(helper.read_text().replace("return x * log2(x)", "return 2 * x * log2(x)"))
    assert run(tmp_path / "cache") == ("16.0", True)
    assert run(helper / "not a folder") == ("16.0", False)
    assert not list((tmp_path / "leafrule_engine").rglob("*.nb?"))
