"""Joins a host build's pins and buses to a circuit."""

from rig.boards import Bus
from rig.circuit import Circuit, Display, Drive, PinModes, Pins
from rig.core.errors import DeviceFault
from rig.targets.host.chip import Chip
from rig.targets.host.records import PINS_READ, SECOND, Order, Report

_LET_GO = 2
_PROBES = 2  # a sketch may look for a part on one bus before it finds it on the other
_READINGS = 4096  # of the 12-bit converter
_ADDRESSES = range(128)


class Harness:
    """One run's, through its reboots. `buses`, `modes` and `analog` tell how the sketch has used its pins."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.buses: list[Bus] = []  # on which its I2C and SPI controllers have sent anything, wired or not
        self.modes = PinModes(0, 0, 0)
        self.analog: Pins = 0  # that it has converted
        self.read: Pins = 0  # in either way, on any boot
        self._held: dict[int, Drive] = {}
        self._coming: list[Drive] = []

    def plug_in(self, chip: Chip, *, afresh: bool) -> None:
        """Wire up a chip that is about to boot. Unless the parts start `afresh`, they hold pins as they did."""
        self._chip, circuit = chip, self.circuit
        self._passed_on: dict[Order, object] = {}
        for bus in circuit.buses:
            chip.order(
                Order.BUS, bus.kind == "spi", bus.clock << 8 | bus.data, circuit.selects[bus].to_bytes(8, "little")
            )
        if afresh:
            self._held, self._coming = {}, []
        for drive in (*self._held.values(), *self._coming):
            self._drive(drive)

    def pull_ups(self) -> Pins:
        """I2C modules bring their own."""
        on_i2c = {1 << pin for bus in self.circuit.buses if bus.kind == "i2c" for pin in (bus.clock, bus.data)}
        return self.circuit.pulls[0] | sum(on_i2c)

    def pass_on(self) -> None:
        """Tell the chip what the parts have done since it stopped."""
        circuit, chip = self.circuit, self._chip
        if drives := circuit.take_drives():
            for drive in drives:
                self._drive(drive)
            drives = sorted([*self._coming, *drives], key=lambda drive: drive.time)
            self._held |= {drive.pin: drive for drive in drives if drive.time <= circuit.wires.now}
            self._coming = [drive for drive in drives if drive.time > circuit.wires.now]
        if self._is_new(Order.ADDRESSES, addresses := circuit.addresses):
            buses = bytes(circuit.buses.index(addresses[at]) + 1 if at in addresses else 0 for at in _ADDRESSES)
            chip.order(Order.ADDRESSES, data=buses)
        if self._is_new(Order.SWITCHES, switches := sorted(circuit.switches)):
            chip.order(Order.SWITCHES, data=bytes(pin for pair in switches for pin in pair))
        if self._is_new(Order.ANALOG, dict(circuit.analog)):
            for pin, channel in circuit.wires.board.analog.items():
                chip.order(Order.ANALOG, pin, min(int(circuit.analog.get(channel, 0) * _READINGS), _READINGS - 1))

    def take(self, kind: int, time: int, until: int, a: int, b: int, data: bytes) -> None:
        """A report of the chip's pins or buses."""
        circuit, seconds = self.circuit, time / SECOND
        circuit.wires.sent_until = until / SECOND
        if kind == Report.SPI:
            circuit.spi_write(seconds, circuit.buses[a], b, data)
        elif kind == Report.I2C_WRITE:
            circuit.i2c_write(seconds, a, data)
        elif kind == Report.PINS:
            circuit.pins_changed(seconds, a, b)
        elif kind == Report.I2C_READ:
            answer = bytes(circuit.i2c_read(seconds, a >> 1, bool(a & 1) and not at) for at in range(b))
            self._chip.order(Order.ANSWER, data=answer)
        elif kind == Report.I2C_UNANSWERED:
            circuit.i2c_unanswered(seconds, a, reading=bool(b))
            self.check_buses(probes=_PROBES)
        elif kind == Report.PINS_READ:
            *modes, self.analog = PINS_READ.unpack(data)
            self.modes = PinModes(*modes)
            self.read |= self.modes.used | self.analog
            circuit.check_pins(self.modes)
        elif (bus := Bus("spi" if a else "i2c", b >> 8, b & 0xFF)) not in self.buses:
            self.buses.append(bus)

    def check_buses(self, probes: int = 0) -> None:
        """Raise if a part has heard nothing because the sketch's bus is on other pins than its own."""
        circuit = self.circuit
        for part in circuit.parts:
            used = [bus for bus in self.buses if part.bus and bus.kind == part.bus.kind]
            if not part.bus or not used or part.bus in used:
                continue
            if part.address is not None:
                is_missed = circuit.missing.calls[part.address] > probes
            else:
                is_missed = isinstance(part, Display) and not part.has_traffic and not set(used) <= set(circuit.buses)
            if is_missed:
                raise DeviceFault(
                    f"the sketch has {part.bus.kind.upper()} {self._on(used[-1])}, and {part.name!r} is wired "
                    f"{self._on(part.bus)}. If the sketch is right, give its `clock` and `data` in rig.toml"
                )

    def _on(self, bus: Bus) -> str:
        name = self.circuit.wires.board.pin_name
        return f"with its clock on {name(bus.clock)} and its data on {name(bus.data)}"

    def _drive(self, drive: Drive) -> None:
        level = _LET_GO if drive.level is None else drive.level
        self._chip.order(Order.DRIVE, drive.pin, level, time=round(drive.time * SECOND))

    def _is_new(self, order: Order, value: object) -> bool:
        before, self._passed_on[order] = self._passed_on.get(order), value
        return value != before
