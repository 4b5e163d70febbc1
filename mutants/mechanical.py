"""`python -m mutants.mechanical` draws the Uno's mechanical mutants afresh, with no regard to what the suite tests."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from mutants.mutant import FOLDER, Mutant
from rig.core.errors import RigError
from rig.project.games import Project, find_project
from rig.targets.open import open_target

GAME, FILES, COUNT, SEED = "uno", ("uno.ino", "Oled.cpp"), 30, 1

# Each operator's name, what it looks for in a line of code, and what it puts there.
OPERATORS = (
    ("boundary", r" ([<>]) ", r" \1= "),
    ("boundary", r" ([<>])= ", r" \1 "),
    ("negation", r" == ", " != "),
    ("negation", r" != ", " == "),
    ("negation", r"!(?=\w)", ""),
    ("logic", r" && ", " || "),
    ("logic", r" \|\| ", " && "),
    ("arithmetic", r" \+(=?) ", r" -\1 "),
    ("arithmetic", r" -(=?) ", r" +\1 "),
    ("plus-one", r"(?<![\w.])(\d+)\b", r"(\1 + 1)"),
    ("deletion", r"(?<=  )(?!return|const)[\w.\[\]]+(?:\(.*\)| [-+]?= .*|\+\+);$", ";"),
)


def candidates(file: str, source: str) -> Iterator[Mutant]:
    """Every single change inside a function. Lines that occur twice are left out, as a mutant could not name them."""
    function = ""
    for line in source.splitlines():
        code = line.partition("  //")[0]
        if header := re.match(r"\w+ (?:\w+::)?(\w+)\(.*\{", code):
            function = header[1]
        elif not code.startswith((" ", "#")) and code:
            function = ""
        if function and source.count(code) == 1:
            for operator, pattern, replacement in OPERATORS:
                for found in re.finditer(pattern, code):
                    new = code[: found.start()] + found.expand(replacement) + code[found.end() :]
                    yield Mutant(f"{function}-{operator}", "mechanical", file, code, new)


def builds(project: Project, mutant: Mutant) -> bool:
    with TemporaryDirectory() as scratch:
        try:
            open_target(project, mutant.apply(project, Path(scratch))).close()
        except RigError:
            return False
    return True


def main() -> None:
    project = find_project(GAME)
    every = [one for file in FILES for one in candidates(file, (project.config.folder / file).read_text("utf-8"))]
    Random(SEED).shuffle(every)
    lines = [f"# Drawn from {len(every)} by `python -m mutants.mechanical`. Only the reasons were added afterwards."]
    for number, mutant in enumerate(islice((one for one in every if builds(project, one)), COUNT), 1):
        fields = asdict(replace(mutant, name=f"m{number:02}-{mutant.name}"))
        lines += ["", "[[mutant]]", *(f"{key} = {json.dumps(value)}" for key, value in fields.items() if value)]
    (FOLDER / f"{GAME}.mechanical.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
