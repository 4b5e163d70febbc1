"""The DS3231 (Maxim's datasheet, "Address Map"): a DS1307's clock, with two alarms and a thermometer."""

from typing import ClassVar

from rig.circuit import Keys
from rig.core.controls import Control, Controls
from rig.core.errors import CannotSee
from rig.parts.ds1307 import DAY, HALT, SECONDS, TIME, WEEKDAY, Ds1307

ALARM_1, ALARM_2, CONTROL, STATUS, TEMPERATURE = 0x07, 0x0B, 0x0E, 0x0F, 0x11
IGNORED, BY_WEEKDAY = 0x80, 0x40  # bits of an alarm's registers
CONVERT, FASTEST_WAVE, INTERRUPTS, ALARMS = 0x20, 0x18, 0x04, 0x03  # bits of CONTROL; ALARMS are also those of STATUS
STOPPED, ENABLE_32KHZ = 0x80, 0x08  # of STATUS


class Ds3231(Ds1307):
    controls: ClassVar[Controls] = {"time": TIME, "temperature": Control(-40.0, 85.0, 24.0)}
    size: ClassVar = 0x13

    def connect(self, keys: Keys) -> None:
        super().connect(keys)
        self._interrupt = keys.optional_pin("interrupt")
        self.registers[CONTROL], self.registers[STATUS] = FASTEST_WAVE | INTERRUPTS, ENABLE_32KHZ

    def apply(self) -> None:
        super().apply()
        self.registers[TEMPERATURE:] = (round(self.values["temperature"] * 4) << 6).to_bytes(2, signed=True)
        self._signal()

    def count_second(self) -> None:
        super().count_second()
        registers = self.registers
        for flag, alarm in ((1, registers[ALARM_1:ALARM_2]), (2, b"\0" + registers[ALARM_2:CONTROL])):
            now = (*registers[:WEEKDAY], BY_WEEKDAY | registers[WEEKDAY] if alarm[3] & BY_WEEKDAY else registers[DAY])
            if all(wanted & IGNORED or wanted == field for wanted, field in zip(alarm, now, strict=True)):
                registers[STATUS] |= flag
                self._signal()

    def store_byte(self, register: int, byte: int) -> None:
        if register == STATUS:  # its flags can only be cleared
            byte &= self.registers[STATUS] | ~(STOPPED | ALARMS)
        if register < TEMPERATURE:
            super().store_byte(register, byte & ~{SECONDS: HALT, CONTROL: CONVERT}.get(register, 0))
        if register in (CONTROL, STATUS):
            self._signal()

    def check(self) -> None:
        if self._interrupt is not None and not self.registers[CONTROL] & INTERRUPTS:
            raise CannotSee(f"the square wave of {self.name!r} is not modelled")

    def _signal(self) -> None:
        if self._interrupt is not None:
            ringing = self.registers[CONTROL] & self.registers[STATUS] & ALARMS
            self.wires.drive(self._interrupt, False if ringing else None)
