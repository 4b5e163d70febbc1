"""Reads `[buttons]` and `[analog]` of rig.toml."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from rig.boards import Board
from rig.core import fields
from rig.core.errors import BadInput, unknown

_READINGS = range(1024)  # of a 10-bit converter


class InputTables(NamedTuple):
    """As the fields of `Config`."""

    buttons: dict[str, int | str]
    readings: dict[str, int]
    analog: dict[int, int | str]


def parse_inputs(top: Mapping[str, Any], board: Board) -> InputTables:
    buttons, readings = _buttons(fields.table(top.get("buttons", {}), "[buttons]"), board)
    analog = dict(_analog(*item, board) for item in fields.table(top.get("analog", {}), "[analog]").items())
    for button, reading in readings.items():
        if analog.get(pin := int(buttons[button]), reading) == reading:
            raise BadInput(f"[analog] must say what {board.pin_name(pin)} reads while {button!r} is not held")
    return InputTables(buttons, readings, analog)


def _buttons(table: Mapping[str, object], board: Board) -> tuple[dict[str, int | str], dict[str, int]]:
    """Each button's pin or key, and the readings of those that are written as "A0 = 512"."""
    pins: dict[str, int | str] = {}
    readings: dict[str, int] = {}
    for button, value in table.items():
        with fields.at(f"button {button!r}"):
            if board.family.is_page:
                pins[button] = fields.typed(value, str, "a key")
            elif found := re.fullmatch(r"(\w+) *= *(\d{1,9})", str(value).strip()):
                pins[button] = _analog_pin(found[1], board)
                readings[button] = fields.whole(int(found[2]), _READINGS, "the reading")
            else:
                pins[button] = board.pin(value)
        for other in pins:
            told_apart = button in readings and readings.get(other, readings[button]) != readings[button]
            if other != button and pins[other] == pins[button] and not told_apart:
                raise BadInput(f"the buttons {other!r} and {button!r} are both on {pins[button]}")
    return pins, readings


def _analog_pin(written: str, board: Board) -> int:
    if (pin := board.pin(written)) not in board.analog:
        raise unknown("analog pin", written, map(board.pin_name, board.analog))
    return pin


def _analog(pin: str, value: object, board: Board) -> tuple[int, int | str]:
    if isinstance(value, str) and not value.isdigit():
        return _analog_pin(pin, board), fields.choice(value, ("seed",), f"value of {pin.upper()}")
    return _analog_pin(pin, board), fields.whole(value, _READINGS, f"the reading of {pin.upper()}")
