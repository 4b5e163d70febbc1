"""The path that a real board takes, against an emulated one that is served on a port."""

import signal
import subprocess
import time
from xml.etree import ElementTree

import pytest

from rig import Bench, Session, Trace, find_project, load_trace, open_target
from rig.core.errors import BadInput, DeviceLost
from rig.link.channel import Channel
from rig.link.ports import open_port


def make(root, *arguments):
    command = ["make", "--no-print-directory", "--old-file=setup", "-C", root, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def wait_for_ticks(path, least):
    for _ in range(1200):
        try:
            if (ticks := load_trace(path).ticks) >= least:
                return ticks
        except BadInput:  # not there yet, or caught in the middle of a write
            pass
        time.sleep(0.05)
    pytest.fail(f"{path} never reached tick {least}")


def test_make_hil_flashes_a_blank_board_through_its_bootloader_and_runs_a_suite(root, emulate, tmp_path):
    traces = [root / f"firmware/uno/suite/{name}.trace.json" for name in ("meal", "restart", "settings-fine", "bite")]
    options = " ".join([f"--out {tmp_path}", *(f"--suite {trace}" for trace in traces)])
    done = make(root, "hil", f"PORT={emulate('--blank').port}", f"HIL_OPTIONS={options}")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "on: serial port" in done.stdout and "observed: dump, bus\n" in done.stdout
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite").attrib
    assert (int(suite["tests"]), suite["failures"]) == (len(traces), "0")


def test_hil_fails_on_faulty_firmware(rig, emulate, edited, trace_file):
    faulty = edited("button != (heading ^ 2)", "button != NORTH")
    done = rig("hil", "uno", "--port", emulate().port, "--firmware", faulty, "--suite", trace_file(), status=1)
    assert "tick 64" in done.stdout and "rig replay" in done.stdout


def test_a_port_that_is_missing_or_has_no_riglink(rig, emulate, trace_file, tmp_path):
    assert "no such port" in rig("hil", "uno", "--port", tmp_path / "ttyACM9", status=3).stderr
    assert "no such port" in rig("doctor", "--port", tmp_path / "ttyACM9", status=3).stdout
    assert "Did you mean 'emulator'?" in rig("replay", trace_file(), "--on", "emulater", status=2).stderr
    assert "Is firmware with RigLink on it?" in rig("replay", trace_file(), "--on", "loop://", status=3).stderr


def test_a_second_rig_on_one_port_is_told_and_the_first_goes_on(rig, emulate, trace_file):
    project, port = find_project("uno"), emulate().port
    with open_target(project, Bench(port)) as target:
        session = Session(project.game, target, Trace("uno", 0))
        assert "another rig" in rig("replay", trace_file(), "--on", port, status=3).stderr
        session.hold(frozenset({"up"}), 100)
        assert session.verdict().status == 0


def test_a_board_plays_by_itself_once_the_rig_lets_go(emulate):
    project, port = find_project("uno"), emulate().port
    with open_port(port, "uno") as bystander:  # keeps the port open, so that opening it again resets nothing
        bystander.exclusive = False
        with open_target(project, Bench(port)) as target:
            target.reset(0, {})
        channel = Channel(bystander)
        channel._id = target.channel._id - 1  # the request that the run would have taken next
        with pytest.raises(DeviceLost, match="rebooted"):
            channel.ask(b"M", seconds=5)


@pytest.mark.parametrize("end", ["kill", "interrupt", "unplug"])
def test_a_recording_keeps_everything_however_it_ends(rig, spawn, emulate, tmp_path, end):
    board = emulate()
    recording = spawn("record", "uno", "--on", board.port, "--out", "a.capture")
    reached = wait_for_ticks(tmp_path / "a.capture", 30)
    (board if end == "unplug" else recording).send_signal(signal.SIGINT if end == "interrupt" else signal.SIGKILL)
    assert recording.wait(60) == {"kill": -signal.SIGKILL, "interrupt": 0, "unplug": 3}[end]
    said = rig("verify", "a.capture", status=3 if end == "unplug" else 0).stdout
    assert ("cut short" in said, "the port went away" in said) == (end == "kill", end == "unplug")
    assert load_trace(tmp_path / "a.capture").ticks >= reached


def test_the_boards_own_buttons_are_followed():
    project = find_project("uno")
    with open_target(project, Bench()) as target:
        session = Session(project.game, target, Trace("uno", 0, 7))
        booted = target.tap.seconds
        for held, until in (({"down"}, 40), ({"left", "down"}, 70), (set(), 100)):
            target.tap.press(frozenset(held))
            while session.tick < until:
                assert session.follow()
        assert [set(held) for _, held in session.trace().buttons] == [{"down"}, {"left", "down"}, set()]
        assert session.state()["heading"] == "left"
        assert 0.30 < (target.tap.seconds - booted) / (session.tick / 30) < 0.36  # waits are kept, so a person can play


def test_the_link_refuses_a_button_that_it_cannot_press(rig, root, trace_file, tmp_path):
    wiring = 'name = "uno"\nmodel = "reference.uno:Snake"\n[buttons]\nup = 2\ndown = 3\nright = 5\n'
    (tmp_path / "rig.toml").write_text(wiring + 'left = "A2 = 0"\n[analog]\nA2 = 512')
    said = rig("replay", trace_file(), "--firmware", root / "firmware" / "uno", status=3).stderr
    assert "cannot press 'left'" in said
