"""Long sight lines and viewsheds, which allow for the planet's curve."""

import enum
import math
from typing import Unpack

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Bools, Bytes, Doubles, Floats, PlainBatch, check_not_negative
from ._grids import Window, window_within
from ._naming import names_faults
from ._options import layout_of

_EYE_METRES = 1.7


class Visibility(enum.IntEnum):
    """The values of a viewshed."""

    HIDDEN = 0
    UNKNOWN = 1
    """It depends on a tile that is not loaded."""
    VISIBLE = 255


@names_faults()
class Views:
    """The part of `Terrain` that tells what is seen from afar.

    Unless it is given, `curvature` is `planet_curvature()` on a georeferenced map and 0 on others,
    and an eye is 1.7 m over the ground. A `window` is the samples to answer for: by default, all.
    """

    _world: _core.World

    def planet_curvature(self, refraction: float | None = None) -> float:
        """(1 - refraction) / the planet's radius. The refraction is 1/7 by default on the Earth."""
        if refraction is None:
            return self._world.planet_curvature()
        return self._world.refracted_curvature(refraction)

    def curved_lines_of_sight(self, eyes: ArrayLike, targets: ArrayLike, *,
                              curvature: float | None = None, **batch: Unpack[PlainBatch]) -> Bools:
        """`lines_of_sight` over the planet's curve. It is also answered on maps in degrees."""
        return self._world.curved_lines_of_sight(eyes, targets, self._curvature(curvature), batch)

    def sight_clearances(self, eyes: ArrayLike, targets: ArrayLike, *,
                         curvature: float | None = None, **batch: Unpack[PlainBatch]) -> Doubles:
        """The least height of each such line over the ground: negative if it passes through."""
        return self._world.sight_clearances(eyes, targets, self._curvature(curvature), batch)

    def viewshed(self, x: float, y: float, *, eye: float | None = None, target: float = 0,
                 radius: float = math.inf, curvature: float | None = None,
                 window: tuple[int, int, int, int] | None = None) -> Bytes:
        """The `Visibility` of each sample, by [row, column]. `eye` and `target` are heights over
        the ground. Samples beyond `radius` are HIDDEN. An observer with no ground under it is
        refused."""
        return self._world.viewshed(x, y, self._standing_eye() if eye is None else eye, radius,
                                    target, self._curvature(curvature), self._samples(window))

    def viewsheds(self, xs: ArrayLike, ys: ArrayLike, *, eye: ArrayLike | None = None,
                  target: float = 0, radius: ArrayLike = math.inf, curvature: float | None = None,
                  window: tuple[int, int, int, int] | None = None,
                  threads: int = 1) -> tuple[Bytes, Bytes]:
        """What any of the observers sees, and the `Status` of each. One with no view fails
        alone."""
        return self._world.viewsheds(xs, ys, self._standing_eye() if eye is None else eye, radius,
                                     target, self._curvature(curvature), self._samples(window),
                                     {"threads": threads})

    def least_visible_heights(self, x: float, y: float, *, eye: float | None = None,
                              radius: float = math.inf, curvature: float | None = None,
                              window: tuple[int, int, int, int] | None = None) -> Floats:
        """How high over each sample a target must be to be seen: 0 where the ground itself is."""
        return self._world.least_visible_heights(
            x, y, self._standing_eye() if eye is None else eye, radius, self._curvature(curvature),
            self._samples(window))

    def _curvature(self, given: float | None) -> float:
        if given is not None:
            check_not_negative(curvature=given)
            return given
        return 0 if layout_of(self._world).georeference is None else self.planet_curvature()

    def _standing_eye(self) -> float:
        place = layout_of(self._world).georeference
        return _EYE_METRES / (1 if place is None else place.metres_per_height_unit)

    def _samples(self, window: tuple[int, int, int, int] | None) -> Window:
        layout = layout_of(self._world)
        return window_within(window, (layout.rows, layout.columns))
