"""Python's garbage collector, set for pseo's work."""

import gc


def collect_less_often() -> None:
    """Stages, commands and the dashboard's pages make many small objects, and few cycles."""
    gc.set_threshold(50_000, 20, 100)
