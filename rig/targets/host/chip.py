"""The process that stands for the ESP32, and its wires. firmware/host/host.h is the other end."""

import fcntl
import os
import re
import signal
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from rig.core.errors import BadInput, DeviceFault, DeviceLost, RigError
from rig.core.trace import NONE, Held
from rig.project.config import Config

_PINS = range(40)
_HEAD = struct.Struct("<cI")
_REPORT = re.compile(r"^.*(?:runtime error: |ERROR: \w+Sanitizer: ).*", re.M)
_FRAMES_QUOTED = 6


class Chip:
    """Its serial port is the terminal `device`. Its buses come out of the pipe `tap`, as `records`."""

    def __init__(self, program: Path, config: Config, *, sound: bool) -> None:
        panel = config.panel
        wired = {**config.buttons, "the panel's dc": panel.dc, "its cs": panel.cs, "its reset": panel.reset}
        for what, pin in wired.items():
            if pin is not None and pin not in _PINS:
                raise BadInput(f"{what} is on pin {pin}, and the ESP32 has GPIO0 to GPIO39")
        self._program, self._config = program, config
        pins = (-1 if pin is None else pin for pin in (panel.dc, panel.cs, panel.reset))
        self._wiring = [*pins, panel.address if panel.bus == "i2c" else -1, int(sound)]
        self._process: subprocess.Popen[bytes] | None = None
        self._held = ExitStack()
        self._levels = self._held.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._errors = self._held.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        self._uart, far_end = os.openpty()
        for end in (self._uart, far_end):
            self._held.callback(os.close, end)
        self.device = os.ttyname(far_end)
        self.press(NONE)

    @property
    def pid(self) -> int | None:
        """None while the power is off."""
        return self._process.pid if self._process else None

    def power_on(self) -> None:
        self._errors.seek(0)
        self._errors.truncate()
        self._unread = b""
        self.tap, far_end = os.pipe()
        os.set_blocking(self.tap, False)
        self._tap_size = fcntl.fcntl(self.tap, fcntl.F_GETPIPE_SZ)  # so that one read empties it
        shared = (far_end, self._levels.fileno())
        try:
            self._process = subprocess.Popen(
                [self._program, *map(str, (*shared, *self._wiring))],
                stdin=self._uart,
                stdout=self._uart,
                stderr=self._errors,
                pass_fds=shared,
                env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0", "UBSAN_OPTIONS": "print_stacktrace=1"},
                start_new_session=True,  # Ctrl-C is for the rig, which then ends the sketch
            )
        finally:
            os.close(far_end)

    def power_off(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None
            os.close(self.tap)

    def close(self) -> None:
        self.power_off()
        self._held.close()

    def press(self, held: Held) -> None:
        """Hold these buttons at their pins, as a person would."""
        levels = bytearray(len(_PINS))
        for button, pin in self._config.buttons.items():
            levels[int(pin)] = ord("H" if (button in held) == self._config.pressed_high else "L")
        os.pwrite(self._levels.fileno(), levels, 0)

    def records(self) -> Iterator[tuple[bytes, bytes]]:
        """The kind and content of each record that has come. Raises if the sketch has died."""
        try:
            more = os.read(self.tap, self._tap_size)
        except BlockingIOError:
            return
        if not more:
            raise self._death()
        data, at = self._unread + more, 0
        while at + _HEAD.size <= len(data):
            kind, size = _HEAD.unpack_from(data, at)
            if (end := at + _HEAD.size + size) > len(data):
                break
            yield kind, data[end - size : end]
            at = end
        self._unread = data[at:]

    def _death(self) -> RigError:
        assert self._process
        status = self._process.wait()
        self.power_off()
        self._errors.seek(0)
        printed = self._errors.read(1 << 16).decode(errors="replace")
        if report := _REPORT.search(printed):
            frames = re.findall(r"^ *#\d+ \w+ (in .*)", printed, re.M)[:_FRAMES_QUOTED]
            return DeviceFault("\n  ".join([f"a sanitizer stopped the sketch: {report[0]}", *frames]))
        if status >= 0:
            return DeviceLost(f"the sketch exited with status {status}. {printed[-300:]}".strip())
        cause = f"{signal.strsignal(-status)}. {printed[-300:]}".strip()
        return DeviceLost(f"the sketch crashed: {cause} Running it with --sanitize may say where")
