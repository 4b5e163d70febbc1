"""Builds ESP32 sketches for a real board with PlatformIO, and flashes them."""

import os
import shutil
import sys
from pathlib import Path

from rig.build.cache import digest, files_under, run_tool, workshop
from rig.build.sketch import bundled, main_file
from rig.core.errors import CannotRun

_PROJECT_FILE = "platformio.ini"


def build(sketch: Path) -> Path:
    """The firmware.bin of a PlatformIO project, or of a plain sketch, which is built for the `esp32dev` board."""
    built = _run(sketch, failure="PlatformIO could not build the sketch")
    images = sorted(built.glob("*/firmware.bin"), key=lambda image: image.stat().st_mtime)
    if not images:
        raise CannotRun(f"PlatformIO made no firmware.bin in {built}")
    return images[-1]


def flash(sketch: Path, port: str) -> None:
    """Build a sketch, and have PlatformIO's esptool write it to the board."""
    _run(sketch, "--target", "upload", "--upload-port", port, failure=f"PlatformIO could not flash {port}")


def _run(sketch: Path, *options: str, failure: str) -> Path:
    """Run PlatformIO on a copy of the sketch, since it writes beside the sources. Returns its build folder."""
    if (pio := find_pio()) is None:
        raise CannotRun("building for an ESP32 board needs PlatformIO: pipx install platformio")
    folder = sketch.resolve() if (sketch / _PROJECT_FILE).is_file() else main_file(sketch).parent
    with workshop("platformio", digest(str(folder))) as work:
        for old in work.iterdir():
            if old.name != ".pio":  # which keeps the compiled core
                shutil.rmtree(old) if old.is_dir() else old.unlink()
        for file in files_under(folder, ("venv", "node_modules")):
            copy = work / file.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        if not (work / _PROJECT_FILE).exists():
            shutil.copyfile(bundled("esp32") / _PROJECT_FILE, work / _PROJECT_FILE)
        if not any(file.name == "RigLink.h" for file in files_under(work)):
            shutil.copytree(bundled("riglink"), work / "lib" / "RigLink", ignore=shutil.ignore_patterns("examples"))
        run_tool(pio, "run", "--project-dir", work, *options, failure=failure)
    return work / ".pio" / "build"


def find_pio() -> str | None:
    """On the PATH, beside this Python, or where PlatformIO's own installer puts it."""
    places = [os.environ.get("PATH", ""), Path(sys.executable).parent, Path.home() / ".platformio" / "penv" / "bin"]
    return shutil.which("pio", path=os.pathsep.join(map(str, places)))
