"""Puts a board's real bootloader in flash, from the Arduino core."""

from dataclasses import replace
from pathlib import Path

from rig.boards import Board, Bootloader
from rig.build.cache import cached, digest, run_tool, stamp
from rig.build.cores import PACKAGES, Core, find_core
from rig.core.errors import BadInput, CannotRun
from rig.targets.avr.program import BLANK, Program

# Optiboot has the last 512 bytes of flash. Debian's compiler makes it 532, so here it has the next size up.
_SECTION_BYTES = 1024
_OPTIONS = ("-Os", "-fno-inline-small-functions", "-fno-split-wide-types", "-nostartfiles", "-nostdlib")


def with_bootloader(program: Program, board: Board, bootloader: Bootloader) -> tuple[Program, int]:
    """The whole of flash, and the address at which the chip starts."""
    import bincopy  # slow to import

    core, size = find_core(board), program.chip.flash_bytes
    path = core.folder / "bootloaders" / bootloader.file
    if not path.is_file():
        raise CannotRun(f"the bootloader {path} is not installed; on Debian or Ubuntu: sudo apt install {PACKAGES}")
    image = bincopy.BinFile(str(_compiled(path, core, board, bootloader, size) if path.suffix == ".c" else path))
    start = image.minimum_address
    if program.size > start:
        raise BadInput(f"the firmware is larger than the {start} bytes that the emulated bootloader leaves")
    return replace(program, flash=(program.flash[:start] + image.as_binary()).ljust(size, BLANK)), start


def _compiled(source: Path, core: Core, board: Board, bootloader: Bootloader, size: int) -> Path:
    """The HEX of Optiboot. The one that Debian ships does not fit the chip."""
    options = [*_OPTIONS, f"-mmcu={board.chip}", f"-DF_CPU={board.hz}L", f"-DBAUD_RATE={bootloader.baud}"]
    options += ["-DLED_START_FLASHES=3", f"-Wl,--section-start=.text={size - _SECTION_BYTES:#x}"]
    options += [f"-Wl,--section-start=.version={size - 2:#x},--relax,--gc-sections"]

    def make(out: Path) -> None:
        run_tool(core.compiler, *options, source, "-o", out / "elf", failure="Optiboot does not build")
        run_tool(core.tool("objcopy"), "-Oihex", "-j.text", out / "elf", out / "hex", failure="avr-objcopy failed")

    return cached("optiboot", digest(options, stamp(source), stamp(core.compiler)), make) / "hex"
