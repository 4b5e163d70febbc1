import pytest

INT0, PCINT1, TIMER2_OVF, TIMER1_OVF, TIMER0_OVF = 1, 4, 9, 13, 16


def test_the_lowest_vector_goes_first(start):
    assert start("priorities").said() == [INT0, TIMER2_OVF, TIMER1_OVF, TIMER0_OVF]


def test_one_instruction_runs_after_each_handler(start):
    assert start("one_instruction_between_handlers").said() == [0, 2, 3, 1]


def test_one_instruction_runs_after_sei(start):
    assert start("sei_then_cli").said() == [0, 1]


@pytest.mark.parametrize(("board", "cycles"), [("uno", 7), ("leonardo", 7), ("mega", 8)])
def test_response_time(start, board, cycles):
    """Four cycles, or five with a longer return address, and three for the vector's jump."""
    call = cycles - 3
    assert start("response_time", board=board).said() == [cycles - call]


@pytest.mark.parametrize(("cleared", "entries"), [(False, 1), (True, 0)])
def test_a_flag_waits_while_it_is_masked(start, cleared, entries):
    assert start("flag_waits_while_masked", cleared).said() == [entries, 0]


def test_only_a_written_one_clears_a_flag(start):
    assert start("clearing_flags").said() == [0b111, 0b111, 0b101, 0b101, 0b100]


@pytest.mark.parametrize(("sense", "entries"), [(1, [1, 2]), (2, [0, 1]), (3, [1, 1])])
def test_edges_interrupt_even_on_an_output(start, sense, entries):
    assert start("external_edges", sense).said() == entries


def test_a_low_level_interrupts_while_it_lasts_and_has_no_flag(start):
    assert start("external_level").said() == [0, 5]


def test_a_pin_change_follows_its_mask(start):
    assert start("pin_change").said() == [0, 0b010, 0, PCINT1]


def test_a_timers_output_interrupts_on_its_own_pin(start):
    assert start("pwm_interrupts_its_own_pin").interrupts_in(1) == pytest.approx(490, abs=1)
