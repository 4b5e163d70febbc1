"""Joins a chip to a circuit: what leaves the chip reaches the parts, and what the parts do reaches its pins."""

import struct
from functools import reduce
from operator import and_, attrgetter

from rig.circuit import Circuit, Drive, PinModes, mask
from rig.core.target import Sight
from rig.targets.avr.chip import EmulatedChip
from rig.targets.avr.pinout import PORTS, Pinout

_ALIGNMENT = 8  # of each record in the log
_PIN_BYTES = len(PORTS)
_HEADER = struct.Struct("QQHBB0Q")  # that of bridge/shared.h, which cffi takes much longer to read


class Harness:
    def __init__(self, chip: EmulatedChip, circuit: Circuit, pinout: Pinout) -> None:
        self._chip, self._circuit, self._pinout = chip, circuit, pinout
        self._shared, self._wiring = chip.shared, chip.shared.wiring
        self._log = chip.ffi.buffer(chip.shared.log)
        self._drives: list[Drive] = []  # those still to come, soonest first
        self._held: dict[int, bool | None] = {}  # the level at which a part holds each pin
        self._addresses: list[int] = []
        self._displays = {display.address for display in circuit.displays}
        self.next_drive: int | None = None  # its cycle
        self.sights: list[Sight] = []  # at the ends of RigLink's ticks; the reader takes from it
        self._connect()

    def set_pins(self) -> None:
        """Put in the chip's wiring what the parts have done, as far as it is due."""
        circuit, wiring, pinout, hz = self._circuit, self._wiring, self._pinout, self._chip.hz
        if new := circuit.take_drives():
            self._drives = sorted([*self._drives, *new], key=attrgetter("time"))
        drives = self._drives
        while drives and round(drives[0].time * hz) <= self._shared.cycle:
            drive = drives.pop(0)
            self._held[drive.pin] = drive.level
        self.next_drive = round(drives[0].time * hz) if drives else None
        wiring.high = pinout.by_port(mask(pin for pin, level in self._held.items() if level))
        wiring.low = pinout.by_port(mask(pin for pin, level in self._held.items() if level is False))
        self._switches, self._analog = set(circuit.switches), dict(circuit.analog)
        wiring.switches = [[pinout.numbers[pin] for pin in pair] for pair in sorted(self._switches)]
        wiring.switch_count = len(self._switches)
        wiring.analog = [self._analog.get(channel, -1) for channel in range(len(wiring.analog))]

    def pass_on(self) -> None:
        """Empty the chip's log into the circuit."""
        shared, circuit, lib, hz = self._shared, self._circuit, self._chip.lib, self._chip.hz
        wires, on_board, spi_write = circuit.wires, self._pinout.of_bytes, lib.SPI_WRITE
        length, at = shared.log_length, 0
        log, shared.log_length = self._log[:length], 0
        while at < length:
            first, last, size, kind, whom = _HEADER.unpack_from(log, at)
            time, start = first / hz, at + _HEADER.size
            wires.sent_until = last / hz
            end = start + size
            data, at = log[start:end], end + -end % _ALIGNMENT
            if kind == spi_write:  # six times for each pixel of a TFT's text
                circuit.spi_write(time, circuit.buses[whom], on_board(data[:_PIN_BYTES]), data[_PIN_BYTES:])
            elif kind <= lib.I2C_MORE:
                circuit.i2c_write(time, whom, data, kind == lib.I2C_MORE)
            elif kind == lib.TICK_ENDED:
                self.sights.append(circuit.end_tick(time))
            elif kind == lib.PINS_CHANGED:
                circuit.pins_changed(time, on_board(data[:_PIN_BYTES]), on_board(data[_PIN_BYTES:]))
            elif kind == lib.UNANSWERED_PULSE:
                circuit.missing.pins |= on_board((1 << whom).to_bytes(_PIN_BYTES, "little"))
            elif kind in (lib.UNANSWERED_WRITE, lib.UNANSWERED_READ):
                circuit.i2c_unanswered(time, whom, reading=kind == lib.UNANSWERED_READ)
            else:
                shared.answer = circuit.i2c_read(time, whom, kind == lib.I2C_FIRST_READ)
        if wires.reply:
            (data, selects), wires.reply = wires.reply, None
            shared.reply = {
                "bytes": list(data),
                "length": len(data),
                "sent": 0,
                "selects": self._pinout.by_port(selects),
            }
        self._list_listeners()

    def catch_up(self) -> None:
        """Carry out what the parts have done. It is cheap when that is nothing."""
        circuit = self._circuit
        while (
            circuit.wires.drives
            or (self.next_drive is not None and self.next_drive <= self._shared.cycle)
            or circuit.analog != self._analog
            or circuit.switches != self._switches
        ):
            self.set_pins()
            self._chip.rewire()
            self.pass_on()

    def modes(self) -> PinModes:
        """A pin is wrong only if it was so when last used and still is, as a port may be read before it is set up."""
        pins, on_board = self._shared.pins, self._pinout.on_board
        outputs = on_board(pins.used_as_outputs) & on_board(pins.outputs)
        return PinModes(on_board(pins.used), outputs, on_board(pins.used_pulled_up) | on_board(pins.pulled_up))

    def _connect(self) -> None:
        circuit, wiring, pinout = self._circuit, self._wiring, self._pinout
        self._chip.ffi.buffer(self._chip.ffi.addressof(wiring))[:] = bytes(self._chip.ffi.sizeof(wiring))
        pull_ups, pull_downs = circuit.pulls
        for slot, bus in zip(wiring.buses, circuit.buses, strict=False):
            slot.is_spi, slot.clock, slot.data = bus.kind == "spi", pinout.numbers[bus.clock], pinout.numbers[bus.data]
            slot.selects = pinout.by_port(circuit.selects[bus])
            if answering := [part for part in circuit.parts if part.bus == bus and part.questions]:
                slot.questions = [any(byte in part.questions for part in answering) for byte in range(256)]
                slot.asking = pinout.by_port(reduce(and_, (part.asking for part in answering)))
            # I2C modules have their own pull-ups, and a select line counts as high until the chip pulls it down.
            pull_ups |= circuit.selects[bus] if slot.is_spi else mask((bus.clock, bus.data))
        wiring.bus_count = len(circuit.buses)
        wiring.pull_ups, wiring.pull_downs = pinout.by_port(pull_ups), pinout.by_port(pull_downs)
        wiring.watched, wiring.urgent = pinout.by_port(circuit.watched), pinout.by_port(circuit.urgent)
        wiring.controls = pinout.by_port(circuit.controls)
        channels = circuit.wires.board.analog
        pins = {channel: pinout.numbers[pin] for pin, channel in channels.items() if pin in pinout.numbers}
        wiring.analog_pins = [pins.get(channel, self._chip.lib.NO_PIN) for channel in range(len(wiring.analog))]
        pressed = (pin for part in circuit.parts if part.buttons for pin in part.pins.values())
        wiring.analog_controls = mask(channels.get(pin) for pin in pressed if not circuit.controls >> pin & 1)
        wiring.has_controls = bool(circuit.controls or wiring.analog_controls)
        wiring.has_display = bool(circuit.displays)
        wiring.drawing = pinout.by_port(
            mask(pin for part in circuit.displays if not part.bus for pin in part.pins.values())
        )

    def _list_listeners(self) -> None:
        addresses, lib = list(self._circuit.addresses), self._chip.lib
        if addresses != self._addresses:
            for address in self._addresses:
                self._wiring.listeners[address] = lib.NOBODY
            for address in addresses:
                self._wiring.listeners[address] = lib.DISPLAY if address in self._displays else lib.DEVICE
            self._addresses = addresses
