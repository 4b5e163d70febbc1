"""What an Arduino sketch is made of, whatever it is built for."""

from importlib import import_module
from pathlib import Path

from rig.core.errors import BadInput

SOURCES = (".ino", ".pde", ".c", ".cc", ".cpp", ".s", ".h", ".hh", ".hpp", ".tpp", ".ipp", ".inc", ".xbm")
NOT_SOURCES = ("examples", "extras", "docs", "libraries", "node_modules", "venv")  # folders
_SKETCHBOOKS = ("Arduino", "Documents/Arduino", "sketchbook")


def bundled(name: str) -> Path:
    """A folder of the firmware that comes with the rig."""
    return Path(next(iter(import_module("tickrig_firmware").__path__)), name)


def main_file(sketch: Path) -> Path:
    """The first tab of a sketch, given as its folder or its .ino file."""
    if not sketch.exists():
        raise BadInput(f"{sketch} does not exist")
    sketch = sketch.resolve()
    if sketch.is_file():
        return sketch
    tabs = sorted(path for path in sketch.iterdir() if path.suffix.lower() == ".ino" and path.name[0] != ".")
    if not tabs:
        raise BadInput(f"{sketch} is not an Arduino sketch: it has no .ino file")
    # A folder that was renamed, as by unpacking "snake-main.zip", has no tab of its own name.
    return min(tabs, key=lambda tab: (tab.stem.lower() != sketch.name.lower(), b"void setup" not in tab.read_bytes()))


def library_folders(sketch: Path) -> list[Path]:
    """The user's folders of libraries for the sketch in this folder, of which the later win."""
    places = [*(Path.home() / book for book in _SKETCHBOOKS), sketch.parent, sketch]
    return list(dict.fromkeys(path for place in places if (path := place / "libraries").is_dir()))
