"""Starts Chromium, cut off from the network, and waits for it with a deadline."""

import asyncio
import os
import shutil
import threading
from collections.abc import Coroutine
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from playwright.async_api import Error, async_playwright

from rig.core.errors import CannotRun

T = TypeVar("T")

SETTING = "TICKRIG_CHROMIUM"
START_SECONDS = 120

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_FLAGS = (
    # Requests are answered from files. These two stop the rest: WebSockets, preconnections and WebRTC.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-gpu",  # the same pixels on every machine
    # For speed: do not wait for a real frame after each key, rebuild the tab on each load, or load the address bar.
    "--disable-features=DeferRendererTasksAfterInput,PaintHolding,RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
)


def find_chromium() -> str | None:
    """The browser that the setting names, or else one on the PATH. None leaves it to Playwright to use its own."""
    if chosen := os.environ.get(SETTING):
        if found := shutil.which(chosen):
            return found
        raise CannotRun(f"{SETTING} is {chosen}, which is not a program")
    return next(filter(None, map(shutil.which, _NAMES)), None)


class Chromium:
    """A browser, driven from a thread of its own.

    Playwright's blocking API has no deadline for a script, and takes over its caller's event loop, so a process could
    hold only one.
    """

    def __init__(self) -> None:
        program = find_chromium()
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self._loop.run_forever, name="chromium", daemon=True)
        thread.start()
        with ExitStack() as stack:
            stack.callback(self._loop.close)
            stack.callback(thread.join)
            stack.callback(self._loop.call_soon_threadsafe, self._loop.stop)
            try:
                driver = self.wait(async_playwright().start(), START_SECONDS)
                stack.callback(lambda: self.tidy(driver.stop()))  # which ends the browser too
                launch = driver.chromium.launch(executable_path=program, args=_FLAGS, handle_sigint=False)
                self.browser = self.wait(launch, START_SECONDS)
            except (Error, TimeoutError) as error:
                raise CannotRun(
                    f"Chromium did not start: {first_line(error)}. Install it with `apt install chromium` or "
                    f"`playwright install chromium`, or name yours in {SETTING}"
                ) from None
            self.close = stack.pop_all().close

    def wait(self, job: Coroutine[Any, Any, T], seconds: float) -> T:
        """The result of a call to Playwright. Raises TimeoutError."""
        future = asyncio.run_coroutine_threadsafe(job, self._loop)
        try:
            return future.result(seconds)
        finally:
            future.cancel()

    def tidy(self, job: Coroutine[Any, Any, None]) -> None:
        """Close something that may have died already."""
        with suppress(Error, TimeoutError):
            self.wait(job, START_SECONDS)


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0] or "it did not answer"
