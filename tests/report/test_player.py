"""The page as it is used after a red run: its controls, lanes, layout and list."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from rig.core.model import ModelTarget
from rig.core.screen import Format, Screen
from rig.core.session import Session, replay
from rig.core.trace import NONE, Trace, read_trace
from rig.core.verdict import Failure, Kind
from rig.project.games import find_project
from rig.report import timeline as timeline_module
from rig.report.html import Timeline
from tests.report.runs import LAPTOP, LARGE, PASS, PHONE, at, dots, go, moment, pixels, run_of

CUT = """() => [...document.querySelectorAll("#screens, figcaption, .lane .name, #controls, .inputs, html")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.outerHTML.slice(0, 60))"""


def playing(page, is_playing):
    expect(page.locator("#play")).to_have_text("Pause" if is_playing else "Play")


def state(page):
    return dict(zip(*(page.locator(f"#state {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True))


def test_space_plays_after_any_control_was_used_and_any_step_pauses(show):
    page = show(run_of((moment(tick, dots((tick % 128, 0))) for tick in range(900)), replay="rig replay x"))
    at(page, 0)
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    with page.expect_download():
        page.click(".save")
    for use in (
        lambda: page.click("[data-action=previousTick]"),
        lambda: page.keyboard.press("ArrowRight"),
        lambda: page.click("#scrubber", position={"x": 100, "y": 8}),
        lambda: (page.fill("#tick", "7"), page.keyboard.press("Enter"), page.keyboard.press("ArrowLeft"), at(page, 6)),
    ):
        page.keyboard.press("Space")
        playing(page, True)
        use()
        playing(page, False)
    assert len(downloads) == 1
    page.focus("[data-action=nextTick]")  # as with Tab
    page.keyboard.press("Space")
    at(page, 7)


def test_the_state_is_that_of_the_tick_shown(show, root):
    game, trace = find_project("uno").game, read_trace(root / "firmware/uno/suite/meal.trace.json")
    timeline = Timeline(game)
    page = show(timeline.run("meal", replay(game, trace, ModelTarget(game), observers=[timeline])))
    at(page, 0)
    assert state(page)["phase"] == '"start"'
    go(page, 1)
    assert state(page)["phase"] == '"running"'


def test_a_long_run_has_the_states_before_its_failure_and_shows_no_stale_one(show, monkeypatch):
    monkeypatch.setattr(timeline_module, "STATE_TICKS", 10)
    game = find_project("uno").game
    trace, timeline = Trace("uno", 25, buttons=((20, frozenset(["up"])),), expect=((25, {"score": 9}),)), Timeline(game)
    page = show(timeline.run("long", replay(game, trace, ModelTarget(game), observers=[timeline])))
    at(page, 25)
    for tick, phase in ((20, '"running"'), (19, '"start"'), (15, '"start"'), (14, None)):
        go(page, tick)
        assert state(page).get("phase") == phase
    page.click("#no-state button")
    at(page, 0)


def test_states_are_not_made_up_for_a_model_that_a_test_altered(show):
    game = find_project("uno").game
    timeline = Timeline(game)
    session = Session(game, ModelTarget(game), Trace("uno", 0), observers=[timeline])
    session.reference.hooks = replace(session.reference.hooks, state=lambda: {"phase": "altered"})
    session.hold(NONE, 9)
    page = show(timeline.run("altered", session.verdict()))
    at(page, 0)
    go(page, 5)
    assert state(page) == {}


def test_each_input_has_a_named_lane_and_the_last_are_beside_the_failure(show):
    trace = Trace(
        "thermostat",
        40,
        buttons=((5, frozenset(["knob"])), (8, NONE)),
        values=((0, {"room.temperature": 21.5}), (20, {"knob": 2, "room.temperature": -3.5})),
        serial=((25, b"set 24\n"),),
        reboots=(30,),
    )
    verdict = replace(PASS, trace=trace, failure=Failure(Kind.EXPECTATION, 40, "too cold", "", dots()))
    page = show(run_of([moment(0, None, bus=dots()), moment(40, None, bus=dots())], verdict=verdict))
    at(page, 40)
    names = ["knob (button)", "knob", "room.temperature", "reboot", "serial", "failure"]
    expect(page.locator(".lane .name")).to_have_text(names)
    expect(page.locator("figcaption b")).to_have_text(["Actual"])  # nothing was expected of the screen
    expect(page.locator(".inputs button").last).to_have_text("30 reboot")
    page.click(".inputs >> text=typed")
    at(page, 25)
    expect(page.locator(".lane .value")).to_have_text(["", "2", "-3.5", "", "'set 24\\n'", ""])
    lane = page.locator(".lane canvas").first
    lane.click(position={"x": lane.bounding_box()["width"] * 6 / 40, "y": 5})
    at(page, 6)
    expect(page.locator(".lane .value")).to_have_text(["held", "", "21.5", "", "", ""])
    inked = "(c, tick) => c.getContext('2d').getImageData(c.width * tick / 40, 5, 1, 1).data[3] > 0"
    assert [lane.evaluate(inked, tick) for tick in (4, 6, 9)] == [False, True, False]


@pytest.mark.parametrize(("size", "mono", "colour"), [(PHONE, 256, 366), (LAPTOP, 384, 400), (LARGE, 512, 400)])
def test_screens_use_the_width_and_nothing_is_cut(show, failing, size, mono, colour):
    black, red = (Screen.from_rgb(np.full((400, 400, 3), (value, 0, 0), np.uint8)) for value in (0, 255))
    page = show(failing, run_of([moment(0, black, canvas=red)]), size=size)
    for run, tick, width in ((1, 40, mono), (2, 0, colour)):
        at(page, tick, run)
        assert [screen.bounding_box()["width"] for screen in page.locator(".screen").all()] == [width] * 3
        assert page.evaluate(CUT) == []
        assert page.locator("#position").bounding_box()["height"] < 25
        for part in (".inputs:visible", ".key >> nth=-1"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        page.keyboard.press("j")


def test_a_pass_opens_at_the_picture_that_the_test_looked_at(show):
    timeline, half_drawn = Timeline(), dots((5, 5))
    for tick in (0, 7):
        timeline(moment(tick, None, bus=dots()))
    timeline.looked(half_drawn)
    timeline(moment(9, None, bus=dots((5, 5), (6, 6))))
    page = show(timeline.run("looks", PASS), run_of([moment(0, None, bus=dots()), moment(4, None, bus=half_drawn)]))
    at(page, 7)
    assert (pixels(page, "instant") == half_drawn.rgb()).all()
    expect(page.locator(".lane.now .name")).to_have_text(["screen checked"])
    expect(page.locator(".reading")).to_have_text(["Click a pixel to magnify it"])
    go(page, 8)
    assert not pixels(page, "bus").any()
    page.keyboard.press("j")
    at(page, 4, run=2)  # with no look, the first screen that is not dark


def test_views_that_agree_are_drawn_once(show, failing):
    page = show(failing)
    at(page, 40)
    ram, sent = "the firmware's RAM", "what the panel was sent"
    expect(page.locator("figcaption span:not(.key)")).to_have_text([ram, sent, "1 wrong (red)1 unlit (blue)"])
    go(page, 10)
    expect(page.locator("figcaption span")).to_have_text([f"{ram}; {sent}"])


def test_the_magnifier_keeps_its_pixel_and_its_place(show, failing):
    page = show(failing)
    at(page, 40)
    expect(page.locator(".reading")).to_have_text(["1 (lit)", "0 (dark)", "x 9, y 9"])
    page.locator(".screen").first.click(position={"x": 4, "y": 4})
    below = page.locator("#details").bounding_box()["y"]
    go(page, 10)
    expect(page.locator(".reading")).to_have_text(["1 (lit) at x 1, y 1"])
    assert page.locator("#details").bounding_box()["y"] == below
    go(page, 40)
    expect(page.locator(".reading").last).to_have_text("x 1, y 1")
    page.keyboard.press("f")
    expect(page.locator(".reading").last).to_have_text("x 9, y 9")


def test_colours_are_in_the_format_of_their_source(show):
    red, blue = Screen(1, 1, Format.RGB332, b"\xe0"), Screen(1, 1, Format.RGB565, b"\x00\x1f")
    page = show(run_of([moment(0, red, bus=blue)]))
    expect(page.locator(".reading")).to_have_text(["0xE0 (RGB332)", "0x001F (RGB565)", "x 0, y 0"])


def test_the_list_names_each_game_and_can_be_filtered(show):
    names = [(game, name) for game in ("uno", "canvas") for name in ("meal", "wall")]
    page = show(*(run_of([moment(0, dots())], name, replace(PASS, trace=Trace(game, 0))) for game, name in names))
    at(page, 0)
    page.fill("#filter", "nothing")
    expect(page.locator("#no-match")).to_be_visible()
    page.fill("#filter", "")
    page.keyboard.type("WALL match")
    expect(page.locator("nav a:visible")).to_have_text(["wall match uno · emulator", "wall match canvas · emulator"])
    for key, run in (("Enter", 2), ("j", 4), ("k", 2)):
        page.keyboard.press(key)
        at(page, 0, run)


def test_copy_says_so_and_the_saved_trace_is_the_one_that_the_command_names(show):
    command = "rig replay 'my out/meal-tick3-0a1b2c3d.trace.json' --on emulator"
    page = show(run_of([moment(0, dots())], "meal", replay=command), run_of([]))
    page.evaluate("delete Navigator.prototype.clipboard")  # as over plain http
    page.click(".copy")
    expect(page.locator(".copy")).to_have_text("Copied")
    page.focus("#filter")
    page.keyboard.press("ControlOrMeta+v")
    expect(page.locator("#filter")).to_have_value(command)
    page.evaluate("() => { document.execCommand = () => false; }")
    page.click(".copy")
    expect(page.locator(".copy")).to_contain_text("Not copied")
    with page.expect_download() as saving:
        page.click(".save:visible")
    assert saving.value.suggested_filename == "meal-tick3-0a1b2c3d.trace.json"


def test_a_line_that_is_printed_over_several_ticks_is_one_line(show):
    page = show(run_of(moment(tick, dots(), log=log) for tick, log in enumerate(["level", " 64\r", "\n", "next"])))
    at(page, 0)
    go(page, 3)
    assert page.locator("#log p").all_text_contents() == ["level 64\n", "next"]
