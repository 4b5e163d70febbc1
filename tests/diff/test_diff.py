"""`rig diff` on two builds of one sketch. The new one is slower, and what else differs depends on the buttons wired."""

import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from rig.build.avr import build
from rig.cli.main import run
from rig.core.trace import Trace, read_trace
from rig.diff.builds import find_build
from rig.diff.diff import Diff
from rig.project.games import find_project

OLD = Path(__file__).with_name("gadget")
PINS = dict(zip(("plain", "count", "dice", "timer", "labelled", "fill", "crash", "shared"), range(2, 10), strict=True))
PINS["scroll"] = 14


def renew(source):
    return re.sub(r"(?m)^( *).*// new: ", r"\1", source)


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    copy = shutil.copytree(OLD, tmp_path_factory.mktemp("new") / "gadget")
    (copy / "gadget.ino").write_text(renew((OLD / "gadget.ino").read_text()))
    return copy


@pytest.fixture
def wire(tmp_path, monkeypatch):
    def write(*buttons, top=""):
        rows = "".join(f"{name} = {PINS[name]}\n" for name in buttons)
        panel = '[panel]\ntype = "max7219"\ncs = "D10"\n'
        (tmp_path / "rig.toml").write_text(f'name = "gadget"\n{top}\n{panel}[buttons]\n{rows}')

    monkeypatch.chdir(tmp_path)
    return write


@pytest.fixture
def search(new):
    """Its budget is CPU time, so that a busy computer searches as far as an idle one."""

    def compare(seconds, builds=(OLD, new), **limits):
        project = find_project(None)
        old, new = (find_build(str(path), project.config) for path in builds)
        diff = Diff(project, old, new, seconds=seconds, jobs=1, clock=time.process_time, **limits)
        diff.run()
        return diff

    return compare


@pytest.fixture
def diff(capsys):
    def command(*words, status):
        assert run(["diff", *map(str, words)]) == status, capsys.readouterr()
        printed = capsys.readouterr()
        return printed.out + printed.err

    return command


@pytest.fixture
def replay(diff, new):
    def play(button, *options, status):
        Trace("gadget", 200, buttons=((5, frozenset([button])),)).save(Path("one.trace.json"))
        return diff(OLD, new, "--replay", "one.trace.json", *options, status=status)

    return play


def test_a_difference_is_shrunk_pictured_and_repeated_by_its_command(wire, diff, new):
    wire("plain", "fill")
    printed = diff(OLD, new, "--first", "--jobs", "1", "--seconds", "120", "--out", "found", status=1)
    assert "8 pixels differ" in printed and "┌old" in printed and "flash:" in printed
    [path] = Path("found").glob("*.trace.json")
    trace = read_trace(path)
    assert (trace.ticks, trace.buttons) == (1, ((1, {"fill"}),))
    assert len(list(Path("found").glob("*.png"))) == 1
    _, _, *words = shlex.split(re.search("replay: (.*)", printed)[1])
    assert "tick 1: 8 pixels differ" in diff(*words, status=1)


def test_the_search_goes_past_one_difference_to_another(wire, search):
    wire("count", "fill")
    found = search(2, most_seconds_to_shrink=0).differences.values()
    rows = {tuple(one.finding.failure.expected.differences(one.finding.failure.actual).any(axis=1)) for one in found}
    assert {row for differing in rows for row, differs in enumerate(differing) if differs} == {1, 6}


def test_speed_alone_is_no_difference_and_what_was_not_reached_is_named(wire, search):
    wire("plain")
    found = search(0.5)
    assert found.status == 0
    old, new = found.costs
    assert new.frame_ms > old.frame_ms + 0.2
    source = (OLD / "gadget.ino").read_text().splitlines()
    changed = [f"gadget.ino:{number}" for number, row in enumerate(source, 1) if "// new: " in row]
    assert list(found.changes.pieces) == changed
    assert found.changes.missed(found.addresses) == [*changed[:-2], changed[-1]]


def test_binaries_are_compared_by_their_machine_code(wire, search, new):
    wire("plain")
    found = search(0.3, [build(sketch).with_suffix(".hex") for sketch in (OLD, new)])
    assert found.status == 0 and found.changes.unit == "block"
    assert 0 < len(found.changes.missed(found.addresses)) < len(found.changes.pieces) < 30


@pytest.mark.parametrize(
    ("button", "top"), [("dice", ""), ("timer", ""), ("dice", 'tick = "50 ms"'), ("timer", 'tick = "7 ms"')]
)
def test_what_comes_of_timing_is_not_counted_and_is_no_pass(wire, replay, button, top):
    wire(button, top=top)
    printed = replay(button, status=3)
    assert "DIFFERENCE" not in printed and "CANNOT COMPARE: timing" in printed


def test_a_firm_difference_is_found_beside_a_seed_from_the_clock(wire, replay):
    wire("labelled")
    assert "DIFFERENCE 1, tick 5" in replay("labelled", status=1)


def test_a_change_in_what_never_holds_still_is_found_with_slices(wire, replay):
    wire("scroll", top='tick = "10 ms"')
    assert "DIFFERENCE 1" in replay("scroll", status=1)


def test_a_crash_is_a_difference_only_if_one_build_alone_has_it(wire, replay):
    wire("crash", "shared")
    assert "only the new build fails: the firmware crashed" in replay("crash", status=1)
    assert "both builds fail" in replay("shared", status=3)


def test_markdown_keeps_a_name_as_text(wire, diff, new, tmp_path):
    wire("fill")
    odd = shutil.copy(build(new), tmp_path / "```<b>.elf")
    Trace("gadget", 9, buttons=((5, frozenset(["fill"])),)).save(Path("one.trace.json"))
    printed = diff(OLD, odd, "--replay", "one.trace.json", "--markdown", status=1)
    outside = re.sub(r"(?ms)^(`{3,})text$.*?^\1$", "", printed)
    assert "Different in 1 way" in outside and "| flash |" in outside and "<b>" not in outside and "<b>" in printed


def test_revisions_are_built_without_touching_the_work_tree(wire, diff, tmp_path):
    def git(*words):
        identity = "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"
        return subprocess.run(["git", *identity, *words], check=True, capture_output=True, text=True).stdout

    wire("fill", top='firmware = "gadget"\nsuite = "traces"')
    sketch = shutil.copytree(OLD, tmp_path / "gadget") / "gadget.ino"
    Trace("gadget", 9, buttons=((7, frozenset(["fill"])),)).save(Path("traces/fill.trace.json"))
    (tmp_path / ".gitignore").write_text("rig-out")
    for words in (["init"], ["add", "."], ["commit", "-m", "first"]):
        git(*words)
    sketch.write_text(renew(sketch.read_text()))
    git("add", ".")
    before = git("status", "--porcelain"), sketch.read_text()
    printed = diff("HEAD", ".", "--first", "--jobs", "1", "--seconds", "120", status=1)
    assert "suite: 1 of 1 traces" in printed and f"rig diff {git('rev-parse', 'HEAD')[:12]} ." in printed
    assert (git("status", "--porcelain"), sketch.read_text()) == before
    assert "neither a sketch, a binary nor a git revision" in diff("HEAD~3", ".", status=2)
