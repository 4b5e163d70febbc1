"""A chip in the circuit that a rig.toml describes: it runs, feeds the parts, and names what goes wrong."""

import random

from rig.circuit import Circuit
from rig.core.errors import BadInput, CannotRun
from rig.core.measurements import Allowance, Measurements
from rig.core.target import Sight
from rig.core.trace import Held, Preload
from rig.project.config import Config
from rig.project.wiring import make_circuit
from rig.targets.avr.backtrace import backtrace
from rig.targets.avr.chip import EmulatedChip, Stop
from rig.targets.avr.crashes import crash, is_unhandled_interrupt, null_write
from rig.targets.avr.harness import Harness
from rig.targets.avr.pinout import Pinout
from rig.targets.avr.program import BLANK, Program
from rig.targets.wired import WiredBoard

# The seed's pin floats when no trace sets it. A reading of 0 would hide a sketch that reseeds behind RigLink's back.
_STRAY_READING = 617
_ORDINARY = (Stop.TICK, Stop.TIME, Stop.LOGGED, Stop.SENT, Stop.REDRAWN, Stop.WATCHDOG)


class EmulatedBoard(WiredBoard):
    """It is also the tap of a `TappedBoard`."""

    def __init__(self, config: Config, program: Program, *, boot: int = 0) -> None:
        super().__init__()
        self.config, self.program, self.hz = config, program, config.board.hz
        self.chip, self.pinout = EmulatedChip(config.board), Pinout(config.board)
        self._shared, self._preload = self.chip.shared, Preload()
        self._shared.boot = boot
        self._shared.allows_stray_writes = Allowance.STRAY_WRITES in config.limits.allow
        self._shared.allows_null_writes = Allowance.NULL_WRITES in config.limits.allow
        self.power_on()

    @property
    def seconds(self) -> float:
        return float(self._shared.cycle / self.hz)

    def preload(self, preload: Preload) -> None:
        """Start like this from the next `power_on`."""
        record = self.chip.record
        if len(preload.eeprom) > record.eeprom_bytes:
            raise BadInput(f"{len(preload.eeprom)} bytes do not fit an EEPROM of {record.eeprom_bytes}")
        if preload.millis and (self.chip.analysis.millis is None or self.chip.analysis.main is None):
            raise CannotRun("Arduino's millis() was not found in this firmware, so its clock cannot be set")
        self._preload = preload

    def power_on(self, seed: int = _STRAY_READING, *, sliced: bool = False, circuit: Circuit | None = None) -> None:
        """Start from nothing, with rig.toml's circuit unless another is given. `sliced`: ticks are slices of time."""
        self.circuit, self._sliced = circuit or make_circuit(self.config, seed), sliced
        for name, value in self._preload.values.items():
            self.circuit.set(name, value)
        self.chip.load(self.program)
        self.chip.eeprom[:] = self._preload.eeprom.ljust(len(self.chip.eeprom), BLANK)
        self._noise = random.Random(seed)
        self._shared.stray_read = self._shared.stray_write = self._shared.null_write = 0
        self._shared.cycle, self._least_free = 0, len(self.chip.record.ram)
        self._shared.least_free = self._least_free
        self._first_boot, self._restarted_at, self._writes_before = True, 0, self.chip.eeprom_writes()
        self.reboot()
        if self.chip.analysis.main is not None:  # by when the start-up code has cleared the clock
            self.chip.break_at(self.chip.analysis.main, bool(self._preload.millis))

    def reboot(self) -> None:
        """Switch off and on. EEPROM is kept, and RAM comes up as noise."""
        ram = self.chip.record.ram
        self.chip.data[ram.start :] = self._noise.randbytes(len(ram))
        self._least_free = min(self._least_free, self._shared.least_free)
        self.reset(power_on=True)

    def reset(self, *, power_on: bool = False) -> None:
        """The parts start afresh too, so that no picture from before can stand in for one that was never sent."""
        self.circuit.power_on(self.seconds, sliced=self._sliced)
        self._harness = Harness(self.chip, self.circuit, self.pinout)
        self._harness.set_pins()
        self.chip.reset(power_on=power_on)
        self._harness.pass_on()
        self.crashed = self.is_still = False

    def restart(self) -> None:
        """Reset the chip alone, as its watchdog does."""
        self._least_free = min(self._least_free, self._shared.least_free)
        self.chip.reset()
        self._harness.pass_on()
        self.is_still = False

    def press(self, held: Held) -> None:
        self._first_boot = self._first_boot and not held
        super().press(held)

    def run(self, cycles: int) -> Stop:
        """Run for at most this long. A crash is raised; RESTART is returned only if rig.toml allows it."""
        shared, harness = self._shared, self._harness
        harness.catch_up()
        stop = self.chip.run(cycles if harness.next_drive is None else min(cycles, harness.next_drive - shared.cycle))
        if shared.sent_length:
            self.serial += self.chip.take_sent()
        if shared.log_length:
            harness.pass_on()
            self.is_still = False
        return stop if stop in _ORDINARY else self._deal_with(stop)

    def check(self) -> None:
        """Raise if what the parts show, or the buttons do, would not be so on a real board."""
        if not self.is_still:
            self.circuit.check()
        if self._shared.modes_changed and (self.circuit.has_traffic or not self.circuit.displays):
            self.circuit.check_pins(self._harness.modes())
            self._shared.modes_changed = False

    def check_run(self) -> None:
        """Where stray writes are allowed, one through a null pointer lets the run go on, and fails it at the end."""
        if address := self._shared.null_write:
            raise null_write(self.program.place(address), backtrace(None, self.program, address))

    def sights(self) -> list[Sight]:
        """What there was to see at the end of each of RigLink's ticks since the last call."""
        sights, self._harness.sights = self._harness.sights, []
        if sights:
            self.check()
        return sights

    def eeprom(self) -> bytes:
        return bytes(self.chip.eeprom)

    def measurements(self) -> Measurements:
        if self._shared.stack_switched:
            return Measurements(flash_bytes=self.program.size)
        free = max(min(self._least_free, self._shared.least_free), 0)
        used = len(self.chip.record.ram) - free
        return Measurements(ram_bytes=used, free_ram_bytes=free, flash_bytes=self.program.size)

    def notes(self) -> list[str]:
        notes = self.circuit.notes()
        if self._restarted_at:
            notes.append(f"the firmware filled its EEPROM and restarted {self.program.place(self._restarted_at)}")
        for did, address in (("read", self._shared.stray_read), ("wrote to", self._shared.stray_write)):
            if address:
                notes.append(f"the firmware {did} an address outside RAM {self.program.place(address)}")
        if self._shared.null_write:  # which may well be the cause of a crash that came later
            notes.append(f"the firmware wrote through a null pointer {self.program.place(self._shared.null_write)}")
        if self._shared.stack_switched:
            notes.append("the firmware switches between stacks, so its RAM is not measured and no overflow is caught")
        return notes

    def _deal_with(self, stop: Stop) -> Stop:
        shared = self._shared
        if stop is Stop.BREAKPOINT:
            self.chip.advance_clock(self._preload.millis)
            return stop
        if stop is Stop.RESTART and not is_unhandled_interrupt(self.program, shared.came_from):
            if self.config.restarts:
                shared.came_from = 0
                return stop
            if self._first_boot and self.chip.eeprom_writes() != self._writes_before:
                # Some firmware fills a blank EEPROM and then starts again, on purpose.
                self._first_boot, self._restarted_at, shared.came_from = False, shared.came_from, 0
                return Stop.TIME
        self.crashed = True
        raise crash(stop, self.chip, self.program)
