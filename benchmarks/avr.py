"""The emulated Uno beside stock simavr: the snake with RigLink and without, and firmware that computes all the time."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figure import RIG, Figure, timed, timed_command
from benchmarks.wire import plug_in
from rig.build.avr import build
from rig.core.session import replay
from rig.core.target import Target
from rig.core.trace import Trace, read_trace
from rig.project.games import Project, find_project
from rig.targets.avr.library import compile_with_simavr
from rig.targets.avr.program import load_program
from rig.targets.bench import Bench
from rig.targets.open import open_target

_MOVE_TICKS, _MOVE_SECONDS = 30, 0.319  # in real play
_MOVES = (300, 3000)
_STOCK_SECONDS = 3.5  # of board time, which is just short of the first wall
_WORKLOAD = Path(__file__).parent.parent / "tests/translator/workload"
_MINUTE, _GETS_STUCK = 6000, b"\x01"  # in its ticks; and the EEPROM that makes it hang


def measure(scratch: Path) -> Iterator[Figure]:
    project = find_project("uno")
    sketch = shutil.copytree(project.config.firmware, scratch / "uno", ignore=shutil.ignore_patterns("suite"))
    build(sketch)
    main = sketch / "uno.ino"
    main.write_text(f"#define NO_RIGLINK  // {time.time()}\n{main.read_text()}")
    yield Figure("Uno: build a changed sketch", f"{timed(partial(build, sketch), 1):.2f} s")
    yield Figure("Uno: build an unchanged sketch", f"{1000 * timed(partial(build, sketch)):.1f} ms")

    plain = build(sketch).with_suffix(".hex")
    stock = 1 / _MOVE_SECONDS / _stock_cost(plain, scratch)
    game = read_trace(project.config.suite / "longest-snake.trace.json")
    for what, firmware, least in (("with RigLink", build(project.config.firmware), 30), ("unchanged HEX", plain, 60)):
        for moves in _MOVES:
            trace, path = game.cut(moves * _MOVE_TICKS), scratch / "game.trace.json"
            with open_target(project, Bench(firmware=firmware)) as target:
                seconds = timed(partial(_verify, project, trace, target), 2)
            yield _figure(f"Emulated Uno, {what}, API, {moves} moves", moves / seconds, stock, least)
            trace.save(path)
            run = timed_command(RIG, "replay", path, "--firmware", firmware)
            yield _figure(
                f"Emulated Uno, {what}, rig replay, {moves} moves", moves / run.seconds, stock, 0, run.peak_mb
            )

    rate = _moves_a_second_on_the_wire(project, game.cut(_MOVES[0] * _MOVE_TICKS))
    yield Figure(
        "Uno at 115200 baud, its bus tapped, by the emulated board's clock",
        f"{rate:.0f} moves/s",
        f"real play, {1 / _MOVE_SECONDS:.1f} moves/s: {rate * _MOVE_SECONDS:.0f}x",
        "60 moves/s",
        rate >= 60,
    )
    yield from _computing(scratch)


def _computing(scratch: Path) -> Iterator[Figure]:
    """A seed that was never used makes a binary that was never translated."""
    sketch = shutil.copytree(_WORKLOAD, scratch / "workload")
    main, trace = sketch / "workload.ino", sketch / "play.trace.json"
    source = main.read_text()

    def build_anew() -> Path:
        main.write_text(source.replace("seed = 1;", f"seed = {time.time_ns() % (1 << 31)};"))
        return build(sketch)

    stock = 60 * _stock_cost(build_anew(), scratch)
    Trace("workload", _MINUTE).save(trace)
    for cache, repeats, least in (("cold", 1, 1), ("warm", 3, 5.2)):
        run = timed_command(RIG, "replay", trace, "--config", sketch, repeats=repeats)
        yield Figure(
            f"A minute of firmware that never waits, rig replay, {cache}",
            f"{run.seconds:.2f} s",
            f"stock simavr, {stock:.1f} s: {stock / run.seconds:.1f}x",
            f"{least}x",
            stock >= least * run.seconds,
            run.peak_mb,
        )
    Trace("workload", _MINUTE, eeprom=_GETS_STUCK).save(trace)
    build_anew()
    for cache in ("cold", "warm"):
        run = timed_command(RIG, "replay", trace, "--config", sketch, statuses=(1,))
        assert "is stuck" in run.printed, run.printed
        target, met = ("1 s", run.seconds < 1) if cache == "warm" else ("", None)
        yield Figure(f"The same, stuck in its drawing loop, {cache}", f"{run.seconds:.2f} s", "", target, met)


def _stock_cost(firmware: Path, scratch: Path) -> float:
    """The seconds that stock simavr takes for one of the board's."""
    program, flash = scratch / "stock_simavr", load_program(firmware).flash
    compile_with_simavr(program, Path(__file__).with_name("stock_simavr.c"))

    def bytes_sent(seconds: float) -> int:
        return int(subprocess.check_output([program, str(seconds)], input=flash, stderr=subprocess.DEVNULL))

    assert bytes_sent(_STOCK_SECONDS) > bytes_sent(1.5) > 0, "the baseline is not playing"
    return timed(partial(bytes_sent, _STOCK_SECONDS)) / _STOCK_SECONDS


def _moves_a_second_on_the_wire(project: Project, trace: Trace) -> float:
    """The reboot and the start screen are counted too."""
    board, target = plug_in(project)
    _verify(project, trace, target)
    return trace.ticks / _MOVE_TICKS / board.seconds


def _verify(project: Project, trace: Trace, target: Target) -> None:
    verdict = replay(project.game, trace, target)
    assert verdict.failure is None, verdict.failure
    assert verdict.screens >= trace.ticks // _MOVE_TICKS, "the game ended early"


def _figure(what: str, rate: float, stock: float, least: int, peak_mb: float | None = None) -> Figure:
    baseline = f"stock simavr, {stock:.1f} moves/s: {rate / stock:.0f}x"
    target, met = (f"{least}x", rate >= least * stock) if least else ("", None)
    return Figure(what, f"{rate:,.0f} moves/s", baseline, target, met, peak_mb)
