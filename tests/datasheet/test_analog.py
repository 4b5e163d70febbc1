import pytest

from rig.boards import BOARDS
from rig.core.errors import CannotSee

INPUTS = {"A1": 100, "A2": 700}  # as read against the 5 V supply
SUPPLY, INTERNAL, LEFT = 0x40, 0xC0, 0x20


@pytest.mark.parametrize(
    ("admux", "reading"),
    [
        (SUPPLY | 2, 700),
        (2, 700),
        (SUPPLY | LEFT | 2, 700 << 6),
        (INTERNAL | 1, pytest.approx(100 * 5 / 1.1, abs=3)),
        (INTERNAL | 2, 1023),
        (SUPPLY | 14, 225),  # the band gap
        (SUPPLY | 15, 0),
        (INTERNAL | 8, 292),  # 314 mV at 25 C
    ],
)
def test_readings(start, admux, reading):
    assert start("reading", admux, analog=INPUTS).said() == [reading]


@pytest.mark.parametrize(
    ("board", "inputs", "selection", "reading"),
    [
        ("mega", {"A9": 300}, 0x0841, 300),
        ("mega", {"A0": 300, "A1": 290}, 0x49, pytest.approx(1024 - 50, abs=1)),  # ten times their difference
        ("mega", {}, 0xDE, 440),  # the band gap against 2.56 V
        ("leonardo", {"A0": 300}, 0x47, 300),
        ("leonardo", {}, 0x5E, 225),
        ("attiny85", {"A3": 300}, 0x03, 300),
        ("attiny85", {}, 0x8F, 300),  # the temperature
    ],
)
def test_readings_on_other_chips(start, board, inputs, selection, reading):
    assert start("reading", selection, board, analog=inputs).said() == [reading]


def test_a_reserved_input_is_refused(start):
    with pytest.raises(CannotSee, match="ADC input or reference"):
        start("reading", SUPPLY | 11).said()


def test_a_conversion_takes_13_clocks_and_the_first_25(start):
    first, second = start("conversion_time").said()
    assert 25 * 128 <= first <= 26 * 128 + 16
    assert 13 * 128 <= second <= 14 * 128 + 16


def test_free_running(start, board):
    assert start("free_running", board=board).interrupts_in(0.1) == pytest.approx(BOARDS[board].hz / 16640 - 1, abs=1)


@pytest.mark.parametrize(("handled", "interrupts"), [(False, 1), (True, 2 * 24)])
def test_a_rising_flag_triggers_a_conversion(start, handled, interrupts):
    assert start("triggered_by_overflow", handled).interrupts_in(0.1) == interrupts


@pytest.mark.parametrize(
    ("name", "said"),
    [("channel_is_latched", [0, 100]), ("low_byte_locks_the_result", [0, 700 >> 8]), ("adc_powered_down", [0])],
)
def test_firmware_that_misuses_the_adc_gets_a_stale_result(start, name, said):
    assert start(name, analog=INPUTS).said() == said


def test_noise_reduction_converts_with_the_timers_stopped(start):
    assert start("noise_reduction", analog=INPUTS).said() == [21, pytest.approx(0, abs=1), 100]


@pytest.mark.parametrize(("channel", "output"), [(1, 1), (2, 0)])
def test_the_comparator_weighs_a_channel_against_the_band_gap(start, channel, output):
    assert start("comparator_output", channel, analog=INPUTS).said() == [output]


@pytest.mark.parametrize(("sense", "entries"), [(0, [1, 2]), (2, [1, 1]), (3, [0, 1])])
def test_the_comparator_interrupts_and_captures(start, sense, entries):
    assert start("comparator_edges", sense).said() == [*entries, 77]
