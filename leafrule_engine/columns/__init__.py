"""Examples made ready for learning: ranked and coded once, for any number of trees."""

from leafrule_engine import compiled_folders

__path__[:0] = compiled_folders(__name__)
