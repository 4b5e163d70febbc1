"""What release 0.1.0 wrote still opens, whole. Never write the files in version1/ again with a later release."""

from dataclasses import replace
from pathlib import Path

from rig import Session, Trace, find_project, load_trace
from rig.core.capture import Capture
from rig.core.model import ModelTarget
from rig.core.pictures import load_png
from rig.core.trace import NONE
from rig.core.verify import verify_capture

STORED = Path(__file__).with_name("version1")


def test_a_trace_is_read_and_written_again_unchanged():
    path = STORED / "meal.trace.json"
    assert load_trace(path).text() == path.read_text()


def test_a_capture_has_its_trace_and_every_screen():
    assert load_trace(STORED / "meal.capture") == load_trace(STORED / "meal.trace.json")
    with Capture(STORED / "meal.capture") as capture:
        verdict = verify_capture(find_project("uno").game, capture)
    assert (verdict.failure, verdict.trace.ticks, verdict.screens) == (None, 200, 7)


def test_a_golden_is_the_same_picture(root):
    game = find_project(None, config=root / "examples/counter").game
    session = Session(replace(game, model=None), ModelTarget(game), Trace("counter", 0))
    for _ in range(12):
        session.hold(frozenset(["up"]), 1)
        session.hold(NONE, 1)
    assert load_png(STORED / "twelve.png") == session.seen.screen


def test_the_rig_toml_that_init_wrote():
    project = find_project(None, config=STORED)
    config, panel = project.config, project.config.panel
    assert (config.name, config.board.name, config.tick_ms, project.game.size) == ("version1", "uno", None, (128, 64))
    assert (panel.type, panel.address) == ("ssd1306", 0x3C)
