"""However a file is damaged, reading it gives a result or one of the rig's own errors."""

import os
import re
from contextlib import suppress
from random import Random

import pytest

from rig.core.errors import RigError
from tests.files.samples import SAMPLES

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
TOKEN = re.compile(rb'"[^"\n]*"|\[[^][\n]*\]|\{[^{}\n]*\}|[\w.~-]+')
ODD_WORDS = [b"", b"nan", b"inf", b"1e999", b"-1", b"0", b"0.5", b"4096", b"9" * 400, b"9" * 5000, b"0x" + b"f" * 5000]
ODD_WORDS += [b"true", b"null", b"~nobody-here/x", b"\\u0000", b"\0", b"\\ud800", "²".encode(), b"x" * 300, b".", b"/x"]
ODD_VALUES = [*ODD_WORDS, *(b'"%s"' % word for word in ODD_WORDS), b"[]", b"{}", b"[[]]", b"[1]", b"[" * 2000]
ODD_VALUES += [b"NaN", b"Infinity", b".nan", b"2030-01-01", b"12:00:00", b"0001-01-01T00:00:00", b"!!set x", b"${a.b}"]


def damaged(content, random):
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        tokens = list(TOKEN.finditer(content))
        if tokens and content.isascii() and random.random() < 0.8:
            start, end = random.choice(tokens).span()
            new = random.choice(ODD_VALUES) if random.random() < 0.7 else random.choice(tokens)[0]
        else:
            start = random.randint(0, len(content))
            end = start + random.choice([0, 1, 1, 1, 4, len(content)])
            new = random.choice([b"", b"\xff", b"\x0c", b"\x0e", random.randbytes(1), random.randbytes(4)])
        content = content[:start] + new + content[end:]
    return content


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused(name, tmp_path, monkeypatch):
    monkeypatch.setenv("TICKRIG_CACHE", str(tmp_path / "cache"))
    (content, read), path, random = SAMPLES[name], tmp_path / name, Random(name)
    path.write_bytes(content)
    read(path)
    for _ in range(ROUNDS):
        path.write_bytes(damaged(content, random))
        with suppress(RigError):
            read(path)
