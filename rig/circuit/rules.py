"""Refuses wiring that could not work."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rig.boards import Board
from rig.circuit.part import Part
from rig.core.errors import BadInput

MAX_BUSES = 8


class _Use(NamedTuple):
    part: Part
    what: str
    pin: int
    exclusive: bool  # it acts on the pin, and does not just listen to it
    vital: bool = False  # it is a bus, or steers one


def check_wiring(board: Board, parts: Sequence[Part]) -> None:
    uses = [use for part in parts for use in _uses(part)]
    for use in uses:
        if not board.is_digital(use.pin) and use.pin not in board.analog:
            raise BadInput(f"{use.what} is on pin {use.pin}, which the {board.title} does not have")
        if not board.is_digital(use.pin) and (use.vital or (use.part.inputs | use.part.watched) >> use.pin & 1):
            raise BadInput(f"{use.what} is on {board.pin_name(use.pin)}, which is an analog input only")
    for one, other in combinations(uses, 2):
        clash = one.part is other.part or (one.exclusive and (other.exclusive or other.vital))
        if one.pin == other.pin and (clash or (other.exclusive and one.vital)):
            raise BadInput(f"{one.what} and {other.what} are both on {board.pin_name(one.pin)}")
    for part, twin in combinations(parts, 2):
        if part.name == twin.name:
            raise BadInput(f"two parts are called {part.name!r}")
        for button in set(part.buttons) & set(twin.buttons):
            raise BadInput(f"{part.name!r} and {twin.name!r} both have a button called {button!r}")
        if part.address is not None and part.address == twin.address:
            raise BadInput(f"{part.name!r} and {twin.name!r} are both at I2C address {part.address:#04x}")
    if len({part.bus for part in parts if part.bus}) > MAX_BUSES:
        raise BadInput(f"there are more than {MAX_BUSES} buses")


def _uses(part: Part) -> Iterator[_Use]:
    for key, pin in part.pins.items():
        what = repr(part.name) if key == "pin" else f"the {key} of {part.name!r}"
        yield _Use(part, what, pin, bool((part.inputs | part.drives) >> pin & 1), bool(part.selects >> pin & 1))
    if part.bus:
        yield _Use(part, f"the clock of {part.name!r}", part.bus.clock, False, True)
        yield _Use(part, f"the data of {part.name!r}", part.bus.data, False, True)
