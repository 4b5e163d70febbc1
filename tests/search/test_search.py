"""Searches end by their count of games, never by the clock, so each does the same on every machine."""

from dataclasses import replace
from itertools import islice

import pytest

from rig import Bench, Hunt, Trace, find_project
from rig.core.capabilities import Covered, Restorable
from rig.core.errors import DeviceLost
from rig.core.measurements import Allowance, Limits
from rig.core.session import Session, replay
from rig.hunt.runner import Runner
from rig.hunt.shrink import failure_to_shrink, shrink
from rig.search.engine import Search
from rig.search.plan import Plan
from rig.search.station import Station
from rig.targets.open import open_target

DEEP_CRASH, CODE_BY_INDEX, CODE_IN_A_LOOP, NULL_WRITE, OVERFLOW, WATCHDOG, BY_SERIAL, BY_KNOB, BY_REBOOT = range(9)
NONE = 0xFF
AMPLE = 3600  # seconds
WAY_DOWN = ["up", "up", "ok", "down", "down", "ok", "up", "up", "up", "ok"]


def start(fault):
    return Trace("faults", 0, eeprom=bytes([fault]))


def taps(fault, buttons):
    return start(fault).with_spans((held, 8) for name in buttons for held in (frozenset([name]), frozenset()))


def runs(project, count, fault=NONE, seed=0):
    with Station(project, Bench()) as station:
        search = Search(Plan(project, Bench(), start(fault), seed), station)
        return [run.verdict.trace for run in islice(search.runs(lambda: True), count)]


def test_a_hang_behind_a_code_of_twelve_presses_is_found(gadget, tmp_path):
    limits = {"jobs": 1, "most_games": 200, "first": True, "most_seconds_to_shrink": 0}
    hunt = Hunt(gadget, Bench(), start(CODE_BY_INDEX), tmp_path, AMPLE, **limits)
    hunt.run()
    [finding] = hunt.findings.values()
    assert hunt.status == 1 and "in hang() at faults.ino" in finding.failure.message


def test_interrupts_make_no_new_edges(gadget):
    with open_target(gadget, Bench()) as target:
        target.take_hits()
        session = Session(gadget.game, target, start(NONE))
        session.hold(frozenset(), 100)
        known = target.take_hits() != 0
        session.hold(frozenset(), 400)
        assert (target.take_hits() != 0)[~known].sum() <= 4  # a rare branch or two in Arduino's clock


def test_the_seed_decides_the_search(gadget):
    assert runs(gadget, 12) == runs(gadget, 12) != runs(gadget, 12, seed=1)


def test_it_does_the_same_when_snapshots_are_dropped(gadget, monkeypatch):
    """Only the first few, as replaying is work too, and work decides whose turn it is."""
    usual = runs(gadget, 4)
    monkeypatch.setattr("rig.search.walker.MOST_SNAPSHOT_BYTES", 1)
    assert runs(gadget, 4) == usual


@pytest.mark.parametrize("game", ["unchanged", "uno", "pixelroot"])
def test_a_snapshot_leads_to_the_same_screens_memory_and_edges(gadget, game):
    project = gadget if game == "unchanged" else find_project(game)
    with open_target(project, Bench()) as target:
        assert isinstance(target, Restorable) and isinstance(target, Covered)

        def play(button):
            screens, ticks = [], 0
            while ticks < 40:
                ticks += target.advance(frozenset([button]), 40 - ticks)
                screens.append((ticks, target.look(None).screen))
            return screens, target.variables(), target.take_hits().tolist()

        target.take_hits()
        target.reset(1, {})
        target.take_hits()
        snapshot, outcomes = target.save(), []
        for button in ("up", "down", "up"):
            snapshot.restore()
            outcomes.append(play(button))
    assert outcomes[0] == outcomes[2] != outcomes[1]


def test_a_snapshot_keeps_serial_bytes_that_are_on_their_way(gadget):
    with open_target(gadget, Bench()) as target:
        Session(gadget.game, target, start(BY_SERIAL)).send(b"speed 999\n")
        target.look(None)
        early = target.save()
        target.board.chip.reset(power_on=True)
        target.board.chip.send(b"x" * 65535)
        early.restore()
        with pytest.raises(DeviceLost, match="jumped to address 0"):
            for _ in range(10):
                target.advance(frozenset(), 1)


@pytest.mark.parametrize(
    ("fault", "words"), [(NULL_WRITE, "null pointer"), (OVERFLOW, "the stack met"), (WATCHDOG, "watchdog")]
)
def test_each_kind_of_fault_is_named(gadget, fault, words):
    with open_target(gadget, Bench()) as target:
        assert not replay(gadget.game, taps(fault, WAY_DOWN[:-1]), target).failure
        assert words in replay(gadget.game, taps(fault, WAY_DOWN), target).failure.message


@pytest.mark.parametrize(("allowed", "fails"), [(Allowance.STRAY_WRITES, True), (Allowance.NULL_WRITES, False)])
def test_a_null_write_may_let_the_run_go_on(gadget, allowed, fails):
    project = replace(gadget, config=replace(gadget.config, limits=Limits(frozenset([allowed]))))
    trace = taps(NULL_WRITE, WAY_DOWN)
    with open_target(project, Bench()) as target:
        verdict = replay(project.game, trace, target)
    assert (verdict.trace.ticks, bool(verdict.failure)) == (trace.ticks, fails)


def test_serial_input_values_and_reboots_are_shrunk(gadget):
    serial = ((20, b"hello\n"), (60, b"speed 70000 and more\n"))
    trace = replace(taps(BY_SERIAL, WAY_DOWN[:5]), serial=serial, values=((30, {"knob": 0.3}),), reboots=(40,))
    with Runner(gadget, Bench()) as runner:
        *_, best = shrink(runner, failure_to_shrink(runner, trace), (), AMPLE)
    [(tick, typed)] = best.trace.serial
    assert (best.trace.buttons, best.trace.values, best.trace.reboots) == ((), (), ())
    assert tick <= 2 and len(typed) <= len(b"speed 700\n")
