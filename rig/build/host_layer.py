"""The stand-in for Arduino-ESP32: firmware/host, with String, Print and Stream from Arduino's own core."""

import re
from pathlib import Path

from rig.build.cache import cached, digest
from rig.build.inputs import Inputs
from rig.build.sketch import bundled
from rig.core.errors import CannotRun

PORTABLE_CORE = Path("/usr/share/arduino/hardware/arduino/avr/cores/arduino")
DEFINES = ("-DESP32", "-DARDUINO_ARCH_ESP32", "-DARDUINO_ESP32_DEV", "-DARDUINO=10812", "-DF_CPU=240000000L")

_HEADERS = ("binary.h", "WCharacter.h", "WString.h", "Print.h", "Printable.h", "Stream.h")
_SOURCES = ("WString.cpp", "Print.cpp", "Stream.cpp")
# What makes the AVR's classes the ESP32's: more members, a negative number's 32 bits in any base but ten, and copies
# that may overlap. Each is a file, a pattern, and what it becomes.
_EDITS = (
    ("WString.h", rb"(class String\s*\{.*?public:)", rb'\1\n#include "StringMembers.h"\n'),
    ("Print.h", rb"public:", rb'public:\n#include "PrintMembers.h"\n'),
    ("Print.cpp", rb"(\} else \{\s*return printNumber)\(n, base\)", rb"\1(uint32_t(n), base)"),
    ("WString.cpp", rb"\b(?:memcpy|strncpy)\(", rb"memmove("),
    ("WString.cpp", rb"return (concat\(s.buffer, s.len\))", rb"return &s == this ? concat(String(s)) : \1"),
    ("WString.cpp", rb"\bstrcpy\(([^,]+), (\w+)\)", rb"memmove(\1, \2, strlen(\2) + 1)"),
)


def include_folders(inputs: Inputs) -> list[Path]:
    return [bundled("host") / "include", _portable(inputs) / "include"]


def library_folder() -> Path:
    """SPI and Wire are libraries, as in the real core, so that RigLink's hooks reach them."""
    return bundled("host") / "libraries"


def whole_source(inputs: Inputs) -> Path:
    """The rest of the layer as one file, which compiles several times faster than its parts."""
    layer = bundled("host")
    inputs.add_folders(folders := [layer / "arduino", layer / "chip"])
    own = [path for folder in folders for path in sorted(folder.glob("*.cpp"))]
    files = [layer / "include/Arduino.h", *(_portable(inputs) / name for name in _SOURCES), *own, layer / "main.cpp"]
    text = "".join(f'#include "{path}"\n' for path in files)
    return cached("host-layer", digest(text), lambda out: (out / "layer.cpp").write_text(text)) / "layer.cpp"


def _portable(inputs: Inputs) -> Path:
    """A copy, since in their own folder these files would include the AVR's Arduino.h."""
    if not PORTABLE_CORE.is_dir():
        raise CannotRun("a host build needs Arduino's core; on Debian or Ubuntu: sudo apt install arduino-core-avr")
    inputs.add_files(PORTABLE_CORE / name for name in (*_HEADERS, *_SOURCES))
    texts = {name: (PORTABLE_CORE / name).read_bytes() for name in (*_HEADERS, *_SOURCES)}
    for name, old, new in _EDITS:
        texts[name] = re.sub(old, new, texts[name], flags=re.S)

    def copy(out: Path) -> None:
        (out / "include").mkdir()
        for name, text in texts.items():
            (out / ("include" if name in _HEADERS else "") / name).write_bytes(text)

    return cached("host-layer", digest([*texts.items()]), copy)
