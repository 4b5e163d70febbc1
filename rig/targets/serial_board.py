"""A board on a serial port or at a pyserial URL."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from serial import SerialBase

from rig.core.errors import BadInput, RigError, unknown
from rig.core.measurements import Allowance, Measurements
from rig.core.target import Origin, Target
from rig.link.channel import Silent
from rig.link.messages import Build
from rig.link.ports import open_port
from rig.project.games import Project
from rig.targets.bench import Bench
from rig.targets.build_check import check_build
from rig.targets.linked import LinkedBoard
from rig.targets.self_tapped import SelfTappedBoard

_PORT = re.compile(r"/dev/.+|.*COM\d+|\w+://.*|.*/[^./]+", re.IGNORECASE)


class DumpOnlyBoard(LinkedBoard):
    """What a board on a port does besides running ticks: it is asked for its build, and let go at the end."""

    firmware: Path  # that it should be running
    _build: Build | None = None

    def measurements(self) -> Measurements:
        return replace(super().measurements(), flash_bytes=self._build and self._build.size)

    def notes(self) -> list[str]:
        unchecked = Allowance.ANY_BUILD in self._project.config.limits.allow
        return super().notes() + ["the board's build was not compared with the source"] * unchecked

    def close(self) -> None:
        try:
            if self.remote.description:
                with suppress(RigError):
                    self.remote.bye()
        finally:
            super().close()

    def await_boot(self) -> None:
        """Opening the port resets an AVR, whose bootloader then listens for a while."""
        bootloaders = self._project.config.board.bootloaders
        self.channel.await_boot(max((bootloader.seconds for bootloader in bootloaders), default=0))

    def _greet(self) -> None:
        try:
            super()._greet()
        except Silent:  # still stuck in an earlier run
            self.channel.reopen()
            self.await_boot()
            super()._greet()
        if self._build is None:
            build, config = self.remote.identify(), self._project.config
            if Allowance.ANY_BUILD not in config.limits.allow:
                check_build(build, self.firmware, config)
            self._build = build


class SerialBoard(DumpOnlyBoard, SelfTappedBoard):
    """The same, seen on its bus too."""


def board_on(port: SerialBase, project: Project, bench: Bench) -> DumpOnlyBoard:
    """The target for whatever is at the far end of an open port."""
    origin = Origin("serial port", bench.on)
    if Allowance.DUMP_ONLY in project.config.limits.allow:
        target = DumpOnlyBoard(port, project, origin, bench.dumps)
    else:
        target = SerialBoard(port, project, origin, bench.dumps, filmed=bench.camera is not None)
    target.firmware = bench.firmware_of(project)
    return target


def open_board(project: Project, bench: Bench) -> Target:
    board = project.config.board
    if not _PORT.fullmatch(bench.on):
        if Path(bench.on).suffix:
            raise BadInput(f"{bench.on}: there is no such file")
        raise BadInput(f"{unknown('target', bench.on, ['model', 'emulator'])}, a serial port or a pyserial URL")
    if board.family.is_page:
        raise BadInput(f"{project.game.name!r} runs in a browser, which has no serial port; use --on emulator")
    target = board_on(open_port(bench.on, board.name), project, bench)
    try:
        target.await_boot()
    except BaseException:
        target.close()
        raise
    return target
