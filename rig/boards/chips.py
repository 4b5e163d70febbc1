"""The AVR chips that the emulator runs. The figures are those of each chip's datasheet."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Chip:
    """Its registers and vectors are looked up by `name`, in the tables of rig/targets/avr/datasheet.py."""

    title: str
    flash_bytes: int  # which also gives the width of the program counter, and of a vector
    eeprom_bytes: int
    ram: range
    vectors: int  # how many, with the reset's
    pins: Mapping[str, str]  # those that its buses take over, as "SDA": "C4"
    console: int | None = None  # the USART that `Serial` prints to; a chip with USB prints to that

    @property
    def name(self) -> str:
        """As avr-gcc and simavr spell it."""
        return self.title.lower()


_CHIPS = (
    Chip(
        "ATmega328P",
        flash_bytes=32 << 10,
        eeprom_bytes=1 << 10,
        ram=range(0x100, 0x900),
        vectors=26,
        pins={"SDA": "C4", "SCL": "C5", "MOSI": "B3", "SCK": "B5"},
        console=0,
    ),
    Chip(
        "ATmega32U4",
        flash_bytes=32 << 10,
        eeprom_bytes=1 << 10,
        ram=range(0x100, 0xB00),
        vectors=43,
        pins={"SDA": "D1", "SCL": "D0", "MOSI": "B2", "SCK": "B1"},
    ),
    Chip(
        "ATmega2560",
        flash_bytes=256 << 10,
        eeprom_bytes=4 << 10,
        ram=range(0x200, 0x2200),
        vectors=57,
        pins={"SDA": "D1", "SCL": "D0", "MOSI": "B2", "SCK": "B1"},
        console=0,
    ),
    Chip(
        "ATtiny85",
        flash_bytes=8 << 10,
        eeprom_bytes=512,
        ram=range(0x60, 0x260),
        vectors=15,
        pins={"DI": "B0", "DO": "B1", "USCK": "B2"},
    ),
)
CHIPS = {chip.name: chip for chip in _CHIPS}
