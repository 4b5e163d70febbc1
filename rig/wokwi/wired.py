"""A part of a diagram, with what its pins reach."""

from rig.core.errors import BadInput, CannotRun
from rig.wokwi.diagram import DrawnPart, Terminal
from rig.wokwi.nets import Nets, Rail, Reach


class WiredPart:
    def __init__(self, drawn: DrawnPart, nets: Nets) -> None:
        self.drawn, self.nets, self.name = drawn, nets, drawn.id.lower()

    def reach(self, pin: str) -> Reach:
        return self.nets.reach(Terminal(self.drawn.id, pin))

    def rail(self, pin: str) -> Rail | None:
        """Where a pin is tied, directly or through a resistor, if it reaches none of the board's."""
        reach = self.reach(pin)
        return None if reach.pins else reach.rail or reach.pull

    def all_pins(self, pin: str) -> list[str]:
        """The board's, as rig.toml writes them."""
        return [self.nets.board.pin_name(number) for number in self.reach(pin).pins]

    def optional(self, **roles: str) -> dict[str, str]:
        """For each role whose pin reaches the board, the board's pin."""
        found = {}
        for role, pin in roles.items():
            if len(pins := self.all_pins(pin)) > 1:
                raise CannotRun(f"{self.drawn.id}:{pin} joins {' and '.join(pins)}, which Tickrig does not model")
            if pins:
                found[role] = pins[0]
        return found

    def required(self, **roles: str) -> dict[str, str]:
        found = self.optional(**roles)
        for role in sorted(roles.keys() - found.keys()):
            raise BadInput(f"its pin {roles[role]} does not reach the board")
        return found

    def bus(self, kind: str, clock: str, data: str) -> dict[str, str]:
        """The keys `clock` and `data`, unless they are the pins of the board's own bus."""
        board, pins = self.nets.board, self.required(clock=clock, data=data)
        is_usual = (kind, *map(board.pin, pins.values())) in (board.i2c, board.spi)
        return {} if is_usual else pins

    def attrs(self, *names: str) -> dict[str, float]:
        """Those of these numbers that the diagram gives."""
        return {name: self.drawn.number(name, 0) for name in names if self.text(name)}

    def text(self, name: str) -> str:
        return str(self.drawn.attrs.get(name, "")).strip().lower()

    def address(self, usual: int) -> int:
        return int(self.drawn.number("i2caddress", self.drawn.number("i2c-address", usual)))
