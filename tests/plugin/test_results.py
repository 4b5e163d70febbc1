"""Terminal, exit status, JUnit and page tell one story, and nothing that the user gave is dropped in silence."""

import json
import re
import shlex
import sys
from xml.etree import ElementTree

import pytest

from rig.cli.main import run as run_rig

MIXED = """
import pytest

def test_plain_passes(): pass
def test_plain_fails(): assert 1 == 2
def test_skipped(): pytest.skip("not today")
def test_device(device): device.press("up"); device.reset(seed=2); device.step()
def test_device_fails(device): device.step(); pytest.fail("on purpose")
@pytest.fixture
def broken(): raise ValueError("no fixture")
def test_cannot_start(broken): pass
"""
SUITE = """
import sys
from pathlib import Path
from rig import RigError
from rig.plugin.suite import run_suites
try:
    sys.exit(run_suites([Path("suite")], Path("rig-out"), sys.argv[1:]))
except RigError as error:
    sys.exit(error.status)
"""


def title(folder):
    return re.search("<title>Tickrig: (.*)</title>", (folder / "rig-out/report.html").read_text())[1]


def counts(path):
    suite = ElementTree.parse(path).find("testsuite").attrib
    return int(suite["tests"]), int(suite["failures"]) + int(suite["errors"]), int(suite["skipped"])


@pytest.fixture
def run(pytester):
    return lambda *options: pytester.runpytest_subprocess("-p", "no:hypothesispytest", *map(str, options))


@pytest.fixture
def suite(pytester):
    """A folder with one trace that passes."""
    (pytester.mkdir("suite") / "good.trace.json").write_text('{"game": "uno", "ticks": 5}')
    return pytester.path / "suite"


@pytest.fixture
def run_suite(pytester):
    return lambda *options: pytester.run(sys.executable, "-c", SUITE, *options)


def test_the_four_views_agree(pytester, suite, run, run_suite):
    (suite / "test_mixed.py").write_text(MIXED)
    (suite / "misspelt.trace.json").write_text('{"game": "uno", "ticks": 5, "buttons": [[1, ["upp"]]]}')
    options = "--rig-game=uno", "--rig-on=model"
    for result, junit in ((run(*options, "--junitxml=j.xml"), "j.xml"), (run_suite(*options), "rig-out/junit.xml")):
        result.assert_outcomes(passed=3, failed=3, errors=1, skipped=1)
        assert (result.ret, counts(pytester.path / junit)) == (1, (8, 4, 1))
        assert title(pytester.path) == "4 of 8 failed, 1 skipped" and title(pytester.path) in result.outlines
    page = (pytester.path / "rig-out/report.html").read_text()
    assert all(text in page for text in ("misspelt", "test_plain_passes", "no fixture", "not today", "<time datetime="))


@pytest.mark.parametrize("file", ["conftest.py", "test_broken.py"])
def test_a_run_that_cannot_start_leaves_no_green_page(pytester, suite, run, run_suite, file):
    run("--rig-on=model")
    assert title(pytester.path) == "1 of 1 matched"
    green = (pytester.path / "rig-out/report.html").read_bytes()
    (suite / file).write_text("import nothing_of_this_name")
    assert run("suite", "--rig-on=model").ret and title(pytester.path) == "1 of 1 failed"
    (pytester.path / "rig-out/report.html").write_bytes(green)
    assert run_suite("--rig-on=model").ret == 2
    assert (title(pytester.path), counts(pytester.path / "rig-out/junit.xml")) == ("1 of 1 failed", (1, 1, 0))


def test_a_suite_of_captures_runs_the_device(pytester, suite, run_suite):
    assert run_rig(["record", str(suite / "good.trace.json"), "--on=model", "--out=suite/a.capture"]) == 0
    (suite / "good.trace.json").unlink()
    assert "on: emulator" in run_suite().stdout.str()
    assert run_suite("--rig-on=model").ret == 3 and title(pytester.path) == "1 of 2 failed"


def test_what_was_dropped_is_noted(pytester, suite, run):
    (suite / "late.trace (1).json").write_text('{"game": "uno", "ticks": 5, "buttons": [[9, ["up"]]]}')
    (suite / "level.json").write_text('{"game": "uno", "ticks": 5}')
    (suite / "scores.json").write_text(json.dumps({"game": "uno"}))
    result = run("--rig-on=model", "--rig-dumps", "--update-goldens")
    result.assert_outcomes(passed=2, skipped=1)
    for note in (
        "late.trace (1).json holds a trace*",
        "level.json*not run",
        "*tick 9*past the end*",
        "--dumps had no*",
    ):
        result.stdout.fnmatch_lines([f"note: {note}"])
    result.stdout.fnmatch_lines(["note: --update-goldens had no effect*"])


def test_a_run_that_has_nothing_to_do_with_the_rig_is_left_alone(pytester, run):
    pytester.makepyfile("def test_other(): pass")
    assert "report:" not in run().stdout.str() and not (pytester.path / "rig-out").exists()


def test_the_printed_command_repeats_a_tests_own_failure(pytester, run):
    (pytester.mkdir("my tests") / "test_own.py").write_text(
        "import pytest\n"
        "@pytest.mark.parametrize('word', ['a b'])\n"
        "def test_own(device, word):\n    device.press('up')\n    assert device.tick == 5\n"
    )
    [command] = set(re.findall("replay: pytest (.*)", run("--rig-game=uno", "--rig-on=model").stdout.str()))
    again = run(*shlex.split(command))
    again.assert_outcomes(failed=1)
    again.stdout.fnmatch_lines(["*assert 2 == 5*"])
