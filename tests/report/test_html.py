"""The report's page, opened in Chromium."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from rig.core.screen import Format, Screen
from rig.core.target import Origin
from rig.core.trace import Trace
from rig.core.verdict import Failure, Kind, Verdict
from rig.report import timeline as timeline_module
from rig.report.html import page_html
from rig.report.results import Outcome, Results
from tests.report.runs import PASS, at, dots, go, moment, pixels, run_of


def test_it_opens_on_the_first_failure_and_shows_the_difference(show, failing):
    page = show(run_of([moment(0, dots())], "good"), failing)
    at(page, 40)
    assert page.title() == "Tickrig: 1 of 2 failed"
    for text in ("mismatch", "2 pixels differ", "the firmware's RAM; what the panel was sent on emulator (simavr)"):
        expect(page.locator("#run-1")).to_contain_text(text)
    for text in ("812 bytes of RAM free", "rig replay bad.trace.json"):
        expect(page.get_by_text(text)).to_be_visible()
    assert np.array_equal(pixels(page, "bus"), dots((3, 3), (100, 50)).rgb())
    assert np.argwhere(pixels(page, "bus", "difference").max(axis=2) > 128).tolist() == [[9, 9], [50, 100]]
    expect(page.locator(".screen").first).to_have_css("image-rendering", "pixelated")


def test_keys_step_through_ticks_screens_and_runs(show, failing):
    page = show(failing, run_of([moment(0, dots())], "good"))
    at(page, 40)
    steps = ("ArrowLeft", 39), ("Shift+ArrowLeft", 10), ("ArrowRight", 11), ("Home", 0), ("Shift+ArrowRight", 10)
    for key, tick in (*steps, ("f", 40), ("Home", 0), ("Space", 40)):
        page.keyboard.press(key)
        at(page, tick)
    page.keyboard.press("j")
    at(page, 0, run=2)
    expect(page.locator("h1:visible")).to_have_text("match good")


def test_buttons_events_state_and_log_are_those_of_the_tick(show, failing):
    page = show(failing)
    at(page, 40)
    for tick, held, events, score, log in (
        (9, ["left"], "None", [], ["booted"]),
        (10, ["left"], "Actual: beep", ["10"], ["booted", "moved"]),
        (11, ["up"], "None", [], ["booted", "moved"]),
        (15, ["up"], "None", ["15"], ["booted", "moved"]),
        (16, [], "None", [], ["booted", "moved"]),
    ):
        go(page, tick)
        expect(page.locator(".lane.button.now .name")).to_have_text(held)
        expect(page.locator("#events")).to_contain_text(events)
        expect(page.locator("#state dd")).to_have_text(score)
        expect(page.locator("#log p")).to_have_text(log)


def test_every_format_shows_its_colours_as_views_part_and_join(show, monkeypatch):
    monkeypatch.setattr(timeline_module, "PART_MOMENTS", 5)
    random, moments = np.random.default_rng(0), []
    for format in Format:
        one, two, three = (Screen(37, 21, format, random.bytes(format.size(37, 21))) for _ in range(3))
        blurred = replace(three, unreadable=random.random((21, 37)) < 0.1)
        for expected, actual in ((one, one), (two, one), (three, blurred), (one, three)):
            moments.append(moment(len(moments), expected, glass=actual))
    page = show(run_of(moments))
    at(page, 1)
    for each in [*moments, *reversed(moments)]:
        go(page, each.tick)
        assert np.array_equal(pixels(page, "glass", "expected"), each.expected.screen.rgb())
        assert np.array_equal(pixels(page, "glass"), each.seen.screen.rgb())


def test_ten_thousand_colour_screens_make_a_small_page(show, tmp_path):
    def screen(tick):
        words = np.full((240, 240), 0x1234, ">u2")
        words[tick // 230 :, tick % 230 :][:10, :10] = 0xF800
        return Screen(240, 240, Format.RGB565, words.tobytes())

    page = show(run_of(moment(tick, screen(tick)) for tick in range(10_000)))
    assert (tmp_path / "new" / "r.html").stat().st_size < 2 << 20
    at(page, 0)
    for tick in (9999, 4321):
        go(page, tick)
        assert np.array_equal(pixels(page, "dump"), screen(tick).rgb())


def test_past_the_limit_the_earliest_ticks_are_left_out_and_the_page_says_so(show, monkeypatch):
    monkeypatch.setattr(timeline_module, "PART_MOMENTS", 10)
    monkeypatch.setattr(timeline_module, "MAX_BYTES", 1)
    page = show(run_of(moment(tick, dots((tick, 0))) for tick in range(35)))
    at(page, 30)
    expect(page.get_by_text("the earliest ticks are left out")).to_be_visible()
    assert np.array_equal(pixels(page, "dump"), dots((30, 0)).rgb())


def test_a_failure_that_no_moment_saw_has_its_own_screens_and_photo(show):
    photo = io.BytesIO()
    Image.new("RGB", (64, 48)).save(photo, "JPEG")
    failure = Failure(Kind.MISMATCH, 12, "differs", "glass", dots((1, 2)), dots((2, 1)), photo.getvalue())
    page = show(run_of([], verdict=replace(PASS, failure=failure)))
    at(page, 12)
    assert np.array_equal(pixels(page, "glass"), dots((2, 1)).rgb())
    expect(page.locator(".photo")).to_have_js_property("naturalWidth", 64)


def test_a_tick_that_was_never_seen_says_so(show):
    page = show(run_of([moment(0, dots())], verdict=replace(PASS, failure=Failure(Kind.LOST, 1, "it went silent"))))
    at(page, 1)
    expect(page.locator("#wrong")).to_contain_text("not seen")


def test_no_runs_is_not_a_pass(show):
    assert show().title() == "Tickrig: no trace was run"


def test_other_peoples_text_stays_text(show):
    text = "</script><img src=x onerror=alert(1)>\"'&amp; {{ 7*7 }} é<!--"
    inputs = {"buttons": ((0, frozenset([text])),), "values": ((0, {text: 1}),), "serial": ((0, text.encode()),)}
    trace = Trace(text, 1, settings={text: text}, **inputs, description=text + "\x1b\udcff")
    failure = Failure(Kind.FAULT, 0, text, text, dots(), dots((0, 0)))
    verdict = Verdict(trace, Origin("file", text), (text,), 1, failure, (failure,), (text,))
    page = show(*[run_of([moment(0, dots(), [text], text, (text,), {text: text})], text, verdict, text)] * 2)
    at(page, 0)
    assert page.locator("img").count() == 0
    for place in ("nav a", "h1", ".description", ".cause", "code", "#lanes", ".inputs", "#events", "#state", "#log"):
        expect(page.locator(place).first).to_contain_text(text)


def test_the_trace_can_be_saved_from_the_page(show):
    page = show(run_of([moment(0, dots())], "suite/meal.trace.json"))
    with page.expect_download() as saving:
        page.click(".save")
    assert (saving.value.suggested_filename, saving.value.path().read_text()) == ("meal.trace.json", PASS.trace.text())


def test_a_test_that_made_no_run_has_its_place(show, failing, tmp_path):
    page = show()
    results = Results([Outcome("test_plain", 2, "<b>cannot start</b>"), Outcome.of_run(failing)], ["a note"])
    (tmp_path / "new/r.html").write_text(page_html(results), encoding="utf-8")
    page.reload()
    for text in ("<b>cannot start</b>", "Note: a note", "2 of 2 failed"):
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.locator("#player")).to_be_hidden()
    page.keyboard.press("End")
    page.keyboard.press("j")
    expect(page.locator("#player")).to_have_attribute("data-shown", "run-2:40")


def test_a_flicker_shows_what_the_panel_had_meanwhile(show):
    failure = Failure(Kind.FAULT, 1, "the panel flickers", "flicker", dots((3, 3)), dots((9, 9)))
    page = show(run_of([moment(0, dots()), moment(1, dots((3, 3)))._replace(failure=failure)], "flickers"))
    at(page, 1)
    assert np.array_equal(pixels(page, "flicker"), dots((9, 9)).rgb())
