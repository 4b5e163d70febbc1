"""Compiles the C in bridge/ on first use, and loads it."""

import os
import platform
import runpy
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import _cffi_backend

from rig.build.cache import cached, digest, files_under, find_tool, run_tool, stamp
from rig.core.errors import CannotRun

_SOURCES = Path(__file__).with_name("bridge")
_PREFIXES = ("/usr", "/usr/local", "/opt/homebrew")
_OPTIONS = ("-shared", "-fPIC", "-fvisibility=hidden", "-fno-semantic-interposition", "-fno-plt", "-flto")


class Bridge(NamedTuple):
    ffi: Any
    lib: Any  # the functions and constants of bridge/shared.h


@cache
def load_bridge() -> Bridge:
    sources = list(files_under(_SOURCES))

    def make(out: Path) -> None:
        from cffi import FFI  # slow to import, and what it writes needs only its back end

        compile_with_simavr(out / "bridge.so", *_OPTIONS, *(path for path in sources if path.suffix == ".c"))
        declarations = FFI()
        declarations.cdef((_SOURCES / "shared.h").read_text())
        declarations.set_source("declarations", None)
        declarations.compile(str(out))

    simavr = stamp(_simavr_prefix() / "include/simavr/sim_avr.h")
    tools = platform.machine(), simavr, _cffi_backend.__version__, _OPTIONS
    folder = cached("bridge", digest(tools, [path.read_bytes() for path in sources]), make)
    ffi = runpy.run_path(str(folder / "declarations.py"))["ffi"]
    return Bridge(ffi, ffi.dlopen(str(folder / "bridge.so")))


def simavr_version() -> str:
    ffi, lib = load_bridge()
    return str(ffi.string(lib.chip_version()).decode())


def compile_with_simavr(out: Path, *arguments: object) -> None:
    prefix = _simavr_prefix()
    run_tool(
        *(find_tool("cc", "gcc"), "-O2", "-o", out, *arguments, f"-I{prefix}/include", f"-I{prefix}/include/simavr"),
        *(f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lsimavr", "-ldl"),
        failure="the bridge to simavr does not build",
    )


def _simavr_prefix() -> Path:
    for prefix in [chosen] if (chosen := os.environ.get("RIG_SIMAVR")) else _PREFIXES:
        if Path(prefix, "include/simavr/sim_avr.h").is_file():
            return Path(prefix).resolve()
    if chosen:
        raise CannotRun(f"RIG_SIMAVR is {chosen}, which has no include/simavr/sim_avr.h")
    raise CannotRun("the emulator needs simavr's library; on Debian or Ubuntu: sudo apt install libsimavr-dev gcc")
