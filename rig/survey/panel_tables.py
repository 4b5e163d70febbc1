"""Puts the panels that were found into the draft."""

import re

from rig.boards import BOARDS
from rig.panels import PANELS
from rig.survey.draft import Draft, Table

_MATRIX_LAYOUT = re.compile(r"\b(FC16|PAROLA|GENERIC|ICSTATION)_HW\b")  # as the MD_MAX72XX library names them
_BUSES = {"i2c": "at I2C address {address:#04x}", "spi": "on SPI", "parallel": "wired in parallel"}


def add_panels(draft: Draft, tables: list[Table], source: str) -> None:
    """Sizes are written out even where they are the usual ones, since they are what a user may have to correct."""
    for number, table in enumerate(tables, 1):
        kind = PANELS[table["type"]]
        panel: Table = {"type": table["type"]} | ({"name": f"panel{number}"} if len(tables) > 1 else {})
        panel |= dict(zip(("width", "height"), kind.usual_size, strict=True)) if kind.sized_in_pixels else {}
        panel |= {"columns": 16, "rows": 2} if "columns" in kind.keys else {}
        panel |= {key: value for key, value in table.items() if key not in kind.pins}
        panel |= {key: draft.board.pin_name(table[key]) for key in kind.pins if key in table}
        if "layout" in kind.keys and (named := _MATRIX_LAYOUT.search(source)):
            panel["layout"] = named[1].lower()
            panel.pop("turn", None)
        elif "layout" in kind.keys:
            panel.setdefault("layout", "fc16")
            draft.comments["panel.layout"] = "docs/panels.md has the others, in case the picture is jumbled"
        draft.panels.append(panel)
        wiring = ", ".join(f"{key} {panel[key]}" for key in kind.pins if key in panel)
        where = _BUSES[panel.get("bus", "spi")].format(**panel) + (f" with {wiring}" if wiring else "")
        draft.remarks.append(f"The {panel['type'].upper()} panel, {where}.")


def is_an_arduboy(draft: Draft) -> bool:
    """Some games never move the panel's chip select or its reset line."""
    wiring = {key: BOARDS["arduboy"].built_in["panel"][key] for key in ("bus", "dc")}
    return draft.board.name == "leonardo" and any(wiring.items() <= panel.items() for panel in draft.panels)
