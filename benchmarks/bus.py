"""A simulated logic analyser samples an I2C bus at 4 MHz while the Uno snake is played at its real pace, sending
whole screens at 400 kHz as the tutorial's sketch does. Commands are timed as whole processes. sigrok-cli only decodes
the bytes; `rig decode` also finds the channels, models the panel and writes a PNG of each screen. sigrok-cli is run on
the one-minute capture and the sparse ones.
"""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.figure import RIG, Figure, Timing, growth, timed, timed_command
from rig.bus.decoder import BusCapture
from rig.bus.simulate import OLED_SET_UP, I2cAnalyser, SpiAnalyser
from rig.core.game import Game
from rig.core.model import model_screens
from rig.core.trace import Trace
from rig.project.games import find_project

_RATE = 4_000_000
_MAX_MB = 300
_SPARSE_SECONDS = 20
_ST7789_SET_UP = ["11", "3A55", "21", "29", "2A000000EF", "2B000000EF"]


def measure(scratch: Path) -> Iterator[Figure]:
    project = find_project("uno")
    for minutes in (1, 10):
        capture, trace = scratch / f"{minutes}.sr", scratch / f"{minutes}.trace.json"
        _record(project.game, 60 * minutes, capture, trace)
        size = f"{minutes} min of I2C"

        ours = timed_command(RIG, "decode", capture, "--out", scratch / "screens", repeats=3 if minutes == 1 else 1)
        baseline, target, met = f"{60 * minutes / ours.seconds:.0f}x real time", f"under {_MAX_MB} MB", True
        if minutes == 1:
            theirs = _sigrok(capture)
            ratio = theirs.seconds / ours.seconds
            baseline, target, met = f"sigrok-cli {theirs.seconds:.1f} s: {ratio:.1f}x", f"10x, {target}", ratio >= 10
        met = met and ours.peak_mb < _MAX_MB
        yield Figure(f"`rig decode`, {size}", f"{ours.seconds:.2f} s", baseline, target, met, ours.peak_mb)

        def read(capture: Path = capture) -> int:
            return sum(1 for _ in BusCapture(capture, project.config.panel))

        yield Figure(f"`BusCapture`, {size}", f"{timed(read, 1):.2f} s")
        yield _command(f"`rig replay --on`, {size}", "replay", trace, "--on", capture)
        yield _command(
            f"`rig infer`, {size}", "infer", "--force", capture, "--game", "uno", "--out", scratch / "found.trace.json"
        )

    for minutes in (1, 10):
        yield _sparse(scratch, minutes)

    yield growth("`rig decode`, {} pixels sent one by one on SPI, in CPU time", 20_000, partial(_pixels, scratch))

    for suffix, format in (("vcd", "vcd"), ("csv", "csv:time=true:dedup=true")):
        export = scratch / f"1.{suffix}"
        subprocess.run(["sigrok-cli", "-i", scratch / "1.sr", "-O", format, "-o", export], check=True)
        what = f"`rig decode`, 1 min of I2C as {export.stat().st_size >> 20} MB of {suffix.upper()}"
        yield _command(what, "decode", export, "--out", scratch / "screens")


def _sigrok(capture: Path) -> Timing:
    return timed_command("sigrok-cli", "-i", capture, "-P", "i2c:scl=SCL:sda=SDA", "-B", "i2c=data-write")


def _sparse(scratch: Path, minutes: int) -> Figure:
    """A bus that is nearly always at rest, as a thermometer's is."""
    bus, random = I2cAnalyser(400_000), Random(minutes)
    bus.write(b"\0" + OLED_SET_UP)
    for _ in range(60 * minutes // _SPARSE_SECONDS):
        bus.wait(_SPARSE_SECONDS)
        bus.screen(random.randbytes(1024))
    capture = bus.save(scratch / "sparse.sr", _RATE)
    ours, theirs = timed_command(RIG, "decode", capture, "--out", scratch / "screens", repeats=3), _sigrok(capture)
    ratio = theirs.seconds / ours.seconds
    what = f"`rig decode`, {minutes} min of I2C with a screen every {_SPARSE_SECONDS} s"
    baseline = f"sigrok-cli {theirs.seconds:.1f} s: {ratio:.1f}x"
    return Figure(what, f"{ours.seconds:.2f} s", baseline, "10x", ratio >= 10, ours.peak_mb)


def _pixels(scratch: Path, count: int) -> list[object]:
    """As a library draws text on an ST7789: a window for each pixel."""
    bus, random = SpiAnalyser(8_000_000), Random(count)

    def send(*commands: bytes) -> None:
        for command in commands:
            bus.send(command[:1], dc=0)
            bus.send(command[1:], dc=1)

    send(*map(bytes.fromhex, _ST7789_SET_UP), b"\x2c" + bytes(240 * 240 * 2))
    for number in range(count):
        x, y = random.randrange(240), random.randrange(240)
        send(bytes([0x2A, 0, x, 0, x]), bytes([0x2B, 0, y, 0, y]), b"\x2c" + random.randbytes(2))
        if number % 500 == 0:
            bus.wait(0.02)
    return [RIG, "decode", bus.save(scratch / "spi.sr", 24_000_000), "--panel", "st7789", "--out", scratch / "screens"]


def _command(what: str, *arguments: object) -> Figure:
    timing = timed_command(RIG, *arguments)
    return Figure(what, f"{timing.seconds:.2f} s", peak_mb=timing.peak_mb)


def _record(game: Game, seconds: int, capture: Path, trace_path: Path) -> None:
    """Random play, through crashes and restarts."""
    random = Random(seconds)
    spans = [(frozenset([random.choice(game.buttons)]), 50) for _ in range(2 * seconds)]
    trace = Trace(game.name, 0, random.choice(game.seeds)).with_spans(spans)
    trace.save(trace_path)
    bus, last = I2cAnalyser(400_000), 0
    bus.write(b"\0" + OLED_SET_UP)
    for tick, screen in model_screens(game, trace):
        bus.wait((tick - last) * game.tick_ms / 1000)
        bus.screen(screen.data)
        last = tick
    bus.save(capture, _RATE)
