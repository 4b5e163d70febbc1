"""Follows a diagram's wires, through breadboards and resistors, to the board's pins and its supply."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

import numpy as np

from rig.boards import BOARDS, Board
from rig.core.errors import BadInput, CannotRun
from rig.wokwi.diagram import Diagram, DrawnPart, Terminal

RESISTOR = "wokwi-resistor"

Net = frozenset[Terminal]


class Rail(Enum):
    GROUND = "ground"
    SUPPLY = "the supply"


_RAILS = {"GND": Rail.GROUND} | dict.fromkeys(("5V", "3.3V", "3V3", "VCC", "VIN", "IOREF"), Rail.SUPPLY)
_LEAK, _CONTACT_OHMS = 1e-12, 0.01  # which keep the equations of a floating net, or of a short, solvable
_SYMBOLS = ("wokwi-gnd", "wokwi-vcc")
_OTHER_PINS = ("RESET", "RST", "EN", "AREF", "CLK", "CMD")  # of a board, which firmware cannot use


class Reach(NamedTuple):
    """What a terminal is wired to."""

    pins: tuple[int, ...]  # of the board, directly or through resistors in series
    rail: Rail | None  # directly
    pull: Rail | None  # through a resistor


class Nets:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.board, self.board_id = _board_of(diagram)
        self._neighbours: dict[Terminal, set[Terminal]] = defaultdict(set)
        self._nets: dict[Terminal, Net] = {}
        self._rails: dict[Net, Rail | None] = {}
        self._beyond: dict[Net, list[Net]] = {}
        for one, other in diagram.wires:
            self._neighbours[one].add(other)
            self._neighbours[other].add(one)
        self._on_board = [terminal for terminal in self._neighbours if terminal.part == self.board_id]
        for terminal in list(self._neighbours):
            if terminal.part == self.board_id:
                self._board_pin(terminal)
            if self._own_rail(terminal):
                self._rail_of(self.net(terminal))

    def wired(self, part: str) -> list[str]:
        """Those of a part's pins that have a wire."""
        return [terminal.pin for terminal in self._neighbours if terminal.part == part]

    def terminal_of(self, pin: int) -> Terminal:
        """One of the board's pins, which has a wire."""
        return next(end for end in self._on_board if self._board_pin(end) == pin)

    def net(self, start: Terminal) -> Net:
        """All that wires alone join to a terminal."""
        if start not in self._nets:
            net, pending = set(), [start]
            while pending:
                if (terminal := pending.pop()) not in net:
                    net.add(terminal)
                    pending += self._neighbours.get(terminal, ())
            self._nets |= dict.fromkeys(net, frozenset(net))
        return self._nets[start]

    def reach(self, start: Terminal) -> Reach:
        net = self.net(start)
        if rail := self._rail_of(net):
            return Reach((), rail, None)
        pull, seen, pending = None, {net}, list(self._across_resistors(net))
        while pending:
            if (beyond := pending.pop()) not in seen:
                if rail := self._rail_of(beyond):
                    pull = pull or rail
                else:
                    seen.add(beyond)
                    pending += self._across_resistors(beyond)
        pins = {self._board_pin(terminal) for terminal in self._on_board if self.net(terminal) in seen}
        pins |= {self._board_pin(start)} if start.part == self.board_id else set()  # it may have no wire
        return Reach(tuple(sorted(pin for pin in pins if pin is not None)), None, pull)

    def voltage(self, terminal: Terminal, closed: DrawnPart | None = None) -> float | None:
        """The fraction of the supply that resistors put on a terminal, with one button closed. None if it floats."""
        links = [(part.id, part.number("value", 1000)) for part in self.diagram.parts.values() if part.type == RESISTOR]
        links += [(closed.id, 0)] if closed else []
        nets = {self.net(end) for part, _ in links for end in (Terminal(part, "1"), Terminal(part, "2"))}
        nodes = list(nets | {self.net(terminal)})
        index = {end: number for number, net in enumerate(nodes) for end in net}
        conductance = np.eye(len(nodes)) * _LEAK
        for part, ohms in links:
            ends = [index[Terminal(part, pin)] for pin in "12"]
            if ends[0] != ends[1]:
                conductance[np.ix_(ends, ends)] += np.array([[1, -1], [-1, 1]]) / max(ohms, _CONTACT_OHMS)
        volts = np.zeros((len(nodes), 2))  # with the supply at 1, and with both rails at 1
        for number, net in enumerate(nodes):
            if rail := self._rail_of(net):
                conductance[number], volts[number] = np.eye(len(nodes))[number], (rail is Rail.SUPPLY, 1)
        fraction, tied = np.linalg.solve(conductance, volts)[index[terminal]]
        return float(fraction) if tied > 0.5 else None

    def _across_resistors(self, net: Net) -> list[Net]:
        if net not in self._beyond:
            ends = [end for end in sorted(net) if self.diagram.parts[end.part].type == RESISTOR]
            self._beyond[net] = [self.net(Terminal(end.part, "2" if end.pin == "1" else "1")) for end in ends]
        return self._beyond[net]

    def _own_rail(self, terminal: Terminal) -> Rail | None:
        is_source = terminal.part == self.board_id or self.diagram.parts[terminal.part].type in _SYMBOLS
        return _RAILS.get(terminal.pin) if is_source else None

    def _rail_of(self, net: Net) -> Rail | None:
        if net not in self._rails:
            rails = {rail: terminal for terminal in sorted(net) if (rail := self._own_rail(terminal))}
            if len(rails) > 1:
                supply, ground = rails[Rail.SUPPLY], rails[Rail.GROUND]
                raise BadInput(f"{supply} is wired straight to {ground}, which is a short circuit")
            self._rails[net] = next(iter(rails), None)
        return self._rails[net]

    def _board_pin(self, terminal: Terminal) -> int | None:
        if terminal.pin in _RAILS or terminal.pin in _OTHER_PINS:
            return None
        try:
            pin = self.board.pin(terminal.pin)
        except BadInput:
            pin = -1
        if pin < 0 or not (self.board.is_digital(pin) or pin in self.board.analog):
            raise BadInput(f"{terminal} is wired, and the {self.board.title} has no such pin")
        return pin


def _board_of(diagram: Diagram) -> tuple[Board, str]:
    boards = [(board, part.id) for part in diagram.parts.values() for board in _boards_like(part)]
    if len(boards) > 1:
        raise BadInput(f"it has two boards, {boards[0][1]!r} and {boards[1][1]!r}")
    if boards:
        return boards[0]
    types = ", ".join(dict.fromkeys(part.type for part in diagram.parts.values()))
    if not types:
        raise BadInput("it has no parts")
    known = ", ".join(name for board in BOARDS.values() for name in board.wokwi)
    raise CannotRun(f"none of the diagram's parts ({types}) is a board that Tickrig has: {known}")


def _boards_like(part: DrawnPart) -> Iterator[Board]:
    return (board for board in BOARDS.values() if part.type in board.wokwi)
