"""A board on a serial port or at a pyserial URL."""

import re
from pathlib import Path

from rig.core.errors import BadInput, unknown
from rig.core.target import Origin, Target
from rig.link.ports import open_port
from rig.project.games import Project
from rig.targets.bench import Bench
from rig.targets.linked import LinkedBoard

# Opening the port resets an Uno, whose bootloader then listens for a second or so.
_BOOTLOADER_SECONDS = {"uno": 2.0, "esp32": 0.0}
_PORT = re.compile(r"/dev/.+|.*COM\d+|\w+://.*|.*/[^./]+", re.IGNORECASE)


def open_board(project: Project, bench: Bench) -> Target:
    board = project.config.board.name
    if not _PORT.fullmatch(bench.on):
        if Path(bench.on).suffix:
            raise BadInput(f"{bench.on}: there is no such file")
        raise BadInput(f"{unknown('target', bench.on, ['model', 'emulator'])}, a serial port or a pyserial URL")
    if board not in _BOOTLOADER_SECONDS:
        raise BadInput(f"{project.game.name!r} runs in a {board}, which has no serial port; use --on emulator")
    target = LinkedBoard(open_port(bench.on, board), project, Origin("serial port", bench.on), bench.dumps)
    try:
        target.channel.await_boot(_BOOTLOADER_SECONDS[board])
    except BaseException:
        target.close()
        raise
    return target
