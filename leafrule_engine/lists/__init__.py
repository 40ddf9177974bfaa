"""The loops behind rule lists: applying one, and searching for a short one on binned rows."""

from leafrule_engine import compiled_folders

__path__[:0] = compiled_folders(__name__)
