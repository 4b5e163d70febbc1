"""The browser target, in real Chromium. Most tests share one browser, and rewrite the page that it loads."""

import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from rig.core.errors import BadInput, CannotRun, DeviceFault, DeviceLost
from rig.core.session import Session, replay
from rig.core.trace import NONE, Trace, read_trace
from rig.core.verdict import Kind
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.browser import target as browser_target
from rig.targets.open import open_target

PROJECT = find_project("canvas")
OURS = PROJECT.config.firmware
CANVAS = '<canvas id="c" width="400" height="400"></canvas>'
STRAIGHT = Trace("canvas", 50, seed=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages") / "mon jeu à 100% #1"
    folder.mkdir()
    (folder / "index.html").touch()
    return folder


@pytest.fixture(scope="module")
def target(folder):
    with open_target(PROJECT, Bench(firmware=folder)) as target:
        yield target


@pytest.fixture
def load(folder, target):
    """Loads a page with a script of its own, and gives the target."""

    def load(script="", html=CANVAS, seed=0):
        (folder / "index.html").write_text(f'<!doctype html>{html}<script src="game.js"></script>')
        (folder / "game.js").write_text(script)
        target.reset(seed, {})
        return target

    return load


@pytest.fixture
def judge(folder, target):
    """Replays a trace on our own page, with something added to its script."""

    def judge(script, trace=STRAIGHT):
        shutil.copy(OURS, folder)
        (folder / "snake.js").write_text(OURS.with_name("snake.js").read_text() + script)
        return replay(PROJECT.game, trace, target)

    return judge


def logs(target, ticks, held=NONE):
    """What was printed, by tick."""
    printed, tick = {0: target.look().log}, 0
    while tick < ticks:
        tick += target.advance(held, ticks - tick)
        printed[tick] = target.look().log
    return {tick: text.splitlines() for tick, text in printed.items() if text}


def test_our_page_passes_the_suite_and_shows_the_known_bugs(judge, root):
    for path in [*PROJECT.config.suite.glob("*.trace.json"), *(root / "captures" / "bugs").glob("canvas-*")]:
        verdict = judge("", read_trace(path))
        assert (verdict.failure, verdict.observed, verdict.notes) == (None, ("canvas",), ()), path.name


def test_one_pixel_one_shade_off_for_one_tick_is_a_mismatch(judge):
    failure = judge('setTimeout(() => { pen.fillStyle = "#eeeeef"; pen.fillRect(399, 399, 1, 1); }, 4401);'
                    "setTimeout(() => pen.clearRect(399, 399, 1, 1), 4501);").failure  # fmt: skip
    assert (failure.kind, failure.tick) == (Kind.MISMATCH, 45)
    assert "x 399..399, y 399..399" in failure.message


@pytest.mark.parametrize(
    ("script", "event"), [("alert(1)", "alert"), ("confirm()", "confirm"), ("location.reload()", "navigation")]
)
def test_dialogs_and_leaving_the_page_are_events(judge, script, event):
    failure = judge(f"setTimeout(() => {script}, 300);").failure
    assert (failure.tick, failure.message) == (3, f"expected no event, got {event}")


@pytest.mark.parametrize(
    ("script", "tick", "quoted"),
    [
        ("missing();", 0, "ReferenceError: missing is not defined (snake.js, line"),
        ("}", 0, "SyntaxError"),
        ("setTimeout(() => null.x, 4400);", 44, "TypeError: Cannot read properties of null"),
        ("setTimeout(async () => { throw new Error('late'); }, 5000);", 50, "(in promise) Error: late"),
        ("setTimeout(() => board.remove(), 700);", 7, "no longer shows a <canvas>"),
        ("setTimeout(() => { board.width = 5000; }, 200);", 2, "the limit is 4096"),
    ],
)
def test_a_fault_is_quoted_and_blamed_on_its_tick(judge, script, tick, quoted):
    failure = judge(script).failure
    assert (failure.kind, failure.tick) == (Kind.FAULT, tick)
    assert quoted in failure.message


def test_a_key_after_game_over_is_still_watched(judge):
    late = replace(STRAIGHT, ticks=5000, buttons=((3000, frozenset(["up"])),))
    assert judge("onkeydown = () => pen.fillRect(0, 0, 1, 1);", late).failure.tick == 3000
    assert judge("onkeydown = async () => null.x;", late).failure.tick == 3000


def test_a_missing_script_is_named(load):
    with pytest.raises(DeviceFault, match=r"the script Main\.js could not be loaded"):
        load(html=f'{CANVAS}<script src="Main.js"></script>')


@pytest.mark.parametrize("html", ["<p>Hello</p>", f"<div hidden>{CANVAS}</div>"])
def test_a_page_that_shows_no_canvas_is_refused(load, html):
    with pytest.raises(BadInput, match="shows no <canvas>"):
        load(html=html)


SHEET = "position: fixed; inset: 0;"


@pytest.mark.parametrize(
    ("css", "why"),
    [
        ("canvas { width: 0; height: 0 }", "shown at 0x0"),
        ("canvas { transform: scale(0.01) }", "shown at 4x4"),
        ("canvas { position: fixed; left: -9999px }", "off the page"),
        ("canvas { position: absolute; top: -500px }", "off the page"),
        ("canvas { position: fixed; top: 5000px } body { height: 9000px }", "off the page"),
        ("canvas { margin-top: 3000px } html { overflow: hidden }", "off the page"),
        ("canvas { clip-path: inset(50%) }", "clipped"),
        ("main { height: 10px; overflow: hidden }", "clipped"),
        ("main { opacity: 0 }", "transparent"),
        ("main { opacity: 0.2 } canvas { filter: opacity(20%) }", "transparent"),
        (f"aside {{ {SHEET} background: black; pointer-events: none }}", "covered by <aside>"),
        (f"aside {{ {SHEET} background: linear-gradient(red, blue) }}", "covered by <aside>"),
        (f"body::after {{ {SHEET} content: ''; background: white }}", "covered by <body>"),
        ("main { background: white } canvas { position: relative; z-index: -1 }", "covered by <main>"),
    ],
)
def test_a_canvas_that_nobody_can_see_is_a_fault(load, css, why):
    with pytest.raises(DeviceFault, match=f"nobody can see the canvas: it is .*{why}"):
        load(html=f"<style>{css}</style><main>{CANVAS}</main><aside></aside>")


@pytest.mark.parametrize(
    "css",
    [
        "canvas { margin: 3000px } html { scroll-behavior: smooth }",
        "canvas { width: 4000px }",
        "main { height: 60px; overflow: auto; margin-top: 2000px } canvas { margin-top: 900px }",
        "html, body { height: 100%; overflow: auto } canvas { margin-top: 2000px }",
        "canvas { pointer-events: none; position: relative; z-index: -1 } body { background: gray }",
        f"aside {{ {SHEET} background: rgb(0 0 0 / 60%) }}",
        f"aside {{ {SHEET} background: black; opacity: 0 }}",
        f"aside {{ {SHEET} height: 100px; background: black }}",
        "canvas { animation: appear 60s } @keyframes appear { from { opacity: 0 } }",
    ],
)
def test_a_canvas_that_a_person_can_get_to_see_is_read_and_the_page_is_not_moved(load, css):
    script = "setTimeout(() => console.log(scrollX + scrollY + document.querySelector('main').scrollTop), 50)"
    target = load(script, f"<style>{css}</style><main>{CANVAS}</main><aside></aside>")
    assert target.look().dark is None
    target.advance(NONE, 1)
    assert target.look().log == "0\n"


@pytest.mark.parametrize(
    ("shown", "hidden", "kind"), [(0, 300, None), (0, 10**6, Kind.FAULT), (300, 10**6, Kind.FAULT)]
)
def test_a_menu_may_cover_the_canvas_only_until_play_starts(judge, shown, hidden, kind):
    script = f"""
        const menu = Object.assign(document.createElement("div"), {{ textContent: "Press a key" }});
        menu.style = "{SHEET} background: black";
        setTimeout(() => document.body.append(menu), {shown});
        setTimeout(() => menu.remove(), {hidden});"""
    failure = judge(script).failure
    assert (failure and failure.kind) == kind


def test_a_loop_without_end_is_blamed_on_its_tick_and_the_next_run_is_sound(judge, load, target, monkeypatch):
    judge("setTimeout(() => { for (;;); }, 700);", STRAIGHT.cut(0))
    session = Session(PROJECT.game, target, STRAIGHT)
    with monkeypatch.context() as patch:
        patch.setattr(browser_target, "PATIENCE_SECONDS", 3)
        session.play(STRAIGHT)
        assert (session.failure.kind, session.failure.tick) == (Kind.LOST, 7)
        assert "loop for ever" in session.failure.message
        patch.setattr(browser_target, "PATIENCE_SECONDS", 1)
        with pytest.raises(DeviceLost, match="loop for ever"):
            load("for (;;);")
    assert judge("").failure is None


def test_every_clock_is_virtual(load):
    target = load("""
        const start = Date.now(), say = (what) => console.log(what, performance.now(), new Date() - start);
        const interval = setInterval(say, 150, "interval");
        setTimeout(() => clearInterval(interval), 301);
        clearTimeout(setTimeout(say, 10, "cancelled"));
        setTimeout("say('text')", 100);
        const sleep = (time) => new Promise((wake) => setTimeout(wake, time));
        (async () => { for (const _ of "ab") { await sleep(45); say("awaited"); } })();
        let frames = 0, spins = 0;
        requestAnimationFrame(function frame(time) {
          if (frames++ === 60) say(`frame at ${time}`);
          requestAnimationFrame(frame);
        });
        (function spin() { if (++spins === 100) say("spun"); else setTimeout(spin); })();
    """)
    assert logs(target, 20) == {
        1: ["awaited 45 45", "awaited 90 90", "text 100 100"],
        2: ["interval 150 150"],
        3: ["interval 300 300"],
        4: ["spun 372 372"],
        10: ["frame at 1000 1000 1000"],
    }


def test_keys_are_real_events_in_the_order_of_the_buttons(load):
    target = load("onkeydown = onkeyup = (e) => console.log(e.type, e.key, e.keyCode, e.isTrusted, e.repeat);")
    target.advance(frozenset(["down", "left"]), 1)
    assert target.look().log == "keydown ArrowLeft 37 true false\nkeydown ArrowDown 40 true false\n"
    target.advance(frozenset(["down"]), 1)
    assert target.look().log == "keyup ArrowLeft 37 true false\n"
    target.reset(0, {})
    assert logs(target, 3, frozenset(["down"])) == {1: ["keydown ArrowDown 40 true false"]}


def test_a_reset_reseeds_and_leaves_nothing_behind(load):
    script = """
        console.log(Math.random() * 2 ** 32, [localStorage.a, sessionStorage.a, document.cookie, name]);
        localStorage.a = sessionStorage.a = name = document.cookie = "a=1";
    """
    for seed in (0, 2**32 - 1):
        assert load(script, seed=seed).look().log == f'{(seed * 1664525 + 1013904223) % 2**32} [null,null,"",""]\n'


def test_the_canvas_is_laid_over_the_backgrounds_of_a_style_sheet(load, folder):
    (folder / "css").mkdir()
    (folder / "css" / "a b.css").write_text("div { background: #102030 }")
    target = load(
        'function Map() {} const pen = c.getContext("2d"); pen.fillStyle = "#c86432"; pen.fillRect(1, 0, 1, 1);',
        f'<link rel="stylesheet" href="css/a b.css?v=2"><canvas></canvas><div><p>{CANVAS}</p></div>',
    )
    assert target.look().screen.rgb()[0, :3].tolist() == [[16, 32, 48], [200, 100, 50], [16, 32, 48]]


def test_a_page_gets_no_network_and_no_file_outside_its_folder(load, folder):
    (folder.parent / "private.txt").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        place = f"127.0.0.1:{server.getsockname()[1]}"
        target = load(f"""
            const socket = new Promise((end) => {{ new WebSocket("ws://{place}").onclose = () => end("closed"); }});
            const [far, near] = ["http://{place}/", "..%2fprivate.txt"].map((address) =>
              fetch(address).then((reply) => reply.status, () => "failed"));
            Promise.all([socket, far, near]).then(console.log);
        """)
        printed = next(filter(None, (logs(target, 1) for _ in range(5000))))
        assert list(printed.values()) == [['["closed","failed",404]']]
        assert not select.select([server], [], [], 0)[0]
    assert f"the page asked for http://{place}/, but it has no network here" in target.notes()


def test_two_targets_run_side_by_side_and_a_wrong_key_is_named(load):
    config = replace(PROJECT.config, buttons={**PROJECT.config.buttons, "up": "Upwards"})
    with open_target(replace(PROJECT, config=config), Bench()) as other:
        first = load("console.log('first')")
        assert replay(PROJECT.game, STRAIGHT, other).failure is None
        assert logs(first, 1) == {0: ["first"]}
        with pytest.raises(BadInput, match='Unknown key: "Upwards"'):
            other.advance(frozenset(["up"]), 1)


def test_mistakes_are_named_before_a_browser_starts(monkeypatch):
    with pytest.raises(BadInput, match="is not a web page"):
        open_target(PROJECT, Bench(firmware=OURS.with_name("snake.js")))
    monkeypatch.setenv("TICKRIG_CHROMIUM", "/no/such/browser")
    with pytest.raises(CannotRun, match="TICKRIG_CHROMIUM is /no/such/browser"):
        open_target(PROJECT, Bench())


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_rig(tmp_path, ending):
    mark = uuid.uuid4().hex

    def marked():
        found = []
        for environment in Path("/proc").glob("[0-9]*/environ"):
            with suppress(OSError):
                found += [environment] * (mark.encode() in environment.read_bytes())
        return found

    Trace("canvas", 10_000_000).save(tmp_path / "long.trace.json")
    command = [Path(sys.executable).with_name("rig"), "frames", "long.trace.json", "--on", "emulator", "--out", "."]
    environment = {**os.environ, "TEST_MARK": mark}
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, start_new_session=True, stderr=subprocess.PIPE
    ) as rig:
        while not any(tmp_path.rglob("*.png")) and rig.poll() is None:
            time.sleep(0.05)
        assert len(marked()) > 2
        (os.killpg if ending == signal.SIGINT else os.kill)(rig.pid, ending)
        assert b"Traceback" not in rig.communicate()[1]
    deadline = time.monotonic() + 60
    while marked() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not marked()
