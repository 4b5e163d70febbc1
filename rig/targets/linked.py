"""Firmware with RigLink in it, at the far end of a serial port, real or emulated."""

import struct
import zlib
from contextlib import suppress

from serial import SerialBase

from rig.core.errors import CannotRun, DeviceFault, RigError
from rig.core.screen import Screen
from rig.core.target import Origin, Sight, Target
from rig.core.trace import Held, Settings, Span
from rig.link.channel import Channel, Silent
from rig.link.messages import Description, Status, unpack_dump
from rig.link.pattern import Pattern
from rig.project.games import Project

REPLY_SECONDS = 5.0  # also the longest that one tick may compute for
WAITING_SECONDS = 20.0  # for setup(), and for a tick whose waits are kept
FAREWELL_SECONDS = 0.5
MAX_RUN = 0xFFFF

_INT32 = range(-(1 << 31), 1 << 31)


class LinkedBoard(Target):
    def __init__(self, port: SerialBase, project: Project, origin: Origin, dumps: bool = False) -> None:
        self.origin, self.channel = origin, Channel(port)
        self._project, self._dumps = project, dumps
        self._board: Description | None = None
        self._status = Status(0, 0, None, 0, ())
        self._views: dict[str, Screen] = {}
        self._viewed: int | None = None  # the checksum of what is in `_views`

    @property
    def board(self) -> Description:
        assert self._board, "reset comes first"
        return self._board

    def reset(self, seed: int, settings: Settings) -> None:
        try:
            self._board = Description.parse(self.channel.ask(b"H", seconds=REPLY_SECONDS))
        except Silent as error:
            if self._board:
                raise
            raise CannotRun(f"{error}. Is firmware with RigLink on it? `make hil` builds and flashes it") from None
        self._check_board()
        self._apply(settings)
        self._views, self._viewed = {}, None
        self._status = Status.parse(
            self.channel.ask(b"S", struct.pack("<I", seed), seconds=WAITING_SECONDS), self.board
        )

    def advance(self, held: Held, ticks: int) -> int:
        mask = sum(1 << bit for bit, button in enumerate(self.board.pins) if button in held) if held else 0
        return self._run(min(ticks, MAX_RUN), mask, live=False)

    def follow(self) -> Span | None:
        ticks = self._run(MAX_RUN, 0, live=True)
        return frozenset(button for bit, button in enumerate(self.board.pins) if self._status.held >> bit & 1), ticks

    def look(self, expected: Screen | None) -> Sight:
        checksum = self._status.checksum
        if checksum != self._viewed:
            if expected is None or self._dumps or self.board.checksum(expected) != checksum:
                expected = self._dump()
            self._views, self._viewed = {"dump": expected}, checksum
        return Sight(self._views, self._status.events, self.channel.take_log(), clock_ms=self._status.clock_ms)

    def show(self, pattern: Pattern) -> bool:
        """Have the panel show a test pattern, if the sketch can. That spoils the run, so reset afterwards."""
        for ink, colour in enumerate(pattern.colours):
            request = struct.pack(
                "4B2s", pattern.seed, pattern.grain, len(pattern.colours), ink, self.board.pixel(colour)
            )
            if self.channel.ask(b"P", request, seconds=REPLY_SECONDS) != b"\1":
                return False
        self._run(0, 0, live=False)
        if self._status.checksum != self.board.checksum(pattern.screen(self.board.width, self.board.height)):
            raise CannotRun("the fifth argument of RIGLINK_SCREEN changed the framebuffer; it must only send it")
        return True

    def notes(self) -> list[str]:
        with suppress(RigError):
            free = int.from_bytes(self.channel.ask(b"M", seconds=FAREWELL_SECONDS), "little", signed=True)
            if free >= 0:
                return [f"least free RAM between heap and stack: {free} bytes"]
        return []

    def close(self) -> None:
        """Send the board back to playing by itself."""
        try:
            if self.origin.kind == "serial port" and self._board:
                with suppress(RigError):
                    self.channel.ask(b"B", seconds=4 * FAREWELL_SECONDS)
        finally:
            self.channel.close()

    def _run(self, ticks: int, held: int, *, live: bool) -> int:
        request = struct.pack("<HH?", ticks, held, live)
        reply = self.channel.ask(b"R", request, seconds=WAITING_SECONDS if live else REPLY_SECONDS)
        self._status = Status.parse(reply, self.board)
        if not 1 <= self._status.ticks <= max(ticks, 1):
            raise CannotRun(f"the board ran {self._status.ticks} ticks when asked for at most {ticks}")
        return self._status.ticks

    def _dump(self) -> Screen:
        board, framebuffer = self.board, bytearray()
        while len(framebuffer) < board.format.size(board.width, board.height):
            reply = self.channel.ask(b"D", struct.pack("<I", len(framebuffer)), seconds=REPLY_SECONDS)
            unpack_dump(reply, framebuffer, board)
        if zlib.crc32(framebuffer) != self._status.checksum:
            raise DeviceFault("the framebuffer changed between ticks, or on a tick when RIGLINK_CHANGED was false")
        return board.screen(bytes(framebuffer))

    def _check_board(self) -> None:
        board, game = self.board, self._project.game
        if (board.width, board.height) != game.size or set(board.pins) != set(game.buttons):
            raise CannotRun(
                f"the board's firmware is not {game.name!r}: it has a {board.width}x{board.height} screen and the "
                f"buttons {', '.join(board.pins)}, not {game.size[0]}x{game.size[1]} and {', '.join(game.buttons)}"
            )
        if analog := self._project.config.readings:
            raise CannotRun(
                f"RigLink cannot press {next(iter(analog))!r}, which rig.toml puts on an analog input; "
                "test the sketch without RigLink"
            )
        # The link presses a button at whichever pin the sketch names, so it would never notice a wrong one.
        for button, pin in self._project.config.buttons.items():
            if board.pins[button] != pin:
                raise CannotRun(f"the firmware reads {button!r} on pin {board.pins[button]}, and rig.toml says {pin}")

    def _apply(self, settings: Settings) -> None:
        """Only settings that the trace names are sent, so that a wrong default in the firmware cannot hide."""
        built = self.board.settings
        for name, default in self._project.game.defaults.items():
            wanted, has = settings.get(name, default), built.get(name, default)
            if has != wanted and name in settings and name in built and isinstance(wanted, int) and wanted in _INT32:
                request = struct.pack("<Bi", list(built).index(name), wanted)
                has = int.from_bytes(self.channel.ask(b"V", request, seconds=REPLY_SECONDS), "little", signed=True)
            if has != wanted and name in built:
                raise CannotRun(
                    f"the board was built with other settings: its {name} is {has}, and the trace needs {wanted}"
                )
            if has != wanted:
                raise CannotRun(f"the trace sets {name} to {wanted}, and the firmware's RIGLINK_SETTINGS has no {name}")
