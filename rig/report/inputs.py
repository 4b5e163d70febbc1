"""A trace's input in words."""

from operator import itemgetter
from typing import Any

from rig.core.trace import NONE, Trace


def last_inputs(trace: Trace, tick: int, count: int) -> list[tuple[int, str]]:
    """The last few up to `tick`, each with its own tick, in order."""
    rows = [(0, f"{len(trace.eeprom)} bytes of EEPROM preloaded")] if trace.eeprom else []
    rows += [(0, f"millis() starts at {trace.millis}")] if trace.millis else []
    rows += [(at, f"{name} = {value}") for at, values in trace.values for name, value in values.items()]
    rows += [(at, f"typed {_quoted(data)}") for at, data in trace.serial]
    rows += [(at, "reboot") for at in trace.reboots]
    rows += [(at, "+".join(sorted(held)) or "released") for at, held in trace.buttons]
    return sorted((row for row in rows if row[0] <= tick), key=itemgetter(0))[-count:]


def lanes(trace: Trace) -> list[dict[str, Any]]:
    """One for each input that the trace uses, with its rows of a tick and a value.

    A "button" or a "control" keeps a value until its next row. A row of an "instant" is of its tick alone.
    """
    buttons: dict[str, list[tuple[int, bool]]] = {}
    before = NONE
    for tick, held in trace.buttons:
        for name in held ^ before:
            buttons.setdefault(name, []).append((tick, name in held))
        before = held
    controls: dict[str, list[tuple[int, float]]] = {}
    for tick, values in trace.values:
        for name, value in values.items():
            controls.setdefault(name, []).append((tick, value))
    buttons = {f"{name} (button)" if name in controls else name: rows for name, rows in buttons.items()}
    instants = {
        "serial": [(tick, _quoted(data)) for tick, data in trace.serial],
        "reboot": [(tick, "now") for tick in trace.reboots],
    }
    kinds: dict[str, dict[str, Any]] = {"button": buttons, "control": controls, "instant": instants}
    return [
        {"kind": kind, "name": name, "rows": rows}
        for kind, named in kinds.items()
        for name, rows in sorted(named.items())
        if rows
    ]


def _quoted(data: bytes) -> str:
    return f"{data.decode(errors='replace')!r:.60}"
