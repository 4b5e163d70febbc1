import compileall
import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import settings

from rig.cli import main

ROOT = Path(__file__).resolve().parent.parent
RIG = Path(sys.executable).with_name("rig")
NEED_A_PROCESS = ("demo", "hil", "hunt", "diff")  # they run pytest, or start workers

# The tests already keep every core busy, so more threads would only spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
pytest_plugins = ["pytester"]


def pytest_configure(config):
    """Where Python is told to keep no bytecode, each of the many processes would compile the rig again."""
    if not hasattr(config, "workerinput"):
        for package in ("rig", "reference"):
            compileall.compile_dir(ROOT / package, quiet=1)


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture
def rig(tmp_path):
    """Runs `rig` in the test's own folder, and checks its exit status."""

    def run(*arguments, status=0, cwd=tmp_path):
        words = [*map(str, arguments)]
        if words[0] in NEED_A_PROCESS:
            done = subprocess.run([RIG, *words], cwd=cwd, capture_output=True, text=True, timeout=600)
        else:
            done = run_here(words, cwd)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def run_here(words, folder):
    """In this process, which saves starting Python. A project's modules are read anew, as in a process of its own."""
    for name in [name for name in sys.modules if name.startswith("_rig_folder_")]:
        del sys.modules[name]
    with chdir(folder), redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        status = main.run(words)
    return subprocess.CompletedProcess(words, status, out.getvalue(), err.getvalue())


@pytest.fixture
def spawn(tmp_path):
    """Starts `rig` in the background. Whatever still runs at the end of the test is killed."""
    started = []

    def start(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": tmp_path, **options}
        started.append(subprocess.Popen([RIG, *map(str, arguments)], **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def emulate(spawn):
    """Serves an emulated Uno. Returns its process, whose `port` is its port."""

    def serve(*options):
        process = spawn("emulate", "uno", *options)
        process.port = process.stdout.readline().strip()
        assert process.port, process.stderr.read()
        return process

    return serve


@pytest.fixture
def edited(tmp_path):
    """Copies a bundled firmware folder, with one piece of text replaced."""

    def edit(old, new, file="uno/uno.ino"):
        folder, name = file.split("/", 1)
        copy = shutil.copytree(ROOT / "firmware" / folder, tmp_path / "edited" / folder)
        source = (copy / name).read_text()
        assert source.count(old) == 1
        (copy / name).write_text(source.replace(old, new))
        return copy

    return edit


@pytest.fixture
def trace_file(tmp_path):
    """Writes a trace. By default it is an Uno game that starts on tick 4, moves on 34, 64… and turns up."""

    def write(name="game.trace.json", **fields):
        trace = {"game": "uno", "seed": 7, "ticks": 200, "buttons": [[4, ["right"]], [40, ["up"]], [41, []]], **fields}
        (tmp_path / name).write_text(json.dumps(trace))
        return tmp_path / name

    return write
