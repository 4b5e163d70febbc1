"""Compiles an ESP32 sketch for this computer, against the Arduino layer in firmware/host."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.build import host_layer
from rig.build.cache import cached, digest, find_tool, run_tool, stamp
from rig.build.compiler import RECIPE, Toolchain, compile_unit
from rig.build.inputs import Inputs, remembered
from rig.build.layout import read_sketch
from rig.build.libraries import Libraries
from rig.build.sketch import Sketch, is_source
from rig.core.errors import BadInput, CannotRun

HAS_RIGLINK, HAS_SANITIZERS = "has-riglink", "has-sanitizers"  # empty files beside a program

# Libraries keep pointers in 32 bits, which -fpermissive lets them do, and -fno-pie makes right for static data.
# With DWARF 5, addr2line names the wrong tab of a sketch.
_PLAIN = ("-O2", "-gdwarf-4", "-g1", "-w", "-funsigned-char", "-fno-pie", "-fno-strict-aliasing", "-ffp-contract=off")
_LIKE_THE_CHIP = ("-fpermissive", "-Uunix", "-Ulinux", "-ffunction-sections", "-fdata-sections")
# The sketch's own code keeps its functions apart, so that a fault's place is true. chip/hangs.cpp counts its blocks.
_OWN = ("-O1", "-fno-inline-functions-called-once", "-fsanitize-coverage=trace-pc")
# Popular libraries read a little past their buffers, which does no harm on the chip. So only their writes are checked.
_FOR_LIBRARIES = ("-fsanitize=address", "--param=asan-instrument-reads=0", "--param=asan-globals=0")
_FOR_THE_SKETCH = (
    *("-fsanitize=bounds,integer-divide-by-zero,return", "-fno-sanitize-recover=all"),
    *("--param=asan-instrument-reads=1", "--param=asan-globals=1"),
)
_EVERY_CHECK = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# chip/memory.cpp and chip/chance.cpp stand in for these. The last three are new[] and the clocks of std::chrono.
_WRAPPED = (
    *("malloc", "calloc", "realloc", "time", "gettimeofday", "settimeofday"),
    *("_Znam", "_ZNSt6chrono3_V212steady_clock3nowEv", "_ZNSt6chrono3_V212system_clock3nowEv"),
)
_LINK = ("-no-pie", "-Wl,--gc-sections", *(f"-Wl,--wrap={name}" for name in _WRAPPED), "-l:libz.so.1")
_PORTABLE = ("-D", "-U", "-I", "-i", "-std=")  # a project's other flags are for the ESP32's own compiler
_DEFINES_LED = re.compile(rb"define\s+LED_BUILTIN\b|\bLED_BUILTIN\s*=[^=]")
_FAILURE = "the sketch does not build for the host (docs/host-build.md lists the calls that a host build has)"
_NOT_MODELLED = {
    "a radio": r"WiFi\w*|Network\w*|BLE\w*|Bluetooth\w*|esp_(?:wifi|now|bt)\w*|HTTPClient|WebServer|ESPmDNS|ArduinoOTA",
    "a file system": r"LittleFS|FFat|SD|SD_MMC",
}


def build(
    firmware: Path, board: Board = BOARDS["esp32"], environment: str | None = None, *, sanitize: bool = False
) -> Path:
    """The program made from a project, given as its folder or its main file.

    Memory errors are caught if the compiler has its sanitizers. `sanitize` asks for every check in all code.
    """
    if sys.platform != "linux":
        raise CannotRun("a host build of an ESP32 sketch needs Linux")
    sketch, compiler = portable_sketch(firmware, board, environment), find_tool("g++", "g++")
    unchecked = os.environ.get("TICKRIG_SANITIZE") == "0"

    def step(inputs: Inputs) -> Path:
        runtime = Path(run_tool(compiler, "-print-file-name=libasan.so", failure="g++ does not run").strip())
        if sanitize:
            return _compile(sketch, compiler, inputs, _EVERY_CHECK, ())
        if unchecked or not runtime.is_absolute():
            return _compile(sketch, compiler, inputs, (), ())
        return _compile(sketch, compiler, inputs, _FOR_LIBRARIES, _FOR_THE_SKETCH)

    with _naming_what_is_not_modelled():
        return remembered(digest(RECIPE, "host", sketch, stamp(compiler), sanitize, unchecked), step)


def portable_sketch(firmware: Path, board: Board, environment: str | None) -> Sketch:
    """The project, with only those of its flags that any compiler takes."""
    if firmware.is_file() and not is_source(firmware):
        raise BadInput(f"{firmware} cannot be run: a host build is made from a sketch's folder, not from a binary")
    sketch = read_sketch(firmware, board, environment)
    # The Arduino IDE shows an ESP32 sketch's folder to its libraries, which is how TFT_eSPI finds a tft_setup.h there.
    shown = [f"-I{sketch.folder}"] if sketch.environment is None and (sketch.folder / "tft_setup.h").is_file() else []
    # Some boards define LED_BUILTIN, most as GPIO2. A sketch for one of the others defines it itself.
    code = b"".join(path.read_bytes() for path in (*sketch.tabs, *sketch.sources))
    has_own_led = _DEFINES_LED.search(code) or any("LED_BUILTIN" in flag for flag in sketch.flags)
    led = ["-DLED_BUILTIN=2"] if b"LED_BUILTIN" in code and not has_own_led else []
    return replace(
        sketch,
        flags=[*shown, *(flag for flag in sketch.flags if flag.startswith(_PORTABLE))],
        own_flags=[*led, *(flag for flag in sketch.own_flags if flag.startswith(_PORTABLE))],
        dropped_flags=(),
    )


def _compile(sketch: Sketch, compiler: Path, inputs: Inputs, checks: Sequence[str], own_checks: Sequence[str]) -> Path:
    from concurrent.futures import ThreadPoolExecutor  # a cache hit should not pay for importing these

    from rig.build.builder import link_arguments

    folders = host_layer.include_folders(inputs)

    def toolchain(*flags: str) -> Toolchain:
        command = [str(compiler), *_PLAIN, *_LIKE_THE_CHIP, *host_layer.DEFINES, *flags]
        commands = {"c": command, "c++": [*command, "-std=gnu++17"], "assembler-with-cpp": command}
        return Toolchain(commands, folders, _FAILURE, "ar", keeps_paths=True)

    sketch = replace(sketch, own_flags=[*sketch.own_flags, *_OWN, *own_checks])
    libraries = Libraries(sketch, [host_layer.library_folder()], "esp32", inputs)
    with ThreadPoolExecutor(1) as pool:
        includes = [f"-I{folder}" for folder in folders]
        layer = pool.submit(compile_unit, toolchain("-O1"), [host_layer.whole_source(inputs)], includes, inputs)
        objects = link_arguments(sketch, toolchain(*checks), libraries, inputs)
    words = [compiler, *checks, *own_checks, layer.result(), *objects, *_LINK]

    def link(out: Path) -> None:
        run_tool(*words, "-o", out / "sketch", failure=_FAILURE, error=BadInput)
        if any(path.endswith("/RigLink.h") for path in inputs.files):
            (out / HAS_RIGLINK).touch()
        if checks:
            (out / HAS_SANITIZERS).touch()

    return cached("host", digest(words), link) / "sketch"


@contextmanager
def _naming_what_is_not_modelled() -> Iterator[None]:
    """No library can be installed for the parts of the ESP32's own core that the layer lacks."""
    try:
        yield
    except BadInput as error:
        for what, headers in _NOT_MODELLED.items():
            if found := re.search(rf": ([^\n:]* includes (?:{headers})\.h), which is in no", str(error)):
                raise CannotRun(f"{found[1]}, and a host build does not have {what}") from None
        raise
