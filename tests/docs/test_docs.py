"""Runs what the manual shows."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from rig.cli.main import rig as group

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These need hardware or the reader's own files, or run for minutes or for ever. Other tests cover them.
NOT_RUN = re.compile(r"/dev/|socket://|camera 0|rig (emulate|init|hunt \.)|^pytest( +#| --update|$)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.fixture
def shell(tmp_path):
    """Runs commands in a copy of what a reader has in a clone."""
    for folder in ("firmware", "captures", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True)
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return lambda line: subprocess.run(line, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.stem)
def test_commands(page, shell):
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["rig"]:
            command = group.get_command(click.Context(group), words[1])
            known = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
            assert {word for word in words if word.startswith("--")} <= known, line
        if words[:1] == ["make"]:
            assert f"\n{words[1]}:" in (ROOT / "Makefile").read_text(), line
        if not line.startswith(("rig ", "pytest ", "cp ", "sed ")) or NOT_RUN.search(line):
            continue
        statuses = {int(said[1]) if (said := re.search(r"# exits (\d)", line)) else 0}
        if words[:2] == ["rig", "hunt"] and statuses == {0}:  # cut short, it may or may not come upon a known bug
            line, statuses = shlex.join([*words, "--games", "1", "--jobs", "1"]), {0, 1} if "model" in words else {0}
        done = shell(line)
        assert done.returncode in statuses, line + "\n" + done.stdout + done.stderr


@pytest.mark.parametrize(
    ("page", "command"), [("pytest", "pytest -q test_shown.py"), ("models", "python test_shown.py")]
)
def test_python(page, command, shell, tmp_path):
    [source] = blocks(ROOT / f"docs/{page}.md", "python")
    (tmp_path / "test_shown.py").write_text(source)
    done = shell(command)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", ["traces", "hunting"])
def test_traces(page, rig, tmp_path):
    [text] = blocks(ROOT / f"docs/{page}.md", "json")
    (tmp_path / "shown.trace.json").write_text(text)
    assert "MATCH" in rig("replay", "shown.trace.json", "--on", "model").stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], target
