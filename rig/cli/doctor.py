import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import version

import click

from rig.boards import BOARDS
from rig.build.cache import find_tool
from rig.build.cores import find_avr_tool, find_core
from rig.build.platformio import find_pio
from rig.core.errors import CannotRun, RigError, missing_extra
from rig.core.text import printable
from rig.link.ports import FORBIDDEN, NO_PORT, is_board, open_port, usb_ports

# Each job, how to find what it needs, and what to say if that finds nothing and raises no error of its own.
_JOBS: list[tuple[str, Callable[[], object], str]] = [
    ("build for an AVR board", lambda: find_core(BOARDS["uno"]).compiler, ""),
    ("flash an AVR board", lambda: find_avr_tool("avrdude") or find_pio(), "install avrdude"),
    ("emulate an AVR board", lambda: f"simavr {import_module('rig.targets.avr.library').simavr_version()}", ""),
    ("build for an ESP32, and flash it", find_pio, "pipx install platformio"),
    ("run an ESP32 game on the host", lambda: find_tool("g++", "g++"), ""),
    (
        "run a browser game",
        lambda: import_module("rig.targets.browser.chromium").find_chromium(),
        "no Chromium is on the path; Playwright's own serves, if `playwright install chromium` has been run",
    ),
    ("use a camera", lambda: f"OpenCV {import_module('cv2').__version__}", ""),
    ("use several boards at once", lambda: f"pytest-xdist {import_module('xdist').__version__}", ""),
]


@click.command()
@click.option("--port", "ports", multiple=True, help="Also try to open this port or URL. Opening resets most boards.")
def command(ports: tuple[str, ...]) -> int:
    """List the tools, extras and ports that are here. It opens no port unless told to, and writes to none.

    It exits 3 if a port that was named cannot be opened.
    """
    click.echo(f"Tickrig {version('tickrig')} on Python {sys.version.split()[0]} can")
    for job in _JOBS:
        _try(*job)

    click.echo("Ports")
    for port in (attached := usb_ports()):
        board = next((f"the {name} board" for name in BOARDS if is_board(port, name)), "not recognised: name it")
        allowed = os.name != "posix" or os.access(port.device, os.R_OK | os.W_OK)
        _line(allowed, port.device, f"{port.description}; {board}" + ("" if allowed else f"; {FORBIDDEN}"))
    if not attached:
        _line(False, "USB serial port", NO_PORT)
    opened = [_try(url, partial(_opens, url), "") for url in ports]
    return 0 if all(opened) else CannotRun.status


def _opens(url: str) -> str:
    open_port(url, "uno").close()
    return "opens"


def _try(what: str, find: Callable[[], object], remedy: str) -> bool:
    try:
        with missing_extra():
            found = find()
    except RigError as error:
        found, remedy = None, str(error)
    _line(bool(found), what, str(found or remedy))
    return bool(found)


def _line(good: bool, what: str, detail: str) -> None:
    mark = click.style("yes", fg="green") if good else click.style("no ", fg="yellow")
    click.echo(f"  {mark} {printable(what):34} {printable(detail)}")
