"""Builds Arduino sketches and PlatformIO projects for AVR boards."""

import re
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.build import arduboy
from rig.build.cache import cache_folder, cached, digest, run_tool, stamp
from rig.build.compiler import RECIPE
from rig.build.cores import Core, Recipe, fetch_with_platformio, find_core, read_recipe
from rig.build.inputs import Inputs, remembered
from rig.build.layout import read_sketch
from rig.build.libraries import Libraries
from rig.build.platformio_ini import FILE_NAME
from rig.build.sketch import Sketch, is_source
from rig.core.errors import BadInput, CannotRun

_BUILT_FOLDERS = "sketch-folders"  # in the cache. These never expire, as an object may outlive its first sketch
_IDES_GCC = 7
_NEWER_SAVES = 0.1  # of a program's size, at most
# What an older compiler says of C++17, or of the line that uses it.
_TOO_NEW = re.compile(
    r"if\s+constexpr|inline\s+(?:constexpr|const|static)[^(\n]*=|declared as an .inline. (?:variable|field)"
    r"|namespace\s+\w+::|auto&?\s*\[|template\s*<\s*auto|\.\.\.\s*\)\s*;|unrecognized command.line option"
    r"|internal compiler error"
)
_GET_NEWER = "Install the Arduino IDE, or run `arduino-cli core install arduino:avr`, and the rig will use that one."


def build(firmware: Path, board: Board = BOARDS["uno"], environment: str | None = None) -> Path:
    """The ELF of a project, given as its folder or its main file. Its HEX lies beside it."""
    sketch = read_sketch(firmware, board, environment)
    if sketch.scripts:
        raise BadInput(
            f"{sketch.folder / FILE_NAME} shapes the firmware with {sketch.scripts[0]!r}, and the rig runs no script. "
            f"Build with `pio run`, and name .pio/build/{sketch.environment}/firmware.elf as the firmware"
        )
    try:
        core = find_core(board)
    except CannotRun:
        if not fetch_with_platformio("toolchain-atmelavr", "framework-arduino-avr"):
            raise
        core = find_core(board)

    def step(inputs: Inputs) -> Path:
        try:
            return _build(sketch, board, core, inputs)
        except BadInput as error:
            raise BadInput(f"{error}{_advice(str(error), board, core)}") from None

    return remembered(digest(RECIPE, sketch, board.fqbn, board.hz, core, core.library_path, stamp(core.compiler)), step)


def binary_of(firmware: Path, board: Board = BOARDS["uno"], environment: str | None = None) -> Path:
    """An ELF or HEX as it is, the HEX in a .arduboy file, or the ELF of a project."""
    if not is_binary(firmware):
        return build(firmware, board, environment)
    return arduboy.unpack(firmware) if firmware.suffix.lower() == arduboy.SUFFIX else firmware


def is_binary(firmware: Path) -> bool:
    return firmware.is_file() and not is_source(firmware) and firmware.name != FILE_NAME


def has_built(folder: Path) -> bool:
    """Whether a sketch was ever built in this folder, so that the objects of its copies may name files there."""
    return (cache_folder() / _BUILT_FOLDERS / digest(folder)).is_dir()


def _build(sketch: Sketch, board: Board, core: Core, inputs: Inputs) -> Path:
    from rig.build.builder import link_arguments, linked_files  # a cache hit should not pay for importing it

    (cache_folder() / _BUILT_FOLDERS / digest(sketch.folder.resolve())).mkdir(parents=True, exist_ok=True)
    recipe = read_recipe(core, board, inputs)
    libraries = Libraries(sketch, core.library_path, "avr", inputs)
    command = [word for word in recipe.link if word not in sketch.dropped_flags]
    command += [*link_arguments(sketch, recipe.toolchain, libraries, inputs), "-lm"]

    def link(out: Path) -> None:
        elf = out / f"{sketch.name}.elf"
        run_tool(*command, "-o", elf, failure=recipe.toolchain.failure, error=BadInput, cwd=sketch.folder)
        _check_size(elf, board, core, recipe)
        options = ("-O", "ihex", "-R", ".eeprom", elf, elf.with_suffix(".hex"))
        run_tool(core.tool("objcopy"), *options, failure="avr-objcopy failed")

    key = digest(command, sketch.name, recipe.flash_bytes, linked_files(sketch, inputs))
    return cached("avr", key, link) / f"{sketch.name}.elf"


def _check_size(elf: Path, board: Board, core: Core, recipe: Recipe) -> None:
    table = run_tool(core.tool("size"), "-A", elf, failure="avr-size failed")
    sizes = {name: int(size) for name, size in re.findall(r"^\.(\w+)\s+(\d+)", table, re.M)}
    flash, ram = (sum(sizes.get(name, 0) for name in names) for names in (("text", "data"), ("data", "bss", "noinit")))
    if recipe.flash_bytes and flash > recipe.flash_bytes:
        message = (
            f"the sketch is too big: it needs {flash} bytes of flash, and the {board.title} has {recipe.flash_bytes}"
        )
        if flash * (1 - _NEWER_SAVES) <= recipe.flash_bytes and (version := _older_version(core)):
            message += f".\nIt may be too big only for this older compiler, avr-gcc {version}. {_GET_NEWER}"
        raise BadInput(message)
    if recipe.ram_bytes and ram > recipe.ram_bytes:
        raise BadInput(
            f"the sketch is too big: its globals need {ram} bytes of RAM, and the {board.title} has {recipe.ram_bytes}"
        )


def _advice(error: str, board: Board, core: Core) -> str:
    if core.stands_in:
        return (
            f"\nThe {board.title}'s own core, {board.fqbn.partition(':')[0]}, is not installed, so Arduino's plainer "
            "one was tried. Install it with the IDE's Boards Manager or in ~/Arduino/hardware, or name an ELF or HEX "
            "as the firmware."
        )
    if _TOO_NEW.search(error) and (version := _older_version(core)):
        return f"\nThe code may be too new only for this older compiler, avr-gcc {version}. {_GET_NEWER}"
    if re.search(r"region .text. overflowed|not within region .text", error):
        older = _older_version(core)
        hint = f" It may fit with a newer compiler than avr-gcc {older}. {_GET_NEWER}" if older else ""
        return f"\nThe sketch is too big for the {board.title}'s flash.{hint}"
    return ""


def _older_version(core: Core) -> str | None:
    """The compiler's version, if it is older than the Arduino IDE's."""
    version = run_tool(core.compiler, "-dumpversion", failure="avr-gcc does not run").strip()
    return version if int(version.partition(".")[0]) < _IDES_GCC else None
