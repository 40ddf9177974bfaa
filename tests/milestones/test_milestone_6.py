import subprocess
import sys

import main


def test_the_demo_runs_from_file_to_rules(course):
    shown = course("--milestone", 6)
    assert shown.count("LEAF #") == 16


def test_the_program_runs_from_any_folder_without_numpy_or_numba(folder):
    command = [sys.executable, "-X", "importtime", main.__file__]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
    assert len(ran.stdout.splitlines()) == 8
    assert "attrs" in imported
    assert not imported & {"numpy", "numba"}
