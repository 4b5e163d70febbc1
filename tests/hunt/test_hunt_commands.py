import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rig.core.trace import read_trace

SMALL = [f"--set={setting}" for setting in ("columns=4", "rows=3", "start_length=2", "move_delay=1")]


def test_a_hunt_on_two_cores_finds_the_ghost_tail_and_says_how_to_replay_it(rig):
    done = rig("hunt", "uno", "--on=model", "--jobs=2", "--first", "--seconds=600", "--out=my bugs", *SMALL, status=1)
    assert "BROKEN RULE" in done.stdout and "FAILED" in done.stdout and "situations" in done.stdout
    command = next(line for line in done.stdout.splitlines() if "replay: " in line)
    assert "'my bugs/uno-visible-cause-" in command
    assert "known bug" in rig(*shlex.split(command)[2:]).stdout


def test_a_hunt_passes_on_the_mended_game(rig):
    arguments = "--on=model", "--jobs=1", "--games=100", "--set=ghost_tail=false", "--json", *SMALL
    result = json.loads(rig("hunt", "uno", *arguments).stdout)
    assert (result["games"], result["failures"]) == (100, [])
    assert "a restart" in result["reached"] and "a score of 100" in result["missed"]


def test_a_hunt_passes_on_the_good_firmware(rig):
    result = json.loads(rig("hunt", "uno", "--jobs=1", "--games=8", "--json").stdout)
    assert (result["on"], result["observed"], result["failures"]) == ("emulator", ["dump", "bus"], [])


def test_an_error_in_a_worker_is_told_in_plain_words(rig, tmp_path):
    (tmp_path / "game.hex").write_text("nonsense")
    assert "game.hex" in rig("hunt", "uno", "--jobs=2", "--firmware=game.hex", status=2).stderr


@pytest.mark.parametrize("option", ["--seconds=0", "--seconds=nan", "--jobs=0", "--set=colums=9", "--set=rows=99"])
def test_bad_options_are_refused(rig, option):
    rig("hunt", "uno", "--on=model", option, status=2)


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_ctrl_c_keeps_what_was_found_and_leaves_no_process(tmp_path, send):
    command = [Path(sys.executable).with_name("rig"), "hunt", "uno", "--on=model", "--jobs=2", "--seconds=600", *SMALL]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes) as hunt:
        while hunt.poll() is None and len(list(tmp_path.glob("rig-out/*.trace.json"))) < 2:
            time.sleep(0.05)
        send(hunt.pid, signal.SIGINT)
        output, _ = hunt.communicate(timeout=120)  # ends only once every process that shares the pipe has gone
    assert hunt.returncode == 130
    assert "replay: " in output and "Traceback" not in output
    assert all(read_trace(path).breaks for path in tmp_path.glob("rig-out/*.trace.json"))


def test_shrink_cuts_a_known_bug_down_and_leaves_the_original(rig, root, tmp_path):
    trace = json.loads((root / "firmware/uno/suite/ghost-tail-after-boot.trace.json").read_text())
    rows = [[tick + 500, held] for tick, held in trace["buttons"]]
    text = json.dumps({"game": "uno", "seed": trace["seed"], "ticks": 5000, "buttons": rows})
    (tmp_path / "long.trace.json").write_text(text)
    rig("shrink", "long.trace.json", "--on=model")
    shrunk = read_trace(tmp_path / "long-shrunk.trace.json")
    assert (shrunk.ticks, shrunk.breaks) == (601, "visible-cause")
    assert (tmp_path / "long.trace.json").read_text() == text


def test_shrink_will_not_write_over_what_is_not_a_trace(rig, root, tmp_path):
    (tmp_path / "notes.json").write_text("[]")
    bug = root / "firmware/uno/suite/ghost-tail-after-boot.trace.json"
    assert "--force" in rig("shrink", bug, "--on=model", "--out=notes.json", status=2).stderr
    assert (tmp_path / "notes.json").read_text() == "[]"


@pytest.mark.parametrize("form", ["boot", "an-earlier-game"])
def test_the_kept_ghost_tails_show_on_firmware_and_are_gone_when_mended(rig, root, form):
    path = root / f"captures/bugs/uno-visible-cause-left-by-{form}.trace.json"
    kept = json.loads(rig("replay", path, "--json").stdout)
    assert kept["known_bugs"] == [{"rule": "visible-cause", "tick": read_trace(path).ticks}]
    assert json.loads(rig("replay", path, "--set=ghost_tail=false", "--json").stdout)["known_bugs"] == []
