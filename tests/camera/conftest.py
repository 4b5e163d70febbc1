from itertools import islice

import numpy as np
import pytest

from benchmarks.camera import circling
from rig.camera.footage import hush

hush()  # FFmpeg takes its log level once, when the first film is written


@pytest.fixture(scope="session")
def screens():
    """The Uno game's start screen and first moves."""
    return list(islice(circling(), 6))


@pytest.fixture
def rng():
    return np.random.default_rng(0)
