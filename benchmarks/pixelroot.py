"""The PixelRoot snake beside real play: its model, its host build, and what its link puts on the wire."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from unittest.mock import patch

from benchmarks.figure import RIG, Figure, growth, timed, timed_command
from reference.pixelroot import Snake
from rig.build.host import build
from rig.core.session import replay
from rig.core.target import Target
from rig.core.trace import Trace, read_trace
from rig.link.channel import BAUD
from rig.project.games import Project, find_project
from rig.targets.bench import Bench
from rig.targets.host import open_emulator
from rig.targets.host.linked import HostPort, LinkedSketch
from rig.targets.linked import LinkedBoard
from rig.targets.open import open_target
from rig.targets.self_tapped import SelfTappedBoard

ROUND_TRIP_SECONDS = 0.002
USUAL_TICKS = 10_000
_OUTPUTS = [
    ("frames", "--out", "frames"),
    ("frames", "--gif", "game.gif"),
    ("record", "--out", "game.capture"),
    ("replay", "--wav", "game.wav"),
]


class Wire:
    """From now on, adds up how long a board's traffic would take on a real line."""

    def __init__(self, port: HostPort) -> None:
        self.seconds = 0.0
        self._read, self._write = port.read, port.write
        vars(port).update(read=self.read, write=self.write)

    def read(self, size: int) -> bytes:
        data = self._read(size)
        self.seconds += len(data) * 10 / BAUD
        return data

    def write(self, data: bytes) -> int | None:
        self.seconds += len(data) * 10 / BAUD + ROUND_TRIP_SECONDS
        return self._write(data)


def slowest_dump(trace: Trace, board: LinkedSketch) -> float:
    """The most seconds on the wire that any screen of a trace takes to dump."""
    wire, slowest = Wire(board.port), 0.0
    board.reset(trace.seed, trace.settings)
    for held, ticks in trace.spans():
        while ticks:
            ticks -= board.advance(held, ticks)
            before = wire.seconds
            LinkedBoard.look(board, None)  # with no hint from the bus
            slowest = max(slowest, wire.seconds - before)
    return slowest


def measure(scratch: Path) -> Iterator[Figure]:
    project = find_project("pixelroot")
    long = _long_games(10 * USUAL_TICKS)
    traces = [read_trace(project.config.suite / "meal.trace.json"), long.cut(USUAL_TICKS), long]

    with patch.dict(os.environ, TICKRIG_CACHE=str(scratch / "pixelroot-cache")):
        cold, warm = (timed(partial(build, project.config.firmware), repeats) for repeats in (1, 3))
    yield Figure("Compiling the host build", f"{cold:.1f} s, then {warm * 1000:.0f} ms from the cache")

    for on, name, wanted in (("model", "model", 500), ("emulator", "host build", 100)):
        with open_target(project, Bench(on)) as target:
            for trace in traces[:2]:
                seconds = timed(partial(_verify, project, trace, target))
                yield _speed(
                    f"`replay()` on the {name}", trace, seconds, wanted if trace.ticks >= USUAL_TICKS else None
                )
        for trace in (traces[0], long):
            trace.save(path := scratch / "pixelroot.trace.json")
            timing = timed_command(RIG, "replay", path, "--on", on)
            figure = _speed(f"`rig replay` on the {name}", trace, timing.seconds, wanted if trace is long else None)
            yield replace(figure, peak_mb=timing.peak_mb)

    def writing(command: str, option: str, out: str, ticks: int) -> list[object]:
        long.cut(ticks).save(path := scratch / "cut.trace.json")
        return [RIG, command, path, option, scratch / out, "--force"]

    for command, option, out in _OUTPUTS:
        yield growth(f"`rig {command} {option}`, {{}} ticks, in CPU time", 5000, partial(writing, command, option, out))

    with open_emulator(project, Bench()) as board:
        assert isinstance(board, LinkedSketch)
        wire = Wire(board.port)
        _verify(project, traces[1], SelfTappedBoard(board.port, project, board.origin))
        board.port.forget_ticks()
        yield _speed("The link, by bytes at 115200 baud and 2 ms a round trip", traces[1], wire.seconds, 5)
        wire.seconds = 0
        _verify(project, traces[1], LinkedBoard(board.port, project, board.origin))
        board.port.forget_ticks()
        yield _speed("The same link, judging the framebuffer alone", traces[1], wire.seconds, None)
        dump = slowest_dump(traces[1], board)
    raw = 240 * 240 * 2 * 10 / BAUD
    yield Figure(
        "The slowest dump of a long game, counted likewise",
        f"{dump:.2f} s",
        f"{raw / dump:.0f}x a raw RGB565 screen's {raw:.0f} s",
        "under 0.5 s",
        dump < 0.5,
    )


def _long_games(ticks: int) -> Trace:
    """Mostly at top speed with a long snake, which is the most work a tick."""
    snake, random, spans, played = Snake(7), Random(7), [], 0
    while played < ticks:
        for held, span in snake.players["marathon"](random):
            for _ in range(span):
                snake.step(held)
            spans.append((held, span))
            played += span
    return Trace("pixelroot", 0, 7).with_spans(spans).cut(ticks)


def _verify(project: Project, trace: Trace, target: Target) -> None:
    if failure := replay(project.game, trace, target).failure:
        raise AssertionError(failure)


def _speed(what: str, trace: Trace, seconds: float, wanted: int | None) -> Figure:
    ratio = trace.ticks * Snake.tick_ms / 1000 / seconds
    figure = Figure(f"{what}, {trace.ticks:,} ticks", f"{seconds:.3g} s", f"{ratio:,.0f}x real time")
    return replace(figure, target=f"{wanted}x", met=ratio >= wanted) if wanted else figure
