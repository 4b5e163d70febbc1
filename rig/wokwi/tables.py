"""Turns a diagram into the tables of a rig.toml."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import NamedTuple

from rig.core import fields
from rig.core.errors import BadInput, CannotRun, unknown
from rig.wokwi.buttons import button_tables
from rig.wokwi.catalogue import BUTTONS, CATALOGUE, Table
from rig.wokwi.diagram import Terminal, read_diagram
from rig.wokwi.nets import Nets
from rig.wokwi.wired import WiredPart


class Translation(NamedTuple):
    nets: Nets
    tables: Table  # `board`, `panel`, `buttons`, `analog` and `parts`
    lacking: dict[str, str]  # by its name, why each part is left out that Tickrig has no model of

    def whole(self, provided: Container[str] = ()) -> Table:
        """The tables, if nothing is left out but parts that the user has provided."""
        if reasons := [reason for name, reason in self.lacking.items() if name not in provided]:
            raise CannotRun(f"{'; '.join(reasons)}. docs/wokwi.md lists what it has, and shows how to add a part")
        return self.tables


def translate(path: Path) -> Translation:
    """Raises BadInput, naming the place, for a diagram that is malformed or could not work."""
    with fields.at(path):
        nets = Nets(read_diagram(path))
        drawn = [part for part in nets.diagram.parts.values() if part.id != nets.board_id]
        drawn = [part for part in drawn if "breadboard" not in part.type]
        others = [part for part in drawn if part.type not in CATALOGUE]
        lacking = {
            part.id.lower(): f"Tickrig has no model of the diagram's {part.id}, a {part.type}" for part in others
        }
        known = [WiredPart(part, nets) for part in drawn if part.type in CATALOGUE]
        _check_pins(known, nets)
        connected = [part for part in known if any(part.reach(pin).pins for pin in nets.wired(part.drawn.id))]
        tables: Table = {"board": nets.board.name, "panel": []}
        tables |= button_tables([part for part in connected if part.drawn.type in BUTTONS])
        for part in connected:
            try:
                _add(part, tables)
            except CannotRun as error:
                lacking[part.name] = str(error)
    return Translation(nets, tables, lacking)


def _add(part: WiredPart, tables: Table) -> None:
    entry = CATALOGUE[part.drawn.type]
    with fields.at(part.drawn.id):
        if entry.table and entry.is_panel:
            tables["panel"].append({"name": part.name, **entry.table(part)})
        elif entry.table:
            tables["parts"][part.name] = entry.table(part)


def _check_pins(parts: Iterable[WiredPart], nets: Nets) -> None:
    drivers: dict[Terminal, Terminal] = {}  # of each terminal that is on a net with an output
    for part in parts:
        entry = CATALOGUE[part.drawn.type]
        for pin in nets.wired(part.drawn.id):
            terminal = Terminal(part.drawn.id, pin)
            if pin not in entry.pins.split():
                raise BadInput(f"{terminal}: {unknown('pin', pin, entry.pins.split())}")
            if pin not in entry.outputs.split():
                continue
            if terminal in drivers:
                raise BadInput(f"{drivers[terminal]} and {terminal} are two outputs on one net")
            if rail := part.reach(pin).rail:
                raise BadInput(f"{terminal} is an output, and is wired straight to {rail.value}")
            drivers |= dict.fromkeys(nets.net(terminal), terminal)
