"""Shows slow work on standard error: one changing line in a terminal, and a few lines in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from steps.base.messages import printable
from steps.base.slow_work import Work, watched_by

# The seconds from a command's start to the first line, and between lines.
IN_A_TERMINAL = 0.5, 0.2
IN_A_LOG = 1.5, 10.0


class ProgressLine:
    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._under_way: list[Work] = []
        self._drawn = 0  # Columns.
        self._start = time.monotonic()
        self._lock, self._over = threading.RLock(), threading.Event()
        self._thread = threading.Thread(target=self._keep_showing, daemon=True)

    def began(self, work: Work) -> None:
        with self._lock:
            self._under_way.append(work)
        if not self._thread.ident:
            self._thread.start()

    def ended(self, work: Work) -> None:
        with self._lock:
            self._under_way.remove(work)
            if not self._under_way:
                self._draw("")

    def close(self) -> None:
        with self._lock:
            self._over.set()
            self._draw("")

    def _keep_showing(self) -> None:
        first, between = IN_A_TERMINAL if self._is_terminal else IN_A_LOG
        pause = max(0.05, self._start + first - time.monotonic())
        while not self._over.wait(pause):
            with self._lock:
                line = "" if self._over.is_set() else self._line()
                if self._is_terminal:
                    self._draw(line)
                elif line:
                    print(line, file=sys.stderr, flush=True)
            pause = between if line else 0.2

    def _line(self) -> str:
        """Of nested work, the outermost that has several things to count, or else the innermost."""
        if not self._under_way:
            return ""
        work = next((w for w in self._under_way if (w.total or 0) > 1), self._under_way[-1])
        done = f": {work.done:,} of {work.total:,}" if (work.total or 0) > 1 else ""
        return f"{printable(work.name)}{done} ({time.monotonic() - self._start:.0f} s)"

    def _draw(self, line: str) -> None:
        if line or self._drawn:
            print(f"\r{line:{self._drawn}}\r", end="", file=sys.stderr, flush=True)
        self._drawn = len(line)


@contextmanager
def showing_progress() -> Iterator[None]:
    line = ProgressLine()
    try:
        with watched_by(line):
            yield
    finally:
        line.close()
