"""Whole firmware, translated: it does what it does when interpreted, faults included."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rig.boards import BOARDS
from rig.build.avr import build
from rig.core.session import replay
from rig.core.trace import Trace, read_trace
from rig.project.config import parse_config
from rig.project.games import find_project
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.chip import Stop
from rig.targets.avr.program import load_program
from rig.targets.bench import Bench
from rig.targets.open import open_target
from tests.avr.conftest import modes_of
from tests.translator.lock_step import compare

WORKLOAD = Path(__file__).with_name("workload")
MODES = modes_of(WORKLOAD)
TINY_GPIOR1 = 0x32
PANELS = {"uno": "D8", "leonardo": "D17", "mega": "D53"}  # PB0


def trace_of(mode, ticks):
    return Trace("workload", ticks, eeprom=bytes([MODES.index(mode)]))


def workload_on(board, folder):
    panel = f'[panel]\nbus = "spi"\ndc = "{PANELS[board]}"' if board in PANELS else "panel = []"
    (folder / "rig.toml").write_text(f'name = "workload"\nboard = "{board}"\ntick = "10 ms"\n{panel}')
    return find_project(None, config=folder), Bench(firmware=build(WORKLOAD, BOARDS[board]))


@pytest.mark.parametrize("board", ["uno", "leonardo", "mega", "attiny85"])
def test_each_chip_keeps_in_step(board, tmp_path):
    outcome, share = compare(*workload_on(board, tmp_path), trace_of("DRAWS", 40), least_runs=20)
    assert (outcome, share > 0.95) == ("None", True)


@pytest.mark.parametrize(
    ("mode", "words"), [("OVERFLOWS", "stack"), ("WRITES_TO_NULL", "null pointer"), ("JUMPS_WILDLY", "jumped")]
)
def test_a_fault_in_translated_code_is_caught_on_the_same_cycle(mode, words, tmp_path):
    outcome, share = compare(*workload_on("uno", tmp_path), trace_of(mode, 40), least_runs=3)
    assert words in outcome
    assert share > 0.9


def test_the_snake_keeps_in_step_with_its_i2c_and_its_serial_link():
    project = find_project("uno")
    trace = read_trace(project.config.suite / "longest-snake.trace.json").cut(300)
    outcome, share = compare(project, Bench(), trace, least_runs=100)
    assert (outcome, share > 0.8) == ("None", True)


def test_translated_code_is_still_found_to_be_stuck(tmp_path):
    project, bench = workload_on("uno", tmp_path)
    with open_target(project, bench) as target:
        replay(project.game, trace_of("DRAWS", 40), target)
        target.board.chip.translator.translate_now(20)
        assert "does not end" in replay(project.game, trace_of("GETS_STUCK", 100), target).failure.message


def test_code_that_the_firmware_rewrites_is_no_longer_run_translated():
    config = parse_config({"board": "attiny85", "panel": []}, WORKLOAD)
    chip = EmulatedBoard(config, load_program(WORKLOAD, config.board)).chip
    chip.eeprom[0] = MODES.index("REWRITES_ITSELF")

    def answer_after(seconds):
        assert chip.run(round(seconds * chip.hz)) is Stop.TIME
        return chip.data[TINY_GPIOR1]

    while not answer_after(0.01):
        pass
    chip.translator.translate_now()
    before, answer = chip.save(), chip.flash().index(bytes.fromhex("81e00895" + "00" * 60))
    assert chip.shared.marks[answer // 2] & chip.lib.TRANSLATED
    assert answer_after(1) == 2
    chip.restore(before)
    assert [answer_after(0.001), answer_after(1)] == [1, 2]


def test_a_breakpoint_stops_translated_code():
    chip = EmulatedBoard(find_project(None, config=WORKLOAD).config, load_program(WORKLOAD)).chip
    chip.run(chip.hz // 10)
    hottest = 2 * max(range(chip.record.flash_bytes // 2), key=chip.shared.heat.__getitem__)
    chip.translator.translate_now(20)
    chip.shared.log_length = 0
    chip.break_at(hottest)
    assert (chip.run(chip.hz // 10), chip.shared.pc) == (Stop.BREAKPOINT, hottest)


_PLAYS = """
import os, sys
from rig.project.games import find_project
from rig.targets.avr import board, program, translator
project = find_project(None, config=program.Path(sys.argv[1]))
translator.cache_folder = lambda: program.Path(sys.argv[2])
chip = board.EmulatedBoard(project.config, program.load_program(project.config.firmware)).chip
while not eval(sys.argv[3]):
    chip.shared.log_length = 0
    chip.run(chip.hz // 100)
print(chip.shared.interpreted, chip.translator.parts, flush=True)
eval(sys.argv[4])
"""


def play_until(condition, cache, then="None", **environment):
    """In a process of its own. Returns how many instructions it interpreted, and how many parts it had."""
    command = [sys.executable, "-c", _PLAYS, WORKLOAD, cache, condition, then]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment}, timeout=300)
    assert not done.stderr
    return tuple(map(int, done.stdout.split()))


def test_only_a_long_run_is_translated_and_the_next_starts_with_that(tmp_path):
    assert play_until("chip.shared.cycle > chip.hz / 4", tmp_path)[1] == 0
    assert not list(tmp_path.iterdir())
    play_until("chip.translator.parts == 2", tmp_path)
    interpreted, parts = play_until("chip.shared.cycle > 2 * chip.hz", tmp_path)
    assert parts >= 2
    assert interpreted < 4_000_000


@pytest.mark.parametrize("ending", ["None", "os.kill(os.getpid(), 9)"])
def test_a_compiler_does_not_outlive_the_run(ending, tmp_path):
    build(WORKLOAD)
    slow, started = tmp_path / "bin/cc", tmp_path / "started"
    slow.parent.mkdir()
    slow.write_text(
        f'#!/bin/sh\nfor last; do :; done\ntouch "${{last%.c}}.partial"\necho $$ > {started}\nexec sleep 300'
    )
    slow.chmod(0o755)
    path = f"{slow.parent}:{os.environ['PATH']}"
    play_until(f"os.path.exists('{started}') and os.path.getsize('{started}')", tmp_path, ending, PATH=path)
    for _ in range(1000):
        if not list(tmp_path.glob("translations/*/*")):
            break
        time.sleep(0.01)
    assert not list(tmp_path.glob("translations/*/*"))
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.read_text()), 0)


def test_with_a_compiler_that_fails_the_run_goes_on(tmp_path):
    build(WORKLOAD)
    (tmp_path / "cc").symlink_to("/bin/false")
    path = f"{tmp_path}:{os.environ['PATH']}"
    assert play_until("chip.translator.next_look > 1 << 63", tmp_path, PATH=path)[1] == 0
