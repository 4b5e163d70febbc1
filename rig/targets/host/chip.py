"""The process that stands for the ESP32. It runs only inside `run`, on a clock of its own."""

import mmap
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rig.core.errors import DeviceFault, DeviceLost, RigError
from rig.targets.host.records import LOG_BYTES, LOG_HEAD, RECORD, Order

Record = tuple[int, int, int, int, int, bytes]  # kind, time, until, a, b, data

_ENVIRONMENT = {
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0"
    ":detect_odr_violation=0:detect_stack_use_after_return=0:quarantine_size_mb=16",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    "TZ": "UTC",
}
_SANITIZER = re.compile(r"(?:^.*runtime error: |\w+Sanitizer: ).*?(?= on (?:unknown )?address| at pc|$)", re.M)
_FRAME = re.compile(r"^ *#\d+ \w+ (in .*)", re.M)
_SIGNALS = {"ABRT": signal.SIGABRT, "SEGV": signal.SIGSEGV, "BUS": signal.SIGBUS, "FPE": signal.SIGFPE}
_FRAMES_QUOTED = 6


class Chip:
    """One boot. It ends by itself if the rig dies."""

    def __init__(self, program: Path) -> None:
        self._orders = bytearray()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self.now = 0
        self.is_drained = False  # whether the last record of `run` has been given
        with open(os.memfd_create("log"), "r+b") as log:  # noqa: PTH123 (a descriptor)
            log.truncate(LOG_HEAD.size + LOG_BYTES)
            self._log = mmap.mmap(log.fileno(), 0)
            self._process = subprocess.Popen(
                [program],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                pass_fds=[log.fileno()],
                env={**_ENVIRONMENT, "TICKRIG_LOG": str(log.fileno())},
                start_new_session=True,  # Ctrl-C is for the rig, which then ends the sketch
            )
        assert self._process.stdin and self._process.stdout
        self._to, self._from, self.pid = self._process.stdin, self._process.stdout, self._process.pid

    def order(self, kind: Order, a: int = 0, b: int = 0, data: bytes = b"", time: int = 0) -> None:
        """It is carried out when the chip next runs."""
        self._orders += RECORD.pack(kind, len(data), time, time, a, b) + data

    def run(self, ticks: int, until: int) -> Iterator[Record]:
        """What happens until the chip next stops, which is no later than asked. If it dies, that is raised last."""
        self.order(Order.RUN, ticks, time=until)
        with suppress(BrokenPipeError):
            while self._orders:
                del self._orders[: self._to.write(self._orders)]
        is_alive, log = self._from.read(1), self._log
        used, self.now = LOG_HEAD.unpack_from(log)
        at = LOG_HEAD.size
        while at < LOG_HEAD.size + used:
            kind, size, time, end, a, b = RECORD.unpack_from(log, at)
            at += RECORD.size + size
            self.is_drained = bool(is_alive) and at == LOG_HEAD.size + used
            yield kind, time, end, a, b, log[at - size : at]
        if not is_alive:
            raise self._death()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for file in self._to, self._from, self._errors, self._log:
            file.close()

    def _death(self) -> RigError:
        status = self._process.wait()
        self._errors.seek(0)
        printed = self._errors.read(1 << 16).decode(errors="replace")
        frames = [frame for frame in _FRAME.findall(printed.partition("\n\n")[0]) if " ../" not in frame]
        place = "".join(f"\n  {frame}" for frame in frames[:_FRAMES_QUOTED])
        if found := _SANITIZER.search(printed):
            if number := _SIGNALS.get(found[0].rpartition(" ")[2]):
                reason = "".join(re.findall(r"Assertion .* failed\.|terminate called .*", printed))
                return DeviceLost(f"the sketch crashed: {signal.strsignal(number)}. {reason}".strip() + place)
            return DeviceFault(f"a sanitizer stopped the sketch: {found[0]}{place}")
        if status >= 0:
            return DeviceLost(f"the sketch exited with status {status}. {printed[-300:]}".strip())
        return DeviceLost(f"the sketch crashed: {signal.strsignal(-status)}. {printed[-300:]}".strip())
