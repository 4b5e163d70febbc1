import json
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from rig.report.html import write_report
from rig.targets.browser.chromium import find_chromium
from tests.report.runs import LAPTOP, PASS, dots, moment, run_of


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.set_default_timeout(15_000)
        yield page


@pytest.fixture
def show(page, tmp_path):
    """Opens a report of these runs. It must raise no error, and ask for nothing but itself."""
    path, problems = tmp_path / "new" / "r.html", []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: "willReadFrequently" in message.text or problems.append(message.text),
        "dialog": lambda dialog: problems.append(dialog),
        "request": lambda request: request.url == path.as_uri() or problems.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def show(*runs, size=LAPTOP):
        write_report(path, json.loads(json.dumps(runs)))
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(path.as_uri())
        return page

    yield show
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not problems


@pytest.fixture
def failing():
    right, wrong = dots((3, 3), (9, 9)), dots((3, 3), (100, 50))
    moments = [
        moment(0, dots(), log="booted\r\n", dump=dots(), bus=dots()),
        moment(10, dots((1, 1)), ["left"], "moved\n", ("beep",), dump=dots((1, 1)), bus=dots((1, 1))),
        moment(15, dots((1, 1)), ["up"], dump=dots((1, 1)), bus=dots((1, 1))),
        moment(40, right, log="last\n", dump=right, bus=wrong),
    ]
    return run_of(moments, "bad", replace(PASS, notes=("812 bytes of RAM free",)), "rig replay bad.trace.json")
