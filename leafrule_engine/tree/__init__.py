"""A tree in flat arrays, its tests, its nodes as objects, and sending rows down it."""

from leafrule_engine import compiled_folders

__path__[:0] = compiled_folders(__name__)

ROOT, NO_NODE, NO_GROUP = 0, -1, -1
MAX_DEPTH = 10_000
