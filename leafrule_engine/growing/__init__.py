"""The answers to the recursion's questions, from typed columns."""

from leafrule_engine import compiled_folders

__path__[:0] = compiled_folders(__name__)

FILL, DIVIDE, MERGE, SCORE = range(4)  # The jobs on a node's columns.
# Where a two-way test sends a missing value: to branch 0 or 1, or as these say.
UNDECIDED, ALONE = 2, 3  # No row at the node lacks the value; or the test is of just that.
