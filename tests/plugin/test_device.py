"""The `device` fixture, on one sketch with a panel, parts, EEPROM and a serial port."""

import shutil
from pathlib import Path

import pytest

INPUTS = r"""
import re

import pytest

@pytest.mark.rig(eeprom=bytes([41]))
def test_a_reboot_keeps_eeprom_and_a_reset_does_not(device):
    assert device.wait_for("boots") == "boots 42"
    device.reboot()
    assert device.wait_for("boots") == "boots 43" and device.eeprom[:2] == bytes([43, 255])
    device.reset()
    assert device.wait_for("boots") == "boots 0"

@pytest.mark.rig(millis=-1000)
def test_millis_wraps(device):
    device.type("m")
    assert int(device.wait_for(re.compile(r"millis \d")).split()[1]) > (1 << 32) - 1000
    device.wait(1)
    device.type("m")
    assert int(device.wait_for("millis").split()[1]) < 1000

@pytest.mark.rig(values={"pot": 1})
def test_a_knob_lights_a_lamp(device):
    device.step(2)
    assert device.read("lamp")
    device.set("pot", 0)
    device.wait_for(lambda: not device.read("lamp"), seconds=0.1)

def test_an_encoder_turns(device):
    device.turn("dial", 3)
    device.turn("dial", -1)
    device.type("c")
    assert device.wait_for("clicks") == "clicks 2"

def test_a_wait_runs_out(device):
    device.wait_for("never printed", seconds=0.05)
"""
GOLDENS = """
import pytest

DARK = {"off": 1, "no pump": 2, "noise": 3, "blank": 4}

@pytest.mark.parametrize("seed", DARK.values(), ids=DARK)
def test_fails_dark(device, seed):
    device.reset(seed)
    device.assert_golden("refused")

@pytest.mark.rig(seed=1)
def test_passes_asking_for_darkness(device):
    device.assert_golden("asleep", dark=True)

def test_fails_lit_for_dark(device):
    device.assert_golden("lit", dark=True)

def test_passes_lit(device):
    device.assert_golden("stripes")

def test_fails_sharing_a_name(device):
    device.press("go")
    device.assert_golden("stripes")

def test_fails_later(device):
    device.assert_golden("before-an-assertion")
    assert False

@pytest.mark.rig(seed=5)
def test_fails_hanging(device):
    device.assert_golden("before-a-hang")
    device.press("go")

@pytest.mark.rig(seed=1)
def test_fails_with_no_picture(device):
    device.step(3)

@pytest.mark.rig(seed=1)
def test_passes_on_its_log(device):
    assert "boots" in device.log

@pytest.mark.rig(seed=1)
def test_passes_with_a_picture_in_one_of_its_runs(device):
    device.reset(0)
    device.step()
    device.reset(1)

def test_passes_waiting(device):
    device.hold("go")
    device.wait_for_golden("pressed", seconds=0.1)
"""


@pytest.fixture
def run(pytester):
    shutil.copytree(Path(__file__).with_name("bench"), folder := pytester.path / "bench")
    (folder / "test_goldens.py").write_text(GOLDENS)
    (folder / "test_inputs.py").write_text(INPUTS)
    return lambda *options: pytester.runpytest_subprocess("-p", "no:hypothesispytest", "-rA", *options)


def test_only_what_passed_and_can_be_seen_becomes_a_golden(pytester, run):
    for result in (run("bench/test_goldens.py", "--update-goldens"), run("bench/test_goldens.py")):
        result.assert_outcomes(passed=5, failed=9)
        assert all("::test_passes" in line for line in result.outlines if line.startswith("PASSED bench"))
        assert {path.stem for path in pytester.path.glob("bench/goldens/*")} == {"asleep", "stripes", "pressed"}
        for said in ("*dark*switched off*", "*dark*charge pump*", "*no picture reached the panel*"):
            result.stdout.fnmatch_lines([said])
        result.stdout.fnmatch_lines(["note: no picture reached the panel*other checks alone (test_passes_on_its_log*"])


def test_inputs_and_waits(run):
    result = run("bench/test_inputs.py")
    result.assert_outcomes(passed=4, failed=1)
    result.stdout.fnmatch_lines(["*'never printed' was not printed in 0.05 s*boots 0*", "*replay: pytest bench/*"])
