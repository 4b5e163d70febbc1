"""Runs what the manual shows.

A command in an `sh` block runs in a clone, and one after a `$` in the page's project. It must exit 0, unless its
comment says `exits N`.
"""

import doctest
import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest

import rig as api
from rig.cli.main import rig as group
from rig.project.config import parse_config

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
# These need a board, a camera or QEMU, or run for ever. Only their options are checked here.
NOT_RUN = re.compile(r"/dev/|socket://|camera 0|rig emulate")
FIRST_TESTS = ("README", "own-firmware")  # they start from a sketch alone
PROJECTS = {"host-build": "firmware/esp32", "parts": "examples/thermostat"}  # for other pages, it is the counter
# `rig`, but a hunt hardly shrinks. Its search keeps all its time, so that a busy computer still finds the bug.
HASTY_RIG = """
from functools import partial
from rig.cli import hunt, main
hunt.Hunt = partial(hunt.Hunt, most_seconds_to_shrink=0.2)
main.main()
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def pages_with(language, but=None):
    pages = [page for page in PAGES if blocks(page, language) and page.stem != but]
    return pytest.mark.parametrize("page", pages, ids=name_of)


def name_of(page):
    return page.stem


def in_a_clone(page):
    return "".join(blocks(page, "sh")).splitlines()


def in_a_project(page):
    return re.findall(r"^\$ (.*)", page.read_text(), re.M)


def runnable(lines):
    """Each line's words, and the exit status that it should have."""
    return [
        (shlex.split(line, comments=True), int(said[1]) if (said := re.search(r"# exits (\d)", line)) else 0)
        for line in lines
        if line.startswith(("rig ", "pytest", "cp ", "sed ")) and not NOT_RUN.search(line)
    ]


def cut_short(words, status):
    """A search that should find something stops when it has, and any other almost at once."""
    if words[:2] == ["rig", "shrink"]:
        return [*words, "--seconds", "1"]
    if words[:2] not in (["rig", "hunt"], ["rig", "explore"], ["rig", "diff"]):
        return words
    program = [sys.executable, "-c", HASTY_RIG] if words[1] == "hunt" else ["rig"]
    return [*program, *words[1:], "--jobs", "1", *(["--first"] if status else ["--games", "1"])]


def run(words, folder, status=0):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(cut_short(words, status), cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == status, f"{shlex.join(words)}\n{done.stdout}{done.stderr}"
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def assert_shown(page, printed):
    """A `text` block on the page has lines that its commands print."""
    shown = "".join(blocks(page, "text")).splitlines()
    assert shown and not [line for line in shown if line not in printed], printed


@pytest.fixture
def clone(tmp_path):
    for folder in ("firmware", "captures", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True)
    return tmp_path


@pytest.fixture
def project(page, clone):
    """The reader's own project, which has no model."""
    wiring = clone / "examples/counter/rig.toml"
    wiring.write_text(re.sub(r"(?m)^model = .*", "", wiring.read_text()))
    return clone / PROJECTS.get(page.stem, "examples/counter")


def test_a_first_test(tmp_path):
    first, second = (runnable(in_a_clone(page)) for page in PAGES if page.stem in FIRST_TESTS)
    assert first == second
    shutil.copy(ROOT / "examples/counter/counter.ino", tmp_path)
    assert_shown(ROOT / "docs/own-firmware.md", "".join(run(words, tmp_path, status) for words, status in first))
    assert list(tmp_path.glob("goldens/*.png"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if runnable(in_a_clone(page)) and page.stem not in FIRST_TESTS], ids=name_of
)
def test_commands_in_a_clone(page, clone):
    printed = "".join(run(words, clone, status) for words, status in runnable(in_a_clone(page)))
    if page.stem == "first-steps":
        assert_shown(page, printed)


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(in_a_project(page))], ids=name_of)
def test_commands_in_a_project(page, project):
    if page.stem == "diff":  # it needs a commit, and an edit since
        for command in ("init -q", "add .", "-c user.name=Reader -c user.email=reader@example.com commit -qm First"):
            run(["git", *command.split()], project)
        run(["sed", "-i.bak", "s/fill(14, 56/fill(15, 56/", "counter.ino"], project)
    for words, status in runnable(in_a_project(page)):
        run(words, project, status)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_options_and_make_targets_exist(page):
    for line in [*in_a_clone(page), *in_a_project(page), *re.findall(r"`((?:rig|make) [^`]+)`", page.read_text())]:
        words = line.partition("#")[0].split()
        if words[:1] == ["rig"] and words[1] != "--help":
            command = group.get_command(click.Context(group), words[1])
            known = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
            assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known, line
        if words[:1] == ["make"]:
            assert f"\n{words[1]}:" in (ROOT / "Makefile").read_text(), line


@pages_with("python")
def test_python(page, clone, project):
    for source in blocks(page, "python"):
        assert not re.search(r"^from rig\.(?!camera )", source, re.M), "examples import from `rig` itself"
        if "def test_" in source:
            (project / "test_shown.py").write_text(source)
            run(["pytest", "--update-goldens", "test_shown.py"], project)
        else:
            (clone / "shown.py").write_text(source)
            run(["python", "shown.py"], clone)


@pages_with("toml", but="mutants")  # whose files are not a rig.toml
def test_rig_toml(page, tmp_path):
    for text in blocks(page, "toml"):
        parse_config(tomllib.loads(text), tmp_path)


@pytest.mark.parametrize("page", ["traces", "hunting"])
def test_traces(page, rig, tmp_path):
    [text] = blocks(ROOT / f"docs/{page}.md", "json")
    (tmp_path / "shown.trace.json").write_text(text)
    assert "MATCH" in rig("replay", "shown.trace.json", "--on", "model").stdout


@pytest.mark.parametrize("name", api.__all__)
def test_what_rig_exports_is_listed_and_its_examples_run(name):
    assert f"`{name}`" in (ROOT / "docs/python.md").read_text()
    names = {exported: getattr(api, exported) for exported in api.__all__}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(names[name]), names, name, None, None)
    assert not doctest.DocTestRunner().run(example).failed


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text()
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], target


def test_pages_that_the_code_names_exist():
    folders = [ROOT / name for name in ("rig", "firmware", "reference", "examples", "benchmarks", "mutants")]
    sources = [path for folder in folders for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    named = {page.decode() for path in sources for page in re.findall(rb"\bdocs/[\w-]+\.md", path.read_bytes())}
    assert "docs/models.md" in named
    assert not [page for page in named if not (ROOT / page).exists()]
