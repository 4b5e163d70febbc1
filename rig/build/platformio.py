"""Builds ESP32 sketches for a real board with PlatformIO, and flashes them."""

import json
import os
import re
import shutil
import sys
from functools import cache
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.build.cache import digest, files_in, files_under, locked_folder, run_tool
from rig.build.layout import read_sketch
from rig.build.platformio_ini import FILE_NAME, PlatformioIni
from rig.build.sketch import TOOL_FOLDERS, Sketch, bundled
from rig.core.errors import CannotRun

_RECORD = ".pio/inputs.json"


def build(firmware: Path, board: Board = BOARDS["esp32"], environment: str | None = None) -> Path:
    """The firmware.bin of a PlatformIO project, or of a plain sketch, which is built for the `esp32dev` board."""
    sketch = read_sketch(firmware, board, environment)
    image = _run(sketch, failure="PlatformIO could not build the sketch") / "firmware.bin"
    if not image.is_file():
        raise CannotRun(f"PlatformIO made no firmware.bin in {image.parent}")
    return image


def flash(firmware: Path, port: str, board: Board = BOARDS["esp32"], environment: str | None = None) -> None:
    """Build a sketch, and have PlatformIO's esptool write it to the board."""
    sketch = read_sketch(firmware, board, environment)
    _run(sketch, "--target", "upload", "--upload-port", port, failure=f"PlatformIO could not flash {port}")


def find_pio() -> str | None:
    """On the PATH, beside this Python, or where PlatformIO's own installer puts it."""
    installed = Path.home() / ".platformio" / "penv"
    places = [os.environ.get("PATH", ""), Path(sys.executable).parent, installed / "bin", installed / "Scripts"]
    return shutil.which("pio", path=os.pathsep.join(map(str, places)))


def _run(sketch: Sketch, *options: str, failure: str) -> Path:
    """Run PlatformIO on a copy of the sketch, since it writes beside the sources. Returns its build folder."""
    if (pio := find_pio()) is None:
        raise CannotRun("building for an ESP32 board needs PlatformIO: pipx install platformio")
    with locked_folder("platformio", digest(str(sketch.folder))) as work:
        _copy(sketch, work)
        name = sketch.environment or PlatformioIni(work).environment().name
        built = work / ".pio" / "build" / name
        record = work / _RECORD
        before = json.loads(record.read_text()) if record.is_file() else {}
        for path, content in _object_inputs(work, built).items():
            if before.get(path) != content:
                Path(path).unlink(missing_ok=True)
        record.unlink(missing_ok=True)
        run_tool(pio, "run", "--project-dir", work, "-e", name, *options, failure=failure, env=_settings(sketch, work))
        record.write_text(json.dumps(_object_inputs(work, built)))
    return built


def _copy(sketch: Sketch, work: Path) -> None:
    for old in work.iterdir():
        if old.name != ".pio":  # which keeps what was compiled
            shutil.rmtree(old) if old.is_dir() else old.unlink()
    (work / ".pio").mkdir(exist_ok=True)
    for file in files_under(sketch.folder, TOOL_FOLDERS):
        copy = work / file.relative_to(sketch.folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    if sketch.environment is None:
        shutil.copyfile(bundled("esp32") / FILE_NAME, work / FILE_NAME)
    if not any(file.name == "RigLink.h" for file in files_under(work)):
        shutil.copytree(bundled("riglink"), work / "lib" / "RigLink", ignore=shutil.ignore_patterns("examples"))


def _settings(sketch: Sketch, work: Path) -> dict[str, str]:
    """Lets the copy include what lies outside the project, and has the compiler list the files that it reads."""
    folders = sorted({path.parent for path in (*sketch.tabs, *sketch.sources)})
    flags = [os.environ.get("PLATFORMIO_BUILD_FLAGS", ""), "-MMD"]
    if any(b"RigLink.h" in path.read_bytes() for folder in folders for path in files_in(folder)):
        # Other libraries must see RigLink's headers too, as they do in the Arduino IDE.
        flags += [f'-I"{path.parent.as_posix()}"' for path in files_under(work) if path.name == "RigLink.h"]
    return {
        "PLATFORMIO_BUILD_FLAGS": " ".join(flags),
        "PLATFORMIO_BUILD_SRC_FLAGS": " ".join(f'-I"{folder.as_posix()}"' for folder in folders),
    }


def _object_inputs(work: Path, built: Path) -> dict[str, str]:
    """A digest of what each object is made from. PlatformIO's own scan misses an `#include` that a macro names."""

    @cache
    def content(name: str) -> str:
        path = work / name.replace("\\ ", " ")
        return digest(path.read_bytes()) if path.is_file() else "absent"

    lists = {path: re.findall(r"(?:\\ |\S)+", os.fsdecode(path.read_bytes())) for path in built.rglob("*.d")}
    return {str(path.with_suffix(".o")): digest([*map(content, names)]) for path, names in lists.items()}
