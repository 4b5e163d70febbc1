import json
from xml.etree import ElementTree

import pytest

from rig import load_trace

STEERS = """
import pytest

@pytest.mark.rig("uno", seed=7)
def test_steers(device):
    device.press("Right")
    device.hold("up")
    device.step(29)
    assert (device.tick, device.state["head"]) == (31, (10, 9))
    assert device.screen.lit()[2 + 9 * 3, 66 + 10 * 3] and "panel at 0x3D" in device.log
    device.assert_golden("turned")
"""
DEAF = ("button != (heading ^ 2)", "button != NORTH")


@pytest.fixture
def run(pytester):
    return lambda *options: pytester.runpytest_subprocess("-p", "no:hypothesispytest", *map(str, options))


def test_goldens_change_only_by_the_flag(pytester, run):
    pytester.makepyfile(STEERS)
    golden = pytester.path / "goldens/turned.png"
    run().stdout.fnmatch_lines(["*there is no golden*--update-goldens*", "*1 failed*"])
    assert not golden.exists()
    run("--update-goldens").assert_outcomes(passed=1)
    written = golden.read_bytes()
    run().assert_outcomes(passed=1)
    pytester.makepyfile(STEERS.replace("seed=7", "seed=8"))
    run().stdout.fnmatch_lines(["*against turned.png, 8 pixels differ*", "*expected*actual*difference*", "*1 failed*"])
    assert golden.read_bytes() == written


def test_a_mismatch_fails_the_test_even_if_it_is_caught(pytester, run, edited):
    pytester.makepyfile(
        """
        def test_hides(device):
            try:
                device.press("up", ticks=40)
            except BaseException:
                pass
        """
    )
    result = run("--rig-game", "uno", "--rig-firmware", edited(*DEAF), "--junitxml", "junit.xml")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*MISMATCH test_hides, tick 31*", "*replay: rig replay rig-out/test_hides-tick31-*"])
    properties = {
        item.get("name"): item.get("value") for item in ElementTree.parse(pytester.path / "junit.xml").iter("property")
    }
    assert properties["observed"] == "dump, bus" and (pytester.path / properties["attachment"]).exists()
    run("--rig-game", "uno").assert_outcomes(passed=1)  # and the trace that was left is not collected


def test_a_tests_own_assertion_leaves_a_trace(pytester, run):
    pytester.makepyfile("def test_own(device):\n device.press('up')\n assert device.state['score'] == 5")
    run("--rig-game", "uno", "--rig-on", "model").stdout.fnmatch_lines(
        ["*trace: rig-out/test_own*", "*replay: pytest *::test_own --rig-on=model --rig-game=uno", "*1 failed*"]
    )
    assert load_trace(next(pytester.path.glob("rig-out/*.json"))).ticks == 2


def test_traces_and_captures_are_tests(pytester, run, rig, edited, trace_file):
    rig("record", trace_file(), "--on", "model", "--out", pytester.path / "good.capture")
    trace_file().rename(pytester.path / "good.trace.json")
    pytester.makefile(".capture", empty="")
    pytester.makefile(".trace.json", bad='{"game": "uno"}')
    run().assert_outcomes(passed=2, failed=2)
    assert (pytester.path / "rig-out/report.html").exists()
    faulty = edited(*DEAF)
    run("good.capture", "good.trace.json", "--rig-firmware", faulty).assert_outcomes(failed=2)


def test_boards_share_a_suite_with_one_worker_each(pytester, run, emulate):
    ports = [emulate().port, emulate("--serve", "rfc2217").port]
    for seed in range(8):
        pytester.makefile(".trace.json", **{f"t{seed}": json.dumps({"game": "uno", "seed": seed, "ticks": 50})})
    result = run(*(f"--rig-on={port}" for port in ports))
    result.assert_outcomes(passed=8)
    for port in ports:
        result.stdout.fnmatch_lines([f"uno: * match*serial port ({port})*"])
    run("--rig-on", ports[0], "-n", 2).stderr.fnmatch_lines(["*2 workers cannot share 1 board*"])
