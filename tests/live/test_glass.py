"""Faults of the panel are mismatches, and faults of the view are never taken for them, or for a pass."""

from dataclasses import replace

import numpy as np
import pytest

from rig.core.capture import Capture
from rig.core.recorder import Recorder
from rig.core.trace import Trace
from rig.core.verdict import Kind

JPEG = b"\xff\xd8"


def painted(where, value):
    def paint(picture):
        picture[where] = value
        return picture

    return paint


def shifted(rgb):
    return painted(np.s_[:, -2:], 0)(np.roll(rgb, -2, axis=1))


PANEL_FAULTS = {
    "1 pixel differs": painted((0, 100), 0),
    "a dead row (63)": painted(63, 0),
    "a dead column (64)": painted(np.s_[:, 64], 0),
    "a dark panel": np.zeros_like,
    "flipped left to right": np.fliplr,
    "an inverted picture": np.invert,
    "SH1106": shifted,
    "upside down": lambda rgb: rgb[::-1, ::-1],
}


def test_a_sound_panel_passes_and_the_verdict_says_that_its_camera_was_simulated(stand):
    verdict = stand().run()
    assert (verdict.status, verdict.screens, verdict.observed) == (0, 3, ("dump", "bus", "glass"))
    assert "simulated camera" in str(verdict.origin)


@pytest.mark.parametrize("cause", PANEL_FAULTS)
def test_a_panel_that_goes_wrong_is_blamed_on_the_first_wrong_tick(stand, cause):
    rig = stand()
    failure = rig.run(then=lambda: rig.spoil(panel=PANEL_FAULTS[cause])).failure
    assert (failure.kind, failure.tick, failure.subject) == (Kind.MISMATCH, 34, "glass")
    assert cause in failure.message and "the panel or its wiring" in failure.message
    assert failure.photo.startswith(JPEG)


@pytest.mark.parametrize(
    ("cause", "status"),
    [(cause, 3 if cause in ("a dark panel", "upside down") else 1) for cause in PANEL_FAULTS if "column" not in cause],
)
def test_a_calibration_absorbs_no_fault(stand, cause, status):
    rig = stand(calibrated=False)
    rig.spoil(panel=PANEL_FAULTS[cause])
    failure = rig.run().failure
    advice = {"a dark panel": "If the panel is dark", "upside down": "--turn 180"}
    assert (failure.status, failure.tick) == (status, 0)
    assert advice.get(cause, cause) in failure.message
    assert failure.photo.startswith(JPEG) and not rig.target.saved.exists()


def test_a_dead_row_that_the_game_hardly_lights_is_named_from_the_pattern_before_each_run(stand):
    rig = stand()
    rig.spoil(panel=painted(15, 0))
    assert "a dead row (15)" in rig.run().failure.message


def test_a_camera_that_is_said_to_be_upside_down_may_be(stand):
    rig = stand(calibrated=False)
    rig.camera.scene = replace(rig.camera.scene, turn=177)
    rig.target.calibrate(180)
    assert rig.run().status == 0


@pytest.mark.parametrize(
    ("advice", "fault"),
    [
        ("moved", lambda bgr: np.roll(bgr, 8, axis=1)),  # the very shift of an SH1106
        ("Uncover", np.zeros_like),
        ("cover", painted(np.s_[190:230, 420:470], (60, 80, 120))),
        ("cover", painted(np.s_[150:330, 380:470], (150, 170, 220))),
    ],
)
def test_a_bump_or_a_cover_is_neither_a_pass_nor_a_mismatch(stand, advice, fault):
    rig = stand()
    verdict = rig.run(then=lambda: rig.spoil(photo=fault))
    assert verdict.status == 3 and verdict.failure.photo.startswith(JPEG)
    assert advice in " ".join([verdict.failure.message, *verdict.notes])


def test_wrong_logic_is_blamed_on_the_firmware_even_if_the_camera_is_blind(stand, edited):
    rig = stand(
        firmware=edited(
            "phase = WAITING;\n  heading = pending = EAST;",
            "phase = WAITING;\n  ticksSinceMove = 9;\n  heading = pending = EAST;",
        )
    )
    failure = rig.run(then=lambda: rig.spoil(photo=np.zeros_like)).failure
    assert (failure.kind, failure.subject) == (Kind.MISMATCH, "dump")


def test_a_capture_keeps_the_glass_and_the_photo_of_a_failure(stand, tmp_path):
    rig, path = stand(), tmp_path / "run.capture"
    with Recorder(path, Trace("uno", 0, 7), rig.target.origin) as recorder:
        live = rig.run(recorder, then=lambda: rig.spoil(panel=PANEL_FAULTS["1 pixel differs"])).failure
        recorder.finish()
    rig.target.close()
    rig.target = Capture(path)
    kept = rig.run().failure
    assert (kept.tick, kept.subject, kept.actual, kept.photo) == (34, "glass", live.actual, live.photo)


def test_a_calibration_that_cannot_be_read_is_made_again(stand):
    rig = stand()
    rig.target.saved.write_text("{}")
    assert rig.run().status == 0 and "homography" in rig.target.saved.read_text()


def test_a_colour_panel_is_read_to_the_pixel(stand):
    rig = stand("pixelroot")
    verdict = rig.run(then=lambda: rig.spoil(panel=painted((100, 33), (0, 73, 0))))
    assert verdict.screens == 2 and verdict.failure.subject == "glass"
    assert "1 pixel differs" in verdict.failure.message


def test_swapped_red_and_blue_are_not_taken_for_the_cameras_colours(stand):
    rig = stand("pixelroot", calibrated=False)
    rig.spoil(panel=lambda rgb: rgb[..., ::-1])
    assert "red and blue swapped" in rig.run().failure.message


def test_a_rough_camera_judges_to_the_cell_only_if_the_game_allows_it(stand):
    verdicts = []
    for cell in (0, 10):
        rig = stand("pixelroot", calibrated=False, cell=cell)
        rig.camera.scene = replace(rig.camera.scene, scale=3, frame=(900, 900), quality=85, exposure=0.5)
        verdicts.append(rig.run())
    assert [verdict.status for verdict in verdicts] == [3, 0]
    assert "cells of 10 pixels" in verdicts[1].notes[-1]
    failure = rig.run(then=lambda: rig.spoil(panel=painted(np.s_[100:109, 50:59], (0, 73, 0)))).failure
    assert (failure.status, failure.tick) == (1, 10)
