"""Python's garbage collector, set for pseo's work."""

import atexit
import gc


def collect_less_often() -> None:
    """Stages, commands and the dashboard's pages make many small objects, and few cycles."""
    gc.set_threshold(50_000, 20, 100)


def skip_collection_at_exit() -> None:
    """Freeing all that a build remembers takes a second. The caller must close what it opened."""
    atexit.register(gc.freeze)
