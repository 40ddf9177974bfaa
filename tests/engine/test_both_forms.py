"""The engine's files run compiled and plain, with the same results bit for bit."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from made_up import amounts, table

from leafrule import cross_validate, learn, render
from leafrule_engine import IS_COMPILED
from leafrule_engine.runtime import threads

TOP = Path(__file__).resolve().parents[2]
LEARNERS = [{"algorithm": name} for name in ("id3", "c45", "cart")] + [{"split": "gini"}]
PLAIN = "import sys; sys.modules['leafrule_compiled'] = None; "


def outcome(examples, **options):
    model = learn(examples, **options)
    found = model.predict(examples, distribution=True)
    return render(model, "json"), found.distribution, found.value, found.rule


def outcomes():
    found = []
    for seed in range(16):
        shape = {
            "rows": seed * 97 % 400 + 1,
            "missing": 0.2 * (seed % 3 == 0),
            "weighted": seed % 5 < 2,
        }
        found.append(outcome(table(seed, **shape), **LEARNERS[seed % 4]))
        found += [outcome(amounts(seed, **shape))] * (seed % 4 == 1)
    small = table(1, rows=60, missing=0.1)
    return IS_COMPILED, [
        *found,
        outcome(small, algorithm="compact"),
        outcome(amounts(1, rows=150, missing=0.1), algorithm="scorecard"),
        cross_validate(small, 3).matrix,
    ]


def python(code, *paths, **options):
    settings = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    ran = subprocess.run([sys.executable, "-c", code], env=settings, capture_output=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran


@pytest.mark.compiled
def test_plain_and_compiled_agree_bit_for_bit():
    code = (
        "import pickle, test_both_forms as t; sys.stdout.buffer.write(pickle.dumps(t.outcomes()))"
    )
    ran = python(PLAIN + code, TOP, TOP / "tests", TOP / "tests/engine")
    assert pickle.loads(ran.stdout) == (False, outcomes()[1])


@pytest.mark.compiled
def test_the_engines_tests_pass_plain_where_a_bad_index_is_an_error():
    files = ["tests/engine", "tests/test_weka_fixtures.py", "tests/models/test_tree.py"]
    command = [sys.executable, "-m", "pytest", "-q", "--plain", "-p", "no:cacheprovider", *files]
    ran = subprocess.run(command, cwd=TOP, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


@pytest.mark.compiled
def test_an_edit_never_runs_stale_compiled_code(folder):
    shutil.copytree(
        TOP / "leafrule_engine", "leafrule_engine", ignore=shutil.ignore_patterns("*.pyc")
    )
    code = "import leafrule_engine.runtime.task as task; print(task.__file__.endswith('.py'))"
    assert python(code, folder).stdout.split() == [b"False"]
    with open("leafrule_engine/runtime/task.py", "a") as file:
        file.write("print('edited')\n")
    assert python(code, folder).stdout.split() == [b"edited", b"True"]


def test_run_plain_a_slow_job_gets_one_line_with_the_cure():
    code = "from leafrule_engine.runtime.progress import warn_if_slow as w; w(10); w(1e6); w(1e7)"
    (line,) = python(PLAIN + code, TOP, text=True).stderr.splitlines()
    assert "pip install ." in line


@pytest.mark.parametrize("options", LEARNERS[1:3])
def test_any_number_of_threads_gives_the_same_tree(monkeypatch, options):
    monkeypatch.setattr(threads, "WORTH_SHARING", 2_000)
    examples = table(3, rows=5000 if IS_COMPILED else 200, missing=0.1, names=list("abcdefghi"))
    alone = outcome(examples, n_jobs=1, **options)
    assert alone == outcome(examples, n_jobs=2, **options) == outcome(examples, n_jobs=5, **options)
