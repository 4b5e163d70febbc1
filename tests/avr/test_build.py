from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.build import avr, avrdude
from rig.build.cache import cached
from rig.core.errors import BadInput, CannotRun


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def test_a_sketch_as_people_keep_it_is_rebuilt_when_it_or_a_library_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKRIG_CACHE", str(tmp_path / "caché here"))
    sketch = tmp_path / "Mes créations" / "blink-main"
    header = sketch.parent / "libraries/Words/Words.h"
    code = '\ufeff#include <Words.h>\r\n#include "src/say.h"\r\nvoid setup() { later(); }\r\nvoid loop() {}\r\n'
    write(sketch / "blink.ino", code)
    write(sketch / "another.ino", "void later() { say(WORD); }")
    write(sketch / "src/say.h", "void say(const char *);")
    write(sketch / "src/say.cpp", "#include <Arduino.h>\nvoid say(const char *text) { Serial.print(text); }")
    write(header, '#define WORD "first word"')
    elf = avr.build(sketch)
    assert (elf.name, elf.with_suffix(".hex").is_file()) == ("blink.elf", True)
    assert b"first word" in elf.read_bytes()
    assert avr.build(sketch / "blink.ino") == elf

    write(sketch / "blink.ino", code + "int broken() { return missing; }")
    with pytest.raises(BadInput, match=r"(?s)does not build.*blink-main/blink\.ino:5:.*missing"):
        avr.build(sketch)
    write(sketch / "blink.ino", code)
    write(header, '#define WORD "other word"')
    assert b"other word" in avr.build(sketch).read_bytes()


def test_missing_tools_are_named(probe_elf, root, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("HOME", str(root / "nowhere"))
    with pytest.raises(CannotRun, match="apt install gcc-avr"):
        avr.build(root / "examples/counter")
    with pytest.raises(CannotRun, match="apt install avrdude"):
        avrdude.flash(probe_elf, "unused")


def test_runs_that_share_a_cache_make_a_thing_once_and_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKRIG_CACHE", str(tmp_path))
    made = []

    def fail(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    def make(folder):
        made.append(folder)
        (folder / "whole").touch()

    with pytest.raises(KeyboardInterrupt):
        cached("things", "key", fail)
    with ThreadPoolExecutor(8) as pool:
        contents = list(pool.map(lambda _: [path.name for path in cached("things", "key", make).iterdir()], range(8)))
    assert (len(made), contents) == (1, [["whole"]] * 8)
