import pytest

from rig.boards import BOARDS
from rig.core.errors import CannotSee

WDE, WDIE, WITH_INTERRUPTS = 0x08, 0x40, 0x100
PORF, WDRF = 0x01, 0x08
INT0, PCINT2, WDT, TIMER2_OVF, TIMER0_OVF = 1, 5, 6, 9, 16


def ends_at(milliseconds):
    return pytest.approx(milliseconds / 1000 + 0.001, abs=0.0011)


@pytest.mark.parametrize(("prescaler", "interrupts"), [(0, 131), (4, 8), (7, 1), (0x20, 0)])
def test_the_watchdog_goes_on_interrupting(start, board, prescaler, interrupts):
    assert start("watchdog_interrupts", prescaler, board).interrupts_in(2.1) == interrupts


@pytest.mark.parametrize(
    ("setting", "interrupts", "milliseconds"),
    [(WDE | 2, 0, 64), (WDE | WDIE | 2 | WITH_INTERRUPTS, 1, 128), (WDE | WDIE | 2, 0, 128)],
)
def test_the_watchdog_resets(start, setting, interrupts, milliseconds):
    behaviour = start("watchdog_resets", setting)
    assert behaviour.said() == [0, 0, 0, 0]  # the bootloader has cleared MCUSR, and stopped the watchdog
    assert (behaviour.interrupts_in(0), behaviour.board.seconds) == (interrupts, ends_at(milliseconds))


def test_with_no_bootloader_the_watchdog_stays_on_until_its_flag_is_cleared(start):
    assert start("watchdog_resets", WDE | 2, "attiny85").said() == [PORF, PORF | WDRF, WDE, 0]


def test_feeding_the_watchdog_puts_it_off(start, board):
    behaviour = start("watchdog_is_fed", board=board)
    behaviour.said()
    assert behaviour.board.seconds == ends_at(116)


def test_the_watchdog_is_stopped_only_by_the_timed_sequence(start):
    assert start("watchdog_timed_sequence").said() == [WDE | 4, WDE | 4, 0]


@pytest.mark.parametrize(
    ("mode", "vector", "milliseconds"),
    [(0, TIMER0_OVF, 1), (1, WDT, 64), (2, WDT, 65), (3, TIMER2_OVF, 16), (6, WDT, 64), (7, TIMER2_OVF, 16)],
)
def test_what_wakes_each_sleep_mode(start, mode, vector, milliseconds):
    behaviour = start("what_wakes", mode)
    assert behaviour.said() == [vector, pytest.approx(2, abs=2)]  # Timer0 has come round, or stood still
    assert behaviour.board.seconds == ends_at(milliseconds)


def test_sleep_needs_enabling_and_ends_for_what_is_pending(start, board):
    assert start("sleep_needs_enabling", board=board).said() == [1]
    assert start("pending_interrupt_ends_sleep", board=board).said() == [1]


@pytest.mark.parametrize(("pin_change", "vector"), [(False, INT0), (True, PCINT2)])
def test_a_button_ends_power_down(start, pin_change, vector):
    behaviour = start("button_wakes", pin_change, buttons={"wake": "D2"})
    assert behaviour.interrupts_in(0.1) == 0
    behaviour.board.press(frozenset({"wake"}))
    assert behaviour.said() == [vector]


@pytest.mark.parametrize("shift", [0, 1, 4])
def test_a_divided_clock_slows_the_cpu_and_the_timers_alike(start, board, shift):
    behaviour = start("slow_clock", shift, board)
    assert behaviour.said() == [100]
    assert behaviour.board.seconds == ends_at(1000 * (102_500 << shift) / BOARDS[board].hz)


def test_the_clock_is_divided_only_by_the_timed_sequence(start):
    assert start("clock_needs_its_sequence").said() == [0, 0]


@pytest.mark.parametrize(
    ("name", "argument", "board", "words"),
    [
        ("what_wakes", 4, "uno", "reserved sleep mode"),
        ("watchdog_interrupts", 0x27, "uno", "reserved watchdog time-out"),
        ("slow_clock", 9, "uno", "reserved clock prescaler"),
        ("external_ram", 0, "mega", "external RAM"),
        ("serial_number", 0, "uno", "signature row"),
        ("multiply", 0, "attiny85", "multiply instruction"),
    ],
)
def test_what_is_not_modelled_is_named(start, name, argument, board, words):
    with pytest.raises(CannotSee, match=words):
        start(name, argument, board).said()
