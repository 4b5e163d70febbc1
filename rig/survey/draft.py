"""A rig.toml in the making."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rig.boards import Board
from rig.project.config import Config, parse_config

Table = dict[str, Any]

_CONTACT_KEYS = ("pressed", "resistors")


@dataclass
class Draft:
    """Pins are written by their names. Until `tables` gathers them, buttons on pins of their own are among `parts`."""

    folder: Path
    board: Board
    top: Table  # the keys that come before any table
    panels: list[Table] = field(default_factory=list)
    buttons: Table = field(default_factory=dict)
    analog: Table = field(default_factory=dict)
    parts: dict[str, Table] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)  # by key, as "tick" or "parts.dht"
    remarks: list[str] = field(default_factory=list)  # for the user: what was guessed, and what was left out

    def tables(self) -> Table:
        """The content of the file."""
        plain = {name: part for name, part in self.parts.items() if part["type"] == "button"}
        contacts = [{key: part[key] for key in _CONTACT_KEYS if key in part} for part in plain.values()]
        usual = max(contacts, key=contacts.count, default={})
        pins = {name: plain[name]["pin"] for name, contact in zip(plain, contacts, strict=True) if contact == usual}
        tables = {
            "panel": self.panels[0] if len(self.panels) == 1 else self.panels,
            "buttons": pins | self.buttons,
            "analog": self.analog,
            "parts": {name: part for name, part in self.parts.items() if name not in pins},
        }
        written = {key: table for key, table in tables.items() if table or (key == "panel" and not self.board.built_in)}
        return {"name": self.top["name"], "board": self.board.name, **self.top, **usual, **written}

    def config(self, **changes: Any) -> Config:
        return parse_config(self.tables() | changes, self.folder)

    def name_of(self, pin: int) -> str:
        """For a button or a knob that has no other."""
        return self.board.pin_name(pin).lower()

    def add_part(self, name: str, table: Table, remark: str) -> None:
        """A second part of one name gets a number."""
        names = (name, *(f"{name}{number}" for number in range(2, len(self.parts) + 3)))
        self.parts[next(name for name in names if name not in self.parts)] = table
        self.remarks.append(remark)
