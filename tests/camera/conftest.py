from itertools import islice

import numpy as np
import pytest

from benchmarks.camera import circling


@pytest.fixture(scope="session")
def screens():
    """The Uno game's start screen and first moves."""
    return list(islice(circling(), 6))


@pytest.fixture
def rng():
    return np.random.default_rng(0)
