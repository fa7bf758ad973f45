"""Python's garbage collector, tuned for a process that holds many terms."""

import atexit
import gc


def collect_seldom() -> None:
    """For our own processes only. Terms live long, and scanning them often costs a quarter of the time."""
    gc.set_threshold(500_000, 20, 10)
    atexit.register(gc.freeze)  # spares the last scans
