from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from benchmarks.camera_accuracy import CELLS, LCD, OLED, Case, study
from rig.camera import decode, watch
from rig.camera.footage import load_photo
from rig.camera.simulate import BLUE, Scene
from rig.core.errors import BadInput, CannotSee
from rig.core.screen import Screen

SCENE = Scene(frame=(560, 400), scale=3.3)
SHARP = Scene((240, 240), (1000, 1000), 3.5, lcd=True, bloom=0.01, glare=0, dust=0, bands=0)
GAME = Case.make(LCD, (3, 4), 6)


@pytest.fixture
def shoot(tmp_path, rng):
    def save(screen, scene=SCENE, edit=lambda photo: photo):
        path = tmp_path / "café photo.png"
        Image.fromarray(edit(scene.photograph(screen, rng))[..., ::-1]).save(path, compress_level=0)
        return path

    return save


def flipped(screen, *pixels):
    lit = screen.lit().copy()
    for x, y in pixels:
        lit[y, x] ^= True
    return Screen.from_lit(lit)


def test_varied_scenes_are_read_exactly_and_one_wrong_pixel_never_passes():
    assert +study(OLED, (3, 4), range(9)) == {"exact": 18}


def test_a_lit_row_at_the_edge_of_a_scan_band_is_not_taken_for_its_neighbours_glow():
    assert +study(OLED, (3, 4), [10005, 10099, 10348]) == {"exact": 6}


def test_the_hint_never_decides_a_pixel(shoot, screens, rng):
    shown = flipped(screens[0], (64, 30), (100, 50))  # a gap in the border, and a stray dot
    photo = shoot(shown)
    spoiled = flipped(screens[0], *rng.integers((128, 64), size=(40, 2)))
    for hint in (screens[0], spoiled, screens[3]):
        assert list(decode(photo, OLED, like=hint)) == [shown]


def test_the_hint_never_fills_in_what_cannot_be_seen(shoot, screens):
    photo = shoot(screens[0], edit=lambda photo: cv2.line(photo, (330, 0), (350, 399), (170, 190, 230), 24))
    (sighting,) = watch(photo, OLED, like=screens[0])
    assert (sighting.screen.unreadable & screens[0].lit()).any()
    assert not sighting.screen.differences(screens[0]).any()
    assert "covers" in sighting.advice


def test_what_lies_under_a_dull_cover_is_not_dark(shoot, screens):
    photo = shoot(screens[0], edit=lambda photo: cv2.line(photo, (380, 0), (400, 180), (80, 85, 90), 60))
    (seen,) = decode(photo, OLED, SCENE.corners)
    assert (seen.unreadable & screens[0].lit()).any()
    assert not seen.differences(screens[0]).any()


def test_corners_that_are_a_whole_pixel_out_do_not_shift_the_screen(shoot, screens):
    assert list(decode(shoot(screens[0]), OLED, SCENE.corners + np.array([0, 3.3]))) == [screens[0]]


def test_rough_corners_snap_to_the_grid(shoot, screens):
    rough = SCENE.corners + np.array([(2, -3), (-2, 3), (2, -2), (-3, 2)])
    assert list(decode(shoot(screens[0]), OLED, rough)) == [screens[0]]


@pytest.mark.parametrize("way", ["corners", "like"])
def test_a_two_colour_panel_upside_down(shoot, screens, way):
    scene = replace(SCENE, gap=2, tint=BLUE, turn=172)
    known = {"corners": scene.corners.round(), "like": screens[1]}[way]
    assert list(decode(shoot(screens[1], scene), OLED, **{way: known})) == [screens[1]]


def test_a_mirrored_panel_is_found_and_read_as_mirrored(shoot, screens):
    mirrored = Screen.from_lit(screens[0].lit()[:, ::-1])
    assert list(decode(shoot(mirrored), OLED, like=screens[0])) == [mirrored]


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"scale": 1}, "too small"),
        ({"focus": 3.3}, "blurred"),
        ({"exposure": 60}, "over-exposed"),
        ({"exposure": 0}, "no lit panel"),
        ({"shift": (250, 0)}, "outside the picture"),
    ],
)
def test_a_hopeless_photo_is_refused_with_advice_and_a_picture(shoot, screens, change, advice):
    scene = replace(SCENE, **change)

    with pytest.raises(CannotSee, match=advice) as refusal:
        list(decode(shoot(screens[0], scene), OLED, scene.corners))
    assert refusal.value.photo.startswith(b"\xff\xd8")


def test_strokes_that_over_exposure_swells_by_a_pixel_are_not_read_as_wider(shoot, rng):
    lit = np.zeros((64, 128), bool)
    lit[8:24, 8:120] = np.kron(rng.random((4, 28)) < 0.5, np.pad(np.ones((2, 2)), (0, 2)))
    scene = replace(SCENE, scale=3.1, exposure=12, bloom=0.01, bands=0, dust=0)
    (sighting,) = watch(shoot(Screen.from_lit(lit), scene), OLED, scene.corners + 1)
    assert not sighting.screen.differences(Screen.from_lit(lit)).any()
    assert "over-exposed" in sighting.advice


@pytest.mark.parametrize(("hinted", "advice"), [(True, "no panel"), (False, "--corners")])
def test_a_panel_that_cannot_be_found_is_refused(shoot, screens, hinted, advice):
    photo = shoot(screens[0], replace(SCENE, exposure=0))
    with pytest.raises(CannotSee, match=advice):
        list(decode(photo, OLED, like=screens[0] if hinted else None))


def test_corners_are_those_of_the_photo_as_its_exif_data_turns_it(tmp_path, screens, rng):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(SCENE.photograph(screens[0], rng))).save(tmp_path / "a.JPG", quality=92, exif=exif)
    assert list(decode(tmp_path / "a.JPG", OLED, SCENE.corners)) == [screens[0]]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_orientation_is_that_of_a_viewer(tmp_path, rng, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(rng.integers(256, size=(300, 7, 3), dtype=np.uint8)).save(tmp_path / "a.png", exif=exif)
    with Image.open(tmp_path / "a.png") as image:
        assert np.array_equal(load_photo(tmp_path / "a.png")[..., ::-1], ImageOps.exif_transpose(image))


def test_a_colour_panel_is_read_to_the_pixel_in_the_hints_colours(shoot):
    assert list(decode(shoot(GAME.flipped, SHARP), LCD, like=GAME.expected)) == [GAME.flipped]


def test_a_hint_with_other_food_and_text_does_not_spoil_their_colours(shoot):
    (screen,) = decode(shoot(GAME.expected, SHARP), CELLS, like=Case.make(LCD, (3, 4), 8).expected)
    assert screen.shows(GAME.expected)


def test_a_compressed_colour_photo_passes_only_to_the_cell_and_only_if_asked(shoot):
    shown = GAME.expected
    photo = shoot(shown, replace(SHARP, scale=3, quality=85, exposure=0.5))
    (strict,), (rough,) = (decode(photo, panel, like=shown) for panel in (LCD, CELLS))
    assert not strict.shows(shown) and not strict.differences(shown).any()
    assert rough.shows(shown) and rough.cell == 10
    for region, colour in ((np.s_[100:109, 50:59], (0, 73, 0)), (np.s_[10, 5], (255, 255, 255))):
        other = shown.rgb().copy()
        other[region] = colour
        assert not rough.shows(Screen.from_rgb(other))


def test_a_colour_panel_is_not_blamed_for_what_lies_beside_it(shoot):
    scene = replace(SHARP, frame=(800, 800), scale=2.4)
    with pytest.raises(CannotSee):
        list(decode(shoot(GAME.expected, scene), CELLS, scene.corners + 25, like=GAME.expected))


def test_plain_colours_are_read_from_corners_alone(shoot):
    rgb = np.zeros((240, 240, 3), np.uint8)
    rgb[50:59, 40:100], rgb[150:159, 140:149], rgb[200:230, 20:60] = (0, 255, 0), (255, 0, 0), (128, 128, 0)
    rgb[[0, -1]] = rgb[:, [0, -1]] = 255
    scene = replace(SHARP, frame=(1100, 1100), lens=0)
    assert list(decode(shoot(Screen.from_rgb(rgb), scene), LCD, scene.corners.round())) == [Screen.from_rgb(rgb)]


def test_a_small_colour_panel_is_right_in_every_cell_but_never_passes(shoot):
    shown = GAME.expected
    (sighting,) = watch(shoot(shown, replace(SHARP, frame=(520, 520), scale=1.7)), LCD, like=shown)
    centres = np.s_[54::10, 4::10]
    assert np.array_equal(sighting.screen.rgb()[centres], shown.rgb()[centres])
    assert not sighting.screen.shows(shown)
    assert "too small" in sighting.advice


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"corners": SCENE.corners[::-1]}, "clockwise"),
        ({"corners": np.zeros((4, 2))}, "clockwise"),
        ({"corners": SCENE.corners * 4}, "outside the picture"),
        ({"like": Screen.from_lit(np.ones((32, 128), bool))}, "128x32"),
    ],
)
def test_bad_options_are_named(shoot, screens, options, message):
    with pytest.raises(BadInput, match=message):
        list(decode(shoot(screens[0]), OLED, **options))


@pytest.mark.parametrize("name", ["notes.jpg", "notes.mp4", "cut.png", "vast.png", "missing.png"])
def test_bad_files_are_refused_quietly(tmp_path, shoot, screens, capfd, name):
    for notes in ("notes.jpg", "notes.mp4"):
        (tmp_path / notes).write_text("not a picture")
    (tmp_path / "cut.png").write_bytes(shoot(screens[0]).read_bytes()[:5000])
    Image.new("1", (40_000, 8)).save(tmp_path / "vast.png")
    with pytest.raises(BadInput, match=name):
        list(decode(tmp_path / name, OLED, like=screens[0]))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["IMG_0001.HEIC", "renamed.jpg", "renamed.mov"])
def test_a_heic_photo_is_refused_by_name(rig, tmp_path, name):
    (tmp_path / name).write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(100))
    assert "HEIC" in rig("decode", name, "--out", "out", status=2).stderr.replace(name, "")
