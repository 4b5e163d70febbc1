"""One fault, as a change to one file of a game's firmware."""

import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

from rig.core.errors import BadInput
from rig.project.games import Project
from rig.targets.bench import Bench

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Mutant:
    name: str
    kind: str
    file: str  # relative to the folder of the game's rig.toml
    old: str  # occurs exactly once in the file
    new: str
    equivalent: str = ""  # why it cannot change what the game does
    unseen: str = ""  # what it changes that the rig does not look at

    def changed(self, source: str) -> str:
        if (count := source.count(self.old)) != 1:
            raise BadInput(f"the mutant {self.name} no longer applies: {self.file} has {self.old!r} {count} times")
        return source.replace(self.old, self.new)

    def apply(self, project: Project, scratch: Path) -> Bench:
        """Copy the firmware into `scratch` with this fault in it, and give the bench that runs the copy."""
        config = project.config
        copy = scratch / config.folder.name
        shutil.copytree(config.folder, copy, ignore=shutil.ignore_patterns(".*", config.suite.name))
        path = copy / self.file
        path.write_text(self.changed(path.read_text(encoding="utf-8")), encoding="utf-8")
        return Bench(firmware=copy / config.firmware.relative_to(config.folder))


def games() -> list[str]:
    return sorted({path.name.partition(".")[0] for path in FOLDER.glob("*.toml")}, reverse=True)


def mutants_of(game: str) -> list[Mutant]:
    """Those of GAME.toml, then those of any GAME.*.toml."""
    paths = [FOLDER / f"{game}.toml", *sorted(FOLDER.glob(f"{game}.*.toml"))]
    return [Mutant(**entry) for path in paths for entry in tomllib.loads(path.read_text(encoding="utf-8"))["mutant"]]
