"""What a benchmark reports, and how things are timed."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

RIG = Path(sys.executable).with_name("rig")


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
    peaks = []

    def run() -> None:
        process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        peaks.append(usage.ru_maxrss / 1024)

    return Timing(timed(run, repeats), max(peaks))
