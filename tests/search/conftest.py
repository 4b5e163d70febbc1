from pathlib import Path

import pytest

from rig import find_project


@pytest.fixture(scope="session")
def gadget():
    return find_project(None, config=Path(__file__).with_name("faults"))
