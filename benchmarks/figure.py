"""What a benchmark reports, and how things are timed."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

RIG = Path(sys.executable).with_name("rig")
PYTEST = RIG.with_name("pytest")
EXAMPLES = Path(__file__).parent.parent / "examples"

# A child starts with its parent's peak memory, so commands are started from a small process.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print('', time.perf_counter() - start, used.ru_maxrss / 1024, used.ru_utime + used.ru_stime, file=sys.stderr)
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
    cpu_seconds: float
    printed: str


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
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # an installed package is not compiled anew for each command
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-S", "-c", _STOPWATCH, *map(str, command)], capture_output=True, env=env
        )
        printed = done.stdout.decode(errors="replace")
        if done.returncode not in statuses:
            raise RuntimeError(f"{command} exited {done.returncode}: {printed[-3000:]}{done.stderr.decode()}")
        seconds, peak_mb, cpu_seconds = map(float, done.stderr.split()[-3:])
        timings.append(Timing(seconds, peak_mb, cpu_seconds, printed))
    return min(timings, key=lambda timing: timing.seconds)


def growth(what: str, size: int, command_for: Callable[[int], Sequence[object]]) -> Figure:
    """A command's CPU time on an input of this size, beside that on a tenth of it. `what` has `{}` for the size."""
    small = timed_command(*command_for(size // 10), repeats=2)  # the first may have to build the firmware
    large = timed_command(*command_for(size))
    beside = f"a tenth of it, {small.cpu_seconds:.2f} s"
    return Figure(what.format(f"{size:,}"), f"{large.cpu_seconds:.2f} s", beside, peak_mb=large.peak_mb)
