"""Each chip, and the kinds of wiring that the bridge serves."""

from pathlib import Path

import pytest

from rig.boards import BOARDS
from rig.build.avr import build
from rig.core.errors import BadInput, CannotRun
from rig.core.trace import NONE
from rig.targets.avr.program import load_program

CHIPS, TINY = (Path(__file__).with_name(name) for name in ("chips", "tiny"))
GO = frozenset({"go"})
BUTTON = '[buttons]\ngo = "D7"'
SPI = '[panel]\nbus = "spi"\ndc = "D4"\ncs = "D12"'
each_atmega = pytest.mark.parametrize("board", ["uno", "leonardo", "mega"])


def screen_after(session, held):
    session.hold(held, 2)
    assert session.verdict().failure is None
    first, *rest = session.seen.screen.data
    assert not any(rest)
    return first


@each_atmega
@pytest.mark.parametrize("suffix", [".elf", ".hex"])
def test_a_press_reaches_a_panel_on_i2c(session_of, board, suffix):
    session = session_of(CHIPS, "ON_I2C", BUTTON, board=board, suffix=suffix)
    assert [screen_after(session, held) for held in (NONE, GO)] == [1, 2]
    assert session.verdict().measurements.tick_ms == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize(("board", "wiring"), [("uno", SPI + "\n" + BUTTON), ("arduboy", BUTTON)])
def test_spi_bytes_written_every_18_cycles_all_arrive(session_of, board, wiring):
    session = session_of(CHIPS, "UNPOLLED_SPI", wiring, board=board)
    assert [screen_after(session, held) for held in (NONE, GO)] == [1, 2]


@each_atmega
def test_serial_goes_both_ways(session_of, board):
    log = []
    session = session_of(CHIPS, "ECHO", BUTTON, board=board, observers=[lambda moment: log.append(moment.seen.log)])
    session.send(b"hello, " * 8)
    session.hold(NONE, 5)
    assert "".join(log) == "ready\r\n" + "HELLO, " * 8


def test_the_mega_calls_and_returns_beyond_128_kb(session_of):
    session = session_of(CHIPS, "FAR_AWAY", BUTTON, board="mega")
    assert screen_after(session, GO) == 3
    assert session.verdict().measurements.flash_bytes > 128 << 10


@pytest.mark.parametrize(("mode", "pins"), [("READS_CLOCK", ""), ("READS_CLOCK_BY_HAND", 'clock = "D5"\ndata = "D6"')])
def test_a_second_device_is_written_and_read(session_of, mode, pins):
    session = session_of(CHIPS, mode, f'[parts.clock]\ntype = "ds1307"\n{pins}')
    assert (session.failure, session.seen.log.split()) == (None, [str(0x5A), str(0xC3)])


def test_a_keypad_joins_pins(session_of):
    keypad = '[parts.pad]\ntype = "keypad"\nrows = [8, 9]\ncolumns = [10, 11]\nkeys = ["a", "b", "c", "d"]'
    session = session_of(CHIPS, "KEYPAD", keypad)
    assert [screen_after(session, frozenset(keys)) for keys in ("a", "b", "c", "ad", "")] == [1, 2, 4, 9, 0]


@pytest.mark.parametrize("mode", ["ON_PINS", "BY_USI"])
def test_the_attiny85_drives_a_panel(session_of, mode):
    session = session_of(TINY, mode, '[buttons]\ngo = "PB1"', board="attiny85", chooser="A3")
    assert [screen_after(session, held) for held in (NONE, GO)] == [1, 2]
    assert session.target.board.hz == 8_000_000
    with pytest.raises(CannotRun, match="has no serial port"):
        session.send(b"?")


@pytest.mark.parametrize("suffix", [".elf", ".hex"])
@pytest.mark.parametrize(
    ("sketch", "built_for", "board", "name"),
    [
        (CHIPS, "leonardo", "uno", "ATmega32U4"),
        (CHIPS, "mega", "uno", "ATmega2560"),
        (CHIPS, "uno", "arduboy", "ATmega328P"),
        (CHIPS, "uno", "attiny85", "ATmega328P"),
        (TINY, "attiny85", "mega", "ATtiny85"),
    ],
)
def test_a_binary_for_another_chip_is_refused_by_name(sketch, built_for, board, name, suffix):
    binary = build(sketch, BOARDS[built_for]).with_suffix(suffix)
    with pytest.raises(BadInput, match=f'another chip .*: the {name}; say board = .*"{built_for}"'):
        load_program(binary, BOARDS[board])
