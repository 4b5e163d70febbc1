import re
from pathlib import Path

import pytest

from rig.boards import BOARDS
from rig.build.avr import build
from rig.core.session import Session
from rig.core.trace import Preload, Trace
from rig.project.config import parse_config
from rig.project.games import find_project
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.program import load_program
from rig.targets.bench import Bench
from rig.targets.open import open_target


def modes_of(sketch):
    """The names in its `enum Mode`."""
    source = re.sub("//.*", "", (sketch / f"{sketch.name}.ino").read_text())
    return re.findall(r"\w+", re.search(r"enum Mode \{(.*?)\}", source, re.DOTALL)[1])


PROBE = Path(__file__).with_name("probe")
MODES = modes_of(PROBE)
NOTHING = Preload()


@pytest.fixture(scope="session")
def probe_elf():
    return build(PROBE)


@pytest.fixture
def probe(probe_elf, tmp_path):
    """Boots one of probe.ino's programs, from its HEX unless told otherwise. `wiring` is the top of a rig.toml."""

    def boot(mode, wiring="", firmware=None, buttons='go = "D3"'):
        (tmp_path / "rig.toml").write_text(f'{wiring}\n[buttons]\n{buttons}\n[analog]\nA0 = "seed"\nA2 = 700\n')
        bench = Bench(firmware=firmware or probe_elf.with_suffix(".hex"))
        target = open_target(find_project(None, config=tmp_path), bench)
        target.reset(MODES.index(mode), {})
        return target

    return boot


@pytest.fixture
def probe_board(probe_elf):
    """A board that holds one of probe.ino's programs, and has not yet run."""
    return lambda mode: EmulatedBoard(
        parse_config({"analog": {"A0": MODES.index(mode)}}, PROBE), load_program(probe_elf)
    )


@pytest.fixture
def session_of(tmp_path):
    """Starts one of a sketch's programs, which the pin `chooser` picks. `wiring` is the middle of a rig.toml."""

    def start(sketch, mode, wiring, *, board="uno", suffix=".elf", chooser="A0", preload=NOTHING, observers=()):
        (tmp_path / "rig.toml").write_text(f'board = "{board}"\n{wiring}\n[analog]\n{chooser} = "seed"\n')
        project = find_project(None, config=tmp_path)
        target = open_target(project, Bench(firmware=build(sketch, BOARDS[board]).with_suffix(suffix)))
        trace = Trace(project.game.name, 0, modes_of(sketch).index(mode), **preload._asdict())
        return Session(project.game, target, trace, observers=observers)

    return start
