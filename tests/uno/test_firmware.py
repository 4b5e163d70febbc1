"""The real binary on the emulated board: faults are caught on the right tick, and trouble is called what it is."""

import json
import shlex

import pytest
from PIL import Image

from benchmarks.wire import plug_in
from rig import Bench, find_project, load_trace, open_target, replay

LAST_WAIT = "  delay(10);\n}"


def on_tick(code):
    return f"  static int tick;\n  tick++;\n  {code}\n{LAST_WAIT}"


def command(*bytes):
    writes = "".join(f"Wire.write({byte}); " for byte in (0, *bytes))
    return f"{{ Wire.beginTransmission(0x3D); {writes}Wire.endTransmission(); }}"


FLICKER = """
  if (tick == 50) oled.repaint({0, 63, 1, 1}, [] { oled.fill({0, 63, 1, 1}); });
  if (tick == 51) show({0, 63, 1, 1});"""


@pytest.mark.parametrize(
    ("old", "new", "file", "tick", "view"),
    [
        ("button != (heading ^ 2)", "button != NORTH", "uno.ino", 64, "dump"),
        ("++ticksSinceMove >= moveDelay", "++ticksSinceMove > moveDelay", "uno.ino", 34, "dump"),
        (LAST_WAIT, on_tick("if (tick == 64) delay(1);"), "uno.ino", 64, "waits"),
        (LAST_WAIT, on_tick(FLICKER), "uno.ino", 50, "dump"),
        (LAST_WAIT, on_tick(f"if (tick == 50) {command(0xA7)} if (tick == 51) {command(0xA6)}"), "uno.ino", 50, "bus"),
        ("0xA1, 0xC8,", "0xA0, 0xC8,", "Oled.cpp", 0, "bus"),
        ("0x21, area.x,", "0x21, (uint8_t)(area.x & ~1),", "Oled.cpp", 64, "bus"),
    ],
    ids=["rule", "timing", "a wait", "one pixel for one tick", "panel for one tick", "driver set-up", "driver window"],
)
def test_a_fault_fails_at_the_right_tick(rig, trace_file, edited, old, new, file, tick, view):
    done = rig("replay", trace_file(), "--firmware", edited(old, new, f"uno/{file}"), "--json", status=1)
    verdict = json.loads(done.stdout)
    assert (verdict["verdict"], verdict["tick"], verdict["subject"]) == ("mismatch", tick, view)


def test_a_mismatch_is_explained_drawn_and_repeatable(rig, trace_file, edited, tmp_path):
    said = rig("replay", trace_file(), "--firmware", edited(LAST_WAIT, on_tick(FLICKER)), status=1).stdout
    assert "tick 50: 1 pixel differs in the firmware's RAM, within x 0..0, y 63..63" in said
    assert "tick 40 up, tick 41 released" in said and "difference" in said and "▄" in said
    with Image.open(next(tmp_path.glob("rig-out/*.png"))) as picture:
        assert (16, (255, 60, 60)) in picture.getcolors(1 << 16)
    again = shlex.split(said.partition("replay: rig ")[2])
    assert "tick 50" in rig(*again, status=1).stdout
    assert len(list(tmp_path.glob("rig-out/*.json"))) == 1


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("moveDelay = 30", "moveDelay = 29", "built with other settings: its move_delay is 29"),
        ("LEFT_PIN = 4", "LEFT_PIN = 6", "reads 'left' on pin 6"),
        (LAST_WAIT, on_tick("if (tick == 100) { wdt_enable(WDTO_15MS); for (;;) {} }"), "the board rebooted"),
        (LAST_WAIT, on_tick("wdt_enable(WDTO_250MS); if (tick == 100) delay(400);"), "the board rebooted"),
        (LAST_WAIT, on_tick("if (tick == 50) { TWBR = 255; TWSR = 3; }"), "SDA or SCL is held low"),
    ],
    ids=["other settings", "other pin", "reboot", "a wait that trips the watchdog", "a bus that stalls"],
)
def test_trouble_that_is_not_a_wrong_screen_exits_3(rig, trace_file, edited, old, new, said):
    done = rig("replay", trace_file(), "--firmware", edited(old, new), status=3)
    assert said in done.stdout + done.stderr


@pytest.mark.parametrize(("address", "status", "said"), [("0x3C", 0, "MATCH"), ("0x20", 3, "no panel answers")])
def test_the_panel_is_looked_for_at_both_addresses(rig, root, trace_file, tmp_path, address, status, said):
    config = (root / "firmware/uno/rig.toml").read_text().replace("0x3D", address)
    (tmp_path / "rig.toml").write_text(config)
    done = rig("replay", trace_file(), "--firmware", root / "firmware/uno", status=status)
    assert said in done.stdout + done.stderr


def test_frames_are_the_devices_own_even_when_wrong(rig, trace_file, edited, tmp_path):
    rig("frames", trace_file(ticks=70), "--firmware", edited(LAST_WAIT, on_tick(FLICKER)), "--out", "a/b")
    assert sorted(int(path.stem) for path in tmp_path.glob("a/b/*.png")) == [0, 34, 50, 51, 64]


def test_build_prints_the_binary_last(rig):
    with open(rig("build", "uno").stdout.splitlines()[-1], "rb") as binary:  # noqa: PTH123
        assert binary.read(4) == b"\x7fELF"


def test_stored_captures_and_bug_traces_replay_on_the_firmware(rig, root):
    stored = [*root.glob("captures/uno-*.capture"), *root.glob("captures/bugs/uno-*.trace.json")]
    assert len(stored) >= 4
    for path in stored:
        assert ("known bug" in rig("replay", path).stdout) or path.parent.name != "bugs"


def test_the_screens_before_a_hang_are_kept(rig, trace_file, edited, tmp_path):
    hangs = edited(LAST_WAIT, on_tick('while (tick == 100) asm("");'))  # a newer gcc drops an empty loop
    assert "is stuck" in rig("frames", trace_file(), "--firmware", hangs, "--gif", "a.gif", status=1).stderr
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 4


def test_a_change_that_is_not_declared_fails_on_a_port_too(trace_file, edited):
    project = find_project("uno")
    bench = Bench(firmware=edited("oled.takeChange())", "oled.takeChange() && promptIsShown)"))
    with open_target(project, bench) as emulator:
        for target in (emulator, plug_in(project, bench)[1]):
            verdict = replay(project.game, load_trace(trace_file()), target)
            assert verdict.status == 1 and "when RIGLINK_CHANGED was false" in verdict.failure.message
