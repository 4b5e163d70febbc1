"""The real binary on the emulated board: faults are caught on the right tick, and trouble is called what it is."""

import json
import shlex
import shutil
from dataclasses import replace

import pytest
from PIL import Image

from benchmarks.wire import plug_in
from rig import Bench, find_project, load_trace, open_target, replay
from rig.core.recorder import Recorder
from rig.core.verify import replay_file
from rig.project.games import project_of

LAST_WAIT = "  delay(10);\n}"


def command(*bytes):
    writes = "".join(f"Wire.write({byte}); " for byte in (0, *bytes))
    return f"{{ Wire.beginTransmission(0x3D); {writes}Wire.endTransmission(); }}"


# One build has all these faults, and EEPROM's first byte picks one. Each is an edit, or code for the end of loop().
EDITS = {
    "rule": ("uno.ino", "button != (heading ^ 2)", "button != (FAULT ? NORTH : heading ^ 2)"),
    "timing": ("uno.ino", "++ticksSinceMove >= moveDelay", "++ticksSinceMove >= moveDelay + FAULT"),
    "driver window": ("Oled.cpp", "0x21, area.x,", "0x21, (uint8_t)(FAULT ? area.x & ~1 : area.x),"),
    "flicker": ("Oled.cpp", "  scene();", "  if (FAULT) flush(area);\n  scene();"),
}
ON_A_TICK = {
    "a wait": "if (tick == 64) delay(1);",
    "one pixel for one tick": """
        if (tick == 50) oled.repaint({0, 63, 1, 1}, [] { oled.fill({0, 63, 1, 1}); });
        if (tick == 51) show({0, 63, 1, 1});""",
    "panel for one tick": f"if (tick == 50) {command(0xA7)} if (tick == 51) {command(0xA6)}",
    "reboot": "if (tick == 100) { wdt_enable(WDTO_15MS); for (;;) {} }",
    "a wait that trips the watchdog": "wdt_enable(WDTO_250MS); if (tick == 100) delay(400);",
    "a bus that stalls": "if (tick == 50) { TWBR = 255; TWSR = 3; }",
    "hang": 'while (tick == 100) asm("");',  # a newer gcc drops an empty loop
}
NUMBERS = {fault: number for number, fault in enumerate([*EDITS, *ON_A_TICK])}


@pytest.fixture(scope="module")
def faulty_sketch(root, tmp_path_factory):
    def is_on(fault):
        return f"(eeprom_read_byte(0) == {NUMBERS[fault]})"

    folder = shutil.copytree(root / "firmware/uno", tmp_path_factory.mktemp("faulty") / "uno")
    ending = "".join(f"if {is_on(fault)} {{ {code} }}\n" for fault, code in ON_A_TICK.items())
    edits = [(file, old, new.replace("FAULT", is_on(fault))) for fault, (file, old, new) in EDITS.items()]
    for file, old, new in [*edits, ("uno.ino", LAST_WAIT, f"static int tick;\ntick++;\n{ending}{LAST_WAIT}")]:
        source = (folder / file).read_text()
        assert source.count(old) == 1
        (folder / file).write_text("#include <avr/eeprom.h>\n" + source.replace(old, new))
    return folder


@pytest.fixture
def with_fault(faulty_sketch, trace_file):
    """The arguments of a command that plays the usual trace on firmware with this fault."""
    return lambda fault, **fields: (trace_file(eeprom=f"{NUMBERS[fault]:02x}", **fields), "--firmware", faulty_sketch)


@pytest.mark.parametrize(("fault", "subject"), [("a wait", "waits"), ("flicker", "flicker")])
def test_a_capture_catches_what_leaves_each_screen_as_it_was(with_fault, faulty_sketch, tmp_path, fault, subject):
    trace, good, bad = load_trace(with_fault(fault)[0]), tmp_path / "good.capture", tmp_path / "bad.capture"
    project = project_of(replace(find_project("uno").config, model=None))

    def failure(firmware, path):
        with open_target(project, Bench(firmware=firmware)) as target:
            return replay_file(project.game, path, load_trace(path), target).failure

    for firmware, path in ((None, good), (faulty_sketch, bad)):
        with open_target(project, Bench(firmware=firmware)) as target, Recorder(path, trace, target.origin) as recorder:
            replay(project.game, trace, target, observers=[recorder])
        assert not failure(firmware, path)
    assert failure(faulty_sketch, good).subject == subject


def test_the_faulty_sketch_is_right_until_a_fault_is_picked(rig, trace_file, faulty_sketch):
    assert "MATCH" in rig("replay", trace_file(), "--firmware", faulty_sketch).stdout


@pytest.mark.parametrize(
    ("fault", "tick", "view"),
    [
        ("rule", 64, "dump"),
        ("timing", 34, "dump"),
        ("a wait", 64, "waits"),
        ("one pixel for one tick", 50, "dump"),
        ("panel for one tick", 50, "bus"),
        ("driver window", 64, "bus"),
    ],
)
def test_a_fault_fails_at_the_right_tick(rig, with_fault, fault, tick, view):
    verdict = json.loads(rig("replay", *with_fault(fault), "--json", status=1).stdout)
    assert (verdict["verdict"], verdict["tick"], verdict["subject"]) == ("mismatch", tick, view)


def test_a_wrong_set_up_fails_at_power_on(rig, trace_file, edited):
    firmware = edited("0xA1, 0xC8,", "0xA0, 0xC8,", "uno/Oled.cpp")
    verdict = json.loads(rig("replay", trace_file(), "--firmware", firmware, "--json", status=1).stdout)
    assert (verdict["verdict"], verdict["tick"], verdict["subject"]) == ("mismatch", 0, "bus")


def test_a_mismatch_is_explained_drawn_and_repeatable(rig, with_fault, tmp_path):
    said = rig("replay", *with_fault("one pixel for one tick"), status=1).stdout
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
    ],
    ids=["other settings", "other pin"],
)
def test_firmware_that_does_not_suit_the_trace_exits_3(rig, trace_file, edited, old, new, said):
    done = rig("replay", trace_file(), "--firmware", edited(old, new), status=3)
    assert said in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("reboot", "the board rebooted"),
        ("a wait that trips the watchdog", "the board rebooted"),
        ("a bus that stalls", "SDA or SCL is held low"),
    ],
)
def test_trouble_that_is_not_a_wrong_screen_exits_3(rig, with_fault, fault, said):
    done = rig("replay", *with_fault(fault), status=3)
    assert said in done.stdout + done.stderr


@pytest.mark.parametrize(("address", "status", "said"), [("0x3C", 0, "MATCH"), ("0x20", 3, "no panel answers")])
def test_the_panel_is_looked_for_at_both_addresses(rig, root, trace_file, tmp_path, address, status, said):
    config = (root / "firmware/uno/rig.toml").read_text().replace("0x3D", address)
    (tmp_path / "rig.toml").write_text(config)
    done = rig("replay", trace_file(), "--firmware", root / "firmware/uno", status=status)
    assert said in done.stdout + done.stderr


def test_frames_are_the_devices_own_even_when_wrong(rig, with_fault, tmp_path):
    rig("frames", *with_fault("one pixel for one tick", ticks=70), "--out", "a/b")
    assert sorted(int(path.stem) for path in tmp_path.glob("a/b/*.png")) == [0, 34, 50, 51, 64]


def test_build_prints_the_binary_last(rig):
    with open(rig("build", "uno").stdout.splitlines()[-1], "rb") as binary:  # noqa: PTH123
        assert binary.read(4) == b"\x7fELF"


def test_stored_captures_and_bug_traces_replay_on_the_firmware(rig, root):
    stored = [*root.glob("captures/uno-*.capture"), *root.glob("captures/bugs/uno-*.trace.json")]
    assert len(stored) >= 4
    for path in stored:
        assert ("known bug" in rig("replay", path).stdout) or path.parent.name != "bugs"


def test_the_screens_before_a_hang_are_kept(rig, with_fault, tmp_path):
    assert "is stuck" in rig("frames", *with_fault("hang"), "--gif", "a.gif", status=1).stderr
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 4


def test_a_change_that_is_not_declared_fails_on_a_port_too(trace_file, edited):
    project = find_project("uno")
    bench = Bench(firmware=edited("oled.takeChange())", "oled.takeChange() && promptIsShown)"))
    with open_target(project, bench) as emulator:
        for target in (emulator, plug_in(project, bench)[1]):
            verdict = replay(project.game, load_trace(trace_file()), target)
            assert verdict.status == 1 and "when RIGLINK_CHANGED was false" in verdict.failure.message
