"""Fits how the camera renders each of a colour panel's colours."""

import numpy as np

from rig.camera.colour_fit import ColourFit
from rig.camera.palette import separations
from rig.camera.raster import Array

# Set by trial on simulated photos: no real one of a colour panel has been large enough to read.
_BALANCE_ROOM = 0.3  # of the way to the nearest other colour, that one may stray from the white balance
_REFINING_ROOM = 0.08  # the same, from what was learnt
_STIFFNESS = np.diag([1000, 1000, 1000, 300])  # holds each primary, and black, near a plain change of exposure
_ENOUGH_INSIDE = 20  # pixels of a colour that are off its edges, to go by those alone
_BELIEVED = 50  # pixels of a colour, at which it is believed in full
_LEAST_BELIEF = 1e-3
_MAX_SAMPLES = 500


def balance(fit: ColourFit, palette: Array) -> None:
    """Fit each colour, held near what one white balance makes of them all, so that none can pass for another."""
    measured, weights = _measure(fit)
    palette = palette.astype(float)
    terms = np.column_stack([palette, np.full(len(palette), 255)])
    plain = np.eye(4, 3) * (weights * measured * palette).sum() / ((weights * palette**2).sum() + 1)
    normal = terms.T @ (weights * terms) + _STIFFNESS
    balanced = terms @ (plain + np.linalg.solve(normal, terms.T @ (weights * (measured - terms @ plain))))
    room = _BALANCE_ROOM * separations(balanced)[:, None]
    fit.colours = np.clip(balanced + np.clip(weights * (measured - balanced), -room, room), 0, 255).astype("f4")


def adjust(fit: ColourFit) -> None:
    """Let each colour give a little."""
    measured, weights = _measure(fit)
    room = _REFINING_ROOM * separations(fit.colours)[:, None]
    fit.colours = (fit.colours + np.clip(weights * (measured - fit.colours), -room, room)).astype("f4")


def expose(fit: ColourFit) -> None:
    """Follow a change of exposure, and nothing else."""
    measured, weights = _measure(fit)
    exposure = (weights * measured * fit.colours).sum() / ((weights * fit.colours**2).sum() + 1)
    fit.colours = fit.colours * float(exposure)


def _measure(fit: ColourFit) -> tuple[Array, Array]:
    """The levels that each colour seems to have here, and how far each is to be believed, from 0 to 1."""
    pick = fit.geometry.canvas.pick
    errors, labels = pick(fit.pixels - fit.predict().levels).reshape(-1, 3), pick(fit.labels).ravel()
    inside = ~pick(fit.edges()).ravel()
    counts, measured = np.bincount(labels, minlength=len(fit.colours)), fit.colours.copy()
    for label in np.flatnonzero(counts):
        own = labels == label
        samples = np.flatnonzero(own & inside if np.count_nonzero(own & inside) >= _ENOUGH_INSIDE else own)
        measured[label] += np.median(errors[samples[:: len(samples) // _MAX_SAMPLES + 1]], axis=0)
    return measured, np.minimum(counts, _BELIEVED)[:, None] / _BELIEVED + _LEAST_BELIEF
