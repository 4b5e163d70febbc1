import os
import shutil
import sys
from importlib.util import find_spec

import click

from rig.core.errors import EXTRAS, CannotRun, RigError
from rig.core.text import printable
from rig.link.ports import FORBIDDEN, NO_PORT, is_board, open_port, usb_ports
from rig.project.config import BOARDS

# What each job needs: any one of the programs, and how to get it.
_TOOLS = [
    (
        "build for an Uno",
        ("arduino-builder", "arduino-cli", "pio"),
        "apt install arduino-builder arduino-core-avr gcc-avr",
    ),
    ("flash an Uno", ("avrdude", "arduino-cli", "pio"), "apt install avrdude"),
    ("run an ESP32 game on the host", ("g++",), "apt install g++"),
    ("build for and flash an ESP32", ("pio",), "pip install platformio"),
    ("run a browser game", ("chromium", "chromium-browser", "google-chrome"), "apt install chromium"),
]


@click.command()
@click.option("--port", "ports", multiple=True, help="Also try to open this port or URL. Opening resets most boards.")
def command(ports: tuple[str, ...]) -> int:
    """List the tools, optional parts and ports that are here. It opens no port unless told to, and writes to none.

    It exits 3 if a port that was named cannot be opened.
    """
    click.echo(f"Tools (Python {sys.version.split()[0]})")
    for job, programs, remedy in _TOOLS:
        found = next(filter(None, map(shutil.which, programs)), None)
        _line(bool(found), job, found or remedy)
    _line(*_emulator())
    for module, extra in EXTRAS.items():
        _line(bool(find_spec(module)), f"import {module}", f"Tickrig's optional part {extra!r}")

    click.echo("Ports")
    for port in (attached := usb_ports()):
        board = next(
            (f"the {board} board" for board in BOARDS if is_board(port, board)), "not recognised: name it to use it"
        )
        allowed = os.name != "posix" or os.access(port.device, os.R_OK | os.W_OK)
        _line(allowed, port.device, f"{port.description}; {board}" + ("" if allowed else f"; {FORBIDDEN}"))
    if not attached:
        _line(False, "no USB serial port", NO_PORT)
    status = 0
    for url in ports:
        try:
            open_port(url, "uno").close()
            _line(True, url, "opens")
        except RigError as error:
            _line(False, url, str(error))
            status = CannotRun.status
    return status


def _emulator() -> tuple[bool, str, str]:
    try:
        from rig.targets.avr.chip import simavr_version

        return True, "emulate an Uno", f"simavr {simavr_version()}"
    except RigError as error:
        return False, "emulate an Uno", str(error)


def _line(good: bool, what: str, detail: str) -> None:
    mark = click.style("yes", fg="green") if good else click.style("no ", fg="yellow")
    click.echo(f"  {mark} {printable(what):32} {printable(detail)}")
