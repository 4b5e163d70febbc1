import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.core.errors import BadInput
from rig.core.screen import Screen
from rig.panels import PanelSpec, make_panel

SET_UP = "AE D5 80 A8 3F D3 00 40 8D 14 20 00 A1 C8 DA 12 81 CF D9 F1 DB 40 A4 A6 2E AF"
LIT = np.random.default_rng(1).random((64, 128)) < 0.5
DATA = Screen.from_lit(LIT).data


def oled(commands=SET_UP, data=DATA, **spec):
    panel = make_panel(PanelSpec.parse(spec))
    panel.command(bytes.fromhex(commands))
    panel.data(data)
    return panel


def shows(panel, lit):
    return np.array_equal(panel.screen().lit(), lit)


def paged(panel, column, width=128):
    for page in range(8):
        panel.command(bytes([0xB0 | page, column & 15, 0x10 | column >> 4]))
        panel.data(DATA[128 * page :][:width])
    return panel


def test_the_usual_set_up_shows_ram_upright():
    panel = oled()
    assert shows(panel, LIT)
    assert panel.unmodelled == []
    assert panel.why_dark() is None


@pytest.mark.parametrize("left_out", ["8D 14", "20 00", "A1", "C8", "AF"])
def test_a_driver_that_forgets_part_of_the_set_up_fails(left_out):
    assert not shows(oled(SET_UP.replace(left_out, "")), LIT)


def test_ram_that_was_never_written_is_not_dark():
    assert oled(data=DATA[:-128]).screen().lit()[56:].any()


def test_vertical_and_page_addressing():
    columns = np.frombuffer(DATA, np.uint8).reshape(8, 128).T.tobytes()
    assert shows(oled(SET_UP + " 20 01", columns), LIT)
    assert shows(paged(oled(SET_UP + " 20 02", b""), 0), LIT)


def test_page_addressing_wraps_within_its_page():
    panel = oled(data=bytes(1024))
    panel.command(bytes.fromhex("20 02 B1 0E 17"))
    panel.data(b"\1\1\2")
    assert np.argwhere(panel.screen().lit()).tolist() == [[8, 127], [9, 126]]


def test_a_window_wraps_to_its_own_start():
    panel = oled(data=bytes(1024))
    panel.command(bytes.fromhex("21 04 05 22 02 03"))
    panel.data(b"\1\1\1\1\2")
    assert np.argwhere(panel.screen().lit()).tolist() == [[16, 5], [17, 4], [24, 4], [24, 5]]


@pytest.mark.parametrize(
    ("commands", "lit"),
    [
        ("C0", LIT[::-1]),
        ("A0", LIT),  # remap acts only on data that follows it
        ("45", np.roll(LIT, -5, axis=0)),
        ("D3 08", np.roll(LIT, -8, axis=0)),
        ("A7", ~LIT),
        ("A5", LIT | True),
        ("A7 AE", LIT & False),
        ("8D 10", LIT & False),
        ("A8 2F", np.concatenate([LIT[:16] & False, LIT[:48]])),
        ("A8 03", LIT),
        ("DA 32", LIT.reshape(32, 2, 128)[:, ::-1].reshape(64, 128)),
    ],
)
def test_commands_that_change_the_picture(commands, lit):
    panel = oled()
    panel.command(bytes.fromhex(commands))
    assert shows(panel, lit)


def test_remap_mirrors_what_is_written_after_it():
    assert shows(oled(SET_UP + " A0"), LIT[:, ::-1])


def test_128x32_needs_its_own_multiplex_and_pins():
    assert shows(oled(SET_UP + " A8 1F DA 02", height=32), LIT[:32])
    assert not shows(oled(SET_UP + " A8 1F", height=32), LIT[:32])
    assert not shows(oled(SET_UP + " DA 02", height=32), LIT[:32])
    interlaced = oled(SET_UP + " A8 1F DA 02").screen().lit()
    assert np.array_equal(interlaced[1::2], LIT[:32])
    assert not interlaced[::2].any()


def test_the_sh1106_shows_columns_2_to_129():
    assert shows(paged(oled("A1 C8 AF", b"", type="sh1106"), 2), LIT)
    assert shows(paged(oled("A1 C8 AF", b"", type="sh1106", column_offset=0), 0), LIT)
    shifted = paged(oled("A1 C8 AF", b"", type="sh1106"), 0).screen().lit()
    assert np.array_equal(shifted[:, :-2], LIT[:, 2:])
    assert not shows(oled(type="sh1106"), LIT)  # it has no horizontal addressing


def test_reset_darkens_the_glass_and_keeps_ram():
    panel = oled()
    panel.reset()
    assert "switched off" in panel.why_dark()
    assert not panel.screen().lit().any()
    panel.command(bytes.fromhex(SET_UP))
    assert shows(panel, LIT)


def test_an_unchanged_picture_is_the_same_object():
    panel = oled()
    before = panel.screen()
    panel.data(DATA)
    assert panel.screen() is before


@pytest.mark.parametrize(("commands", "word"), [("23 20", "fading"), ("FD", "FD")])
def test_what_is_not_modelled_is_reported_once(commands, word):
    (report,) = oled(f"{SET_UP} {commands} {commands}").unmodelled
    assert word in report


def test_glass_that_the_controller_cannot_drive_is_refused():
    with pytest.raises(BadInput, match="cannot show 256x64"):
        make_panel(PanelSpec(width=256))


@given(
    st.sampled_from([("ssd1306", 128, 64), ("ssd1306", 72, 40), ("ssd1306", 96, 13), ("sh1106", 128, 64)]),
    st.lists(st.tuples(st.sampled_from(["command", "data"]), st.binary(max_size=200)), max_size=12),
)
def test_any_traffic_gives_one_picture_however_it_is_cut_up(spec, traffic):
    whole, cut = (oled(type=spec[0], width=spec[1], height=spec[2]) for _ in range(2))
    for kind, data in traffic:
        getattr(whole, kind)(data)
        for byte in data:
            getattr(cut, kind)(bytes([byte]))
        assert whole.screen() == cut.screen()
        assert whole.screen().lit().shape == (spec[2], spec[1])
