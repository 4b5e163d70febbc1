"""An AVR in simavr, reached through the C in bridge/."""

from enum import Enum, auto
from typing import Any

from rig.boards import Board
from rig.boards.chips import CHIPS
from rig.targets.avr.analysis import analyse
from rig.targets.avr.datasheet import facts, vector_name
from rig.targets.avr.library import load_bridge
from rig.targets.avr.pinout import pin_number
from rig.targets.avr.program import Program
from rig.targets.avr.translator import Translator

SUPPLY_MILLIVOLTS = 5000

_CYCLES_PER_OVERFLOW = 64 * 256  # of Timer0, as Arduino sets it up
_BUS_PINS = {"sda": "SDA", "scl": "SCL", "mosi": "MOSI", "sck": "SCK", "di": "DI", "dout": "DO", "usck": "USCK"}


class Stop(Enum):
    """Why a run ended. They are matched by name with those in bridge/shared.h, which explains them."""

    TIME = auto()
    LOGGED = auto()
    SENT = auto()
    BREAKPOINT = auto()
    REDRAWN = auto()
    TICK = auto()
    WATCHDOG = auto()
    RESTART = auto()
    NOT_MODELLED = auto()
    STACK = auto()
    WILD_JUMP = auto()
    BAD_OPCODE = auto()
    NULL_WRITE = auto()
    BAD_ADDRESS = auto()


class EmulatedChip:
    """Load it, set its wiring in `shared`, and reset it. `data` is its registers and RAM."""

    def __init__(self, board: Board) -> None:
        self.record, self.hz = record, hz = CHIPS[board.chip], board.hz
        self.ffi, self.lib = ffi, lib = load_bridge()
        self._strings = [ffi.new("char[]", text) for text in (record.name.encode(), facts(record.name))]
        spec = ffi.new("Spec *", [*self._strings, hz, SUPPLY_MILLIVOLTS, record.flash_bytes, record.ram.start])
        for field, name in _BUS_PINS.items():
            setattr(spec, field, pin_number(record.pins[name]) if name in record.pins else lib.NO_PIN)
        spec.has_bootloader = bool(board.bootloaders)
        spec.console_usart = -1 if record.console is None else record.console
        self._handle = handle = ffi.gc(lib.chip_new(spec), lib.chip_free)
        self.shared: Any = lib.chip_shared(handle)
        self.data = memoryview(ffi.buffer(lib.chip_data(handle), record.ram.stop))
        self.eeprom = memoryview(ffi.buffer(lib.chip_eeprom(handle), record.eeprom_bytes))
        self._flash = memoryview(ffi.buffer(lib.chip_flash(handle), record.flash_bytes))
        self.has_console = record.console is not None or bool(self.shared.has_usb)
        self._stops = {getattr(lib, stop.name): stop for stop in Stop}
        self._studied: Program | None = None
        self.translator: Translator | None = None

    def load(self, program: Program) -> None:
        """Fill flash."""
        if program is not self._studied or self.flash() != program.flash:
            self._flash[:] = program.flash
            self.study(program)

    def study(self, program: Program) -> None:
        """Mark the code of the program that is in flash."""
        self._studied, shared = program, self.shared
        self.analysis = analysis = analyse(program.flash, program.symbols, self.hz)
        shared.heap_start = analysis.heap_start or self.record.ram.start
        shared.heap_pointer, shared.has_passes = analysis.heap_pointer or 0, analysis.has_loop
        self.lib.chip_mark(self._handle)
        for address, mark in analysis.marks.items():
            shared.marks[address // 2] |= mark
        for address, (registers, period) in analysis.counters.items():
            shared.counters[address // 2] = (len(registers), registers, period)
        self.translator = Translator(self._handle, self.record, self.flash())

    def flash(self) -> bytes:
        """What flash now holds, which a bootloader may have changed."""
        return bytes(self._flash)

    def eeprom_writes(self) -> int:
        return int(self.lib.chip_eeprom_writes(self._handle))

    def reset(self, *, power_on: bool = False) -> None:
        self.lib.chip_reset(self._handle, power_on)

    def rewire(self) -> None:
        """Act on changes to `shared.wiring`."""
        self.lib.chip_rewire(self._handle)

    def send(self, data: bytes) -> int:
        """Put bytes on the wire to its serial port, and return how many there was room for."""
        return int(self.lib.chip_send(self._handle, data, len(data)))

    def run(self, cycles: int) -> Stop:
        """Run for at most this long. Empty the log, and take what was sent, before the next run."""
        if self.translator and self.shared.interpreted >= self.translator.next_look:
            self.translator.look()
        return self._stops[self.lib.chip_run(self._handle, cycles)]

    def break_at(self, address: int, wanted: bool = True) -> None:
        """Have a run stop when it next reaches this instruction, or no longer."""
        marks = self.shared.marks[address // 2] & ~self.lib.BREAKS
        self.shared.marks[address // 2] = marks | (self.lib.BREAKS if wanted else 0)
        self.shared.marks_changed = True

    def advance_clock(self, millis: int) -> None:
        """Add to the counts that Arduino's millis() and micros() go by, where they are known."""
        overflows = millis * self.hz // 1000 // _CYCLES_PER_OVERFLOW
        for address, more in ((self.analysis.millis, millis), (self.analysis.overflows, overflows)):
            if address is not None:
                count = int.from_bytes(self.data[address : address + 4], "little") + more
                self.data[address : address + 4] = (count % (1 << 32)).to_bytes(4, "little")

    def take_sent(self) -> bytes:
        """What its serial port has sent."""
        length, self.shared.sent_length = self.shared.sent_length, 0
        return bytes(self.ffi.buffer(self.shared.sent, length))

    def save(self) -> Any:
        """A snapshot, which fits this chip alone."""
        snapshot = self.ffi.new("uint8_t[]", self.lib.chip_snapshot_bytes(self._handle))
        self.lib.chip_save(self._handle, snapshot)
        return snapshot

    def restore(self, snapshot: Any) -> None:
        self.lib.chip_restore(self._handle, snapshot)

    def handler(self) -> str | None:
        """The name of the vector whose handler is running with interrupts off."""
        return vector_name(self.record.name, self.shared.handler) if self.shared.handler else None

    def forget_visits(self) -> None:
        """Until `end_visits`, note which instructions run, leaving out handlers that come and go."""
        self.lib.chip_forget_visits(self._handle)

    def end_visits(self) -> None:
        self.lib.chip_end_visits(self._handle)

    def visited(self) -> set[int]:
        marks, unvisited = self.ffi.unpack(self.shared.marks, self.record.flash_bytes // 2), self.lib.UNVISITED
        return {2 * word for word, mark in enumerate(marks) if not mark & unvisited}
