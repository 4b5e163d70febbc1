"""A host build wired as a rig.toml says: it runs, feeds the circuit, and names what goes wrong."""

from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from rig.build.host import HAS_RIGLINK
from rig.circuit import Circuit
from rig.core.errors import CannotRun, DeviceFault, DeviceLost
from rig.core.output import check_output
from rig.core.trace import Preload
from rig.project.config import Config
from rig.project.wiring import make_circuit
from rig.targets.host.chip import Chip
from rig.targets.host.harness import Harness
from rig.targets.host.liveness import Liveness
from rig.targets.host.places import place
from rig.targets.host.process import Process, SharedMemory
from rig.targets.host.records import MS, SECOND, SETUP, Order, Report, Reset
from rig.targets.host.sound import Sound
from rig.targets.wired import WiredBoard

_EEPROM = b"eeprom"  # its name in flash, as in firmware/host/arduino/EEPROM.cpp


class HostBoard(WiredBoard):
    """`now` is its clock, in nanoseconds. `remarks` on its build are among every run's notes."""

    def __init__(self, program: Path, config: Config, wav: Path | None = None, remarks: Sequence[str] = ()) -> None:
        super().__init__()
        if wav:
            check_output(wav)
        self.program, self.config, self._wav, self._remarks = program, config, wav, remarks
        self.has_riglink = program.with_name(HAS_RIGLINK).exists()
        self.slice = 0 if self.has_riglink or not config.tick_ms else max(round(config.tick_ms * MS), 1)
        self.pass_time = round((config.pass_ms or 0) * MS)  # of each pass of loop(), if that is fixed
        self.now, self.sound = 0, Sound(None, ())
        self.chip: Chip | None = None
        self.memories: dict[str, SharedMemory] = {}  # that every boot is given
        self._preload = Preload()
        make_circuit(config)  # so that wrong wiring is refused at once

    @property
    def seconds(self) -> float:
        return self.now / SECOND

    def preload(self, preload: Preload) -> None:
        if preload.millis:
            raise CannotRun("a host build cannot start near the wrap of millis(), since a long has 64 bits in it")
        self._preload = preload

    def power_on(self, seed: int = 0, circuit: Circuit | None = None) -> None:
        """Start from nothing, with rig.toml's circuit unless another is given."""
        self.circuit = circuit or make_circuit(self.config, seed)
        for name, value in self._preload.values.items():
            self.circuit.set(name, value)
        self.harness, self.sound = Harness(self.circuit), Sound(self._wav, self.config.sounds)
        self._flash = {_EEPROM: self._preload.eeprom} if self._preload.eeprom else {}
        self._notes = dict.fromkeys(self._remarks)
        self._seed, self.now = seed, 0
        self.serial.clear()
        self.reboot()

    def reboot(self) -> None:
        """Switch off and on, keeping flash."""
        self._boot(Reset.POWER_ON)

    def close(self) -> None:
        self._power_off()
        self.sound.save()

    def receive(self, data: bytes) -> None:
        if self.chip:
            self.chip.order(Order.SERIAL, data=data)

    def eeprom(self) -> bytes:
        """What was last committed, as long as EEPROM.begin() made it."""
        return self._flash.get(_EEPROM, b"")

    def notes(self) -> list[str]:
        notes = [*self.circuit.notes(), *self._notes, *self.sound.notes()]
        return [*notes, f"the sketch has finished, and idles {at}"] if (at := self.liveness.finished_at) else notes

    def check_run(self) -> None:
        self.harness.check_buses()
        if self.config.limits.budget.frame_ms is not None:
            raise CannotRun("a host build cannot show that a frame keeps to its budget, since its code takes no time")

    @property
    def is_behind(self) -> bool:
        """Whether the chip has reported things that `run` has not yet dealt with."""
        return self.chip is not None and bool(self.chip.records or not self.chip.is_alive)

    def run(self, ticks: int, until: int) -> bool:
        """Go on to the end of a tick, or else to the chip's next stop, and say whether a tick has ended.

        The chip may run ahead by up to `ticks` ticks in which nothing leaves it. After an error, it is off.
        """
        if not self.chip:
            raise DeviceLost("the sketch is not running")
        try:
            if not self.is_behind:
                self.harness.pass_on()
                self.chip.run(ticks, until)
            return self._take(self.chip)
        except BaseException:
            self._power_off()
            raise

    def give_up(self, cause: str) -> NoReturn:
        """End the run as stuck, naming the place that loop() or setup() has got to."""
        assert self.chip
        self._cause = cause
        self.chip.order(Order.WHERE)
        while True:
            self.run(1, self.now)

    def _boot(self, reason: int, wake_up_cause: int = 0, rtc_memory: bytes = b"") -> None:
        """With RigLink the parts start afresh at every boot, so that no old picture can stand in for a new one."""
        self._power_off()
        circuit, afresh = self.circuit, reason == Reset.POWER_ON or self.has_riglink
        if afresh:
            circuit.power_on(self.seconds, sliced=bool(self.slice))
        else:
            circuit.pins_changed(self.seconds, circuit.pulls[0], 0)
        self.chip = chip = Chip(Process.start(self.program, self.memories))
        self.liveness = Liveness(self.harness, self.serial)
        self.is_still = False
        pins = circuit.watched, circuit.urgent, circuit.controls, self.harness.pull_ups(), circuit.pulls[1]
        timing = self.slice, self.pass_time
        chip.order(Order.SETUP, data=SETUP.pack(*pins, self._seed, *timing, self.has_riglink, bool(self._wav)))
        chip.order(Order.BOOT, reason, wake_up_cause, rtc_memory, time=self.now)
        for key, value in self._flash.items():
            chip.order(Order.STORE, len(key), data=key + value)
        self.harness.plug_in(chip, afresh=afresh)

    def _power_off(self) -> None:
        if self.chip:
            self.chip.close()
        self.chip = None

    def _take(self, chip: Chip) -> bool:
        while chip.records:
            kind, time, until, a, b, data = chip.records.popleft()
            self.now = time
            if kind == Report.TICK:
                self.liveness.in_setup = not a
                return True
            if kind <= Report.I2C_UNANSWERED:
                self.is_still = False
                self.harness.take(kind, time, until, a, b, data)
            elif kind == Report.RESTART:
                self._restart(a, b, data)
                return False
            elif kind >= Report.HALTED:
                self._judge(kind, data[:a].decode(errors="replace"), place(self.program, data[a:]), bool(b))
            else:
                self._note(kind, a, b, data)
        if not chip.is_alive:
            raise chip.process.death()
        self.now = chip.now
        return False

    def _note(self, kind: int, a: int, b: int, data: bytes) -> None:
        if kind == Report.SERIAL:
            self.serial += data
        elif kind == Report.SOUND:
            self.sound.play(data, audible=bool(a))
        elif kind == Report.SOUND_FORMAT:
            self.sound.set_format(b >> 8, b & 0xFF, a)
        elif kind == Report.STORE and b:
            self._flash.pop(data, None)
        elif kind == Report.STORE:
            self._flash[data[:a]] = data[a:]
        elif kind == Report.OUT_OF_MEMORY:
            self.liveness.refused_bytes = a
            self._notes[self.liveness.refusal()] = None
        else:
            self._notes[data.decode()] = None

    def _restart(self, reason: int, wake_up_cause: int, rtc_memory: bytes) -> None:
        """RigLink restarts the chip itself, and notices when the sketch does."""
        is_ours = reason == Reset.SOFTWARE and not self.has_riglink
        if is_ours and not self.config.restarts:
            raise DeviceLost("the sketch restarted the board. If it is meant to, say restarts = true in rig.toml")
        self._boot(reason, wake_up_cause, rtc_memory)
        if is_ours:
            self.circuit.wires.announce("restart")

    def _judge(self, kind: int, text: str, where: str, owes_an_answer: bool) -> None:
        if kind == Report.FAULT:
            raise DeviceFault(f"{text}, {where}")
        if kind == Report.UNMODELLED:
            raise CannotRun(f"the sketch uses {text} {where}, which a host build does not have")
        self.harness.check_buses()
        if kind == Report.STUCK:
            raise self.liveness.stuck(where, text or self._cause)
        if self.has_riglink:
            raise self.liveness.stuck(where, self.liveness.trouble() or "it has entered an endless loop")
        self.liveness.halted(where, owes_an_answer=owes_an_answer)
