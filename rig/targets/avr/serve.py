"""Keeps an emulated board running for other programs, as if it were plugged in."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

from rig.boards import Bootloader
from rig.core.errors import RigError
from rig.core.screen import Screen
from rig.project.config import Config
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.bootloader import with_bootloader
from rig.targets.avr.chip import Stop
from rig.targets.avr.program import BLANK, Program
from rig.targets.avr.serial_servers import SerialServer

_NAP = 0.01  # seconds
_MOST_BEHIND = 0.1  # on a busy host the board's clock slips, rather than leaps
_MOST_AHEAD = 1.0


class ServedBoard:
    """It keeps to real time, except that it hurries from a request to the reply. Opening its port resets it."""

    def __init__(self, config: Config, program: Program, bootloader: Bootloader, tell: Callable[[str], None]) -> None:
        program, start = with_bootloader(replace(program, symbols={}), config.board, bootloader)
        self._board = EmulatedBoard(config, program, boot=start)
        self._tell = tell

    def serve(self, server: SerialServer, show: Callable[[Screen], None]) -> NoReturn:
        """`show` is given the panel's screen before the user hears of anything that changed it."""
        board, then = self._board, time.monotonic()
        while True:
            was_in_use = server.in_use
            request = server.receive(_NAP)
            now = time.monotonic()
            self._run(min(now - then, _MOST_BEHIND), hurried=False)
            then = now
            if server.in_use and not was_in_use:
                board.serial.clear()
                # Drop any bytes that stopped firmware never took: a bootloader leaves at the first wrong one.
                board.chip.reset(power_on=True)
                self._reset()
            elif was_in_use and not server.in_use and board.chip.flash() != board.program.flash:
                self._reset()  # some bootloaders jump to the new firmware, with no reset at which to study it
            board.chip.shared.baud = server.baud
            if request:
                board.chip.send(request)
                self._run(_MOST_AHEAD, hurried=True)
                then = time.monotonic()
            show(board.circuit.screen())
            if board.serial:
                server.send(bytes(board.serial))
                board.serial.clear()

    def _run(self, seconds: float, *, hurried: bool) -> None:
        board = self._board
        end = board.chip.shared.cycle + int(seconds * board.hz)
        while not board.crashed and (left := end - board.chip.shared.cycle) > 0:
            try:
                stop = board.run(left)
            except RigError as error:
                if not board.program.flash.startswith(BLANK * 2):
                    self._tell(f"{error}. It stays stopped until its port is next opened")
                return
            if stop == Stop.WATCHDOG:
                self._reset()
            elif stop == Stop.SENT and hurried:
                return

    def _reset(self) -> None:
        board = self._board
        if (flash := board.chip.flash()) != board.program.flash:
            board.program = Program(board.chip.record, flash)
            board.chip.study(board.program)
            self._tell("the board has been flashed")
        board.reset()
