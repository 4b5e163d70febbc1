"""A trace's input in words."""

from rig.core.trace import Trace


def button_changes(trace: Trace) -> list[tuple[int, str]]:
    return [(tick, "+".join(sorted(held)) or "released") for tick, held in trace.buttons]


def other_inputs(trace: Trace) -> list[tuple[int, str]]:
    """All but the buttons, each with its tick, in order."""
    rows = [(0, f"{len(trace.eeprom)} bytes of EEPROM preloaded")] if trace.eeprom else []
    rows += [(0, f"millis() starts at {trace.millis}")] if trace.millis else []
    rows += [(tick, f"{name} = {value}") for tick, values in trace.values for name, value in values.items()]
    rows += [(tick, f"typed {data.decode(errors='replace')!r:.60}") for tick, data in trace.serial]
    rows += [(tick, "reboot") for tick in trace.reboots]
    return sorted(rows, key=lambda row: row[0])
