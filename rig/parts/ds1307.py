"""The DS1307 clock chip (Maxim's datasheet, "Timekeeper Registers"). A battery keeps it running."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import ClassVar

from rig.circuit import Keys
from rig.core.controls import Control, Controls
from rig.parts.i2c_part import I2cPart

SECONDS, MINUTES, HOURS, WEEKDAY, DAY, MONTH, YEAR = range(7)
HALT, TWELVE_HOURS, PM = 0x80, 0x40, 0x20  # bits of SECONDS and of HOURS
_DIGITS = (0x7F, 0x7F, 0x3F, 0x07, 0x3F, 0x1F, 0xFF)  # the bits of each of those registers that hold its number

TIME = Control(946_684_800, 4_102_444_799, 1_704_112_496)  # 2000 to 2099; it starts on Monday 2024-01-01, at 12:34:56


class Ds1307(I2cPart):
    address = 0x68
    controls: ClassVar[Controls] = {"time": TIME}
    size: ClassVar = 0x40  # with its RAM

    def connect(self, keys: Keys) -> None:
        super().connect(keys)
        self.registers = bytearray(self.size)
        self._pointer = 0
        self._is_set = False

    def power_on(self) -> None:
        self._counted_to = self.wires.now

    def set(self, control: str, value: float) -> None:
        self._is_set = self._is_set and control != "time"
        super().set(control, value)

    def apply(self) -> None:
        if not self._is_set:
            self._is_set, self._counted_to = True, self.wires.now
            time = datetime.fromtimestamp(self.values["time"], UTC)
            self._store(time)
            self.registers[WEEKDAY] = time.isoweekday()

    def advance(self) -> None:
        seconds = int(self.wires.now - self._counted_to)
        self._counted_to += seconds
        for _ in range(0 if self.registers[SECONDS] & HALT else seconds):
            self.count_second()

    def read(self) -> datetime | None:
        """None if the firmware has set a date that there is not."""
        second, minute, _, _, day, month, year = (_from_bcd(byte) for byte in self._fields())
        with suppress(ValueError):
            return datetime(2000 + year, month, day, self._hour(), minute, second)
        return None

    def count_second(self) -> None:
        if before := self.read():
            after = before + timedelta(seconds=1)
            self._store(after)
            if after.day != before.day:
                self.registers[WEEKDAY] = self.registers[WEEKDAY] % 7 + 1

    def write_to(self, register: int, data: bytes) -> None:
        self.advance()
        self._pointer = register % self.size
        for byte in data:
            self.store_byte(self._pointer, byte)
            self._pointer = (self._pointer + 1) % self.size

    def store_byte(self, register: int, byte: int) -> None:
        self.registers[register] = byte
        if register == SECONDS:  # which starts the second afresh
            self._counted_to = self.wires.now

    def i2c_read(self, first: bool) -> int:
        """Reads carry on from the last, and the time stands still for as long as one lasts."""
        if first:
            self.advance()
            self._latched = bytes(self.registers)
        byte, self._pointer = self._latched[self._pointer], (self._pointer + 1) % self.size
        return byte

    def _fields(self) -> bytes:
        return bytes(byte & bits for byte, bits in zip(self.registers, _DIGITS, strict=False))

    def _hour(self) -> int:
        hours = self.registers[HOURS]
        return _from_bcd(hours & 0x1F) % 12 + (12 if hours & PM else 0) if hours & TWELVE_HOURS else _from_bcd(hours)

    def _store(self, time: datetime) -> None:
        registers = self.registers
        twelve = TWELVE_HOURS | (PM if time.hour >= 12 else 0) | _bcd(time.hour % 12 or 12)
        registers[HOURS] = twelve if registers[HOURS] & TWELVE_HOURS else _bcd(time.hour)
        registers[SECONDS], registers[MINUTES] = _bcd(time.second), _bcd(time.minute)
        registers[DAY], registers[MONTH], registers[YEAR] = _bcd(time.day), _bcd(time.month), _bcd(time.year % 100)


def _bcd(number: int) -> int:
    return number // 10 << 4 | number % 10


def _from_bcd(byte: int) -> int:
    return (byte >> 4) * 10 + (byte & 15)
