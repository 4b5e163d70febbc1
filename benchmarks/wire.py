"""Cables between the rig and an emulated board: a sound one, and a bad one."""

import random
from collections import deque
from pathlib import Path
from typing import Any

from serial import SerialBase, SerialException

from rig.core.errors import RigError
from rig.project.config import Config
from rig.project.games import Project
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.port import EmulatedPort
from rig.targets.avr.program import load_program
from rig.targets.bench import Bench
from rig.targets.serial_board import DumpOnlyBoard, board_on

MISHAPS = ("drop", "flip", "repeat", "delay", "noise")
DISASTERS = ("reboot", "unplug", "stall", "pause")

_NOISE = (b"rst:0x1 (POWERON_RESET),boot:0x13\r\n", b"RigLink\r\n", b"\xc0", b"\xdb", b"\0\xff", b"score=12\n")
_MOST_DELAY_READS, _PAUSE_READS = 8, 40


class PlainWire(EmulatedPort):
    """It carries only bytes: a board that has crashed or is stuck is silent, as a real one would be."""

    _is_dead = False

    def open(self) -> None:
        self._is_dead = False
        self.board.reset()

    def read(self, size: int = 1) -> bytes:
        try:
            return b"" if self._is_dead else super().read(size)
        except RigError:
            self._is_dead = True
            return b""

    def write(self, data: Any) -> int:
        return len(data) if self._is_dead else super().write(data)


def plug_in(
    project: Project, bench: Bench | None = None, *, flashed: Path | None = None, wired_as: Config | None = None
) -> tuple[EmulatedBoard, DumpOnlyBoard]:
    """An emulated board, and the target that a real one on a port would have.

    The board holds the bench's firmware and is wired as the project says, unless `flashed` or `wired_as` differ.
    """
    bench, config = bench or Bench(), wired_as or project.config
    board = EmulatedBoard(config, load_program(flashed or bench.firmware_of(project), config.board))
    return board, board_on(PlainWire(board), project, bench)


class Line:
    """One direction. A delayed byte holds up those behind it, as in a real queue."""

    def __init__(self, rng: random.Random, rate: float) -> None:
        self._rng, self._rate = rng, rate
        self._queue: deque[int | None] = deque()  # None is one read's worth of silence
        self.mishaps = 0

    def put(self, data: bytes) -> None:
        rng = self._rng
        for byte in data:
            mishap = rng.choice(MISHAPS) if rng.random() < self._rate else None
            self.mishaps += bool(mishap)
            if mishap == "delay":
                self._queue.extend([None] * rng.randint(1, _MOST_DELAY_READS))
            elif mishap == "noise":
                self._queue.extend(rng.choice(_NOISE))
            elif mishap == "repeat":
                self._queue.append(byte)
            if mishap != "drop":
                self._queue.append(byte ^ 1 << rng.randrange(8) if mishap == "flip" else byte)

    def take(self) -> bytes:
        data = bytearray()
        while self._queue and (byte := self._queue.popleft()) is not None:
            data.append(byte)
        return bytes(data)


class FaultyWire(SerialBase):
    """Spoils each byte with probability `rate`, both ways. A `disaster` strikes at the given read."""

    def __init__(
        self, port: EmulatedPort, rng: random.Random, rate: float, disaster: str = "", at_read: int = 0
    ) -> None:
        super().__init__()
        self._port, self._disaster, self._countdown = port, disaster, at_read
        self._down, self._up = Line(rng, rate), Line(rng, rate)
        self.is_open = True

    @property
    def mishaps(self) -> int:
        return self._down.mishaps + self._up.mishaps

    @property
    def struck(self) -> bool:
        return bool(self._disaster) and self._countdown < 0

    @property
    def in_waiting(self) -> int:
        return 0

    def write(self, data: Any) -> int:
        self._down.put(data)
        return len(data)

    def read(self, size: int = 1) -> bytes:
        self._countdown -= 1
        if self.struck:
            if self._disaster == "unplug":
                raise SerialException("device reports readiness to read but returned no data")
            if self._disaster == "stall" or (self._disaster == "pause" and self._countdown > -_PAUSE_READS):
                return b""
            if self._disaster == "reboot" and self._countdown == -1:
                self._port.board.reset()
        self._port.timeout = self.timeout
        self._port.write(self._down.take())
        self._up.put(self._port.read(1))
        self._up.put(self._port.read(self._port.in_waiting))
        return self._up.take()

    def close(self) -> None:
        self.is_open = False

    def _reconfigure_port(self) -> None:
        pass
