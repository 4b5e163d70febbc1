"""A circuit that also notes what the firmware does on the pins and buses where no part is known yet."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rig.boards import Bus
from rig.circuit import Circuit, Keys, Part, Pins, Wires, mask, pins_in

_MOST_EVENTS = 60_000  # enough for a set-up and two screens, even when each bit is clocked by the firmware
_HALFWAY = 0.5  # of the supply, where a joystick rests


class Event(NamedTuple):
    """Some pins changed, or some bytes went out on the chip's own SPI."""

    time: float
    high: Pins  # those that the chip drives so
    low: Pins
    data: bytes = b""
    bus: Bus | None = None


class Socket(Part):
    """Stands where a part might be. It answers its address, if it has one, and does nothing else."""

    def __init__(self, wires: Wires, bus: Bus | None = None, address: int | None = None) -> None:
        super().__init__(f"socket {bus} {address}", Keys({}, wires.board), wires)
        self.bus, self.address = bus, address


class Recording(Circuit):
    def __init__(self, wires: Wires, parts: Sequence[Part], *, watching: bool, pull_ups: Pins = 0) -> None:
        """With `watching`, it notes each change of a free pin. Analog inputs with no part are held halfway."""
        board, listener = wires.board, Socket(wires)
        taken = mask(pin for part in parts for pin in part.pins.values())
        taken |= mask(
            pin for part in parts if part.address and part.bus and part.bus != board.i2c for pin in part.bus[1:]
        )
        self.free = mask(pin for pin in range(len(board.pins)) if board.is_digital(pin)) & ~taken
        listener.watched, listener.pull_ups = self.free if watching else 0, pull_ups
        super().__init__(wires, [*parts, listener], allow_missing=True)
        for channel in board.analog.values():
            wires.analog.setdefault(channel, _HALFWAY)
        self._heard = listener.watched
        self.events = [Event(0, 0, 0)]
        self.edges: dict[int, list[int]] = defaultdict(list)  # by pin: the events at which it went low, rose, and so on
        self.writes: dict[int, list[bytes]] = defaultdict(list)  # by I2C address
        self.read_from: set[int] = set()  # I2C addresses, whether or not anything answered

    @property
    def is_full(self) -> bool:
        return len(self.events) >= _MOST_EVENTS

    def low_spells(self, pin: int) -> list[tuple[Event, Event]]:
        """The start and the end of each time that the chip pulled this pin down."""
        changes = [self.events[at] for at in self.edges.get(pin, ())]
        return list(zip(changes[::2], changes[1::2], strict=False))

    def pins_changed(self, time: float, levels: Pins, driven: Pins) -> None:
        super().pins_changed(time, levels, driven)
        last, heard = self.events[-1], driven & self._heard
        high, low = heard & levels, heard & ~levels
        if high != last.high or low != last.low:
            for pin in pins_in(low ^ last.low):
                self.edges[pin].append(len(self.events))
            self.events.append(Event(time, high, low))

    def spi_write(self, time: float, bus: Bus, levels: Pins, data: bytes) -> None:
        super().spi_write(time, bus, levels, data)
        last, clock_edges = self.events[-1], self.edges.get(bus.clock)
        is_clocked_by_hand = clock_edges and self.events[clock_edges[-1]].time == time
        if self._heard >> bus.clock & 1 and not is_clocked_by_hand and not self.displays_on(bus):
            self.events.append(Event(time, last.high, last.low, data, bus))

    def displays_on(self, bus: Bus) -> bool:
        return any(display.bus == bus for display in self.displays)

    def i2c_write(self, time: float, address: int, data: bytes, more: bool = False) -> None:
        super().i2c_write(time, address, data, more)
        writes = self.writes[address]
        writes.append(writes.pop() + data if more and writes else data)

    def i2c_read(self, time: float, address: int, first: bool) -> int:
        self.read_from.add(address)
        return super().i2c_read(time, address, first)

    def i2c_unanswered(self, time: float, address: int, *, reading: bool = False) -> None:
        super().i2c_unanswered(time, address, reading=reading)
        if reading:
            self.read_from.add(address)

    def check_pins(self, modes: object) -> None:
        """The wiring is only a guess so far, so it is not judged."""
