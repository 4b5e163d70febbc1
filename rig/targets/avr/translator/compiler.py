"""Compiles in the background, for only as long as the process that asked lives."""

import fcntl
import os
import subprocess
import weakref
from collections.abc import Callable
from pathlib import Path

from rig.build.cache import find_tool
from rig.build.expiry import sweep

HEADERS = Path(__file__).parents[1] / "bridge"
OPTIONS = ("-shared", "-fPIC", "-pipe", "-O1", "-foptimize-sibling-calls", "-fno-strict-aliasing", "-fwrapv")

# Its input closes when the process that started it ends, however that ends. It then stops its own process group, which
# holds nothing else, and clears up. The library appears whole or not at all.
_SCRIPT = """
library=$1; shift
trap : TERM
exec 3<&0
{ read -r _ <&3; kill 0; } &
"$@" -o "$library.partial" "$library.c" && mv "$library.partial" "$library"
rm -f "$library.partial" "$library.c"
kill 0
"""


class Compilation:
    """Makes `library` from what `write` returns, unless another process is making it or has made it."""

    def __init__(self, library: Path, write: Callable[[], str]) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._folder = library.parent
        library.parent.mkdir(parents=True, exist_ok=True)
        sweep(library.parent.parent)
        lock = os.open(library.parent, os.O_RDONLY)  # the compiler inherits it
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not library.exists():
                self._start(library, write(), lock)
        except BlockingIOError:
            pass
        finally:
            os.close(lock)

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def was_started(self) -> bool:
        return self._process is not None

    def wait(self) -> None:
        """For this compiler, or else for that of the other process."""
        if self._process:
            self._process.wait()
            return
        lock = os.open(self._folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
        finally:
            os.close(lock)

    def _start(self, library: Path, source: str, lock: int) -> None:
        compiler = find_tool("cc", "gcc"), *OPTIONS, f"-I{HEADERS}"
        Path(f"{library}.c").write_text(source)
        listening, living = os.pipe()
        self._process = subprocess.Popen(
            ["sh", "-c", _SCRIPT, "sh", library, *compiler],
            stdin=listening,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[lock],
            start_new_session=True,
        )
        os.close(listening)
        weakref.finalize(self, _stop, self._process, living, os.getpid())


def _stop(process: subprocess.Popen[bytes], living: int, owner: int) -> None:
    if os.getpid() == owner and process.poll() is None:
        os.write(living, b"\n")  # a forked child may hold the pipe open too
        process.wait()
    os.close(living)
