"""The HTML report and the GIF, for 1,000 and 10,000 screens of the Uno (128x64, mono) and the canvas (400x400, colour).

Each cost is the time added to running the model. The report's baseline is a PNG file for each screen, as a
screenshot report needs; the GIF's is Pillow's own animation writer, given the same enlarged frames. Both baselines are
timed on the first 50 screens and scaled up. The page is timed in Chromium: loading it, and the slowest of 20 jumps.
"""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.canvas import steered, sweep
from benchmarks.figure import RIG, Figure, timed, timed_command
from rig.core.model import ModelTarget, model_screens
from rig.core.pictures import save_png, to_image
from rig.core.session import replay
from rig.core.trace import Trace
from rig.project.games import find_project
from rig.report.gif import LEAST_SIDE, write_gif
from rig.report.html import Timeline, write_report
from rig.targets.browser.chromium import find_chromium

SCREENS = (1000, 10_000)
_SAMPLE = 50


def measure(scratch: Path) -> Iterator[Figure]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        for count in SCREENS:
            for trace in (steered(Trace("uno", 0, 314, {"move_delay": 2}), 2 * count), sweep(count)):
                yield from _measure(trace, scratch, page)


def _measure(trace: Trace, scratch: Path, page: Page) -> Iterator[Figure]:
    game, html, gif = find_project(trace.game).game, scratch / "report.html", scratch / "run.gif"
    count = replay(game, trace, ModelTarget(game)).screens
    sample = [screen for _, screen in islice(model_screens(game, trace), _SAMPLE)]
    size = f"{trace.game}, about {round(count, -2):,} screens"

    def report() -> None:
        timeline = Timeline(game)
        write_report(html, [timeline.run("run", replay(game, trace, ModelTarget(game), observers=[timeline]))])

    def pngs() -> None:
        for index, screen in enumerate(sample):
            save_png(screen, scratch / f"{index}.png")

    def pillow_gif() -> None:
        scale = math.ceil(LEAST_SIDE / max(game.size))
        enlarged = (game.size[0] * scale, game.size[1] * scale)
        first, *rest = (to_image(screen).resize(enlarged, Image.Resampling.NEAREST) for screen in sample)
        first.save(scratch / "pillow.gif", save_all=True, append_images=rest)

    def beside(what: str, seconds: float, written: Path, peer: str, sample_seconds: float) -> Figure:
        theirs = sample_seconds * count / _SAMPLE
        measured = f"{seconds:.2f} s, {written.stat().st_size / 1e6:.1f} MB"
        return Figure(f"{what}, {size}", measured, f"{peer}: {theirs:.2f} s ({theirs / seconds:.1f}x)")

    def jump(tick: int) -> None:
        page.evaluate(_JUMP, tick)

    def load() -> None:
        page.goto(html.resolve().as_uri())
        page.wait_for_selector("[data-shown]")

    added = timed(report, 1) - timed(lambda: replay(game, trace, ModelTarget(game)), 1)
    yield beside("`Timeline` and `write_report()`", added, html, "PNG files", timed(pngs))
    loading, jumps = timed(load, 1), [timed(partial(jump, tick), 1) for tick in Random(0).sample(range(1, count), 20)]
    yield Figure(f"The page, {size}", f"opens in {loading:.2f} s, jumps in {max(jumps):.3f} s")
    seconds = timed(lambda: write_gif(gif, model_screens(game, trace), trace.ticks, game.tick_ms), 1)
    seconds -= timed(lambda: deque(model_screens(game, trace), maxlen=0), 1)
    yield beside("`write_gif()`", seconds, gif, "Pillow", timed(pillow_gif, 1))

    trace.save(path := scratch / "run.trace.json")
    for command, option, out in (("replay", "--report", html), ("frames", "--gif", gif)):
        timing = timed_command(RIG, command, path, "--on", "model", option, out)
        yield Figure(f"`rig {command} --on model {option}`, {size}", f"{timing.seconds:.2f} s", peak_mb=timing.peak_mb)


_JUMP = """(tick) => new Promise((shown) => {
  new MutationObserver(() => shown()).observe(document.getElementById("player"), { attributes: true });
  Object.assign(document.getElementById("scrubber"), { value: tick }).dispatchEvent(new Event("input"));
})"""
