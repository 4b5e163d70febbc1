"""The PCD8544 and the MAX7219."""

import numpy as np
import pytest

from rig.core.screen import Screen
from tests.panels.bench import Rig

NOKIA_SET_UP = "21 B8 04 14 20 0C"
LIT = np.random.default_rng(5).random((48, 84)) < 0.5
BANKS = np.frombuffer(Screen.from_lit(LIT).data, np.uint8).reshape(6, 84)


def nokia(commands=NOKIA_SET_UP, data=BANKS):
    rig = Rig(type="pcd8544", dc=9)
    rig.spi(bytes.fromhex(commands))
    rig.spi(data.tobytes(), "dc")
    return rig


@pytest.mark.parametrize(
    ("commands", "data", "lit"),
    [("", BANKS, LIT), ("22", BANKS.T, LIT), ("0D", BANKS, ~LIT), ("09", BANKS, LIT | True)],
)
def test_the_pcd8544s_modes(commands, data, lit):
    assert np.array_equal(nokia(f"{NOKIA_SET_UP} {commands}", data).lit(), lit)


def test_the_pcd8544s_cursor_wraps_from_the_last_cell_to_the_first():
    rig = nokia(data=BANKS * 0)
    rig.spi(b"\x45\xd3")
    rig.spi(b"\x80\1", "dc")
    assert np.argwhere(rig.lit()).tolist() == [[0, 0], [47, 83]]


@pytest.mark.parametrize(("left_out", "reason"), [("B8", "contrast"), ("20", "switched off"), ("0C", "switched off")])
def test_a_pcd8544_driver_that_forgets_part_of_the_set_up(left_out, reason):
    rig = nokia(NOKIA_SET_UP.replace(left_out, ""))
    assert reason in rig.end_tick().dark
    assert not rig.lit().any()


class Chain(Rig):
    def __init__(self, set_up="0B07 0C01", chain=1, **keys):
        super().__init__(type="max7219", cs=10, chain=chain, **keys)
        for word in [*set_up.split(), *(f"0{digit}00" for digit in range(1, 9))]:
            self.latch(word * chain)

    def latch(self, words):
        self.pins()
        self.spi(bytes.fromhex(words))
        self.pins("cs")


@pytest.mark.parametrize(
    ("layout", "dot"), [("fc16", [1, 0]), ("parola", [1, 7]), ("generic", [0, 6]), ("icstation", [6, 7])]
)
def test_where_each_layout_puts_the_highest_bit_of_the_second_digit(layout, dot):
    chain = Chain(layout=layout)
    chain.latch("0280")
    assert np.argwhere(chain.lit()).tolist() == [dot]


def test_the_last_word_stays_in_the_first_module_which_is_at_the_top_right():
    chain = Chain(chain=4, rows=2)
    chain.latch("0880 0000 0000 0101")
    assert np.argwhere(chain.lit()).tolist() == [[0, 15], [15, 0]]


def test_a_driver_that_sends_too_few_words_also_reaches_the_next_module():
    chain = Chain(chain=2)
    chain.latch("0101")
    chain.latch("0201")
    assert np.argwhere(chain.lit()).tolist() == [[0, 7], [0, 15], [1, 15]]


def test_nothing_changes_until_load_rises():
    chain = Chain()
    chain.pins()
    chain.spi(b"\1\xff")
    assert not chain.lit().any()


@pytest.mark.parametrize(("set_up", "lit"), [("0B07 0C01", 16), ("0C01", 8), ("0B07", 0), ("0F01", 64)])
def test_scan_limit_shutdown_and_display_test(set_up, lit):
    chain = Chain(set_up)
    chain.latch("01FF")
    chain.latch("08FF")
    assert chain.lit().sum() == lit
    assert bool(chain.end_tick().dark) == (lit == 0)


def test_seven_segment_digits_with_and_without_decoding():
    chain = Chain("0B07 0C01 0907", layout="digits")
    for word in ("0105", "0284", "030A", "0837"):
        chain.latch(word)
    assert chain.part.text() == ["H    -4.5"]
    assert chain.lit().sum() == 3 * (5 + 1 + 4 + 5) + 1
