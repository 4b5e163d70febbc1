"""Finds and opens serial ports, and explains why one cannot be opened."""

import errno
import os
from contextlib import suppress
from pathlib import Path

import serial
from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from rig.boards import BOARDS
from rig.core.errors import BadInput, CannotRun
from rig.link.channel import BAUD, READ_SECONDS

NO_PORT = (
    "Plug the board in with a data cable. On Linux, if its port appears and then vanishes, BRLTTY has claimed it: "
    "remove the brltty package."
)
FORBIDDEN = "you may not use it. On Linux, run `sudo usermod -aG dialout $USER` and log in again"
_BUSY = "it is busy. Close any serial monitor; on Linux, ModemManager also holds a new port for some seconds"
_REASONS = {
    errno.ENOENT: f"there is no such port. {NO_PORT} `rig doctor` lists ports",
    errno.EACCES: FORBIDDEN,
    errno.EPERM: FORBIDDEN,
    errno.EBUSY: _BUSY,
    errno.EAGAIN: "another rig, or another program, is using it",
}
# On Windows, pyserial gives no errno, and only quotes the system's error. There, a port in use is "access denied".
_WINDOWS_REASONS = {"FileNotFoundError(": _REASONS[errno.ENOENT], "PermissionError(": _BUSY}
_NATIVE_USB_VENDORS = (
    0x303A,
    0x239A,
    0x2341,
    0x2886,
)  # Espressif, Adafruit, Arduino, Seeed; none is a serial adapter's


def usb_ports() -> list[ListPortInfo]:
    return sorted(port for port in comports() if port.vid is not None)


def is_board(port: ListPortInfo, board: str) -> bool:
    """A plain adapter, such as a CH340 or CP2102, is never taken for one: it might be a 3D printer."""
    return (port.vid, port.pid) in BOARDS[board].usb_ids


def find_board(board: str) -> str:
    """The port of the one attached device that is certainly this board."""
    ports = usb_ports()
    certain = [port for port in ports if is_board(port, board)]
    if len(certain) == 1:
        return str(certain[0].device)
    if not ports:
        raise CannotRun(f"no board is attached. {NO_PORT} To run with no hardware, use `make demo` or `rig demo`")
    problem = f"several {board} boards are attached" if certain else f"no device can be recognised as the {board} board"
    listed = "".join(f"\n  {port.device}: {port.description} ({port.vid:04x}:{port.pid:04x})" for port in ports)
    raise CannotRun(
        f"{problem}, so nothing was written. Name one with `make hil PORT=…` or `rig hil --port …`:{listed}"
    )


def _is_native_usb(url: str) -> bool:
    """An S2, S3 or C3 on its own USB. With TinyUSB it sends nothing unless DTR is set, as pyserial leaves it."""
    device = os.path.realpath(url)
    return any(os.path.realpath(port.device) == device and port.vid in _NATIVE_USB_VENDORS for port in usb_ports())


def open_port(url: str, board: str) -> serial.SerialBase:
    """Open a port or pyserial URL for this rig alone."""
    if Path(url).is_file() or Path(url).is_dir():
        raise BadInput(f"{url} is not a serial port")
    try:
        port = serial.serial_for_url(url, BAUD, timeout=READ_SECONDS, exclusive=True, do_not_open=True)
    except ValueError as error:
        raise BadInput(f"{url} is not a port that pyserial knows: {error}") from None
    if BOARDS[board].family.held_in_reset_by_dtr and not _is_native_usb(url):
        port.dtr = port.rts = False  # either one alone holds the chip in reset or in its bootloader
    try:
        port.open()
    except (OSError, ValueError) as error:
        raise CannotRun(f"cannot open {url}: {_reason(error)}") from None
    with suppress(AttributeError, ValueError, NotImplementedError):
        port.set_low_latency_mode(True)  # where the driver has it, this lifts FTDI's 16 ms wait
    return port


def _reason(error: Exception) -> str:
    quoted = (reason for name, reason in _WINDOWS_REASONS.items() if name in str(error))
    return _REASONS.get(getattr(error, "errno", 0)) or next(quoted, str(error))
