"""Puts together the circuit that a rig.toml describes."""

from collections.abc import Iterator, Mapping
from typing import Any

from rig.circuit import Circuit, Keys, Part, Wires
from rig.core import fields
from rig.core.errors import BadInput, RigError
from rig.core.measurements import Allowance
from rig.panels import make_display
from rig.parts import PARTS
from rig.parts.button import Button
from rig.parts.ladder import Ladder
from rig.project.config import Config
from rig.project.modules import import_from


def make_circuit(config: Config, seed: int = 0) -> Circuit:
    """New parts, just switched on. Raises BadInput for wiring that could not work."""
    wires = Wires(config.board, seed)
    parts: list[Part] = [make_display(panel, wires) for panel in config.panels]
    for name, kind, table in _tables(config):
        with fields.at(f"the part {name!r}"):
            keys = Keys(table, config.board)
            parts.append(kind(name, keys, wires))
            keys.check_all_known()
    return Circuit(wires, parts, allow_missing=Allowance.MISSING_PARTS in config.limits.allow)


def _tables(config: Config) -> Iterator[tuple[str, type[Part], Mapping[str, Any]]]:
    """`[buttons]` and `[analog]` are short ways to write parts."""
    contacts = {
        "pressed": "high" if config.pressed_high else "low",
        "resistors": "external" if config.external_resistors else "internal",
        "bounce": config.bounce,
    }
    for name, pin in config.buttons.items():
        if name not in config.readings:
            yield name, Button, {"pin": pin, **contacts}
    for pin, at_rest in config.analog.items():
        readings = {name: reading for name, reading in config.readings.items() if config.buttons[name] == pin}
        yield config.board.pin_name(pin).lower(), Ladder, {"pin": pin, "at_rest": at_rest, "readings": readings}
    for name, table in config.parts.items():
        with fields.at(f"the part {name!r}"):
            kind = _kind(fields.typed(table.get("type"), str, "its type"), config)
        yield name, kind, table


def _kind(written: str, config: Config) -> type[Part]:
    """One of ours, or `module:Class` for the user's own."""
    module, _, name = written.rpartition(":")
    if not module:
        return PARTS[fields.choice(written, PARTS, "type of part")]
    try:
        kind = getattr(import_from(config.folder, module.removesuffix(".py")), name)
    except RigError:
        raise
    except Exception as error:
        raise BadInput(f"{written} cannot be loaded: {type(error).__name__}: {error}") from error
    if not (isinstance(kind, type) and issubclass(kind, Part)):
        raise BadInput(f"{written} is not a subclass of rig.Part")
    return kind
