import subprocess
from functools import cache
from pathlib import Path

import pytest

from rig.build.cache import cached, digest, find_tool, stamp

ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
CORE, WIRE = ARDUINO / "cores/arduino", ARDUINO / "libraries/Wire/src"
VARIANTS = {"atmega328p": "standard", "atmega2560": "mega", "atmega32u4": "leonardo"}
SOURCES = ["wiring.c", "hooks.c", "main.cpp", "abi.cpp", "Print.cpp", "HardwareSerial.cpp"]
MORE_SOURCES = {
    "atmega328p": [
        "HardwareSerial0.cpp",
        "wiring_digital.c",
        "wiring_analog.c",
        WIRE / "Wire.cpp",
        WIRE / "utility/twi.c",
    ],
    "atmega2560": ["HardwareSerial0.cpp", "HardwareSerial1.cpp"],
    "atmega32u4": ["HardwareSerial1.cpp", "CDC.cpp", "USBCore.cpp", "PluggableUSB.cpp"],
}
DEFINES = ("F_CPU=16000000L", "ARDUINO=10819", "DECIMAL_DIG=9", "USB_VID=0x2341", "USB_PID=0x8036")
# As much of a core as the ATtiny85 needs here. Like ATTinyCore's, its main() has no serialEventRun().
TINY_CORE = """
#include <Arduino.h>
int main() {
  TCCR0B = 3;
  TIMSK = _BV(TOIE0);
  sei();
  setup();
  for (;;) loop();
}
"""


def run(*command, folder):
    subprocess.run([str(word) for word in command], cwd=folder, check=True)


def compile_files(sources, chip, flags, folder):
    includes = (CORE, WIRE, ARDUINO / "variants" / VARIANTS.get(chip, "gemma"))
    options = [f"-mmcu={chip}", *flags.split(), "-w", "-ffunction-sections", "-fdata-sections"]
    options += [*(f"-D{define}" for define in DEFINES), *(f"-I{path}" for path in includes)]
    cpp = ("-std=gnu++11", "-fpermissive", "-fno-exceptions", "-fno-threadsafe-statics")
    run("avr-gcc", "-c", *options, *cpp, *sources, folder=folder)


@cache
def core(chip, flags):
    def make(folder):
        (folder / "tiny.cpp").write_text(TINY_CORE)
        names = SOURCES + MORE_SOURCES[chip] if chip in VARIANTS else ["wiring.c", "hooks.c", folder / "tiny.cpp"]
        compile_files([CORE / name for name in names], chip, flags, folder)
        run("avr-gcc-ar", "rcs", "core.a", *sorted(folder.glob("*.o")), folder=folder)

    tools = stamp(find_tool("avr-gcc", "gcc-avr")), stamp(CORE / "main.cpp"), Path(__file__).read_bytes()
    return cached("test-cores", digest(tools, chip, flags), make) / "core.a"


@pytest.fixture(scope="session")
def build_with():
    """Builds a sketch with the installed compiler, and flags other than the Arduino IDE's. Its HEX lies beside it."""

    def build(sketch, flags, chip="atmega328p", option="PLAIN"):
        archive, source = core(chip, flags), f"#define {option}\n#include <Arduino.h>\n{sketch.read_text()}"

        def make(folder):
            (folder / "sketch.cpp").write_text(source)
            compile_files(["sketch.cpp"], chip, flags, folder)
            link = (f"-mmcu={chip}", *flags.split(), "-w", "-Wl,--gc-sections")
            run("avr-gcc", *link, "sketch.o", archive, "-o", "sketch.elf", folder=folder)
            run("avr-objcopy", "-O", "ihex", "sketch.elf", "sketch.hex", folder=folder)

        return cached("test-builds", digest(str(archive), source), make) / "sketch.elf"

    return build
