"""Line coverage and backtraces, from debug information alone."""

import re
import shutil
from pathlib import Path

import pytest

from rig.build.avr import build
from rig.core.session import replay
from rig.core.trace import Trace
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target

SKETCH = Path(__file__).with_name("counter")
TESTS = """
def test_up(device): device.press("up")
def test_up_again(device): device.press("up")
def test_idle(device): device.step()
"""


def line(comment):
    rows = (SKETCH / "counter.ino").read_text().splitlines()
    return next(number for number, row in enumerate(rows, 1) if row.endswith(f"// {comment}"))


def read_lcov(path):
    files = {}
    for key, _, value in (row.partition(":") for row in path.read_text().splitlines()):
        if key == "SF":
            lines = files[Path(value)] = {}
        elif key == "DA":
            lines.update([map(int, value.split(","))])
    return files


@pytest.fixture
def copy(pytester):
    """A copy, whose binary is the one that was built from the original, and names that one's files."""
    build(SKETCH)
    shutil.copytree(SKETCH, pytester.path, dirs_exist_ok=True)
    pytester.makepyfile(test_counter=TESTS)
    return pytester.path.resolve()


def test_workers_add_up_their_runs_in_the_projects_own_files(pytester, copy):
    result = pytester.runpytest_subprocess("-p", "no:hypothesispytest", "-n", "2", "--rig-coverage")
    result.assert_outcomes(passed=3)
    result.stdout.fnmatch_lines(["coverage: * lines reached (*%); rig-out/lcov.info"])
    files = read_lcov(copy / "rig-out/lcov.info")
    assert set(files) == {copy / "counter.ino", copy / "matrix.h"}
    counts = files[copy / "counter.ino"]
    assert [counts[line(name)] for name in ("up", "down", "inlined", "null")] == [2, 0, 0, 0]
    assert set(files[copy / "matrix.h"].values()) == {3}
    page = (copy / "rig-out/report.html").read_text()
    assert "// down" in page and "// up" not in page


def test_a_hex_is_told_why_it_has_none_and_keeps_no_old_figures(rig, copy):
    options = "hil", "--coverage", "--suite", "test_counter.py"
    assert "lines reached" in rig(*options, cwd=copy).stdout
    done = rig(*options, "--firmware", build(SKETCH).with_suffix(".hex"), cwd=copy)
    assert done.stdout.count("there is no line coverage: counter.hex is a HEX") == 1
    assert not read_lcov(copy / "rig-out/lcov.info")


def test_a_board_cannot_give_coverage(rig, copy):
    assert "leave out --port" in rig("hil", "--coverage", "--port", "loop://", cwd=copy, status=2).stderr


def failure_of(fault, bench):
    project = find_project(None, config=SKETCH)
    trace = Trace("counter", 5, buttons=((2, frozenset(["down"])),), eeprom=bytes([fault]))
    with open_target(project, bench) as target:
        return replay(project.game, trace, target).failure.message.split("\n")


@pytest.mark.parametrize(
    ("fault", "words", "innermost"),
    [
        (1, "null pointer", [("store", "null"), ("fail", "stores")]),
        (2, "jumped to address 0", [("fail", "jumps")]),
        (3, "run out of RAM", [("fail", "recurses")]),
        (4, "is stuck", [("fail", "hangs")]),
    ],
)
def test_a_fault_has_its_line_and_the_calls_that_led_there(fault, words, innermost):
    first, *rest = failure_of(fault, Bench())
    assert words in first
    if fault == 3:
        assert re.search(rf"recurse\(\) at counter.ino:{line('deeper')}, 4\d times$", rest[-4])
        rest = rest[-3:]
    frames = [*innermost, ("countDown", "by pointer"), ("loop", "inlined")]
    places = [row.removeprefix("  in ").removeprefix("  called from ") for row in rest]
    assert places == [f"{function}() at counter.ino:{line(comment)}" for function, comment in frames]


def test_a_fault_in_a_hex_is_one_line():
    assert len(failure_of(1, Bench(firmware=build(SKETCH).with_suffix(".hex")))) == 1
