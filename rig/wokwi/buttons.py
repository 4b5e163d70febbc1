"""Works out what a diagram's push buttons are: plain ones, steps of a resistor ladder, or keys of a matrix."""

from collections import Counter
from collections.abc import Sequence

from rig.core import fields
from rig.core.errors import BadInput, CannotRun
from rig.parts.ladder import STEPS
from rig.wokwi.catalogue import Table
from rig.wokwi.diagram import Terminal
from rig.wokwi.nets import Rail
from rig.wokwi.wired import WiredPart

_LOGIC_LOW, _LOGIC_HIGH = 0.3, 0.6  # of the supply; between them a digital input could read either


def button_tables(buttons: Sequence[WiredPart]) -> Table:
    """As the `buttons`, `analog` and `parts` of a rig.toml."""
    tables: Table = {"buttons": {}, "analog": {}, "parts": {}}
    users = Counter(pin for button in buttons for pin in {*button.reach("1").pins, *button.reach("2").pins})
    crossings = {}
    for button in buttons:
        with fields.at(button.drawn.id):
            pins = button.optional(**{side: side for side in "12"})
            if len(set(pins.values())) == 2:
                crossings[pins["1"], pins["2"]] = button.name
            elif pins:
                side = next(iter(pins))
                _add(button, side, users[button.reach(side).pins[0]] > 1, tables)
    if crossings:
        rows, columns = (list(dict.fromkeys(pins)) for pins in zip(*crossings, strict=True))
        keys = [crossings.get((row, column), "") for row in rows for column in columns]
        tables["parts"]["matrix"] = {"type": "keypad", "rows": rows, "columns": columns, "keys": keys}
    return tables


def _add(button: WiredPart, side: str, shares_pin: bool, tables: Table) -> None:
    nets, [pin] = button.nets, button.reach(side).pins
    name, at_pin = nets.board.pin_name(pin), nets.terminal_of(pin)
    released, pressed = nets.voltage(at_pin), nets.voltage(at_pin, button.drawn)
    if pressed is None:
        other = Terminal(button.drawn.id, "2" if side == "1" else "1")
        raise BadInput(f"{other} reaches neither {Rail.GROUND.value} nor {Rail.SUPPLY.value}, so a press does nothing")
    if pin in nets.board.analog and released is not None and (shares_pin or _LOGIC_LOW < pressed < _LOGIC_HIGH):
        tables["buttons"][button.name] = f"{name} = {_reading(pressed)}"
        tables["analog"][name] = _reading(released)
    elif shares_pin:
        raise CannotRun(f"{button.drawn.id} shares {name} with another button, which Tickrig does not model")
    elif released is not None and (pressed > _LOGIC_HIGH) == (released > _LOGIC_HIGH):
        raise BadInput(f"{name} is at the same level whether or not it is pressed")
    else:
        table = {"pressed": "high"} if pressed > _LOGIC_HIGH else {}
        table |= {} if released is None else {"resistors": "external"}
        if table:
            tables["parts"][button.name] = {"type": "button", "pin": name, **table}
        else:
            tables["buttons"][button.name] = name


def _reading(fraction: float) -> int:
    return min(int(fraction * STEPS), STEPS - 1)
