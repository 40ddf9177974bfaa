"""Work that needs no Python objects, and so lets other threads run beside it."""

try:
    import cython
except ImportError:  # Run plain, the engine needs attrs alone.
    from leafrule_engine.runtime import plain as cython  # type: ignore[no-redef,unused-ignore]


class Task:
    """Compiled, `_work` runs without the GIL. A subclass holds all that it reads and writes."""

    def run(self) -> None:
        with cython.nogil:
            self._work()

    def _work(self) -> None:
        pass
