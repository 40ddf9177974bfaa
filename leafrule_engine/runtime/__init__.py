"""What the hot loops stand on: their buffers, threads and reports of progress."""

from leafrule_engine import compiled_folders

__path__[:0] = compiled_folders(__name__)
