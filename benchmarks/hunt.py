"""Hunts run with one worker and seed 0, and stop after a set number of games. They count screens compared a second.
Shrinking starts from games of the Uno that end in a fault, and has 8 s for each.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.figure import RIG, Figure, timed, timed_command
from mutants.mutant import mutants_of
from reference.uno import Snake
from rig.core.trace import Trace, read_trace
from rig.hunt.hunt import Hunt
from rig.project.games import find_project
from rig.targets.bench import Bench

GAMES = {"model": (30, 300), "emulator": (10, 100)}
MOVES = (300, 3000)  # of a game to shrink
_SECONDS_TO_SHRINK = 8


def measure(scratch: Path) -> Iterator[Figure]:
    for on, counts in GAMES.items():
        for games in counts:
            yield _hunt_command(on, games, scratch)
    yield _hunt_api(scratch)
    for moves in MOVES:
        yield _shrink(moves, scratch)


def _hunt_command(on: str, games: int, scratch: Path) -> Figure:
    options = [f"--on={on}", f"--games={games}", "--jobs=1", "--set=ghost_tail=false", f"--out={scratch}", "--json"]
    run = timed_command(RIG, "hunt", "uno", *options)
    measured = f"{run.seconds:.2f} s, {json.loads(run.printed)['screens'] / run.seconds:,.0f} screens/s"
    return Figure(f"`rig hunt uno --on {on} --games {games}`", measured, peak_mb=run.peak_mb)


def _hunt_api(scratch: Path) -> Figure:
    hunt = Hunt(
        find_project("uno"), Bench("model"), Trace("uno", 0), scratch, jobs=1, first=True, most_seconds_to_shrink=0
    )
    seconds = timed(hunt.run, repeats=1)
    found = hunt.status == 1
    measured = f"{seconds:.1f} s, {hunt.games} games" if found else "not found"
    return Figure("`Hunt.run` on the model, to the first ghost tail", measured, target="30 s", met=found)


def _shrink(moves: int, scratch: Path) -> Figure:
    """A long game and then a restart, on firmware that restarts wrongly."""
    mutant = next(mutant for mutant in mutants_of("uno") if mutant.name == "restart-skips-start-screen")
    firmware = mutant.apply(find_project("uno"), scratch / str(moves)).firmware
    snake, spans = Snake(5), []
    for _, (held, ticks) in zip(range(moves), snake.players["marathon"](Random(5)), strict=False):
        spans.append((held, ticks))
        for _ in range(ticks):
            snake.step(held)
    long, short = scratch / "long.trace.json", scratch / "short.trace.json"
    trace = Trace("uno", 0, 5).with_spans([*spans, (frozenset(), 700), (frozenset(["up"]), 1), (frozenset(), 40)])
    trace.save(long)
    options = f"--firmware={firmware}", f"--seconds={_SECONDS_TO_SHRINK}", f"--out={short}"
    timing, shrunk = timed_command(RIG, "shrink", "--force", long, *options), read_trace(short)
    what = f"`rig shrink` on the emulator, {trace.ticks:,} ticks and {len(trace.buttons)} rows"
    measured = f"{timing.seconds:.1f} s, to {shrunk.ticks:,} ticks and {len(shrunk.buttons)} rows"
    return Figure(what, measured, peak_mb=timing.peak_mb)
