"""The built wheel, in a new environment outside the checkout, without the extras."""

import shutil
import subprocess
import sys


def test_the_wheel_runs_the_demo_and_names_what_it_lacks(root, tmp_path, trace_file):
    def run(*command, status=0):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    source = tmp_path / "source"
    shutil.copytree(root, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "*.egg-info", "__pycache__"))
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", "dist", source)
    shutil.rmtree(source)
    run(sys.executable, "-m", "venv", "--without-pip", "new")
    run(sys.executable, "-m", "pip", "--python", "new", "install", "-q", "--no-compile", *tmp_path.glob("dist/*.whl"))

    said = run("new/bin/rig", "demo")
    assert "uno: " in said and "pixelroot: " in said and "left out: canvas" in said and "Warning" not in said
    assert "extra 'browser'" in run("new/bin/rig", "replay", trace_file(game="canvas", buttons=[]), status=3)
    assert "extra 'camera'" in run("new/bin/rig", "replay", trace_file(), "--camera", "simulated", status=3)
