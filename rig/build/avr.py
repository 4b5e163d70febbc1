"""Builds Arduino sketches for the Uno, and flashes them."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from rig.build.cache import cached, digest, files_under, run_tool, stamp, workshop
from rig.build.platformio import find_pio
from rig.build.sketch import NOT_SOURCES, SOURCES, bundled, library_folders, main_file
from rig.core.errors import BadInput, CannotRun

DEBIAN_HARDWARE = Path("/usr/share/arduino/hardware")
PACKAGES = "gcc-avr avr-libc arduino-core-avr arduino-builder"

_BOARD = "arduino:avr:uno"
_PIO_UNO = "[env:uno]\nplatform = atmelavr\nboard = uno\nframework = arduino\n"
_STAGED = "_sketch_"  # every sketch is built under this name, so that all share the compiled core and libraries
_BUSY = "busy"  # left behind by a build that was killed, whose objects may be half written

Builder = Callable[[Path, Sequence[Path], Path], Path]  # from a sketch, library folders and a work folder to an ELF


def build(sketch: Path) -> Path:
    """The ELF of a sketch, given as its folder or its .ino file. Its HEX lies beside it."""
    main = main_file(sketch)
    folder = main.parent
    sources = {
        f"{_STAGED}.ino" if path == main else str(path.relative_to(folder)): path.read_bytes()
        for path in files_under(folder, NOT_SOURCES)
        if path.suffix.lower() in SOURCES
    }
    libraries = [_offered(bundled("riglink")), *library_folders(folder)]
    builder, tools = toolchain()
    library_files = (path for place in libraries for path in files_under(place, NOT_SOURCES))
    setup = digest([stamp(path) for path in (Path(__file__), *tools, *library_files)])

    def make(out: Path) -> None:
        with workshop("avr-objects", setup) as work:
            staged = _stage(sources, work)
            try:
                elf = builder(staged, libraries, work / "build")
            except BadInput as error:
                (work / _BUSY).unlink()
                message = str(error).replace(str(staged), str(folder)).replace(f"{_STAGED}.ino", main.name)
                if ".h: No such file" in message:
                    message += (
                        "\nLibraries are found in a `libraries` folder in or beside the sketch, and in ~/Arduino."
                    )
                raise BadInput(message.replace(str(work / "build" / "sketch"), str(folder))) from None
            (work / _BUSY).unlink()
            for suffix in (".elf", ".hex"):
                shutil.copy(elf.with_suffix(suffix), out / f"{main.stem}{suffix}")

    return cached("avr", digest(setup, main.name, sources), make) / f"{main.stem}.elf"


def binary_of(firmware: Path) -> Path:
    """An ELF or HEX as it is, or the ELF of a sketch."""
    return firmware if firmware.is_file() and firmware.suffix.lower() != ".ino" else build(firmware)


def flash(sketch: Path, port: str) -> None:
    """Write a sketch, an ELF or a HEX to an Uno through its bootloader."""
    binary = binary_of(sketch)
    if binary != sketch:
        binary = binary.with_suffix(".hex")
    upload = partial(run_tool, failure=f"{port} could not be flashed")
    address = port.replace("socket://", "net:")
    if shutil.which("avrdude"):
        programmer = ("-q", "-p", "atmega328p", "-c", "arduino", "-b", 115200, "-D")
        upload("avrdude", *programmer, "-P", address, "-U", f"flash:w:{binary}:a")
    elif shutil.which("arduino-cli"):  # it and PlatformIO each keep an avrdude of their own
        upload("arduino-cli", "upload", "--no-color", "--fqbn", _BOARD, "--port", address, "--input-file", binary)
    elif pio := find_pio():
        with workshop("avr-upload", digest(port)) as work:
            (work / "platformio.ini").write_text(f"[platformio]\nbuild_dir = built\n{_PIO_UNO}", encoding="utf-8")
            (work / "built/uno").mkdir(parents=True, exist_ok=True)
            shutil.copy(binary, work / "built/uno/firmware.hex")
            upload(
                pio,
                "run",
                "-d",
                work,
                "--disable-auto-clean",
                "-t",
                "nobuild",
                "-t",
                "upload",
                "--upload-port",
                address,
            )
    else:
        raise CannotRun(
            "flashing an Uno needs arduino-cli, PlatformIO or, on Debian and Ubuntu: sudo apt install avrdude"
        )


def _offered(library: Path) -> Path:
    """A folder of libraries that holds a copy of this one alone."""
    key = digest([(str(path.relative_to(library)), path.read_bytes()) for path in files_under(library, NOT_SOURCES)])
    return cached("libraries", key, lambda folder: shutil.copytree(library, folder / "RigLink"))


def _stage(sources: dict[str, bytes], work: Path) -> Path:
    staged = work / _STAGED
    for old in (staged, work / ("build" if (work / _BUSY).exists() else "build/sketch")):
        shutil.rmtree(old, ignore_errors=True)
    (work / _BUSY).touch()
    for name, content in sources.items():
        (staged / name).parent.mkdir(parents=True, exist_ok=True)
        (staged / name).write_bytes(content.removeprefix(b"\xef\xbb\xbf"))
    (work / "build").mkdir(exist_ok=True)
    return staged


def toolchain() -> tuple[Builder, list[Path]]:
    """The first way of building that is installed, with the files that tell its version."""
    debian = [shutil.which("arduino-builder"), shutil.which("avr-gcc"), DEBIAN_HARDWARE / "arduino/avr/platform.txt"]
    choices = (_arduino_builder, debian), (_arduino_cli, [shutil.which("arduino-cli")]), (_pio, [find_pio()])
    for builder, tools in choices:
        if all(tool and Path(tool).exists() for tool in tools):
            return builder, [Path(str(tool)) for tool in tools]
    raise CannotRun(
        f"building for the Uno needs arduino-cli, PlatformIO or, on Debian and Ubuntu: sudo apt install {PACKAGES}"
    )


def _compile(*command: object) -> None:
    run_tool(*command, failure="the sketch does not build", error=BadInput)


def _arduino_builder(sketch: Path, libraries: Sequence[Path], work: Path) -> Path:
    _compile(
        *("arduino-builder", "-compile", "-fqbn", _BOARD, "-core-api-version", 10819, "-build-path", work),
        *("-hardware", DEBIAN_HARDWARE, "-hardware", "/usr/share/arduino-builder", "-tools", "/usr/bin"),
        *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=9"),  # which Debian's core needs and its compiler lacks
        *(word for folder in libraries for word in ("-libraries", folder)),
        sketch / f"{_STAGED}.ino",
    )
    return work / f"{_STAGED}.ino.elf"


def _arduino_cli(sketch: Path, libraries: Sequence[Path], work: Path) -> Path:
    options = (word for folder in libraries for word in ("--libraries", folder))
    _compile("arduino-cli", "compile", "--no-color", "--fqbn", _BOARD, "--build-path", work, *options, sketch)
    return work / f"{_STAGED}.ino.elf"


def _pio(sketch: Path, libraries: Sequence[Path], work: Path) -> Path:
    folders = "".join(f"\n  {folder}" for folder in reversed(libraries))
    (work / "platformio.ini").write_text(
        f"[platformio]\nsrc_dir = {sketch}\n{_PIO_UNO}lib_extra_dirs = {folders}\n",
        encoding="utf-8",
    )
    _compile(find_pio(), "run", "--silent", "--project-dir", work)
    return work / ".pio/build/uno/firmware.elf"
