"""A host build's process, and the copies of it that serve as snapshots."""

import mmap
import os
import re
import signal
import struct
import subprocess
import tempfile
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from rig.core.errors import CannotRun, DeviceFault, DeviceLost, RigError
from rig.targets.host.places import backtrace
from rig.targets.host.records import LOG_BYTES, LOG_HEAD, RECORD, Order

_ENVIRONMENT = {
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0"
    ":detect_odr_violation=0:detect_stack_use_after_return=0:quarantine_size_mb=16",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    "TZ": "UTC",
}
_SANITIZER = re.compile(r"(?:^.*runtime error: |\w+Sanitizer: ).*?(?= on (?:unknown )?address| at pc|$)", re.M)
_SIGNALS = {"ABRT": signal.SIGABRT, "SEGV": signal.SIGSEGV, "BUS": signal.SIGBUS, "FPE": signal.SIGFPE}
_PID = struct.Struct("<i")


class SharedMemory:
    def __init__(self, size: int) -> None:
        self.descriptor = os.memfd_create("tickrig")
        weakref.finalize(self, os.close, self.descriptor)
        os.ftruncate(self.descriptor, size)
        self.bytes = mmap.mmap(self.descriptor, 0)


class Process:
    """It ends when it is closed or forgotten, and by itself if the rig dies. Its copies share its log."""

    def __init__(self, pid: int, to: int, back: int, log: SharedMemory, errors: IO[bytes]) -> None:
        self.pid, self.log, self._to, self._back, self._errors = pid, log, to, back, errors
        self._end = weakref.finalize(self, _end, pid, to, back)

    @classmethod
    def start(cls, program: Path, memories: Mapping[str, SharedMemory]) -> "Process":
        """`memories` go by the variable of the environment in which the program looks for each."""
        log, errors = SharedMemory(LOG_HEAD.size + LOG_BYTES), tempfile.TemporaryFile("a+b")  # noqa: SIM115
        weakref.finalize(log, errors.close)
        descriptors = {name: memory.descriptor for name, memory in {"TICKRIG_LOG": log, **memories}.items()}
        (its_input, to), (back, its_output) = os.pipe(), os.pipe()
        child = subprocess.Popen(
            [program],
            stdin=its_input,
            stdout=its_output,
            stderr=errors,
            pass_fds=[*descriptors.values()],
            env=_ENVIRONMENT | {name: str(descriptor) for name, descriptor in descriptors.items()},
            start_new_session=True,  # Ctrl-C is for the rig, which then ends the sketch
        )
        child.returncode = 0  # it is waited for by its number, as its copies are
        os.close(its_input)
        os.close(its_output)
        return cls(child.pid, to, back, log, errors)

    def fork(self) -> "Process":
        """A copy of it as it waits for orders. The copy opens pipes of its own, through /proc."""
        (its_input, to), (back, its_output) = os.pipe(), os.pipe()
        pipes = b"%d" % os.getpid()
        self._write(RECORD.pack(Order.FORK, len(pipes), 0, 0, its_input, its_output) + pipes)
        has_forked = os.read(self._back, 1) == b"\1"
        os.close(its_input)
        os.close(its_output)
        if not has_forked:
            os.close(to)
            os.close(back)
            raise CannotRun("the host build's process could not be copied; the computer may be short of memory")
        return Process(_PID.unpack(os.read(back, _PID.size))[0], to, back, self.log, self._errors)

    def obey(self, orders: bytes) -> bool:
        """Send orders that end with a run, wait until it stops, and say whether it is still alive."""
        self._write(orders)
        return bool(os.read(self._back, 1))

    def read(self, address: int, size: int) -> bytes:
        with Path(f"/proc/{self.pid}/mem").open("rb", buffering=0) as memory:
            return os.pread(memory.fileno(), size, address)

    def close(self) -> None:
        self._end()

    def death(self) -> RigError:
        """Why it has ended."""
        status = self._end() or 0
        self._errors.seek(0)
        printed = self._errors.read(1 << 16).decode(errors="replace")
        self._errors.truncate(0)
        place = backtrace(printed.partition("\n\n")[0])
        if found := _SANITIZER.search(printed):
            if number := _SIGNALS.get(found[0].rpartition(" ")[2]):
                reason = "".join(re.findall(r"Assertion .* failed\.|terminate called .*", printed))
                return DeviceLost(f"the sketch crashed: {signal.strsignal(number)}. {reason}".strip() + place)
            return DeviceFault(f"a sanitizer stopped the sketch: {found[0]}{place}")
        if status >= 0:
            return DeviceLost(f"the sketch exited with status {status}. {printed[-300:]}".strip())
        return DeviceLost(f"the sketch crashed: {signal.strsignal(-status)}. {printed[-300:]}".strip())

    def _write(self, orders: bytes) -> None:
        with suppress(BrokenPipeError):
            while orders:
                orders = orders[os.write(self._to, orders) :]


def _end(pid: int, to: int, back: int) -> int:
    """A process that is already on its way out keeps its own status."""
    os.kill(pid, signal.SIGKILL)
    os.close(to)
    os.close(back)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
