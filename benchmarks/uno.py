"""Start-up, and the Uno snake's model and commands, beside real time (100 ticks a second).

The games are steered by the model's own player, to snakes of full length and through restarts. Commands are whole
processes, the quick ones the best of three runs, with the firmware already built.
"""

import sys
from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.canvas import steered
from benchmarks.figure import RIG, Figure, timed, timed_command
from rig import Trace, find_project
from rig.core.model import model_screens

GAMES = {"6 minutes": 36_000, "1 hour": 360_000}
START_SECONDS = 0.3
_TICKS_A_SECOND = 100


def measure(scratch: Path) -> Iterator[Figure]:
    project = find_project("uno")
    python = timed_command(sys.executable, "-c", "import numpy", repeats=5).seconds
    quick: dict[str, list[object]] = {
        "`rig --help`": ["--help"],
        "`rig replay --on model`, 200 ticks": ["replay", project.config.suite / "meal.trace.json", "--on", "model"],
        "`rig replay`, 200 ticks": ["replay", project.config.suite / "meal.trace.json"],
        "`rig build uno`": ["build", "uno"],
        "`rig doctor`": ["doctor"],
    }
    for what, arguments in quick.items():
        run = timed_command(RIG, *arguments, repeats=3)
        limited = "--help" in arguments or "model" in arguments
        target, met = (f"{START_SECONDS} s", run.seconds < START_SECONDS) if limited else ("", None)
        yield Figure(what, f"{run.seconds:.2f} s", f"importing numpy, {python:.2f} s", target, met, run.peak_mb)
    run = timed_command(RIG, "demo", "uno", "--no-camera", repeats=2)
    yield Figure("`rig demo uno`, the whole suite through pytest", f"{run.seconds:.1f} s", peak_mb=run.peak_mb)

    for size, ticks in GAMES.items():
        trace, path, capture = steered(Trace("uno", 0, 271), ticks), scratch / "uno.trace.json", scratch / "uno.capture"
        trace.save(path)
        seconds = timed(partial(lambda trace: deque(model_screens(project.game, trace), maxlen=0), trace))
        ratio = ticks / _TICKS_A_SECOND / seconds
        yield Figure(
            f"The model's screens, API, {size}", f"{seconds:.3f} s", f"{ratio:,.0f}x real time", "5,000x", ratio >= 5000
        )
        for what, arguments in {
            "`rig replay --on model`": ["replay", path, "--on", "model"],
            "`rig frames --on model`": ["frames", path, "--on", "model", "--out", scratch / "frames"],
            "`rig record --on model`": ["record", path, "--on", "model", "--out", capture, "--force"],
            "`rig verify`": ["verify", capture],
        }.items():
            run = timed_command(RIG, *arguments, repeats=3 if arguments[0] == "verify" else 1)
            target, met = ("1 s", run.seconds < 1) if (arguments[0], size) == ("verify", "1 hour") else ("", None)
            beside = f"{ticks / _TICKS_A_SECOND / run.seconds:,.0f}x real time"
            yield Figure(f"{what}, {size}", f"{run.seconds:.2f} s", beside, target, met, run.peak_mb)
    stored = capture.stat().st_size
    yield Figure("A capture of 1 hour", f"{stored / 1e6:.2f} MB", target="1 MB", met=stored < 1e6)
