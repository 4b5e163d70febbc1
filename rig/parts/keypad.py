"""A matrix keypad: each key joins a row's pin to a column's. Its keys are buttons, named by their labels."""

from rig.circuit import Keys, Part, mask
from rig.core import fields
from rig.core.errors import BadInput
from rig.core.trace import Held

_USUAL_LABELS = ("123a", "456b", "789c", "*0#d")


class Keypad(Part):
    def connect(self, keys: Keys) -> None:
        rows, columns = keys.pin_list("rows"), keys.pin_list("columns")
        usual = [label for row in _USUAL_LABELS[: len(rows)] for label in row[: len(columns)]]
        self.buttons = tuple(map(fields.name, fields.typed(keys.get("keys", usual), list, "keys")))
        if len(self.buttons) != len(rows) * len(columns):
            raise BadInput(f"keys must list {len(rows)} rows of {len(columns)} labels, not {len(self.buttons)} labels")
        self._crossings = [(row, column) for row in rows for column in columns]
        self.inputs = mask([*rows, *columns])

    def press(self, held: Held) -> None:
        for label, (row, column) in zip(self.buttons, self._crossings, strict=True):
            self.wires.switch(row, column, closed=label in held)
