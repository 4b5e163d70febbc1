"""A second opinion on each pixel, from a filter that is learnt on the picture itself.

Real cameras do more to an edge than `Optics` can describe. The filter learns whatever this one did, by predicting the
pixels decided so far from the samples round each. Random pixels drawn through the optics stand in for the shapes that
the screen lacks, a lone dot or hole above all.
"""

import numpy as np

from rig.camera.fit import Fit
from rig.camera.raster import Array, around, grow

# Set by trial on the real photos of docs/camera.md and on simulated ones.
_REACH = 2  # samples beyond a pixel's own
_MAX_EXAMPLES = 3000
_PRACTICE = np.random.default_rng(0).random((20, 40)) < np.linspace(0, 1, 40)
_PRACTICE_WEIGHT = 0.2  # against an example from the picture
_REWEIGHTINGS = 3
_RIDGE = 0.3
_OVERSHOOT_WEIGHT = np.float32(0.05)
_FAR_ASTRAY = 0.4  # of the way from one answer to the other
_BRIGHTEST = 1.2  # of full light


def scores(fit: Fit) -> Array:
    """For each pixel, about 0 if it is dark and about 1 if it is lit."""
    features = _features(fit.seen)
    near = np.flatnonzero(grow(fit.lit, 2) & fit.clear)
    near = near[:: len(near) // _MAX_EXAMPLES + 1]
    examples = np.hstack([features.take(near, axis=1), _features(fit.optics.grey(_PRACTICE))])
    answers = np.append(fit.lit.ravel()[near], _PRACTICE).astype("f4")
    weights = worth = np.repeat(np.array([1, _PRACTICE_WEIGHT], "f4"), [len(near), _PRACTICE.size])
    for _ in range(_REWEIGHTINGS):
        weighted = examples * weights
        normal = weighted @ examples.T + _RIDGE * np.eye(len(examples))
        taps = np.linalg.solve(normal, weighted @ answers).astype("f4")
        astray = (taps @ examples - answers) * (1 - 2 * answers)
        # To overshoot is no error, and an example that is far astray was probably decided wrongly.
        weights = worth * np.where(astray < 0, _OVERSHOOT_WEIGHT, 1 / (1 + np.square(np.square(astray / _FAR_ASTRAY))))
    return np.asarray((taps @ features).reshape(fit.lit.shape))


def _features(seen: Array) -> Array:
    samples = around(np.clip(seen, 0, _BRIGHTEST), _REACH)
    return np.vstack([samples, samples * samples * samples, np.ones_like(samples[:1])])
