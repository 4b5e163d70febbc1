"""Runs one function of behaviours/ on a chip. Every expected value in these tests comes from the datasheets."""

import struct
import subprocess
from functools import cache
from pathlib import Path

import pytest

from rig.boards import BOARDS
from rig.core.trace import Preload
from rig.project.config import parse_config
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.chip import Stop
from rig.targets.avr.program import load_program

SOURCES = Path(__file__).with_name("behaviours")
RAM_IN_ELF = 0x800000


class Behaviour:
    def __init__(self, board, symbols):
        self.board, self._symbols = board, symbols
        for name in ("said_count", "finished", "entries"):
            struct.pack_into("<H", board.chip.data, symbols[name] - RAM_IN_ELF, 0)

    def words(self, name, count=1):
        return list(struct.unpack_from(f"<{count}H", self.board.chip.data, self._symbols[name] - RAM_IN_ELF))

    def run(self, seconds):
        """Run for this long, or until it has finished, to the next millisecond."""
        board = self.board
        end = board.chip.shared.cycle + round(seconds * board.hz)
        while (left := end - board.chip.shared.cycle) > 0 and self.words("finished") == [0]:
            if board.run(min(left, board.hz // 1000)) is Stop.WATCHDOG:
                board.restart()
        return self

    def said(self):
        assert self.run(3).words("finished") == [1], "it never finished"
        return self.words("said", *self.words("said_count"))

    def interrupts_in(self, seconds):
        return self.run(seconds).words("entries")[0]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    @cache
    def build(name):
        board, elf = BOARDS[name], tmp_path_factory.mktemp(name) / "behaviours.elf"
        options = (f"-mmcu={board.chip}", f"-DF_CPU={board.hz}", "-Os", "-Wl,--section-start=.bootloader=0x7E00")
        subprocess.run(["avr-gcc", "-std=gnu11", *options, *sorted(SOURCES.glob("*.c")), "-o", elf], check=True)
        rows = map(str.split, subprocess.check_output(["avr-nm", "--defined-only", elf], text=True).splitlines())
        return load_program(elf, board), {symbol: int(address, 16) for address, _, symbol in rows}

    return build


@pytest.fixture
def start(built):
    """Switches a board on, to run the behaviour of this name. Other keywords are those of a rig.toml."""

    def start(name, argument=0, board="uno", **settings):
        program, symbols = built(board)
        emulated = EmulatedBoard(parse_config({"board": board, **settings}, SOURCES), program)
        emulated.preload(Preload(eeprom=struct.pack("<HH", symbols[name] // 2, argument)))
        emulated.power_on()
        return Behaviour(emulated, symbols)

    return start


@pytest.fixture(params=["uno", "leonardo", "mega", "attiny85"])
def board(request):
    return request.param
