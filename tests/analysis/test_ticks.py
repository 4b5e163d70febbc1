import re
from pathlib import Path

import pytest

from rig.build.avr import build
from rig.core.session import screens_of
from rig.core.trace import Trace
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target

SKETCH = Path(__file__).with_name("shapes") / "shapes.ino"
SHAPES = re.findall(r"\w+", re.search(r"enum Shape \{(.*?)\}", SKETCH.read_text(), re.DOTALL)[1])
ORDINARY = [shape for shape in SHAPES if not shape.startswith("OWN_LOOP")]
SPANS = [(frozenset(held), ticks) for held, ticks in [("a", 1), ("", 2), ("ab", 3), ("b", 1), ("a", 2), ("", 2)]]
OTHER_BUILDS = [
    ("-Os", "PRINTS"),
    ("-Os", "OWN_MAIN"),
    ("-O2", "PLAIN"),
    ("-O2", "SERIAL_EVENT"),
    ("-O2 -flto", "PLAIN"),
    ("-O2 -flto", "PRINTS"),
    ("-O2 -flto", "SERIAL_EVENT"),
]


def play(folder, firmware, shapes=ORDINARY, *, linked=False):
    """For each shape, the tick, the number of passes and the count wherever the screen changed."""
    (folder / "rig.toml").write_text('name = "shapes"\n[buttons]\na = 2\nb = 10\n[analog]\nA0 = "seed"')
    project = find_project(None, config=folder)
    with open_target(project, Bench(firmware=firmware)) as target:
        traces = {shape: Trace("shapes", 0, SHAPES.index(shape)).with_spans(SPANS) for shape in shapes}
        shown = {shape: list(screens_of(project.game, trace, target)) for shape, trace in traces.items()}
        assert ("by its pins" in target.origin.detail) != linked
    return {shape: [(tick, *screen.data[:2]) for tick, screen in screens] for shape, screens in shown.items()}


def build_as_usual(folder, option):
    (folder / "shapes.ino").write_text(f"#define {option}\n{SKETCH.read_text()}")
    return build(folder / "shapes.ino")


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    return play(folder, build_as_usual(folder, "LINKED"), linked=True)


@pytest.mark.parametrize("option", ["PLAIN", "PRINTS", "SERIAL_EVENT"])
def test_a_hex_shows_the_same_screens_on_the_same_ticks_as_with_riglink(linked, tmp_path, option):
    unchanged = play(tmp_path, build_as_usual(tmp_path, option).with_suffix(".hex"))
    assert unchanged == linked
    assert all(tick == passes for screens in unchanged.values() for tick, passes, _ in screens)
    assert unchanged["PAUSE_AFTER_PRESS"][-1] == (11, 11, 2)


@pytest.mark.parametrize("suffix", [".elf", ".hex"])
@pytest.mark.parametrize(("flags", "option"), OTHER_BUILDS)
def test_so_does_a_build_with_other_flags(linked, tmp_path, build_with, flags, option, suffix):
    assert play(tmp_path, build_with(SKETCH, flags, option=option).with_suffix(suffix)) == linked


def test_each_turn_of_a_loop_that_waits_or_redraws_is_a_tick(tmp_path):
    shown = play(tmp_path, build_as_usual(tmp_path, "PLAIN"), [shape for shape in SHAPES if shape not in ORDINARY])
    counts = {shape: {tick: count for tick, _, count in screens if tick} for shape, screens in shown.items()}
    while_held = {1: 1, 3: 1, 4: 2, 5: 3, 6: 4, 8: 5, 9: 6, 11: 6}  # a release ends the pass, and shows nothing new
    assert counts["OWN_LOOP_UNTIL_RELEASE"] == counts["OWN_LOOP_REDRAWS_WHILE_HELD"] == while_held
    assert counts["OWN_LOOP_REDRAWS_FOR_EVER"] == {1: 1, 4: 12, 5: 23, 6: 34, 7: 44, 8: 45, 9: 46}
