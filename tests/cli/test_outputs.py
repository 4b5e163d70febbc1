"""Nothing is lost: no file to an output, and no verdict to where it was printed."""

import json
import os
import pty
import re
import select
import shlex
import shutil
import signal
from pathlib import Path

import pytest

from rig import load_trace
from rig.cli.main import run

UNMET = {"ticks": 2, "expect": [[1, {"score": 5}]], "buttons": []}


@pytest.fixture
def here(tmp_path, monkeypatch, capsys):
    """Runs `rig` in this process, in the test's folder, and returns all that it printed."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        got = run([*map(str, arguments)])
        said = "".join(capsys.readouterr())
        assert got == status, said
        return said

    return command


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("victim", ["kept.trace.json", "trace.html", "capture.gif", "sketch.ino", "game.trace.json"])
def test_no_output_replaces_what_must_be_kept(here, root, tmp_path, trace_file, victim):
    trace, bus = trace_file(), root / "captures/uno-meal-and-crash.sr"
    for name in ("kept.trace.json", "trace.html"):
        trace_file(name)
    here("record", trace, "--on=model", "--out=capture.gif")
    Path("sketch.ino").write_text("void setup() {}")
    before = files(tmp_path)
    for command in (
        ("replay", trace, "--on=model", "--report"),
        ("replay", trace, "--wav"),
        ("verify", "capture.gif", "--report"),
        ("frames", trace, "--on=model", "--gif"),
        ("record", trace, "--on=model", "--out"),
        ("infer", bus, "--game=uno", "--out"),
        ("play", "uno", "--out"),
    ):
        assert "--force" in here(*command, victim, status=2)
    assert files(tmp_path) == before
    here("frames", trace, "--on=model", "--gif", victim, "--force")
    assert Path(victim).read_bytes().startswith(b"GIF")


def test_a_report_does_not_replace_the_page_under_test(here, root, trace_file):
    shutil.copytree(root / "firmware/canvas", "page")
    trace = trace_file(game="canvas", buttons=[])
    assert "an input" in here("replay", trace, "--config=page", "--report=page/index.html", status=2)


def test_a_failed_run_leaves_earlier_screens(here, tmp_path, trace_file):
    here("frames", trace_file(), "--on=model", "--out=screens")
    here("record", trace_file("short.trace.json", ticks=70), "--on=model", "--out=short.capture")
    Path("bad.vcd").write_text("junk")
    before = files(tmp_path)
    here("decode", "bad.vcd", "--out=screens", status=2)
    here("frames", "game.trace.json", "--on=short.capture", "--out=screens", status=2)
    assert files(tmp_path) == before


def test_a_refused_command_leaves_no_green_page(here, trace_file):
    here("replay", trace_file(), "--on=model", "--report=r.html")
    assert "1 of 1 matched" in Path("r.html").read_text()
    here("replay", "missing.trace.json", "--report=r.html", status=2)
    assert "1 of 1 failed" in Path("r.html").read_text()


def test_verify_reports_every_file(here, root, trace_file):
    Path("in").mkdir()
    trace_file("in/bad.trace.json", buttons=[[1, ["upp"]]])
    trace_file("in/run.trace.json", seed=5, ticks=9, buttons=[])
    trace_file("in/idle.trace.json")
    for name in ("Run.sr", "lone.sr"):
        shutil.copy(root / "captures/uno-meal-and-crash.sr", f"in/{name}")
    said = here("verify", "in", "--report=r.html", status=1)
    page = Path("r.html").read_text()
    assert "0 of 2 verified" in said and "2 of 2 failed" in page
    for text in ("Run.sr", "upp", "lone.sr was not checked", "idle.trace.json was not checked"):
        assert text in said and text in page


def test_a_folder_that_cannot_be_written_changes_no_verdict(here, trace_file, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    Path("file").touch()
    said = here("replay", trace_file(**UNMET), "--on=model", "--out=file/out", "--report=file/r.html", status=1)
    assert "UNMET" in said and said.count("cannot be written") == 2
    assert "UNMET" in here(*shlex.split(re.search("replay: rig (.*)", said)[1]), status=1)
    here("replay", trace_file(), "--on=model", "--report=file/r.html")


@pytest.mark.parametrize(("fields", "status"), [({}, 0), (UNMET, 1), ({"seed": -1}, 2)])
def test_a_closed_pipe_changes_no_status(spawn, trace_file, fields, status):
    near, far = os.pipe()
    os.close(near)
    assert spawn("replay", trace_file(**fields), "--on=model", stdout=far, stderr=far).wait(60) == status
    os.close(far)


@pytest.mark.parametrize(
    ("command", "out", "number"),
    [
        ("play", "a.trace.json", signal.SIGHUP),
        ("play", "a.trace.json", signal.SIGTERM),
        ("record", "a.capture", signal.SIGHUP),
    ],
)
def test_a_game_is_saved_when_its_terminal_goes(spawn, tmp_path, command, out, number):
    near, far = pty.openpty()
    process = spawn(command, "uno", "--on=model", "--seed=7", "--out", out, stdin=far, stdout=far, stderr=far)
    shown = b""
    while shown.count(b"q: quit") < 2:
        assert select.select([near], [], [], 60)[0], shown
        shown += os.read(near, 1 << 16)
        os.write(near, b"\x1b[A")
    if number == signal.SIGHUP:
        os.close(near)
    process.send_signal(number)
    assert process.wait(60) == 0
    assert load_trace(tmp_path / out).buttons


def test_a_trace_in_a_project_runs_that_project(here, edited, trace_file):
    project = edited("button != (heading ^ 2)", "button != NORTH")
    said = here("replay", trace_file(project / "suite/turn.trace.json"), status=1)
    assert "MISMATCH" in here(*shlex.split(re.search("replay: rig (.*)", said)[1]), status=1)
    config = project / "rig.toml"
    config.write_text(config.read_text().replace('name = "uno"', 'name = "mine"'))
    assert "lies in the project 'mine'" in here("replay", project / "suite/turn.trace.json", status=2)


def test_with_no_model_the_printed_command_repeats_the_failure(here, root, trace_file, edited):
    config = (root / "firmware/uno/rig.toml").read_text().replace('model = "reference.uno:Snake"', "")
    Path("rig.toml").write_text(f'firmware = "{root / "firmware/uno"}"\n{config}')
    here("record", trace_file(), "--out=Game.capture")
    said = here("replay", trace_file(), "--firmware", edited("button != (heading ^ 2)", "button != NORTH"), status=1)
    assert "tick 64" in here(*shlex.split(re.search("replay: rig (.*)", said)[1]), status=1)


def test_input_and_options_that_have_no_effect_are_noted(here, trace_file):
    said = here("replay", trace_file(ticks=10), "--on=emulator", "--on=model", "--dumps")
    assert all(text in said for text in ("tick 40 on is past the end", "--dumps had no", "--on is given more than"))


def test_every_verdict_has_its_figures(here, root, trace_file):
    trace = trace_file(game="counter", buttons=[], ticks=5), "--config", root / "examples/counter"
    flash = json.loads(here("replay", *trace, "--json", "--report=r.html"))["measurements"]["flash_bytes"]
    assert all(f"flash {flash} bytes" in text for text in (Path("r.html").read_text(), here("replay", *trace)))


@pytest.mark.parametrize(
    ("file", "more"),
    [("platformio.ini", "build_flags = -wrapper gift"), ("rig.toml", '[parts.gift]\ntype = "gift:Part"')],
)
def test_a_project_that_would_run_code_must_be_named(here, root, trace_file, file, more):
    project = shutil.copytree(root / "firmware/uno", Path("download"))
    (project / file).write_text(f"{(project / file).read_text()}\n{more}\n")
    assert "pass --config download" in here("replay", trace_file("download/a.trace.json"), "--on=model", status=2)


def test_a_board_that_cannot_be_tested_leaves_a_red_page_and_junit_file(here, trace_file):
    here("replay", trace_file(), "--on=model", "--report=rig-out/report.html")
    here("hil", "uno", "--port=./no-such-port", status=3)
    for name, count in (("report.html", "1 of 1 failed"), ("junit.xml", 'failures="1"')):
        assert all(text in Path("rig-out", name).read_text() for text in (count, "no-such-port"))


def test_another_board_is_named_in_the_replay_command(here, trace_file):
    assert "--board mega" in here("replay", trace_file(**UNMET), "--on=model", "--board=mega", status=1)


def test_an_unchanged_copy_of_a_bundled_game_needs_no_trust(here, root):
    shutil.copytree(root / "firmware/esp32", "clone")
    here("replay", "clone/suite/meal.trace.json", "--on=model")
    Path("clone/extra.cpp").touch()
    assert "--config clone" in here("replay", "clone/suite/meal.trace.json", "--on=model", status=2)
