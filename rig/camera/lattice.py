"""Snaps a rough geometry onto the panel's pixel grid, using only that edges fall between pixels."""

import itertools

import cv2
import numpy as np

from rig.camera.geometry import RIGID, Array, Geometry, grid, motions_at

_FINE = 4
_BLOCK = 4  # panel pixels over which the grid's phase is taken as constant
_CURVES = np.arange(-1.5, 1.6, 0.25)  # in panel pixels, at the panel's ends
_REACH = 3.0  # how many pixels a corner may be out
_TURNS = 2j * np.pi


def snap(picture: Array, geometry: Geometry) -> Geometry:
    """The nearest geometry whose grid the picture's edges follow. It may be out by whole pixels."""
    canvas, view = geometry.canvas, geometry.view(picture, _FINE)
    rows, columns = (side // _BLOCK for side in canvas.shape)
    points = _blocks(grid(canvas, _FINE), rows, columns).astype(float)
    slopes, errors = [], []
    for axis in (0, 1):
        slope = cv2.Sobel(view, cv2.CV_32F, 1 - axis, axis, ksize=1)
        place = (np.arange(view.shape[1 - axis]) + 0.5) / _FINE
        wave = np.expand_dims(np.exp(_TURNS * place).astype("c8"), axis)
        edges = [np.maximum(sign * slope, 0) ** 2 * wave for sign in (1, -1)]
        phases = np.array(
            [_blocks(edge.real, rows, columns) + 1j * _blocks(edge.imag, rows, columns) for edge in edges]
        )
        phases /= np.sqrt(np.abs(phases) + 1e-6)
        error = _phase_surface(phases, points / canvas.outline[2], axis)
        weight = np.sqrt(np.abs(phases).sum(axis=0) / (np.abs(phases).max() + 1e-6)).ravel()
        slopes.append(motions_at(canvas, points)[: RIGID + 3, ..., axis].reshape(RIGID + 3, -1) * weight)
        errors.append(error.ravel() * weight)
    slope, error = np.hstack(slopes), np.concatenate(errors)
    stiffness = np.diag([1e-3] * RIGID + [0.05] * 3)
    return geometry.moved(np.linalg.solve(slope @ slope.T + stiffness, slope @ error))


def _phase_surface(phases: Array, points: Array, axis: int) -> Array:
    """How far each block's edges lie from the grid along one axis, as the smooth surface that suits them best."""
    x, y = points[..., 0], points[..., 1]
    shapes = np.array([x * y, (x * x, y * y)[axis] - 1])
    curves = np.array(list(itertools.product(_CURVES, repeat=2)))
    tilts = np.arange(-_REACH, _REACH + 0.01, 0.125)
    bent = phases[:, None] * np.exp(-_TURNS * np.tensordot(curves, shapes, 1))
    across, down = (np.exp(-_TURNS * np.outer(line, tilts)).astype("c8") for line in (x[0], y[:, 0]))
    sums = down.T @ bent.astype("c8") @ across
    size = (curves**2).sum(axis=1)[:, None, None] + tilts[:, None] ** 2 + tilts**2
    agreement = np.abs(sums).sum(axis=0) / (1 + 0.03 * size)
    curve, row, column = np.unravel_index(agreement.argmax(), agreement.shape)
    surface = np.tensordot(curves[curve], shapes, 1) + tilts[row] * y + tilts[column] * x
    rising, falling = np.angle(sums[:, curve, row, column]) / (2 * np.pi)
    bloom = (falling - rising + 0.25) % 1 - 0.25  # light only spreads, so it parts the two kinds of edge one way
    surface += rising + bloom / 2
    return np.asarray(surface - np.round(np.average(surface, weights=np.abs(phases).sum(axis=0) + 1e-9)))


def _blocks(view: Array, rows: int, columns: int) -> Array:
    whole = np.ascontiguousarray(view[: rows * _BLOCK * _FINE, : columns * _BLOCK * _FINE])
    return cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA)
