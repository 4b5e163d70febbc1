"""Flashes AVR boards through their bootloaders."""

import time
from contextlib import suppress
from pathlib import Path

import serial
from serial.tools.list_ports import comports

from rig.boards import BOARDS, Board, Bootloader
from rig.build.avr import binary_of
from rig.build.cache import run_tool
from rig.build.cores import fetch_with_platformio, find_avr_tool
from rig.core.errors import BadInput, CannotRun

_USB_PROTOCOL = "avr109"  # of a chip that is its own USB port, and starts its bootloader when that is opened at:
_TOUCH_BAUD = 1200
_USB_SECONDS = 8.0  # for a port to come back
_POLL_SECONDS = 0.05

_GET_SYNC, _IN_SYNC = b"0 ", b"\x14\x10"  # Atmel's AVR061, "STK500 Communication Protocol"
_RESET_SECONDS = 0.05
_START_SECONDS = 0.4  # for which a bootloader blinks before it listens


def flash(firmware: Path, port: str, board: Board = BOARDS["uno"], environment: str | None = None) -> None:
    """Write a project, an ELF or a HEX to a board."""
    if not board.bootloaders:
        raise BadInput(f"the {board.title} has no bootloader, so it cannot be flashed through a serial port")
    binary = binary_of(firmware, board, environment)
    if binary != firmware:
        binary = binary.with_suffix(".hex")
    avrdude = _avrdude()
    bootloader = _bootloader_on(port, board)
    is_usb = bootloader.protocol == _USB_PROTOCOL
    address = _usb_bootloaders_port(port) if is_usb else port.replace("socket://", "net:")
    programmer = ("-q", "-p", board.chip, "-c", bootloader.protocol, "-b", bootloader.baud, "-D")
    run_tool(*avrdude, *programmer, "-P", address, "-U", f"flash:w:{binary}:a", failure=f"{port} could not be flashed")


def _avrdude() -> list[object]:
    """The IDE's and PlatformIO's must be told where their own settings are."""
    program = find_avr_tool("avrdude") or (fetch_with_platformio("tool-avrdude") and find_avr_tool("avrdude"))
    if not program:
        raise CannotRun("flashing needs the Arduino IDE, PlatformIO or, on Debian and Ubuntu: sudo apt install avrdude")
    places = (program.with_name("avrdude.conf"), program.parent.parent / "etc/avrdude.conf")
    return next(([program, "-C", settings] for settings in places if settings.is_file()), [program])


def _bootloader_on(port: str, board: Board) -> Bootloader:
    """Where a board is sold with several, the one that answers. At a wrong rate, avrdude would try for a minute."""
    if len(board.bootloaders) == 1:
        return board.bootloaders[0]
    answering = (bootloader for bootloader in board.bootloaders * 2 if _answers(port, bootloader))
    if found := next(answering, None):
        return found
    rates = " or ".join(str(bootloader.baud) for bootloader in board.bootloaders)
    raise CannotRun(f"{port} could not be flashed: no {board.title}'s bootloader answers there, at {rates} baud")


def _answers(port: str, bootloader: Bootloader) -> bool:
    with suppress(OSError), serial.serial_for_url(port, bootloader.baud, timeout=bootloader.seconds / 2) as line:
        with suppress(OSError):  # a pseudo-terminal has no such lines
            line.dtr = line.rts = False
            time.sleep(_RESET_SECONDS)
            line.dtr = line.rts = True
        time.sleep(_START_SECONDS)
        line.reset_input_buffer()
        line.write(_GET_SYNC)
        answered = line.read_until(_IN_SYNC).endswith(_IN_SYNC)
        line.close()
        time.sleep(_RESET_SECONDS)
        return bool(answered)
    return False


def _usb_bootloaders_port(port: str) -> str:
    """Start the bootloader, which comes back as a new port, or under the old name."""
    before = _port_names()
    with suppress(OSError):  # it may vanish before it is closed
        serial.serial_for_url(port, _TOUCH_BAUD).close()
    deadline = time.monotonic() + _USB_SECONDS
    while time.monotonic() < deadline:
        now = _port_names()
        if new := now - before:
            return min(new)
        before = now
        time.sleep(_POLL_SECONDS)
    return port


def _port_names() -> set[str]:
    return {port.device for port in comports()}
