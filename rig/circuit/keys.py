"""Reads a part's table in rig.toml."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from rig.boards import Board, Bus
from rig.core import fields
from rig.core.controls import Control
from rig.core.errors import BadInput, unknown


class Keys:
    """A part asks for each key that it knows. Any that is left over is then an error."""

    def __init__(self, table: Mapping[str, Any], board: Board) -> None:
        self._table, self.board = table, board
        self._known = ["type"]
        self.pins: dict[str, int] = {}  # all that were asked for, by key

    def get(self, key: str, default: Any = None) -> Any:
        self._known.append(key)
        return self._table.get(key, default)

    def optional_pin(self, key: str) -> int | None:
        if (written := self.get(key)) is None:
            return None
        self.pins[key] = self.board.pin(written)
        return self.pins[key]

    def pin(self, key: str = "pin") -> int:
        if (pin := self.optional_pin(key)) is None:
            raise BadInput(f'it needs a pin for {key}, such as {key} = "D2"')
        return pin

    def analog_pin(self, key: str = "pin") -> int:
        return self._analog(key, self.pin(key))

    def analog_pins(self, key: str) -> list[int]:
        """One, or a list of several that are wired together."""
        pins = self.pin_list(key) if isinstance(self.get(key), list) else [self.pin(key)]
        return [self._analog(key, pin) for pin in pins]

    def pin_list(self, key: str) -> list[int]:
        pins = [self.board.pin(written) for written in fields.typed(self.get(key), list, key)]
        self.pins |= {f"{key} {number}": pin for number, pin in enumerate(pins, 1)}
        return pins

    def bus(self, kind: Literal["i2c", "spi"]) -> Bus:
        """The board's own bus, or one on the pins `clock` and `data`."""
        usual = self.board.i2c if kind == "i2c" else self.board.spi
        assert usual, "every board with pins has both buses"
        return Bus(kind, self.board.pin(self.get("clock", usual.clock)), self.board.pin(self.get("data", usual.data)))

    def whole(self, key: str, allowed: range, default: int | None) -> int:
        return fields.whole(self.get(key, default), allowed, key)

    def number(self, key: str, control: Control) -> float:
        with fields.at(key):
            return control.check(self.get(key, control.initial))

    def flag(self, key: str, default: bool = False) -> bool:
        return fields.typed(self.get(key, default), bool, key)

    def choice(self, key: str, valid: Collection[str], default: str) -> str:
        return fields.choice(self.get(key, default), valid, f"value of {key}")

    def check_all_known(self) -> None:
        for key in self._table:
            if key not in self._known:
                raise unknown("key", key, dict.fromkeys(self._known))

    def _analog(self, key: str, pin: int) -> int:
        if pin not in self.board.analog:
            raise BadInput(f"{key} must be an analog input, and {self.board.pin_name(pin)} is not one")
        return pin
