"""Pace, flicker and budgets, and input other than buttons, on a target that does as it is told."""

import json
from dataclasses import replace

import pytest

from rig import Session, Trace, load_trace, replay
from rig.core.capture import Capture
from rig.core.controls import Control
from rig.core.errors import BadInput, CannotRun, DeviceLost
from rig.core.game import Game
from rig.core.measurements import Allowance, Budget, Limits, Measurements
from rig.core.model import ModelTarget, model_screens
from rig.core.recorder import Recorder
from rig.core.screen import Format, Screen
from rig.core.target import Flicker, Origin, Sight, Timing
from rig.core.verdict import Kind
from rig.core.verify import verify_capture


class Dial:
    size, buttons, tick_ms = (8, 8), ("a",), 10

    def __init__(self, seed):
        self.level, self.heard, self.boots = 0, 0, 0

    def step(self, held):
        pass

    def set(self, name, value):
        self.level = value

    def receive(self, data):
        self.heard += sum(data)

    def reboot(self):
        self.heard, self.boots = 0, self.boots + 1

    @property
    def screen(self):
        return bytes([self.level, self.heard, self.boots, 1, 0, 0, 0, 0])


GAME = replace(Game.of_model("dial", Dial), controls={"dial": Control(0, 9, 0)})
INPUTS = {"values": [[0, {"dial": 3}], [4, {"dial": 7}]], "serial": [[2, "\x05\udc80"]], "reboots": [6]}
BUSY = Trace.from_json({"game": "dial", "ticks": 9, "buttons": [[3, ["a"]]], **INPUTS})


class Board(ModelTarget):
    """Shows what the model does. Its ticks take the times given, of which the last goes on."""

    origin = Origin("emulator")

    def __init__(self, *times, flicker_on=None, crash_on=None, ram=None, game=GAME):
        super().__init__(game)
        self.times, self.flicker_on, self.crash_on, self.ram, self.tick = times or (10,), flicker_on, crash_on, ram, 0

    def advance(self, held, ticks):
        self.tick += 1
        if self.tick == self.crash_on:
            raise DeviceLost("it crashed")
        return super().advance(held, 1)

    def look(self, expected=None):
        sight, ms = super().look(), self.times[min(self.tick, len(self.times)) - 1]
        flicker = Flicker(sight.screen, 5, 30) if self.tick == self.flicker_on else None
        return sight._replace(timing=Timing(1, ms, ms, ms / 2) if self.tick else None, flicker=flicker)

    def measurements(self):
        return Measurements(ram_bytes=self.ram)


def run(board, *allow, **budget):
    return replay(replace(GAME, limits=Limits(frozenset(allow), Budget(**budget))), Trace("dial", 9), board)


@pytest.mark.parametrize(
    ("times", "said"),
    [((20,), None), ((5,), None), ((900, 900, 10), None), ((21,), "too slowly"), ((10, 10, 4.9), "too fast")],
)
def test_the_typical_tick_keeps_the_models_pace(times, said):
    verdict = run(Board(*times))
    assert (verdict.status, verdict.measurements.tick_ms) == (1 if said else 0, times[-1])
    assert not said or said in verdict.failure.message
    assert run(Board(*times), Allowance.PACE).status == 0


def test_flicker_fails_on_its_tick_unless_it_is_allowed():
    failure = run(Board(flicker_on=4)).failure
    assert (failure.kind, failure.tick, failure.subject) == (Kind.FAULT, 4, "flicker")
    assert run(Board(flicker_on=4), Allowance.FLICKER).status == 0


@pytest.mark.parametrize(
    ("dumps", "panels", "ticks", "status"),
    [
        ("122", "122", 5, 0),
        ("122", "112", 5, 0),  # sent a tick later
        ("122", "899", 5, 0),  # inverted
        ("122", "111", 5, 1),
        ("123", "122", 5, 0),  # it may be about to send
        ("123", "122", 1500, 1),
    ],
)
def test_with_no_model_a_frozen_panel_fails(dumps, panels, ticks, status):
    class Linked(Board):
        def look(self, expected=None):
            shown = {"dump": dumps[min(self.tick, 2)], "bus": panels[min(self.tick, 2)]}
            return Sight({view: Screen(8, 8, Format.MONO, digit.encode() * 8) for view, digit in shown.items()})

    assert replay(replace(GAME, model=None), Trace("dial", ticks), Linked()).status == status


def test_budgets():
    assert run(Board(10, 18, 10, ram=100), frame_ms=9, ram_bytes=100).status == 0
    assert run(Board(10, 18, 10), frame_ms=8).failure.tick == 2
    assert "101 bytes of RAM" in run(Board(ram=101), ram_bytes=100).failure.message
    assert run(Board(), flash_bytes=100).failure.kind is Kind.UNSEEN


def test_values_serial_bytes_and_reboots_fall_on_their_ticks():
    shown = {}
    verdict = replay(GAME, BUSY, Board(), observers=[lambda moment: shown.update({moment.tick: moment.seen.screen})])
    assert [tuple(shown[tick].data[:3]) for tick in (0, 1, 2, 3, 4, 5, 6)] == [
        *[(3, 0, 0)] * 2,
        *[(3, 133, 0)] * 2,
        *[(7, 133, 0)] * 2,
        (7, 0, 1),
    ]
    assert verdict.status == 0
    assert verdict.trace == BUSY == Trace.from_json(json.loads(BUSY.text().encode(errors="backslashreplace")))
    assert (BUSY.to_json()["version"], "version" in Trace("dial", 1).to_json()) == (2, False)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"values": [[1, {"dail": 1}]]}, "unknown control 'dail'"),
        ({"values": [[1, {"dial": 10}]]}, "tick 1: dial: 10 is not a number from 0 to 9"),
        ({"values": [[1, {"dial": 1.5}]]}, "not a whole number"),
        ({"serial": [[10, "a"]]}, "outside 1 to 9"),
        ({"reboots": [0]}, "outside 1 to 9"),
        ({"eeprom": "2g"}, "hexadecimal"),
    ],
)
def test_bad_input_is_named(fields, said):
    with pytest.raises(BadInput, match=said):
        GAME.check(Trace.from_json({"game": "dial", "ticks": 9, **fields}))


def test_input_that_a_target_cannot_take_is_never_dropped():
    class Deaf(Board):
        receive = None

    with pytest.raises(CannotRun, match="cannot take serial input"):
        replay(GAME, BUSY, Deaf())


@pytest.mark.parametrize(("board", "kind"), [(Board(), None), (Board(crash_on=5), Kind.LOST), (Board(50), Kind.FAULT)])
@pytest.mark.parametrize("trace", [BUSY, Trace("dial", 9)])
def test_a_capture_verifies_as_its_run_ended(tmp_path, board, kind, trace):
    board.tick = 0
    with Recorder(tmp_path / "a.capture", trace, board.origin) as recorder:
        session = Session(GAME, board, trace, observers=[recorder], keep_going=True)
        session.play(trace)
        if failure := session.verdict().failure:
            recorder.fail(failure, session.trace())
    with Capture(tmp_path / "a.capture") as capture:
        verified = verify_capture(GAME, capture).failure
    assert (verified and verified.kind) == kind
    assert load_trace(tmp_path / "a.capture") == session.trace()


@pytest.mark.parametrize(("ms", "ram", "subject"), [(10, 100, "no screen"), (10, 101, "RAM budget"), (50, 100, "pace")])
def test_a_run_with_no_screen_yet_still_shows_its_other_faults(ms, ram, subject):
    """A test that looks only at the log is excused the screen, so that must not stand in front of a fault."""

    class Blank(Dial):
        screen = None

    game = replace(GAME, model=Blank, limits=Limits(frozenset(), Budget(ram_bytes=100)))
    assert replay(game, Trace("dial", 9), Board(ms, ram=ram, game=game)).failure.subject == subject


def test_the_screens_that_a_recording_must_show_follow_all_of_a_traces_input():
    screens = [(tick, *screen.data[:3]) for tick, screen in model_screens(GAME, BUSY)]
    assert screens == [(0, 3, 0, 0), (2, 3, 133, 0), (4, 7, 133, 0), (6, 7, 0, 1)]


def test_json_has_the_word_that_the_terminal_prints():
    compared, alone = (replay(game, BUSY, Board()).to_json() for game in (GAME, replace(GAME, model=None)))
    assert [(each["verdict"], each["result"]) for each in (compared, alone)] == [
        ("match", "match"),
        ("match", "passed"),
    ]
