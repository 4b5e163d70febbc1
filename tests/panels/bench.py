"""A panel in a circuit, with the test in the chip's place."""

from rig.boards import BOARDS
from rig.circuit import Circuit, Wires, mask
from rig.panels import PanelSpec, make_display

OLED_SET_UP = "AE 8D 14 20 00 A1 C8 AF"
I2C_BYTE = 9 / 400_000  # seconds


class Rig:
    def __init__(self, *, sliced=False, **table):
        wires = Wires(BOARDS["uno"], 0)
        self.spec, self.now = PanelSpec.parse(table), 0.0
        self.part = make_display(self.spec, wires)
        self.circuit = Circuit(wires, [self.part])
        self.circuit.power_on(sliced=sliced)

    def wait(self, seconds):
        self.now += seconds

    def i2c(self, data, more=False):
        self.circuit.wires.sent_until = self.now + I2C_BYTE * len(data)
        self.circuit.i2c_write(self.now, self.spec.address, data, more)
        self.now = self.circuit.wires.sent_until

    def spi(self, data, *high):
        self.circuit.spi_write(self.now, self.part.bus, self._mask(high), data)

    def pins(self, *high):
        self.circuit.pins_changed(self.now, self._mask(high), self.part.watched)

    def end_tick(self):
        return self.circuit.end_tick(self.now)

    def lit(self):
        self.circuit.advance(self.now)
        return self.circuit.screen().lit()

    def _mask(self, keys):
        return mask(self.spec.pins[key] for key in keys)


class Oled(Rig):
    def __init__(self, set_up=OLED_SET_UP, **keys):
        super().__init__(**keys)
        self.command(set_up)

    def command(self, commands):
        self.i2c(b"\0" + bytes.fromhex(commands))

    def draw(self, data, page=0, column=0):
        self.command(f"21 00 7F 22 00 07 B{page} 0{column & 15:X} 1{column >> 4}")
        for at in range(0, len(data), 16):
            self.i2c(b"\x40" + data[at : at + 16])


def backpack_bytes(data, rs, light=0x08):
    """What a driver writes to a PCF8574 for these bytes."""
    halves = [half for byte in data for half in (byte & 0xF0, byte << 4 & 0xF0)]
    return bytes(half | rs | light | enable for half in halves for enable in (0x04, 0))


BACKPACK_SET_UP = backpack_bytes(bytes.fromhex("33 32 28 0C 01 06"), 0)


class Lcd(Rig):
    def __init__(self, set_up=BACKPACK_SET_UP, **keys):
        super().__init__(type="hd44780", **keys)
        self.i2c(set_up)

    def command(self, commands):
        self.i2c(backpack_bytes(bytes.fromhex(commands), 0))

    def write(self, data):
        self.i2c(backpack_bytes(data, 1))

    @property
    def text(self):
        return [row.rstrip() for row in self.part.text()]
