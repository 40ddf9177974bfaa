"""The hot loops of scorecards: adding up their points, and searching for their lines."""

from leafrule_engine import compiled_folders

__path__[:0] = compiled_folders(__name__)
