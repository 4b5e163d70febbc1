"""Tells whether a board runs the firmware that is under test, and not an older one."""

import hashlib
import zlib
from pathlib import Path

from rig.core.errors import CannotRun
from rig.link.messages import Build
from rig.project.config import Config

_REMEDIES = (
    "`rig hil` flashes it. If you flash it yourself, name the very binary with --firmware (in the Arduino IDE: Sketch, "
    'Export Compiled Binary). To test whatever is on the board, say allow = ["any-build"] in rig.toml'
)


def check_build(build: Build, firmware: Path, config: Config) -> None:
    """Raise CannotRun unless the board's flash holds this sketch, as the rig builds it, or this binary."""
    if config.board.family.emulates_chip:
        from rig.targets.avr.program import load_program

        image = load_program(firmware, config.board, config.environment).flash
        digest = zlib.crc32(image[: build.size]).to_bytes(4, "little")
    else:
        from rig.build import platformio

        is_built = firmware.suffix.lower() == ".bin"
        image = (firmware if is_built else platformio.build(firmware, config.board, config.environment)).read_bytes()
        digest = hashlib.md5(image[: build.size], usedforsecurity=False).hexdigest().encode()
    if digest == build.digest:
        return
    if build.compiler.encode() in image:
        raise CannotRun(f"the board runs another build than that of {firmware}, perhaps an older one. {_REMEDIES}")
    raise CannotRun(
        f"the board's firmware was built by another compiler (gcc {build.compiler}), so the rig cannot tell whether "
        f"it was made from {firmware} as that is now. {_REMEDIES}"
    )
