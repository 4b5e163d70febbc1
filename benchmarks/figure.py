"""What a benchmark reports, and how things are timed."""

import subprocess
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

RIG = Path(sys.executable).with_name("rig")

# A child starts with its parent's peak memory, so commands are started from a small process.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)
"""


@dataclass(frozen=True)
class Figure:
    """One row of the table. Each topic's module has `measure(scratch: Path) -> Iterator[Figure]`."""

    what: str
    measured: str
    baseline: str = ""  # what it stands beside, with the ratio
    target: str = ""
    met: bool | None = None  # None where there is no target
    peak_mb: float | None = None


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float


def timed(job: Callable[[], object], repeats: int = 3) -> float:
    """The best wall-clock seconds of a few runs."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        best = min(best, time.perf_counter() - start)
    return best


def timed_command(*command: object, repeats: int = 1, statuses: Collection[int] = (0,)) -> Timing:
    """A whole process's best wall-clock time, and its peak resident memory."""
    timings = []
    for _ in range(repeats):
        done = subprocess.run([sys.executable, "-S", "-c", _STOPWATCH, *map(str, command)], capture_output=True)
        if done.returncode not in statuses:
            raise RuntimeError(f"{command} exited {done.returncode}: {done.stderr.decode()}")
        timings.append(Timing(*map(float, done.stdout.split())))
    return min(timings, key=lambda timing: timing.seconds)
