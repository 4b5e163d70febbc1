import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rig import FONT, Bitmap, font_from_columns
from rig.core.compare import compare, compare_screens
from rig.core.errors import BadInput
from rig.core.pictures import ScreenFolder, load_png, save_png
from rig.core.screen import Format, Screen
from rig.core.target import Sight
from rig.core.verdict import Kind

PICTURE = np.random.default_rng(1).random((64, 128)) < 0.3


def test_mono_bytes_are_pages_with_the_top_row_in_bit_0():
    lit = np.zeros((16, 4), bool)
    lit[9, 2] = True
    assert Screen.from_lit(lit).data == bytes([0, 0, 0, 0, 0, 0, 2, 0])


def test_colours_widen_as_the_panel_is_sent_them():
    screen = Screen(2, 1, Format.RGB332, bytes([0x4D, 0x94]))
    assert screen.packed(Format.RGB565) == bytes.fromhex("4b6b95a0")
    assert screen.rgb().tolist() == [[[74, 109, 90], [148, 182, 0]]]


@given(st.sampled_from(list(Format)), st.sampled_from(list(Format)), st.data())
def test_equality_across_formats_is_equality_of_colours(one, other, data):
    size = one.size(3, 8)
    screen = Screen(3, 8, one, data.draw(st.binary(min_size=size, max_size=size)))
    if (packed := screen.packed(other)) is None:
        assert list(Format).index(other) < list(Format).index(one)
        return
    assert Screen(3, 8, other, packed) == screen
    spoiled = bytearray(packed)
    spoiled[data.draw(st.integers(0, len(packed) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    assert Screen(3, 8, other, bytes(spoiled)) != screen


@given(arrays(bool, (13, 5)))
def test_a_picture_survives_a_png(tmp_path_factory, lit):
    path = tmp_path_factory.mktemp("png") / "screen.png"
    save_png(Screen.from_lit(lit), path)
    assert np.array_equal(load_png(path).lit(), lit)


def test_an_unreadable_pixel_is_never_a_pass():
    unreadable = np.zeros_like(PICTURE)
    unreadable[3, 3] = True
    hazy = Screen.from_lit(PICTURE, unreadable)
    assert compare(1, Sight({"model": Screen.from_lit(PICTURE)}), Sight({"glass": hazy})).kind is Kind.UNSEEN
    assert compare(1, Sight({"glass": hazy}), Sight({"glass": hazy})).kind is Kind.UNSEEN


def test_a_device_that_has_drawn_nothing_is_not_a_pass():
    assert compare(0, Sight({"model": Screen.from_lit(PICTURE)}), Sight({})).kind is Kind.MISMATCH


@pytest.mark.parametrize(
    ("seen", "cause"),
    [
        (PICTURE & False, "a dark panel"),
        (PICTURE[::-1, ::-1], "upside down"),
        (PICTURE[:, ::-1], "left to right"),
        (~PICTURE, "inverted"),
        (np.roll(PICTURE, -2, axis=1), "an SH1106 driven as an SSD1306"),
        (PICTURE & (np.arange(64) != 9)[:, None], "a dead row (9)"),
        (PICTURE & (np.arange(128) != 70), "a dead column (70)"),
    ],
)
def test_usual_faults_of_a_panel_are_named(seen, cause):
    assert cause in compare_screens(5, Screen.from_lit(PICTURE), Screen.from_lit(seen), "glass").message


def test_one_wrong_pixel_is_located_and_given_no_cause():
    seen = PICTURE.copy()
    seen[20, 100] ^= True
    message = compare_screens(5, Screen.from_lit(PICTURE), Screen.from_lit(seen), "bus").message
    assert "x 100..100, y 20..20" in message and "looks like" not in message


def test_a_screen_folder_clears_only_its_own_files(tmp_path):
    with ScreenFolder(tmp_path) as folder:
        folder.save("7", Screen.from_lit(PICTURE))
    (tmp_path / "notes.png").write_text("mine")
    with ScreenFolder(tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["notes.png"]
    save_png(Screen.from_lit(PICTURE), tmp_path / "1.png")
    with pytest.raises(BadInput, match="not written by the rig"):
        ScreenFolder(tmp_path)
    assert (tmp_path / "1.png").exists()


@given(st.lists(st.tuples(*[st.integers(-5, 25)] * 4, st.sampled_from([True, False, None])), max_size=5))
def test_bitmap_fills_agree_with_array_slices(fills):
    bitmap, lit = Bitmap(20, 12), np.zeros((12, 20), bool)
    for x, y, width, height, ink in fills:
        bitmap.fill(x, y, width, height, ink)
        area = np.s_[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
        lit[area] = ~lit[area] if ink is None else ink
    assert bytes(bitmap) == Screen.from_lit(lit).data


def test_bitmap_text_scales_and_names_a_missing_glyph():
    bitmap = Bitmap()
    bitmap.text(10, 3, "!", scale=2)
    assert [bitmap[14, 3], bitmap[15, 4], bitmap[13, 3], bitmap[14, 13], bitmap[14, 15]] == [
        True,
        True,
        False,
        False,
        True,
    ]
    with pytest.raises(ValueError, match="no 'é'"):
        bitmap.text(0, 0, "é", font=FONT)


def test_a_firmwares_own_font_draws_its_own_columns():
    bitmap = Bitmap(11, 8)
    bitmap.text(0, 0, "BA", font=font_from_columns(bytes(range(130, 140)), first="A"))
    assert bytes(bitmap) == bytes([135, 136, 137, 138, 139, 0, 130, 131, 132, 133, 134])


@pytest.mark.parametrize(
    ("region", "colour", "passes"),
    [
        (np.s_[4, :], (0, 73, 0), True),
        (np.s_[10:15, :10], (0, 73, 0), True),
        (np.s_[10:16, :10], (0, 73, 0), False),
        (np.s_[4, 4], (0, 140, 0), False),
    ],
)
def test_a_screen_read_to_the_cell_excuses_only_a_close_colour_in_half_a_cell(region, colour, passes):
    rgb = np.full((20, 25, 3), (0, 36, 0), np.uint8)
    expected = Screen.from_rgb(rgb)
    rgb[region] = colour
    assert Screen.from_rgb(rgb, cell=10).shows(expected) == passes
    assert not Screen.from_rgb(rgb).shows(expected)
    assert not Screen.from_rgb(rgb, np.eye(20, 25, dtype=bool), cell=10).shows(expected)
    assert Screen.from_rgb(expected.rgb(), cell=10) != expected
