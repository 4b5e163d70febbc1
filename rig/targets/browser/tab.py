"""One page in one tab: serves its files, presses its keys, and talks to the probe inside it."""

import asyncio
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote

from playwright.async_api import Browser, CDPSession, Error, Page, Route

from rig.core.errors import DeviceLost

News = dict[str, Any]  # what probe.js noted on one tick

ORIGIN = "https://page.invalid"  # stands for the page's folder
_PROBE = "__tickrig"
_SCRIPTS = "".join(
    Path(__file__).with_name(f"{name}.js").read_text() for name in ("clock", "visibility", "eye", "probe")
)


class Tab:
    def __init__(self, file: Path, page: Page, devtools: CDPSession) -> None:
        self.page = page
        self.refused: dict[str, str] = {}  # each address that the page asked for in vain, and why
        self._file, self._devtools = file, devtools
        self._script: dict[str, str] | None = None

    @classmethod
    async def open(cls, browser: Browser, file: Path) -> Self:
        context = await browser.new_context(service_workers="block", accept_downloads=False, timezone_id="UTC")
        page = await context.new_page()
        tab = cls(file, page, await context.new_cdp_session(page))
        await context.route("**", tab._serve)
        await tab._devtools.send("Page.enable")
        return tab

    async def load(self, released: Sequence[str], options: dict[str, Any]) -> list[News]:
        """Let go of keys, open the page afresh with a probe that has these options, and run tick 0."""
        await asyncio.gather(*map(self.page.keyboard.up, released))
        send = self._devtools.send
        if self._script:
            await send("Page.removeScriptToEvaluateOnNewDocument", self._script)
        source = f"(() => {{ {_SCRIPTS}\nif (window === top) installProbe({json.dumps(options)}); }})()"
        self._script, _ = await asyncio.gather(
            send("Page.addScriptToEvaluateOnNewDocument", {"source": source}),
            send("Storage.clearDataForOrigin", {"origin": ORIGIN, "storageTypes": "cookies,indexeddb"}),
        )
        self.refused.clear()
        await self.page.goto(f"{ORIGIN}/{quote(self._file.name)}", timeout=0)
        return await self._ask("run(1)")

    async def run(self, released: Sequence[str], pressed: Sequence[str], ticks: int) -> list[News]:
        """Send the key events, in order, and then run from 1 to `ticks` ticks."""
        await asyncio.gather(*map(self.page.keyboard.up, released), *map(self.page.keyboard.down, pressed))
        return await self._ask(f"run({ticks})")

    async def interrupt(self) -> list[News]:
        """Stop a script that does not return, and give the ticks that ended before it."""
        await self._devtools.send("Runtime.terminateExecution")
        return await self._ask("collect()")

    async def _ask(self, call: str) -> list[News]:
        reply = await self._devtools.send("Runtime.evaluate", {"expression": f"{_PROBE}.{call}", "awaitPromise": True})
        if "exceptionDetails" in reply:
            raise DeviceLost(f"the page could not be read: {reply['result'].get('description')}")
        news: list[News] = json.loads(reply["result"]["value"])
        return news

    async def _serve(self, route: Route) -> None:
        address = route.request.url.partition("?")[0]
        name = unquote(address.removeprefix(f"{ORIGIN}/"))
        path = Path(os.path.normpath(self._file.parent / name))
        with suppress(Error):  # the tab may be closing
            if not address.startswith(f"{ORIGIN}/"):
                self.refused[address] = "it has no network here"
                await route.abort()
            elif path.is_relative_to(self._file.parent) and os.path.isfile(path):  # noqa: PTH113 (it never raises)
                await route.fulfill(path=path, content_type="text/html; charset=utf-8" if path == self._file else None)
            else:
                self.refused[name] = f"there is no such file in {self._file.parent}"
                await route.fulfill(status=404)
