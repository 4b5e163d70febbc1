import gzip
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.core.errors import BadInput, CannotWrite
from rig.core.output import check_output, open_output, write_new, write_output

TRACE = '{"game": "uno", "ticks": 5}'


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.trace.json", b"half typed", "a trace"),
        ("a.json", TRACE.encode(), "a trace"),
        ("a.html", TRACE.encode("utf-8-sig"), "a trace"),
        ("a.gif", TRACE.encode("utf-16"), "a trace"),
        ("A.CAPTURE", b"damaged", "a capture"),
        ("a.png", gzip.compress(b'{"format":"tickrig capture"}'), "a capture"),
        ("sketch.ino", b"void setup() {}", "not a file that the rig writes"),
        ("run.sr", b"PK", "not a file that the rig writes"),
    ],
)
def test_what_is_worth_keeping_is_replaced_only_by_force(tmp_path, name, content, what):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=f"is {what}.*--force"):
        write_output(path, "new")
    assert path.read_bytes() == content
    write_output(path, "new", force=True)
    assert path.read_text() == "new"


def test_an_input_is_known_through_a_link(tmp_path):
    (page := tmp_path / "index.html").write_text("<canvas>")
    (link := tmp_path / "report.html").symlink_to(page)
    with pytest.raises(BadInput, match="an input"):
        check_output(link, inputs=[page])


def test_a_failed_write_leaves_the_earlier_file_whole(tmp_path):
    write_output(path := tmp_path / "out" / "report.html", "first")
    with pytest.raises(KeyboardInterrupt), open_output(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("report.html", "first")]


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CannotWrite, match=r"report\.html cannot be written"):
        write_output(tmp_path / "file" / "report.html", "page")


def test_a_device_is_written_to_and_not_replaced(tmp_path):
    write_output(null := type(tmp_path)(os.devnull), "page")
    assert not null.is_file()


def test_runs_at_once_each_get_a_name(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda number: write_new(tmp_path, "a", ".trace.json", str(number)), range(20)))
    assert [path.read_text() for path in paths] == [str(number) for number in range(20)]


def test_only_a_new_rig_out_keeps_itself_out_of_git(tmp_path):
    (tmp_path / "old/rig-out").mkdir(parents=True)
    for folder in ("rig-out/screens", "old/rig-out", "suite"):
        write_output(tmp_path / folder / "a.html", "page")
    assert list(tmp_path.rglob(".gitignore")) == [tmp_path / "rig-out/.gitignore"]
