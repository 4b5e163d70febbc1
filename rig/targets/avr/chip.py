"""An ATmega328P in simavr, reached through the C in bridge/, which is compiled on first use."""

import ctypes
import os
import platform
import struct
import weakref
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_int, c_int32, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from functools import cache
from pathlib import Path

from rig.build.cache import cached, digest, files_under, find_tool, run_tool, stamp
from rig.core.errors import CannotRun
from rig.targets.avr.datasheet import facts
from rig.targets.avr.idioms import Mark, find_heap, find_marks
from rig.targets.avr.passes import find_passes
from rig.targets.avr.program import FLASH_BYTES, Program

HZ = 16_000_000

_PREFIXES = ("/usr", "/usr/local", "/opt/homebrew")
_HEADER = struct.Struct("<BHQ")

# These three mirror bridge/bridge.h, which explains them.
Stop = IntEnum("Stop", "TIME FULL SENT TICK WATCHDOG STACK WILD_JUMP RESTART BAD_OPCODE BAD_ADDRESS UNMODELLED")
Record = IntEnum("Record", "I2C I2C_MORE SPI_COMMAND SPI_DATA PANEL_RESET UNANSWERED TICK_ENDED", start=0)


class Shared(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("address", "cs", "dc", "reset", "clock", "data", "buttons", "levels")),
        *(
            (name, c_uint32)
            for name in ("analog_buttons", "baud", "loop_ticks", "has_passes", "boot", "heap_start", "heap_pointer")
        ),
        ("analog", c_uint32 * 16),
        *((name, c_uint64) for name in ("cycle", "skipped", "last_traffic")),
        *((name, c_uint32) for name in ("pc", "came_from", "driven", "floating", "eeprom_writes")),
        ("least_free", c_int32),
        *((name, c_uint32) for name in ("log_length", "sent_length")),
        *((name, c_uint8 * (1 << 16)) for name in ("log", "sent")),
        ("marks", c_uint16 * (FLASH_BYTES // 2)),
        ("unmodelled", ctypes.c_char * 64),
    )


class Chip:
    """Set its wiring in `shared`, then load and reset it."""

    def __init__(self) -> None:
        self._bridge = bridge = _bridge()
        self._handle = bridge.chip_new(facts("atmega328p"))
        weakref.finalize(self, bridge.chip_free, self._handle).atexit = False
        self.shared: Shared = bridge.chip_shared(self._handle).contents
        self._log, self._sent = (memoryview(array).cast("B") for array in (self.shared.log, self.shared.sent))
        self._studied = b""

    def load(self, program: Program) -> None:
        """Fill flash and EEPROM, and clear RAM."""
        self._bridge.chip_load(self._handle, program.flash, program.eeprom)
        self.study(program)

    def study(self, program: Program) -> None:
        """Mark the code of the program that is in flash."""
        if program.flash == self._studied:
            return
        self._studied, shared, heap = program.flash, self.shared, find_heap(program.flash)
        shared.heap_start, shared.heap_pointer = program.heap_start or heap.start, heap.pointer
        self._bridge.chip_mark(self._handle)
        hook = [(program.tick_ended, Mark.ENDS_TICK)] if program.tick_ended else []
        passes = list(find_passes(program.flash))
        shared.has_passes = bool(passes)
        for address, mark in (*find_marks(program.flash, heap), *passes, *hook):
            shared.marks[address % FLASH_BYTES // 2] |= mark

    def flash(self) -> bytes:
        """What flash now holds, which a bootloader may have changed."""
        return ctypes.string_at(self._bridge.chip_flash(self._handle), FLASH_BYTES)

    def reset(self) -> None:
        self._bridge.chip_reset(self._handle)

    def set_levels(self, levels: int) -> None:
        self._bridge.chip_set_levels(self._handle, levels)

    def send(self, data: bytes) -> int:
        """Put bytes on the wire to the UART, and return how many there was room for."""
        return int(self._bridge.chip_send(self._handle, data, len(data)))

    def run(self, cycles: int) -> int:
        """Run for at most this long, and return the `Stop`."""
        return int(self._bridge.chip_run(self._handle, cycles))

    def sent(self) -> bytes:
        """What the UART sent in the last run."""
        return bytes(self._sent[: self.shared.sent_length])

    def records(self) -> Iterator[tuple[int, int, bytes]]:
        """Each `Record` of the last run, with the cycles of silence before it and its bytes."""
        log, at = bytes(self._log[: self.shared.log_length]), 0
        while at < len(log):
            kind, length, silence = _HEADER.unpack_from(log, at)
            at += _HEADER.size + length
            yield kind, silence, log[at - length : at]


def simavr_version() -> str:
    return str(_bridge().chip_version().decode())


def compile_with_simavr(out: Path, *arguments: object) -> None:
    prefix = _simavr_prefix()
    run_tool(
        *(find_tool("cc", "gcc"), "-O2", "-o", out, *arguments, f"-I{prefix}/include", f"-I{prefix}/include/simavr"),
        *(f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lsimavr"),
        failure="the bridge to simavr does not build",
    )


def _simavr_prefix() -> Path:
    if chosen := os.environ.get("RIG_SIMAVR"):
        if not Path(chosen, "include/simavr/sim_avr.h").is_file():
            raise CannotRun(f"RIG_SIMAVR is {chosen}, which has no include/simavr/sim_avr.h")
        return Path(chosen).resolve()
    for prefix in _PREFIXES:
        if Path(prefix, "include/simavr/sim_avr.h").is_file():
            return Path(prefix)
    raise CannotRun("the emulated Uno needs simavr's library; on Debian or Ubuntu: sudo apt install libsimavr-dev gcc")


@cache
def _bridge() -> ctypes.CDLL:
    sources = list(files_under(Path(__file__).with_name("bridge")))
    simavr = stamp(_simavr_prefix() / "include/simavr/sim_avr.h")
    options = ("-shared", "-fPIC", "-fvisibility=hidden", "-fno-plt", "-flto")
    folder = cached(
        "bridge",
        digest(platform.machine(), simavr, options, [path.read_bytes() for path in sources]),
        lambda out: compile_with_simavr(out / "bridge.so", *options, *(p for p in sources if p.suffix == ".c")),
    )
    bridge = ctypes.CDLL(str(folder / "bridge.so"))
    for name, result, arguments in (
        ("version", c_char_p, ()),
        ("new", c_void_p, (c_char_p,)),
        ("free", None, (c_void_p,)),
        ("shared", POINTER(Shared), (c_void_p,)),
        ("load", None, (c_void_p, c_char_p, c_char_p)),
        ("mark", None, (c_void_p,)),
        ("flash", c_void_p, (c_void_p,)),
        ("reset", None, (c_void_p,)),
        ("set_levels", None, (c_void_p, c_uint32)),
        ("send", c_int, (c_void_p, c_char_p, c_int)),
        ("run", c_int, (c_void_p, c_uint64)),
    ):
        function = getattr(bridge, f"chip_{name}")
        function.restype, function.argtypes = result, arguments
    return bridge
