import re
from pathlib import Path

import pytest

from rig.build.avr import build
from rig.project.config import parse_config
from rig.project.games import find_project
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.program import load_program
from rig.targets.bench import Bench
from rig.targets.open import open_target

PROBE = Path(__file__).with_name("probe")
MODES = re.findall(r"\w+", re.search(r"enum Mode \{(.*?)\}", (PROBE / "probe.ino").read_text(), re.DOTALL)[1])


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
