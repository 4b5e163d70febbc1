"""Checks that an ESP32 project compiles as 32-bit code, and fits the chip's static RAM and loop()'s stack.

Espressif's compiler is not in Debian, but the ESP8266's is. Its data has the same sizes, and its frames nearly so.
"""

from dataclasses import dataclass
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.build import host_layer
from rig.build.builder import link_arguments
from rig.build.cache import cached, digest, find_tool, run_tool
from rig.build.call_graph import CallGraph
from rig.build.compiler import Toolchain
from rig.build.host import portable_sketch
from rig.build.inputs import Inputs
from rig.build.libraries import Libraries
from rig.core.errors import BadInput, CannotRun, DeviceFault

STATIC_RAM = 124_580  # dram0_0_seg in the memory.ld of Arduino-ESP32 2.0.14
LOOP_STACK = 8192  # ARDUINO_LOOP_STACK_SIZE
# Allowed for the core and ESP-IDF, which are not compiled here. printf() is the deepest of their usual calls.
CORE_RAM, CORE_STACK = 22_000, 2048

_PACKAGES = "gcc-xtensa-lx106 libnewlib-dev libstdc++-arm-none-eabi-dev"
_NEWLIB = Path("/usr/include/newlib")
_FLAGS = ("-Os", "-w", "-ffunction-sections", "-fdata-sections", "-fcallgraph-info=su", "-D__IEEE_LITTLE_ENDIAN")
_FAILURE = "the sketch does not compile as 32-bit code for the ESP32"
_ROOTS = ("_Z5setupv", "_Z4loopv")
_OWN_STACK = "hostLoopStack"  # SET_LOOP_TASK_STACK_SIZE makes an array of that size
_SCRIPT = """SECTIONS {
  .ram : { *(.data .data.* .bss .bss.* COMMON) }
  .kept : { KEEP(*(.ctors* .init_array* .rodata.hostLoopStack)) }
}"""


@dataclass(frozen=True)
class Fit:
    """In bytes, with the allowances for the core."""

    ram: int
    stack: int
    stack_size: int
    deepest: list[str]  # the calls that take that much stack
    unbounded: list[str]  # functions that recurse or size their arrays at run time, each counted once
    needs: frozenset[str]  # the symbols that it takes from the core and the C library

    def __str__(self) -> str:
        lines = [
            f"static RAM: about {self.ram:,} of {STATIC_RAM:,} bytes",
            f"loop stack: about {self.stack:,} of {self.stack_size:,} bytes, in {' > '.join(self.deepest)}",
        ]
        if self.unbounded:
            lines.append(f"note: these may take more stack than was counted: {', '.join(self.unbounded)}")
        return "\n".join(lines)

    def check(self) -> None:
        if self.ram > STATIC_RAM:
            raise DeviceFault(f"the sketch's globals do not fit an ESP32; allocate large buffers in setup()\n{self}")
        if self.stack > self.stack_size:
            raise DeviceFault(f"the sketch would overflow its stack on an ESP32; make large arrays static\n{self}")


def measure(firmware: Path, board: Board = BOARDS["esp32"], environment: str | None = None) -> Fit:
    compiler, inputs = find_tool("xtensa-lx106-elf-g++", _PACKAGES), Inputs()
    sketch = portable_sketch(firmware, board, environment)
    command = [str(compiler), *_FLAGS, *host_layer.DEFINES]
    library, headers = _standard_headers(), f"-isystem{_NEWLIB}"
    commands = {"c": [*command, headers], "c++": [*command, "-std=gnu++11", *library, headers]}
    toolchain = Toolchain(commands | {"assembler-with-cpp": command}, host_layer.include_folders(inputs), _FAILURE)
    libraries = Libraries(sketch, [host_layer.library_folder()], "esp32", inputs)
    words = link_arguments(sketch, toolchain, libraries, inputs)
    objects = [Path(word) for word in words if word.endswith(".o")]

    def link(out: Path) -> None:
        """Only what is called on is kept. The core's functions are left undefined."""
        (out / "ram.ld").write_text(_SCRIPT)
        options = ("-r", "-d", "--gc-sections", *(f"-u{root}" for root in _ROOTS), "-T", out / "ram.ld")
        run_tool(_tool("ld"), *options, *objects, "-o", out / "whole.o", failure=_FAILURE, error=BadInput)

    whole = cached("fit", digest(objects, _SCRIPT), link) / "whole.o"
    sections = run_tool(_tool("size"), "-A", whole, failure="size failed").splitlines()
    ram = sum(int(line.split()[1]) for line in sections if line.startswith(".ram"))
    symbols = run_tool(_tool("nm"), "--portability", whole, failure="nm failed").splitlines()
    sizes = {row[0]: int(row[3], 16) for row in map(str.split, symbols) if row[3:]}
    needs = frozenset(row[0] for row in map(str.split, symbols) if row[1] == "U")
    graph = CallGraph((path.with_suffix(".ci") for path in objects), kept=sizes)
    stack, deepest = max(graph.deepest(root) for root in _ROOTS)
    stack_size = sizes.get(_OWN_STACK, LOOP_STACK)
    return Fit(ram + CORE_RAM, stack + CORE_STACK, stack_size, deepest, sorted(graph.unbounded), needs)


def _tool(name: str) -> Path:
    return find_tool(f"xtensa-lx106-elf-{name}", _PACKAGES)


def _standard_headers() -> list[str]:
    """That compiler comes with no C++ library. ARM's is for a 32-bit chip with newlib too; only headers are used."""
    if not (versions := sorted(_NEWLIB.glob("c++/*"))):
        raise CannotRun(
            f"the C++ headers for this check are missing; on Debian or Ubuntu: sudo apt install {_PACKAGES}"
        )
    return [f"-isystem{versions[-1]}", f"-isystem{versions[-1] / 'arm-none-eabi'}"]
