"""A push button between a pin and ground, or the supply."""

from rig.circuit import Keys, Part, PinModes, mask
from rig.core.errors import DeviceFault
from rig.core.trace import Held

# When a bouncing contact changes over, in seconds after it first does. Small tactile switches settle within 2 ms.
_BOUNCES = (0.0002, 0.0005, 0.0006, 0.001, 0.0012, 0.0018)


class Button(Part):
    def connect(self, keys: Keys) -> None:
        self.connect_contact(keys, keys.pin())

    def connect_contact(self, keys: Keys, pin: int | None) -> None:
        """A part that has a button in it may leave that unconnected."""
        self.pin = pin
        self.buttons, self.inputs = () if pin is None else (self.name,), mask([pin])
        self.pressed_high = keys.choice("pressed", ("low", "high"), "low") == "high"
        external = keys.choice("resistors", ("internal", "external"), "internal") == "external"
        if self.pressed_high and (external or not keys.board.has_pull_downs):
            self.pull_downs = self.inputs
        elif external:
            self.pull_ups = self.inputs
        self._bounces = keys.flag("bounce")

    def power_on(self) -> None:
        self._closed: bool | None = None

    def press(self, held: Held) -> None:
        closed = self.name in held
        if closed == self._closed or self.pin is None:
            return
        bounces = _BOUNCES if self._bounces and self._closed is not None else ()
        self._closed = closed
        for number, after in enumerate((0, *bounces)):
            self.wires.drive(self.pin, self.pressed_high if closed != number % 2 else None, after)

    def check_pins(self, modes: PinModes) -> None:
        if self.pin is not None:
            what = f"{self.wires.board.pin_name(self.pin)}, the pin of the button {self.name!r},"
            check_contact(self, self.pin, what, modes, to_supply=self.pressed_high)


def check_contact(part: Part, pin: int, what: str, modes: PinModes, *, to_supply: bool = False) -> None:
    """A contact that closes to ground needs an input with a pull-up, and one to the supply a pull-down."""
    if not modes.used >> pin & 1:
        return
    if modes.outputs >> pin & 1:
        raise DeviceFault(f"{what} is an output")
    inside = 0 if pin in part.wires.board.no_pulls else modes.pulled_down if to_supply else modes.pulled_up
    if not (inside | part.pull_ups | part.pull_downs) >> pin & 1:
        pull, mode = ("pull-down", "INPUT_PULLDOWN") if to_supply else ("pull-up", "INPUT_PULLUP")
        remedy = "use a pin that has one" if pin in part.wires.board.no_pulls else f"use {mode}"
        raise DeviceFault(f'{what} has no {pull}, so it floats; {remedy}, or say resistors = "external" in rig.toml')
