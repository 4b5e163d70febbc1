"""The parts that rig.toml can name, one to a file. docs/parts.md describes them."""

from rig.circuit import Part
from rig.parts.button import Button

PARTS: dict[str, type[Part]] = {"button": Button}
