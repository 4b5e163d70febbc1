"""A matrix keypad: each key joins a row's pin to a column's. Its keys are buttons, named by their labels."""

from itertools import product

from rig.circuit import Keys, Part, mask
from rig.core import fields
from rig.core.errors import BadInput
from rig.core.trace import Held

_USUAL_LABELS = ("123a", "456b", "789c", "*0#d")


class Keypad(Part):
    def connect(self, keys: Keys) -> None:
        rows, columns = keys.pin_list("rows"), keys.pin_list("columns")
        usual = [label for row in _USUAL_LABELS[: len(rows)] for label in row[: len(columns)]]
        labels = [fields.name(label) for label in fields.typed(keys.get("keys", usual), list, "keys")]
        if len(labels) != len(rows) * len(columns):
            raise BadInput(f"keys must list {len(rows)} rows of {len(columns)} labels, not {len(labels)} labels")
        self._keys = fields.named(key for key in zip(labels, product(rows, columns), strict=True) if key[0])
        self.buttons = tuple(self._keys)
        self.inputs = mask([*rows, *columns])

    def press(self, held: Held) -> None:
        for label, (row, column) in self._keys.items():
            self.wires.switch(row, column, closed=label in held)
