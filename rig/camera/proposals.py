"""Rough guesses at where a hint lies in a picture. They come in batches, the cheapest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from rig.camera.canvas import Canvas
from rig.camera.geometry import Geometry
from rig.camera.raster import Array, blur

Batch = list[tuple[int, Geometry]]  # each with the index of its hint

# Set by trial on the real photos of docs/camera.md and on simulated ones.
# They only propose: `locator` judges each placement.
_SIDES = (800, 1600, 3200)  # the sizes at which a picture is searched
_DRAWN = 3  # the scale at which a hint's features are taken
_SLANTS = ((1, 1), (0.65, 1), (1, 0.65))
_GUESSES = 8
_MAX_FEATURES = 6000
_CUTS = (0.45, 0.3, 0.6, 0.2, 0.12, 0.06)  # of the brightest grey, at which outlines are sought
_MIN_AREA = 40**2  # the picture's pixels
_RIDGE_SIZES, _RIDGE_CUTS = (1.5, 4), (1.5, 0.8)  # the picture's pixels, and grey levels
_RIDGE_SIDE = 1 / 5  # of the picture's, at the least
_OWN_AREA = 1 / 8  # of the panel's, at the least
_MAX_OUTLINES, _MAX_RIDGES, _MAX_OWN = 12, 8, 2
_STRAIGHT = 0.02  # of its length, by which an outline may stray from four sides
_SAME_CORNER = 5  # the picture's pixels
_SOFTNESS, _GAMMA = 0.35, 0.6  # the blur, in panel pixels, and the response that make a hint look photographed
_MAX_MATCHES = 600
_AGREED_PLACE, _AGREED_POSE = 0.25, 0.45  # how far two matches may differ: of their distance, and of their size
_TOLERANCE = 1.5  # panel pixels
_ITERATIONS = 300
_AFFINE_VOTES, _PERSPECTIVE_VOTES = 3, 12  # the matches that each kind of placement needs

_SIFT_CONTRAST = 0.03  # as in Lowe's paper of 2004
_SIFT_AREA = 1600 * 1200  # pixels searched at a time: SIFT takes some 230 bytes for each


def by_outlines(grey: Array, hints: Sequence[Array], canvas: Canvas) -> Iterator[Batch]:
    """Lay each quadrilateral of a hint, such as a border, over each of the picture's."""
    small, enlarge = _shrunk(grey, _SIDES[1])
    brightest = float(blur(small, 1).max())
    seen = _quadrilaterals(small, [brightest * share for share in _CUTS], _MIN_AREA)[:_MAX_OUTLINES]
    if any(np.median(hint) for hint in hints):  # a border on a lit background may be faint beside all else in view
        ridges = np.subtract(*(blur(small.astype("f4"), size) for size in _RIDGE_SIZES))
        seen += _quadrilaterals(ridges, _RIDGE_CUTS, (min(small.shape) * _RIDGE_SIDE) ** 2)[:_MAX_RIDGES]
    batch, least = [], canvas.width * canvas.rows * _DRAWN**2 * _OWN_AREA
    for index, hint in enumerate(hints):
        drawn = cv2.resize(hint, None, fx=_DRAWN, fy=_DRAWN, interpolation=cv2.INTER_NEAREST)
        for own in _quadrilaterals(drawn, [1, np.median(hint) + 1], least)[:_MAX_OWN]:
            for quadrilateral in seen:
                for turn in range(4):
                    placed = cv2.getPerspectiveTransform(own, np.roll(quadrilateral, turn, axis=0))
                    batch.append((index, Geometry(canvas, enlarge @ placed @ _onto(canvas, _DRAWN, _DRAWN))))
    yield batch


def by_features(grey: Array, hints: Sequence[Array], canvas: Canvas) -> Iterator[Batch]:
    """Match SIFT features. One match implies a whole placement, and the others vote on it."""

    @cache
    def drawn(index: int, slant: tuple[float, float]) -> _Features:
        size = np.rint(np.multiply(canvas.shape[::-1], slant) * _DRAWN).astype(int)
        large = cv2.resize(hints[index], None, fx=_DRAWN, fy=_DRAWN, interpolation=cv2.INTER_NEAREST)
        soft = blur(cv2.resize(large, size.tolist(), interpolation=cv2.INTER_AREA), _SOFTNESS * _DRAWN)
        picture = (255 * (soft / soft.max()) ** _GAMMA).astype(np.uint8)
        return _Features.of(picture, np.linalg.inv(_onto(canvas, *(size / canvas.shape[::-1]))))

    for side in _SIDES:
        seen = _Features.of(*_shrunk(grey, side))
        for slant in _SLANTS:
            yield [
                (index, Geometry(canvas, placement))
                for index in range(len(hints))
                for placement in _placements(drawn(index, slant), seen)
            ]
        if side >= max(grey.shape):
            return


@dataclass(frozen=True)
class _Features:
    places: Array  # complex
    poses: Array  # complex: size and direction
    descriptors: Array
    outwards: Array  # from the image that they were found in to the space that matters

    @classmethod
    def of(cls, image: Array, outwards: Array) -> "_Features":
        bands = -(-image.size // _SIFT_AREA)
        sift, rows = cv2.SIFT.create(_MAX_FEATURES // bands, contrastThreshold=_SIFT_CONTRAST), -(-len(image) // bands)
        places, poses, descriptors = [], [], []
        for top in range(0, len(image), rows):
            points, described = sift.detectAndCompute(image[top : top + rows], None)
            places += [complex(*point.pt) + 1j * top for point in points]
            poses += [point.size * np.exp(1j * np.radians(point.angle)) for point in points]
            descriptors += list(described) if points else []
        return cls(np.array(places), np.array(poses), np.array(descriptors), outwards)


def _placements(hint: _Features, seen: _Features) -> Iterator[Array]:
    if len(hint.places) < _AFFINE_VOTES or len(seen.places) < _AFFINE_VOTES:
        return
    nearest = cv2.BFMatcher().knnMatch(hint.descriptors, seen.descriptors, 2)
    matches = sorted((match for pair in nearest for match in pair), key=lambda match: match.distance)[:_MAX_MATCHES]
    own, their = np.array([(match.queryIdx, match.trainIdx) for match in matches]).T
    source, target, turn = hint.places[own], seen.places[their], seen.poses[their] / hint.poses[own]
    reach = (source - source[:, None]) * turn[:, None]
    agree = np.abs(target - target[:, None] - reach) < _AGREED_PLACE * np.abs(reach) + _DRAWN * np.abs(turn[:, None])
    agree &= np.abs(turn / turn[:, None] - 1) < _AGREED_POSE
    for _ in range(_GUESSES):
        leader = agree.sum(axis=1).argmax()
        voters = np.flatnonzero(agree[leader])
        if len(voters) < _AFFINE_VOTES:
            return
        here, there = (np.column_stack([each[voters].real, each[voters].imag]) for each in (source, target))
        tolerance = _TOLERANCE * _DRAWN * float(abs(turn[leader]))
        affine, inliers = cv2.estimateAffine2D(here, there, ransacReprojThreshold=tolerance, maxIters=_ITERATIONS)
        agree[leader] = False
        if affine is None or not np.isfinite(affine).all():
            continue
        agree[:, voters[inliers.ravel() > 0]] = False
        placements = [np.vstack([affine, (0, 0, 1)])]
        if len(voters) >= _PERSPECTIVE_VOTES:
            placements.append(cv2.findHomography(here, there, cv2.RANSAC, tolerance / 2, maxIters=_ITERATIONS)[0])
        yield from (seen.outwards @ each @ np.linalg.inv(hint.outwards) for each in placements if each is not None)


def _quadrilaterals(grey: Array, cuts: Sequence[float], min_area: float) -> list[Array]:
    """The distinct four-sided bright shapes at any of these thresholds, clockwise."""
    found: list[Array] = []
    for cut in cuts:
        contours, tree = cv2.findContours((grey > cut).view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        for index, contour in enumerate(contours):
            if len(contour) < 4 or tree[0, index, 3] >= 0 or cv2.contourArea(contour) < min_area:
                continue
            hull = cv2.convexHull(contour)
            corners = cv2.approxPolyDP(hull, _STRAIGHT * cv2.arcLength(hull, True), True).reshape(-1, 2).astype("f4")
            if len(corners) != 4:
                continue
            if cv2.contourArea(corners, oriented=True) < 0:
                corners = corners[::-1].copy()
            apart = (np.abs(np.sort(corners, axis=0) - np.sort(other, axis=0)).max() for other in found)
            if min(apart, default=np.inf) >= _SAME_CORNER:
                found.append(corners)
    return found


def _shrunk(grey: Array, side: int) -> tuple[Array, Array]:
    """The picture, no larger than `side`, and the matrix from its pixels to the original's."""
    size = [max(1, round(length * min(1, side / max(grey.shape)))) for length in grey.shape[::-1]]
    across, down = np.divide(grey.shape[::-1], size)
    back = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA), back


def _onto(canvas: Canvas, across: float, down: float) -> Array:
    return Geometry.of_view(canvas, across, down).homography
