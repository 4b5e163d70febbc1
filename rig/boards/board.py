"""What the rig knows of a board."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rig.core.errors import BadInput


class Bus(NamedTuple):
    """Two wires that carry bytes: the chip's own I2C or SPI, or pins that the firmware clocks by itself."""

    kind: Literal["i2c", "spi"]
    clock: int
    data: int


class Bootloader(NamedTuple):
    name: str
    protocol: str  # as avrdude calls it
    baud: int
    seconds: float  # for which it listens after a reset, at most
    file: str = ""  # its HEX or source among the Arduino core's bootloaders, if `rig emulate` can run it


@dataclass(frozen=True)
class Family:
    """How the firmware of some boards is built, flashed and run. Modules are named, as they are slow to import."""

    emulator: str  # the module whose `open_emulator` runs it with no hardware
    builder: str | None = None  # the module whose `build` makes what that runs
    flasher: str | None = None  # the module whose `flash` writes it to a board
    extra: str | None = None  # of Tickrig's, which the emulator needs
    emulates_chip: bool = False  # the chip's own binary is run, cycle by cycle, and can reach nothing else
    builds_for_host: bool = False  # the source is compiled for this computer
    is_page: bool = False  # it has keys and a canvas, and no pins, panel or port
    held_in_reset_by_dtr: bool = False  # or by RTS, if that alone is asserted


@dataclass(frozen=True)
class Board:
    """Pins go by their Arduino numbers."""

    name: str  # in rig.toml
    title: str  # in messages
    family: Family
    chip: str = ""
    hz: int = 0
    pins: tuple[str, ...] = ()  # the chip's own name for each, such as "PD2"; empty if it has no digital use
    analog: Mapping[int, int] = field(default_factory=dict)  # the converter's channel, by pin, from A0 on
    aliases: Mapping[str, int] = field(default_factory=dict)  # other names that are printed beside pins
    prefix: str = "D"  # before a pin's number
    i2c: Bus | None = None
    spi: Bus | None = None
    no_pulls: range = range(0)  # pins that have no resistors inside the chip
    has_pull_downs: bool = False
    has_serial: bool = True
    fqbn: str = ""  # its name to the Arduino tools
    platformio: tuple[str, ...] = ()  # its names to PlatformIO; the first is used for building
    wokwi: tuple[str, ...] = ()  # its names in a diagram.json
    bootloaders: tuple[Bootloader, ...] = ()  # those that it is sold with
    usb_ids: frozenset[tuple[int, int]] = frozenset()  # that no other kind of device has
    starts_blank: bool = False  # its games draw every frame from the start, so a blank one is a first picture too
    built_in: Mapping[str, Any] = field(default_factory=dict)  # what is soldered to it, as tables of a rig.toml

    def pin(self, written: object) -> int:
        """The number of a pin that is written as 4, "D4", "A0", "GPIO33", "PB3" or "SDA"."""
        text = str(written).strip().upper()
        if found := re.fullmatch(r"(?:D|GPIO|IO|)(\d{1,2})", text):
            return int(found[1])
        names = {name: pin for pin, name in reversed([*enumerate(self.pins)]) if name}
        names |= {f"A{number}": pin for number, pin in enumerate(self.analog)} | dict(self.aliases)
        if self.i2c:
            names |= {"SCL": self.i2c.clock, "SDA": self.i2c.data}
        if self.spi:
            names |= {"SCK": self.spi.clock, "MOSI": self.spi.data}
        if text not in names:
            raise BadInput(f'{written!r:.40} is not a pin of the {self.title}; write it as 4, "D4", "A0" or "GPIO33"')
        return names[text]

    def pin_name(self, pin: int) -> str:
        if self.prefix == "D" and pin in self.analog and pin >= next(iter(self.analog)):  # a Leonardo's A6 is its D4
            return f"A{list(self.analog).index(pin)}"
        return f"{self.prefix}{pin}"

    def is_digital(self, pin: int) -> bool:
        return pin < len(self.pins) and bool(self.pins[pin])

    def __str__(self) -> str:
        return self.name
