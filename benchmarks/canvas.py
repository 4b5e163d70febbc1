"""The canvas snake, on its model and in Chromium, with every tick compared, beside real time (10 ticks a second).

The usual game is 500 ticks of steered play. The long one sweeps the canvas for 5,000 ticks. Nearly every tick of both
has a new screen. Commands include their start-up, and Chromium's. Peak memory is that of the largest single process.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain, cycle
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.figure import RIG, Figure, timed, timed_command
from rig.core.session import replay
from rig.core.target import Target
from rig.core.trace import Span, Trace
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target

TARGETS = {"model": 500, "emulator": 20}  # times real time
USUAL_TICKS = 500
_SEED = 2718


def trace_of(start: Trace, spans: Iterator[Span], ticks: int) -> Trace:
    """The first `ticks` ticks of input that may never end."""
    taken, tick = [], 0
    while tick < ticks:
        taken.append(next(spans))
        tick += taken[-1][1]
    return start.with_spans(taken).cut(ticks)


def steered(start: Trace, ticks: int) -> Trace:
    """Long games by the model's own player, one after another."""
    model: Any = find_project(start.game).game.new_model(start.seed, start.settings)

    def spans() -> Iterator[Span]:
        for held, count in chain.from_iterable(map(model.players["marathon"], cycle([Random(_SEED)]))):
            for _ in range(count):
                model.step(held)
            yield held, count

    return trace_of(start, spans(), ticks)


def sweep(ticks: int) -> Trace:
    """To and fro down the canvas and back up its left edge, again and again."""
    rows = [("right", 38), ("down", 1), ("left", 38), ("down", 1)] * 20
    lap = [*rows[:-1], ("left", 1), ("up", 39), ("right", 1)]
    return trace_of(Trace("canvas", 0, _SEED), ((frozenset([key]), count) for key, count in cycle(lap)), ticks)


def measure(scratch: Path) -> Iterator[Figure]:
    project = find_project("canvas")
    usual, long = steered(Trace("canvas", 0, _SEED), USUAL_TICKS), sweep(10 * USUAL_TICKS)
    games = {f"{trace.ticks:,} ticks": trace for trace in (usual, long)}

    def verified(trace: Trace, target: Target) -> None:
        verdict = replay(project.game, trace, target)
        assert not verdict.failure and verdict.screens > 0.98 * trace.ticks, verdict

    def figure(what: str, trace: Trace, seconds: float, least: int = 0, peak_mb: float | None = None) -> Figure:
        ratio = trace.ticks / 10 / seconds
        target, met = (f"{least}x", ratio >= least) if least else ("", None)
        return Figure(what, f"{seconds:.2f} s", f"{ratio:,.0f}x real time", target, met, peak_mb)

    for on, least in TARGETS.items():
        with open_target(project, Bench(on)) as target:
            for size, trace in games.items():
                seconds = timed(partial(verified, trace, target), repeats=1 if trace is long else 2)
                yield figure(f"`replay()` on the {on}, {size}", trace, seconds, least)
            if on == "emulator":
                yield Figure("Reloading the page for a new game", f"{timed(partial(target.reset, 0, {}), 10):.3f} s")

    for size, trace in games.items():
        path, capture = scratch / "canvas.trace.json", scratch / f"canvas-{trace.ticks}.capture"
        trace.save(path)
        for what, command in {
            "rig replay --on model": ("replay", path, "--on", "model"),
            "rig replay": ("replay", path),
            "rig record": ("record", path, "--out", capture),
            "rig verify": ("verify", capture),
        }.items():
            timing = timed_command(RIG, *command)
            yield figure(f"`{what}`, {size}", trace, timing.seconds, peak_mb=timing.peak_mb)
