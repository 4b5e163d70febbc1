"""Reads a diagram.json: its parts, and which of their pins are wired together."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rig.core import fields
from rig.core.errors import BadInput, unknown

FILE_NAME = "diagram.json"
MAX_BYTES = 1 << 20
MAX_PARTS, MAX_WIRES = 500, 5000

_SERIAL_MONITOR = "$serialMonitor"
_HOLE = re.compile(r"(\d+[tb])\.[a-j]|([tb][pn])\.\d+")  # of a breadboard: in a strip of five, or in a rail


class Terminal(NamedTuple):
    """A part's pin."""

    part: str
    pin: str

    def __str__(self) -> str:
        return f"{self.part}:{self.pin}"


@dataclass(frozen=True)
class DrawnPart:
    id: str
    type: str
    attrs: Mapping[str, Any]

    def number(self, name: str, default: float) -> float:
        """Attributes are mostly text. A resistor's may be written as 4k7 or 10K."""
        text = str(self.attrs.get(name, "")).strip().lower() or str(default)
        with suppress(ValueError, OverflowError):
            if found := re.fullmatch(r"([\d.]+) *([km])(\d*)", text):
                number = float(f"{found[1]}.{found[3]}".rstrip(".")) * {"k": 1e3, "m": 1e6}[found[2]]
            else:
                number = int(text, 16) if text.startswith("0x") else float(text)
            if math.isfinite(number):
                return number
        raise BadInput(f"its {name} must be a number, not {self.attrs[name]!r:.40}")


@dataclass(frozen=True)
class Diagram:
    parts: Mapping[str, DrawnPart]  # by id
    wires: tuple[tuple[Terminal, Terminal], ...]


def read_diagram(path: Path) -> Diagram:
    try:
        value = json.loads(fields.read_file(path, MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"is not valid JSON: {error}") from None
    top = fields.table(value, "a diagram")
    drawn = fields.typed(top.get("parts"), list, "parts")
    wires = fields.typed(top.get("connections", []), list, "connections")
    if len(drawn) > MAX_PARTS or len(wires) > MAX_WIRES:
        raise BadInput(f"has more than the limit of {MAX_PARTS} parts or {MAX_WIRES} connections")
    parts: dict[str, DrawnPart] = {}
    for number, entry in enumerate(drawn, 1):
        with fields.at(f"part {number}"):
            part = _part(entry)
            if parts.setdefault(part.id, part) is not part:
                raise BadInput(f"the id {part.id!r} is used twice")
    ends = (_wire(wire, number, parts) for number, wire in enumerate(wires, 1) if wire != [])
    return Diagram(parts, tuple(pair for pair in ends if all(end.part != _SERIAL_MONITOR for end in pair)))


def _part(entry: object) -> DrawnPart:
    table = fields.table(entry, "a part")
    attrs = fields.table(table.get("attrs") or {}, "its attrs")
    return DrawnPart(fields.typed(table.get("id"), str, "its id"), fields.name(table.get("type"), "its type"), attrs)


def _wire(wire: object, number: int, parts: Mapping[str, DrawnPart]) -> tuple[Terminal, Terminal]:
    with fields.at(f"connection {number}"):
        if len(ends := fields.typed(wire, list, "a connection")[:2]) < 2:
            raise BadInput('it must start with its two ends, as in ["uno:2", "button:1.l"]')
        return _terminal(ends[0], parts), _terminal(ends[1], parts)


def _terminal(written: object, parts: Mapping[str, DrawnPart]) -> Terminal:
    part, colon, pin = (text.strip() for text in fields.typed(written, str, "an end").partition(":"))
    if not colon:
        raise BadInput(f"{written!r:.40} must be a part's id and a pin, as in 'uno:2'")
    if part not in parts and part != _SERIAL_MONITOR:
        raise unknown("part", part, parts)
    if part in parts and "breadboard" in parts[part].type:
        if not (hole := _HOLE.fullmatch(pin.lower())):
            raise BadInput(f"{written!r:.40} is not a hole of a breadboard, such as 12t.a or bn.3")
        return Terminal(part, hole[1] or hole[2])
    return terminal(part, pin)


def terminal(part: str, pin: str) -> Terminal:
    """Pins that differ only after a dot, as GND.1 and GND.2 or a button's 1.l and 1.r do, are one."""
    return Terminal(part, re.sub(r"\.(\d|[LR])$", "", pin.upper()))
