import json
import os
import pty
import select
import signal
import time
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

from rig import load_trace
from rig.cli.main import COMMANDS, run
from rig.core.errors import BadInput


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(capsys, name):
    assert run([name, "--help"]) == 0
    assert f"Usage: rig {name}" in capsys.readouterr().out


def test_replay_stops_at_a_tick_and_shows_state_and_screen(rig, trace_file):
    said = rig("replay", trace_file(), "--on", "model", "--until", 64).stdout
    assert "┌tick 64" in said and "head: [11, 9]" in said
    assert json.loads(rig("replay", trace_file(), "--on", "model", "--until", 64, "--json").stdout)["state"][
        "head"
    ] == [11, 9]
    assert "past the end" in rig("replay", trace_file(), "--until", 201, status=2).stderr


def test_set_changes_a_setting(rig, trace_file):
    arguments = ("replay", trace_file(ticks=20), "--on", "model", "--json")
    assert json.loads(rig(*arguments, "--set", "move_delay=4").stdout)["screens"] == 5


def test_a_capture_serves_as_a_trace_and_as_a_target(rig, trace_file, tmp_path):
    rig("record", trace_file(), "--out", "a.capture")
    assert "recorded on: emulator" in rig("replay", trace_file(), "--on", "a.capture").stdout
    assert "other buttons" in rig("replay", trace_file(buttons=[]), "--on", "a.capture", status=2).stderr
    assert "or for fewer ticks" in rig("replay", trace_file(ticks=201), "--on", "a.capture", status=2).stderr
    assert "no such file" in rig("replay", trace_file(), "--on", "films/a.mp4", status=2).stderr
    rig("frames", "a.capture", "--on", "a.capture", "--gif", "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 7


def test_no_write_damages_an_existing_capture(rig, trace_file, edited, tmp_path):
    rig("record", trace_file(), "--on", "model", "--out", "a.capture")
    before = (tmp_path / "a.capture").read_bytes()
    assert "--force" in rig("record", trace_file(), "--on", "model", "--out", "a.capture", status=2).stderr
    hangs = edited("  eat();", '  while (head.y < 9) asm("");')
    rig("record", trace_file(), "--firmware", hangs, "--out", "a.capture", "--force", status=1)
    assert (tmp_path / "a.capture").read_bytes() == before
    assert load_trace(tmp_path / "a.partial-1.capture").ticks == 200  # with the input that led to the hang
    rig("record", trace_file(ticks=50), "--on", "model", "--out", "a.capture", "--force")
    assert load_trace(tmp_path / "a.capture").ticks == 50


def test_a_game_with_no_model_is_compared_with_its_capture(rig, root, trace_file, edited, tmp_path):
    config = (root / "firmware/uno/rig.toml").read_text().replace('model = "reference.uno:Snake"', "")
    (tmp_path / "rig.toml").write_text(f'firmware = "{root / "firmware/uno"}"\n{config}')
    assert "no screen was compared" in rig("replay", trace_file()).stdout
    rig("record", trace_file(), "--out", "a.capture")
    rig("replay", "a.capture")
    rig("replay", trace_file("a.trace.json"))
    assert (
        "tick 64"
        in rig(
            "replay", "a.capture", "--firmware", edited("button != (heading ^ 2)", "button != NORTH"), status=1
        ).stdout
    )


def test_other_peoples_text_stays_text(rig, trace_file):
    assert "\x1b" not in rig("replay", trace_file("\x1b[2J.json"), "--on", "model").stdout
    assert "\\x1b[2J" in rig("replay", trace_file("\x1b[2J.json", seed=-1), status=2).stderr


def test_an_error_in_a_users_model_names_its_line(rig, tmp_path):
    source = """class M:
        size, buttons, screen = (8, 8), (), bytes(8)
        def __init__(self, seed): ...
        def step(self, held): 1 / 0"""
    (tmp_path / "mine.py").write_text(source)
    (tmp_path / "a.json").write_text('{"game": "mine", "ticks": 3}')
    said = rig("replay", "a.json", "--on", "model", "--model", "mine:M", status=2).stderr
    assert "ZeroDivisionError" in said and "mine.py, line 4" in said


def test_an_out_folder_that_cannot_be_made_is_bad_input(rig, trace_file):
    assert (
        "Not a directory" in rig("frames", trace_file(), "--on", "model", "--out", "game.trace.json/x", status=2).stderr
    )


@pytest.mark.parametrize(("command", "out"), [("play", "a.trace.json"), ("record", "a.capture")])
def test_playing_from_the_keyboard(rig, spawn, tmp_path, command, out):
    assert "needs a terminal" in rig(command, "uno", "--on", "model", "--out", out, status=2).stderr
    near, far = pty.openpty()
    process = spawn(command, "uno", "--seed", 7, "--out", out, stdin=far, stdout=far)

    def await_screens(count):
        shown = b""
        while shown.count(b"q: quit") < count:
            assert select.select([near], [], [], 60)[0], shown
            shown += os.read(near, 1 << 16)

    await_screens(1)
    os.write(near, b"\x1b[A\x1b[A")
    await_screens(2)
    os.write(near, b"q")
    assert process.wait(60) == 0
    state = json.loads(
        rig("replay", out, "--on", "model", "--json", "--until", load_trace(tmp_path / out).ticks).stdout
    )["state"]
    assert (state["heading"], state["head"][0]) == ("up", 10)


@pytest.mark.parametrize("game", ["uno", "pixelroot", "canvas"])
def test_ctrl_c_leaves_no_process_behind(spawn, trace_file, tmp_path, game):
    mark = f"TICKRIG_TEST={tmp_path}".encode()  # every descendant inherits it

    def alive():
        found = []
        for path in Path("/proc").glob("[0-9]*/environ"):
            with suppress(OSError):
                found += [path] * (mark in path.read_bytes())
        return found

    def recorded():
        with suppress(BadInput):  # not there yet, or caught in the middle of a write
            return load_trace(tmp_path / "a.capture").ticks

    endless = trace_file(game=game, ticks=100_000_000, buttons=[])
    environment = {**os.environ, "TICKRIG_TEST": str(tmp_path)}
    process = spawn("record", endless, "--out", "a.capture", env=environment, start_new_session=True)
    while not recorded():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    assert alive()
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(120) == 130 and "Traceback" not in process.stderr.read()
    for _ in range(200):
        time.sleep(0.05 * bool(alive()))
    assert not alive()
    assert load_trace(tmp_path / "a.capture").game == game
