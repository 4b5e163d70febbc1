"""Snaps a rough geometry onto the panel's pixel grid, using only that edges fall between pixels."""

from itertools import product

import cv2
import numpy as np

from rig.camera.canvas import RIGID, Canvas, grid, motions_at
from rig.camera.geometry import Geometry
from rig.camera.raster import TINY, Array

# Set by trial on the real photos of docs/camera.md and on simulated ones.
_FINE = 4  # samples to a pixel: the fewest that show the phase of an edge
_BLOCK = 4  # panel pixels over which the grid's phase is taken as constant
# What is tried, in panel pixels: each pair of errors of perspective, and each stretch or shear along each axis.
_PERSPECTIVES = np.array(list(product(np.arange(-2.5, 2.6, 0.25), np.arange(-2.5, 2.6, 0.5))))
_TILTS = np.arange(-2.5, 2.6, 0.125)
_PERSPECTIVE_WEIGHT = 1 / 4  # of an error of perspective against one of stretch or shear
_RELUCTANCE = 0.03  # the agreement that is given up for each pixel of error, squared
_MOST_SHRINKING = 0.25  # pixels, by which a lit shape may look smaller than it is
_TURN = 2j * np.pi


def snap(picture: Array, geometry: Geometry) -> Geometry:
    """The nearest geometry whose grid the picture's edges follow. It may be out by whole pixels."""
    canvas, view = geometry.canvas, geometry.view(picture, _FINE)
    points = _blocks(grid(canvas, _FINE), canvas)
    fields = motions_at(canvas, points)[:RIGID]
    x, y = np.moveaxis(points / canvas.outline[2], -1, 0).astype("f4")
    axes = [_Axis(view, canvas, axis, fields[-2:, ..., axis], x, y) for axis in (0, 1)]
    perspective = int(np.sum([axis.agreement.max(axis=(1, 2)) for axis in axes], axis=0).argmax())
    errors = np.dstack([axis.errors(perspective) for axis in axes])
    return geometry.moved(np.linalg.lstsq(fields.reshape(RIGID, -1).T, errors.ravel())[0])


class _Axis:
    """How well the edges across one axis fall on the grid, for each error that the geometry might have."""

    def __init__(self, view: Array, canvas: Canvas, axis: int, curves: Array, x: Array, y: Array) -> None:
        slope = cv2.Sobel(view, cv2.CV_32F, 1 - axis, axis, ksize=1)
        wave = np.expand_dims(np.exp(_TURN * (np.arange(view.shape[1 - axis]) + 0.5) / _FINE).astype("c8"), axis)
        edges = [(np.maximum(sign * slope, 0) ** 2 * wave)[..., None].view("f4") for sign in (1, -1)]
        phases = np.array([_blocks(edge, canvas).view("c8")[..., 0] for edge in edges])
        phases /= np.sqrt(np.abs(phases) + TINY)
        self._x, self._y = x, y
        self._curves = np.tensordot(_PERSPECTIVES.astype("f4"), curves, 1)
        self._curves -= _at_corners(self._curves)[:, None, None]
        across, down = (np.exp(-_TURN * np.outer(line, _TILTS)).astype("c8") for line in (x[0], y[:, 0]))
        self._sums = down.T @ (phases[:, None] * np.exp(np.complex64(-_TURN) * self._curves)) @ across
        size = (_PERSPECTIVES**2).sum(axis=1)[:, None, None] * _PERSPECTIVE_WEIGHT + _TILTS[:, None] ** 2 + _TILTS**2
        self.agreement = np.abs(self._sums).sum(axis=0) / (np.abs(phases).sum() + TINY) / (1 + _RELUCTANCE * size)

    def errors(self, perspective: int) -> Array:
        """How far each block's edges lie from the grid."""
        row, column = divmod(int(self.agreement[perspective].argmax()), len(_TILTS))
        rising, falling = np.angle(self._sums[:, perspective, row, column]) / (2 * np.pi)
        # Light only spreads, so it parts the two kinds of edge one way.
        bloom = (falling - rising + _MOST_SHRINKING) % 1 - _MOST_SHRINKING
        offset = rising + bloom / 2
        plane = _TILTS[row] * self._y + _TILTS[column] * self._x
        return np.asarray(self._curves[perspective] + plane + offset - np.round(offset))


def _at_corners(surfaces: Array) -> Array:
    return np.asarray(surfaces[:, [0, 0, -1, -1], [0, -1, 0, -1]].mean(axis=1))


def _blocks(view: Array, canvas: Canvas) -> Array:
    rows, columns = (side // _BLOCK for side in canvas.shape)
    whole = np.ascontiguousarray(view[: rows * _BLOCK * _FINE, : columns * _BLOCK * _FINE])
    return cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA)
