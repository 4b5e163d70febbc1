"""The Uno's pins, and what a rig.toml puts on them."""

from rig.core.errors import BadInput
from rig.project.config import Config

A0 = 14

_PINS = range(20)
_HARDWARE = {"i2c": {"clock": 19, "data": 18}, "spi": {"clock": 13, "data": 11}}


def pin_name(pin: int) -> str:
    return f"A{pin - A0}" if pin >= A0 else f"D{pin}"


def pin_bits(config: Config) -> tuple[dict[str, int], dict[str, int]]:
    """The digital buttons' pins and the panel's, by name, as the bits that the bridge uses."""
    panel = config.panel
    taken: dict[int, str] = {}
    if panel.bus == "spi" and panel.dc is None:
        raise BadInput("a panel on SPI needs its D/C pin: add `dc` to [panel] in rig.toml")

    def take(pin: int, what: str) -> int:
        if pin not in _PINS:
            raise BadInput(f"{what} is on pin {pin}, and the Uno has D0 to D13 and A0 to A5")
        if pin in taken:
            raise BadInput(f"{taken[pin]} and {what} are both on {pin_name(pin)}")
        taken[pin] = what
        return 1 << (pin + 2 if pin >= A0 else pin)

    names = ("clock", "data", "reset", *(("cs", "dc") if panel.bus == "spi" else ()))
    wires = _HARDWARE[panel.bus] | {name: pin for name in names if (pin := getattr(panel, name)) is not None}
    buttons = {name: int(pin) for name, pin in config.buttons.items() if name not in config.readings}
    return (
        {name: take(pin, f"the button {name!r}") for name, pin in buttons.items()},
        {name: take(pin, f"the panel's {name}") for name, pin in wires.items()},
    )
