"""Puts the writes that a real board reports through the circuit that stands for its parts."""

from collections.abc import Iterable

from rig.circuit import Circuit, mask
from rig.core.errors import CannotRun
from rig.core.target import Sight
from rig.link.protocol import Answer, Low
from rig.link.traffic import I2cWrite, SpiWrite, Timed, Write
from rig.panels.spec import PanelSpec

_OLED_ADDRESSES = {0x3C, 0x3D}  # a module is made for either, by where one resistor sits
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class BusMonitor:
    """It lasts from one boot to the next."""

    def __init__(self, circuit: Circuit, panel: PanelSpec) -> None:
        self.circuit, self._panel = circuit, panel
        self._pins = {Low.DC: panel.dc, Low.CS: panel.cs, Low.RESET: panel.reset}
        self._wired = mask(self._pins.values())
        self._address: int | None = None  # at which the real panel answers, once it has
        self._seconds = 0.0
        circuit.power_on()

    def end_tick(self, writes: Iterable[Timed], seconds: float) -> Sight:
        """What there is to see after a run of ticks that took this long, and wrote this on its last."""
        writes, now = list(writes), self._seconds
        if self._address is None and self._panel.bus == "i2c":
            self._address = self._find_panel([timed.write for timed in writes])
        for start, end, write in writes:
            now, self.circuit.wires.sent_until = self._seconds + start, self._seconds + end
            if isinstance(write, I2cWrite):
                self._i2c(now, write)
            else:
                self._spi(now, write)
        self._seconds = max(now, self._seconds + seconds)
        sight = self.circuit.end_tick(self._seconds)
        if not self.circuit.has_traffic and (refusal := self.refusal()) and self.circuit.missing.calls.total() > 2:
            raise refusal
        self.circuit.check()
        return sight

    def refusal(self) -> CannotRun | None:
        """The error for a panel that was called at its address, and never answered."""
        if self._panel.bus != "i2c" or not self.circuit.missing.calls[self._panel.address]:
            return None
        return CannotRun(
            f"no panel answers at I2C address {self._panel.address:#04x}: check its power, and that SDA and SCL are "
            "not swapped. Some modules have the other of 0x3c and 0x3d"
        )

    def notes(self) -> list[str]:
        notes = self.circuit.notes()
        if self._address not in (None, self._panel.address):
            notes.append(f"the panel answers at I2C address {self._address:#04x}, and rig.toml has the other one")
        return notes

    def _find_panel(self, writes: list[Write]) -> int | None:
        """Firmware that looks for its OLED at both addresses works with either kind of module."""
        answering = {one.address for one in writes if isinstance(one, I2cWrite) and one.answer == Answer.ACKNOWLEDGED}
        if self._panel.address in answering:
            return self._panel.address
        others = answering & _OLED_ADDRESSES - {part.address for part in self.circuit.parts}
        return others.pop() if others and self._panel.address in _OLED_ADDRESSES else None

    def _i2c(self, now: float, write: I2cWrite) -> None:
        address = self._panel.address if write.address == self._address else write.address
        if write.answer == Answer.TIMED_OUT and address == self._panel.address:
            raise CannotRun("a write to the panel timed out, so SDA or SCL is held low: check its wiring and power")
        if write.answer != Answer.ACKNOWLEDGED:
            self.circuit.i2c_unanswered(now, address)
        elif address in self.circuit.addresses:  # a real bench may have devices that rig.toml does not name
            self.circuit.i2c_write(now, address, write.data)

    def _spi(self, now: float, write: SpiWrite) -> None:
        levels = self._wired & ~mask(pin for bit, pin in self._pins.items() if write.low & bit)
        bus = self.circuit.displays[0].bus
        if not write.data:
            self.circuit.pins_changed(now, levels, self._wired)
        elif bus and bus.kind == "spi":
            data = write.data.translate(_MIRRORED) if write.low & Low.BIT_FIRST else write.data
            self.circuit.spi_write(now, bus, levels, data)
