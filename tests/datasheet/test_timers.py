import pytest

from rig.boards import BOARDS
from rig.core.errors import CannotSee

# Counts from one interrupt to the next, by waveform mode. OCRnA is 199, or in a wide timer 999, with ICRn 1499.
NARROW_PERIODS = {0: 256, 1: 510, 2: 200, 3: 256, 5: 398, 7: 200}
WIDE_PERIODS = {0: 65536, 1: 510, 2: 1022, 3: 2046, 4: 1000, 5: 256, 6: 512, 7: 1024}
WIDE_PERIODS |= {8: 2998, 9: 1998, 10: 2998, 11: 1998, 12: 1500, 14: 1500, 15: 1000}
BY_8 = 2 << 4
HZ = 16_000_000


def check_rate(behaviour, hertz, seconds=0.2):
    assert behaviour.interrupts_in(seconds) == pytest.approx(hertz * seconds, abs=1.2)


@pytest.mark.parametrize("mode", NARROW_PERIODS)
def test_timer0_periods(start, board, mode):
    check_rate(start("timer0_overflows", mode | BY_8, board), BOARDS[board].hz / 8 / NARROW_PERIODS[mode])


@pytest.mark.parametrize("mode", NARROW_PERIODS)
def test_timer2_periods(start, mode):
    check_rate(start("timer2_overflows", mode | BY_8), HZ / 8 / NARROW_PERIODS[mode])


@pytest.mark.parametrize("mode", WIDE_PERIODS)
def test_timer1_periods(start, mode):
    check_rate(start("timer1_overflows", mode | BY_8), HZ / 8 / WIDE_PERIODS[mode])


@pytest.mark.parametrize(("board", "timer"), [("leonardo", 1), ("leonardo", 3), *(("mega", n) for n in (1, 3, 4, 5))])
@pytest.mark.parametrize("mode", [4, 10])
def test_the_other_wide_timers(start, board, timer, mode):
    check_rate(start(f"timer{timer}_overflows", mode | BY_8, board), HZ / 8 / WIDE_PERIODS[mode])


@pytest.mark.parametrize(("timer", "dividers"), [(0, [1, 8, 64, 256, 1024]), (2, [1, 8, 32, 64, 128, 256, 1024])])
def test_prescalers(start, timer, dividers):
    for select, divider in enumerate(dividers, 1):
        check_rate(start(f"timer{timer}_overflows", select << 4), HZ / 256 / divider, seconds=min(0.002 * divider, 0.5))


@pytest.mark.parametrize(("mode", "count"), [(0, 250_000 % 65536), (1, 250_000 % 510), (3, 250_000 % 2046)])
def test_a_timer_keeps_count_while_nothing_looks(start, mode, count):
    assert start("count_after_a_long_time", mode).said() == [pytest.approx(count, abs=1)]


def test_wide_registers_share_one_temporary_byte(start):
    assert start("temporary_register").said() == [0, 0x1234, 0, 0x5678, 0x12BC, 15624 & 0xFF]
    assert start("count_is_latched").said() == [0]


def test_the_prescaler_is_shared_and_can_be_held_and_reset(start):
    assert start("prescaler_is_shared").said() == [0, 0, 0, 1, 1, 1, 0]


def test_a_timer_that_is_powered_down_is_frozen(start):
    assert start("timer_powered_down").said() == [pytest.approx(10, abs=1)]


@pytest.mark.parametrize(
    ("pllfrq", "dual_slope", "hertz"),
    [(0x04, 0, HZ / 1000), (0x04, 1, HZ / 1998), (0x14, 0, 48e3), (0x2A, 0, 64e3), (0x3A, 1, 48e6 / 1998)],
)
def test_the_ten_bit_timer_and_its_pll(start, pllfrq, dual_slope, hertz):
    behaviour = start("ten_bit_overflows", pllfrq | dual_slope << 8, "leonardo")
    before = behaviour.interrupts_in(0.01)
    assert behaviour.interrupts_in(0.5) - before == pytest.approx(hertz / 16 / 2, abs=1)


def test_the_ten_bit_timers_registers_and_outputs(start):
    assert start("ten_bit_registers", board="leonardo").said() == [0xFF, 0x34, 2, 0x80]
    direct, inverse = start("complementary_outputs", board="leonardo").said()
    assert (direct, direct + inverse) == (pytest.approx(250, abs=20), 1000)


@pytest.mark.parametrize(
    ("tccr1", "pllcsr", "clock", "period"),
    [
        (0x07, 0, None, 256),
        (0x87, 0, None, 200),
        (0x47, 0, None, 200),
        (0x47, 0x06, 64e6, 200),
        (0x47, 0x86, 32e6, 200),
    ],
)
def test_the_attinys_timer1(start, tccr1, pllcsr, clock, period):
    check_rate(start("tiny_timer1", tccr1 | pllcsr << 8, "attiny85"), (clock or BOARDS["attiny85"].hz) / 64 / period)


@pytest.mark.parametrize(
    ("name", "harmless", "used", "words"),
    [("timer2_on_a_crystal", 0, 5, "Timer2 on a watch crystal"), ("reserved_mode", 1, 0, "reserved waveform mode")],
)
def test_what_is_not_modelled_is_named_once_it_is_used(start, name, harmless, used, words):
    assert start(name, harmless).said() == []
    with pytest.raises(CannotSee, match=words):
        start(name, used).said()


@pytest.mark.parametrize(("board", "pin"), [("uno", 6), ("leonardo", 11), ("mega", 13), ("attiny85", 0)])
def test_a_part_hears_a_compare_output(start, board, pin):
    behaviour = start("square_wave", 124, board, parts={"speaker": {"type": "buzzer", "pin": f"D{pin}"}})
    assert behaviour.run(0.1).board.read("speaker") == pytest.approx(BOARDS[board].hz / 128 / 125, abs=1)
