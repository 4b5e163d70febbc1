"""One project goes through the life of a suite: explored, replayed, explored again, changed and accepted."""

import shutil
import subprocess
import sys

BRIEFLY = "--games=3", "--jobs=1", "--seconds=3600"


def test_a_suite_is_written_kept_and_changed_only_when_told(rig, root, tmp_path):
    project = shutil.copytree(root / "examples/timer", tmp_path / "timer")
    sketch = project / "timer.ino"
    sketch.write_text(sketch.read_text().replace('{"Silent"}', '{"Silent", nullptr, stop}'))

    def suite():
        return {path.name: path.read_bytes() for path in (project / "suite").iterdir()}

    def pytest_status():
        return subprocess.run([sys.executable, "-m", "pytest", "-qx"], cwd=project, capture_output=True).returncode

    assert "no tests" in rig("explore", "--accept", cwd=project, status=2).stderr
    assert "lines reached" in rig("explore", *BRIEFLY, cwd=project).stdout
    first, page = suite(), (project / "rig-out/explore.html").read_text()
    assert first and pytest_status() == 0
    assert "power on" in page and 'id="screen-2"' in page and "Lines never reached" in page

    assert "0 of them new" in rig("explore", *BRIEFLY, cwd=project).stdout
    assert suite() == first

    sketch.write_text(sketch.read_text().replace('"Alarm: "', '"Sound: "'))
    assert pytest_status() == 1
    assert "--accept" in rig("explore", *BRIEFLY, cwd=project, status=1).stdout
    assert suite() == first and "explored-01" in (project / "rig-out/changes.html").read_text()

    assert "accepted explored-01.capture" in rig("explore", "--accept", cwd=project).stdout
    accepted = suite()
    assert accepted.keys() == first.keys() and pytest_status() == 0
    assert (project / "rig-out/replaced/explored-01.capture.bak").read_bytes() == first["explored-01.capture"]

    sketch.write_text(sketch.read_text().replace("delay(20);", 'static int passes; if (++passes > 10) asm("jmp 0");'))
    assert "jumped to address 0" in rig("explore", "--accept", cwd=project, status=3).stdout
    assert suite() == accepted
