import re
from pathlib import Path

import pytest

from rig.build.avr import build
from rig.core.session import screens_of
from rig.core.trace import Trace
from rig.project.games import find_project
from rig.targets.avr.idioms import Mark
from rig.targets.avr.passes import find_passes
from rig.targets.bench import Bench
from rig.targets.open import open_target

SOURCE = (Path(__file__).with_name("shapes") / "shapes.ino").read_text()
SHAPES = re.findall(r"\w+", re.search(r"enum Shape \{(.*?)\}", SOURCE)[1])
SPANS = [(frozenset(held), ticks) for held, ticks in [("a", 1), ("", 2), ("ab", 3), ("b", 1), ("a", 2), ("", 2)]]


def play_every_shape(folder, option, suffix):
    (folder / "shapes.ino").write_text(f"#define {option}\n{SOURCE}")
    (folder / "rig.toml").write_text('name = "shapes"\n[buttons]\na = 2\nb = 3\n[analog]\nA0 = "seed"')
    project = find_project(None, config=folder)
    with open_target(project, Bench(firmware=build(folder).with_suffix(suffix))) as target:
        traces = {shape: Trace("shapes", 0, seed).with_spans(SPANS) for seed, shape in enumerate(SHAPES)}
        shown = {shape: list(screens_of(project.game, trace, target)) for shape, trace in traces.items()}
        assert ("by its pins" in target.origin.detail) == (option != "LINKED")
    return {shape: [(tick, *screen.data[:2]) for tick, screen in screens] for shape, screens in shown.items()}


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    return play_every_shape(tmp_path_factory.mktemp("linked"), "LINKED", ".elf")


@pytest.mark.parametrize("option", ["PLAIN", "PRINTS", "SERIAL_EVENT"])
def test_a_hex_shows_the_same_screens_on_the_same_ticks_as_with_riglink(linked, tmp_path, option):
    unchanged = play_every_shape(tmp_path, option, ".hex")
    assert unchanged == linked
    assert all(tick == passes for screens in unchanged.values() for tick, passes, _ in screens)
    assert unchanged["PAUSE_AFTER_PRESS"][-1] == (11, 11, 2)


START_UP = "0e940600 0c940002 0c940000"  # main() follows, and begins with a call of setup()
CALL, CALL_ZERO = "0e940003", "0e940000"


@pytest.mark.parametrize(
    ("tail", "end"),
    [
        (f"2097 e1f3 {CALL} f9cf", 22),  # without LTO
        (f"2097 e1f3 {CALL} 8823 c1f3 {CALL_ZERO} f5cf", 22),  # gcc 7.3, with Serial
        (f"80e0 90e0 892b 09f4 f9cf {CALL_ZERO} f6cf", 26),  # a test too far from the loop's head for a branch
        ("fdcf", None),  # a loop of the firmware's own
    ],
)
def test_other_compilers_loops_are_known_by_their_code(tail, end):
    marks = list(find_passes(bytes.fromhex(f"{START_UP} {CALL} {CALL} {tail}")))
    assert marks == ([(16, Mark.ENTERS_LOOP), (end, Mark.ENDS_PASS)] if end else [])
