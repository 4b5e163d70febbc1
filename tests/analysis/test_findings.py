"""What is found without symbols is checked against the symbols."""

import io
import random
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from rig.targets.avr.analysis import Mark, analyse, read_start_up
from rig.targets.avr.analysis.flow import Code
from rig.targets.avr.analysis.study import study

LANDMARKS = Path(__file__).with_name("landmarks") / "landmarks.ino"
# Flash, the end of RAM and the number of vectors, from each datasheet.
CHIPS = {
    "atmega328p": (32 << 10, 0x8FF, 26),
    "atmega32u4": (32 << 10, 0xAFF, 43),
    "atmega2560": (256 << 10, 0x21FF, 57),
    "attiny85": (8 << 10, 0x25F, 15),
}
BUILDS = [
    ("atmega328p", "-Os"),
    ("atmega328p", "-O2"),
    ("atmega328p", "-O2 -flto"),
    ("atmega32u4", "-Os -flto -mrelax -mcall-prologues"),
    ("atmega2560", "-Os -flto"),
    ("attiny85", "-Os -flto"),
    ("attiny85", "-O2"),
]


class Binary:
    def __init__(self, path, chip="atmega328p"):
        elf, flash = ELFFile(io.BytesIO(path.read_bytes())), bytearray(b"\xff" * CHIPS[chip][0])
        for segment in elf.iter_segments("PT_LOAD"):
            if (start := segment["p_paddr"]) < len(flash):
                flash[start : start + segment["p_filesz"]] = segment.data()
        symbols = [one for one in elf.get_section_by_name(".symtab").iter_symbols() if one["st_shndx"] != "SHN_UNDEF"]
        self.flash, self.found = bytes(flash), analyse(bytes(flash))
        self.symbols = {one.name: one["st_value"] % 0x800000 for one in symbols}
        self.extents = {one.name: range(one["st_value"], one["st_value"] + one["st_size"]) for one in symbols}

    def marked(self, mark):
        return sorted(at for at, marks in self.found.marks.items() if marks & mark)


@pytest.fixture(params=BUILDS, ids=" ".join, scope="module")
def binary(request, build_with):
    chip, flags = request.param
    binary = Binary(build_with(LANDMARKS, flags, chip), chip)
    binary.chip = chip
    return binary


def test_a_hex_gives_what_the_symbols_say(binary):
    found, names = binary.found, "main malloc __heap_start __brkval timer0_millis timer0_overflow_count"
    addresses = found.main, found.malloc, found.heap_start, found.heap_pointer, found.millis, found.overflows
    assert addresses == tuple(binary.symbols[name] for name in names.split())
    assert analyse(binary.flash, binary.symbols) == found


def test_the_start_up_code_tells_the_chip(binary):
    start_up = read_start_up(binary.flash)
    assert (start_up.ram_end, start_up.vectors) == CHIPS[binary.chip][1:]


def test_the_loop_is_found_in_main(binary):
    (entry,), ends = binary.marked(Mark.ENTERS_LOOP), binary.marked(Mark.ENDS_PASS | Mark.BEGINS_PASS)
    assert binary.found.has_loop
    assert 1 <= len(ends) <= 2  # -O2 may copy the loop's body
    assert {entry, *ends} <= set(binary.extents["main"])
    assert bool(binary.marked(Mark.BEGINS_PASS)) == (binary.chip == "attiny85")


def test_the_waits_are_delay_and_the_counting_loops_of_a_millisecond_or_more(binary):
    counts = {at: binary.found.counters[at] for at in binary.marked(Mark.COUNTS)}
    waits = binary.marked(Mark.WAITS)
    long_counts = [counter for at, counter in counts.items() if at - 2 in waits]
    assert sorted((len(counter.registers), counter.period) for counter in long_counts) == [(2, 4), (3, 5), (4, 6)]
    assert len(counts) == 4
    (start,), (compare,) = [at for at in waits if at + 2 not in counts], binary.marked(Mark.DELAYS)
    assert len(binary.found.counters[compare].registers) == 4
    assert {start, compare} <= set(binary.extents.get("delay", binary.extents["main"]))


def test_the_heap_is_watched_in_malloc_and_free(binary):
    moves, returns = binary.marked(Mark.MOVES_HEAP), binary.marked(Mark.MALLOC_RETURNS)
    in_malloc, in_free = ([at for at in moves if at - 4 in binary.extents[name]] for name in ("malloc", "free"))
    assert (len(in_malloc), len(in_free), len(moves)) == (2, 2, 4)
    assert returns
    assert set(returns) <= set(binary.extents["malloc"])


def test_a_switch_is_followed_to_all_its_cases_and_no_further(binary):
    name = "_Z4turnv" if "_Z4turnv" in binary.symbols else "main"
    code, extent = Code(binary.flash), binary.extents[name]
    cases = max((code.successors(step.address) for step in code if step.address in extent), key=len)
    assert len(cases) == 12
    assert set(cases) <= set(extent)


@pytest.mark.parametrize("flags", ["-Os", "-O2 -flto"])
def test_a_delay_whose_yield_has_work_is_a_wait_but_is_not_skipped(build_with, flags):
    binary = Binary(build_with(LANDMARKS, flags, option="BUSY_YIELD"))
    assert (len(binary.marked(Mark.WAITS)), binary.marked(Mark.DELAYS)) == (4, [])


def test_an_unoptimised_delay_is_known_by_its_symbol(build_with):
    binary = Binary(build_with(LANDMARKS, "-O0", "attiny85"), "attiny85")
    assert analyse(binary.flash, binary.symbols).marks[binary.symbols["delay"]] == Mark.WAITS


def test_a_sketchs_own_endless_loop_is_not_taken_for_arduinos(build_with):
    assert not Binary(build_with(LANDMARKS, "-O2 -flto", option="NEVER_RETURNS")).found.has_loop


def test_a_wait_is_a_millisecond_at_the_boards_own_clock(build_with):
    flash = Binary(build_with(LANDMARKS, "-Os")).flash  # its 500 microseconds are 1000 at half the speed
    waits = [sum(bool(mark & Mark.WAITS) for mark in analyse(flash, hz=hz).marks.values()) for hz in (16e6, 8e6)]
    assert waits == [4, 5]


def test_a_second_look_comes_from_the_cache(build_with, monkeypatch):
    binary = Binary(build_with(LANDMARKS, "-Os"))
    assert study(binary.flash, {}, 16_000_000) == binary.found
    monkeypatch.delattr("rig.targets.avr.analysis.study.study")
    assert analyse(binary.flash) == binary.found


@pytest.mark.parametrize("seed", range(8))
def test_damaged_code_does_not_break_the_analysis(build_with, seed):
    chance, flash = random.Random(seed), bytearray(Binary(build_with(LANDMARKS, "-Os")).flash)
    for _ in range(4**seed // 2):
        flash[chance.randrange(3000)] = chance.randrange(256)
    assert all(0 <= at < len(flash) for at in study(bytes(flash), {}, 16_000_000).marks)


START_UP = "0c940200 0e940800 0c940002 0c940000"  # one vector; then main(), exit() and __bad_interrupt
CALL, CALL_ZERO, NO_FUNCTION = "0e940003", "0e940000", "c0e0 d0e0"  # the last puts 0 in r29:r28


@pytest.mark.parametrize(
    ("tail", "end"),
    [
        (f"2097 e1f3 {CALL_ZERO} f9cf", 30),  # gcc 4.8 to 7.3 without LTO
        (f"2097 e1f3 {CALL} 8823 c1f3 {CALL_ZERO} f5cf", 30),  # gcc 7.3, with Serial
        (f"80e0 90e0 892b 09f4 f9cf {CALL_ZERO} f6cf", 34),  # a test too far from the loop's head for a branch
        ("fe01 3097 d9f3 0995 f9cf", 32),  # a call through Z
        (f"2197 e1f3 {CALL_ZERO} f9cf", None),  # a test of what is not constant
        ("fdcf", None),  # a loop of the firmware's own
    ],
)
def test_the_loops_of_compilers_that_may_not_be_installed(tail, end):
    flash = bytes.fromhex(f"{START_UP} {CALL} {NO_FUNCTION} {CALL} {tail}").ljust(0x600, b"\xff") + b"\x08\x95"
    marks = analyse(flash.ljust(32 << 10, b"\xff")).marks
    assert marks == ({24: Mark.ENTERS_LOOP, end: Mark.ENDS_PASS} if end else {})


@pytest.mark.parametrize(
    ("loop", "top"),
    [
        ("11e0 1093 0001 e9f3 11b1 facf", 22),  # one path spoils r17, so the loop starts by loading it again
        ("11e0 1a95 f1f7 11b1 fbcf", 20),  # r17 counts the turns of an inner loop
    ],
)
def test_a_pass_begins_where_every_path_round_main_meets(loop, top):
    flash = bytes.fromhex(f"{START_UP} 1092 0001 {loop}").ljust(32 << 10, b"\xff")
    found = study(flash, {"timer0_millis": 0x100}, 16_000_000)
    assert [at for at, mark in found.marks.items() if mark & Mark.BEGINS_PASS] == [top]


CALL_MICROS, CALL_YIELD, MICROS = "0e940001", "0e940002", "3fb7 f894 80910001 26b5 3fbf 0895"
START, TEST_MS, MOVE_ON = "6b01 7c01", "c114 d104 e104 f104 b9f0", "88ee c80e 83e0 d81e"
GONE = "6c19 7d09 8e09 9f09 683e 7340 8105 9105"


@pytest.mark.parametrize(
    ("loop", "yielded", "registers"),
    [
        (f"{CALL_MICROS} {GONE} a8f3 {MOVE_ON}", "", (22, 23, 24, 25)),  # as gcc 7.3 lays it out
        (f"{CALL_MICROS} {GONE} a8f3", "", (22, 23, 24, 25)),  # and delay(1)
        (f"{TEST_MS} {CALL_MICROS} {GONE} 80f3 {MOVE_ON}", "", (22, 23, 24, 25)),
        (f"{TEST_MS} {CALL_MICROS} 6c1b 7d0b 683e 7340 a0f3 {MOVE_ON}", "", (22, 23)),  # an old core's 16 bits
        (f"{CALL_YIELD} {CALL_MICROS} {GONE} 98f3 {MOVE_ON}", "0895", (22, 23, 24, 25)),
        (f"{CALL_YIELD} {CALL_MICROS} {GONE} 98f3 {MOVE_ON}", "2d9a 0895", None),  # a yield() that has work to do
    ],
)
def test_the_delays_of_compilers_that_may_not_be_installed(loop, yielded, registers):
    parts = (f"0000 {CALL_MICROS} {START} {loop} 0895", MICROS, yielded)
    flash = b"".join(bytes.fromhex(part).ljust(0x200, b"\xff") for part in parts).ljust(32 << 10, b"\xff")
    found, compare = analyse(flash), flash.index(b"\x68\x3e")
    assert found.marks == {2: Mark.WAITS} | ({compare: Mark.DELAYS} if registers else {})
    assert found.counters == ({compare: (registers, 0)} if registers else {})
