"""A web page as a target."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.async_api import Error

from rig.core.errors import BadInput, DeviceFault, DeviceLost
from rig.core.screen import MAX_SIDE, Format, Screen
from rig.core.target import Origin, Sight, Target
from rig.core.trace import NONE, Held, Settings
from rig.project.games import Project
from rig.targets.bench import Bench
from rig.targets.browser.chromium import START_SECONDS, Chromium, first_line
from rig.targets.browser.tab import News, Tab

PATIENCE_SECONDS = 15.0  # of real time, for the page to load or to run one tick
INTERRUPT_SECONDS = 5.0
FRAME_MS = 1000 / 60  # a tick, if rig.toml gives no time
MAX_AHEAD = 1000  # ticks
MAX_NOTES = 10


def open_emulator(project: Project, bench: Bench) -> Target:
    page = bench.firmware_of(project)
    if page.is_dir():
        page /= "index.html"
    if page.suffix.lower() not in (".html", ".htm") or not page.is_file():
        raise BadInput(f"{page} is not a web page: name an .html file, or a folder with an index.html")
    if unbound := [button for button in project.game.buttons if button not in project.config.buttons]:
        raise BadInput(f'rig.toml gives no key for {", ".join(unbound)}: add a line such as {unbound[0]} = "ArrowUp"')
    return PageTarget(project, Path(os.path.abspath(page)))  # noqa: PTH100 (a link's own folder holds its scripts)


class PageTarget(Target):
    """The page runs many ticks ahead in one call, and they are handed out one change at a time."""

    def __init__(self, project: Project, page: Path) -> None:
        self._page = page
        self._keys = {button: str(project.config.buttons[button]) for button in project.game.buttons}
        width, height = project.game.size
        tick_ms = project.config.tick_ms or FRAME_MS
        self._probe = {"tickMs": tick_ms, "width": width, "height": height, "maxSide": MAX_SIDE}
        self._chromium = Chromium()
        self.origin = Origin("emulator", f"{page.name} in Chromium {self._chromium.browser.version}")
        self._tab: Tab | None = None
        self._stuck = False
        self._ahead: deque[News] = deque()
        self._held = NONE
        self._size, self._pixels = (0, 0), bytearray()
        self._sight = Sight({})
        self._was_seen = False

    def reset(self, seed: int, settings: Settings) -> None:
        if settings:
            raise BadInput(f"a web page takes no settings, and the trace has {', '.join(settings)}")
        with self._answering():
            if self._tab and self._stuck:
                self._chromium.tidy(self._tab.page.context.close())
            if not self._tab or self._stuck:
                self._tab = self._chromium.wait(Tab.open(self._chromium.browser, self._page), START_SECONDS)
                self._held, self._stuck = NONE, False
            loading = self._tab.load(self._named(self._held), {**self._probe, "seed": seed})
            [news] = self._chromium.wait(loading, PATIENCE_SECONDS)
        if "blank" in news and "fault" not in news:
            raise BadInput(f"{self._page} shows no <canvas> once it has loaded")
        self._held, self._ahead, self._sight, self._was_seen = NONE, deque(), Sight({}), False
        self._show(news)

    def advance(self, held: Held, ticks: int) -> int:
        if not self._ahead:
            self._run_ahead(held, min(ticks, MAX_AHEAD))
        ran = 0
        while self._ahead and not self._ahead[0]:
            self._ahead.popleft()
            ran += 1
        if ran:  # on their own, so that a fault on the tick after them is blamed on that tick
            self._sight = Sight(self._sight.views, dark=self._sight.dark)
            return ran
        self._show(self._ahead.popleft())
        return 1

    def look(self, expected: Screen | None = None) -> Sight:
        return self._sight

    def check_run(self) -> None:
        if self._sight.dark and not self._was_seen:
            raise DeviceFault(f"from the start of the run to its end, {self._sight.dark}")

    def notes(self) -> list[str]:
        refused = list(self._tab.refused.items()) if self._tab else []
        return [f"the page asked for {address}, but {why}" for address, why in refused[:MAX_NOTES]]

    def close(self) -> None:
        self._chromium.close()

    def _named(self, buttons: Held) -> list[str]:
        return [key for button, key in self._keys.items() if button in buttons]

    def _run_ahead(self, held: Held, ticks: int) -> None:
        assert self._tab
        running = self._tab.run(self._named(self._held - held), self._named(held - self._held), ticks)
        try:
            with self._answering():
                self._ahead += self._chromium.wait(running, PATIENCE_SECONDS)
        except DeviceLost as error:
            with suppress(Error, TimeoutError, DeviceLost):
                self._ahead += self._chromium.wait(self._tab.interrupt(), INTERRUPT_SECONDS)
            self._ahead.append({"lost": error})
        self._held = held

    def _show(self, news: News) -> None:
        if "lost" in news:
            raise news["lost"]
        if "fault" in news or "blank" in news:
            raise DeviceFault(news.get("fault", "the page no longer shows a <canvas>"))
        views = self._sight.views
        if "size" in news:
            self._size = tuple(news["size"])
            self._pixels = bytearray(Format.RGB888.size(*self._size))
        if "runs" in news:
            for first, count, colour in news["runs"]:
                self._pixels[3 * first : 3 * (first + count)] = colour.to_bytes(3) * count
            views = {"canvas": Screen(*self._size, Format.RGB888, bytes(self._pixels))}
        dark = news.get("dark", self._sight.dark)
        self._was_seen |= dark is None
        self._sight = Sight(views, tuple(news.get("events", ())), news.get("log", ""), dark=dark)

    @contextmanager
    def _answering(self) -> Iterator[None]:
        """Turn a page that hangs or crashes into a lost device. The next reset gives it a new tab."""
        try:
            yield
        except (TimeoutError, Error) as error:
            self._stuck = True
            if isinstance(error, TimeoutError):
                raise DeviceLost(f"the page was busy for {PATIENCE_SECONDS:g} s: a script may loop for ever") from None
            if "Unknown key" in error.message:
                raise BadInput(f"rig.toml: {first_line(error).partition(': ')[2]}; write it as in ArrowLeft") from None
            raise DeviceLost(f"the page was lost: {first_line(error)}") from None
