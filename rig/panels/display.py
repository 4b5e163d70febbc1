"""A panel as a part of the circuit."""

from rig.circuit import Display, Keys, Pins, Wires, mask
from rig.core.errors import BadInput, CannotSee
from rig.core.screen import Screen
from rig.panels import Framer, make_panel
from rig.panels.spec import PanelSpec

_MORE_CONTROL = 0x80  # the Co bit of an I2C control byte
_SET_UP_BYTES = 128  # more than a panel's set-up commands


class PanelPart(Display):
    def __init__(self, name: str, spec: PanelSpec, wires: Wires) -> None:
        self.spec = spec
        table = {key: pin for key in ("cs", "dc", "reset", "clock", "data") if (pin := getattr(spec, key)) is not None}
        super().__init__(name, Keys(table, wires.board), wires)

    def connect(self, keys: Keys) -> None:
        self.watched = mask([keys.optional_pin("reset")])
        if self.spec.bus == "i2c":
            self.bus, self.address = keys.bus("i2c"), self.spec.address
        elif self.spec.dc is None:
            raise BadInput("a panel on SPI needs its D/C pin: add `dc` to [panel] in rig.toml")
        else:
            self.bus, self.selects = keys.bus("spi"), mask([keys.pin("dc"), keys.optional_pin("cs")])

    def power_on(self) -> None:
        self.panel = make_panel(self.spec)
        self._framer = Framer(self.panel, self._note_screen) if self.sliced else None
        self.has_traffic = self._has_drawn = False
        self._bytes, self._last_time, self._last_write = 0, self.wires.now, b""

    def pins_changed(self, changed: Pins) -> None:
        if self.wires.is_low(self.spec.reset):
            (self._framer or self.panel).reset()

    def answers(self) -> bool:
        return not self.wires.is_low(self.spec.reset)

    def i2c_write(self, data: bytes, more: bool) -> None:
        self._last_write = _control_in_force(self._last_write) + data if more else data
        self._note_traffic(data)
        (self._framer or self.panel).i2c(self._last_write)

    def spi_write(self, data: bytes) -> None:
        if self.answers() and not self.wires.is_high(self.spec.cs):
            self._note_traffic(data)
            receiver = self._framer or self.panel
            (receiver.data if self.wires.is_high(self.spec.dc) else receiver.command)(data)

    def screen(self) -> Screen:
        return self.panel.screen()

    def end_tick(self) -> Screen:
        if not self._framer:
            return self.panel.screen()
        self._framer.idle(self.wires.now - self._last_time)
        return self._framer.screen

    def has_drawn(self) -> bool:
        if not self._framer:
            self._note_screen(self.panel.screen())
        return self._has_drawn

    def why_dark(self) -> str | None:
        reason = self.panel.why_dark()
        if not reason and self._bytes <= _SET_UP_BYTES:
            return "no picture has been sent yet, so the panel shows the noise that it has at power-on"
        return reason

    def check(self) -> None:
        if self.panel.unmodelled:
            raise CannotSee("; ".join(self.panel.unmodelled))

    def notes(self) -> list[str]:
        return [f"the panel is dark: {reason}"] if self.has_traffic and (reason := self.why_dark()) else []

    def _note_traffic(self, data: bytes) -> None:
        if self._framer:
            self._framer.idle(self.wires.now - self._last_time)
        self._bytes += len(data)
        self._last_time, self.has_traffic = self.wires.now, self._bytes > 0

    def _note_screen(self, screen: Screen) -> None:
        self._has_drawn = self._has_drawn or (self._bytes > _SET_UP_BYTES and any(screen.data))


def _control_in_force(write: bytes) -> bytes:
    """The control byte, if any, that applies to what comes next in an I2C write that has got this far."""
    at = 0
    while at + 1 < len(write) and write[at] & _MORE_CONTROL:
        at += 2
    return write[at : at + 1]
