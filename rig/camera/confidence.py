"""Which pixels of an explanation cannot be trusted, and why."""

import math
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from rig.camera import reading
from rig.camera.debris import Debris
from rig.camera.fit import PLAIN_LEAN, Fit
from rig.camera.raster import Array, grow, islands, pool
from rig.core.screen import Mask

# Set by trial on the twelve real photos of docs/camera.md and on simulated ones, unless a line gives another reason.
_SIGMAS_PER_MEAN = 1.25  # of a normal error: the square root of half of pi
_MAX_NOISE = 0.15  # of full light; a greater error is a misfit
_GLOWING = 0.7  # the lean at which a place beside the panel counts as lit
_WASHED_OUT = 0.25  # of the mean gain: glare leaves no more than this
_LOST = 0.85  # the share of unreadable edges at which nothing of the content is left
_FEW = 20  # pixels, too few to refuse a picture for
_HIDDEN = 0.05  # the share of unreadable pixels that must be hidden by bloom, to blame the exposure
_SMEARED = 0.25  # the share of unreadable edges at which a soft picture is refused
_SHORTFALL = 0.25  # of full light, by which a leaning pixel may be dim
_SHORTFALL_SIGMAS = 8  # or this many times what is usual
_PATCHY = 0.07  # how far a soft picture's gain may stray from that of its row
_STRETCH = 41  # pixels of a row, over which that is measured
_STRIDE = 3  # samples, for speed
_DARKEST = 10  # the percentile that stands for a dark pixel
_MAX_SLIP = 2  # pixels
_NEAR_GLOW = 0.55  # of full light, one pixel from a clipped one
_FAR_GLOW = 0.22  # two pixels from it
_SLIGHT_LEAN = PLAIN_LEAN / 2
_EVEN_LEAN = 0.5  # past here the optics favour the other value, and a second opinion cannot rule out a hole
_WRONG_LEAN = 0.6  # past here no second opinion can save it
_UNDECIDED = 0.12  # how near to a half the second opinion may not be
_MUDDLE = 0.33  # the root mean square lean of a patch that is not explained at all
_PATCH = (5, 5)  # pixels
_MIN_CONTRAST = 0.1  # between a pixel lit and dark, as a share of full light
_MIN_SATURATED_CONTRAST = 0.25  # the same, where the optics are only roughly known
_MIN_SIGMAS = 7  # the least contrast, in units of the noise
_FULL_CONTRAST = 0.6  # under this, a lean is magnified by how little it takes
_MIN_SPILL = 10  # glowing places beside the panel, at which a shift of the grid is tried
_MIN_SCALE = 1.15  # camera pixels to a panel pixel; the least that has been read is 1.4
_MIN_GAIN = 20  # grey levels
_NO_GAIN = 10  # grey levels, under which nothing is taken to be lit
_SOFT = 0.47  # panel pixels of blur
_MAX_BLUR = 0.62  # panel pixels


class Confidence:
    def __init__(self, fit: Fit, scores: Array | None = None, earlier: Debris | None = None) -> None:
        """`scores` is the equaliser's opinion. `earlier` is the debris in another frame of the same video."""
        self.fit, self._active = fit, fit.geometry.canvas.active
        lean, contrast = fit.evidence()
        noise = _SIGMAS_PER_MEAN * float(np.abs(fit.seen - fit.grey)[::_STRIDE, ::_STRIDE].clip(max=_MAX_NOISE).mean())
        self.debris = Debris.of(fit, earlier)
        self.lit = fit.lit & ~self.debris.certain
        self._lean = lean * (self._active & ~self.debris.certain)
        self._light = fit.lit | (lean > _GLOWING) & ~self._active
        self._washed_out = pool(fit.levels.gain) < max(_NO_GAIN, _WASHED_OUT * fit.gain)
        self._unexplained = self._lean * np.minimum(contrast / _FULL_CONTRAST, 1)
        self._hidden = contrast < (_MIN_SATURATED_CONTRAST if fit.optics.saturated else _MIN_CONTRAST)
        self._noisy = noise * _MIN_SIGMAS > contrast.max()
        self._blur = math.sqrt(fit.optics.across * fit.optics.down)
        self._unsure = (self._close_calls(scores) | self._confounded()) & ~self.debris.certain

    @property
    def plain(self) -> bool:
        """Whether every pixel is beyond question."""
        return bool(self._lean.max() <= PLAIN_LEAN and not self.unreadable.any())

    @cached_property
    def foreign(self) -> Mask:
        """Patches that do not look like pixels, with the insides of the bright shapes that they border."""
        leaning = np.minimum(np.abs(self._unexplained), 1) ** 2
        muddle = grow(cv2.blur(leaning, _PATCH) > _MUDDLE**2, 1)
        if not muddle.any():
            return muddle
        lit = self.fit.lit
        sound_edges = lit & grow(~lit & self._active, 1) & ~muddle
        return np.asarray(muddle | lit & (_distance(muddle) < _distance(sound_edges)))

    @cached_property
    def unreadable(self) -> Mask:
        unreadable = self._unsure | self._hidden | self._washed_out | self.foreign | ~self.fit.clear
        unreadable |= self.debris.suspected
        if (unreadable & self._active).any():  # it cannot pass now, so more doubt costs nothing
            unreadable |= self.debris.questionable
            _, parts = islands(~(unreadable & self._active))
            unreadable |= parts != parts[0, 0]  # a pocket within a reflection may be only its brightest part
        return np.asarray(unreadable & self._active)

    @cached_property
    def slip(self) -> tuple[int, ...] | None:
        """If pixels glow just outside the panel, the least shift of the grid, across and down, that takes them in."""
        if (self._light & ~self._active).sum() < _MIN_SPILL:
            return None
        shifts = sorted(product(range(-_MAX_SLIP, _MAX_SLIP + 1), repeat=2), key=lambda shift: math.hypot(*shift))
        inside = (shift for shift in shifts if np.roll(self._active, shift, axis=(1, 0))[self._light].all())
        return next(inside, None)

    def verdict(self, known: bool) -> tuple[str, bool]:
        """The advice, and whether to refuse the picture. Only a panel that is `known` to be there may be all dark."""
        fit, unreadable = self.fit, self.unreadable
        lit, blur = self.lit, self._blur
        if fit.geometry.resolution < _MIN_SCALE:
            return reading.too_small(fit.geometry), True
        if not known and (not lit.any() or fit.gain < _NO_GAIN):
            return reading.ABSENT, True
        if fit.gain < _MIN_GAIN or self._noisy:
            return reading.FAINT, True
        if self._flooded():
            return reading.OVER_EXPOSED, True
        if blur > _MAX_BLUR:
            return reading.BLURRED, True
        if not unreadable.any():
            return "", False
        edges = lit & grow(~lit, 1)
        lost = (unreadable & edges).sum() > max(_LOST * edges.sum(), _FEW)
        refused = bool(lost or unreadable[self._active].mean() > reading.MAX_UNREADABLE)
        if not fit.geometry.in_frame(fit.picture)[self._active].all():
            return reading.CROPPED, refused
        if (self._hidden & self._active).sum() > _HIDDEN * unreadable.sum():
            return reading.OVER_EXPOSED, refused
        if fit.geometry.resolution < reading.NYQUIST_SCALE:
            return reading.too_small(fit.geometry), refused
        if blur > _SOFT:
            return reading.BLURRED, refused or bool(unreadable.sum() > _SMEARED * edges.sum())
        return reading.COVERED, refused

    def _close_calls(self, scores: Array | None) -> Mask:
        leaning, lit = self._lean > PLAIN_LEAN, self.fit.lit
        if scores is None:
            return np.asarray(leaning)
        shortfall = np.maximum(1 - scores, 0) * lit
        usual = np.sqrt((shortfall**2).sum() / max(lit.sum(), 1))
        dim = leaning & (shortfall > max(_SHORTFALL, _SHORTFALL_SIGMAS * usual))  # it may be dust
        hole = (shortfall > _SHORTFALL) & (self.fit.evidence()[1] < _FULL_CONTRAST)  # one would hardly show
        disputed = self._lean > np.where(hole, _EVEN_LEAN, _WRONG_LEAN)
        return np.asarray(disputed | (abs(scores - 0.5) < _UNDECIDED) | dim)

    def _confounded(self) -> Mask:
        """Where the fitted levels could have made up for a wrong pixel."""
        lit, leaning = self.fit.lit, self._lean > _SLIGHT_LEAN
        # A row with nothing lit has no level of its own, so at a scan band's edge it can lose a line that crosses it.
        confounded = leaning & np.roll(lit, 1, axis=0) & np.roll(lit, -1, axis=0) & ~lit.any(axis=1, keepdims=True)
        if self._blur > _SOFT:  # a wrong pixel then passes all too well for a dimmer or brighter patch
            gain = pool(self.fit.levels.gain)
            patchy = np.abs(gain / cv2.blur(gain, (_STRETCH, 1)) - 1) > _PATCHY
            confounded |= (leaning | patchy) & grow(lit, 1)
        return np.asarray(confounded)

    def _flooded(self) -> bool:
        """Whether lit pixels are clipped to white, and glow so far that their neighbours may be too."""
        pixels, lit = pool(self.fit.view), self.fit.lit
        if not lit.any() or np.median(pixels[lit]) < reading.CLIPPED:
            return False
        near, far = grow(lit, 1), grow(lit, 2)
        dark = np.percentile(pixels, _DARKEST)
        glows = [np.median(pixels[ring] - dark) / (255 - dark + 1) for ring in (near & ~lit, far & ~near)]
        return bool(glows[0] > _NEAR_GLOW or glows[1] > _FAR_GLOW)


def _distance(mask: Mask) -> Array:
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3)
