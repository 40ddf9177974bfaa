"""Writes real Weka's answers into tests/fixtures/weka/ again. From the checkout's root:

    WEKA_JAR=weka.jar PYTHONPATH=. python tests/write_weka_fixtures.py [FIXTURE.json ...]

To add a table, write a JSON file with "about", "flags" (J48's options) and "arff" (its lines), and
for a confusion matrix "cross_validation": {"folds": 10, "seed": 1}. The script adds the rest.
"""

import json
import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from real_weka import JAR, confusion, j48_probabilities, j48_tree, java


def rewrite(path, file, version):
    case = json.loads(path.read_text())
    Path(file).write_text("\n".join(case["arff"]) + "\n")
    flags = case["flags"].split()
    case["weka"] = version
    case["tree"] = j48_tree(file, *flags).splitlines()
    case["probabilities"] = j48_probabilities(file, *flags)
    if check := case.get("cross_validation"):
        dealing = ("-x", str(check["folds"]), "-s", str(check["seed"]))
        check["matrix"] = confusion("trees.J48", file, *dealing, *flags)
    text = json.dumps(case, indent=0)
    text = re.sub(
        r"\[\n[-+\de.,\n]+\]", lambda row: row[0].replace("\n", ""), text
    )  # One line each.
    path.write_text(text + "\n")


if __name__ == "__main__":
    if not os.path.isfile(JAR):
        sys.exit("WEKA_JAR does not name weka.jar")
    stored = sorted((Path(__file__).parent / "fixtures" / "weka").glob("*.json"))
    version = java("weka.core.Version").split()[0]
    with TemporaryDirectory() as folder:
        for path in map(Path, sys.argv[1:] or stored):
            rewrite(path, os.path.join(folder, "t.arff"), version)
