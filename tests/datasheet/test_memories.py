import pytest

from rig.boards import BOARDS

SIGNATURES = {"uno": "1e950f", "leonardo": "1e9587", "mega": "1e9801", "attiny85": "1e930b"}


@pytest.mark.parametrize(("mode", "seconds", "left"), [(0, 0.0034, 0x3C), (1, 0.0018, 0xFF), (2, 0.0018, 0x0C)])
def test_eeprom_modes(start, board, mode, seconds, left):
    assert start("eeprom_modes", mode, board).said() == [pytest.approx(seconds * BOARDS[board].hz / 1024, abs=1), left]


def test_eeprom_is_written_only_by_the_timed_sequence(start):
    assert start("eeprom_needs_its_sequence").said() == [0, 0, 0xFF]


def test_eeprom_is_deaf_while_it_writes(start):
    assert start("eeprom_is_deaf_while_busy").said() == [100, 1]


def test_eeprom_interrupts_for_as_long_as_it_is_ready(start, board):
    assert start("eeprom_ready", board=board).said() == [0, 3]


def test_the_signature(start, board):
    assert bytes(start("signature", board=board).said()).hex() == SIGNATURES[board]


def test_the_fuses(start):
    assert start("fuses").said() == [0xFF, 0xDE, True]


def test_only_the_boot_section_writes_flash_and_only_erasing_sets_bits(start):
    assert start("self_programming").said() == [0xFFFF, 0x1234, 0x1204]


def test_a_skip_over_adiw_skips_one_word(start, board):
    assert start("skip_over_adiw", board=board).said() == [3]


def test_sbi_on_a_pin_register_toggles_one_pin(start, board):
    assert start("sbi_toggles_one_pin", board=board).said() == [0b101]
