"""Our own ESP32 sketch, as a host build."""

import itertools
import json
import shutil
import wave
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.pixelroot import Wire, slowest_dump
from rig.core.errors import BadInput
from rig.core.session import Session, replay
from rig.core.trace import Trace
from rig.core.verdict import Kind
from rig.link.frames import Splitter
from rig.targets.bench import Bench
from rig.targets.host.records import SECOND
from rig.targets.open import open_target
from rig.targets.self_tapped import SelfTappedBoard

RATE = 22050
HEAD, WHITE = (74, 109, 90), (255, 255, 255)

# One build has all these faults, and a file of that name turns one on.
FAULTS = {
    "rule": ("game.cpp", "cell.x < GRID", "cell.x < GRID - FAULT"),
    "pixel": ("scene.cpp", "glyph.columns[across]", "(glyph.columns[across] ^ (FAULT && *text == 'V' && !across))"),
    "cue": ("esp32.ino", "cue(EAT)", "cue(FAULT ? CRASH : EAT)"),
    "driver": ("display.h", "changed_[y / TILE] |=", "if (FAULT) changed_[y / TILE] = 0; changed_[y / TILE] |="),
    "no pull-up": ("esp32.ino", "INPUT_PULLUP", "FAULT ? INPUT : INPUT_PULLUP"),
    "silent crash": ("esp32.ino", "sound.play(which);", "if (!(FAULT && which == CRASH)) sound.play(which);"),
    "no sound": ("esp32.ino", "sound.feed(FRAME_MS);", "if (!FAULT) sound.feed(FRAME_MS);"),
}


@pytest.fixture(scope="module")
def with_fault(project, tmp_path_factory):
    """Turns one fault on, and gives the sketch."""
    switches = tmp_path_factory.mktemp("faults")
    folder = shutil.copytree(project.config.firmware, tmp_path_factory.mktemp("faulty") / "sketch")
    for fault, (file, old, new) in FAULTS.items():
        text = (folder / file).read_text()
        assert text.count(old) == 1
        is_on = f'[] {{ static const bool on = !access("{switches / fault}", 0); return on; }}()'
        (folder / file).write_text("#include <unistd.h>\n" + text.replace(old, new.replace("FAULT", f"({is_on})")))

    def choose(fault):
        for switch in switches.iterdir():
            switch.unlink()
        (switches / fault).touch()
        return folder

    return choose


def test_the_faulty_sketch_is_right_with_no_fault_on(project, suite, with_fault):
    with open_target(project, Bench(firmware=with_fault("none"))) as board:
        assert [replay(project.game, suite[name], board).failure for name in ("meal", "wall-right")] == [None, None]


def test_the_suite_matches_in_ram_and_on_the_bus(project, suite):
    with open_target(project, Bench(dumps=True)) as board:
        for name, trace in suite.items():
            verdict = replay(project.game, trace, board)
            assert (verdict.failure, verdict.observed) == (None, ("dump", "bus")), name


def test_the_verdict_says_host_build(rig, project):
    verdict = json.loads(rig("replay", project.config.suite / "meal.trace.json", "--json").stdout)
    assert (verdict["verdict"], verdict["on"]) == ("match", "host build")


def test_nothing_is_seen_at_tick_0_but_the_boot_log(board):
    board.reset(0, {})
    sight = board.look(None)
    assert not sight.views
    assert "rst:0x1 (POWERON_RESET)" in sight.log


@pytest.mark.parametrize(
    ("fault", "trace", "tick", "subject"),
    [
        ("rule", "wall-right", 110, "dump"),
        ("pixel", "wall-right", 120, "dump"),
        ("cue", "meal", 20, "events"),
        ("driver", "wall-right", 1, "bus"),
    ],
)
def test_a_fault_is_caught_at_its_tick(project, suite, with_fault, fault, trace, tick, subject):
    with open_target(project, Bench(firmware=with_fault(fault))) as board:
        failure = replay(project.game, suite[trace], board).failure
    assert (failure.kind, failure.tick, failure.subject) == (Kind.MISMATCH, tick, subject)


def test_a_button_without_its_pull_up_is_a_fault(project, suite, with_fault):
    with open_target(project, Bench(firmware=with_fault("no pull-up"))) as board:
        failure = replay(project.game, suite["meal"], board).failure
    assert failure.kind is Kind.FAULT
    assert "GPIO32, the pin of the button 'up'" in failure.message and "floats" in failure.message


def test_it_plays_by_itself_from_its_button_pins(board):
    def after(seconds, *held):
        board.board.press(frozenset(held))
        board.port.run(round(seconds * SECOND))
        return board.board.circuit.screen().rgb()

    board.board.power_on()
    picture = after(3, "up")
    assert tuple(picture[40, 84]) == WHITE  # PRESS ACTION
    assert any(tuple(pixel) == HEAD for pixel in picture[28])  # it crashed in the top row
    assert tuple(after(0.1, "a")[40, 84]) == (0, 36, 0)


def test_the_link_keeps_ahead_of_play_and_dumps_are_short(project, suite, board):
    trace = suite["long-game"]
    wire = Wire(board.port)
    board.reset(trace.seed, {})
    verdict = replay(project.game, trace, SelfTappedBoard(board.port, project, board.origin))
    assert verdict.failure is None and "bus" in verdict.observed
    assert 0 < wire.seconds < trace.ticks * 0.016 / 5
    assert 0 < slowest_dump(trace, board) < 0.5


def test_traffic_that_points_at_a_lost_frame_is_had_again(project, suite, board, monkeypatch):
    board.reset(0, {})
    frames, feed = itertools.count(), Splitter.feed

    def lossy(splitter, data):
        return [frame for frame in feed(splitter, data) if frame.kind != b"t" or next(frames) not in (2, 150)]

    monkeypatch.setattr(Splitter, "feed", lossy)
    trace = replace(suite["long-game"].cut(1500), breaks=None)
    verdict = replay(project.game, trace, SelfTappedBoard(board.port, project, board.origin))
    assert verdict.failure is None and "bus" in verdict.observed
    assert next(frames) > 150


@pytest.fixture(scope="module")
def sound(project, suite, tmp_path_factory):
    """The samples of a game with a meal on tick 20 and a crash on tick 120."""
    path = tmp_path_factory.mktemp("sound") / "new folder" / "game.wav"
    with open_target(project, Bench(wav=path)) as board:
        replay(project.game, suite["wall-up"], board)  # only the last run is kept
        replay(project.game, Trace("pixelroot", 200, suite["meal"].seed), board)
    with wave.open(str(path)) as file:
        assert (file.getframerate(), file.getsampwidth(), file.getnframes()) == (RATE, 2, 200 * 16 * RATE // 1000)
        left, right = np.frombuffer(file.readframes(-1), "<i2").reshape(-1, 2).T
    assert np.array_equal(left, right)
    return left.astype(int)


def cue_at(sound, tick, ticks):
    """The samples from the start of this tick to the last that is not silent, within so many ticks."""
    start, end = ((at - 1) * 16 * RATE // 1000 for at in (tick, tick + ticks))
    assert not sound[start - 100 : start].any() and sound[start : start + 3].any()
    return np.trim_zeros(sound[start:end], "b")


def pitch(samples):
    return np.abs(np.fft.rfft(samples, RATE)).argmax()


def test_step_is_a_triangle_of_200_hz_for_50_ms(sound):
    step = cue_at(sound, 10, 10)
    assert len(step) / RATE == pytest.approx(0.05, abs=0.0002)
    assert pitch(step) == pytest.approx(200, abs=1)
    assert step.std() / step.max() == pytest.approx(3**-0.5, rel=0.02)


def test_eat_is_a_square_wave_of_600_hz_for_100_ms_over_a_step(sound):
    step, eat = cue_at(sound, 10, 10), cue_at(sound, 20, 10).copy()
    eat[: len(step)] -= step
    assert len(eat) / RATE == pytest.approx(0.1, abs=0.0002)
    assert pitch(eat) == pytest.approx(600, abs=1)
    assert set(np.abs(eat)) == {eat.max()} and (eat > 0).mean() == pytest.approx(0.5, abs=0.01)
    assert eat.max() / step.max() == pytest.approx(0.7 / 0.2, rel=0.02)


def test_crash_is_noise_at_50_hz_for_500_ms(sound):
    crash = cue_at(sound, 120, 80)
    assert len(crash) / RATE == pytest.approx(0.5, abs=0.0002)
    assert RATE / np.diff(np.flatnonzero(np.diff(crash))) == pytest.approx(50, abs=0.2)
    assert len(set(crash)) > 20


def test_the_rig_can_follow_a_person_on_the_real_buttons(project, board):
    session = Session(project.game, board, Trace("pixelroot", 0, 1))
    board.board.press(frozenset(["down"]))
    while session.tick < 20 and session.follow():
        pass
    assert session.verdict().failure is None
    assert session.state()["head"] == (12, 14)


def test_it_sounds_the_same_through_the_driver_of_arduino_esp32_3(project, suite, edited, sound, tmp_path):
    sketch = edited(
        "amplifier.cpp", '#include "amplifier.h"', '#define ESP_ARDUINO_VERSION_MAJOR 3\n#include "amplifier.h"'
    )
    with open_target(project, Bench(firmware=sketch, wav=tmp_path / "new.wav")) as board:
        replay(project.game, Trace("pixelroot", 200, suite["meal"].seed), board)
    with wave.open(str(tmp_path / "new.wav")) as file:
        assert np.array_equal(np.frombuffer(file.readframes(-1), "<i2")[::2], sound)


def test_a_listed_sound_that_is_not_played_fails(project, with_fault):
    sketch = with_fault("silent crash")
    with open_target(project, Bench(firmware=sketch)) as board:
        failure = replay(project.game, Trace("pixelroot", 200), board).failure
    assert failure.kind is Kind.FAULT and "'crash', and I2S was silent" in failure.message
    with open_target(without_sounds(project), Bench(firmware=sketch)) as board:
        assert replay(project.game, Trace("pixelroot", 200), board).failure is None


def test_a_sketch_that_never_plays_fails_with_no_list_of_sounds(project, with_fault):
    with open_target(without_sounds(project), Bench(firmware=with_fault("no sound"))) as board:
        failure = replay(project.game, Trace("pixelroot", 50), board).failure
    assert failure.kind is Kind.FAULT and "never played anything" in failure.message


def test_a_misspelt_sound_is_refused(project):
    project = replace(project, config=replace(project.config, sounds=("eats",)))
    with open_target(project, Bench()) as board, pytest.raises(BadInput, match="Did you mean 'eat'"):
        board.reset(0, {})


def without_sounds(project):
    return replace(project, config=replace(project.config, sounds=()))
