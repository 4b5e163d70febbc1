"""Finds an installed Arduino core for an AVR board, with a compiler, and reads from it how to build.

The Arduino IDE, PlatformIO and Debian each install both. The files are those of Arduino's platform specification.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rig.boards import Board
from rig.build.cache import run_tool
from rig.build.compiler import Toolchain
from rig.build.inputs import Inputs
from rig.build.libraries import read_properties
from rig.build.platformio import find_pio
from rig.build.sketch import SKETCHBOOKS
from rig.core.errors import CannotRun

DEBIAN_HARDWARE = Path("/usr/share/arduino/hardware")
PACKAGES = "gcc-avr avr-libc arduino-core-avr"

_IDE_FOLDERS = (".arduino15", "Library/Arduino15", "AppData/Local/Arduino15")  # in the home folder
_PLATFORMIO_CORES = {"arduino": "framework-arduino-avr", "ATTinyCore": "framework-arduino-avr-attiny"}
_RECIPES = {"c": "c", "c++": "cpp", "assembler-with-cpp": "S"}
_PER_FILE = ("-c", "-MMD", "-o", "-x", "assembler-with-cpp", "")  # words of a recipe that are left to the rig
_PROPERTY = re.compile(r"\{([\w.-]+)\}")
_IDE_VERSION = "10819"
_DEBIANS_FLAG = "-DDECIMAL_DIG=9"  # which Debian's core needs and its compiler lacks
_DWARF = "-gdwarf-4"  # it changes no code. Plain -g gives older compilers' stabs, which lose inlined calls


@dataclass(frozen=True)
class Core:
    folder: Path
    compiler: Path
    stands_in: bool  # for the board's own core, which is not installed

    @property
    def library_path(self) -> list[Path]:
        """Its own libraries, such as Wire, and those that come with the IDE, such as LiquidCrystal."""
        return [self.folder / "libraries", *(packages.parent / "libraries" for packages in _ide_packages())]

    def tool(self, name: str) -> str:
        return str(self.compiler.with_name(self.compiler.name.replace("gcc", name)))


@dataclass(frozen=True)
class Recipe:
    toolchain: Toolchain
    link: list[str]
    flash_bytes: int | None  # that the bootloader leaves
    ram_bytes: int | None


def find_core(board: Board) -> Core:
    """The board's own core, or else Arduino's, which has a board for each of our chips."""
    vendor = board.fqbn.partition(":")[0]
    compiler = find_avr_tool("avr-gcc")
    folder = next(_core_folders(vendor), None)
    if compiler and (found := folder or next(_core_folders("arduino"), None)):
        return Core(found, compiler, stands_in=folder is None)
    raise CannotRun(
        f"building for the {board.title} needs the AVR compiler and core. On Debian and Ubuntu: sudo apt install "
        f"{PACKAGES}. Elsewhere, install the Arduino IDE or PlatformIO, or run: arduino-cli core install arduino:avr"
    )


def find_avr_tool(name: str) -> Path | None:
    """The Arduino IDE's, PlatformIO's, or else the one on the PATH, which on Debian 12 is older."""
    folders = [path for packages in _ide_packages() for path in _newest_first(packages.glob("arduino/tools/avr*/*"))]
    folders += [_platformio_packages() / package for package in ("toolchain-atmelavr", "tool-avrdude")]
    places = [*(str(folder / inner) for folder in folders for inner in ("bin", "")), os.environ.get("PATH", "")]
    found = shutil.which(name, path=os.pathsep.join(places))
    return Path(found) if found else None


def fetch_with_platformio(*packages: str) -> bool:
    """PlatformIO fetches its tools only when it first needs them. Have it do so, if it is installed."""
    if pio := find_pio():
        options = [word for package in packages for word in ("--tool", f"platformio/{package}")]
        run_tool(pio, "pkg", "install", "--global", *options, failure=f"PlatformIO could not fetch {packages[0]}")
    return bool(pio)


def read_recipe(core: Core, board: Board, inputs: Inputs) -> Recipe:
    files = [core.folder / name for name in ("platform.txt", "platform.local.txt", "boards.txt")]
    inputs.add_files(files)
    platform, local, boards = map(read_properties, files)
    known = platform | local | _board_properties(boards, core, board)
    known |= {"build.mcu": board.chip, "build.f_cpu": f"{board.hz}L", "build.arch": "AVR"}
    known |= {"runtime.ide.version": _IDE_VERSION, "runtime.platform.path": core.folder.as_posix()}

    def expand(text: str) -> str:
        return _PROPERTY.sub(lambda name: expand(known.get(name[1], "")), text)

    commands = {}
    for language, suffix in _RECIPES.items():
        _, *flags = shlex.split(expand(known[f"recipe.{suffix}.o.pattern"]))
        flags += [_DEBIANS_FLAG] if core.folder.is_relative_to(DEBIAN_HARDWARE) and language == "c++" else []
        commands[language] = [str(core.compiler), *(flag for flag in flags if flag not in _PER_FILE)]
    folders = [core.folder / "cores" / known["build.core"], core.folder / "variants" / known["build.variant"]]
    link = shlex.split(expand("{compiler.c.elf.flags} -mmcu={build.mcu} {compiler.c.elf.extra_flags}"))
    flash, ram = (known.get(f"upload.maximum_{name}") for name in ("size", "data_size"))
    return Recipe(
        Toolchain(commands, folders, "the sketch does not build", core.tool("gcc-ar")),
        [str(core.compiler), *link, _DWARF],
        int(flash) if flash and not core.stands_in else None,
        int(ram) if ram else None,
    )


def _board_properties(boards: dict[str, str], core: Core, board: Board) -> dict[str, str]:
    """A board's lines of boards.txt. From each menu it takes what its name asks for, or else the first choice."""
    _, _, name, options = f"{board.fqbn}:".split(":", 3)
    if core.stands_in:
        name = next((key.partition(".")[0] for key, value in boards.items() if value == board.chip), name)
    own = _under(boards, name)
    if not own:
        raise CannotRun(f"the core in {core.folder} has no board {name!r}, so it cannot build for the {board.title}")
    asked = {menu: choice for menu, choice in re.findall(r"(\w+)=(\w+)", options) if f"menu.{menu}.{choice}" in own}
    for key in list(own):
        if choice := re.fullmatch(r"menu\.(\w+)\.(\w+)", key):
            asked.setdefault(choice[1], choice[2])
    for menu, chosen in asked.items():
        own |= _under(own, f"menu.{menu}.{chosen}")
    return own


def _under(properties: dict[str, str], prefix: str) -> dict[str, str]:
    return {key[len(prefix) + 1 :]: value for key, value in properties.items() if key.startswith(f"{prefix}.")}


def _core_folders(vendor: str) -> Iterator[Path]:
    folders = [Path.home() / book / "hardware" / vendor / "avr" for book in SKETCHBOOKS]
    for packages in _ide_packages():
        folders += _newest_first(packages.glob(f"{vendor}/hardware/avr/*"))
    folders += [_platformio_packages() / _PLATFORMIO_CORES.get(vendor, vendor), DEBIAN_HARDWARE / vendor / "avr"]
    return (folder for folder in folders if (folder / "platform.txt").is_file())


def _ide_packages() -> list[Path]:
    chosen = os.environ.get("ARDUINO_DIRECTORIES_DATA")
    folders = [Path(chosen)] if chosen else [Path.home() / name for name in _IDE_FOLDERS]
    return [folder / "packages" for folder in folders if folder.is_dir()]


def _platformio_packages() -> Path:
    return Path(os.environ.get("PLATFORMIO_CORE_DIR") or Path.home() / ".platformio") / "packages"


def _newest_first(folders: Iterator[Path]) -> list[Path]:
    return sorted(folders, key=lambda folder: [int(number) for number in re.findall(r"\d+", folder.name)], reverse=True)
