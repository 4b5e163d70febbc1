"""What every part has. docs/parts.md shows how to write one."""

from abc import ABC, abstractmethod
from typing import ClassVar

from rig.boards import Bus
from rig.circuit.keys import Keys
from rig.circuit.wires import PinModes, Pins, Wires
from rig.core.controls import Controls
from rig.core.errors import BadInput
from rig.core.screen import Screen
from rig.core.target import Flicker
from rig.core.trace import Held


class Part:
    """Something that is wired to the chip. It overrides the methods that concern it, and acts through `wires`.

    The rig makes one for each entry of `[parts]` whose `type` is "module:Class". Read that entry's keys in `connect`.
    Its state must be plain data, so that it can be copied. For a sensor with registers, derive from `I2cPart`.
    """

    controls: ClassVar[Controls] = {}  # what a test can set; `values` has them as they are now
    buttons: tuple[str, ...] = ()

    # Its wiring, which `connect` fills in.
    bus: Bus | None = None
    address: int | None = None  # on I2C
    selects: Pins = 0  # on SPI: chip select, D/C and the like, whose levels go with each write
    questions = b""  # on SPI: bytes that it may answer by `wires.reply`,
    asking: Pins = 0  # if they are sent while these selects are low
    watched: Pins = 0  # `pins_changed` is called when one of these does
    urgent: Pins = 0  # those of them that it answers at once
    inputs: Pins = 0  # by which a person's presses and turns reach the chip
    drives: Pins = 0  # that it drives both ways, so that no other part may
    pull_ups: Pins = 0
    pull_downs: Pins = 0

    def __init__(self, name: str, keys: Keys, wires: Wires) -> None:
        self.name, self.wires = name, wires
        self.connect(keys)
        self.pins = keys.pins
        self.values = {name: keys.number(name, control) for name, control in self.controls.items()}

    def connect(self, keys: Keys) -> None:
        """Read the part's keys in rig.toml, and say how it is wired."""

    def power_on(self) -> None:
        """Called before the first boot, and at each reboot. `values` are kept."""

    def press(self, held: Held) -> None:
        """These buttons are held from now on."""

    def set(self, control: str, value: float) -> None:
        self.values[control] = value
        self.apply()

    def apply(self) -> None:
        """Put `values` on the wires. Called after `power_on`, and whenever one of them changes."""

    def read(self) -> object:
        """What a test sees of it."""
        if not self.values:
            raise BadInput(f"the part {self.name!r} has nothing to read")
        return dict(self.values) if len(self.values) > 1 else next(iter(self.values.values()))

    def advance(self) -> None:
        """A tick is ending, at `wires.now`."""

    def pins_changed(self, changed: Pins) -> None:
        """`wires` has the new levels."""

    def answers(self) -> bool:
        """Whether it acknowledges its I2C address now."""
        return True

    def i2c_write(self, data: bytes, more: bool) -> None:
        """The bytes after the address. With `more`, they carry on the same transfer."""

    def i2c_read(self, first: bool) -> int:
        """The next byte of a read."""
        return 0xFF  # the bus's pull-up

    def spi_write(self, data: bytes) -> None:
        """Bytes on its bus, whether or not it is selected. `wires` has the levels of `selects`."""

    def check(self) -> None:
        """Raise a RigError if the run cannot be trusted."""

    def check_pins(self, modes: PinModes) -> None:
        """Raise DeviceFault if the part would not work with its pins set up like this."""

    def notes(self) -> list[str]:
        """What the verdict should tell the user about it."""
        return []


class Display(Part, ABC):
    """A part with a screen."""

    sliced = False  # whether ticks are slices of time, which may end while a picture is being sent
    has_traffic = False  # whether it has been sent anything since power-on
    flicker: Flicker | None = None  # in the tick that `end_tick` last ended

    @abstractmethod
    def screen(self) -> Screen:
        """What the glass shows at this instant. It is the same object for as long as the picture is the same."""

    @abstractmethod
    def end_tick(self) -> Screen:
        """What counts as this tick's screen, likewise."""

    @abstractmethod
    def has_drawn(self) -> bool:
        """Whether a picture has been shown since power-on, rather than only darkness or noise."""

    @abstractmethod
    def why_dark(self) -> str | None:
        """Why a person would see no picture on it now, whatever the firmware draws."""

    def is_still(self) -> bool:
        """Whether `end_tick`, which has just been called, has nothing more to tell until there is more traffic."""
        return False

    def read(self) -> Screen:
        return self.screen()

    def text(self) -> list[str] | None:
        """The rows of a character panel."""
        return None
