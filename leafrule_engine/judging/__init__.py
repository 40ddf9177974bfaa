"""The loops behind judging a model: dealing rows into folds, counting, and OneR."""

from leafrule_engine import compiled_folders

__path__[:0] = compiled_folders(__name__)
