"""The cache keeps what is in use, and loses the rest."""

import os
import time

import pytest

from rig.build.cache import cached, digest
from rig.build.expiry import DAY
from rig.build.inputs import remembered


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKRIG_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def use(name):
    return cached("things", digest(name), lambda out: (out / "thing").write_text(name)) / "thing"


def let_pass(days, folder):
    for path in folder.rglob("*"):
        then = path.stat().st_mtime - days * DAY
        os.utime(path, (then, then))


def names_in(cache):
    return {path.read_text() for path in cache.glob("things/*/thing")}


def test_a_day_of_edits_after_another_does_not_grow_it(cache):
    sizes = []
    for day in range(14):
        use("core")
        remembered(digest("library"), lambda _: use("library"))
        remembered(digest(day), lambda _, day=day: use(f"edit {day}"))
        sizes.append(len([*cache.rglob("*")]))
        let_pass(1.01, cache)
    assert names_in(cache) == {"core", "library", *(f"edit {day}" for day in range(6, 14))}
    assert sizes[-1] == sizes[-3]


def test_what_is_in_use_is_never_made_again(cache):
    first = use("core").stat().st_ino, remembered(digest("library"), lambda _: use("library"))
    for day in range(12):
        let_pass(1.01, cache)
        use(f"edit {day}")
        assert (cached("things", digest("core"), None) / "thing").stat().st_ino == first[0]
        assert remembered(digest("library"), None) == first[1]


def test_a_holiday_loses_nothing(cache):
    for name in "before", "just before":
        use(name)
        let_pass(2, cache)
    let_pass(60, cache)
    use("after")
    assert names_in(cache) == {"before", "just before", "after"}


def test_what_is_not_the_rigs_is_left_alone(cache, tmp_path):
    use("old")
    notes, source = cache / "things/notes.txt", tmp_path / "sketch/main.ino"
    source.parent.mkdir()
    for path in notes, source:
        path.touch()
    remembered(digest("scan"), lambda _: source)
    for day in range(3):
        let_pass(10, tmp_path)
        remembered(digest("scan"), None)
        use(f"edit {day}")
    assert notes.exists()
    assert "old" not in names_in(cache)
    assert source.parent.stat().st_mtime < time.time() - DAY
