"""No change to what the compiler reads may leave the old program in use."""

import os
import subprocess
import time

import pytest

from rig.build import avr, host, inputs

SKETCH = """#include <Words.h>
#define NAMED_BY_A_MACRO "table.inl"
void setup() {
  Serial.print(
#include "../common/far.h"
  );
  Serial.print(
#include NAMED_BY_A_MACRO
  );
  Serial.print(word_of_the_library());
  Serial.print(
#include "deep/name.h"
  );
}
void loop() {}
"""
FILES = {
    "sketch/sketch.ino": SKETCH,
    "common/far.h": '"far one"',
    "sketch/table.inl": '"table one"',
    "sketch/deep/unrelated.txt": "",
    "libraries/Words/Words.h": "const char *word_of_the_library();",
    "libraries/Words/Words.cpp": 'const char *word_of_the_library() { return\n#include "word.txt"\n; }',
    "libraries/Words/word.txt": '"word one"',
    "libraries/Words/deep/name.h": '"name one"',
}
NEARER = 'inline const char *word_of_the_library() { return "a nearer library"; }'
CHANGES = {
    "common/far.h": '"far two"',
    "sketch/table.inl": '"table two"',
    "libraries/Words/word.txt": '"word two"',
    "sketch/deep/name.h": '"a header that hides another"',
    "libraries/Words/new.cpp": '#include <Arduino.h>\nstatic int printed = Serial.print("a new source");',
    "sketch/libraries/Words/Words.h": NEARER,
}


@pytest.mark.parametrize("build", [avr.build, host.build])
def test_every_file_that_the_compiler_read_or_would_now_read_counts(write, monkeypatch, build):
    monkeypatch.setattr(inputs, "STEP_SECONDS", 0)  # so that every build is remembered, as it is for older files
    sketch = write(FILES) / "sketch"
    first = build(sketch)
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", None)
        assert build(sketch) == first
    for name, text in CHANGES.items():
        write({name: text})
        assert text.split('"')[1].encode() in build(sketch).read_bytes(), name


def test_an_edit_that_leaves_a_files_size_and_times_as_they_were_counts(write, monkeypatch):
    monkeypatch.setattr(inputs, "_file_mark", lambda path: "a clock that goes in steps of two seconds")
    monkeypatch.setattr(inputs, "STEP_SECONDS", 0)
    for word in ("one", "two"):
        folder = write({"quick.ino": f'void setup() {{ Serial.print("word {word}"); }} void loop() {{}}'})
        os.utime(folder / "quick.ino", (int(time.time()),) * 2)
        assert f"word {word}".encode() in avr.build(folder).read_bytes()


def test_a_file_that_the_assembler_reads_counts(write, monkeypatch):
    monkeypatch.setattr(inputs, "STEP_SECONDS", 0)
    code = 'extern "C" char picture[];\nvoid setup() { PORTB = pgm_read_byte(picture); } void loop() {}'
    folder = write({"a.ino": code, "data.S": '.global picture\npicture: .incbin "picture.bin"\n'})
    for content in ("picture one.", "picture two."):
        write({"picture.bin": content})
        assert content.encode() in avr.build(folder).read_bytes()
