import json

import pytest

from rig.bus.simulate import OLED_SET_UP, I2cAnalyser
from rig.core.model import model_screens
from rig.core.pictures import load_png
from rig.core.trace import read_trace
from rig.project.games import find_project
from rig.recordings import replay_recording


@pytest.fixture(scope="module")
def trace(root):
    return root / "captures/uno-meal-and-crash.trace.json"


@pytest.fixture(scope="module")
def screens(trace):
    return dict(model_screens(find_project("uno").game, read_trace(trace)))


def beside(trace, suffix):
    return trace.with_name(f"uno-meal-and-crash.{suffix}")


def capture(path, frames, then=b""):
    bus = I2cAnalyser(400_000)
    bus.write(b"\0" + OLED_SET_UP)
    for frame in frames:
        bus.screen(frame)
    bus.write(b"\0" + then)
    return bus.save(path, 1_000_000)


@pytest.fixture
def faulty(tmp_path, screens):
    """One pixel is wrong from tick 145 on."""
    frames = [screen.data if tick < 145 else b"\1" + screen.data[1:] for tick, screen in screens.items()]
    return capture(tmp_path / "faulty.sr", frames)


@pytest.mark.parametrize(("suffix", "view"), [("sr", "bus"), ("mp4", "glass")])
def test_a_recording_is_decoded_judged_and_explained(rig, tmp_path, trace, screens, suffix, view):
    recording = beside(trace, suffix)
    rig("decode", recording, "--out", "new/screens")
    assert [load_png(path) for path in sorted((tmp_path / "new/screens").iterdir())] == list(screens.values())

    verdict = json.loads(rig("replay", trace, "--on", recording, "--json").stdout)
    assert (verdict["verdict"], verdict["on"], verdict["observed"]) == ("match", "file", [view])
    assert "not on which ticks" in verdict["notes"][-1]

    rig("infer", recording, "--game", "uno", "--out", "found.trace.json")
    found = model_screens(find_project("uno").game, read_trace(tmp_path / "found.trace.json"))
    assert [screen for _, screen in found] == list(screens.values())


def test_replay_names_the_first_wrong_tick_and_its_command_repeats_it(rig, tmp_path, trace, faulty):
    verdict = json.loads(rig("replay", trace, "--on", faulty, "--json", "--report", "r.html", status=1).stdout)
    again = json.loads(rig("replay", verdict["trace"], "--on", faulty, "--json", status=1).stdout)
    assert verdict["tick"] == again["tick"] == 145
    assert "1 pixel differs" in (tmp_path / "r.html").read_text()


def test_observers_get_what_was_seen(trace, faulty, screens):
    moments = []
    verdict = replay_recording(find_project("uno"), read_trace(trace), faulty, observers=[moments.append])
    *good, last = moments
    assert all(moment.seen.views == {"bus": moment.expected.screen} and not moment.failure for moment in good)
    assert (last.tick, last.failure, last.seen.screen) == (145, verdict.failure, verdict.failure.actual)
    assert last.state["phase"] == "running"


def test_a_command_that_is_not_modelled_is_no_pass(rig, tmp_path, trace, screens):
    scrolled = capture(tmp_path / "scrolled.sr", [screen.data for screen in screens.values()], then=b"\x2f")
    assert "scrolling" in rig("replay", trace, "--on", scrolled, status=3).stdout
    assert "scrolling" in rig("decode", scrolled, "--out", "screens").stderr


def test_infer_shows_the_screen_that_it_cannot_explain_and_writes_no_trace(rig, tmp_path, faulty):
    done = rig("infer", faulty, "--game", "uno", "--out", "found.trace.json", status=1)
    assert "explains screen 5" in done.stdout
    assert not (tmp_path / "found.trace.json").exists()
    assert len(list(tmp_path.glob("found-tick*.png"))) == 1


def test_decode_replaces_its_own_screens_and_nothing_else(rig, tmp_path, trace):
    rig("decode", beside(trace, "sr"), "--out", ".")
    (tmp_path / "mine.png").write_text("mine")
    rig("decode", capture(tmp_path / "one.sr", [b"\1" * 1024]), "--out", ".")
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["000001.png", "mine.png"]


def test_decode_takes_the_height_from_the_set_up_unless_it_is_given(rig, tmp_path):
    bus = I2cAnalyser(400_000)
    bus.write(b"\0" + OLED_SET_UP + bytes.fromhex("A8 1F DA 02"), 0x3E)
    bus.write(b"\x40" + b"\1" * 1024, 0x3E)
    for options, height in (([], 32), (["--size", "128x64"], 64)):
        rig("decode", bus.save(tmp_path / "a.sr", 1_000_000), "--out", "out", "--address", "3e", *options)
        assert load_png(tmp_path / "out/000001.png").height == height


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--panel", "sdd1306"], "Did you mean 'ssd1306'"),
        (["--corners", "1,2,3"], "eight numbers"),
        (["--channels", "scl"], "LINE=NAME"),
        (["--channels", "scl=D7"], "Valid: D0, D1"),
    ],
)
def test_bad_options(rig, trace, options, message):
    assert message in rig("decode", beside(trace, "sr"), "--out", "out", *options, status=2).stderr
