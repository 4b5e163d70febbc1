"""Finds the library that a header belongs to, and says how to install one that is missing."""

import json
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from rig.build.inputs import Inputs
from rig.build.layout import filtered_sources, split_flags
from rig.build.sketch import Sketch, bundled, sources_in
from rig.core.errors import BadInput

_HEADER_FOLDERS = ("", "src", "include")
_NOT_CODE = "-<example*/> -<extras/> -<test*/>"
_INCLUDE = re.compile(r'^\s*#\s*include\s*[<"](\w+\.h)', re.MULTILINE)
# The Library Manager's names for common headers, where they are not the header's own with spaces for underscores.
_NAMES = {
    "Adafruit_GFX": "Adafruit GFX Library",
    "Adafruit_I2CDevice": "Adafruit BusIO",
    "Adafruit_SPIDevice": "Adafruit BusIO",
    "Adafruit_Sensor": "Adafruit Unified Sensor",
    "Adafruit_PCD8544": "Adafruit PCD8544 Nokia 5110 LCD library",
    "Adafruit_ST7735": "Adafruit ST7735 and ST7789 Library",
    "Adafruit_ST7789": "Adafruit ST7735 and ST7789 Library",
    "DHT": "DHT sensor library",
    "MD_MAX72xx": "MD_MAX72XX",
    "MD_Parola": "MD_Parola",
    "SSD1306AsciiWire": "SSD1306Ascii",
    "TFT_eSPI": "TFT_eSPI",
    "TimeLib": "Time",
    "U8g2lib": "U8g2",
    "U8x8lib": "U8g2",
}


@dataclass(frozen=True)
class Library:
    """In either of Arduino's layouts, or in PlatformIO's."""

    folder: Path
    for_platformio: bool

    @cached_property
    def properties(self) -> dict[str, str]:
        return read_properties(self.folder / "library.properties")

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """PlatformIO's library.json."""
        path = self.folder / "library.json"
        try:
            return dict(json.loads(path.read_bytes())) if self.for_platformio and path.is_file() else {}
        except (ValueError, TypeError) as error:
            raise BadInput(f"{path} is not valid JSON: {error}") from None

    @property
    def names(self) -> set[str]:
        given = self.properties.get("name", ""), str(self.manifest.get("name", ""))
        return {_plain(name) for name in (self.folder.name, *given) if name}

    @property
    def top(self) -> Path:
        """Where its sources are."""
        if given := self._setting("srcDir"):
            return self.folder / given[0]
        flat = not (self.folder / "src").is_dir() or (not self.properties and any(self.folder.glob("*.h")))
        return self.folder if flat else self.folder / "src"

    @property
    def flags(self) -> list[str]:
        """For its own code, and for code that includes it."""
        folders = [self.top, self.top / "utility", *(self.folder / name for name in self._setting("includeDir"))]
        includes = [f"-I{folder}" for folder in (*folders, self.folder / "include") if folder.is_dir()]
        return [*includes, *split_flags(self._setting("flags"), self.folder)]

    def sources(self) -> list[Path]:
        if rules := self._setting("srcFilter"):
            return filtered_sources(self.top, " ".join(rules))
        if self.top != self.folder:
            return filtered_sources(self.top, "+<*>")
        if self.for_platformio and not self.properties:
            return filtered_sources(self.top, f"+<*> {_NOT_CODE}")
        return sources_in(self.top, "utility", "src")

    def _setting(self, name: str) -> list[str]:
        value = self.manifest.get("build", {}).get(name, [])
        return [value] if isinstance(value, str) else list(value)


class Libraries:
    """All that a sketch could use."""

    def __init__(self, sketch: Sketch, of_the_core: Sequence[Path], architecture: str, inputs: Inputs) -> None:
        self._sketch, self._architecture, self._inputs = sketch, architecture, inputs
        library_path = [*sketch.library_path, *of_the_core]
        inputs.add_folders(library_path)
        installed = [folder for parent in library_path for folder in sorted(parent.glob("[!.]*/"))]
        self._folders = [*sketch.libraries, *installed, bundled("riglink")]
        self.header_folders = [folder / inner for folder in self._folders for inner in _HEADER_FOLDERS]

    def providing(self, header: str) -> Library | None:
        """As the Arduino IDE chooses: by architecture, then by a name like the header's, and then by its place."""
        places = [(folder, folder / inner / header) for folder in self._folders for inner in _HEADER_FOLDERS]
        self._inputs.add_folders({path.parent for _, path in places})
        holders = [self._open(folder) for folder, path in places if path.is_file()]
        if self._sketch.environment is not None:  # a library.json may keep headers elsewhere
            holders += [self._open(folder) for folder in self._folders if (folder / "library.json").is_file()]
        ignored, wanted = set(map(_plain, self._sketch.ignored)), set(map(_bare_name, self._sketch.wanted))

        def unfitness(library: Library) -> tuple[bool, ...]:
            architectures = set(library.properties.get("architectures", "*").replace(" ", "").split(","))
            unnamed = not library.names & {_plain(Path(header).stem), *wanted}
            return library.folder not in self._sketch.libraries, not architectures & {"*", self._architecture}, unnamed

        usable = [library for library in holders if _finds(library.flags, header) and not library.names & ignored]
        return min(usable, key=unfitness, default=None)

    def advice(self, header: str) -> str:
        """How to install the library that has this header, with all others that the project lists and lacks."""
        sketch = self._sketch
        installed = {name for folder in self._folders for name in self._open(folder).names}
        absent = [name for name in sketch.wanted if _bare_name(name) not in installed]
        stems = [Path(name).stem for name in (header, *self._others_missing())]
        guesses = list(dict.fromkeys(_NAMES.get(stem, stem.replace("_", " ")) for stem in stems))
        if sketch.environment is not None:
            words = ["pio", "pkg", "install", "-d", str(sketch.folder), "-e", sketch.environment]
            words += [] if absent else [word for guess in guesses for word in ("-l", guess)]
            command, parent = shlex.join(words), sketch.folder / "lib"
        else:
            command = shlex.join(["arduino-cli", "lib", "install", *(absent or guesses)])
            parent = sketch.folder / "libraries"
        guessed = f"The library is probably {', and it also needs '.join(guesses)}"
        lacking = f"The project needs {', '.join(absent)}" if absent else guessed
        return f"{lacking}. To install: {command}\nOr unpack it in {parent} or in ~/Arduino/libraries."

    def _others_missing(self) -> list[str]:
        """The well-known headers that the sketch includes, and that are neither beside it nor in any library."""
        sketch = self._sketch
        included = [
            (file, name)
            for file in (*sketch.tabs, *sketch.sources)
            for name in _INCLUDE.findall(file.read_text("utf-8-sig", "replace"))
            if Path(name).stem in _NAMES or name.startswith("Adafruit_")
        ]
        return [name for file, name in included if not (file.with_name(name).exists() or self.providing(name))]

    def _open(self, folder: Path) -> Library:
        self._inputs.add_files([folder / "library.properties", folder / "library.json"])
        return Library(folder, self._sketch.environment is not None)


def read_properties(path: Path) -> dict[str, str]:
    """A file of Arduino's `key=value` lines. One that is not there is empty."""
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() else []
    pairs = (line.partition("=") for line in lines if "=" in line and not line.lstrip().startswith("#"))
    return {key.strip(): value.strip() for key, _, value in pairs}


def _finds(flags: Iterable[str], header: str) -> bool:
    return any(Path(flag[2:], header).is_file() for flag in flags if flag.startswith("-I"))


def _bare_name(wanted: str) -> str:
    """From "adafruit/Adafruit GFX Library@^1.11", or from a repository's address."""
    return _plain(re.split("[@#]", wanted)[0].rstrip("/").rpartition("/")[2].removesuffix(".git"))


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower().removesuffix("-master").removesuffix("-main"))
