"""The chip wired as a rig.toml says: it runs, feeds the panel, and names what goes wrong."""

from collections import Counter

from rig.core.errors import CannotRun, CannotSee, DeviceFault, DeviceLost, RigError
from rig.core.screen import Screen
from rig.core.trace import NONE, Held
from rig.panels import Framer, Panel, make_panel
from rig.project.config import Config
from rig.targets.avr.chip import HZ, Chip, Record, Stop
from rig.targets.avr.program import Program
from rig.targets.avr.wiring import A0, pin_bits, pin_name

_NO_ADDRESS = 0x80
_OLED_ADDRESSES = (0x3C, 0x3D)
_PROBES = 2  # a driver that calls on an empty address more often than this is not looking for the panel
_BANDGAP, _BANDGAP_READING = 14, 225  # 1.1 V of 5
# The seed's pin floats when no trace sets it. A reading of 0 would hide a sketch that reseeds behind RigLink's back.
_STRAY_READING = 617
_MORE_CONTROL = 0x80
_SET_UP_BYTES = 128  # more than a panel's set-up commands
_FLOATS = 'has no pull-up, so it floats; use INPUT_PULLUP, or say resistors = "external" in rig.toml'
_CRASHES = {
    Stop.WILD_JUMP: "it jumped out of the program",
    Stop.RESTART: "it jumped to address 0, by a null function pointer or an interrupt with no handler",
    Stop.BAD_OPCODE: "it ran into something that is not an instruction",
    Stop.BAD_ADDRESS: "it used an address outside RAM",
}


class Board:
    """It is also the tap of a `TappedBoard`."""

    def __init__(self, config: Config, program: Program, *, boot: int = 0) -> None:
        self.config, self.program, self.chip = config, program, Chip()
        self.serial = bytearray()  # what the UART has sent; the reader takes from it
        self.framer: Framer | None = None
        self._screens: list[Screen] = []
        shared, panel = self.chip.shared, config.panel
        self._pins, panel_pins = pin_bits(config)
        self._channels = {name: int(config.buttons[name]) - A0 for name in config.readings}
        for name, bit in panel_pins.items():
            setattr(shared, name, bit)
        shared.address = panel.address if panel.bus == "i2c" else _NO_ADDRESS
        shared.buttons, shared.boot = sum(self._pins.values()), boot
        shared.analog_buttons = sum({1 << channel for channel in self._channels.values()})
        self.power_on()

    @property
    def seconds(self) -> float:
        """The board's own clock."""
        return float(self.chip.shared.cycle / HZ)

    def power_on(self, seed: int = _STRAY_READING, *, framed: bool = False) -> None:
        """With `framed`, the panel's traffic goes through `framer`."""
        inputs = {**{pin - A0: at for pin, at in self.config.analog.items()}, _BANDGAP: _BANDGAP_READING}
        self._at_rest = {channel: seed % 1024 if isinstance(at, str) else at for channel, at in inputs.items()}
        self.chip.load(self.program)
        self.press(NONE)
        self.reset()
        self.framer = Framer(self.panel, self._note_screen) if framed else None
        self.has_drawn = False  # whether the framer has seen a picture, rather than darkness or the noise of power-on
        self._first_boot, self._restarted_at = True, 0

    def reset(self) -> None:
        """The panel starts afresh too, so that no picture from before can stand in for one that was never sent."""
        self.chip.reset()
        self.panel: Panel = make_panel(self.config.panel)
        self.panel_bytes, self.crashed = 0, False
        self._unanswered: Counter[int] = Counter()
        self._last_write = b""

    def press(self, held: Held) -> None:
        if held:
            self._first_boot = False
        moved = {self._channels[name]: at for name, at in reversed([*self.config.readings.items()]) if name in held}
        for channel, reading in (self._at_rest | moved).items():
            self.chip.shared.analog[channel] = reading
        pressed = sum(self._pins.get(name, 0) for name in held)
        self.chip.set_levels(pressed if self.config.pressed_high else self.chip.shared.buttons & ~pressed)

    def run(self, cycles: int) -> int:
        """Run for at most this long, and return the `Stop`. A crash is raised."""
        shared = self.chip.shared
        stop = self.chip.run(cycles)
        if shared.sent_length:
            self.serial += self.chip.sent()
        if shared.log_length:
            self._take_traffic()
        if stop == Stop.RESTART and shared.eeprom_writes and self._first_boot:
            # Some firmware fills a blank EEPROM and then starts again, on purpose.
            self._first_boot, self._restarted_at, shared.came_from = False, shared.came_from, 0
        elif stop >= Stop.STACK:
            self.crashed = True
            raise self._crash(Stop(stop))
        return stop

    def check(self) -> None:
        """Raise if what the panel shows, or the buttons do, would not be so on a real board."""
        shared = self.chip.shared
        if self.panel.unmodelled:
            raise CannotSee("; ".join(self.panel.unmodelled))
        if not self.panel_bytes and any(self._unanswered[address] > _PROBES for address in _OLED_ADDRESSES):
            raise self.no_panel()
        floating = 0 if self.config.external_resistors or self.config.pressed_high else shared.floating
        if shared.driven or floating:
            name, bit = next(item for item in self._pins.items() if item[1] & (shared.driven | floating))
            wrong = "is an output" if bit & shared.driven else _FLOATS
            raise DeviceFault(f"{pin_name(int(self.config.buttons[name]))}, the pin of the button {name!r}, {wrong}")

    def no_panel(self) -> CannotRun:
        """Why the panel has been sent nothing."""
        panel = self.config.panel
        wired = f"at I2C address {panel.address:#04x}" if panel.bus == "i2c" else "on SPI"
        if self._unanswered:
            address = max(self._unanswered, key=lambda at: (at in _OLED_ADDRESSES, self._unanswered[at]))
            return CannotRun(
                f"the firmware writes to I2C address {address:#04x}, where no panel answers; "
                f"the panel is {wired}, which [panel] in rig.toml can change"
            )
        return CannotRun(f"the firmware sent nothing to the panel {wired}; check [panel] in rig.toml")

    def screens(self) -> list[Screen]:
        """What the panel showed at the end of each of RigLink's ticks since the last call."""
        screens, self._screens = self._screens, []
        if screens:
            self.check()
        return screens

    def notes(self) -> list[str]:
        notes = [f"least free RAM: {max(self.chip.shared.least_free, 0)} bytes between heap and stack"]
        if self._restarted_at:
            notes.append(f"the firmware filled its EEPROM and restarted {self.program.place(self._restarted_at)}")
        if absent := [f"{at:#04x}" for at, tries in sorted(self._unanswered.items()) if tries > _PROBES]:
            notes.append(f"nothing answers at I2C address {', '.join(absent)}")
        if self.panel_bytes and (reason := self.panel.why_dark()):
            notes.append(f"the panel is dark: {reason}")
        elif 0 < self.panel_bytes <= _SET_UP_BYTES:
            notes.append("no picture has been sent yet, so the panel shows the noise that it has at power-on")
        return notes

    def _take_traffic(self) -> None:
        framer = self.framer
        receiver = framer or self.panel
        for kind, silence, data in self.chip.records():
            if kind == Record.TICK_ENDED:
                self._screens.append(self.panel.screen())
                continue
            if kind == Record.UNANSWERED:
                self._unanswered.update(data)
                continue
            if framer:
                framer.idle(silence / HZ)
            self.panel_bytes += len(data)
            if kind <= Record.I2C_MORE:
                self._last_write = data if kind == Record.I2C else _control_in_force(self._last_write) + data
                receiver.i2c(self._last_write)
            elif kind == Record.SPI_DATA:
                receiver.data(data)
            elif kind == Record.SPI_COMMAND:
                receiver.command(data)
            else:
                receiver.reset()

    def _note_screen(self, screen: Screen) -> None:
        self.has_drawn = self.has_drawn or (self.panel_bytes > _SET_UP_BYTES and any(screen.data))

    def _crash(self, stop: Stop) -> RigError:
        shared = self.chip.shared
        place = self.program.place(shared.pc if stop in (Stop.BAD_OPCODE, Stop.BAD_ADDRESS) else shared.came_from)
        if stop is Stop.UNMODELLED:
            return CannotSee(f"the firmware uses {shared.unmodelled.decode()}, which the emulator does not model")
        if stop is Stop.STACK:
            return DeviceFault(f"the stack met the heap or the globals {place}: the firmware has run out of RAM")
        return DeviceLost(f"the firmware crashed {place}: {_CRASHES[stop]}")


def _control_in_force(write: bytes) -> bytes:
    """The control byte, if any, that applies to what comes next in an I2C write that has got this far."""
    at = 0
    while at + 1 < len(write) and write[at] & _MORE_CONTROL:
        at += 2
    return write[at : at + 1]
