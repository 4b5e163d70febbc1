import pytest

UDRE, TXC = 0x20, 0x40


def test_pud_turns_the_pull_ups_off(start, board):
    assert start("pull_ups", board=board).said() == [2, 0]


def test_a_pin_whose_digital_input_is_off_reads_low(start):
    assert start("digital_input_disabled").said() == [2]


@pytest.mark.parametrize(("rate", "divider"), list(enumerate([4, 16, 64, 128, 2, 8, 32, 64])))
def test_an_spi_byte_takes_eight_clocks(start, rate, divider):
    assert start("spi_byte_time", rate).said() == [pytest.approx(8 * divider + 5, abs=5)]


def test_spi_flags_are_cleared_by_a_look_and_a_use_or_by_the_handler(start):
    assert start("spi_flags").said() == [0xC0, 0, 1, 0]


@pytest.mark.parametrize(("inputs", "master"), [(0, 0x10), (4, 0)])
def test_a_low_input_on_ss_ends_master_mode(start, inputs, master):
    behaviour = start("spi_selected", inputs, buttons={"on_ss": "D10"})
    behaviour.board.press(frozenset({"on_ss"}))
    assert behaviour.said() == [master]


@pytest.mark.parametrize(("ucsrc", "bits", "byte"), [(0x06, 10, 0xC1), (0x2E, 12, 0xC1), (0x24, 10, 0x41), (0, 7, 1)])
def test_usart_frames(start, ucsrc, bits, byte):
    behaviour = start("usart_frame", ucsrc)
    assert (behaviour.said(), behaviour.board.serial) == ([bits], bytes([byte]))


def test_the_usart_holds_two_bytes_to_send(start):
    behaviour = start("usart_flags")
    assert (behaviour.said(), behaviour.board.serial) == ([UDRE, 0, UDRE | TXC, 1, UDRE], b"ab")


@pytest.mark.parametrize(("mode", "arrives"), [(0, True), (2, False)])
def test_deep_sleep_spoils_a_byte_that_is_on_its_way(start, mode, arrives):
    assert (start("sleep_while_sending", mode).run(0.01).board.serial == b"a") == arrives


@pytest.mark.parametrize("prescaler", [0, 1, 3])
def test_a_twi_byte_takes_nine_clocks_and_collides_with_an_early_write(start, prescaler):
    cycles = 9 * (16 + 2 * 12 * 4**prescaler)
    assert start("twi_times", prescaler).said() == [0x08, pytest.approx(cycles + 8, abs=8), 0x20, 0x08]


@pytest.mark.parametrize(("prr", "done"), [(0, [1, 1, 1]), (0x04, [0, 1, 1]), (0x02, [1, 0, 1]), (0x80, [1, 1, 0])])
def test_a_bus_that_is_powered_down_does_nothing(start, prr, done):
    assert start("buses_powered_down", prr).said() == done
