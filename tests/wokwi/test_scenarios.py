import base64
import json
import re
import shlex
import shutil
import zlib

import numpy as np
import pytest
from PIL import Image

from rig.core.errors import BadInput, CannotRun
from rig.core.pictures import load_png
from rig.core.screen import Format, Screen
from rig.wokwi.scenario import read_scenario
from rig.wokwi.screenshots import read_screenshot


@pytest.fixture
def project(root, pytester):
    """The example, with a function that replaces some text in one of its files."""
    shutil.copytree(root / "examples/wokwi", pytester.path, dirs_exist_ok=True)

    def edit(name, old, new):
        text = (pytester.path / name).read_text()
        assert old in text
        (pytester.path / name).write_text(text.replace(old, new))

    return edit


def test_the_example_passes_with_no_rig_toml(project, pytester):
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


MID_DRAW = """
version: 1
steps:
  - wait-serial: level 64
  - delay: 1ms
  - set-control: { part-id: knob, name: position, value: 1 }
  - delay: 29ms
  - take-screenshot: { part-id: oled, save-to: torn.png }
  - set-control: { part-id: learn, name: pressed, value: 1 }
  - delay: 400us
  - set-control: { part-id: learn, name: pressed, value: 0 }
"""
SAME_IN_PYTHON = """
def test_looking(device):
    device.wait_for("level 64")
    device.set("knob", 1)
    device.wait(0.028)
    assert device.read("oled") != device.screen
    device.hold("learn")
    device.release()
"""


def test_the_page_has_the_half_drawn_picture_that_was_looked_at_and_no_input_is_lost_in_silence(project, pytester):
    def unpacked(packed):
        return json.loads(zlib.decompress(base64.b64decode(packed)))

    pytester.makefile(".test.yaml", torn=MID_DRAW)
    result = pytester.runpytest_subprocess(
        "torn.test.yaml", pytester.makepyfile(SAME_IN_PYTHON), "--rig-config=diagram.json"
    )
    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(["note: --rig-config had no effect: a scenario*", "note: 'learn' was let go before*"])
    page = (pytester.path / "rig-out/report.html").read_text()
    scenario, test = map(json.loads, re.findall('"application/json">(.*?)</script>', page))
    [(tick, views)] = scenario["looks"]
    shown = bytearray(1024)
    for offset, digits in unpacked(views)["instant"]["patch"]:
        shown[offset : offset + len(digits) // 2] = bytes.fromhex(digits)
    assert shown == load_png(pytester.path / "torn.png").data
    assert unpacked(scenario["trace"])["buttons"] == [[tick + 1, ["learn"]], [tick + 2, []]]
    assert list(unpacked(test["looks"][0][1])) == ["instant", "bus"]


def test_a_scenario_whose_diagram_is_missing_is_not_passed_over(project, pytester):
    (pytester.path / "diagram.json").unlink()
    (pytester.path / "wokwi.toml").touch()
    result = pytester.runpytest_subprocess()
    assert result.ret == 2 and "needs a diagram.json" in result.stdout.str()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("? 0x55", "? 0x54", "step 2 (take-screenshot): against half.png, 8 pixels differ"),
        ("level > limit", "level >= limit", "step 10 (expect-pin): uno:8 is 1"),
        ("== 'l'", "== 'L'", "did not print 'level 32, limit 32' in 30 s"),
    ],
)
def test_altered_firmware_fails_and_the_command_repeats_it(project, pytester, rig, old, new, said):
    project("wokwi.ino", old, new)
    printed = rig("replay", "meter.test.yaml", cwd=pytester.path, status=1).stdout
    assert said in printed
    assert shlex.split(printed.partition("replay: ")[2])[:3] == ["rig", "replay", "meter.test.yaml"]
    [trace] = pytester.path.glob("rig-out/*.trace.json")
    rig("frames", trace, "--config", "diagram.json", "--out", "frames", cwd=pytester.path)


@pytest.mark.parametrize(
    ("name", "old", "new", "status", "said"),
    [
        ("diagram.json", "wokwi-led", "wokwi-servo", 3, "warning, a wokwi-servo"),
        ("meter.test.yaml", "name: position", "name: torque", 3, "no control 'torque'"),
        ("meter.test.yaml", "part-id: knob", "part-id: nob", 2, "step 4 (set-control): unknown part 'nob'"),
    ],
)
def test_pytest_tells_what_is_lacking_from_what_is_malformed(project, pytester, name, old, new, status, said):
    project(name, old, new)
    result = pytester.runpytest_subprocess()
    assert result.ret == status
    assert said in result.stdout.str()


@pytest.mark.parametrize(
    ("steps", "error", "said"),
    [
        ("[]", BadInput, "checks nothing"),
        ("[{delay: 5}]", BadInput, "step 1: delay: '5' is not a time"),
        ("[{delay: 9999s}]", BadInput, "past the limit"),
        ("[{wait-serail: a}]", BadInput, "Did you mean 'wait-serial'"),
        ("[{delay: 1s, wait-serial: a}]", BadInput, "one thing, not 2"),
        ("[{wait-serial: a, wait-serial: b}]", BadInput, "given twice"),
        ("[{write-serial: [256]}]", BadInput, "outside 0 to 255"),
        ("[{expect-pin: {part-id: a, name: 1}}]", BadInput, "value must be a whole number"),
        ("[{take-screenshot: {part-id: a, save-to: ../a.png}}]", BadInput, "in or below"),
        ("[&a {delay: 1s}, *a]", BadInput, "aliases"),
        ("!!python/object/apply:os.getcwd []", BadInput, "has no steps"),
        ("[{touch: {}}]", CannotRun, "step 1: Tickrig has no step 'touch'"),
    ],
)
def test_a_scenario_that_cannot_be_run(tmp_path, steps, error, said):
    (tmp_path / "a.test.yaml").write_text(f"name: a\nversion: 1\nsteps: {steps}")
    with pytest.raises(error, match=said):
        read_scenario(tmp_path / "a.test.yaml")


def test_a_scenario_as_windows_saves_it(root, tmp_path):
    text = (root / "examples/wokwi/meter.test.yaml").read_text()
    (tmp_path / "a.yaml").write_text(text)
    (tmp_path / "b.yaml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_scenario(tmp_path / "a.yaml") == read_scenario(tmp_path / "b.yaml")


def test_screenshots_are_read_whatever_their_scale_and_colours(tmp_path):
    lit = np.random.default_rng(0).random((8, 32)) < 0.4
    picture = np.where(lit[..., None], (230, 30, 20), (40, 40, 40)).astype(np.uint8)
    Image.fromarray(picture).resize((32 * 7, 8 * 7), Image.Resampling.NEAREST).save(tmp_path / "a.png")
    assert read_screenshot(tmp_path / "a.png", Screen.from_lit(~lit), {}) == Screen.from_lit(lit)
    with pytest.raises(BadInput, match="is 224x56, and the panel is 8x8"):
        read_screenshot(tmp_path / "a.png", Screen.from_lit(lit[:, :8]), {})

    Image.new("RGB", (2, 1), (248, 252, 0)).save(tmp_path / "b.png")  # Wokwi leaves the low bits of RGB565 clear
    assert read_screenshot(tmp_path / "b.png", Screen(1, 2, Format.RGB565, bytes(4)), {}).data == b"\xff\xe0" * 2


def test_a_character_lcd_is_read_from_its_drawing_to_scale(tmp_path):
    lit = np.random.default_rng(0).random((17, 95)) < 0.5
    lit[8], lit[:, 5::6] = False, False
    picture = np.full((1150, 5620, 3), (108, 178, 1), np.uint8)  # in hundredths of a millimetre
    for y, x in np.argwhere(lit):
        top, left = y // 9 * 595 + y % 9 * 70, x // 6 * 355 + x % 6 * 60
        picture[top : top + 65, left : left + 55] = 0
    Image.fromarray(picture).resize((213, 44), Image.Resampling.BOX).save(tmp_path / "a.png")
    assert read_screenshot(tmp_path / "a.png", Screen.from_lit(lit), {"columns": 16, "rows": 2}) == Screen.from_lit(lit)
