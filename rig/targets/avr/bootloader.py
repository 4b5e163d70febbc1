"""The Uno's bootloader, Optiboot, built from the source in the Arduino core."""

from dataclasses import replace
from pathlib import Path

from rig.build.cache import cached, digest, find_tool, run_tool, stamp
from rig.build.cores import DEBIAN_HARDWARE, PACKAGES
from rig.core.errors import BadInput, CannotRun
from rig.targets.avr.program import BLANK, Program

# An Uno gives it the last 512 bytes. Debian's compiler makes it 532, so here it has the chip's next size: 1 KB.
BOOT = 0x7C00

_SOURCE = DEBIAN_HARDWARE / "arduino/avr/bootloaders/optiboot/optiboot.c"
_OPTIONS = (
    *("-Os", "-fno-inline-small-functions", "-fno-split-wide-types", "-mmcu=atmega328p", "-nostartfiles", "-nostdlib"),
    *("-DF_CPU=16000000L", "-DLED_START_FLASHES=3", "-DBAUD_RATE=115200"),
    f"-Wl,--section-start=.text={BOOT:#x},--section-start=.version=0x7ffe,--relax,--gc-sections",
)


def with_bootloader(program: Program) -> Program:
    if program.flash[BOOT : BOOT + 2] != BLANK * 2:
        raise BadInput(f"the firmware is larger than the {BOOT} bytes that the emulated bootloader leaves")
    if not _SOURCE.is_file():
        raise CannotRun(f"the bootloader's source is not installed; on Debian or Ubuntu: sudo apt install {PACKAGES}")
    compiler = find_tool("avr-gcc", "gcc-avr")

    def make(out: Path) -> None:
        run_tool(compiler, *_OPTIONS, _SOURCE, "-o", out / "elf", failure="Optiboot does not build")
        run_tool("avr-objcopy", "-Obinary", "-j.text", out / "elf", out / "code", failure="avr-objcopy failed")

    folder = cached("optiboot", digest(*map(stamp, (Path(__file__), _SOURCE, compiler))), make)
    return replace(
        program, flash=(program.flash[:BOOT] + (folder / "code").read_bytes()).ljust(program.chip.flash_bytes, BLANK)
    )
