"""The time and memory of one command."""

import subprocess
import sys
from typing import NamedTuple

# A child starts at its parent's peak memory, so a small process stands in between.
WATCHER = """
import os, subprocess, sys, time
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed pseo is compiled.
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


class Measured(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command, folder, environment=None, runs=1, check=True):
    """The quickest of `runs`. With `check`, the command must succeed."""
    watched = [sys.executable, "-S", "-c", WATCHER, *map(str, command)]
    outputs = (
        subprocess.run(
            watched, cwd=folder, env=environment, stdout=subprocess.PIPE, check=check
        ).stdout
        for _ in range(runs)
    )
    return min(Measured(*map(float, output.split())) for output in outputs)
